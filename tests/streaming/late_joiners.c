// Saved worlds with a level, and without.
#include "tests/miser.h"
#include "tests/streaming/land.h"

#include <stdlib.h>

#define COUNT 30

// Crates on tile 0, one of them on a hinge to the ground. A stone there has been moved, and one of tile 1, which has
// gone again. The last crate has a shape of the level's.
static cairn_world *make_server(void)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape crate = crate_shape(world);
    for (uint32_t tile = 0; tile < 3; tile++)
        load_tile(world, tile, COUNT);
    for (int i = 0; i < 12; i++)
        add_crate(world, crate, 0.4 * i - 2, 0.6 + 1.1 * (i % 3), 3);
    cairn_joint_def def;
    const cairn_body held = add_crate(world, crate, 0, 3, -5);
    OK(cairn_joint_def_ball(world, body_at(world, FIRST_INDEX), held, (cairn_position){1, 3, -5}, (cairn_vec3){0, 1, 0},
                            &def));
    OK(cairn_joint_create(world, &def, NULL));
    OK(cairn_body_ignore(world, held, body_at(world, FIRST_INDEX + 2), true));
    add_crate(world, info_of(world, body_at(world, FIRST_INDEX + 2)).shape, 5, 1, 0);
    run(world, 30);
    OK(cairn_body_set_pose(world, body_at(world, FIRST_INDEX + 3), (cairn_position){0, 0, 3}, no_turn));
    OK(cairn_body_set_shape(world, body_at(world, index_in(1, COUNT, 3)), crate));
    unload_tile(world, 1, COUNT);
    return world;
}

static void assert_has_the_edits(cairn_world *world)
{
    assert_ok(world, cairn_world_validate(world));
    assert_near(state_of(world, body_at(world, FIRST_INDEX + 3)).position.z, 3, 1e-6);
    load_tile(world, 1, COUNT);
    const cairn_shape edited = info_of(world, body_at(world, index_in(1, COUNT, 3))).shape;
    assert_int_equal(edited.index, info_of(world, body_at(world, 0)).shape.index);
    assert_ok(world, cairn_world_validate(world));
}

static void assert_go_on_alike(cairn_world *a, cairn_world *b)
{
    for (int step = 0; step < 60; step++) {
        run(a, 1);
        run(b, 1);
        assert_int_equal(hash_of(a), hash_of(b));
        assert_int_equal(count_events(a, CAIRN_EVENT_CONTACT_END), count_events(b, CAIRN_EVENT_CONTACT_END));
    }
}

TEST(a_whole_save_holds_the_level)
{
    cairn_world *server = make_server(), *twin = world_from(save_world(server));
    cairn_world *rebuilt = world_from(save_as_other_revision(server));
    assert_int_equal(digest_of(twin), digest_of(server));
    assert_int_equal(hash_of(rebuilt), hash_of(server));
    assert_int_equal(stats_of(rebuilt).contacts, stats_of(server).contacts);
    assert_has_the_edits(twin);
    assert_has_the_edits(rebuilt);
    assert_go_on_alike(server, twin);
    run(rebuilt, 60);
    assert_above(state_of(rebuilt, body_at(rebuilt, 0)).position.y, 0.45);
    cairn_world_destroy(server);
    cairn_world_destroy(twin);
    cairn_world_destroy(rebuilt);
}

TEST(a_late_joiner_keeps_its_own_level_and_goes_on_bit_for_bit)
{
    for (int one_by_one = 0; one_by_one < 2; one_by_one++) {
        cairn_world *server = make_server(), *joiner = new_world(cairn_world_defaults());
        load_tile(joiner, 4, COUNT);
        if (one_by_one)
            load_bodies_of_tile(joiner, 0, COUNT, CAIRN_BODY_LEVEL);
        else
            load_tile(joiner, 0, COUNT);
        OK(cairn_body_set_flags(joiner, body_at(joiner, FIRST_INDEX), CAIRN_BODY_DISABLED, true)); // not the server's
        const Bytes file = save_without_level(server);
        assert_ok(joiner, cairn_world_load(joiner, file.data, file.size));
        assert_true(cairn_body_exists(joiner, body_at(server, FIRST_INDEX + 7)));
        assert_int_equal(stats_of(joiner).bodies, stats_of(server).bodies);
        assert_has_the_edits(joiner);
        assert_go_on_alike(server, joiner);
        unload_tile(joiner, 4, COUNT);
        assert_ok(joiner, cairn_world_validate(joiner));
        free(file.data);
        cairn_world_destroy(server);
        cairn_world_destroy(joiner);
    }
}

