// Shapes, transforms, masses, surfaces and triggers that the public files lack.
#include "tests/gltf/fixture.h"

#include <stdio.h>

#define QUARTER_TURN_Z "'rotation':[0,0,0.70710678,0.70710678]"

TEST(a_plane_stops_bodies_within_its_bounds_and_from_its_sides)
{
    const struct {
        const char *plane;
        bool far_ball_rests, rising_ball_stops;
    } cases[] = {{"'sizeX':4,'sizeZ':4", false, false},
                 {"'sizeX':4,'sizeZ':4,'doubleSided':true", false, true},
                 {"'sizeZ':4", true, false},
                 {"'doubleSided':true", true, true}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char shapes[128];
        snprintf(shapes, sizeof shapes, "{'type':'plane','plane':{%s}}," BALL, cases[i].plane);
        Stage stage = load_text((Text){
            .shapes = shapes,
            .nodes = "{" PHYSICS(COLLIDER(0)) "},"
                                              "{'translation':[1,1,0]," PHYSICS(MOVING "," COLLIDER(
                                                  1)) "},"
                                                      "{'translation':[50,1,0]," PHYSICS(MOVING "," COLLIDER(
                                                          1)) "},"
                                                              "{'translation':[-1,-1,0]," PHYSICS(
                                                                  "'motion':{'gravityFactor':-1}," COLLIDER(1)) "}"});
        run_steps(&stage, 60);
        assert_near(state_of(&stage, 1).position.y, 0.5, 0.005);
        assert_near(state_of(&stage, 2).position.y, cases[i].far_ball_rests ? 0.5 : 1 - 9.81 / 2, 0.1);
        assert_int_equal(state_of(&stage, 3).position.y < 0, cases[i].rising_ball_stops);
        stage_close(&stage);
    }
}

TEST(an_unbounded_plane_is_a_half_space)
{
    Stage stage = load_text((Text){.shapes = "{'type':'plane'}," BALL,
                                   .nodes = "{'translation':[0,2,0],'scale':[3,-1,2]," PHYSICS(
                                       COLLIDER(0)) "},"
                                                    "{'translation':[90000,3,0]," PHYSICS(MOVING "," COLLIDER(1)) "}"});
    run_steps(&stage, 60);
    assert_near(state_of(&stage, 1).position.y, 2.5, 0.005);
    stage_close(&stage);
}

TEST(scale_keeps_a_shape_or_makes_it_a_hull)
{
    const double pi = 3.14159265;
    const struct {
        const char *type, *scale;
        cairn_shape_kind kind;
        double x, y, z, volume;
    } cases[] = {{"box", "-1,2,-3", CAIRN_SHAPE_BOX, 0.5, 1, 1.5, 6},
                 {"sphere", "-2,2,2", CAIRN_SHAPE_SPHERE, 1, 1, 1, 4 * pi / 3},
                 {"sphere", "2,4,6", CAIRN_SHAPE_HULL, 1, 2, 3, 8 * pi},
                 {"capsule", "4,4,4", CAIRN_SHAPE_CAPSULE, 1, 2, 1, 2 * pi + 4 * pi / 3},
                 {"capsule", "4,8,4", CAIRN_SHAPE_HULL, 1, 4, 1, 4 * pi + 8 * pi / 3},
                 {"cylinder", "4,8,4", CAIRN_SHAPE_CYLINDER, 1, 2, 1, 4 * pi},
                 {"cylinder", "4,4,8", CAIRN_SHAPE_HULL, 1, 1, 2, 4 * pi}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char shapes[64], nodes[256];
        snprintf(shapes, sizeof shapes, "{'type':'%s'}", cases[i].type);
        snprintf(nodes, sizeof nodes, "{'scale':[%s]," PHYSICS(MOVING "," COLLIDER(0)) "}", cases[i].scale);
        Stage stage = load_text((Text){.shapes = shapes, .nodes = nodes});
        const cairn_shape_info shape = shape_of(&stage, 0);
        assert_int_equal(shape.kind, cases[i].kind);
        assert_xyz(shape.upper, cases[i].x, cases[i].y, cases[i].z, 1e-3);
        const double shortfall = shape.kind == CAIRN_SHAPE_HULL ? 0.07 : 1e-4; // a hull lies inside the round shape
        assert_between(info_of(&stage, 0).mass.mass / (1000 * cases[i].volume), 1 - shortfall, 1.0001);
        assert_xyz(state_of(&stage, 0).rotation, 0, 0, 0, 0);
        stage_close(&stage);
    }
}

