// Checkpoints: a world that goes back goes on as if it had never been further.
#include "tests/state/playground.h"

#include <stdlib.h>
#include <string.h>

static cairn_body add_cube(cairn_world *world, cairn_shape cube, cairn_body_type type, cairn_position position)
{
    cairn_body_def def = cairn_body_defaults(cube);
    def.type = type;
    def.position = position;
    def.flags = CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_HIT_EVENTS | CAIRN_BODY_SLEEP_EVENTS;
    cairn_body body;
    assert_ok(world, cairn_body_create(world, &def, &body));
    return body;
}

static cairn_shape add_floor(cairn_world *world)
{
    cairn_shape plane, cube;
    assert_ok(world, cairn_shape_plane(world, &plane));
    assert_ok(world, cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &cube));
    add_cube(world, plane, CAIRN_BODY_STATIC, (cairn_position){0, 0, 0});
    return cube;
}

static void take_steps(cairn_world *world, int count)
{
    for (int i = 0; i < count; i++)
        assert_ok(world, cairn_world_step(world, DT));
}

static cairn_world *plough_into_block(cairn_shape *cube, cairn_body block[64])
{
    cairn_world *world = new_world(tagged_defaults());
    *cube = add_floor(world);
    for (int i = 0; i < 64; i++)
        block[i] = add_cube(world, *cube, CAIRN_BODY_DYNAMIC, (cairn_position){i & 3, 0.5 + (i >> 4), i >> 2 & 3});
    const cairn_body plough = add_cube(world, *cube, CAIRN_BODY_KINEMATIC, (cairn_position){-2, 0.8, 1.4});
    assert_ok(world, cairn_body_set_velocity(world, plough, (cairn_vec3){6, 0, 0}, (cairn_vec3){0, 0, 0}));
    take_steps(world, 15);
    return world;
}

TEST(a_restore_in_mid_impact_gives_the_uninterrupted_run)
{
    cairn_shape cube;
    cairn_body block[64];
    cairn_world *steady = plough_into_block(&cube, block), *world = plough_into_block(&cube, block);
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    assert_ok(world, cairn_bodies_destroy(world, block + 10, 20));
    cairn_body stranger;
    for (int i = 0; i < 300; i++)
        stranger = add_cube(world, cube, CAIRN_BODY_DYNAMIC, (cairn_position){i % 20, 6, i / 20.0 * 22});
    take_steps(world, 20);

    cairn_memory before, after;
    cairn_world_get_memory(world, &before);
    assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    cairn_world_get_memory(world, &after);
    assert_int_equal(after.allocations, before.allocations);
    assert_true(cairn_body_exists(world, block[10]) && !cairn_body_exists(world, stranger));

    uint32_t events = 0;
    for (int step = 0; step < 120; step++) {
        assert_int_equal(digest_of(world), digest_of(steady));
        for (cairn_world *each = world; each; each = each == world ? steady : NULL) {
            if (step % 10 == 3)
                assert_ok(each, cairn_body_destroy(each, block[step / 2]));
            if (step % 7 == 0)
                add_cube(each, cube, CAIRN_BODY_DYNAMIC, (cairn_position){2, 6, 0.2 * step});
            take_steps(each, 1);
        }
        cairn_events seen;
        cairn_world_get_events(world, &seen);
        events += seen.event_count + seen.hit_count;
    }
    assert_above(events, 100);
    free(checkpoint.data);
    cairn_world_destroy(world);
    cairn_world_destroy(steady);
}

static void assert_saves_as(cairn_world *world, Bytes expected)
{
    const Bytes actual = save_world(world);
    assert_int_equal(actual.size, expected.size);
    size_t same = 0;
    while (same < actual.size && actual.data[same] == expected.data[same])
        same++;
    assert_int_equal(same, actual.size);
    free(actual.data);
}

typedef struct Moment {
    Bytes checkpoint, file;
    uint64_t seed, digests[4]; // of the steps that followed
} Moment;

static void live_through(const Playground *ground, const Moment *moment, uint64_t digests[4])
{
    for (int i = 0; i < 4; i++) {
        playground_play(ground, moment->seed + i, (int)(moment->seed >> 2 * i & 1));
        digests[i] = digest_of(ground->world);
    }
}