TEST(what_a_late_joiner_lacks_is_named)
{
    cairn_world *server = make_server(), *joiner = new_world(tagged_defaults());
    const Bytes file = save_without_level(server);
    assert_fails(joiner, cairn_world_load(joiner, file.data, file.size), CAIRN_ERROR_MISSING, "its content hash");
    load_tile(joiner, 2, COUNT);
    assert_fails(joiner, cairn_world_load(joiner, file.data, file.size), CAIRN_ERROR_MISSING,
                 "level body 600, and this world has not loaded it");
    cairn_tile *wrong = make_tile(3, COUNT);
    OK(cairn_world_add_tile(joiner, wrong, FIRST_INDEX, NULL));
    assert_fails(joiner, cairn_world_load(joiner, file.data, file.size), CAIRN_ERROR_MISSING, "another at that index");
    cairn_tile_destroy(wrong);
    free(file.data);
    cairn_world_destroy(server);
    cairn_world_destroy(joiner);
}

TEST(a_late_joiner_may_lack_what_nothing_has_reached)
{
    cairn_world *server = new_world(tagged_defaults()), *joiner = new_world(tagged_defaults());
    load_bodies_of_tile(server, 0, COUNT, CAIRN_BODY_LEVEL);
    add_crate(server, crate_shape(server), 0, 20, 0);
    run(server, 1);
    const Bytes file = save_without_level(server);
    assert_ok(joiner, cairn_world_load(joiner, file.data, file.size));
    assert_int_equal(stats_of(joiner).bodies, 1);
    load_tile(joiner, 0, COUNT);
    for (int i = 0; i < 3; i++)
        assert_go_on_alike(server, joiner);
    assert_near(state_of(joiner, body_at(joiner, 0)).position.y, 0.5, 0.01);
    free(file.data);
    cairn_world_destroy(server);
    cairn_world_destroy(joiner);
}

TEST(an_ignored_pair_needs_its_level_body_only_while_it_lasts)
{
    for (int by_destroying = 0; by_destroying < 2; by_destroying++) {
        cairn_world *server = new_world(tagged_defaults()), *joiner = new_world(tagged_defaults());
        load_tile(server, 0, COUNT);
        const cairn_shape shape = crate_shape(server);
        const cairn_body ground = body_at(server, FIRST_INDEX),
                         crates[2] = {add_crate(server, shape, 0, 50, 0), add_crate(server, shape, 5, 50, 0)};
        for (int i = 0; i < 2; i++)
            OK(cairn_body_ignore(server, ground, crates[i], true));
        for (int i = 0; i < 2; i++) {
            OK(by_destroying ? cairn_body_destroy(server, crates[i])
                             : cairn_body_ignore(server, crates[i], ground, false));
            run(server, 1);
            assert_ok(server, cairn_world_validate(server));
            const Bytes file = save_without_level(server);
            assert_int_equal(cairn_world_load(joiner, file.data, file.size), i ? CAIRN_OK : CAIRN_ERROR_MISSING);
            free(file.data);
        }
        cairn_world_destroy(server);
        cairn_world_destroy(joiner);
    }
}

