// Rods, ropes, springs, hinges and welds.
#include "tests/pebble/scene.h"

static int pin(double x, double y)
{
    return body(PEBBLE_PARTICLE, 0, (State){.x = x, .y = y});
}

// The mean time between rising crossings of x = centre, over ten seconds.
static double period(int swinger, double centre)
{
    double first = 0, last = 0, before = state_of(swinger).x - centre;
    int crossings = 0;
    for (int i = 0; i < 600; i++) {
        run(1);
        const double now = state_of(swinger).x - centre;
        if (before < 0 && now >= 0) {
            last = (i + before / (before - now)) * STEP;
            first = crossings++ ? first : last;
        }
        before = now;
    }
    return (last - first) / (crossings - 1);
}

TEST(a_pendulum_keeps_its_period)
{
    for (int i = 0; i < 4; i++) {
        const double length = 0.5 + 0.5 * i, swing = 0.1;
        start(G);
        const int pivot = pin(0, 0);
        const int bob = body(PEBBLE_PARTICLE, 1, (State){.x = length * sin(swing), .y = -length * cos(swing)});
        joint(pebble_joint(i % 2 ? PEBBLE_ROPE : PEBBLE_ROD, pivot, bob));
        const double expected = TURN * sqrt(length / G) * (1 + swing * swing / 16);
        assert_near(period(bob, 0), expected, 0.002 * expected);
    }
}

TEST(a_hinged_shape_swings_by_its_moment_of_inertia)
{
    const pebble_shape_def shapes[] = {
        box(0.1, 0.6),  regular(3, 0.5), regular(6, 0.5), circle(0.5), pebble_segment(V(0, -0.5), V(0, 0.5), 0),
        box(0.02, 0.02)};
    const double gyration[] = {0.37 / 3, 0.25 / 4, 0.25 * 5 / 12, 0.25 / 2, 1 / 12.0, 0.0008 / 3}, arm = 0.3;
    for (int i = 0; i < 6; i++) {
        start(G);
        const int pivot = pin(0, 0);
        const int swinger = body(shape(shapes[i]), 3, (State){.x = arm * sin(0.05), .y = -arm * cos(0.05)});
        joint(pebble_joint(PEBBLE_HINGE, pivot, swinger));
        const double expected = TURN * sqrt((gyration[i] + arm * arm) / (G * arm));
        assert_near(period(swinger, 0), expected, 0.005 * expected);
    }
}

static State anchor_of(int link, double x)
{
    const State at = state_of(link);
    return (State){.x = at.x + x * cos(at.angle), .y = at.y + x * sin(at.angle)};
}

// Lets 16 links of 0.25 m fall from level. Returns the worst sum of their errors, as a share of the length.
static double chain_stretch(pebble_joint_type type, double last_mass)
{
    const double half = type == PEBBLE_HINGE ? 0.125 : 0;
    start(G);
    pin(0, 0);
    const int link = shape(type == PEBBLE_HINGE ? box(0.125, 0.03) : circle(0.05));
    for (int i = 1; i <= 16; i++) {
        body(link, i == 16 ? last_mass : 1, (State){.x = 0.25 * i - half});
        pebble_joint_def def = pebble_joint(type, i - 1, i);
        def.anchor_a = V(i > 1 ? half : 0, 0);
        joint(def);
    }
    double worst = 0;
    for (int step = 0; step < 1200; step++) {
        run(1);
        double error = 0;
        for (int i = 1; i <= 16; i++) {
            const State a = anchor_of(i - 1, i > 1 ? half : 0), b = anchor_of(i, -half);
            error += fmax(hypot(a.x - b.x, a.y - b.y) - (0.25 - 2 * half), 0);
            assert_below(b.y, 1);
        }
        worst = fmax(worst, error / 4);
    }
    return worst;
}

