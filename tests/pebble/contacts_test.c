// Stacks, piles, platforms and what a game asks about them.
#include "tests/pebble/scene.h"

static void check_stack(double size, double jitter, int steps)
{
    uint64_t seed = 5;
    double x[10];
    start(G);
    ground();
    const int crate = shape(box(size / 2, size / 2));
    for (int i = 0; i < 10; i++) {
        x[i] = jitter * size * random_between(&seed, -1, 1);
        body(crate, 1, (State){.x = x[i], .y = size * (i + 0.5) * (1 + jitter / 5)});
    }
    run(steps);
    for (int i = 0; i < 10; i++) {
        assert_near(state_of(1 + i).x, x[i], 0.05 * size);
        assert_near(state_of(1 + i).y, size * (i + 0.5), 1.5 * SLOP * (i + 1));
        assert_near(state_of(1 + i).angle, 0, 0.02);
    }
    count_moved();
    run(60);
    assert_int_equal(count_moved(), 0);
    assert_int_equal(pebble_get_stats(world)->iterations, 2);
}

TEST(a_stack_of_ten_boxes_stands_for_a_minute)
{
    check_stack(1, 0, 3600);
    check_stack(0.5, 0, 3600);
}

TEST(a_carelessly_dropped_stack_stands_too)
{
    check_stack(1, 0.1, 3600);
    check_stack(0.5, 0.1, 3600);
}

TEST(a_pyramid_stands)
{
    start(G);
    ground();
    const int crate = shape(box(0.25, 0.25));
    int top = 0;
    for (int row = 0; row < 10; row++)
        for (int i = 0; i < 10 - row; i++)
            top = body(crate, 1, (State){.x = 0.55 * (i - (9 - row) / 2.0), .y = 0.25 + 0.5 * row});
    run(600);
    assert_near(state_of(top).x, 0, 0.01);
    assert_near(state_of(top).y, 4.75, 10 * SLOP);
}

TEST(a_tilted_polygon_falls_onto_a_face)
{
    for (int sides = 3; sides <= 8; sides++) {
        start(G);
        ground();
        const int die = body(shape(regular(sides, 0.5)), 1, (State){.y = 1.5, .angle = 0.3, .spin = 2});
        run(400);
        assert_near(state_of(die).y, 0.5 * cos(TURN / sides / 2), 1.5 * SLOP);
        assert_near(remainder(state_of(die).angle, TURN / sides), 0, 0.01);
    }
}

TEST(a_plank_tips_off_a_ledge_once_its_centre_is_past_the_edge)
{
    for (int past = 0; past < 2; past++) {
        start(G);
        ground();
        const int plank = body(shape(box(1, 0.05)), 1, (State){.x = past ? 40.03 : 39.97, .y = 0.05});
        run(180);
        assert_between(state_of(plank).y, past ? -100 : 0.045, past ? -1 : 0.051);
    }
}

TEST(nothing_trips_on_the_seams_of_a_tiled_floor)
{
    pebble_shape_def rounded = box(0.2, 0.2);
    rounded.radius = N(0.1);
    const pebble_shape_def sliders[] = {box(0.3, 0.3), circle(0.3), rounded,
                                        pebble_segment(V(-0.4, 0), V(0.4, 0), N(0.3))};
    for (int i = 0; i < 16; i++) {
        start(G);
        const int tile = i < 8 ? shape(box(0.5, 0.5)) : shape(pebble_segment(V(-0.5, 0.5), V(0.5, 0.5), 0));
        for (int x = 0; x < 20; x++)
            body(tile, 0, (State){.x = x, .y = -0.5});
        const double speed = i & 4 ? 7 : 1.3;
        const int slider = body(shape(made_of(sliders[i % 4], 0, 0, 0)), 1, (State){.y = 0.31, .vx = speed});
        for (int step = 0; step < 120; step++) {
            run(1);
            assert_below(state_of(slider).y, 0.31);
        }
        assert_near(state_of(slider).vx, speed, 0.02 * speed);
    }
}