// The box's corners, taken through each node's scale and rotation in turn, must bound the body's shape exactly.
TEST(any_chain_of_transforms_puts_the_corners_where_they_belong)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        cairn_vec3 scales[3];
        cairn_quat turns[3];
        char nodes[1024];
        int used = 0;
        for (int i = 0; i < 3; i++) {
            float n[7];
            for (int k = 0; k < 7; k++) {
                n[k] = random_between(&seed, 0.5f, 2);
                n[k] *= random_bits(&seed) & 1 ? 1.0f : -1.0f;
            }
            const float size = sqrtf(n[3] * n[3] + n[4] * n[4] + n[5] * n[5] + n[6] * n[6]);
            const cairn_vec3 s = scales[i] = (cairn_vec3){n[0], n[1], n[2]};
            const cairn_quat q = turns[i] = (cairn_quat){n[3] / size, n[4] / size, n[5] / size, n[6] / size};
            const char *tails[] = {"'children':[1]},", "'children':[2]},", PHYSICS(MOVING "," COLLIDER(0)) "}"};
            used += snprintf(nodes + used, sizeof nodes - (size_t)used,
                             "{'translation':[1,2,3],'scale':[%.9g,%.9g,%.9g],'rotation':[%.9g,%.9g,%.9g,%.9g],%s", s.x,
                             s.y, s.z, q.x, q.y, q.z, q.w, tails[i]);
        }
        Stage stage = load_text((Text){.shapes = CUBE, .nodes = nodes});
        const cairn_body_state body = state_of(&stage, 2);
        const cairn_quat back = {-body.rotation.x, -body.rotation.y, -body.rotation.z, body.rotation.w};
        cairn_vec3 upper = {-1e9f, -1e9f, -1e9f};
        for (int corner = 0; corner < 8; corner++) {
            cairn_vec3 p = {corner & 1 ? 0.5f : -0.5f, corner & 2 ? 0.5f : -0.5f, corner & 4 ? 0.5f : -0.5f};
            for (int i = 2; i >= 0; i--) {
                p = rotated(turns[i], (cairn_vec3){p.x * scales[i].x, p.y * scales[i].y, p.z * scales[i].z});
                p = (cairn_vec3){p.x + 1, p.y + 2, p.z + 3};
            }
            p = rotated(back, (cairn_vec3){p.x - (float)body.position.x, p.y - (float)body.position.y,
                                           p.z - (float)body.position.z});
            upper = (cairn_vec3){fmaxf(upper.x, p.x), fmaxf(upper.y, p.y), fmaxf(upper.z, p.z)};
        }
        assert_xyz(shape_of(&stage, 2).upper, upper.x, upper.y, upper.z, 1e-3);
        stage_close(&stage);
    }
}

TEST(a_scale_of_zero_turns_a_collider_off)
{
    Stage stage = load_text((Text){.shapes = CUBE,
                                   .nodes = "{'scale':[0,0,0]," PHYSICS(COLLIDER(0)) "},"
                                                                                     "{'translation':[0,1,0]," PHYSICS(
                                                                                         MOVING "," COLLIDER(0)) "}"});
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).body_count, 1);
    stage_close(&stage);
}

TEST(a_body_inside_a_body_is_its_own)
{
    Stage stage = load_text(
        (Text){.shapes = CUBE,
               .nodes = "{'translation':[0,10,0]," QUARTER_TURN_Z ",'children':[1,3]," PHYSICS(
                   FLOATING) "},"
                             "{'translation':[5,0,0],'children':[2]," PHYSICS(
                                 MOVING) "},"
                                         "{'translation':[0,2,0]," PHYSICS(COLLIDER(0)) "},"
                                                                                        "{" PHYSICS(COLLIDER(0)) "}"});
    const cairn_gltf_contents contents = cairn_gltf_get_contents(stage.gltf);
    assert_int_equal(contents.body_count, 2);
    assert_int_equal(contents.bodies[0].part_nodes[0], 3);
    assert_int_equal(contents.bodies[1].part_nodes[0], 2);
    assert_xyz(state_of(&stage, 1).center_of_mass, -2, 15, 0, 1e-5);
    run_steps(&stage, 30);
    assert_near(state_of(&stage, 0).position.y, 10, 1e-6);
    assert_near(state_of(&stage, 1).position.y, 15 - 9.81 / 8, 0.03);
    stage_close(&stage);
}

