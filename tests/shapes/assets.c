// Shapes apart from worlds: they are the shapes that a world builds, and live exactly as long as something needs them.
#include "tests/shapes/kit.h"

#include <pthread.h>

#define THREADS 3

static Kit kit;

static void add_kit(cairn_world *world, cairn_builder *builder, cairn_shape shapes[KIT_KINDS])
{
    for (int kind = 0; kind < KIT_KINDS; kind++)
        shapes[kind] = give_asset(world, kit_asset(&kit, builder, kind));
}

TEST(an_asset_is_the_shape_that_a_world_would_build)
{
    cairn_world *own = world_of(restless_def()), *shared = world_of(restless_def());
    cairn_shape built[KIT_KINDS], added[KIT_KINDS];
    add_kit(shared, NULL, added);
    for (int kind = 0; kind < KIT_KINDS; kind++) {
        built[kind] = kit_shape(&kit, own, kind);
        assert_int_equal(info_of_shape(shared, added[kind]).kind, kind);
        assert_int_equal(info_of_shape(shared, added[kind]).hash, info_of_shape(own, built[kind]).hash);
    }
    kit_populate(own, built);
    kit_populate(shared, added);
    run(own, 60);
    run(shared, 60);
    assert_true(stats_of(shared).contacts >= 10);
    assert_int_equal(hash_of(shared), hash_of(own));
    OK(cairn_world_validate(shared));
    cairn_world_destroy(own);
    cairn_world_destroy(shared);
}

static uint64_t hash_of_kind(const Kit *from, int kind)
{
    cairn_asset *asset = kit_asset(from, NULL, kind);
    cairn_shape_info info;
    OK(cairn_asset_get_info(asset, &info));
    cairn_asset_release(asset);
    return info.hash;
}

#define CHANGES_HASH(kind, change)                                                                                     \
    do {                                                                                                               \
        kit_fill(&other);                                                                                              \
        (change);                                                                                                      \
        assert_int_not_equal(hash_of_kind(&other, kind), hash_of_kind(&kit, kind));                                    \
    } while (0)

TEST(the_hash_covers_all_of_a_definition)
{
    static Kit other;
    for (int kind = 1; kind < KIT_KINDS; kind++)
        assert_int_not_equal(hash_of_kind(&kit, kind), hash_of_kind(&kit, kind - 1));
    CHANGES_HASH(CAIRN_SHAPE_MESH, other.vertices[40].y += 1e-6f);
    CHANGES_HASH(CAIRN_SHAPE_MESH, other.triangle_materials[77] ^= 1);
    CHANGES_HASH(CAIRN_SHAPE_MESH, other.materials[1].id++);
    CHANGES_HASH(CAIRN_SHAPE_MESH, other.mesh.one_sided = true);
    CHANGES_HASH(CAIRN_SHAPE_HEIGHT_FIELD, other.heights[KIT_SIDE * KIT_SIDE - 1] += 1e-6f);
    CHANGES_HASH(CAIRN_SHAPE_HEIGHT_FIELD, other.cell_materials[KIT_CELLS - 1] = CAIRN_HOLE);
    CHANGES_HASH(CAIRN_SHAPE_HEIGHT_FIELD, other.field.scale.z = 2);
    CHANGES_HASH(CAIRN_SHAPE_COMPOUND, other.hull.scale.x = 2);
    CHANGES_HASH(CAIRN_SHAPE_COMPOUND, other.parts[4].sensor = true);
}

TEST(an_asset_lives_until_its_last_world_lets_go)
{
    Miser miser;
    cairn_builder builder = builder_of(&miser);
    cairn_world *first = floored(restless_def()), *second = floored(restless_def());
    cairn_asset *asset = kit_asset(&kit, &builder, CAIRN_SHAPE_COMPOUND);
    const size_t used = miser.heap.used;
    add(first, def_at(shape_of_asset(first, asset), 0, 1, 0));
    const cairn_shape shape = give_asset(second, asset);
    const cairn_body body = add(second, def_at(shape, 0, 1, 0));
    cairn_world_destroy(first);
    run(second, 30);
    assert_int_equal(cairn_shape_destroy(second, shape), CAIRN_ERROR_IN_USE);
    assert_int_equal(miser.heap.used, used);
    OK(cairn_body_destroy(second, body));
    OK(cairn_shape_destroy(second, shape));
    assert_int_equal(miser.heap.used, 0);
    cairn_world_destroy(second);
}

static cairn_shape shape_of_part(const cairn_world *world, cairn_shape compound, uint32_t index)
{
    cairn_part part;
    OK(cairn_shape_get_part(world, compound, index, &part));
    return part.shape;
}