// Without friction, nothing that a level floor does can change a level speed.
TEST(round_bodies_land_on_tiles_as_on_one_slab)
{
    pebble_shape_def rounded = box(0.2, 0.2);
    rounded.radius = N(0.1);
    const pebble_shape_def landers[] = {circle(0.4), circle(0.06), rounded,
                                        pebble_segment(V(-0.3, 0), V(0.3, 0), N(0.2))};
    uint64_t seed = 3;
    for (int i = 0; i < 240; i++) {
        start(i & 4 ? 40 : G);
        const double half = i & 8 ? 0.125 : 0.6, speed = random_between(&seed, -12, 12);
        const int tile = shape(i & 16 ? box(half, half) : pebble_segment(V(-half, half), V(half, half), 0));
        for (int x = -50; x <= 50; x++)
            body(tile, 0, (State){.x = 2 * half * x, .y = -half});
        const State from = {random_between(&seed, 0, 1), random_between(&seed, 0.4f, 1.4f), 0, speed, 0, 0};
        const int lander = body(shape(made_of(landers[i % 4], 0, 0, i % 3 ? 0 : 0.5)), 1, from);
        run(50);
        assert_near(state_of(lander).vx, speed, 0.02 + 0.01 * fabs(speed));
        assert_above(state_of(lander).y, 0);
    }
}

static State glance_off_a_ledge(int tiles, double height)
{
    start(0);
    const double half = 0.5 / tiles;
    for (int x = 0; x < tiles; x++)
        body(shape(box(half, 0.125)), 0, (State){.x = -half * (1 + 2 * x), .y = -0.125});
    const int ball = body(shape(made_of(circle(0.4), 0, 0, 0)), 1, (State){.x = 0.2, .y = height, .vy = -5});
    run(30);
    return state_of(ball);
}

// It meets the corner at 30 degrees from the top, and keeps only its speed along the tangent there.
TEST(a_ledge_at_the_end_of_the_tiles_still_deflects_a_ball)
{
    for (int phase = 0; phase < 8; phase++) {
        const State tiled = glance_off_a_ledge(4, 1 + 0.01 * phase), whole = glance_off_a_ledge(1, 1 + 0.01 * phase);
        assert_near(hypot(tiled.vx, tiled.vy), 2.5, 0.25);
        assert_near(tiled.vx, whole.vx, 0.01);
        assert_near(tiled.vy, whole.vy, 0.01);
    }
}

TEST(what_is_struck_from_above_stays_on_a_one_way_platform)
{
    uint64_t seed = 4;
    for (int i = 0; i < 300; i++) {
        start(G);
        pebble_shape_def ledge = i & 1 ? box(50, 2) : pebble_segment(V(-50, 2), V(50, 2), 0);
        ledge.one_way = 1;
        body(shape(ledge), 0, (State){.y = -2});
        const int piece = shape(i & 2 ? circle(0.25) : box(0.25, 0.25)), count = 1 + i % 3;
        int struck[3];
        double y = -0.25;
        for (int k = 0; k < count; k++)
            struck[k] = body(piece, 1, (State){.y = y += 0.5 + random_between(&seed, 0, 0.2f)});
        const State above = {.y = y + 0.5 + random_between(&seed, 0, 0.25f), .vy = random_between(&seed, -15, -2)};
        body(piece, random_between(&seed, 1, 10), above);
        run(40);
        for (int k = 0; k < count; k++)
            assert_above(state_of(struck[k]).y, 0.2);
    }
}

TEST(a_one_way_platform_lets_a_jump_through_and_holds_the_landing)
{
    for (int i = 0; i < 4; i++) {
        start(G);
        pebble_shape_def ledge = i & 1 ? box(i & 2 ? 0.2 : 2, 0.1) : pebble_segment(V(-2, 0.1), V(2, 0.1), 0);
        ledge.one_way = 1;
        body(shape(ledge), 0, (State){.y = 1.9});
        const int jumper = body(shape(i & 2 ? circle(0.4) : box(0.3, 0.4)), 1, (State){.vy = 8});
        run(45);
        assert_near(state_of(jumper).vy, 8 - 45 * STEP * G, 0.001);
        run(120);
        assert_near(state_of(jumper).y, 2.4, 1.5 * SLOP);
        const int weak = body(shape(box(0.1, 0.3)), 1, (State){.y = 1, .vy = 4});
        assert_int_equal(pebble_body_remove(world, jumper), PEBBLE_OK);
        run(90);
        assert_below(state_of(weak).y, 0);
    }
}

