// What the functions that make shapes share.
#pragma once

#include "physics/shapes/compound.h"
#include "runtime/api/shape_making.h"

#define MIN_SHAPE_SIZE 5e-5f // m of radius or half extent
#define MAX_SHAPE_SIZE 1e6f  // m, likewise; also the farthest that a vertex or a part may be from the origin
#define MAX_SHAPE_ITEMS (1U << 28)
#define MAX_SHAPE_MATERIALS 65535U
#define MAX_SHAPE_PARTS (1U << 20)

static inline cairn_status check_shape_size(const Call *call, const char *what, float size)
{
    return check_number(call, what, size, MIN_SHAPE_SIZE, MAX_SHAPE_SIZE);
}

cairn_status check_shape_points(const Call *call, const char *name, const cairn_vec3 *points, uint32_t count,
                                cairn_vec3 scale);

// Of a part whose shape has this geometry.
cairn_status check_part(const Call *call, const cairn_part *part, const Geometry *geometry);
Part part_from_api(const cairn_part *given, const Geometry *geometry);

// The two types are the same three floats, and nothing writes to the array while a builder reads it.
static inline const Vec3 *vecs_from_api(const cairn_vec3 *points)
{
    _Static_assert(sizeof(Vec3) == sizeof(cairn_vec3), "one layout");
    return (const Vec3 *)points;
}
