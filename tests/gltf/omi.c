// OMI's physics extensions, which Godot writes, where they differ from Khronos's.
#include "tests/gltf/fixture.h"

#include <stdio.h>
#include <string.h>

#define OMI(members) "'extensions':{'OMI_physics_body':{" members "}}"
#define JOINT_TO(node) "'extensions':{'OMI_physics_joint':{'joint':0,'connectedNode':" #node "}}"
#define SHAPES(items) "'OMI_physics_shape':{'shapes':[" items "]}"
#define SOLID(shape) "'collider':{'shape':" #shape "}"
#define DYNAMIC "'motion':{'type':'dynamic'}"
#define FLOOR "{'type':'box','box':{'size':[20,1,20]}}"

TEST(shapes_have_their_own_defaults_and_an_earlier_form)
{
    const struct {
        const char *shape;
        cairn_shape_kind kind;
        double radius, half_height;
    } cases[] = {
        {"'type':'capsule'", CAIRN_SHAPE_CAPSULE, 0.5, 1},
        {"'type':'cylinder','cylinder':{}", CAIRN_SHAPE_CYLINDER, 0.5, 1},
        {"'type':'capsule','capsule':{'height':3,'radiusTop':1,'radiusBottom':1}", CAIRN_SHAPE_CAPSULE, 1, 2.5},
        {"'type':'capsule','capsule':{'height':3,'radius':1}", CAIRN_SHAPE_CAPSULE, 1, 1.5},
        {"'type':'capsule','capsule':{'height':2,'radius':1}", CAIRN_SHAPE_SPHERE, 1, 1},
        {"'type':'cylinder','cylinder':{'height':3,'radius':1}", CAIRN_SHAPE_CYLINDER, 1, 1.5},
        {"'type':'box','size':[4,6,4]", CAIRN_SHAPE_BOX, 2, 3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char extensions[256];
        snprintf(extensions, sizeof extensions, SHAPES("{%s}"), cases[i].shape);
        Stage stage = load_text((Text){.extensions = extensions, .nodes = "{" OMI(SOLID(0)) "}"});
        assert_int_equal(shape_of(&stage, 0).kind, cases[i].kind);
        assert_xyz(shape_of(&stage, 0).upper, cases[i].radius, cases[i].half_height, cases[i].radius, 1e-6);
        stage_close(&stage);
    }
}

TEST(convex_and_trimesh_shapes_come_from_meshes)
{
    static const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0};
    Stage stage = load_text(
        (Text){.extensions = SHAPES("{'type':'convex','convex':{'mesh':0}},{'type':'trimesh','trimesh':{'mesh':0}}"),
               .nodes = "{" OMI(SOLID(0)) "},{" OMI(SOLID(1)) "}",
               .rest = "'buffers':[{'uri':'a','byteLength':72}],'bufferViews':[{'buffer':0,'byteLength':72}],"
                       "'accessors':[{'type':'VEC3','count':6,'componentType':5126,'bufferView':0}],"
                       "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]",
               .data = points,
               .data_size = sizeof points});
    assert_near(shape_of(&stage, 0).unit_mass.mass, 1.0 / 6, 1e-6);
    assert_int_equal(shape_of(&stage, 1).kind, CAIRN_SHAPE_MESH);
    assert_int_equal(shape_of(&stage, 1).triangle_count, 2);
    stage_close(&stage);
}

TEST(a_body_weighs_a_kilogram_at_its_origin_and_a_moment_of_zero_is_computed)
{
    Stage stage =
        load_text((Text){.extensions = SHAPES(CUBE),
                         .nodes = "{'children':[1]," OMI(DYNAMIC) "},{'translation':[0,0.25,0]," OMI(SOLID(
                             0)) "},"
                                 "{" OMI("'motion':{'type':'dynamic','mass':6,'inertiaDiagonal':[0,0,0]}," SOLID(
                                     0)) "},"
                                         "{" OMI("'motion':{'mass':6,'inertiaDiagonal':[0,1.5,0]}," SOLID(0)) "}"});
    assert_near(info_of(&stage, 0).mass.mass, 1, 0);
    assert_xyz(info_of(&stage, 0).mass.center, 0, 0, 0, 0);
    assert_xyz(info_of(&stage, 2).mass.inertia, 1, 1, 1, 1e-6);
    assert_xyz(info_of(&stage, 3).mass.inertia, 1, 1.5, 1, 1e-6);
    stage_close(&stage);
}

