// An asset of every kind, and ways to tell whether two worlds hold the same.
#pragma once

#include "tests/miser.h"
#include "tests/world/rig.h"

#include <stdlib.h>
#include <string.h>

#define KIT_KINDS (CAIRN_SHAPE_COMPOUND + 1)
#define KIT_SIDE 12 // samples
#define KIT_CELLS ((KIT_SIDE - 1) * (KIT_SIDE - 1))
#define KIT_POINTS 24
#define KIT_PARTS 5

// The arrays are exact in binary, so they are the same on every platform.
typedef struct Kit {
    float heights[KIT_SIDE * KIT_SIDE];
    cairn_vec3 vertices[KIT_SIDE * KIT_SIDE], points[KIT_POINTS];
    uint32_t indices[6 * KIT_CELLS];
    uint16_t triangle_materials[2 * KIT_CELLS], cell_materials[KIT_CELLS];
    cairn_material materials[2];
    cairn_hull_def hull;
    cairn_mesh_def mesh;
    cairn_height_field_def field;
    cairn_part parts[KIT_PARTS];
} Kit;

static const cairn_shape_kind kit_part_kinds[KIT_PARTS] = {CAIRN_SHAPE_BOX, CAIRN_SHAPE_HULL, CAIRN_SHAPE_BOX,
                                                           CAIRN_SHAPE_SPHERE, CAIRN_SHAPE_CAPSULE};

static inline void kit_fill_ground(Kit *kit, uint64_t *seed)
{
    for (uint32_t i = 0; i < KIT_SIDE * KIT_SIDE; i++) {
        const uint32_t x = i % KIT_SIDE, z = i / KIT_SIDE;
        kit->heights[i] = (float)(random_bits(seed) % 16) / 64;
        kit->vertices[i] = (cairn_vec3){(float)x, kit->heights[i], (float)z};
    }
    for (size_t cell = 0; cell < (size_t)KIT_CELLS; cell++) {
        const uint32_t a = (uint32_t)(cell + cell / (KIT_SIDE - 1)), b = a + KIT_SIDE;
        memcpy(&kit->indices[6 * cell], (const uint32_t[]){a, b, b + 1, a, b + 1, a + 1}, 6 * sizeof(uint32_t));
        kit->triangle_materials[2 * cell] = kit->cell_materials[cell] = (uint16_t)(cell % 2);
    }
    kit->indices[1] = kit->indices[0]; // a triangle with no area
    kit->cell_materials[1] = CAIRN_HOLE;
    kit->mesh = cairn_mesh_defaults(kit->vertices, KIT_SIDE * KIT_SIDE, kit->indices, 2 * KIT_CELLS);
    kit->field = cairn_height_field_defaults(kit->heights, KIT_SIDE, KIT_SIDE);
    kit->mesh.materials = kit->field.materials = kit->materials;
    kit->mesh.material_count = kit->field.material_count = 2;
    kit->mesh.triangle_materials = kit->triangle_materials;
    kit->field.cell_materials = kit->cell_materials;
}

static inline void kit_fill(Kit *kit)
{
    uint64_t seed = 7;
    *kit = (Kit){.materials = {cairn_material_defaults(), cairn_material_defaults()}};
    kit->materials[1].friction = 0.25f;
    kit->materials[1].id = 9;
    kit_fill_ground(kit, &seed);
    for (int i = 0; i < KIT_POINTS; i++) {
        const uint64_t bits = random_bits(&seed);
        kit->points[i] = (cairn_vec3){(float)(bits & 63) / 64 - 0.5f, (float)(bits >> 6 & 63) / 64 - 0.25f,
                                      (float)(bits >> 12 & 63) / 64 - 0.5f};
    }
    kit->hull = cairn_hull_defaults(kit->points, KIT_POINTS);
    for (int i = 0; i < KIT_PARTS; i++) {
        kit->parts[i] = cairn_part_defaults((cairn_shape){0, 0});
        kit->parts[i].position.x = 0.5f * (float)i - 1;
    }
    kit->parts[1].material = &kit->materials[1];
    kit->parts[2].rotation = (cairn_quat){0, 0.25f, 0.5f, 1};
    kit->parts[3].sensor = true;
}

