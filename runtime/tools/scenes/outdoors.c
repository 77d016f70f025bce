// The scenes in which props tumble over open ground: a mesh or a height field.
#include "runtime/tools/scenes/props.h"
#include "runtime/tools/scenes/vectors.h"

#include <string.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

typedef struct Hills {
    double width;                   // m
    float cell, height, wavelength; // m
} Hills;

static float hill_height(const void *context, float x, float z)
{
    const Hills *hills = context;
    const float wavenumber = 2 * PI / hills->wavelength;
    return hills->height * sin_cos(wavenumber * x).sin * sin_cos(wavenumber * z).cos;
}

static void add_hills(SceneBuilder *builder, Hills hills)
{
    const uint32_t cells = (uint32_t)floor(hills.width / hills.cell + 0.5);
    const uint32_t mesh = add_grid_mesh(builder, cells, hills.cell, hill_height, &hills);
    builder_body(builder, mesh, (cairn_position){0, 0, 0}, STATIC_MASS);
}

// Bodies on a square lattice, each of a random shape and at a random height.
typedef struct Shower {
    const uint32_t *shapes;
    uint32_t shape_count;
    double spacing, lowest, highest; // m
    float mass;                      // kg
    double speed, spin;              // as builder_toss() takes them
} Shower;

static SceneBody *add_tossed(SceneBuilder *builder, const Shower *shower, cairn_position ground)
{
    const uint32_t shape = builder_pick(builder, shower->shapes, shower->shape_count);
    ground.y += builder_random(builder, shower->lowest, shower->highest);
    SceneBody *body = builder_body(builder, shape, ground, shower->mass);
    builder_toss(builder, body, shower->speed, shower->spin);
    return body;
}

static void add_shower(SceneBuilder *builder, const Shower *shower, uint32_t count)
{
    const Rain rain = {.side = square_side(count), .spacing = shower->spacing};
    for (uint32_t i = 0; i < count; i++)
        add_tossed(builder, shower, builder_raindrop(builder, rain, i));
}

void lay_out_level(SceneBuilder *builder, uint32_t count)
{
    add_hills(builder,
              (Hills){.width = 1.8 * square_side(count) + 30, .cell = 0.25f, .height = 0.8f, .wavelength = 25});
    uint32_t shapes[5];
    shapes[0] = builder_box(builder, 0.8f, 0.6f, 0.7f);
    shapes[1] = add_rock(builder, 1);
    shapes[2] = add_table(builder);
    shapes[3] = builder_capsule(builder, 0.7f, 0.2f);
    shapes[4] = add_drum(builder);
    const Shower shower = {shapes,        COUNT(shapes), .spacing = 1.8, .lowest = 2,
                           .highest = 12, .mass = 20,    .speed = 2,     .spin = 3};
    add_shower(builder, &shower, count);
}

void lay_out_scrapyard(SceneBuilder *builder, uint32_t count)
{
    add_hills(builder,
              (Hills){.width = 7.0 * square_side(count) + 40, .cell = 0.5f, .height = 0.4f, .wavelength = 12.5f});
    uint32_t shapes[2];
    shapes[0] = builder_box(builder, 4.4f, 1.4f, 1.8f);
    shapes[1] = add_prism(builder, 8, 0.3f, 6);
    const Shower shower = {shapes,        COUNT(shapes), .spacing = 7, .lowest = 4,
                           .highest = 20, .mass = 800,   .speed = 3,   .spin = 1};
    add_shower(builder, &shower, count);
}

// It stands on its origin, and tapers toward the top.
static uint32_t add_trunk(SceneBuilder *builder)
{
    ScenePart logs[15];
    float radius = 0.7f;
    for (uint32_t i = 0; i < COUNT(logs); i++) {
        logs[i] = part_at(add_prism(builder, 6, radius, 2), 0, 2 * (float)i + 1, 0);
        radius *= 0.93f;
    }
    return builder_compound(builder, logs, COUNT(logs));
}

void lay_out_timber(SceneBuilder *builder, uint32_t count)
{
    add_hills(builder,
              (Hills){.width = fmax(3.0 * count + 30, 100), .cell = 0.5f, .height = 0.4f, .wavelength = 12.5f});
    const uint32_t trunk = add_trunk(builder);
    for (uint32_t i = 0; i < count; i++) {
        const float rate = (float)builder_random(builder, 0.3, 0.5); // rad/s, about the foot
        const SinCos heading = sin_cos((float)builder_random(builder, -0.3, 0.3));
        SceneBody *body = builder_body(builder, trunk, (cairn_position){-15, 0.45, 3 * (i - count / 2.0)}, 9000);
        body->velocity = (cairn_vec3){10 * rate * heading.cos, 0, 10 * rate * heading.sin};
        body->angular_velocity = (cairn_vec3){rate * heading.sin, 0, -rate * heading.cos};
    }
}

enum { CANAL_STRIPS = 96, CANAL_PROPS_ABREAST = 8 };

#define CANAL_STRIP_WIDTH 0.25f    // m
#define CANAL_SECTION_LENGTH 30.0f // m

// The canal runs askew to the axes, so that a triangle fills almost none of its bounding box.
static cairn_vec3 canal_point(float across, float along)
{
    const SinCos heading = sin_cos(0.6f);
    const float bank = across * across / 50;
    return (cairn_vec3){heading.cos * across + heading.sin * along, bank * bank,
                        heading.cos * along - heading.sin * across};
}

