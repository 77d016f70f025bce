// The scenes in which loose bodies of 1 kg rain down and pile up.
#include "runtime/tools/scenes/builder.h"

#include <string.h>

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

// About 0.9 m across: two poles and two jittered rings of six.
static uint32_t add_rock(SceneBuilder *builder)
{
    cairn_vec3 *points = builder_array(builder, 14, sizeof *points);
    if (!points)
        return 0;
    points[0] = (cairn_vec3){0, 0.45f, 0};
    points[1] = (cairn_vec3){0, -0.45f, 0};
    for (int i = 0; i < 12; i++) {
        const SinCos turn = sin_cos(((float)(i % 6) + (i < 6 ? 0 : 0.5f)) * PI / 3);
        const float radius = (float)builder_random(builder, 0.36, 0.46);
        const float y = (i < 6 ? 0.2f : -0.2f) + (float)builder_random(builder, -0.04, 0.04);
        points[2 + i] = (cairn_vec3){radius * turn.cos, y, radius * turn.sin};
    }
    return builder_shape(builder, (SceneShape){.kind = CAIRN_SHAPE_HULL, .vertices = points, .vertex_count = 14});
}

static float bowl_height(float x, float z)
{
    return 0.006f * (x * x + z * z) + 0.4f * sin_cos(0.5f * x).sin * sin_cos(0.4f * z).cos;
}

static float dish_height(float x, float z)
{
    return x * x + z * z;
}

// A square of triangles, centred on the origin and facing up.
static uint32_t add_grid_mesh(SceneBuilder *builder, uint32_t cells, float cell, float (*height)(float x, float z))
{
    const uint32_t row = cells + 1;
    SceneShape mesh = {.kind = CAIRN_SHAPE_MESH, .vertex_count = row * row, .triangle_count = 2 * cells * cells};
    mesh.vertices = builder_array(builder, mesh.vertex_count, sizeof *mesh.vertices);
    mesh.indices = builder_array(builder, mesh.triangle_count, 3 * sizeof *mesh.indices);
    for (uint32_t i = 0; i < row && !builder->out_of_memory; i++)
        for (uint32_t k = 0; k < row; k++) {
            const float x = ((float)i - (float)cells / 2) * cell, z = ((float)k - (float)cells / 2) * cell;
            const uint32_t c = i * row + k, corners[6] = {c, c + 1, c + row, c + 1, c + row + 1, c + row};
            mesh.vertices[c] = (cairn_vec3){x, height(x, z), z};
            if (i < cells && k < cells)
                memcpy(&mesh.indices[6 * (i * cells + k)], corners, sizeof corners);
        }
    return builder_shape(builder, mesh);
}

static void add_tumbled(SceneBuilder *builder, uint32_t shape, Rain rain, uint32_t index)
{
    const cairn_position place = builder_raindrop(builder, rain, index);
    const cairn_quat rotation = builder_random_rotation(builder);
    builder_body(builder, shape, place, 1)->pose.rotation = rotation;
}

void lay_out_debris(SceneBuilder *builder, uint32_t count)
{
    builder_body(builder, add_grid_mesh(builder, 128, 1, bowl_height), (cairn_position){0, 0, 0}, STATIC_MASS);
    const uint32_t first = add_rock(builder);
    add_rock(builder);
    add_rock(builder);
    builder_box(builder, 0.9f, 0.5f, 0.7f);
    builder_capsule(builder, 0.6f, 0.25f);
    builder_sphere(builder, 0.4f);
    const Rain rain = {.side = rounded_cube_root(3.0 * count), .spacing = 1.4, .floor = 6};
    for (uint32_t i = 0; i < count; i++)
        add_tumbled(builder, first + (uint32_t)builder_random(builder, 0, 6), rain, i);
}

static void add_terrain(SceneBuilder *builder)
{
    enum { SIDE = 33, MIDDLE = SIDE / 2 };
    SceneShape field = {.kind = CAIRN_SHAPE_HEIGHT_FIELD, .samples_per_side = SIDE};
    field.heights = builder_array(builder, (size_t)SIDE * SIDE, sizeof *field.heights);
    for (int k = 0; k < SIDE && field.heights; k++)
        for (int i = 0; i < SIDE; i++)
            field.heights[k * SIDE + i] = bowl_height((float)(i - MIDDLE), (float)(k - MIDDLE));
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
    ScenePart *parts = builder_array(builder, 3, sizeof *parts);
    if (!parts)
        return 0;
    parts[0] = (ScenePart){bar, {0, 0, 0}, {0, 0, 0, 1}};
    parts[1] = (ScenePart){ball, {0, 0.4f, 0}, {0, 0, 0, 1}};
    parts[2] = (ScenePart){ball, {0, -0.4f, 0}, {0, 0, 0, 1}};
    return builder_shape(builder, (SceneShape){.kind = CAIRN_SHAPE_COMPOUND, .parts = parts, .part_count = 3});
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
    shapes[6] = add_rock(builder);
    shapes[7] = add_dumbbell(builder);
    shapes[8] = add_grid_mesh(builder, 4, 0.22f, dish_height);
    const Rain rain = {.side = rounded_cube_root(3.0 * count), .spacing = 1.6, .floor = 5};
    for (uint32_t i = 0; i < count; i++)
        add_tumbled(builder, shapes[i % 9], rain, i);
}
