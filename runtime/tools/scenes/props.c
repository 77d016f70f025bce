// Builds the shapes that several scenes share.
#include "runtime/tools/scenes/props.h"

#include <string.h>

// Two poles, and two jittered rings of six.
uint32_t add_rock(SceneBuilder *builder, float scale)
{
    cairn_vec3 *points = builder_array(builder, 14, sizeof *points);
    if (!points)
        return 0;
    points[0] = (cairn_vec3){0, 0.45f * scale, 0};
    points[1] = (cairn_vec3){0, -0.45f * scale, 0};
    for (int i = 0; i < 12; i++) {
        const SinCos turn = sin_cos(((float)(i % 6) + (i < 6 ? 0 : 0.5f)) * PI / 3);
        const float radius = scale * (float)builder_random(builder, 0.36, 0.46);
        const float y = (i < 6 ? 0.2f : -0.2f) + (float)builder_random(builder, -0.04, 0.04);
        points[2 + i] = (cairn_vec3){radius * turn.cos, scale * y, radius * turn.sin};
    }
    return builder_shape(builder, (SceneShape){.kind = CAIRN_SHAPE_HULL, .vertices = points, .vertex_count = 14});
}

uint32_t add_prism(SceneBuilder *builder, uint32_t sides, float radius, float length)
{
    cairn_vec3 *points = builder_array(builder, 2 * sides, sizeof *points);
    if (!points)
        return 0;
    scene_prism_points(sides, radius, length, points);
    return builder_shape(builder,
                         (SceneShape){.kind = CAIRN_SHAPE_HULL, .vertices = points, .vertex_count = 2 * sides});
}

void scene_prism_points(uint32_t sides, float radius, float length, cairn_vec3 *points)
{
    for (uint32_t i = 0; i < sides; i++) {
        const SinCos turn = sin_cos(2 * PI * (float)i / (float)sides);
        points[2 * i] = (cairn_vec3){radius * turn.cos, -length / 2, radius * turn.sin};
        points[2 * i + 1] = (cairn_vec3){radius * turn.cos, length / 2, radius * turn.sin};
    }
}

uint32_t add_drum(SceneBuilder *builder)
{
    return builder_cylinder(builder, 0.9f, 0.3f);
}

uint32_t add_table(SceneBuilder *builder)
{
    const uint32_t top = builder_box(builder, 1, 0.08f, 0.7f);
    const uint32_t leg = builder_box(builder, 0.08f, 0.56f, 0.08f);
    const ScenePart parts[] = {part_at(top, 0, 0.3f, 0), part_at(leg, -0.44f, -0.02f, -0.29f),
                               part_at(leg, -0.44f, -0.02f, 0.29f), part_at(leg, 0.44f, -0.02f, -0.29f),
                               part_at(leg, 0.44f, -0.02f, 0.29f)};
    return builder_compound(builder, parts, 5);
}

uint32_t add_grid_mesh(SceneBuilder *builder, uint32_t cells, float cell, Relief *height, const void *context)
{
    const uint32_t row = cells + 1;
    SceneShape mesh = {.kind = CAIRN_SHAPE_MESH, .vertex_count = row * row, .triangle_count = 2 * cells * cells};
    mesh.vertices = builder_array(builder, mesh.vertex_count, sizeof *mesh.vertices);
    mesh.indices = builder_array(builder, mesh.triangle_count, 3 * sizeof *mesh.indices);
    for (uint32_t i = 0; i < row && !builder->out_of_memory; i++)
        for (uint32_t k = 0; k < row; k++) {
            const float x = ((float)i - (float)cells / 2) * cell, z = ((float)k - (float)cells / 2) * cell;
            const uint32_t c = i * row + k, corners[6] = {c, c + 1, c + row, c + 1, c + row + 1, c + row};
            mesh.vertices[c] = (cairn_vec3){x, height(context, x, z), z};
            if (i < cells && k < cells)
                memcpy(&mesh.indices[6 * (i * cells + k)], corners, sizeof corners);
        }
    return builder_shape(builder, mesh);
}