TEST(a_moving_platform_carries_its_load)
{
    start(G);
    const int lift = body(shape(box(2, 0.1)), 0, (State){.vx = 1, .vy = 0.5});
    const int crate = body(shape(box(0.2, 0.2)), 1, (State){.y = 0.3, .vx = 1, .vy = 0.5});
    run(120);
    assert_near(state_of(lift).x, 2, 0.001);
    assert_near(state_of(crate).x, 2, 0.002);
    assert_near(state_of(crate).y, 1.3, 1.5 * SLOP);
}

TEST(a_soft_shape_sinks_until_its_weight_removes_a_step_of_gravity)
{
    start(G);
    ground();
    pebble_shape_def sponge = circle(0.5);
    sponge.weight = N(0.1);
    const int ball = body(shape(sponge), 1, (State){.y = 0.5});
    run(300);
    assert_near(0.5 - state_of(ball).y, G * STEP * STEP * 0.9 / 0.1, 0.0005);
}

TEST(a_sensor_reports_what_passes_and_ignored_layers_report_nothing)
{
    for (int ignoring = 0; ignoring < 2; ignoring++) {
        start(0);
        pebble_shape_def coin = circle(0.3);
        coin.weight = N(ignoring);
        coin.ignores = (uint32_t)ignoring;
        const int sensor = body(shape(coin), 0, (State){.x = 1});
        const int runner = body(shape(box(0.2, 0.2)), 1, (State){.vx = 1});
        int steps = 0;
        for (int i = 0; i < 120; i++) {
            run(1);
            steps += pebble_body_touches(world, sensor, NULL, 0);
        }
        assert_near(steps, ignoring ? 0 : 60, 1);
        assert_near(state_of(runner).x, 2, 0.001);
    }
}

TEST(touches_name_the_other_body_and_point_away_from_it)
{
    start(G);
    const int floor = ground(), disc = shape(circle(0.5));
    const int lower = body(disc, 1, (State){.y = 0.5}), upper = body(disc, 1, (State){.y = 1.5});
    run(10);
    pebble_touch touches[2];
    assert_int_equal(pebble_body_touches(world, lower, touches, 2), 2);
    assert_int_equal(touches[0].other, floor);
    assert_near(PEBBLE_REAL(touches[0].normal.y), 1, 1e-4);
    assert_int_equal(touches[1].other, upper);
    assert_near(PEBBLE_REAL(touches[1].normal.y), -1, 1e-4);
    assert_int_equal(pebble_body_remove(world, upper), PEBBLE_OK);
    assert_int_equal(pebble_body_touches(world, lower, touches, 2), 1);
}

static void build_bin(double half_width)
{
    const int wall = shape(box(10, 0.5));
    body(wall, 0, (State){.y = -0.5});
    body(wall, 0, (State){.x = -half_width - 0.5, .y = 9, .angle = TURN / 4});
    body(wall, 0, (State){.x = half_width + 0.5, .y = 9, .angle = TURN / 4});
}

TEST(five_hundred_circles_pile_up_in_41000_bytes)
{
    const size_t bytes = PEBBLE_WORLD_BYTES(503, 2, 4, 0) + PEBBLE_CIRCLE_BYTES(500);
    assert_below((double)bytes, 41000);
    pebble_world_def def = pebble_world_defaults();
    def.bodies = 503;
    def.shapes = 2;
    def.points = 4;
    // Poured loosely, then packed as densely as circles go.
    for (int packed = 0; packed < 2; packed++) {
        assert_int_equal(pebble_init(world, bytes, &def), PEBBLE_OK);
        build_bin(packed ? 2.05 : 2.6);
        const int ball = shape(circle(0.1));
        for (int i = 0; i < 500; i++) {
            const int row = i / 20;
            body(ball, 1,
                 (State){.x = (i % 20 - 9.75 + row % 2 * 0.5) * (packed ? 0.2 : 0.24),
                         .y = 0.1 + row * (packed ? 0.1 * sqrt(3) : 0.24)});
        }
        run(packed ? 60 : 240);
        for (int i = 3; i < 503; i++) {
            assert_above(state_of(i).y, 0.095);
            for (int j = 3; j < i; j++)
                assert_above(distance(i, j), 0.19);
        }
    }
}

