// The viewer without its window: rewinding, the hand, and the playgrounds.
#include "runtime/tools/viewer/simulation.h"
#include "tests/world/rig.h"

#define AMPLE_MEMORY (64U << 20)

static const Controls idle = {0}, onward = {.forward = 1};
static const Area view = {0, 0, 800, 600};

static Simulation *open_with(const char *spec, size_t history_bytes)
{
    char error[OPEN_ERROR_SIZE];
    Simulation *simulation =
        simulation_open(spec, &(OpenOptions){.world = cairn_world_defaults()}, history_bytes, error);
    assert_non_null(simulation);
    simulation_record(simulation);
    return simulation;
}

static void play(Simulation *simulation, Controls controls, int steps)
{
    for (int i = 0; i < steps; i++)
        OK(simulation_step(simulation, controls, DT, true));
}

TEST(a_thinned_history_keeps_the_start_and_the_last_steps)
{
    Simulation *simulation = open_with("wreck:3", AMPLE_MEMORY);
    History *history = &simulation->history;
    uint64_t hashes[301];
    hashes[0] = hash_of(simulation->scene.world);
    for (int step = 1; step <= 300; step++) {
        if (step == 3)
            history->budget = 40 * history->frames[2].size;
        play(simulation, idle, 1);
        hashes[step] = hash_of(simulation->scene.world);
        assert_true(history->bytes <= history->budget);
    }
    assert_between(history->count, 10, 41);
    assert_int_equal(history->frames[0].step, 0);
    assert_int_equal(history->frames[history->count - 2].step, 299);
    for (uint32_t frame = history->count; frame-- > 0;) {
        OK(simulation_go_to(simulation, frame));
        assert_int_equal(hash_of(simulation->scene.world), hashes[history->frames[frame].step]);
    }
    play(simulation, idle, 5);
    assert_int_equal(history->count, 6);
    assert_int_equal(hash_of(simulation->scene.world), hashes[5]);
    simulation_close(simulation);
}

TEST(a_world_too_large_to_rewind_still_runs)
{
    Simulation *simulation = open_with("tower:2", 100);
    play(simulation, idle, 3);
    assert_int_equal(simulation->history.count, 0);
    assert_int_equal(stats_of(simulation->scene.world).steps, 3);
    simulation_close(simulation);
}

TEST(a_rewind_does_not_bring_back_the_hand)
{
    Simulation *simulation = open_with("tower:1", AMPLE_MEMORY);
    cairn_world *world = simulation->scene.world;
    Camera camera = {.yaw = 70, .pitch = 30};
    camera_frame_world(&camera, world);
    assert_false(hand_grab(&simulation->hand, world, &camera, camera_ray(&camera, view, 0, 0)));
    assert_true(hand_grab(&simulation->hand, world, &camera, camera_ray(&camera, view, 400, 300)));
    play(simulation, idle, 4);
    assert_int_equal(stats_of(world).joints, 1);
    OK(simulation_go_to(simulation, 2));
    assert_int_equal(stats_of(world).joints, 0);
    simulation_close(simulation);
}

TEST(the_camera_takes_in_a_high_body_and_where_it_will_land)
{
    cairn_world *world = floored(cairn_world_defaults());
    add_cube(world, 7, 30, 0);
    Camera camera = {0};
    camera_frame_world(&camera, world);
    assert_below(distance_between(camera.target, (cairn_position){7, 15.25, 0}), 1e-3);
    assert_between(camera.distance * CAMERA_SLOPE, 15.25, 20);
    cairn_world_destroy(world);
}

TEST(a_thrown_ball_hits_what_it_is_aimed_at)
{
    Simulation *simulation = open_with("tower:1", 0);
    cairn_world *world = simulation->scene.world;
    const Camera camera = {.target = {0, 0.5, 0}, .pitch = 15, .distance = 20};
    const Ray ray = camera_ray(&camera, view, 400, 300);
    assert_true(hand_grab(&simulation->hand, world, &camera, ray));
    hand_release(&simulation->hand, world);
    OK(hand_throw(&simulation->hand, world, &camera, ray));
    play(simulation, idle, 60);
    assert_below(state_of(world, simulation->hand.picked).position.z, -2);
    simulation_close(simulation);
}

TEST(the_character_climbs_the_stairs_ahead_of_it)
{
    Simulation *simulation = open_with("character", 0);
    play(simulation, onward, 110);
    assert_near(simulation->player.character.position.y, 2 + 0.55 + 0.33, 0.05);
    play(simulation, (Controls){.crouch = true}, 1);
    assert_near(simulation->player.character.position.y, 2 + 0.2 + 0.33, 0.05);
    simulation_close(simulation);
}

TEST(the_car_turns_right_and_a_rewind_repeats_its_drive)
{
    Simulation *simulation = open_with("vehicle", AMPLE_MEMORY);
    const Controls bend = {.forward = 1, .right = 1};
    play(simulation, bend, 90);
    const cairn_position place = state_of(simulation->scene.world, player_body(&simulation->player)).position;
    assert_true(place.x > 1 && place.z < -1);
    const uint64_t hash = hash_of(simulation->scene.world);
    OK(simulation_go_to(simulation, 40));
    play(simulation, bend, 90 - (int)stats_of(simulation->scene.world).steps);
    assert_int_equal(hash_of(simulation->scene.world), hash);
    simulation_close(simulation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thinned_history_keeps_the_start_and_the_last_steps),
        cmocka_unit_test(a_world_too_large_to_rewind_still_runs),
        cmocka_unit_test(a_rewind_does_not_bring_back_the_hand),
        cmocka_unit_test(the_camera_takes_in_a_high_body_and_where_it_will_land),
        cmocka_unit_test(a_thrown_ball_hits_what_it_is_aimed_at),
        cmocka_unit_test(the_character_climbs_the_stairs_ahead_of_it),
        cmocka_unit_test(the_car_turns_right_and_a_rewind_repeats_its_drive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
