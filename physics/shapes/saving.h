// The pieces from which saved definitions and content hashes are made.
#pragma once

#include "physics/base/hash.h"
#include "physics/base/stream.h"
#include "physics/shapes/surface.h"

static inline void write_material(Writer *writer, const Material *m)
{
    write_floats(writer, (const float[]){m->friction, m->static_friction, m->restitution, m->rolling_resistance}, 4);
    write_floats(writer, &m->surface_velocity, 3);
    write_u32(writer, m->friction_combine);
    write_u32(writer, m->restitution_combine);
    write_u32(writer, m->id);
}

static inline void write_materials(Writer *writer, const Material *materials, uint32_t count)
{
    write_u32(writer, count);
    for (uint32_t i = 0; i < count; i++)
        write_material(writer, &materials[i]);
}

static inline void write_points(Writer *writer, const Vec3 *points, uint32_t count)
{
    write_u32(writer, count);
    write_floats(writer, points, 3 * (size_t)count);
}

static inline uint64_t hash_materials(const Material *materials, uint32_t count, uint64_t seed)
{
    _Static_assert(sizeof(Material) == 40, "a new field must leave the hashes of older shapes as they are");
    return xxh64(materials, count * sizeof *materials, seed);
}