TEST(a_swinging_chain_of_sixteen_links_stretches_under_one_percent)
{
    assert_below(chain_stretch(PEBBLE_ROD, 1), 0.01);
    assert_below(chain_stretch(PEBBLE_ROPE, 1), 0.01);
    assert_below(chain_stretch(PEBBLE_HINGE, 1), 0.01);
    assert_below(chain_stretch(PEBBLE_ROD, 10), 0.01);
}

TEST(a_bridge_of_sixteen_links_settles_with_under_one_percent_of_stretch)
{
    start(G);
    pin(0, 0);
    double length = 0, stretched = 0;
    for (int i = 1; i <= 16; i++) {
        body(PEBBLE_PARTICLE, i == 16 ? 0 : i == 8 ? 5 : 1, (State){.x = 0.25 * i, .y = -0.5 * sin(TURN * i / 32)});
        joint(pebble_joint(PEBBLE_ROD, i - 1, i));
        length += distance(i - 1, i);
    }
    run(300);
    for (int i = 1; i <= 16; i++)
        stretched += distance(i - 1, i);
    assert_near(stretched, length, 0.01 * length);
}

TEST(a_rope_is_slack_until_it_is_taut)
{
    start(G);
    const int hook = pin(0, 0), weight = body(PEBBLE_PARTICLE, 1, (State){.y = -0.5});
    pebble_joint_def rope = pebble_joint(PEBBLE_ROPE, hook, weight);
    rope.length = N(2);
    const int index = joint(rope);
    run(20);
    assert_near(state_of(weight).vy, -20 * STEP * G, 0.001);
    run(60);
    assert_near(state_of(weight).y, -2, 0.001);
    assert_int_equal(pebble_joint_remove(world, index), PEBBLE_OK);
    run(20);
    assert_near(state_of(weight).vy, -20 * STEP * G, 0.001);
}

static int stretched_spring(double frequency, double damping)
{
    start(0);
    const int wall = pin(0, 0), mass = body(PEBBLE_PARTICLE, 2, (State){.x = 1.2});
    pebble_joint_def spring = pebble_joint(PEBBLE_SPRING, wall, mass);
    spring.length = N(1);
    spring.frequency = N(frequency);
    spring.damping = N(damping);
    joint(spring);
    return mass;
}

static double amplitude(int mass, int steps)
{
    double most = 0;
    for (int i = 0; i < steps; i++) {
        run(1);
        most = fmax(most, fabs(state_of(mass).x - 1));
    }
    return most;
}

TEST(a_spring_rings_at_its_frequency_and_keeps_its_energy)
{
    for (int frequency = 2; frequency <= 10; frequency += 4) {
        const int mass = stretched_spring(frequency, 0);
        assert_near(period(mass, 1), TURN / frequency, 0.005 * TURN / frequency);
        assert_near(amplitude(mass, 300), 0.2, 0.003);
    }
    assert_below(amplitude(stretched_spring(119, 0), 600), 0.2 * sqrt(2) + 0.01);
}

TEST(a_damped_spring_decays_by_its_ratio)
{
    const int mass = stretched_spring(TURN, 0.05);
    run(170);
    assert_near(amplitude(mass, 20), 0.2 * exp(-0.05 * TURN * 3), 0.003);
}

TEST(a_lattice_of_stiff_springs_does_not_blow_up)
{
    start(G);
    for (int i = 0; i < 36; i++) {
        const int row = i / 6, column = i % 6;
        body(PEBBLE_PARTICLE, row ? 1 : 0, (State){.x = 0.5 * column, .y = -0.5 * row, .vx = row ? 2 : 0});
        const int others[] = {column ? i - 1 : -1, i - 6, column ? i - 7 : -1, column < 5 ? i - 5 : -1};
        for (int k = 0; row && k < 4; k++)
            if (others[k] >= 0) {
                pebble_joint_def spring = pebble_joint(PEBBLE_SPRING, others[k], i);
                spring.frequency = N(100);
                spring.damping = N(0.05);
                joint(spring);
            }
    }
    run(900);
    assert_near(state_of(35).x, 2.5, 0.05);
    assert_near(state_of(35).y, -2.5, 0.05);
}