// The slow reference: every pair of circles that overlaps must be reported, whatever their sizes and places.
TEST(the_grid_misses_no_pair)
{
    uint64_t seed = 3;
    for (int round = 0; round < 10; round++) {
        double radii[120];
        start(0);
        for (int i = 0; i < 120; i++) {
            pebble_shape_def ghost = circle(radii[i] = 0.02 * pow(200, pow(random_between(&seed, 0, 1), 3)));
            ghost.weight = 0;
            body(shape(ghost), 1,
                 (State){.x = 300.0 * (round - 5) + random_between(&seed, -9, 9), .y = random_between(&seed, -9, 9)});
        }
        run(1);
        for (int i = 0; i < 120; i++) {
            int surely = 0, perhaps = 0;
            for (int j = 0; j < 120; j++) {
                surely += j != i && distance(i, j) < radii[i] + radii[j];
                perhaps += j != i && distance(i, j) < radii[i] + radii[j] + 2 * SLOP;
            }
            assert_between(pebble_body_touches(world, i, NULL, 0), surely, perhaps);
        }
    }
}

TEST(a_jumble_of_shapes_settles_inside_its_bin)
{
    for (uint64_t round = 0; round < 3; round++) {
        uint64_t seed = round;
        pebble_world_def airy = roomy();
        airy.drag = N(0.3); // Nothing else resists rolling, so a disc could rock in a hollow for ever.
        assert_int_equal(pebble_init(world, sizeof block, &airy), PEBBLE_OK);
        build_bin(2);
        for (int i = 0; i < 60; i++) {
            const double size = random_between(&seed, 0.15f, 0.35f);
            pebble_shape_def def = i % 8 == 0   ? circle(size)
                                   : i % 8 == 1 ? pebble_segment(V(-size, 0), V(size, 0), N(0.05))
                                                : regular(1 + i % 8, size);
            def.radius += N(i % 3 ? 0 : 0.03);
            const int row = i / 4;
            body(shape(def), 20 * size * size,
                 (State){.x = i % 4 * 0.9 - 1.35, .y = 0.5 + row * 0.9, .angle = random_between(&seed, -3, 3)});
        }
        run(900);
        for (int i = 3; i < 63; i++) {
            assert_between(state_of(i).x, -2, 2);
            assert_between(state_of(i).y, 0.04, 5);
            assert_below(hypot(state_of(i).vx, state_of(i).vy), 0.02);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_of_ten_boxes_stands_for_a_minute),
        cmocka_unit_test(a_carelessly_dropped_stack_stands_too),
        cmocka_unit_test(a_pyramid_stands),
        cmocka_unit_test(a_tilted_polygon_falls_onto_a_face),
        cmocka_unit_test(a_plank_tips_off_a_ledge_once_its_centre_is_past_the_edge),
        cmocka_unit_test(nothing_trips_on_the_seams_of_a_tiled_floor),
        cmocka_unit_test(round_bodies_land_on_tiles_as_on_one_slab),
        cmocka_unit_test(a_ledge_at_the_end_of_the_tiles_still_deflects_a_ball),
        cmocka_unit_test(what_is_struck_from_above_stays_on_a_one_way_platform),
        cmocka_unit_test(a_one_way_platform_lets_a_jump_through_and_holds_the_landing),
        cmocka_unit_test(a_moving_platform_carries_its_load),
        cmocka_unit_test(a_soft_shape_sinks_until_its_weight_removes_a_step_of_gravity),
        cmocka_unit_test(a_sensor_reports_what_passes_and_ignored_layers_report_nothing),
        cmocka_unit_test(touches_name_the_other_body_and_point_away_from_it),
        cmocka_unit_test(five_hundred_circles_pile_up_in_41000_bytes),
        cmocka_unit_test(the_grid_misses_no_pair),
        cmocka_unit_test(a_jumble_of_shapes_settles_inside_its_bin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
