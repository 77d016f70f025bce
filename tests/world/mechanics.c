// Motion, friction and restitution against their formulas.
#include "tests/world/rig.h"

static const double degree = 3.14159265358979 / 180;

TEST(free_fall_follows_half_g_t_squared)
{
    cairn_world *world = world_of(restless_def());
    const cairn_body cube = add_cube(world, 0, 0, 0);
    run(world, 120);
    assert_near(state_of(world, cube).velocity.y, -2 * G, 1e-3);
    // Semi-implicit Euler is ahead by g t h / 2, and a substep h is 1/240 s.
    assert_near(state_of(world, cube).position.y, -G * 2 - G * 2 / 480, 1e-3);
    cairn_world_destroy(world);
}

TEST(forces_torques_and_impulses_follow_newton)
{
    cairn_world *world = world_of(weightless_def());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0, 0);
    def.mass = 3; // and so 0.5 kg m^2
    const cairn_body cube = add(world, def);
    for (int i = 0; i < 60; i++) {
        OK(cairn_body_apply_force(world, cube, (cairn_vec3){6, 0, 0}, (cairn_vec3){0, 1, 0}));
        run(world, 1);
    }
    run(world, 10);
    assert_near(state_of(world, cube).velocity.x, 2, 1e-4);
    assert_near(state_of(world, cube).angular_velocity.y, 2, 1e-4);
    cairn_position point = state_of(world, cube).position;
    point.y += 0.5;
    OK(cairn_body_apply_impulse_at(world, cube, (cairn_vec3){0, 0, 3}, point));
    assert_near(state_of(world, cube).velocity.z, 1, 1e-5);
    assert_near(state_of(world, cube).angular_velocity.x, 3, 1e-4);
    cairn_world_destroy(world);
}

TEST(damping_decays_exponentially_and_gravity_scales)
{
    cairn_world *world = world_of(restless_def());
    cairn_body_def def = def_at(ball_shape(world, 0.5f), 0, 0, 0);
    def.gravity_factor = 0;
    def.linear_damping = 0.5f;
    def.angular_damping = 1;
    def.velocity.x = def.angular_velocity.z = 4;
    const cairn_body damped = add(world, def);
    def = def_at(def.shape, 0, 0, 9);
    def.gravity_factor = -0.5f;
    const cairn_body balloon = add(world, def);
    run(world, 60);
    assert_near(state_of(world, damped).velocity.x, 4 * exp(-0.5), 0.01);
    assert_near(state_of(world, damped).angular_velocity.z, 4 * exp(-1), 0.02);
    assert_near(state_of(world, balloon).velocity.y, G / 2, 1e-3);
    cairn_world_destroy(world);
}

static double slide_slab(double heading, double facing)
{
    cairn_world *world = world_of(restless_def());
    cairn_body_def ground = floor_def(world), def = def_at(box_shape(world, 1, 0.2f, 1), 0, 0.1, 0);
    ground.material.friction = def.material.friction = 0.5f;
    add(world, ground);
    def.velocity = (cairn_vec3){(float)(5 * cos(heading)), 0, (float)(-5 * sin(heading))};
    def.rotation = turn_about((cairn_vec3){0, 1, 0}, facing);
    const cairn_body slab = add(world, def);
    run(world, 120);
    const cairn_body_state end = state_of(world, slab);
    assert_near(end.position.x * sin(heading) + end.position.z * cos(heading), 0, 0.01);
    assert_below(angle_between(end.rotation, def.rotation), 0.5 * degree);
    cairn_world_destroy(world);
    return hypot(end.position.x, end.position.z);
}

TEST(slab_slides_the_coulomb_distance_on_every_heading)
{
    const double first = slide_slab(0, 0);
    assert_near(first, 25 / G, 0.03 * 25 / G);
    for (int heading = 0; heading <= 60; heading += 15) {
        assert_near(slide_slab(heading * degree, 0), first, 0.01 * first);
        assert_near(slide_slab(heading * degree, heading * degree), first, 0.01 * first);
    }
}

// Tilting gravity is the same as tilting the floor.
static cairn_body_state on_slope(double slope, bool round, cairn_material material, int steps)
{
    cairn_world_def tilted = restless_def();
    tilted.settings.gravity = (cairn_vec3){(float)(G * sin(atan(slope))), (float)(-G * cos(atan(slope))), 0};
    cairn_world *world = world_of(tilted);
    cairn_body_def ground = floor_def(world), def = round ? def_at(ball_shape(world, 0.5f), 0, 0.5, 0)
                                                          : def_at(box_shape(world, 1, 0.4f, 1), 0, 0.2, 0);
    ground.material = def.material = material;
    add(world, ground);
    const cairn_body body = add(world, def);
    run(world, steps);
    const cairn_body_state end = state_of(world, body);
    cairn_world_destroy(world);
    return end;
}