// A saved world holds every field of every record, so a write that fails to touch its page shows here.
static void jump_about(cairn_broadphase broadphase, uint32_t population, float sleep_speed, uint64_t seed)
{
    enum { MOMENTS = 3, ROUNDS = 600 };
    cairn_world_def def = tagged_defaults();
    def.settings.broadphase = broadphase;
    def.settings.sleep_time = 0.05f / sleep_speed;
    def.settings.sleep_speed = sleep_speed;
    const Playground ground = playground_create(new_world(def), population);
    cairn_world *world = ground.world;
    Moment moments[MOMENTS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Moment *moment = &moments[random_bits(&seed) % MOMENTS];
        if (moment->file.size && random_bits(&seed) % 2) {
            uint64_t digests[4];
            assert_ok(world, cairn_world_restore(world, moment->checkpoint.data, moment->checkpoint.size));
            assert_saves_as(world, moment->file);
            assert_ok(world, cairn_world_validate(world));
            live_through(&ground, moment, digests);
            assert_memory_equal(digests, moment->digests, sizeof digests);
        } else {
            playground_edit(&ground, random_bits(&seed), round % 3);
            update_checkpoint(world, &moment->checkpoint);
            free(moment->file.data);
            moment->file = save_world(world);
            moment->seed = random_bits(&seed);
            live_through(&ground, moment, moment->digests);
        }
        if (round % 5 == 0)
            assert_ok(world, cairn_world_publish_snapshot(world));
    }
    for (int i = 0; i < MOMENTS; i++) {
        free(moments[i].checkpoint.data);
        free(moments[i].file.data);
    }
    cairn_world_destroy(world);
}

TEST(any_jump_back_or_forward_restores_every_field)
{
    jump_about(CAIRN_BROADPHASE_TREE, 200, 1, 1);
    jump_about(CAIRN_BROADPHASE_TREE, 30, 1, 2);
    jump_about(CAIRN_BROADPHASE_SWEEP, 100, 1, 3);
    jump_about(CAIRN_BROADPHASE_TREE, 300, 1000, 4); // nearly all of it sleeps, so few pages count as changed
}

TEST(threads_that_share_the_copies_restore_every_field)
{
    cairn_world_def def = tagged_defaults();
    def.threads = def.scheduler.concurrency = 3;
    cairn_world *world = new_world(def);
    const cairn_shape cube = add_floor(world);
    for (int x = -20; x < 20; x++)
        for (int z = -20; z < 20; z++)
            for (int y = 0; y < 2; y++) // the upper cubes land at different steps
                add_cube(world, cube, CAIRN_BODY_DYNAMIC,
                         (cairn_position){1.5 * x, 0.5 + y * (1.02 + 0.001 * z), 1.5 * z});
    Bytes checkpoints[2] = {{0}, {0}}, expected[2];
    take_steps(world, 1);
    update_checkpoint(world, &checkpoints[1]);
    for (int i = 0; i < 2; i++) {
        take_steps(world, 2);
        update_checkpoint(world, &checkpoints[i]);
        expected[i] = save_world(world);
    }
    for (int i = 0; i < 2; i++) {
        take_steps(world, 1);
        assert_ok(world, cairn_world_restore(world, checkpoints[i].data, checkpoints[i].size));
        assert_saves_as(world, expected[i]);
        free(checkpoints[i].data);
        free(expected[i].data);
    }
    cairn_world_destroy(world);
}

TEST(a_checkpoint_can_be_moved_to_any_address_and_updated_there)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 60);
    cairn_world *world = ground.world;
    Bytes checkpoint = {0};
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        update_checkpoint(world, &checkpoint);
        size_t size = 4 * checkpoint.size;
        unsigned char *memory = calloc(1, size + shift), *moved = memory + shift;
        memcpy(moved, checkpoint.data, checkpoint.size);
        playground_play(&ground, shift, 1);
        assert_ok(world, cairn_world_update_checkpoint(world, moved, size, &size));
        const Bytes expected = save_world(world);
        playground_play(&ground, shift + 1, 1);
        assert_ok(world, cairn_world_restore(world, memmove(memory, moved, size), size));
        assert_saves_as(world, expected);
        free(expected.data);
        free(memory);
    }
    free(checkpoint.data);
    cairn_world_destroy(world);
}

TEST(what_sleeps_or_is_static_is_not_copied_again)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape cube = add_floor(world);
    for (int i = 0; i < 4000; i++)
        add_cube(world, cube, i % 2 ? CAIRN_BODY_STATIC : CAIRN_BODY_DYNAMIC,
                 (cairn_position){2 * (i & 63), 0.5, 2 * (i >> 6)});
    take_steps(world, 60);
    add_cube(world, cube, CAIRN_BODY_DYNAMIC, (cairn_position){-5, 50, 0});
    take_steps(world, 1);
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    take_steps(world, 5);

    // The header and the stamps take up under a fiftieth. What is written after them shows against a pattern.
    const size_t start = checkpoint.size / 50;
    memset(checkpoint.data + start, 0xA5, checkpoint.size - start);
    update_checkpoint(world, &checkpoint);
    size_t written = 0;
    for (size_t i = start; i < checkpoint.size; i++)
        written += checkpoint.data[i] != 0xA5;
    assert_in_range(written, 100, 5000);
    free(checkpoint.data);
    cairn_world_destroy(world);
}