TEST(each_type_of_motion_is_that_type_of_body)
{
    Stage stage = load_text((Text){
        .extensions = SHAPES(CUBE),
        .nodes = "{'children':[1,2]," OMI(
            "'motion':{'type':'static','linearVelocity':[1,0,0]}") "},"
                                                                   "{" OMI(SOLID(0)) "},{'translation':[2,0,0]," OMI(SOLID(
                                                                       0)) "},"
                                                                           "{'rotation':[0,1,0,0]," OMI(
                                                                               "'motion':{'type':'kinematic','"
                                                                               "linearVelocity':[1,0,0]}") "},"
                                                                                                           "{'children'"
                                                                                                           ":[5]," OMI("'collider':{'shape':-1}") "},{" OMI(
                                                                                                               SOLID(
                                                                                                                   0)) "}"});
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).body_count, 3);
    assert_int_equal(info_of(&stage, 0).type, CAIRN_BODY_STATIC);
    assert_int_equal(shape_of(&stage, 0).part_count, 2);
    assert_int_equal(info_of(&stage, 3).type, CAIRN_BODY_KINEMATIC);
    assert_xyz(state_of(&stage, 3).velocity, 1, 0, 0, 0);
    assert_int_equal(info_of(&stage, 4).type, CAIRN_BODY_STATIC);
    stage_close(&stage);
}

TEST(a_trigger_with_no_shape_is_one_volume_of_those_below_it)
{
    Stage stage = load_text((Text){
        .extensions = SHAPES(CUBE "," BALL),
        .nodes = "{'children':[1,2]," OMI(
            "'trigger':{}") "},"
                            "{" OMI("'trigger':{'shape':0}") "},"
                                                             "{'translation':[0,-0.8,0]," OMI(
                                                                 "'trigger':{'shape':0,'nodes':[]}") "},"
                                                                                                     "{'translation':["
                                                                                                     "0,2,0]," OMI(
                                                                                                         DYNAMIC
                                                                                                         "," SOLID(
                                                                                                             1)) "}"});
    uint32_t entries = 0;
    for (int i = 0; i < 60; i++) {
        run_steps(&stage, 1);
        entries += count_events(&stage, CAIRN_EVENT_SENSOR_ENTER, 0);
    }
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).body_count, 2);
    assert_int_equal(entries, 1);
    assert_near(state_of(&stage, 3).velocity.y, -9.81, 1e-3);
    stage_close(&stage);
}

TEST(both_families_meet_in_one_file_each_with_its_own_lists)
{
    Stage stage = load_text((Text){
        .shapes = BALL,
        .physics = "'collisionFilters':[{'collisionSystems':['ghost']}]",
        .extensions = SHAPES(FLOOR) ",'OMI_physics_body':{'physicsMaterials':[{'dynamicFriction':0.25}],"
                                    "'collisionFilters':[{'collideWithSystems':[],'notCollideWithSystems':['ghost']}]}",
        .nodes = "{'children':[1]," OMI(
            "'collider':{'physicsMaterial':0,'collisionFilter':0}") "},"
                                                                    "{" OMI("'collider':{'shape':0,'collisionFilter':-"
                                                                            "1}") "},"
                                                                                  "{'translation':[0,2,0]," PHYSICS(
                                                                                      MOVING "," COLLIDER(
                                                                                          0)) "},"
                                                                                              "{'translation':[3,2,0]"
                                                                                              "," PHYSICS(
                                                                                                  MOVING
                                                                                                  ",'collider':{'"
                                                                                                  "geometry':{'shape':"
                                                                                                  "0},'collisionFilter'"
                                                                                                  ":0}") "}"});
    run_steps(&stage, 60);
    assert_near(info_of(&stage, 0).material.friction, 0.25, 0);
    assert_int_equal(info_of(&stage, 0).material.friction_combine, CAIRN_COMBINE_AVERAGE);
    assert_near(state_of(&stage, 2).position.y, 1, 0.005);
    assert_near(state_of(&stage, 3).velocity.y, -9.81, 1e-3);
    stage_close(&stage);
}

// A kilogram that hangs from the world, after three seconds.
static cairn_position hang(const char *joint, const char *asset)
{
    char extensions[512];
    snprintf(extensions, sizeof extensions, SHAPES(BALL) ",'OMI_physics_joint':{'physicsJoints':[{%s}]}", joint);
    Stage stage =
        load_text((Text){.asset = asset, .extensions = extensions, .nodes = "{" JOINT_TO(1) "},{" OMI(DYNAMIC) "}"});
    run_steps(&stage, 180);
    const cairn_position position = state_of(&stage, 1).position;
    stage_close(&stage);
    return position;
}