TEST(box_starts_to_slide_where_the_slope_passes_the_friction)
{
    const cairn_material material = cairn_material_defaults();
    assert_near(on_slope(0.58, false, material, 600).position.x, 0, 0.003);
    assert_near(on_slope(0.65, false, material, 120).velocity.x, 2 * G * cos(atan(0.65)) * 0.05, 0.03);
}

TEST(static_friction_holds_what_sliding_friction_would_not)
{
    cairn_material material = cairn_material_defaults();
    material.friction = 0.3f;
    material.static_friction = 0.7f;
    assert_near(on_slope(0.65, false, material, 300).position.x, 0, 0.003);
    assert_near(on_slope(0.8, false, material, 120).velocity.x, 2 * G * cos(atan(0.8)) * 0.5, 0.2);
}

TEST(ball_rolls_down_at_five_sevenths)
{
    const cairn_body_state end = on_slope(0.3, true, cairn_material_defaults(), 120);
    assert_near(end.velocity.x, 2 * G * sin(atan(0.3)) * 5 / 7, 0.02);
    assert_near(end.angular_velocity.z * -0.5, end.velocity.x, 0.01);
}

TEST(rolling_resistance_slows_a_ball_and_holds_it_on_a_gentle_slope)
{
    cairn_material material = cairn_material_defaults();
    material.rolling_resistance = 0.05f; // a tenth of the radius
    assert_near(on_slope(0.08, true, material, 300).position.x, 0, 0.005);
    assert_near(on_slope(0.3, true, material, 120).velocity.x, 2 * G * cos(atan(0.3)) * 0.2 * 5 / 7, 0.05);
}

// The heights of the first rebounds.
static void bounce(float radius, double drop, float restitution, double *peaks, int count)
{
    cairn_world *world = world_of(restless_def());
    cairn_body_def ground = floor_def(world), def = def_at(ball_shape(world, radius), 0, drop + radius, 0);
    ground.material.restitution = def.material.restitution = restitution;
    add(world, ground);
    const cairn_body ball = add(world, def);
    for (int found = 0, step = 0; found < count; step++) {
        assert_below(step, 3000);
        const cairn_body_state before = state_of(world, ball);
        run(world, 1);
        if (before.velocity.y > 0 && state_of(world, ball).velocity.y <= 0)
            peaks[found++] = fmax(before.position.y, state_of(world, ball).position.y) - radius;
    }
    cairn_world_destroy(world);
}

TEST(ball_rebounds_to_e_squared_of_its_height)
{
    const float restitutions[] = {0.3f, 0.5f, 0.8f, 0.95f}, radii[] = {0.05f, 0.25f, 0.5f};
    for (int i = 0; i < 12; i++) {
        double peak;
        bounce(radii[i / 4], 2, restitutions[i % 4], &peak, 1);
        assert_near(peak, 2 * restitutions[i % 4] * restitutions[i % 4], 0.06);
    }
}

TEST(elastic_ball_neither_gains_nor_loses_height)
{
    const float radii[] = {0.05f, 0.1f, 0.25f, 0.5f};
    for (int r = 0; r < 4; r++) {
        double peaks[10];
        bounce(radii[r], 5, 1, peaks, 10);
        for (int i = 0; i < 10; i++)
            assert_between(peaks[i], 4.5, 5.05);
    }
}

