// Handles, bulk calls, filters, and crowds that must not break the solver.
#include "tests/world/rig.h"

#include <string.h>

TEST(stale_and_foreign_handles_are_refused)
{
    cairn_world *world = world_of(restless_def()), *other = world_of(restless_def());
    const cairn_body gone = add_cube(world, 0, 0, 0), foreign = add_cube(other, 0, 0, 0);
    assert_false(cairn_body_exists(world, foreign));
    OK(cairn_body_destroy(world, gone));
    const cairn_body heir = add_cube(world, 0, 0, 0);
    assert_int_equal(heir.index, gone.index);
    assert_int_equal(cairn_body_destroy(world, gone), CAIRN_ERROR_BAD_HANDLE);
    assert_non_null(strstr(cairn_world_error(world), "cairn_body_destroy"));
    assert_true(cairn_body_exists(world, heir));
    cairn_world_destroy(world);
    cairn_world_destroy(other);
}

// An allocator with one block, which each world finds at the same address.
typedef struct Arena {
    _Alignas(64) char bytes[1 << 20];
    size_t used;
} Arena;

static void *take_from_arena(void *context, size_t size, size_t alignment)
{
    Arena *arena = context;
    const size_t start = (arena->used + alignment - 1) / alignment * alignment;
    arena->used = start + size;
    return arena->used <= sizeof arena->bytes ? arena->bytes + start : NULL;
}

static void leave_in_arena(void *context, void *memory, size_t size)
{
    (void)context, (void)memory, (void)size;
}

static bool next_world_takes_old_handle(uint32_t tag)
{
    static Arena arena;
    cairn_world_def def = restless_def();
    def.allocator = (cairn_allocator){take_from_arena, leave_in_arena, &arena};
    def.tag = tag;
    cairn_body bodies[2];
    bool taken = false;
    for (int i = 0; i < 2; i++) {
        arena.used = 0;
        cairn_world *world = world_of(def);
        bodies[i] = add_cube(world, 0, 0, 0);
        taken = cairn_body_exists(world, bodies[0]);
        cairn_world_destroy(world);
    }
    return taken;
}

TEST(world_in_the_memory_of_an_old_one_refuses_its_handles_unless_they_share_a_tag)
{
    assert_false(next_world_takes_old_handle(0));
    assert_true(next_world_takes_old_handle(7));
}

TEST(bulk_calls_do_all_or_nothing)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape shape = box_shape(world, 1, 1, 1);
    cairn_body_def defs[3] = {def_at(shape, 0, 0, 0), def_at(shape, 2, 0, 0), def_at(shape, NAN, 0, 0)};
    cairn_body bodies[3];
    assert_int_equal(cairn_bodies_create(world, defs, 3, bodies), CAIRN_ERROR_NOT_FINITE);
    assert_non_null(strstr(cairn_world_error(world), "item 2: position"));
    assert_int_equal(stats_of(world).bodies, 0);
    OK(cairn_bodies_create(world, defs, 2, bodies));
    bodies[2] = bodies[0];
    assert_int_equal(cairn_bodies_destroy(world, bodies, 3), CAIRN_ERROR_INVALID);
    assert_int_equal(stats_of(world).bodies, 2);
    OK(cairn_bodies_destroy(world, bodies, 2));
    OK(cairn_shape_destroy(world, shape));
    cairn_world_destroy(world);
}

TEST(moves_list_what_moved_with_its_pose_and_user_data)
{
    cairn_world *world = floored(cairn_world_defaults());
    add_cube(world, 0, 0.5, 0);
    run(world, 60);
    cairn_body_def def = def_at(ball_shape(world, 0.5f), 9, 9, 0);
    def.user_data = UINT64_MAX - 1;
    const cairn_body ball = add(world, def);
    run(world, 1);
    cairn_move moves[3];
    uint32_t count;
    OK(cairn_world_get_moves(world, moves, 3, &count));
    assert_int_equal(count, 1);
    assert_true(moves[0].user_data == def.user_data && moves[0].position.y == state_of(world, ball).position.y);
    cairn_world_destroy(world);
}

TEST(step_of_zero_length_moves_nothing)
{
    cairn_world *world = floored(restless_def());
    add_cube(world, 0, 0.3, 0);
    run(world, 2);
    const uint64_t hash = hash_of(world);
    OK(cairn_world_step(world, 0));
    assert_true(hash_of(world) == hash);
    cairn_world_destroy(world);
}