static inline cairn_status kit_try_asset(const Kit *kit, cairn_builder *builder, int kind, cairn_asset **asset)
{
    switch (kind) {
    case CAIRN_SHAPE_SPHERE:
        return cairn_asset_sphere(builder, 0.5f, asset);
    case CAIRN_SHAPE_CAPSULE:
        return cairn_asset_capsule(builder, 0.5f, 0.25f, 0.375f, asset);
    case CAIRN_SHAPE_BOX:
        return cairn_asset_box(builder, (cairn_vec3){0.5f, 0.25f, 0.375f}, asset);
    case CAIRN_SHAPE_CYLINDER:
        return cairn_asset_cylinder(builder, 0.5f, 0.375f, 0.25f, asset);
    case CAIRN_SHAPE_HULL:
        return cairn_asset_hull(builder, &kit->hull, asset);
    case CAIRN_SHAPE_PLANE:
        return cairn_asset_plane(builder, asset);
    case CAIRN_SHAPE_MESH:
        return cairn_asset_mesh(builder, &kit->mesh, asset);
    case CAIRN_SHAPE_HEIGHT_FIELD:
        return cairn_asset_height_field(builder, &kit->field, asset);
    default:
        break;
    }
    cairn_asset *children[KIT_PARTS] = {0};
    cairn_status status = CAIRN_OK;
    for (int i = 0; i < KIT_PARTS && status == CAIRN_OK; i++)
        status = kit_try_asset(kit, builder, (int)kit_part_kinds[i], &children[i]);
    *asset = NULL;
    if (status == CAIRN_OK)
        status = cairn_asset_compound(builder, kit->parts, KIT_PARTS, children, asset);
    for (int i = 0; i < KIT_PARTS; i++)
        cairn_asset_release(children[i]);
    return status;
}

static inline cairn_asset *kit_asset(const Kit *kit, cairn_builder *builder, int kind)
{
    cairn_asset *asset;
    OK(kit_try_asset(kit, builder, kind, &asset));
    return asset;
}

// The same, through the calls that build in a world.
static inline cairn_shape kit_shape(const Kit *kit, cairn_world *world, int kind)
{
    cairn_part parts[KIT_PARTS];
    for (int i = 0; kind == CAIRN_SHAPE_COMPOUND && i < KIT_PARTS; i++) {
        parts[i] = kit->parts[i];
        parts[i].shape = kit_shape(kit, world, (int)kit_part_kinds[i]);
    }
    cairn_shape shape;
    OK(kind == CAIRN_SHAPE_SPHERE         ? cairn_shape_sphere(world, 0.5f, &shape)
       : kind == CAIRN_SHAPE_CAPSULE      ? cairn_shape_capsule(world, 0.5f, 0.25f, 0.375f, &shape)
       : kind == CAIRN_SHAPE_BOX          ? cairn_shape_box(world, (cairn_vec3){0.5f, 0.25f, 0.375f}, &shape)
       : kind == CAIRN_SHAPE_CYLINDER     ? cairn_shape_cylinder(world, 0.5f, 0.375f, 0.25f, &shape)
       : kind == CAIRN_SHAPE_HULL         ? cairn_shape_hull(world, &kit->hull, &shape)
       : kind == CAIRN_SHAPE_PLANE        ? cairn_shape_plane(world, &shape)
       : kind == CAIRN_SHAPE_MESH         ? cairn_shape_mesh(world, &kit->mesh, &shape)
       : kind == CAIRN_SHAPE_HEIGHT_FIELD ? cairn_shape_height_field(world, &kit->field, &shape)
                                          : cairn_shape_compound(world, parts, KIT_PARTS, &shape));
    return shape;
}

static inline cairn_shape shape_of_asset(cairn_world *world, cairn_asset *asset)
{
    cairn_shape shape;
    OK(cairn_shape_from_asset(world, asset, &shape));
    return shape;
}

