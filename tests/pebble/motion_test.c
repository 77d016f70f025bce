// Single bodies against the formulas of mechanics.
#include "tests/pebble/scene.h"

// A velocity is the mean over the last step, so it holds half a step before the position does.
static double travelled(double acceleration, int steps)
{
    return acceleration * steps * STEP * (steps + 1) * STEP / 2;
}

TEST(a_thrown_body_falls_on_a_parabola)
{
    start(G);
    const int stone = body(PEBBLE_PARTICLE, 1, (State){.vx = 3, .vy = 5, .spin = 1});
    run(120);
    assert_near(state_of(stone).x, 6, 0.001);
    assert_near(state_of(stone).y, 10 - travelled(G, 120), 0.001);
    assert_near(state_of(stone).vy, 5 - 2 * G, 0.001);
    assert_near(state_of(stone).angle, 2, 0.001);
}

TEST(drag_slows_a_body_exponentially)
{
    pebble_world_def def = roomy();
    def.drag = N(0.5);
    assert_int_equal(pebble_init(world, sizeof block, &def), PEBBLE_OK);
    const int stone = body(PEBBLE_PARTICLE, 1, (State){.vx = 4});
    assert_int_equal(pebble_set_gravity(world, &(pebble_vec){0, 0}), PEBBLE_OK);
    run(120);
    assert_near(state_of(stone).vx, 4 * exp(-1), 0.01);
    assert_near(state_of(stone).vy, 0, 0);
}

// Returns how far the body goes down the slope in two seconds.
static double descend(pebble_shape_def def, double height, double slope, double holding, double sliding)
{
    start(G);
    body(shape(made_of(box(40, 0.5), 2, 2, 0)), 0, (State){.angle = -slope});
    const State from = {.x = (0.5 + height) * sin(slope), .y = (0.5 + height) * cos(slope), .angle = -slope};
    const int slider = body(shape(made_of(def, holding, sliding, 0)), 2, from);
    run(120);
    return hypot(state_of(slider).x - from.x, state_of(slider).y - from.y);
}

TEST(a_box_slides_down_a_slope_against_kinetic_friction)
{
    for (int i = 0; i < 4; i++) {
        const double slope = 0.5 + 0.1 * i, sliding = 0.1 * i;
        const double expected = travelled(G * (sin(slope) - sliding * cos(slope)), 120);
        assert_near(descend(box(0.5, 0.25), 0.25, slope, sliding + 0.1, sliding), expected, 0.005 * expected);
    }
}

TEST(static_friction_holds_up_to_its_angle_and_no_further)
{
    for (int i = 1; i <= 5; i++) {
        const double holding = 0.2 * i;
        assert_below(descend(box(0.5, 0.2), 0.2, atan(holding * 0.98), holding, holding / 2), 0.002);
        assert_above(descend(box(0.5, 0.2), 0.2, atan(holding * 1.02), holding, holding / 2), 1);
    }
}

TEST(a_disc_rolls_down_a_slope_at_two_thirds_of_the_pace)
{
    const double expected = travelled(G * sin(0.3) * 2 / 3, 120);
    assert_near(descend(circle(0.3), 0.3, 0.3, 0.6, 0.5), expected, 0.005 * expected);
}

TEST(a_box_slides_the_coulomb_distance)
{
    start(G);
    ground();
    const int crate = body(shape(box(0.5, 0.25)), 1, (State){.y = 0.25, .vx = 5});
    run(120);
    assert_near(state_of(crate).x, 25 / (2 * 0.5 * G) - 5 * STEP / 2, 0.01);
}

TEST(a_wall_returns_its_share_of_the_speed)
{
    for (int i = 0; i < 10; i++) {
        const double restitution = (i % 5) * 0.25, speed = 2 + 9 * i;
        start(0);
        body(shape(made_of(pebble_segment(V(0, -50), V(0, 50), 0), 0, 0, 0)), 0, (State){.x = 1});
        const int ball = body(shape(made_of(i < 5 ? circle(0.1) : box(0.1, 0.1), 0, 0, restitution)), 1,
                              (State){.vx = speed, .vy = 1});
        run(40);
        assert_near(state_of(ball).vx, -restitution * speed, 0.001 * speed);
        assert_near(state_of(ball).vy, 1, 0.001);
        assert_near(state_of(ball).spin, 0, 0.02 * speed);
    }
}

TEST(a_corner_sends_a_ball_back_the_way_it_came)
{
    for (int i = 0; i < 8; i++) {
        start(0);
        const int wall = shape(made_of(box(5, 0.5), 0, 0, 0));
        body(wall, 0, (State){.y = -0.5});
        body(wall, 0, (State){.x = -0.5, .angle = TURN / 4});
        const int ball =
            body(shape(made_of(circle(0.1), 0, 0, 0.8)), 1, (State){.x = 1, .y = 1 + 0.03 * i, .vx = -6, .vy = -6});
        run(30);
        assert_near(state_of(ball).vx, 4.8, 0.005);
        assert_near(state_of(ball).vy, 4.8, 0.005);
    }
}

TEST(a_dropped_ball_rises_to_the_square_of_its_restitution)
{
    for (int i = 0; i < 6; i++) {
        const double restitution = 0.5 + 0.1 * i, height = 2 + 0.37 * i;
        start(G);
        ground();
        const int ball = body(shape(made_of(circle(0.2), 0.5, 0.5, restitution)), 1, (State){.y = height + 0.2});
        while (state_of(ball).vy <= 0)
            run(1);
        while (state_of(ball).vy > 0)
            run(1);
        assert_near(state_of(ball).y - 0.2, height * restitution * restitution, 0.015 * height);
    }
}

TEST(colliding_discs_keep_their_momentum_and_their_energy)
{
    uint64_t seed = 1;
    for (int i = 0; i < 50; i++) {
        const double mass = random_between(&seed, 0.1f, 10), offset = random_between(&seed, -0.35f, 0.35f);
        start(0);
        const int disc = shape(made_of(circle(0.2), 0, 0, 1));
        const int first = body(disc, 1, (State){.vx = 6}), second = body(disc, mass, (State){.x = 1.03, .y = offset});
        run(30);
        const State a = state_of(first), b = state_of(second);
        assert_near(a.vx + mass * b.vx, 6, 0.01);
        assert_near(a.vx * a.vx + a.vy * a.vy + mass * (b.vx * b.vx + b.vy * b.vy), 36, 0.5);
        assert_near(atan2(b.vy, b.vx), asin(offset / 0.4), 0.04);
        assert_near(fabs(a.spin) + fabs(b.spin), 0, 0.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thrown_body_falls_on_a_parabola),
        cmocka_unit_test(drag_slows_a_body_exponentially),
        cmocka_unit_test(a_box_slides_down_a_slope_against_kinetic_friction),
        cmocka_unit_test(static_friction_holds_up_to_its_angle_and_no_further),
        cmocka_unit_test(a_disc_rolls_down_a_slope_at_two_thirds_of_the_pace),
        cmocka_unit_test(a_box_slides_the_coulomb_distance),
        cmocka_unit_test(a_wall_returns_its_share_of_the_speed),
        cmocka_unit_test(a_corner_sends_a_ball_back_the_way_it_came),
        cmocka_unit_test(a_dropped_ball_rises_to_the_square_of_its_restitution),
        cmocka_unit_test(colliding_discs_keep_their_momentum_and_their_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