static uint64_t hash_of_a_hundred_cubes(bool abused)
{
    cairn_world *world = floored(restless_def());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), -9, 3, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    const cairn_body platform = add(world, def);
    cairn_body cube = {0};
    for (int column = 0; column < 25; column++)
        for (int row = 0; row < 4; row++)
            cube = add(world, def_at(def.shape, 1.5 * column, 0.5 + row, 0));
    run(world, 30);
    for (int i = 0; abused && i < 2; i++) {
        const float bad = i ? INFINITY : NAN;
        const cairn_vec3 vector = {0, bad, 0};
        const cairn_position nowhere = {0, 0, bad};
        assert_int_equal(cairn_body_apply_force(world, cube, vector, no_vector), CAIRN_ERROR_NOT_FINITE);
        assert_int_equal(cairn_body_set_velocity(world, cube, vector, no_vector), CAIRN_ERROR_NOT_FINITE);
        assert_int_equal(cairn_body_set_pose(world, cube, nowhere, no_turn), CAIRN_ERROR_NOT_FINITE);
        assert_int_equal(cairn_body_set_target(world, platform, nowhere, no_turn), CAIRN_ERROR_NOT_FINITE);
        assert_int_equal(cairn_body_set_pose(world, cube, def.position, (cairn_quat){0}), CAIRN_ERROR_OUT_OF_RANGE);
    }
    run(world, 30);
    const uint64_t hash = hash_of(world);
    cairn_world_destroy(world);
    return hash;
}

TEST(bad_numbers_among_resting_cubes_are_refused_and_leave_no_trace)
{
    assert_true(hash_of_a_hundred_cubes(true) == hash_of_a_hundred_cubes(false));
}

static bool is_held_up(cairn_filter lower, cairn_filter upper, bool ignore)
{
    cairn_world *world = world_of(restless_def());
    cairn_body_def ground = floor_def(world), def = def_at(box_shape(world, 1, 1, 1), 0, 0.5, 0);
    ground.filter = lower;
    def.filter = upper;
    const cairn_body floor = add(world, ground), cube = add(world, def);
    run(world, 2);
    OK(cairn_body_ignore(world, floor, cube, true));
    OK(cairn_body_ignore(world, cube, floor, ignore));
    run(world, 30);
    const bool held = state_of(world, cube).position.y > 0.45;
    assert_below(stats_of(world).pairs, 1);
    cairn_world_destroy(world);
    return held;
}

TEST(masks_groups_and_ignored_pairs_decide_what_collides)
{
    const uint64_t high = 1ULL << 63;
    assert_true(is_held_up((cairn_filter){high, 1, 0}, (cairn_filter){1, high, 0}, false));
    assert_false(is_held_up((cairn_filter){high, 1, 0}, (cairn_filter){1, high, 0}, true));
    assert_false(is_held_up((cairn_filter){high, 2, 0}, (cairn_filter){1, high, 0}, false));
    assert_true(is_held_up((cairn_filter){1, 0, 3}, (cairn_filter){1, 0, 3}, false));
    assert_false(is_held_up((cairn_filter){1, 1, -3}, (cairn_filter){1, 1, -3}, false));
}

TEST(offset_center_of_mass_is_what_a_body_turns_about)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_mass mass = {1, {1, 0, 0}, {1, 1, 1}, no_turn};
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0, 0);
    def.mass_properties = &mass;
    def.angular_velocity.z = 3.14159265f;
    const cairn_body body = add(world, def);
    run(world, 60);
    assert_below(distance_between(state_of(world, body).position, (cairn_position){2, 0, 0}), 1e-4);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stale_and_foreign_handles_are_refused),
        cmocka_unit_test(world_in_the_memory_of_an_old_one_refuses_its_handles_unless_they_share_a_tag),
        cmocka_unit_test(bulk_calls_do_all_or_nothing),
        cmocka_unit_test(moves_list_what_moved_with_its_pose_and_user_data),
        cmocka_unit_test(step_of_zero_length_moves_nothing),
        cmocka_unit_test(bad_numbers_among_resting_cubes_are_refused_and_leave_no_trace),
        cmocka_unit_test(masks_groups_and_ignored_pairs_decide_what_collides),
        cmocka_unit_test(offset_center_of_mass_is_what_a_body_turns_about),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