TEST(a_weight_removes_its_share_of_the_error)
{
    start(0);
    const int wall = pin(0, 0), mass = body(PEBBLE_PARTICLE, 1, (State){.x = 2});
    pebble_joint_def rod = pebble_joint(PEBBLE_ROD, wall, mass);
    rod.length = N(1);
    rod.weight = N(0.25);
    joint(rod);
    run(1);
    assert_near(state_of(mass).x, 1.75, 0.0001);
}

TEST(a_hinge_stops_at_either_limit)
{
    for (int side = -1; side <= 1; side += 2) {
        start(G);
        const int pivot = pin(0, 0), door = body(shape(box(0.1, 0.1)), 1, (State){.x = side, .angle = 3});
        pebble_joint_def hinge = pebble_joint(PEBBLE_HINGE, pivot, door);
        hinge.min_angle = N(-0.4);
        hinge.max_angle = N(0.7);
        joint(hinge);
        for (int i = 0; i < 120; i++) {
            run(1);
            assert_between(remainder(state_of(door).angle - 3, TURN), -0.405, 0.705);
        }
        assert_near(atan2(side * state_of(door).y, side * state_of(door).x), side > 0 ? -0.4 : 0.7, 0.003);
    }
}

TEST(welded_bodies_tumble_as_one)
{
    start(G);
    ground();
    const int bar = shape(box(0.5, 0.1));
    const int first = body(bar, 1, (State){.y = 2, .angle = 0.3}),
              second = body(bar, 4, (State){.x = 0.5, .y = 2.5, .angle = 2});
    joint(pebble_joint(PEBBLE_WELD, first, second));
    for (int i = 0; i < 300; i++) {
        run(1);
        assert_near(distance(first, second), sqrt(0.5), 0.01);
        assert_near(remainder(state_of(second).angle - state_of(first).angle, TURN), 1.7, 0.02);
    }
    assert_below(state_of(first).y, 1);
}

TEST(a_cart_rolls_on_its_hinged_wheels)
{
    start(G);
    ground();
    const int cart = body(shape(box(0.8, 0.15)), 4, (State){.y = 0.4, .vx = 3});
    for (int side = -1; side <= 1; side += 2) {
        const int wheel = body(shape(circle(0.3)), 1, (State){.x = 0.6 * side, .y = 0.3, .vx = 3, .spin = -10});
        pebble_joint_def axle = pebble_joint(PEBBLE_HINGE, cart, wheel);
        axle.anchor_a = V(0.6 * side, -0.1);
        joint(axle);
    }
    run(300);
    assert_near(state_of(cart).x, 15, 0.05);
    assert_near(state_of(cart).y, 0.4, 1.5 * SLOP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_keeps_its_period),
        cmocka_unit_test(a_hinged_shape_swings_by_its_moment_of_inertia),
        cmocka_unit_test(a_swinging_chain_of_sixteen_links_stretches_under_one_percent),
        cmocka_unit_test(a_bridge_of_sixteen_links_settles_with_under_one_percent_of_stretch),
        cmocka_unit_test(a_rope_is_slack_until_it_is_taut),
        cmocka_unit_test(a_spring_rings_at_its_frequency_and_keeps_its_energy),
        cmocka_unit_test(a_damped_spring_decays_by_its_ratio),
        cmocka_unit_test(a_lattice_of_stiff_springs_does_not_blow_up),
        cmocka_unit_test(a_weight_removes_its_share_of_the_error),
        cmocka_unit_test(a_hinge_stops_at_either_limit),
        cmocka_unit_test(welded_bodies_tumble_as_one),
        cmocka_unit_test(a_cart_rolls_on_its_hinged_wheels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
