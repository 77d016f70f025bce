// The public samples, which Blender exported.
#include "tests/gltf/public_files.h"

static uint32_t count_moving(const Stage *stage)
{
    const cairn_gltf_contents contents = cairn_gltf_get_contents(stage->gltf);
    uint32_t count = 0;
    for (uint32_t i = 0; i < contents.body_count; i++)
        count += info_of(stage, contents.bodies[i].node).type != CAIRN_BODY_STATIC;
    return count;
}

TEST(both_forms_of_a_sample_give_the_same_world)
{
    const char *samples[] = {"ShapeTypes", "JointTypes", "Materials_Friction", "Triggers"};
    const uint32_t moving[] = {9, 14, 2, 1};
    for (int i = 0; i < 4; i++) {
        Stage text = load_sample(samples[i], "gltf"), binary = load_sample(samples[i], "glb");
        assert_int_equal(count_moving(&text), moving[i]);
        run_steps(&text, 45);
        run_steps(&binary, 45);
        assert_int_equal(world_hash(&text), world_hash(&binary));
        stage_close(&text);
        stage_close(&binary);
    }
}

TEST(every_shape_lands_on_the_static_mesh)
{
    Stage stage = load_sample("ShapeTypes", "gltf");
    assert_string_equal(cairn_gltf_get_node_name(stage.gltf, 14), "DynamicCompound");
    assert_int_equal(shape_of(&stage, 14).part_count, 7);
    assert_int_equal(shape_of(&stage, 19).kind, CAIRN_SHAPE_MESH);
    run_steps(&stage, 100); // 14 m of free fall; later, round bodies roll off the edge
    const double floor = state_of(&stage, 23).position.y - shape_of(&stage, 23).upper.z;
    const uint32_t nodes[] = {0, 1, 14, 16, 17, 19, 20, 25, 26};
    for (int i = 0; i < 9; i++)
        assert_between(state_of(&stage, nodes[i]).position.y, floor, 3.3);
    stage_close(&stage);
}

TEST(both_blocks_slide_down_the_slope_and_the_soap_is_faster)
{
    Stage stage = load_sample("Materials_Friction", "gltf");
    const double slope = 2 * asin(0.253), frictions[] = {0.547 / 2, 0.024 / 2};
    run_steps(&stage, 60);
    const double before[] = {length_of(state_of(&stage, 3).velocity), length_of(state_of(&stage, 4).velocity)};
    run_steps(&stage, 20);
    for (uint32_t i = 0; i < 2; i++)
        assert_near(3 * (length_of(state_of(&stage, 3 + i).velocity) - before[i]),
                    9.81 * (sin(slope) - frictions[i] * cos(slope)), 0.1);
    assert_above(before[1], before[0]);
    stage_close(&stage);
}

TEST(motion_properties_show_in_each_body)
{
    enum { TOY = 3, CEILING = 5, WHEEL = 15, BOX = 18 };
    Stage stage = load_sample("MotionProperties", "gltf");
    const cairn_body_state wheel = state_of(&stage, WHEEL);
    double uprightness = 0, fastest_spin = 0;
    for (int step = 0; step < 600; step++) {
        run_steps(&stage, 1);
        if (step >= 300) // nothing damps the toy, so it rocks through upright
            uprightness = fmax(uprightness, rotated(state_of(&stage, TOY).rotation, (cairn_vec3){0, 1, 0}).y);
        fastest_spin = fmax(fastest_spin, length_of(state_of(&stage, WHEEL).angular_velocity));
        assert_xyz(rotated(state_of(&stage, WHEEL).rotation, (cairn_vec3){0, 1, 0}), 0, 0, 1, 1e-3);
    }
    for (uint32_t balloon = 7; balloon <= 13; balloon += 2)
        assert_near(state_of(&stage, balloon).position.y, state_of(&stage, CEILING).position.y, 1.5);
    assert_above(uprightness, 0.95);
    assert_above(fastest_spin, 0.01);
    assert_xyz(state_of(&stage, WHEEL).position, wheel.position.x, wheel.position.y, wheel.position.z, 1e-4);
    assert_xyz(state_of(&stage, BOX).rotation, 0, 0, 0, 1e-6);
    assert_between(state_of(&stage, BOX).position.y, 0, 3);
    stage_close(&stage);
}

TEST(triggers_report_the_cube_and_do_not_deflect_it)
{
    enum { CUBE_NODE = 4 };
    Stage stage = load_sample("Triggers", "gltf");
    const cairn_position start = state_of(&stage, CUBE_NODE).position;
    uint32_t entries[3] = {0};
    for (int step = 0; step < 120; step++) {
        run_steps(&stage, 1);
        for (uint32_t i = 0; i < 3; i++)
            entries[i] += count_events(&stage, CAIRN_EVENT_SENSOR_ENTER, 6 + 2 * i);
    }
    const double rest = 0.168 * 0.34 / 2 - shape_of(&stage, CUBE_NODE).lower.y;
    assert_xyz(state_of(&stage, CUBE_NODE).position, start.x, rest, start.z, 0.005);
    for (uint32_t i = 0; i < 3; i++)
        assert_int_equal(entries[i], 1);
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_forms_of_a_sample_give_the_same_world),
        cmocka_unit_test(every_shape_lands_on_the_static_mesh),
        cmocka_unit_test(both_blocks_slide_down_the_slope_and_the_soap_is_faster),
        cmocka_unit_test(motion_properties_show_in_each_body),
        cmocka_unit_test(triggers_report_the_cube_and_do_not_deflect_it),
    };
    return public_files_are_here() ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}