TEST(combine_modes_take_the_earlier_of_the_two)
{
    const struct {
        cairn_combine floor, ball;
        double restitution;
    } cases[] = {{CAIRN_COMBINE_DEFAULT, CAIRN_COMBINE_DEFAULT, 0.6},
                 {CAIRN_COMBINE_DEFAULT, CAIRN_COMBINE_MULTIPLY, 0.32},
                 {CAIRN_COMBINE_MAXIMUM, CAIRN_COMBINE_MULTIPLY, 0.8},
                 {CAIRN_COMBINE_MAXIMUM, CAIRN_COMBINE_MINIMUM, 0.4},
                 {CAIRN_COMBINE_AVERAGE, CAIRN_COMBINE_MINIMUM, 0.6}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cairn_world *world = world_of(weightless_def());
        cairn_body_def ground = floor_def(world), def = def_at(ball_shape(world, 0.5f), 0, 1, 0);
        ground.material.restitution = 0.4f;
        ground.material.restitution_combine = cases[i].floor;
        def.material.restitution = 0.8f;
        def.material.restitution_combine = cases[i].ball;
        def.velocity.y = -4;
        add(world, ground);
        const cairn_body ball = add(world, def);
        run(world, 30);
        assert_near(state_of(world, ball).velocity.y, 4 * cases[i].restitution, 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(collisions_keep_momentum_and_make_no_energy)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 20; trial++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_shape shapes[] = {box_shape(world, 1, 0.6f, 0.8f), ball_shape(world, 0.45f)};
        cairn_body bodies[8];
        float masses[8];
        double momentum = 0, energy = 0;
        for (int i = 0; i < 8; i++) {
            cairn_body_def def = def_at(shapes[i % 2], i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
            def.mass = masses[i] = random_between(&seed, 1, 20);
            def.velocity = (cairn_vec3){(float)-def.position.x * random_between(&seed, 1, 4),
                                        (float)-def.position.y * 2, (float)-def.position.z * 3};
            def.material.restitution = trial % 2 ? 0.5f : 0;
            momentum += def.mass * def.velocity.x;
            energy += def.mass * pow(length_of(def.velocity), 2);
            bodies[i] = add(world, def);
        }
        run(world, 60);
        double momentum_after = 0, energy_after = 0;
        for (int i = 0; i < 8; i++) {
            momentum_after += masses[i] * state_of(world, bodies[i]).velocity.x;
            energy_after += masses[i] * pow(length_of(state_of(world, bodies[i]).velocity), 2);
        }
        assert_near(momentum_after, momentum, 0.01);
        assert_below(energy_after, 0.9 * energy);
        cairn_world_destroy(world);
    }
}

static void tumble(float rate, double momentum_tolerance)
{
    cairn_world *world = world_of(weightless_def());
    cairn_body_def def = def_at(box_shape(world, 0.2f, 1, 2), 0, 0, 0);
    def.angular_velocity = (cairn_vec3){0.01f * rate, rate, 0.01f * rate};
    const cairn_body box = add(world, def);
    const cairn_vec3 inertia = {5.0f / 12, 4.04f / 12, 1.04f / 12};
    cairn_vec3 first_momentum = no_vector;
    double first_energy = 0;
    int flipped_at = 0;
    for (int step = 0; step <= 3600; step++, run(world, 1)) {
        const cairn_body_state now = state_of(world, box);
        const cairn_vec3 spin = rotated((cairn_quat){-now.rotation.x, -now.rotation.y, -now.rotation.z, now.rotation.w},
                                        now.angular_velocity);
        const cairn_vec3 local = {inertia.x * spin.x, inertia.y * spin.y, inertia.z * spin.z},
                         momentum = rotated(now.rotation, local);
        const double energy = local.x * spin.x + local.y * spin.y + local.z * spin.z;
        if (step == 0) {
            first_momentum = momentum;
            first_energy = energy;
        }
        flipped_at = !flipped_at && spin.y < 0 ? step : flipped_at;
        const cairn_vec3 error = {momentum.x - first_momentum.x, momentum.y - first_momentum.y,
                                  momentum.z - first_momentum.z};
        assert_below(length_of(error) / length_of(first_momentum), momentum_tolerance);
        assert_between(energy / first_energy, 0.98, 1.005);
    }
    assert_between(flipped_at, 1, 120);
    cairn_world_destroy(world);
}

TEST(tumbling_box_flips_and_keeps_its_energy_and_momentum)
{
    tumble(10, 0.02);
    tumble(40, 0.1);
}

TEST(slow_ball_covers_its_metre_far_from_the_origin)
{
    const double distances[] = {5e3, 5e5};
    for (int i = 0; i < 4; i++) {
        const double far = distances[i % 2];
        cairn_world *world = world_of(restless_def());
        cairn_body_def ground = floor_def(world), def = def_at(ball_shape(world, 0.5f), far, 0.5, -far);
        if (i < 2) {
            ground.position = (cairn_position){far, -1, -far};
        } else {
            OK(cairn_shape_plane(world, &ground.shape));
            ground.position.y = 0;
        }
        ground.material.friction = def.material.friction = 0;
        def.velocity.x = 0.1f;
        add(world, ground);
        const cairn_body ball = add(world, def);
        run(world, 600);
        assert_near(state_of(world, ball).position.x - far, 1, 0.001);
        assert_near(state_of(world, ball).position.y, 0.5, 0.001);
        cairn_world_destroy(world);
    }
}

TEST(locked_axes_do_not_move_and_the_others_still_collide)
{
    cairn_world *world = world_of(restless_def());
    cairn_body_def ramp = floor_def(world), def = def_at(box_shape(world, 1, 1, 1), 0, 2, 0);
    ramp.rotation = turn_about((cairn_vec3){0, 0, 1}, 0.3);
    ramp.material.friction = def.material.friction = 0;
    add(world, ramp);
    def.flags = CAIRN_BODY_LOCK_X | CAIRN_BODY_LOCK_TURN_X | CAIRN_BODY_LOCK_TURN_Y | CAIRN_BODY_LOCK_TURN_Z;
    const cairn_body cube = add(world, def);
    run(world, 180);
    const cairn_body_state end = state_of(world, cube);
    assert_true(end.position.x == 0 && end.rotation.w == 1);
    assert_near(end.position.y, -1 + 1 / cos(0.3) + 0.5 * tan(0.3) + 0.5, 0.005);
    cairn_world_destroy(world);
}

TEST(overlap_along_a_locked_axis_does_not_fling_the_body_along_the_free_ones)
{
    cairn_world *world = world_of(weightless_def());
    cairn_body_def wall = def_at(box_shape(world, 1, 100, 100), 0.8, 0, 0),
                   def = def_at(ball_shape(world, 0.5f), 0, 0, 0);
    wall.type = CAIRN_BODY_STATIC;
    wall.rotation = turn_about((cairn_vec3){0, 0, 1}, 1e-3);
    add(world, wall);
    def.flags = CAIRN_BODY_LOCK_X;
    const cairn_body ball = add(world, def);
    run(world, 1);
    assert_below(distance_between(state_of(world, ball).position, def.position), 3 * DT);
    cairn_world_destroy(world);
}

// From ten starts, so that some step lands just before the seam.
static void cross_seam(bool round)
{
    for (int start = 0; start < 10; start++) {
        cairn_world *world = world_of(restless_def());
        cairn_body_def block = def_at(box_shape(world, 2, 2, 2), -1, -1, 0);
        block.type = CAIRN_BODY_STATIC;
        block.material.friction = 0;
        add(world, block);
        block.position.x = 1;
        add(world, block);
        cairn_body_def def =
            def_at(round ? ball_shape(world, 0.1f) : box_shape(world, 0.2f, 0.2f, 0.2f), -1.5 + 0.008 * start, 0.1, 0);
        def.material.friction = 0;
        def.velocity.x = 5;
        const cairn_body body = add(world, def);
        for (int step = 0; step < 34; step++) {
            run(world, 1);
            assert_near(state_of(world, body).velocity.y, 0, 0.02);
            assert_near(state_of(world, body).position.y, 0.1, 0.002);
        }
        assert_near(state_of(world, body).velocity.x, 5, 0.05);
        cairn_world_destroy(world);
    }
}

TEST(seam_between_flush_static_boxes_is_not_felt)
{
    cross_seam(true);
    cross_seam(false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_fall_follows_half_g_t_squared),
        cmocka_unit_test(forces_torques_and_impulses_follow_newton),
        cmocka_unit_test(damping_decays_exponentially_and_gravity_scales),
        cmocka_unit_test(slab_slides_the_coulomb_distance_on_every_heading),
        cmocka_unit_test(box_starts_to_slide_where_the_slope_passes_the_friction),
        cmocka_unit_test(static_friction_holds_what_sliding_friction_would_not),
        cmocka_unit_test(ball_rolls_down_at_five_sevenths),
        cmocka_unit_test(rolling_resistance_slows_a_ball_and_holds_it_on_a_gentle_slope),
        cmocka_unit_test(ball_rebounds_to_e_squared_of_its_height),
        cmocka_unit_test(elastic_ball_neither_gains_nor_loses_height),
        cmocka_unit_test(combine_modes_take_the_earlier_of_the_two),
        cmocka_unit_test(collisions_keep_momentum_and_make_no_energy),
        cmocka_unit_test(tumbling_box_flips_and_keeps_its_energy_and_momentum),
        cmocka_unit_test(slow_ball_covers_its_metre_far_from_the_origin),
        cmocka_unit_test(locked_axes_do_not_move_and_the_others_still_collide),
        cmocka_unit_test(overlap_along_a_locked_axis_does_not_fling_the_body_along_the_free_ones),
        cmocka_unit_test(seam_between_flush_static_boxes_is_not_felt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
