// Turning never makes energy, however thin the body and however fast it spins.
#include "tests/motion/measures.h"

typedef cairn_shape RodMaker(cairn_world *world, float length, float radius);

static cairn_shape lath_shape(cairn_world *world, float length, float radius)
{
    return box_shape(world, 2 * radius, length, 4 * radius);
}

static cairn_shape plate_shape(cairn_world *world, float length, float radius)
{
    return box_shape(world, 0.6f * length, length, 2 * radius);
}

// The most energy that any of them ever has, as a share of what it was thrown with.
static double throw_rods(RodMaker *make, float length, float radius, float spin, int count)
{
    cairn_world *world = floored(restless_def());
    const cairn_shape shape = make(world, length, radius);
    cairn_body rods[100];
    double thrown[100], most = 0;
    uint64_t seed = (uint64_t)(length / radius);
    for (int i = 0; i < count; i++) {
        const int row = i / 10;
        cairn_body_def def = def_at(shape, 60 * (i % 10) - 300, 1.5, 60 * row - 300);
        def.rotation = random_turn(&seed);
        def.velocity = random_direction(&seed, random_between(&seed, 2, 8));
        def.angular_velocity = random_vector(&seed, spin);
        rods[i] = add(world, def);
        thrown[i] = measure(world, &rods[i], 1, G).energy;
    }
    for (int step = 0; step < 150; step++) {
        run(world, 1);
        for (int i = 0; i < count; i++)
            most = fmax(most, measure(world, &rods[i], 1, G).energy / thrown[i]);
    }
    cairn_world_destroy(world);
    return most;
}

TEST(thrown_rods_and_plates_gain_no_energy)
{
    assert_below(throw_rods(capsule_shape, 2, 0.015f, 5, 100), 1.01);
    assert_below(throw_rods(capsule_shape, 0.8f, 0.03f, 5, 100), 1.01);
    assert_below(throw_rods(cylinder_shape, 2, 0.015f, 5, 50), 1.01);
    assert_below(throw_rods(lath_shape, 2, 0.005f, 20, 50), 1.01);
    assert_below(throw_rods(plate_shape, 1, 0.0025f, 20, 50), 1.01);
}

TEST(free_flight_keeps_energy_and_angular_momentum_at_any_spin)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        cairn_world *world = world_of(weightless_def());
        const float thin = random_scale(&seed, 0.005f, 0.5f);
        cairn_body_def def = def_at(box_shape(world, 1, thin, trial % 2 ? thin : 0.6f), 0, 0, 0);
        def.angular_velocity = random_direction(&seed, random_scale(&seed, 1, 300));
        const cairn_body body = add(world, def);
        const Measures start = measure(world, &body, 1, 0);
        run(world, 120);
        const Measures end = measure(world, &body, 1, 0);
        assert_near(end.energy / start.energy, 1, 0.005);
        assert_below(apart(end.angular, start.angular) / size_of(start.angular), 0.01);
        cairn_world_destroy(world);
    }
}

static void swing_rope(int links, float pitch, float radius, float mass)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape shape = capsule_shape(world, pitch - 2 * radius, radius);
    cairn_body bodies[40];
    cairn_joint joints[40];
    for (int i = 0; i < links; i++) {
        cairn_body_def def = def_at(shape, pitch * (i + 0.5), 0, 0);
        def.rotation = turn_about((cairn_vec3){0, 0, 1}, acos(0));
        def.mass = mass;
        bodies[i] = add(world, def);
        cairn_joint_def joint;
        OK(cairn_joint_def_ball(world, i ? bodies[i - 1] : (cairn_body){0, 0}, bodies[i],
                                (cairn_position){pitch * (double)i, 0, 0}, (cairn_vec3){1, 0, 0}, &joint));
        OK(cairn_joint_create(world, &joint, &joints[i]));
    }
    const double swing = links * (double)mass * G * links * pitch / 2;
    for (int step = 0; step < 600; step++) {
        run(world, 1);
        assert_below(measure(world, bodies, (uint32_t)links, G).energy / swing, 0.05);
        for (int i = 0; i < links; i++) {
            cairn_joint_state joint;
            OK(cairn_joint_get_state(world, joints[i], &joint));
            assert_below(joint.gap / pitch, 0.3);
        }
    }
    cairn_world_destroy(world);
}

TEST(light_rope_swings_without_gaining_energy_or_opening)
{
    swing_rope(20, 0.1f, 0.01f, 0.03f);
    swing_rope(12, 0.25f, 0.005f, 0.01f);
    swing_rope(30, 0.06f, 0.008f, 0.02f);
}

static double most_tilt_of_top(float scale, float spin)
{
    cairn_world *world = floored(restless_def());
    cairn_vec3 points[33] = {{0, 0, 0}};
    for (int i = 0; i < 32; i++) {
        const float angle = 0.39269908f * (float)(i % 16);
        points[i + 1] =
            (cairn_vec3){0.05f * scale * cosf(angle), (i < 16 ? 0.04f : 0.05f) * scale, 0.05f * scale * sinf(angle)};
    }
    cairn_body_def def = def_at(hull_shape(world, points, 33), 0, 0, 0);
    def.mass = 0.1f;
    def.rotation = turn_about((cairn_vec3){1, 0, 0}, 0.15);
    def.angular_velocity = rotated(def.rotation, (cairn_vec3){0, spin, 0});
    const cairn_body top = add(world, def);
    double most = 0;
    for (int step = 0; step < 300; step++) {
        run(world, 1);
        most = fmax(most, acos(fmin(rotated(state_of(world, top).rotation, (cairn_vec3){0, 1, 0}).y, 1)));
    }
    cairn_world_destroy(world);
    return most;
}

TEST(top_stays_up)
{
    assert_below(most_tilt_of_top(1, 120), 0.35);
    assert_below(most_tilt_of_top(1, 250), 0.35);
    assert_below(most_tilt_of_top(4, 60), 0.35);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thrown_rods_and_plates_gain_no_energy),
        cmocka_unit_test(free_flight_keeps_energy_and_angular_momentum_at_any_spin),
        cmocka_unit_test(light_rope_swings_without_gaining_energy_or_opening),
        cmocka_unit_test(top_stays_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