TEST(stated_mass_properties_replace_only_themselves)
{
    Stage stage = load_text((Text){
        .shapes = CUBE,
        .nodes = "{'scale':[2,2,2]," PHYSICS("'motion':{'mass':3,'centerOfMass':[0.1,0,0]}," COLLIDER(
            0)) "},"
                "{" PHYSICS("'motion':{'inertiaDiagonal':[1,2,2.5],'inertiaOrientation':[0,0.6,0,0.8]}," COLLIDER(
                    0)) "},"
                        "{" PHYSICS("'motion':{'mass':5}") "},"
                                                           "{" PHYSICS("'motion':{'mass':0}," COLLIDER(0)) "}"});
    assert_near(info_of(&stage, 0).mass.mass, 3, 1e-5);
    assert_xyz(info_of(&stage, 0).mass.center, 0.2, 0, 0, 1e-6);
    assert_xyz(info_of(&stage, 0).mass.inertia, 2, 2, 2, 1e-5);
    assert_near(info_of(&stage, 1).mass.mass, 1000, 1e-2);
    assert_xyz(info_of(&stage, 1).mass.inertia, 1, 2, 2.5, 1e-5);
    assert_xyz(info_of(&stage, 1).mass.inertia_axes, 0, 0.6, 0, 1e-6);
    assert_xyz(info_of(&stage, 2).mass.inertia, 0.02, 0.02, 0.02, 1e-6);
    assert_near(info_of(&stage, 3).mass.mass, 0, 0);
    assert_xyz(info_of(&stage, 3).mass.inertia, 0, 0, 0, 0);
    stage_close(&stage);
}

TEST(multiplied_friction_gives_the_coulomb_distance)
{
    Stage stage = load_text((Text){
        .shapes = "{'type':'plane'}," CUBE,
        .physics = "'physicsMaterials':[{'dynamicFriction':0.5,'staticFriction':0.5,'frictionCombine':'multiply'}]",
        .nodes = "{" PHYSICS(COLLIDER(0)) "},{'translation':[0,0.5,0]," PHYSICS(
            "'motion':{'linearVelocity':[3,0,0]},'collider':{'geometry':{'shape':1},'physicsMaterial':0}") "}"});
    run_steps(&stage, 120);
    assert_near(state_of(&stage, 1).position.x, 3 * 3 / (2 * 0.5 * 0.6 * 9.81), 0.03);
    assert_int_equal(info_of(&stage, 1).material.id, 0);
    stage_close(&stage);
}

TEST(a_collider_with_no_filter_is_in_every_system)
{
    Stage stage =
        load_text((Text){.shapes = CUBE,
                         .physics = "'collisionFilters':[{'collisionSystems':['a','b'],'collideWithSystems':['c']}]",
                         .nodes = "{" PHYSICS(COLLIDER(0)) "},{'translation':[0,1,0]," PHYSICS(
                             MOVING ",'collider':{'geometry':{'shape':0},'collisionFilter':0}") "}"});
    run_steps(&stage, 60);
    assert_near(state_of(&stage, 1).position.y, 1, 0.005);
    stage_close(&stage);
}

static void reload(cairn_world *world)
{
    static char file[1 << 15];
    size_t size;
    assert_int_equal(cairn_world_save(world, file, sizeof file, &size), CAIRN_OK);
    assert_int_equal(cairn_world_name_categories(world, UINT64_MAX, ""), CAIRN_OK);
    assert_int_equal(cairn_world_load(world, file, size), CAIRN_OK);
}

#define FILTERED_CUBE(filter) "'collider':{'geometry':{'shape':0},'collisionFilter':" #filter "}"

TEST(a_collision_system_means_the_same_in_every_file_of_a_world)
{
    Stage stage = load_text((Text){.shapes = CUBE,
                                   .physics = "'collisionFilters':[{'collisionSystems':['floor']}]",
                                   .nodes = "{'scale':[9,1,9]," PHYSICS(FILTERED_CUBE(0)) "}"});
    reload(stage.world);
    try_text(&stage,
             (Text){.shapes = CUBE,
                    .physics = "'collisionFilters':[{'collideWithSystems':['glass']},{'collideWithSystems':['floor']}]",
                    .nodes = "{'translation':[-2,1,0]," PHYSICS(MOVING "," FILTERED_CUBE(
                        0)) "},"
                            "{'translation':[2,1,0]," PHYSICS(MOVING "," FILTERED_CUBE(1)) "}"},
             NULL);
    run_steps(&stage, 60);
    assert_below(state_of(&stage, 0).position.y, -3);
    assert_near(state_of(&stage, 1).position.y, 1, 0.005);
    stage_close(&stage);
}

