// The scenes that are stacked from cubes, which are of 1 m and 1 kg but for the barge's cargo.
#include "runtime/tools/scenes/builder.h"

// Adds the ground, and returns the cube.
static uint32_t begin_stacking(SceneBuilder *builder)
{
    builder_ground(builder);
    return builder_box(builder, 1, 1, 1);
}

static void add_wall(SceneBuilder *builder, uint32_t cube, uint32_t base, double x, double z)
{
    for (uint32_t row = 0; row < base; row++)
        for (uint32_t i = 0; i < base - row; i++)
            builder_body(builder, cube, (cairn_position){x + i - (base - row - 1) / 2.0, row + 0.5, z}, 1);
}

static void add_pyramid(SceneBuilder *builder, uint32_t cube, uint32_t layers, double x, double z)
{
    for (uint32_t layer = 0; layer < layers; layer++) {
        const uint32_t side = layers - layer;
        const double middle = (side - 1) / 2.0;
        for (uint32_t i = 0; i < side; i++)
            for (uint32_t k = 0; k < side; k++) {
                const cairn_position place = {x + 1.1 * (i - middle), layer + 0.5, z + 1.1 * (k - middle)};
                builder_body(builder, cube, place, 1);
            }
    }
}

static void add_tower(SceneBuilder *builder, uint32_t cube, uint32_t height)
{
    for (uint32_t level = 0; level < height; level++) {
        const double x = builder_random(builder, -0.01, 0.01);
        const double z = builder_random(builder, -0.01, 0.01);
        builder_body(builder, cube, (cairn_position){x, level + 0.5, z}, 1);
    }
}

void lay_out_pyramid(SceneBuilder *builder, uint32_t layers)
{
    add_pyramid(builder, begin_stacking(builder), layers, 0, 0);
}

void lay_out_wall(SceneBuilder *builder, uint32_t base)
{
    add_wall(builder, begin_stacking(builder), base, 0, 0);
}

void lay_out_village(SceneBuilder *builder, uint32_t side)
{
    const uint32_t cube = begin_stacking(builder);
    for (uint32_t i = 0; i < side; i++)
        for (uint32_t k = 0; k < side; k++)
            add_wall(builder, cube, 10, 12 * (i - side / 2.0), 4 * (k - side / 2.0));
}

void lay_out_city(SceneBuilder *builder, uint32_t side)
{
    const uint32_t cube = begin_stacking(builder);
    for (uint32_t i = 0; i < side; i++)
        for (uint32_t k = 0; k < side; k++)
            add_pyramid(builder, cube, 10, 13 * (i - side / 2.0), 13 * (k - side / 2.0));
}

void lay_out_wreck(SceneBuilder *builder, uint32_t layers)
{
    lay_out_pyramid(builder, layers);
    const cairn_position start = {-0.55 * layers - 12, 5, 0.3};
    builder_body(builder, builder_sphere(builder, 3), start, 3000)->velocity = (cairn_vec3){40, 2, 0};
}

void lay_out_tower(SceneBuilder *builder, uint32_t height)
{
    add_tower(builder, begin_stacking(builder), height);
}

void lay_out_anvil(SceneBuilder *builder, uint32_t ratio)
{
    const uint32_t cube = begin_stacking(builder);
    add_tower(builder, cube, 3);
    builder_body(builder, cube, (cairn_position){0, 3.5, 0}, (float)ratio);
}

void lay_out_barge(SceneBuilder *builder, uint32_t side)
{
    const cairn_vec3 velocity = {4, 0, 0};
    const float width = (float)side + 2, mass = 500 * (float)(side * side);
    builder_ground(builder)->friction = 0.02f;
    SceneBody *slab =
        builder_body(builder, builder_box(builder, width, 0.5f, width), (cairn_position){0, 0.25, 0}, mass);
    slab->friction = 0.1f;
    slab->velocity = velocity;

    const uint32_t cargo = builder_box(builder, 0.6f, 0.6f, 0.6f);
    const double middle = (side - 1) / 2.0;
    for (uint32_t layer = 0; layer < 2; layer++)
        for (uint32_t k = 0; k < side; k++)
            for (uint32_t i = 0; i < side; i++) {
                const cairn_position place = {i - middle, 0.8 + 0.6 * layer, k - middle};
                builder_body(builder, cargo, place, 100)->velocity = velocity;
            }
}
