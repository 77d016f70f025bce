// Forces that the caller applies, and belts.
#include "tests/motion/measures.h"

typedef enum Support { SUPPORT_FORCE, SUPPORT_ICE, SUPPORT_RAIL } Support;

// The widest swing in five seconds of a body that the force -k x pulls on, as a share of its first.
static double swing_on_spring(double hertz, Support support)
{
    cairn_world *world = support == SUPPORT_ICE ? floored(restless_def()) : world_of(restless_def());
    cairn_body_def def = def_at(box_shape(world, 0.2f, 0.2f, 0.2f), 0.1, 0.1, 0);
    def.material.friction = 0;
    def.material.friction_combine = CAIRN_COMBINE_MINIMUM;
    const cairn_body body = add(world, def);
    cairn_joint_def rail;
    OK(cairn_joint_def_slider(world, (cairn_body){0, 0}, body, def.position, (cairn_vec3){1, 0, 0}, &rail));
    if (support == SUPPORT_RAIL)
        OK(cairn_joint_create(world, &rail, NULL));
    const double stiffness = pow(4 * acos(0) * hertz, 2);
    double widest = 0;
    for (int step = 0; step < 300; step++) {
        const cairn_vec3 force = {(float)(-stiffness * state_of(world, body).position.x),
                                  support == SUPPORT_FORCE ? (float)G : 0, 0};
        OK(cairn_body_apply_force(world, body, force, no_vector));
        run(world, 1);
        widest = step < 180 ? 0 : fmax(widest, fabs(state_of(world, body).position.x) / 0.1);
        assert_near(state_of(world, body).position.y, 0.1, 0.001);
    }
    cairn_world_destroy(world);
    return widest;
}

TEST(applied_spring_keeps_its_amplitude_in_the_air_on_ice_and_on_a_rail)
{
    for (Support support = SUPPORT_FORCE; support <= SUPPORT_RAIL; support++)
        for (int i = 0; i < 4; i++)
            assert_near(swing_on_spring(0.5 * (1 << i), support), 1, 0.05);
}

TEST(applied_torsion_spring_keeps_its_amplitude)
{
    cairn_world *world = world_of(weightless_def());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0, 0);
    def.mass = 6; // and so 1 kg m^2
    def.rotation = turn_about((cairn_vec3){0, 1, 0}, 0.5);
    const cairn_body cube = add(world, def);
    double widest = 0;
    for (int step = 0; step < 300; step++) {
        const double angle = 2 * asinf(state_of(world, cube).rotation.y);
        OK(cairn_body_apply_force(world, cube, no_vector, (cairn_vec3){0, (float)(-150 * angle), 0}));
        run(world, 1);
        widest = step < 180 ? 0 : fmax(widest, fabs(angle));
    }
    assert_near(widest, 0.5, 0.025);
    cairn_world_destroy(world);
}

TEST(push_that_friction_can_bear_moves_nothing)
{
    cairn_world *world = floored(restless_def());
    const cairn_body slab = add(world, def_at(box_shape(world, 1, 0.2f, 1), 0, 0.1, 0));
    run(world, 30);
    double early = 0;
    for (int step = 0; step < 600; step++) {
        OK(cairn_body_apply_force(world, slab, (cairn_vec3){0.5f * (float)G, 0, 0}, no_vector));
        run(world, 1);
        early = step == 60 ? state_of(world, slab).position.x : early;
    }
    assert_below(early, 0.005);
    assert_near(state_of(world, slab).position.x, early, 1e-4);
    cairn_world_destroy(world);
}

TEST(slow_belt_carries_a_stack_and_does_not_let_it_sleep)
{
    static const float speeds[] = {0.0005f, 0.002f, 0.02f, 0.2f};
    for (int i = 0; i < 4; i++) {
        cairn_world *world = world_of(cairn_world_defaults());
        cairn_body_def belt = floor_def(world);
        belt.material.surface_velocity.x = speeds[i];
        add(world, belt);
        add_cube(world, 0, 0.5, 0);
        const cairn_body upper = add_cube(world, 0, 1.5, 0);
        run(world, 600);
        assert_near(state_of(world, upper).position.x / (10 * speeds[i]), 1, 0.05);
        cairn_world_destroy(world);
    }
}

static void tear_weld(float size, double jump, bool hinged)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_shape cube = box_shape(world, size, size, size);
    const cairn_body a = add(world, def_at(cube, 0, 0, 0)), b = add(world, def_at(cube, size, 0, 0));
    const cairn_position pivot = {size, 0, 0};
    cairn_joint_def def;
    OK(hinged ? cairn_joint_def_hinge(world, a, b, pivot, (cairn_vec3){0, 0, 1}, &def)
              : cairn_joint_def_fixed(world, a, b, pivot, &def));
    cairn_joint joint;
    OK(cairn_joint_create(world, &def, &joint));
    run(world, 2);
    OK(cairn_body_set_pose(world, a, (cairn_position){0, jump, 0}, no_turn));
    run(world, 300);
    cairn_joint_state state;
    OK(cairn_joint_get_state(world, joint, &state));
    assert_below(state.gap, 0.005);
    assert_below(length_of(state_of(world, b).velocity), 0.2);
    assert_below(length_of(state_of(world, b).angular_velocity) * size, 0.3);
    cairn_world_destroy(world);
}

TEST(joint_that_a_teleport_tore_open_closes_and_leaves_no_speed)
{
    for (int i = 0; i < 3; i++) {
        const double jump = 0.3 * pow(10, i);
        tear_weld(0.5f, jump, false);
        tear_weld(2, jump, false);
        tear_weld(0.3f, jump, true);
    }
}

static uint64_t hash_of_heap(uint32_t flags)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_shape shapes[] = {box_shape(world, 1, 0.6f, 0.8f), ball_shape(world, 0.1f),
                                  capsule_shape(world, 1, 0.05f)};
    uint64_t seed = 3;
    for (int i = 0; i < 30; i++) {
        cairn_body_def def = def_at(shapes[i % 3], sin(i), 1 + 1.3 * i, cos(3 * i));
        def.rotation = random_turn(&seed);
        def.angular_velocity = random_vector(&seed, 20);
        def.flags = flags;
        add(world, def);
    }
    run(world, 240);
    uint64_t hash;
    OK(cairn_world_get_hash(world, &hash));
    cairn_world_destroy(world);
    return hash;
}

TEST(asking_for_events_changes_no_bit_of_the_motion)
{
    const uint64_t unwatched = hash_of_heap(0);
    assert_int_equal(hash_of_heap(CAIRN_BODY_CONTACT_EVENTS), unwatched);
    assert_int_equal(hash_of_heap(CAIRN_BODY_HIT_EVENTS), unwatched);
    assert_int_equal(hash_of_heap(CAIRN_BODY_SLEEP_EVENTS), unwatched);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(applied_spring_keeps_its_amplitude_in_the_air_on_ice_and_on_a_rail),
        cmocka_unit_test(applied_torsion_spring_keeps_its_amplitude),
        cmocka_unit_test(push_that_friction_can_bear_moves_nothing),
        cmocka_unit_test(slow_belt_carries_a_stack_and_does_not_let_it_sleep),
        cmocka_unit_test(joint_that_a_teleport_tore_open_closes_and_leaves_no_speed),
        cmocka_unit_test(asking_for_events_changes_no_bit_of_the_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