static void check_parts_go_last(cairn_world *world, cairn_shape first, cairn_shape second)
{
    const cairn_shape box = shape_of_part(world, first, 0);
    assert_int_equal(info_of_shape(world, box).kind, CAIRN_SHAPE_BOX);
    assert_int_equal(shape_of_part(world, second, 2).index, box.index);
    assert_int_equal(cairn_shape_destroy(world, box), CAIRN_ERROR_IN_USE);
    OK(cairn_shape_destroy(world, first));
    assert_true(shape_exists(world, box));
    OK(cairn_shape_destroy(world, second));
    assert_false(shape_exists(world, box));
    OK(cairn_world_validate(world));
    cairn_world_destroy(world);
}

TEST(equal_parts_share_a_handle_that_goes_with_the_last_compound_also_after_a_load)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape first = give_asset(world, kit_asset(&kit, NULL, CAIRN_SHAPE_COMPOUND));
    cairn_world *twin = reloaded(world);
    const cairn_shape second = give_asset(world, kit_asset(&kit, NULL, CAIRN_SHAPE_COMPOUND));
    assert_int_equal(give_asset(twin, kit_asset(&kit, NULL, CAIRN_SHAPE_COMPOUND)).index, second.index);
    check_parts_go_last(world, first, second);
    check_parts_go_last(twin, first, second);
}

TEST(a_builder_that_runs_out_of_memory_keeps_none)
{
    for (int kind = 0; kind < KIT_KINDS; kind++) {
        Miser miser;
        cairn_builder builder = builder_of(&miser);
        cairn_asset *asset;
        for (int64_t refused = 1; miser.countdown = refused, kit_try_asset(&kit, &builder, kind, &asset); refused++) {
            assert_non_null(strstr(builder.error, "the allocator refused"));
            assert_null(asset);
            assert_int_equal(miser.heap.used, 0);
        }
        cairn_asset_release(asset);
        assert_int_equal(miser.heap.used, 0);
    }
}

TEST(a_builder_says_what_was_wrong)
{
    cairn_builder builder = cairn_builder_defaults();
    cairn_asset *asset;
    assert_int_equal(cairn_asset_box(&builder, (cairn_vec3){1, -1, 1}, &asset), CAIRN_ERROR_OUT_OF_RANGE);
    assert_non_null(strstr(builder.error, "cairn_asset_box: half_extents.y"));
}

TEST(a_recording_holds_the_assets_that_were_added)
{
    Bytes tape;
    cairn_world *world = world_of(restless_def());
    start_recording(world, &tape);
    cairn_shape shapes[KIT_KINDS];
    for (int round = 0; round < 2; round++) { // the second takes the slots that the first has left
        OK(cairn_shape_destroy(world, give_asset(world, kit_asset(&kit, NULL, CAIRN_SHAPE_COMPOUND))));
        run(world, 1);
    }
    add_kit(world, NULL, shapes);
    kit_populate(world, shapes);
    run(world, 40);
    check_recording(world, &tape);
    cairn_world_destroy(world);
}

// Builds on the shared asset, and plays in a world of its own. Returns null if anything fails.
static void *play_with(void *shared)
{
    cairn_asset *compound = NULL;
    cairn_world *world = NULL;
    cairn_shape shape = {0, 0};
    const cairn_world_def def = cairn_world_defaults();
    bool fine = !cairn_asset_compound(NULL, kit.parts, 1, &(cairn_asset *){shared}, &compound);
    cairn_asset_release(shared);
    fine = fine && !cairn_world_create(&def, &world) && !cairn_shape_from_asset(world, compound, &shape);
    cairn_asset_release(compound);
    for (int i = 0; i < 10; i++) {
        const cairn_body_def body = def_at(shape, 0, 0.5 * i, 0);
        fine = fine && !cairn_body_create(world, &body, NULL) && !cairn_world_step(world, DT);
    }
    cairn_world_destroy(world);
    return fine ? &kit : NULL;
}

TEST(threads_share_an_asset_and_the_last_frees_it)
{
    Miser miser;
    cairn_builder builder = builder_of(&miser);
    cairn_asset *asset = kit_asset(&kit, &builder, CAIRN_SHAPE_HULL);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        cairn_asset_retain(asset);
        assert_int_equal(pthread_create(&threads[i], NULL, play_with, asset), 0);
    }
    cairn_asset_release(asset);
    for (int i = 0; i < THREADS; i++) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
    assert_int_equal(miser.heap.used, 0);
}

int main(void)
{
    kit_fill(&kit);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_asset_is_the_shape_that_a_world_would_build),
        cmocka_unit_test(the_hash_covers_all_of_a_definition),
        cmocka_unit_test(an_asset_lives_until_its_last_world_lets_go),
        cmocka_unit_test(equal_parts_share_a_handle_that_goes_with_the_last_compound_also_after_a_load),
        cmocka_unit_test(a_builder_that_runs_out_of_memory_keeps_none),
        cmocka_unit_test(a_builder_says_what_was_wrong),
        cmocka_unit_test(a_recording_holds_the_assets_that_were_added),
        cmocka_unit_test(threads_share_an_asset_and_the_last_frees_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
