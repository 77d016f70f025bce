// The public test files for colliders, filters, materials and motion.
#include "tests/gltf/public_files.h"

static uint32_t last_body(const Stage *stage)
{
    const cairn_gltf_contents contents = cairn_gltf_get_contents(stage->gltf);
    return contents.bodies[contents.body_count - 1].node;
}

TEST(every_kind_of_collider_holds_up_every_other)
{
    for (int number = 0; number < 36; number++) {
        Stage stage = load_public_test("ColliderTypeMatrix", number);
        const uint32_t node = last_body(&stage);
        const cairn_body_state support = state_of(&stage, 0);
        const cairn_shape_info bounds = shape_of(&stage, 0);
        const double top = support.position.y +
                           fmaxf(rotated(support.rotation, bounds.lower).y, rotated(support.rotation, bounds.upper).y);
        run_steps(&stage, 150);
        const double height = state_of(&stage, node).position.y + shape_of(&stage, node).lower.y - top;
        if (!(fabs(height) < 0.02))
            fail_msg("file %d: the body's underside is %g m above its support", number, height);
        stage_close(&stage);
    }
}

TEST(a_filtered_sphere_falls_through_the_ground)
{
    for (int number = 0; number < 2; number++) {
        Stage stage = load_public_test("CollisionFilter", number);
        run_steps(&stage, 180);
        assert_near(state_of(&stage, 0).position.y, 1, 0.005);
        assert_near(state_of(&stage, 1).position.y, 5 - 9.81 * 3 * 3 / 2, 0.3);
        stage_close(&stage);
    }
}

TEST(each_part_of_a_compound_keeps_its_filter)
{
    for (int number = 2; number < 4; number++) {
        Stage stage = load_public_test("CollisionFilter", number);
        run_steps(&stage, 240);
        assert_near(state_of(&stage, 0).position.y, 1.5, 0.005);
        assert_near(state_of(&stage, 3).position.y, -0.5, 0.005);
        stage_close(&stage);
    }
}

// How high each sphere rises after it lands, which is 0.9 s after the start.
static void assert_rebounds(int number, double left, double right)
{
    Stage stage = load_public_test("Materials", number);
    run_steps(&stage, 56);
    double heights[2] = {0, 0};
    for (int step = 0; step < 70; step++) {
        run_steps(&stage, 1);
        for (uint32_t node = 0; node < 2; node++)
            heights[node] = fmax(heights[node], state_of(&stage, node).position.y - 1);
    }
    assert_near(heights[0], left, 0.01 + 0.04 * left);
    assert_near(heights[1], right, 0.01 + 0.04 * right);
    stage_close(&stage);
}

TEST(restitution_combines_as_the_file_says)
{
    assert_rebounds(0, 1, 4);
    assert_rebounds(1, 0, 1);
}

TEST(friction_averages_with_the_default_material)
{
    Stage stage = load_public_test("Materials", 2);
    run_steps(&stage, 60);
    assert_near(length_of(state_of(&stage, 0).velocity), 9.81 * sqrt(0.5) * (1 - 0.3), 0.05);
    assert_xyz(state_of(&stage, 1).position, 5, 0.0707, 0.0707, 0.005);
    stage_close(&stage);
}

TEST(initial_velocities_are_in_the_nodes_axes)
{
    const struct {
        double speed, spin;
    } along_x[] = {{0, 0}, {1, 0}, {0, 1}, {1, 0}, {0, 1}};
    for (int number = 0; number < 5; number++) {
        Stage stage = load_public_test("MotionProperties", number);
        run_steps(&stage, 120);
        const cairn_body_state body = state_of(&stage, last_body(&stage));
        assert_xyz(body.position, 2 * along_x[number].speed, 0, 0, 1e-4);
        assert_xyz(body.velocity, along_x[number].speed, 0, 0, 1e-5);
        assert_xyz(body.angular_velocity, along_x[number].spin, 0, 0, 1e-4);
        stage_close(&stage);
    }
}

TEST(a_kinematic_box_stays_inside_a_static_one)
{
    Stage stage = load_public_test("MotionProperties", 5);
    run_steps(&stage, 60);
    assert_xyz(state_of(&stage, 1).position, 0, 0.5, 0, 0);
    stage_close(&stage);
}

TEST(colliding_boxes_share_their_momentum)
{
    Stage stage = load_public_test("MotionProperties", 6);
    run_steps(&stage, 90);
    for (uint32_t node = 0; node < 4; node++)
        assert_near(state_of(&stage, node).velocity.x, node % 2 ? 500.0 / 101 : 2.5, 0.02);
    stage_close(&stage);
}

TEST(infinite_inertia_rests_on_a_corner_without_tipping)
{
    Stage stage = load_public_test("MotionProperties", 7);
    run_steps(&stage, 180);
    assert_xyz(state_of(&stage, 1).position, -0.75, 1, -0.75, 0.005);
    assert_xyz(state_of(&stage, 1).rotation, 0, 0, 0, 1e-6);
    stage_close(&stage);
}

TEST(older_revisions_are_refused_by_name)
{
    const char *names[] = {"KHR_collision_shapes", "MSFT_rigid_bodies"};
    Stage stage = stage_open();
    for (int i = 0; i < 2; i++) {
        char name[64], path[PATH_SIZE];
        snprintf(name, sizeof name, "older-revisions/%s.glb", names[i]);
        try_file(&stage, public_path(path, name), NULL);
        assert_refused(&stage, CAIRN_ERROR_UNSUPPORTED, names[i], "older revision");
    }
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_collider_holds_up_every_other),
        cmocka_unit_test(a_filtered_sphere_falls_through_the_ground),
        cmocka_unit_test(each_part_of_a_compound_keeps_its_filter),
        cmocka_unit_test(restitution_combines_as_the_file_says),
        cmocka_unit_test(friction_averages_with_the_default_material),
        cmocka_unit_test(initial_velocities_are_in_the_nodes_axes),
        cmocka_unit_test(a_kinematic_box_stays_inside_a_static_one),
        cmocka_unit_test(colliding_boxes_share_their_momentum),
        cmocka_unit_test(infinite_inertia_rests_on_a_corner_without_tipping),
        cmocka_unit_test(older_revisions_are_refused_by_name),
    };
    return public_files_are_here() ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}
