// What a surface is made of, and what it collides with. The fields mean what cairn_material and cairn_filter say.
#pragma once

#include "physics/base/vec.h"

enum { COMBINE_AVERAGE, COMBINE_MINIMUM, COMBINE_MAXIMUM, COMBINE_MULTIPLY, COMBINE_DEFAULT };

typedef struct Material {
    float friction, static_friction, restitution, rolling_resistance;
    Vec3 surface_velocity;
    uint32_t friction_combine, restitution_combine;
    uint32_t id;
} Material;

typedef struct Filter {
    uint64_t category, mask;
    int32_t group;
    uint32_t unused; // zero
} Filter;

static inline bool filters_collide(const Filter *a, const Filter *b)
{
    if (a->group && a->group == b->group)
        return a->group > 0;
    return (a->category & b->mask) && (b->category & a->mask);
}