TEST(any_allocation_of_joining_may_fail)
{
    cairn_world *server = make_server();
    const Bytes file = save_without_level(server);
    Miser miser = {heap_of_c_library(), -1};
    cairn_world_def def = tagged_defaults();
    def.allocator = (cairn_allocator){miser_allocate, miser_release, &miser};
    cairn_world *joiner = new_world(def);
    load_tile(joiner, 0, COUNT);
    const size_t used = miser.heap.used;
    for (int64_t at = 1; miser.countdown = at, cairn_world_load(joiner, file.data, file.size) != CAIRN_OK; at++) {
        assert_non_null(strstr(cairn_world_error(joiner), "allocator refused"));
        assert_int_equal(miser.heap.used, used);
    }
    miser.countdown = -1;
    assert_go_on_alike(server, joiner);
    cairn_world_destroy(joiner);
    assert_int_equal(miser.heap.used, 0);
    cairn_world_destroy(server);
    free(file.data);
}

// Whatever gets past the loader must be a sound world, also once the waiting edits have come into force.
TEST(damaged_files_with_a_level_are_refused_or_sound)
{
    cairn_world *server = make_server();
    cairn_world_def def = tagged_defaults();
    def.memory_budget = 20 << 20;
    cairn_tile *late = make_tile(1, COUNT);
    const Bytes files[2] = {save_world(server), save_without_level(server)};
    uint32_t refused = 0;
    for (uint64_t seed = 1, trial = 0; trial < 400; trial++) {
        const Bytes file = files[trial % 2];
        cairn_world *world = new_world(def);
        load_tile(world, 0, COUNT);
        const unsigned char *level = table_in(file, "level").rows, *caches = caches_of(file);
        const size_t span = trial % 4 < 2 ? (size_t)(caches - level) : 1500;
        const size_t at =
            (trial % 4 < 2 ? (size_t)(level - file.data) : file.size - 4 - span) + random_bits(&seed) % span;
        const unsigned char flip = (unsigned char)(1U << random_bits(&seed) % 8);
        file.data[at] ^= flip;
        reseal(file);
        refused += cairn_world_load(world, file.data, file.size) != CAIRN_OK;
        file.data[at] ^= flip;
        cairn_world_add_tile(world, late, index_in(1, COUNT, 0), NULL);
        run(world, 2);
        assert_ok(world, cairn_world_validate(world));
        cairn_world_destroy(world);
    }
    assert_between(refused, 20, 380);
    cairn_tile_destroy(late);
    free(files[0].data);
    free(files[1].data);
    cairn_world_destroy(server);
}

TEST(a_checkpoint_and_a_late_joiners_save_do_not_grow_with_the_level)
{
    size_t sizes[2][2];
    for (int large = 0; large < 2; large++) {
        cairn_world *world = new_world(tagged_defaults());
        for (uint32_t tile = 0; tile < (large ? 100 : 5); tile++)
            load_tile(world, tile, 500);
        const cairn_shape crate = crate_shape(world);
        for (int i = 0; i < 500; i++) {
            const int row = i / 50;
            add_crate(world, crate, 1.6 * (i % 50), 0.7, 1.6 * row - 8);
        }
        run(world, 10);
        cairn_world_checkpoint(world, NULL, 0, &sizes[large][0]);
        cairn_world_save_without_level(world, NULL, 0, &sizes[large][1]);
        cairn_world_destroy(world);
    }
    assert_memory_equal(sizes[0], sizes[1], sizeof sizes[0]);
    assert_below((double)sizes[1][0], 2e6);
    assert_below((double)sizes[1][1], 2e6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_save_holds_the_level),
        cmocka_unit_test(a_late_joiner_keeps_its_own_level_and_goes_on_bit_for_bit),
        cmocka_unit_test(what_a_late_joiner_lacks_is_named),
        cmocka_unit_test(a_late_joiner_may_lack_what_nothing_has_reached),
        cmocka_unit_test(an_ignored_pair_needs_its_level_body_only_while_it_lasts),
        cmocka_unit_test(any_allocation_of_joining_may_fail),
        cmocka_unit_test(damaged_files_with_a_level_are_refused_or_sound),
        cmocka_unit_test(a_checkpoint_and_a_late_joiners_save_do_not_grow_with_the_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