#define WELD(more) "'limits':[{'linearAxes':[0,1,2],'angularAxes':[0,1,2],'min':0,'max':0" more "}]"
#define LIFT(members) "'drives':[{'type':'linear','mode':'force','axis':1," members "}]"
#define GODOT "'version':'2.0','generator':'Godot Engine v4.4'"

TEST(a_kilogram_hangs_as_its_joint_says)
{
    const struct {
        const char *joint, *asset;
        double height;
    } cases[] = {{WELD(""), NULL, 0},
                 {WELD(",'stiffness':-1"), NULL, 0},
                 {WELD(",'stiffness':100,'damping':20"), NULL, -0.0981},
                 {WELD(",'stiffness':100,'damping':20"), GODOT, -0.0981},
                 {WELD(",'stiffness':0.3,'damping':1"), GODOT, 0},
                 {"'limits':[{'linearAxes':[0,1],'angularAxes':[],'min':-0.25,'max':2}]", NULL, -0.25},
                 {"'limits':[{'linearAxes':[0,1],'min':0,'max':2}]", NULL, -2},
                 {LIFT("'positionTarget':1,'stiffness':100,'damping':20,'maxForce':-1"), NULL, 1 - 0.0981},
                 {LIFT("'velocityTarget':0.5,'stiffness':1e6,'damping':1e6"), NULL, 1.5}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const cairn_position position = hang(cases[i].joint, cases[i].asset);
        assert_xyz(position, 0, cases[i].height, 0, 0.005);
    }
}

TEST(extensions_that_have_no_effect_are_named)
{
    Stage stage = load_text((Text){.extensions = "'OMI_physics_gravity':{'gravity':1.62}",
                                   .nodes = "{" OMI(DYNAMIC) "},{'extensions':{'OMI_vehicle_wheel':{},'OMI_seat':{}}}",
                                   .rest = "'extensionsUsed':['OMI_physics_body','OMI_physics_gravity']"});
    const cairn_gltf_contents contents = cairn_gltf_get_contents(stage.gltf);
    assert_int_equal(contents.ignored_extension_count, 2);
    assert_string_equal(contents.ignored_extensions[0], "OMI_physics_gravity");
    assert_string_equal(contents.ignored_extensions[1], "OMI_vehicle_wheel");
    stage_close(&stage);
}

TEST(what_cannot_be_read_is_refused_even_beside_other_physics)
{
    const struct {
        const char *node;
        cairn_status status;
        const char *place, *cause;
    } cases[] = {
        {OMI(SOLID(0)), CAIRN_ERROR_BAD_DATA, "OMI_physics_body/collider/shape: ", "OMI_physics_shape"},
        {OMI("'motion':{'type':'rigid'}"), CAIRN_ERROR_UNSUPPORTED, "/motion/type: ", "\"rigid\""},
        {OMI("'type':'rigid'"), CAIRN_ERROR_UNSUPPORTED, "OMI_physics_body/type: ", "older revision"},
        {"'extensions':{'OMI_physics_shape':{'shape':0}}", CAIRN_ERROR_UNSUPPORTED, "/shape: ", "older revision"},
        {"'extensions':{'OMI_collider':{}}", CAIRN_ERROR_UNSUPPORTED, "/nodes/1/extensions/OMI_collider: ", "older"},
        {"'extensions':{'MSFT_physics':{}}", CAIRN_ERROR_UNSUPPORTED, "/nodes/1/extensions/MSFT_physics: ", "older"},
        {JOINT_TO(0), CAIRN_ERROR_BAD_DATA, "OMI_physics_joint/joint: ", "out of range"}};
    Stage stage = stage_open();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char nodes[512];
        snprintf(nodes, sizeof nodes, "{" PHYSICS(MOVING "," COLLIDER(0)) "},{%s}", cases[i].node);
        try_text(&stage, (Text){.shapes = CUBE, .nodes = nodes}, NULL);
        assert_refused(&stage, cases[i].status, cases[i].place, cases[i].cause);
    }
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_have_their_own_defaults_and_an_earlier_form),
        cmocka_unit_test(convex_and_trimesh_shapes_come_from_meshes),
        cmocka_unit_test(a_body_weighs_a_kilogram_at_its_origin_and_a_moment_of_zero_is_computed),
        cmocka_unit_test(each_type_of_motion_is_that_type_of_body),
        cmocka_unit_test(a_trigger_with_no_shape_is_one_volume_of_those_below_it),
        cmocka_unit_test(both_families_meet_in_one_file_each_with_its_own_lists),
        cmocka_unit_test(a_kilogram_hangs_as_its_joint_says),
        cmocka_unit_test(extensions_that_have_no_effect_are_named),
        cmocka_unit_test(what_cannot_be_read_is_refused_even_beside_other_physics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
