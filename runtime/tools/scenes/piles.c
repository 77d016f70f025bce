// The scenes in which loose bodies rain down and pile up.
#include "runtime/tools/scenes/props.h"

static void add_bin(SceneBuilder *builder, double width, double height)
{
    builder_ground(builder);
    const uint32_t along_z = builder_box(builder, 1, (float)height, (float)(width + 2));
    const uint32_t along_x = builder_box(builder, (float)(width + 2), (float)height, 1);
    for (int sign = -1; sign <= 1; sign += 2) {
        const double offset = sign * (width / 2 + 0.5);
        builder_body(builder, along_z, (cairn_position){offset, height / 2, 0}, STATIC_MASS);
        builder_body(builder, along_x, (cairn_position){0, height / 2, offset}, STATIC_MASS);
    }
}

void lay_out_spheres(SceneBuilder *builder, uint32_t count)
{
    const Rain rain = {.side = rounded_cube_root(1.6 * count), .spacing = 1.1, .floor = 1};
    add_bin(builder, 1.1 * rain.side + 1, 1.1 * count / (rain.side * rain.side) + 8);
    const uint32_t sphere = builder_sphere(builder, 0.5f);
    for (uint32_t i = 0; i < count; i++)
        builder_body(builder, sphere, builder_raindrop(builder, rain, i), 1);
}

static float bowl_height(const void *context, float x, float z)
{
    (void)context;
    return 0.006f * (x * x + z * z) + 0.4f * sin_cos(0.5f * x).sin * sin_cos(0.4f * z).cos;
}

static float dish_height(const void *context, float x, float z)
{
    (void)context;
    return x * x + z * z;
}

static void add_tumbled(SceneBuilder *builder, uint32_t shape, Rain rain, uint32_t index, float mass)
{
    const cairn_position place = builder_raindrop(builder, rain, index);
    const cairn_quat rotation = builder_random_rotation(builder);
    builder_body(builder, shape, place, mass)->pose.rotation = rotation;
}

void lay_out_debris(SceneBuilder *builder, uint32_t count)
{
    builder_body(builder, add_grid_mesh(builder, 128, 1, bowl_height, NULL), (cairn_position){0, 0, 0}, STATIC_MASS);
    const uint32_t first = add_rock(builder, 1);
    add_rock(builder, 1);
    add_rock(builder, 1);
    builder_box(builder, 0.9f, 0.5f, 0.7f);
    builder_capsule(builder, 0.6f, 0.25f);
    builder_sphere(builder, 0.4f);
    const Rain rain = {.side = rounded_cube_root(3.0 * count), .spacing = 1.4, .floor = 6};
    for (uint32_t i = 0; i < count; i++)
        add_tumbled(builder, first + (uint32_t)builder_random(builder, 0, 6), rain, i, 1);
}

static void pour_into_bin(SceneBuilder *builder, uint32_t shape, uint32_t count)
{
    const Rain rain = {.side = 7, .spacing = 1.45, .floor = 1};
    add_bin(builder, 11, 1.45 * count / 49 + 4);
    for (uint32_t i = 0; i < count; i++)
        add_tumbled(builder, shape, rain, i, 20);
}

void lay_out_drums(SceneBuilder *builder, uint32_t count)
{
    pour_into_bin(builder, add_drum(builder), count);
}

void lay_out_furniture(SceneBuilder *builder, uint32_t count)
{
    pour_into_bin(builder, add_table(builder), count);
}

static void add_terrain(SceneBuilder *builder)
{
    enum { SIDE = 33, MIDDLE = SIDE / 2 };
    SceneShape field = {.kind = CAIRN_SHAPE_HEIGHT_FIELD, .samples_per_side = SIDE, .sample_spacing = 1};
    field.heights = builder_array(builder, (size_t)SIDE * SIDE, sizeof *field.heights);
    for (int k = 0; k < SIDE && field.heights; k++)
        for (int i = 0; i < SIDE; i++)
            field.heights[k * SIDE + i] = bowl_height(NULL, (float)(i - MIDDLE), (float)(k - MIDDLE));
    builder_body(builder, builder_shape(builder, field), (cairn_position){-MIDDLE, 0.5, -MIDDLE}, STATIC_MASS);
}

static uint32_t add_round(SceneBuilder *builder, cairn_shape_kind kind, float half_height, float bottom, float top)
{
    const SceneShape shape = {.kind = kind, .half_height = half_height, .bottom_radius = bottom, .top_radius = top};
    return builder_shape(builder, shape);
}

static uint32_t add_dumbbell(SceneBuilder *builder)
{
    const uint32_t bar = add_round(builder, CAIRN_SHAPE_CYLINDER, 0.35f, 0.08f, 0.08f);
    const uint32_t ball = builder_sphere(builder, 0.25f);
    const ScenePart parts[] = {part_at(bar, 0, 0, 0), part_at(ball, 0, 0.4f, 0), part_at(ball, 0, -0.4f, 0)};
    return builder_compound(builder, parts, 3);
}

void lay_out_shapes(SceneBuilder *builder, uint32_t count)
{
    const uint32_t plane = builder_shape(builder, (SceneShape){.kind = CAIRN_SHAPE_PLANE});
    builder_body(builder, plane, (cairn_position){0, 0, 0}, STATIC_MASS);
    add_terrain(builder);

    uint32_t shapes[9];
    shapes[0] = builder_sphere(builder, 0.4f);
    shapes[1] = builder_box(builder, 0.9f, 0.5f, 0.7f);
    shapes[2] = builder_capsule(builder, 0.6f, 0.25f);
    shapes[3] = add_round(builder, CAIRN_SHAPE_CAPSULE, 0.25f, 0.35f, 0.15f);
    shapes[4] = add_round(builder, CAIRN_SHAPE_CYLINDER, 0.35f, 0.35f, 0.35f);
    shapes[5] = add_round(builder, CAIRN_SHAPE_CYLINDER, 0.45f, 0.4f, 0);
    shapes[6] = add_rock(builder, 1);
    shapes[7] = add_dumbbell(builder);
    shapes[8] = add_grid_mesh(builder, 4, 0.22f, dish_height, NULL);
    const Rain rain = {.side = rounded_cube_root(3.0 * count), .spacing = 1.6, .floor = 5};
    for (uint32_t i = 0; i < count; i++)
        add_tumbled(builder, shapes[i % 9], rain, i, 1);
}