#define TRIGGER "'trigger':{'geometry':{'shape':0}}"

TEST(a_compound_trigger_is_entered_and_left_once)
{
    Stage stage = load_text(
        (Text){.shapes = CUBE "," BALL,
               .nodes = "{'children':[1,2]," PHYSICS(
                   "'trigger':{'nodes':[1,2]}") "},"
                                                "{" PHYSICS(TRIGGER) "},"
                                                                     "{'translation':[0,-1.5,0]," PHYSICS(
                                                                         TRIGGER) "},"
                                                                                  "{'translation':[0,2,0]," PHYSICS(
                                                                                      MOVING "," COLLIDER(1)) "}"});
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).body_count, 2);
    uint32_t entries = 0, exits = 0;
    for (int step = 0; step < 90; step++) {
        run_steps(&stage, 1);
        entries += count_events(&stage, CAIRN_EVENT_SENSOR_ENTER, 0);
        if (count_events(&stage, CAIRN_EVENT_SENSOR_LEAVE, 0) && ++exits)
            assert_below(state_of(&stage, 3).position.y, -2.5);
    }
    assert_int_equal(entries, 1);
    assert_int_equal(exits, 1);
    assert_near(state_of(&stage, 3).velocity.y, -9.81 * 1.5, 1e-3);
    stage_close(&stage);
}

TEST(a_trigger_on_a_body_adds_no_mass_and_no_support)
{
    Stage stage = load_text((Text){.shapes = CUBE ",{'type':'plane'}",
                                   .nodes = "{'translation':[0,3,0],'children':[1]," PHYSICS(MOVING "," COLLIDER(
                                       0)) "},"
                                           "{'translation':[0,-2,0]," PHYSICS(TRIGGER) "},"
                                                                                       "{" PHYSICS(COLLIDER(1)) "}"});
    assert_near(info_of(&stage, 0).mass.mass, 1000, 1e-2);
    run_steps(&stage, 90);
    assert_near(state_of(&stage, 0).position.y, 0.5, 0.005);
    stage_close(&stage);
}

TEST(only_the_default_scene_is_loaded_and_its_animations_are_counted)
{
    Stage stage = load_text((Text){
        .shapes = CUBE,
        .nodes = "{" PHYSICS(COLLIDER(0)) "},{'children':[2]},{'name':'door'," PHYSICS("'collider':{'shape':0}") "}",
        .rest = "'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1]}],"
                "'animations':[{'channels':[{'target':{'node':1,'path':'rotation'}}]}]"});
    const cairn_gltf_contents contents = cairn_gltf_get_contents(stage.gltf);
    assert_int_equal(contents.body_count, 1);
    assert_int_equal(info_of(&stage, 2).user_data, 2);
    assert_int_equal(contents.animated_nodes, 1);
    assert_string_equal(cairn_gltf_get_node_name(stage.gltf, 2), "door");
    assert_string_equal(cairn_gltf_get_node_name(stage.gltf, 3), "");
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_stops_bodies_within_its_bounds_and_from_its_sides),
        cmocka_unit_test(an_unbounded_plane_is_a_half_space),
        cmocka_unit_test(scale_keeps_a_shape_or_makes_it_a_hull),
        cmocka_unit_test(any_chain_of_transforms_puts_the_corners_where_they_belong),
        cmocka_unit_test(a_scale_of_zero_turns_a_collider_off),
        cmocka_unit_test(a_body_inside_a_body_is_its_own),
        cmocka_unit_test(stated_mass_properties_replace_only_themselves),
        cmocka_unit_test(multiplied_friction_gives_the_coulomb_distance),
        cmocka_unit_test(a_collider_with_no_filter_is_in_every_system),
        cmocka_unit_test(a_collision_system_means_the_same_in_every_file_of_a_world),
        cmocka_unit_test(a_compound_trigger_is_entered_and_left_once),
        cmocka_unit_test(a_trigger_on_a_body_adds_no_mass_and_no_support),
        cmocka_unit_test(only_the_default_scene_is_loaded_and_its_animations_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