// A cross-section drawn out along a line, as roads and tunnels are: its triangles are 120 times as long as wide.
static uint32_t add_canal_bed(SceneBuilder *builder, uint32_t sections)
{
    const uint32_t row = sections + 1;
    SceneShape mesh = {.kind = CAIRN_SHAPE_MESH,
                       .vertex_count = (CANAL_STRIPS + 1) * row,
                       .triangle_count = 2 * CANAL_STRIPS * sections};
    mesh.vertices = builder_array(builder, mesh.vertex_count, sizeof *mesh.vertices);
    mesh.indices = builder_array(builder, mesh.triangle_count, 3 * sizeof *mesh.indices);
    for (uint32_t i = 0; i <= CANAL_STRIPS && !builder->out_of_memory; i++)
        for (uint32_t k = 0; k <= sections; k++) {
            const float across = ((float)i - CANAL_STRIPS / 2.0f) * CANAL_STRIP_WIDTH;
            const float along = ((float)k - (float)sections / 2) * CANAL_SECTION_LENGTH;
            const uint32_t c = i * row + k, corners[6] = {c, c + 1, c + row, c + 1, c + row + 1, c + row};
            mesh.vertices[c] = canal_point(across, along);
            if (i < CANAL_STRIPS && k < sections)
                memcpy(&mesh.indices[6 * (i * sections + k)], corners, sizeof corners);
        }
    return builder_shape(builder, mesh);
}

void lay_out_canal(SceneBuilder *builder, uint32_t count)
{
    const uint32_t ranks = (count + CANAL_PROPS_ABREAST - 1) / CANAL_PROPS_ABREAST;
    const float spacing = 2;
    const uint32_t sections = (uint32_t)(spacing * (float)ranks / CANAL_SECTION_LENGTH) + 3;
    builder_body(builder, add_canal_bed(builder, sections), (cairn_position){0, 0, 0}, STATIC_MASS);
    uint32_t shapes[5];
    shapes[0] = builder_box(builder, 1.2f, 0.15f, 0.8f);
    shapes[1] = builder_box(builder, 0.7f, 0.7f, 0.7f);
    shapes[2] = add_rock(builder, 1);
    shapes[3] = builder_sphere(builder, 0.35f);
    shapes[4] = add_drum(builder);
    const Shower shower = {shapes, COUNT(shapes), .lowest = 1.5, .highest = 4, .mass = 20, .speed = 2, .spin = 3};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t file = i % CANAL_PROPS_ABREAST, rank = i / CANAL_PROPS_ABREAST;
        const float across = spacing * ((float)file - (CANAL_PROPS_ABREAST - 1) / 2.0f);
        const cairn_vec3 bed = canal_point(across, spacing * ((float)rank - (float)ranks / 2));
        add_tossed(builder, &shower, (cairn_position){bed.x, bed.y, bed.z});
    }
}

// A slope of 35 degrees down to x = 0, with a bank beyond it and at each side that keeps the bodies on the field.
static float valley_height(float half_width, float x, float z)
{
    return (x < 0 ? -0.7f * x : x * x / half_width) + 0.4f * z * z / half_width;
}

// Each sample is off by up to 8 cm, so that no two neighbouring triangles lie in a plane.
static void add_rough_valley(SceneBuilder *builder, uint32_t half_cells, float cell)
{
    const uint32_t side = 2 * half_cells + 1;
    const float half_width = (float)half_cells * cell;
    SceneShape field = {.kind = CAIRN_SHAPE_HEIGHT_FIELD, .samples_per_side = side, .sample_spacing = cell};
    field.heights = builder_array(builder, (size_t)side * side, sizeof *field.heights);
    for (uint32_t k = 0; k < side && field.heights; k++)
        for (uint32_t i = 0; i < side; i++) {
            const float smooth = valley_height(half_width, (float)i * cell - half_width, (float)k * cell - half_width);
            field.heights[k * side + i] = smooth + (float)builder_random(builder, -0.08, 0.08);
        }
    builder_body(builder, builder_shape(builder, field), (cairn_position){-half_width, 0, -half_width}, STATIC_MASS);
}

void lay_out_scree(SceneBuilder *builder, uint32_t count)
{
    const Rain rain = {.side = square_side(count), .spacing = 2};
    const uint32_t half_cells = 5 * rain.side + 20;
    const float cell = 0.4f, half_width = (float)half_cells * cell;
    add_rough_valley(builder, half_cells, cell);
    uint32_t shapes[5];
    shapes[0] = add_rock(builder, 0.6f);
    shapes[1] = add_rock(builder, 1);
    shapes[2] = add_rock(builder, 1.8f);
    shapes[3] = builder_box(builder, 1.2f, 0.3f, 0.9f);
    shapes[4] = builder_capsule(builder, 1.3f, 0.22f);
    const Shower shower = {shapes, COUNT(shapes), .lowest = 1.5, .highest = 3, .mass = 150, .speed = 1, .spin = 2};
    for (uint32_t i = 0; i < count; i++) {
        cairn_position ground = builder_raindrop(builder, rain, i);
        ground.x -= half_width / 2;
        ground.y = valley_height(half_width, (float)ground.x, (float)ground.z);
        add_tossed(builder, &shower, ground);
    }
}
