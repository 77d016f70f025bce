// The scene indoors: small props thrown about in a square of rooms. The building is one mesh of blocks that touch and
// cross each other, as a level's are, so large triangles meet small ones at right angles.
#include "runtime/tools/scenes/props.h"

enum { PROPS_ABREAST = 5, PROPS_PER_ROOM = PROPS_ABREAST * PROPS_ABREAST, STAIRS = 7 };

#define ROOM_WIDTH 8.0f  // m
#define ROOM_HEIGHT 3.4f // m

typedef struct Block {
    cairn_vec3 low, high;
} Block;

// From the room's corner. Each room has the walls on its two low sides.
static const Block fittings[] = {
    {{0, -0.3f, 0}, {ROOM_WIDTH, 0, ROOM_WIDTH}},                       // floor
    {{0, ROOM_HEIGHT - 0.3f, 3.85f}, {ROOM_WIDTH, ROOM_HEIGHT, 4.15f}}, // a beam; with no ceiling, one can look in
    {{-0.4f, 0, -0.4f}, {0.4f, ROOM_HEIGHT, 0.4f}},                     // pillar
    {{-0.15f, 0, 0}, {0.15f, ROOM_HEIGHT, 3.3f}},                       // a wall, on each side of its doorway
    {{-0.15f, 0, 4.7f}, {0.15f, ROOM_HEIGHT, ROOM_WIDTH}},
    {{-0.15f, 2.2f, 3.3f}, {0.15f, ROOM_HEIGHT, 4.7f}}, // and over it
    {{0, 0, -0.15f}, {ROOM_WIDTH, ROOM_HEIGHT, 0.15f}}, // a blank wall
    {{0, 0, 0.15f}, {ROOM_WIDTH, 0.12f, 0.19f}},        // its skirting board
    {{5, 0, 1.2f}, {7, 0.82f, 2.2f}},                   // a counter
    {{4.9f, 0.82f, 1.1f}, {7.1f, 0.9f, 2.3f}},          // and its top
    {{1, 0.6f, 0.15f}, {4, 0.66f, 0.65f}},              // two shelves
    {{1, 1.2f, 0.15f}, {4, 1.26f, 0.65f}}};

enum { FITTINGS = sizeof fittings / sizeof *fittings, BLOCKS_PER_ROOM = FITTINGS + STAIRS, OUTER_WALLS = 3 };

// The mesh has room for it.
static void append_block(SceneShape *mesh, Block block, float x, float z)
{
    // Bits 0, 1 and 2 of a corner's number choose the high side along X, Y and Z.
    static const uint32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    static const uint32_t halves[6] = {0, 1, 2, 0, 2, 3};
    for (uint32_t i = 0; i < 36; i++)
        mesh->indices[3 * mesh->triangle_count + i] = mesh->vertex_count + faces[i / 6][halves[i % 6]];
    mesh->triangle_count += 12;
    for (uint32_t corner = 0; corner < 8; corner++)
        mesh->vertices[mesh->vertex_count++] =
            (cairn_vec3){x + (corner & 1 ? block.high : block.low).x, (corner & 2 ? block.high : block.low).y,
                         z + (corner & 4 ? block.high : block.low).z};
}

static void append_room(SceneShape *mesh, float x, float z)
{
    for (uint32_t i = 0; i < FITTINGS; i++)
        append_block(mesh, fittings[i], x, z);
    for (uint32_t i = 0; i < STAIRS; i++) {
        const float front = 2 + 0.3f * (float)i, bottom = 0.18f * (float)i;
        append_block(mesh, (Block){{front, bottom, 5.5f}, {5.5f, bottom + 0.18f, 7.85f}}, x, z);
    }
}

static uint32_t add_building(SceneBuilder *builder, uint32_t side)
{
    const size_t blocks = (size_t)side * side * BLOCKS_PER_ROOM + OUTER_WALLS;
    SceneShape mesh = {.kind = CAIRN_SHAPE_MESH};
    mesh.vertices = builder_array(builder, 8 * blocks, sizeof *mesh.vertices);
    mesh.indices = builder_array(builder, 36 * blocks, sizeof *mesh.indices);
    if (builder->out_of_memory)
        return builder_shape(builder, mesh);
    const float width = ROOM_WIDTH * (float)side, edge = -width / 2;
    for (uint32_t i = 0; i < side; i++)
        for (uint32_t k = 0; k < side; k++)
            append_room(&mesh, edge + ROOM_WIDTH * (float)i, edge + ROOM_WIDTH * (float)k);
    append_block(&mesh, (Block){{-0.3f, 0, 0}, {0, ROOM_HEIGHT, width}}, edge, edge);
    append_block(&mesh, (Block){{-0.15f, 0, 0}, {0.15f, ROOM_HEIGHT, width}}, -edge, edge);
    append_block(&mesh, (Block){{0, 0, -0.15f}, {width, ROOM_HEIGHT, 0.15f}}, edge, -edge);
    builder->scene.low = (cairn_position){edge, -0.3, edge};
    builder->scene.high = (cairn_position){-edge, INFINITY, -edge};
    return builder_shape(builder, mesh);
}

static uint32_t add_chair(SceneBuilder *builder)
{
    const uint32_t seat = builder_box(builder, 0.45f, 0.06f, 0.45f);
    const uint32_t back = builder_box(builder, 0.45f, 0.42f, 0.06f);
    const uint32_t leg = builder_box(builder, 0.06f, 0.42f, 0.06f);
    const ScenePart parts[] = {part_at(seat, 0, 0, 0),
                               part_at(back, 0, 0.24f, -0.195f),
                               part_at(leg, -0.195f, -0.24f, -0.195f),
                               part_at(leg, -0.195f, -0.24f, 0.195f),
                               part_at(leg, 0.195f, -0.24f, -0.195f),
                               part_at(leg, 0.195f, -0.24f, 0.195f)};
    return builder_compound(builder, parts, 6);
}

void lay_out_interior(SceneBuilder *builder, uint32_t count)
{
    const uint32_t side = square_side((count + PROPS_PER_ROOM - 1) / PROPS_PER_ROOM);
    builder_body(builder, add_building(builder, side), (cairn_position){0, 0, 0}, STATIC_MASS);
    uint32_t shapes[5];
    shapes[0] = add_chair(builder);
    shapes[1] = builder_box(builder, 0.5f, 0.4f, 0.4f);
    shapes[2] = builder_box(builder, 0.35f, 0.15f, 0.25f);
    shapes[3] = builder_cylinder(builder, 0.3f, 0.12f);
    shapes[4] = builder_sphere(builder, 0.15f);
    const Rain rain = {.side = PROPS_ABREAST, .spacing = 1.4, .floor = 2.1};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t room = i / PROPS_PER_ROOM, column = room % side, row = room / side;
        cairn_position place = builder_raindrop(builder, rain, i % PROPS_PER_ROOM);
        place.x += ROOM_WIDTH * (column - (side - 1) / 2.0);
        place.z += ROOM_WIDTH * (row - (side - 1) / 2.0);
        const uint32_t shape = builder_pick(builder, shapes, 5);
        builder_toss(builder, builder_body(builder, shape, place, 4), 4, 4);
    }
}
