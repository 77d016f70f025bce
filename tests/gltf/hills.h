// A height map as a triangle mesh, which the tests of compressed meshes encode.
#pragma once

#include "tests/gltf/fixture.h"

enum { SIDE = 9, VERTICES = SIDE * SIDE, CORNERS = 6 * (SIDE - 1) * (SIDE - 1) };

typedef struct Hills {
    float positions[VERTICES][3];
    uint32_t indices[CORNERS];
} Hills;

static inline float hill_height(uint32_t x, uint32_t z)
{
    return (float)((3 * x + 5 * z) % 7) / 4;
}

static inline void make_hills(Hills *hills)
{
    static const uint32_t cell[] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
    uint32_t *corner = hills->indices;
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t x = i % SIDE, z = i / SIDE;
        hills->positions[i][0] = (float)x;
        hills->positions[i][1] = hill_height(x, z);
        hills->positions[i][2] = (float)z;
        for (int k = 0; k < 6 && x + 1 < SIDE && z + 1 < SIDE; k++)
            *corner++ = i + cell[k];
    }
}

// Loads a level of one node, named Hills, whose mesh is in `rest`.
static inline void try_hills(Stage *stage, const char *rest, const void *data, size_t size)
{
    cairn_gltf_def def = cairn_gltf_defaults();
    def.mesh_colliders = true;
    Text text = {.nodes = "{'name':'Hills','mesh':0}", .rest = rest, .data = data, .data_size = size};
    try_text(stage, text, &def);
}

// Sounds the middle of each cell, which lies on its diagonal.
static inline void assert_hills(const Stage *stage, double tolerance)
{
    assert_string_equal(stage->error.message, "");
    assert_int_equal(shape_of(stage, 0).triangle_count, CORNERS / 3);
    for (uint32_t x = 0; x + 1 < SIDE; x++)
        for (uint32_t z = 0; z + 1 < SIDE; z++) {
            const cairn_position above = {x + 0.5, 10, z + 0.5};
            const cairn_vec3 down = {0, -1, 0};
            const cairn_query ray = cairn_query_ray(above, down, 20);
            cairn_hit hit;
            uint32_t count;
            assert_int_equal(cairn_world_query(stage->world, &ray, &hit, 1, &count), CAIRN_OK);
            assert_int_equal(count, 1);
            assert_near(hit.point.y, (hill_height(x + 1, z) + hill_height(x, z + 1)) / 2, tolerance);
        }
}