// The world is left with the caller's reference.
static inline cairn_shape give_asset(cairn_world *world, cairn_asset *asset)
{
    const cairn_shape shape = shape_of_asset(world, asset);
    cairn_asset_release(asset);
    return shape;
}

static inline cairn_shape_info info_of_shape(const cairn_world *world, cairn_shape shape)
{
    cairn_shape_info info;
    OK(cairn_shape_get_info(world, shape, &info));
    return info;
}

static inline bool shape_exists(const cairn_world *world, cairn_shape shape)
{
    return cairn_shape_get_info(world, shape, &(cairn_shape_info){0}) == CAIRN_OK;
}

static inline cairn_body add_static(cairn_world *world, cairn_shape shape, double x, double y, double z)
{
    cairn_body_def def = def_at(shape, x, y, z);
    def.type = CAIRN_BODY_STATIC;
    return add(world, def);
}

// Drops one of each kind that can move on the mesh, and one on the height field.
static inline void kit_populate(cairn_world *world, const cairn_shape shapes[KIT_KINDS])
{
    add_static(world, shapes[CAIRN_SHAPE_PLANE], 0, -1, 0);
    add_static(world, shapes[CAIRN_SHAPE_MESH], 0, 0, 0);
    add_static(world, shapes[CAIRN_SHAPE_HEIGHT_FIELD], 0, 0, 20);
    for (int kind = 0; kind < KIT_KINDS; kind++)
        for (int z = 5; z < 30 && (kind <= CAIRN_SHAPE_HULL || kind == CAIRN_SHAPE_COMPOUND); z += 20)
            add(world, def_at(shapes[kind], 1 + 1.1 * kind, 1.2, z));
}

// Its `heap.used` is what is outstanding.
static inline cairn_builder builder_of(Miser *miser)
{
    *miser = (Miser){.heap = heap_of_c_library(), .countdown = -1};
    return (cairn_builder){.allocator = {miser_allocate, miser_release, miser}};
}

typedef struct Bytes {
    unsigned char *data;
    size_t size;
} Bytes;

static inline Bytes saved_bytes(const cairn_world *world)
{
    Bytes saved = {0};
    assert_int_equal(cairn_world_save(world, NULL, 0, &saved.size), CAIRN_ERROR_TOO_SMALL);
    saved.data = malloc(saved.size);
    OK(cairn_world_save(world, saved.data, saved.size, &saved.size));
    return saved;
}

static inline cairn_world *reloaded(const cairn_world *world)
{
    const Bytes saved = saved_bytes(world);
    cairn_world *twin = world_of(cairn_world_defaults());
    OK(cairn_world_load(twin, saved.data, saved.size));
    free(saved.data);
    return twin;
}

static inline bool append_bytes(void *context, const void *bytes, size_t size)
{
    Bytes *tape = context;
    unsigned char *grown = realloc(tape->data, tape->size + size);
    if (!grown)
        return false;
    memcpy(grown + tape->size, bytes, size);
    *tape = (Bytes){grown, tape->size + size};
    return true;
}

static inline void start_recording(cairn_world *world, Bytes *tape)
{
    *tape = (Bytes){0};
    cairn_record_def def = cairn_record_defaults();
    def.write = append_bytes;
    def.context = tape;
    def.keyframe_steps = 25;
    OK(cairn_record_start(world, &def));
}

// Stops the recording, which must then play back step for step.
static inline void check_recording(cairn_world *world, Bytes *tape)
{
    OK(cairn_record_stop(world));
    cairn_world *stage = world_of(cairn_world_defaults());
    cairn_replay *replay;
    cairn_replay_info info;
    OK(cairn_replay_open(stage, tape->data, tape->size, &replay));
    for (OK(cairn_replay_get_info(replay, &info)); info.step < info.steps; OK(cairn_replay_get_info(replay, &info)))
        OK(cairn_replay_step(replay));
    assert_int_equal(info.first_different_step, 0);
    assert_int_equal(hash_of(stage), hash_of(world));
    cairn_replay_destroy(replay);
    cairn_world_destroy(stage);
    free(tape->data);
}
