// Scenery for the character and the vehicle.
#pragma once

#include "tests/world/rig.h"

#include <stdlib.h>

#define DEGREES (3.14159265358979 / 180)

static inline cairn_body add_block(cairn_world *world, cairn_vec3 size, double x, double y, double z)
{
    cairn_body_def def = def_at(box_shape(world, size.x, size.y, size.z), x, y, z);
    def.type = CAIRN_BODY_STATIC;
    return add(world, def);
}

// Its top goes through the origin, and rises toward +X.
static inline cairn_body add_slope(cairn_world *world, double angle)
{
    cairn_body_def def = def_at(box_shape(world, 200, 2, 200), sin(angle), -cos(angle), 0);
    def.type = CAIRN_BODY_STATIC;
    def.rotation = turn_about((cairn_vec3){0, 0, 1}, angle);
    return add(world, def);
}

// A flat square of 0.25 m cells at y = 0, from the origin to 20 m along X and Z.
static inline void add_terrain(cairn_world *world, double x, double z)
{
    static const float heights[81 * 81];
    cairn_height_field_def field = cairn_height_field_defaults(heights, 81, 81);
    field.scale = (cairn_vec3){0.25f, 1, 0.25f};
    cairn_body_def def = def_at((cairn_shape){0, 0}, x, 0, z);
    def.type = CAIRN_BODY_STATIC;
    OK(cairn_shape_height_field(world, &field, &def.shape));
    add(world, def);
}

typedef struct Checkpoint {
    void *bytes; // to be freed
    size_t size;
} Checkpoint;

static inline Checkpoint checkpoint_of(cairn_world *world)
{
    Checkpoint saved = {NULL, 0};
    assert_int_equal(cairn_world_checkpoint(world, NULL, 0, &saved.size), CAIRN_ERROR_TOO_SMALL);
    saved.bytes = malloc(saved.size);
    OK(cairn_world_checkpoint(world, saved.bytes, saved.size, &saved.size));
    return saved;
}