TEST(settings_that_shape_the_result_go_back_and_the_others_stay)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_body body = add_cube(world, add_floor(world), CAIRN_BODY_DYNAMIC, (cairn_position){0, 50, 0});
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    cairn_settings settings = cairn_world_defaults().settings;
    settings.gravity.y = 3;
    settings.simd = CAIRN_SIMD_SCALAR;
    assert_ok(world, cairn_world_set_settings(world, &settings));
    assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    take_steps(world, 60);
    cairn_body_state state_now;
    cairn_body_get_state(world, body, &state_now);
    cairn_world_get_settings(world, &settings);
    assert_near(state_now.velocity.y, -9.81, 1e-3);
    assert_int_equal(settings.simd, CAIRN_SIMD_SCALAR);
    free(checkpoint.data);
    cairn_world_destroy(world);
}

TEST(a_restore_needs_the_shapes_of_its_bodies_and_keeps_newer_ones)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape cube = add_floor(world);
    const cairn_body body = add_cube(world, cube, CAIRN_BODY_DYNAMIC, (cairn_position){0, 1, 0});
    cairn_shape spare, newer;
    cairn_shape_sphere(world, 1, &spare);
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);

    assert_ok(world, cairn_shape_destroy(world, spare));
    cairn_shape_sphere(world, 2, &newer);
    assert_ok(world, cairn_body_set_shape(world, body, newer));
    assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    assert_int_equal(cairn_shape_destroy(world, cube), CAIRN_ERROR_IN_USE);
    assert_ok(world, cairn_shape_destroy(world, newer));

    cairn_body_destroy(world, body);
    cairn_shape_destroy(world, cube);
    for (int refilled = 0; refilled < 2; refilled++) {
        const uint64_t digest = digest_of(world);
        assert_int_equal(cairn_world_restore(world, checkpoint.data, checkpoint.size), CAIRN_ERROR_BAD_HANDLE);
        assert_non_null(strstr(cairn_world_error(world), "body 1"));
        assert_int_equal(digest_of(world), digest);
        cairn_shape_sphere(world, 2, &newer);
    }
    free(checkpoint.data);
    cairn_world_destroy(world);
}

TEST(only_a_whole_checkpoint_of_this_world_is_restored)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 10),
                     twin = playground_create(new_world(tagged_defaults()), 10);
    cairn_world *world = ground.world;
    size_t size;
    assert_int_equal(cairn_world_checkpoint(world, NULL, 0, &size), CAIRN_ERROR_TOO_SMALL);
    unsigned char *memory = malloc(size + 1), *odd = memory + 1;
    assert_int_equal(cairn_world_checkpoint(world, odd, size - 1, &size), CAIRN_ERROR_TOO_SMALL);
    assert_int_equal(cairn_world_checkpoint(world, NULL, size, &size), CAIRN_ERROR_NULL);
    assert_ok(world, cairn_world_checkpoint(world, odd, size, &size));
    playground_play(&ground, 1, 3);

    assert_int_equal(cairn_world_restore(world, NULL, size), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_world_restore(world, odd, size - 1), CAIRN_ERROR_BAD_DATA);
    assert_int_equal(cairn_world_restore(world, odd, 10), CAIRN_ERROR_BAD_DATA);
    assert_int_equal(cairn_world_restore(twin.world, odd, size), CAIRN_ERROR_INVALID);
    odd[40] ^= 1;
    assert_int_equal(cairn_world_restore(world, odd, size), CAIRN_ERROR_BAD_DATA);
    odd[40] ^= 1;
    assert_ok(world, cairn_world_restore(world, odd, size));
    assert_int_equal(digest_of(world), digest_of(twin.world));

    const Bytes file = save_world(world);
    assert_ok(world, cairn_world_load(world, file.data, file.size));
    assert_int_equal(cairn_world_restore(world, odd, size), CAIRN_ERROR_INVALID);
    free(file.data);
    free(memory);
    cairn_world_destroy(world);
    cairn_world_destroy(twin.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restore_in_mid_impact_gives_the_uninterrupted_run),
        cmocka_unit_test(any_jump_back_or_forward_restores_every_field),
        cmocka_unit_test(threads_that_share_the_copies_restore_every_field),
        cmocka_unit_test(a_checkpoint_can_be_moved_to_any_address_and_updated_there),
        cmocka_unit_test(what_sleeps_or_is_static_is_not_copied_again),
        cmocka_unit_test(settings_that_shape_the_result_go_back_and_the_others_stay),
        cmocka_unit_test(a_restore_needs_the_shapes_of_its_bodies_and_keeps_newer_ones),
        cmocka_unit_test(only_a_whole_checkpoint_of_this_world_is_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
