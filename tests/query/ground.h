// A square of ground 10 m wide, centred on the origin, as a mesh or a height field of any fineness.
#pragma once

#include "tests/world/rig.h"

#include <stdlib.h>

static inline float ground_height(double x, double z, float hills)
{
    return hills * (float)(sin(0.9 * x) * cos(0.7 * z));
}

static inline cairn_body add_ground(cairn_world *world, bool is_mesh, uint32_t cells, float hills)
{
    const uint32_t row = cells + 1;
    const float cell = 10.0f / (float)cells;
    float *heights = calloc((size_t)row * row, sizeof *heights);
    cairn_vec3 *vertices = calloc((size_t)row * row, sizeof *vertices);
    uint32_t *indices = calloc((size_t)6 * cells * cells, sizeof *indices), count = 0;
    for (uint32_t v = 0; v < row * row; v++) {
        const uint32_t i = v % row, k = v / row, corners[6] = {v, v + row, v + row + 1, v, v + row + 1, v + 1};
        heights[v] = ground_height((float)i * cell - 5, (float)k * cell - 5, hills);
        vertices[v] = (cairn_vec3){(float)i * cell, heights[v], (float)k * cell};
        for (int c = 0; c < 6 && i < cells && k < cells; c++)
            indices[count++] = corners[c];
    }
    const cairn_mesh_def mesh = cairn_mesh_defaults(vertices, row * row, indices, count / 3);
    cairn_height_field_def field = cairn_height_field_defaults(heights, row, row);
    field.scale = (cairn_vec3){cell, 1, cell};
    cairn_shape shape;
    OK(is_mesh ? cairn_shape_mesh(world, &mesh, &shape) : cairn_shape_height_field(world, &field, &shape));
    free(heights);
    free(vertices);
    free(indices);
    cairn_body_def def = def_at(shape, -5, 0, -5);
    def.type = CAIRN_BODY_STATIC;
    return add(world, def);
}

enum { PROP_KINDS = 7 };

// About a metre tall, and some of them slender.
static inline cairn_shape prop_shape(cairn_world *world, int kind)
{
    static const cairn_vec3 points[6] = {{0, -0.5f, 0},    {0, 0.5f, 0}, {0.3f, 0, 0},
                                         {-0.3f, 0.1f, 0}, {0, 0, 0.2f}, {0, -0.1f, -0.3f}};
    const cairn_hull_def hull = cairn_hull_defaults(points, 6);
    cairn_shape shape = kind == 0   ? ball_shape(world, 0.5f)
                        : kind == 1 ? box_shape(world, 1, 1, 1)
                                    : box_shape(world, 0.2f, 1, 0.2f);
    cairn_part legs[2] = {cairn_part_defaults(shape), cairn_part_defaults(shape)};
    legs[0].position.x = -0.3f;
    legs[1].position.x = 0.3f;
    if (kind == 3)
        OK(cairn_shape_capsule(world, 0.4f, 0.1f, 0.1f, &shape));
    if (kind == 4)
        OK(cairn_shape_cylinder(world, 0.5f, 0.3f, 0.3f, &shape));
    if (kind == 5)
        OK(cairn_shape_hull(world, &hull, &shape));
    if (kind == 6)
        OK(cairn_shape_compound(world, legs, 2, &shape));
    return shape;
}

static inline cairn_quat random_turn(uint64_t *seed)
{
    const float y = random_between(seed, -1, 1), around = random_between(seed, 0, 6.283f), across = sqrtf(1 - y * y);
    return turn_about((cairn_vec3){across * cosf(around), y, across * sinf(around)}, random_between(seed, 0, 3.14f));
}
