// A cooked structure loads as the structure that it was, and is never taken for a shape, nor a shape for it.
#include "runtime/cooked/format.h"
#include "tests/world/rig.h"

#include <stdlib.h>
#include <string.h>

#define CHUNKS 30
#define MOST_BONDS (8 * CHUNKS)

static unsigned char *cooked;
static size_t cooked_size;

// A wall of two materials, which is anchored by its lowest chunks.
static cairn_structure_def wall_def(cairn_world *world)
{
    static cairn_bond bonds[MOST_BONDS];
    static const cairn_bond_material materials[] = {{1e6f, 1e7f, 1e6f, 3e10f}, {3e5f, 8e6f, 5e5f, 5e9f}};
    const cairn_fracture_def cut_def = cairn_fracture_defaults(box_shape(world, 3, 2, 0.2f), CHUNKS, 3);
    cairn_fracture *fracture;
    OK(cairn_fracture_create(world, &cut_def, &fracture));
    const cairn_fracture_contents cut = cairn_fracture_get_contents(fracture);
    cairn_part ground = cairn_part_defaults(box_shape(world, 9, 1, 9));
    ground.position.y = -1.5f;
    cairn_bond_search search = cairn_bond_search_defaults(cut.chunks, cut.chunk_count);
    search.supports = &ground;
    search.support_count = 1;
    cairn_structure_def def = cairn_structure_defaults((cairn_shape){0, 0}, bonds, 0);
    OK(cairn_bonds_find(world, &search, bonds, MOST_BONDS, &def.bond_count));
    OK(cairn_shape_compound(world, cut.chunks, cut.chunk_count, &def.shape));
    cairn_fracture_destroy(fracture);
    for (uint32_t i = 0; i < def.bond_count; i++)
        bonds[i].material = i % 2;
    def.materials = materials;
    def.material_count = 2;
    def.density = 1800;
    def.impact_time = 0.003f;
    return def;
}

static int cook_wall(void **state)
{
    (void)state;
    cairn_world *world = world_of(restless_def());
    const cairn_structure_def def = wall_def(world);
    assert_int_equal(cairn_structure_cook(world, &def, NULL, 0, &cooked_size), CAIRN_ERROR_TOO_SMALL);
    cooked = malloc(cooked_size);
    OK(cairn_structure_cook(world, &def, cooked, cooked_size, &cooked_size));
    cairn_world_destroy(world);
    return 0;
}

static int free_wall(void **state)
{
    (void)state;
    free(cooked);
    return 0;
}

// Destroys the world.
static uint64_t hash_after_a_shot(cairn_world *world, cairn_structure_def def)
{
    cairn_structure wall;
    def.position.y = 1;
    OK(cairn_structure_create(world, &def, &wall));
    cairn_body_def ball = def_at(ball_shape(world, 0.2f), 0.2, 1.2, 2);
    ball.mass = 250;
    ball.velocity.z = -20;
    add(world, ball);
    run(world, 40);
    cairn_structure_info info;
    OK(cairn_structure_get_info(world, wall, &info));
    assert_above(info.piece_count, 2);
    const uint64_t hash = hash_of(world);
    cairn_world_destroy(world);
    return hash;
}

TEST(a_loaded_structure_breaks_and_cooks_as_the_built_one_does)
{
    cairn_world *built = floored(restless_def()), *world = floored(restless_def());
    cairn_structure_def def;
    cairn_asset *chunks;
    OK(cairn_structure_def_load(NULL, cooked, cooked_size, &def, &chunks));
    OK(cairn_shape_from_asset(world, chunks, &def.shape));
    cairn_asset_release(chunks);
    unsigned char *again = malloc(cooked_size);
    OK(cairn_structure_cook(world, &def, again, cooked_size, &(size_t){0}));
    assert_memory_equal(again, cooked, cooked_size);
    free(again);
    assert_int_equal(hash_after_a_shot(world, def), hash_after_a_shot(built, wall_def(built)));
}

TEST(each_loader_refuses_the_other_kind_and_names_the_call_for_it)
{
    cairn_builder builder = cairn_builder_defaults();
    cairn_asset *asset;
    assert_int_equal(cairn_asset_load(&builder, cooked, cooked_size, &asset), CAIRN_ERROR_BAD_DATA);
    assert_non_null(strstr(builder.error, "cairn_structure_def_load reads it"));

    _Alignas(cairn_bond) unsigned char ball[64];
    size_t size;
    OK(cairn_asset_sphere(NULL, 1, &asset));
    OK(cairn_asset_cook(NULL, asset, ball, sizeof ball, &size));
    cairn_asset_release(asset);
    assert_int_equal(cairn_structure_def_load(&builder, ball, size, &(cairn_structure_def){0}, &asset),
                     CAIRN_ERROR_BAD_DATA);
    assert_non_null(strstr(builder.error, "cairn_asset_load reads it"));
}

// The size and the checksum are put right first, so that the damage reaches what lies behind them.
static cairn_status load_forged(size_t size, size_t word_at, uint32_t word)
{
    unsigned char *file = malloc(size);
    memcpy(file, cooked, size);
    if (word_at)
        memcpy(file + word_at, &word, sizeof word);
    memcpy(file + COOKED_SIZE_AT, &(uint64_t){size}, sizeof(uint64_t));
    memcpy(file + COOKED_SIZE_AT + sizeof(uint64_t), &(uint64_t){cooked_checksum(file, size)}, sizeof(uint64_t));
    cairn_world *world = world_of(restless_def());
    cairn_structure_def def;
    cairn_asset *chunks;
    cairn_status status = cairn_structure_def_load(NULL, file, size, &def, &chunks);
    if (status == CAIRN_OK) {
        OK(cairn_shape_from_asset(world, chunks, &def.shape));
        status = cairn_structure_create(world, &def, NULL);
    }
    cairn_asset_release(chunks);
    cairn_world_destroy(world);
    free(file);
    return status;
}

TEST(a_record_of_bonds_that_is_cut_off_or_forged_is_refused)
{
    cairn_structure_def def;
    cairn_asset *chunks;
    OK(cairn_structure_def_load(NULL, cooked, cooked_size, &def, &chunks));
    cairn_asset_release(chunks);
    const size_t materials = (size_t)((const unsigned char *)def.materials - cooked);
    const size_t bonds = (size_t)((const unsigned char *)def.bonds - cooked), record = materials - 32;
    OK(load_forged(cooked_size, 0, 0));
    for (size_t size = record; size < cooked_size; size += size < bonds ? 1 : 97)
        assert_int_equal(load_forged(size, 0, 0), CAIRN_ERROR_BAD_DATA);
    for (size_t at = record; at < bonds + sizeof(cairn_bond); at += sizeof(uint32_t))
        assert_int_not_equal(load_forged(cooked_size, at, 0xFFFFFFFEU), CAIRN_OK); // a huge index, or not a number
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_structure_breaks_and_cooks_as_the_built_one_does),
        cmocka_unit_test(each_loader_refuses_the_other_kind_and_names_the_call_for_it),
        cmocka_unit_test(a_record_of_bonds_that_is_cut_off_or_forged_is_refused),
    };
    return cmocka_run_group_tests(tests, cook_wall, free_wall);
}
