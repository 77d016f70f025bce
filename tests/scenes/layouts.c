// The built-in scenes as data.
#include "runtime/tools/scenes/scene.h"
#include "tests/check.h"

#include <math.h>

static Scene build(const char *spec)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    assert_true(scene_build(spec, &scene, error));
    return scene;
}

TEST(scenes_have_the_bodies_that_their_formulas_give)
{
    const struct {
        const char *spec;
        uint32_t dynamic, fixed, joints;
    } cases[] = {{"pyramid", 30 * 31 * 61 / 6, 1, 0},
                 {"wall", 100 * 101 / 2, 1, 0},
                 {"village", 14 * 14 * 55, 1, 0},
                 {"city", 16 * 16 * 385, 1, 0},
                 {"wreck", 25 * 26 * 51 / 6 + 1, 1, 0},
                 {"spheres", 10000, 5, 0},
                 {"debris", 5000, 1, 0},
                 {"net", 99 * 100, 100, 99 * 100 + 99 * 99},
                 {"tower:7", 7, 1, 0},
                 {"anvil", 4, 1, 0},
                 {"chain", 21, 1, 21},
                 {"ragdolls", 5500, 1, 5000},
                 {"shapes", 200, 2, 0},
                 {"level", 600, 1, 0},
                 {"scrapyard", 100, 1, 0},
                 {"timber", 36, 1, 0},
                 {"drums", 800, 5, 0},
                 {"furniture", 400, 5, 0},
                 {"barge", 2 * 24 * 24 + 1, 1, 0},
                 {"hail", 3000, 6, 0},
                 {"canal", 400, 1, 0},
                 {"scree", 400, 1, 0},
                 {"interior", 600, 1, 0},
                 {"machines:2", 14, 5, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Scene scene = build(cases[i].spec);
        uint32_t dynamic = 0;
        for (uint32_t k = 0; k < scene.body_count; k++)
            dynamic += scene.bodies[k].mass > 0;
        assert_int_equal(dynamic, cases[i].dynamic);
        assert_int_equal(scene.body_count - dynamic, cases[i].fixed);
        assert_int_equal(scene.joint_count, cases[i].joints);
        scene_free(&scene);
    }
}

TEST(shapes_shows_every_kind)
{
    Scene scene = build("shapes:9");
    uint32_t kinds = 0;
    for (uint32_t i = 0; i < scene.body_count; i++)
        kinds |= 1U << scene.shapes[scene.bodies[i].shape].kind;
    assert_int_equal(kinds, (2U << CAIRN_SHAPE_COMPOUND) - 1);
    scene_free(&scene);
}

TEST(the_hills_have_the_cells_that_their_widths_give)
{
    const struct {
        const char *spec;
        uint32_t cells;
    } cases[] = {{"level", 75 * 4}, {"scrapyard", 110 * 2}, {"timber", 138 * 2}, {"timber:2", 100 * 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Scene scene = build(cases[i].spec);
        assert_int_equal(scene.shapes[scene.bodies[0].shape].triangle_count, 2 * cases[i].cells * cases[i].cells);
        scene_free(&scene);
    }
}

TEST(no_body_of_a_level_is_lost_as_it_lands)
{
    const char *specs[] = {"level:9", "scrapyard:4", "drums:8", "furniture:8", "barge:3",
                           "hail:30", "canal:9",     "scree:9", "interior:30"};
    for (size_t i = 0; i < sizeof specs / sizeof *specs; i++) {
        Scene scene = build(specs[i]);
        const cairn_world_def def = cairn_world_defaults();
        cairn_world *world;
        cairn_body bodies[64];
        cairn_pose poses[64];
        assert_int_equal(cairn_world_create(&def, &world), CAIRN_OK);
        assert_int_equal(scene_add_to_world(&scene, world, CAIRN_BODY_BULLET, bodies), CAIRN_OK);
        for (int step = 0; step < 150; step++)
            assert_int_equal(cairn_world_step(world, 1.0f / 60), CAIRN_OK);
        for (uint32_t k = 0; k < scene.body_count; k++) {
            cairn_body_state now;
            assert_int_equal(cairn_body_get_state(world, bodies[k], &now), CAIRN_OK);
            poses[k] = (cairn_pose){now.position, now.rotation};
        }
        assert_int_equal(scene_lost_bodies(&scene, poses), 0);
        cairn_world_destroy(world);
        scene_free(&scene);
    }
}

static cairn_structure_info run_building(const char *spec, int steps, double *mean_height)
{
    Scene scene = build(spec);
    const cairn_world_def def = cairn_world_defaults();
    cairn_world *world;
    assert_int_equal(cairn_world_create(&def, &world), CAIRN_OK);
    assert_int_equal(scene_add_to_world(&scene, world, 0, NULL), CAIRN_OK);
    for (int step = 0; step < steps; step++) {
        assert_int_equal(scene_before_step(world), CAIRN_OK);
        assert_int_equal(cairn_world_step(world, 1.0f / 60), CAIRN_OK);
    }
    cairn_structure structure;
    cairn_structure_info info;
    uint32_t count;
    assert_int_equal(cairn_world_get_structures(world, &structure, 1, &count), CAIRN_OK);
    assert_int_equal(cairn_structure_get_info(world, structure, &info), CAIRN_OK);
    *mean_height = 0;
    for (uint32_t i = 0; i < info.chunk_count; i++) {
        cairn_chunk_state chunk;
        assert_int_equal(cairn_structure_get_chunks(world, structure, i, 1, &chunk), CAIRN_OK);
        assert_true(!chunk.body.stamp || chunk.pose.position.y > 0);
        *mean_height += chunk.pose.position.y / info.chunk_count;
    }
    cairn_world_destroy(world);
    scene_free(&scene);
    return info;
}

TEST(a_building_stands_until_its_ground_floor_is_blown)
{
    double standing, fallen;
    const cairn_structure_info whole = run_building("building:2", 150, &standing);
    assert_true(whole.settled);
    assert_int_equal(whole.broken_bonds, 0);
    run_building("demolition:2", 150, &fallen);
    assert_below(fallen, standing - 1.5);

    Scene welded = build("welded:2");
    assert_int_equal(welded.body_count, whole.chunk_count + 1);
    assert_int_equal(welded.joint_count, whole.bond_count);
    scene_free(&welded);
}

TEST(a_lost_body_is_counted_and_left_out_of_the_mean_height)
{
    Scene scene = build("hail:4");
    cairn_pose poses[10];
    for (uint32_t i = 0; i < 10; i++)
        poses[i] = (cairn_pose){.position = {0, i, 0}};
    assert_int_equal(scene_lost_bodies(&scene, poses), 0);
    assert_near(scene_mean_height(&scene, poses), (6 + 7 + 8 + 9) / 4.0, 0);

    poses[6].position.x = 41;
    poses[7].position.y = NAN;
    assert_int_equal(scene_lost_bodies(&scene, poses), 2);
    assert_near(scene_mean_height(&scene, poses), 8.5, 0);
    scene_free(&scene);
}

TEST(a_wrong_name_or_size_is_refused)
{
    const char *specs[] = {"",        "pyr",      "pyramids", "wall:",    "wall:0", "wall:-1",
                           "wall:3x", "wall:1.5", "wall: 3",  "wall:801", ":3",     "wall:18446744073709551617"};
    for (size_t i = 0; i < sizeof specs / sizeof *specs; i++) {
        Scene scene;
        char error[SCENE_ERROR_SIZE] = "";
        assert_false(scene_build(specs[i], &scene, error));
        assert_true(error[0] != 0);
        assert_int_equal(scene.body_count, 0);
    }
}

TEST(drift_and_gap_measure_a_moved_and_a_turned_body)
{
    Scene scene = build("chain");
    cairn_pose poses[22];
    for (uint32_t i = 0; i < 22; i++)
        poses[i] = scene.bodies[i].pose;
    assert_near(scene_drift(&scene, poses), 0, 0);
    assert_near(scene_joint_gap(&scene, poses), 0, 1e-6);

    poses[5].position.z += 0.25;
    assert_near(scene_drift(&scene, poses), 0.25, 1e-6);
    assert_near(scene_joint_gap(&scene, poses), 0.25, 1e-6);

    poses[21].rotation = (cairn_quat){0, 1, 0, 0}; // half a turn takes the ball's pivot to its far side
    assert_near(scene_joint_gap(&scene, poses), 1.2, 1e-6);

    poses[3].position.x = NAN;
    assert_true(isinf(scene_drift(&scene, poses)));
    scene_free(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_have_the_bodies_that_their_formulas_give),
        cmocka_unit_test(shapes_shows_every_kind),
        cmocka_unit_test(the_hills_have_the_cells_that_their_widths_give),
        cmocka_unit_test(no_body_of_a_level_is_lost_as_it_lands),
        cmocka_unit_test(a_building_stands_until_its_ground_floor_is_blown),
        cmocka_unit_test(a_lost_body_is_counted_and_left_out_of_the_mean_height),
        cmocka_unit_test(a_wrong_name_or_size_is_refused),
        cmocka_unit_test(drift_and_gap_measure_a_moved_and_a_turned_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
