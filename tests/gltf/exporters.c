// What exporters really write, and one scene written in several ways.
#include "tests/gltf/fixture.h"

#include <stdio.h>
#include <string.h>

#define CONE "{'type':'cylinder','cylinder':{'height':2,'radiusBottom':1,'radiusTop':0}}"

TEST(a_ball_rests_on_a_shape_of_no_thickness)
{
    const struct {
        const char *shape, *scale;
    } cases[] = {{"{'type':'box','box':{'size':[2,0,2]}}", "10,10,10"},
                 {"{'type':'box','box':{'size':[2,1.7e-7,2]}}", "1,1,1"},
                 {CUBE, "5,0,5"},
                 {"{'type':'cylinder','cylinder':{'height':0,'radiusTop':2,'radiusBottom':2}}", "1,1,1"},
                 {"{'type':'cylinder','cylinder':{'height':0,'radiusTop':0,'radiusBottom':2}}", "1,1,1"},
                 {"{'type':'cylinder','cylinder':{'height':0,'radiusTop':2,'radiusBottom':2}}", "1,1,3"},
                 {"{'type':'cylinder'}", "8,0,8"},
                 {BALL, "4,0,4"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char shapes[256], nodes[512];
        snprintf(shapes, sizeof shapes, "%s," BALL, cases[i].shape);
        snprintf(
            nodes, sizeof nodes,
            "{'scale':[%s]," PHYSICS(COLLIDER(0)) "},{'translation':[0.3,9,0]," PHYSICS(MOVING "," COLLIDER(1)) "}",
            cases[i].scale);
        Stage stage = load_text((Text){.shapes = shapes, .nodes = nodes});
        run_steps(&stage, 150);
        assert_xyz(state_of(&stage, 1).position, 0.3, 0.5, 0, 0.005);
        stage_close(&stage);
    }
}

TEST(a_sheet_of_no_thickness_lands_flat)
{
    Stage stage = load_text((Text){
        .shapes = "{'type':'plane'},{'type':'box','box':{'size':[2,0,2]}}",
        .nodes = "{" PHYSICS(COLLIDER(0)) "},"
                                          "{'translation':[0,1,0]," PHYSICS("'motion':{'mass':1}," COLLIDER(1)) "}"});
    assert_near(info_of(&stage, 1).mass.inertia.y, 2.0 / 3, 1e-4);
    run_steps(&stage, 90);
    assert_xyz(state_of(&stage, 1).position, 0, 0, 0, 0.005);
    stage_close(&stage);
}

TEST(a_capsule_of_negative_height_is_a_sphere)
{
    Stage stage =
        load_text((Text){.shapes = "{'type':'capsule','capsule':{'height':-0.75,'radiusTop':1.5,'radiusBottom':1.5}}",
                         .nodes = "{'scale':[2,2,2]," PHYSICS(MOVING "," COLLIDER(0)) "}"});
    assert_int_equal(shape_of(&stage, 0).kind, CAIRN_SHAPE_SPHERE);
    assert_xyz(shape_of(&stage, 0).upper, 3, 3, 3, 1e-6);
    stage_close(&stage);
}

// A turn and a scale of these signs, as members of a node or as its matrix.
static void write_transform(char text[256], cairn_quat q, cairn_vec3 s, bool as_matrix)
{
    const cairn_vec3 x = rotated(q, (cairn_vec3){s.x, 0, 0}), y = rotated(q, (cairn_vec3){0, s.y, 0}),
                     z = rotated(q, (cairn_vec3){0, 0, s.z});
    if (as_matrix)
        snprintf(text, 256, "'matrix':[%.9g,%.9g,%.9g,0,%.9g,%.9g,%.9g,0,%.9g,%.9g,%.9g,0,0,0,0,1]", x.x, x.y, x.z, y.x,
                 y.y, y.z, z.x, z.y, z.z);
    else
        snprintf(text, 256, "'rotation':[%.9g,%.9g,%.9g,%.9g],'scale':[%g,%g,%g]", q.x, q.y, q.z, q.w, s.x, s.y, s.z);
}

static const cairn_quat tilted = {0.2f, -0.4f, 0.4f, 0.8f};

static cairn_vec3 signs_of(int bits)
{
    return (cairn_vec3){bits & 1 ? -1 : 1, bits & 2 ? -1 : 1, bits & 4 ? -1 : 1};
}

static cairn_vec3 mapped(cairn_vec3 signs, float x, float y, float z)
{
    return rotated(tilted, (cairn_vec3){signs.x * x, signs.y * y, signs.z * z});
}

#define assert_same(actual, expected, tolerance) assert_xyz(actual, (expected).x, (expected).y, (expected).z, tolerance)

TEST(velocities_follow_mirrors_however_they_are_written)
{
    for (int i = 0; i < 16; i++) {
        const cairn_vec3 s = signs_of(i);
        char transform[256], nodes[512];
        write_transform(transform, tilted, s, i & 8);
        snprintf(nodes, sizeof nodes,
                 "{%s,'children':[1]},{" PHYSICS("'motion':{'linearVelocity':[1,2,3],'angularVelocity':[4,5,6]}") "}",
                 transform);
        Stage stage = load_text((Text){.nodes = nodes});
        const float handedness = s.x * s.y * s.z;
        assert_same(state_of(&stage, 1).velocity, mapped(s, 1, 2, 3), 1e-4);
        assert_same(state_of(&stage, 1).angular_velocity, mapped(s, 4 * handedness, 5 * handedness, 6 * handedness),
                    1e-4);
        stage_close(&stage);
    }
}

// A cone's centre of mass is a quarter of the way up.
TEST(two_mirrors_turn_a_cone_as_the_same_matrix_does)
{
    for (int i = 0; i < 16; i++) {
        const cairn_vec3 s = signs_of(i);
        if (s.x * s.y * s.z < 0)
            continue;
        char transform[256], nodes[512];
        write_transform(transform, tilted, s, i & 8);
        snprintf(nodes, sizeof nodes, "{%s," PHYSICS(MOVING "," COLLIDER(0)) "}", transform);
        Stage stage = load_text((Text){.shapes = CONE, .nodes = nodes});
        assert_same(state_of(&stage, 0).center_of_mass, mapped(s, 0, -0.5f, 0), 1e-4);
        stage_close(&stage);
    }
}

#define SCREW                                                                                                          \
    "'physicsJoints':[{'limits':[{'linearAxes':[1,2],'min':0,'max':0},{'angularAxes':[1,2],'min':0,'max':0},"          \
    "{'linearAxes':[0],'min':-2,'max':0.5}],'drives':["                                                                \
    "{'type':'linear','mode':'acceleration','axis':0,'velocityTarget':1,'damping':100},"                               \
    "{'type':'angular','mode':'acceleration','axis':0,'velocityTarget':2,'damping':100}]}]"

TEST(a_mirrored_mechanism_moves_as_its_mirror_image)
{
    for (int i = 0; i < 16; i++) {
        const cairn_vec3 s = signs_of(i);
        char transform[256], nodes[768];
        write_transform(transform, tilted, s, i & 8);
        snprintf(nodes, sizeof nodes,
                 "{%s,'children':[1]," PHYSICS("'joint':{'connectedNode':1,'joint':0}") "},{" PHYSICS(
                     FLOATING "," COLLIDER(0)) "}",
                 transform);
        Stage stage = load_text((Text){.shapes = BALL, .physics = SCREW, .nodes = nodes});
        run_steps(&stage, 60);
        assert_same(state_of(&stage, 1).position, mapped(s, 0.5f, 0, 0), 0.005);
        assert_same(state_of(&stage, 1).angular_velocity, mapped(s, 2 * s.x * s.y * s.z, 0, 0), 0.01);
        stage_close(&stage);
    }
}

TEST(a_mirrored_body_that_is_welded_to_a_plain_frame_stays_put)
{
    const char *weld = "'physicsJoints':[{'limits':[{'linearAxes':[0,1,2],'max':0},{'angularAxes':[0,1,2],'max':0}]}]";
    for (int i = 0; i < 16; i++) {
        const cairn_vec3 s = signs_of(i);
        if (s.x * s.y * s.z > 0)
            continue;
        char plain[256], mirrored[256], nodes[1024];
        write_transform(plain, tilted, signs_of(0), false);
        write_transform(mirrored, tilted, s, i & 8);
        snprintf(nodes, sizeof nodes,
                 "{%s," PHYSICS("'joint':{'connectedNode':1,'joint':0}") "},{%s," PHYSICS(MOVING) "}", plain, mirrored);
        Stage stage = load_text((Text){.physics = weld, .nodes = nodes});
        const cairn_vec3 mark = {1, 2, 3}, before = rotated(state_of(&stage, 1).rotation, mark);
        run_steps(&stage, 20);
        assert_same(rotated(state_of(&stage, 1).rotation, mark), before, 1e-3);
        stage_close(&stage);
    }
}

#define POINTER(pointer) "'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" pointer "'}}"

TEST(an_animation_counts_however_it_names_its_target)
{
    const struct {
        const char *target;
        uint32_t count;
    } cases[] = {{"'node':0,'path':'scale'", 2},
                 {POINTER("/nodes/0/translation"), 2},
                 {POINTER("/nodes/1/rotation"), 1},
                 {POINTER("/nodes/2/extensions/KHR_physics_rigid_bodies/motion/mass"), 1},
                 {POINTER("/nodes/1/extensions/KHR_node_visibility/visible"), 0},
                 {POINTER("/materials/1/emissiveFactor"), 0},
                 {POINTER("/nodes/3/translation"), 0},
                 {POINTER("/nodes/-1/translation"), 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char rest[256];
        snprintf(rest, sizeof rest, "'animations':[{'channels':[{'target':{%s}}]}]", cases[i].target);
        Stage stage =
            load_text((Text){.nodes = "{'children':[1,2]},{" PHYSICS(MOVING) "},{" PHYSICS(MOVING) "}", .rest = rest});
        assert_int_equal(cairn_gltf_get_contents(stage.gltf).animated_nodes, cases[i].count);
        stage_close(&stage);
    }
}

TEST(a_later_version_loads_unless_it_is_the_least_that_will_do)
{
    Stage stage = stage_open();
    const char *node = "{" PHYSICS(MOVING) "}";
    try_text(&stage, (Text){.nodes = node, .asset = "'version':'2.9','minVersion':'2.0'"}, NULL);
    assert_int_equal(stage.status, CAIRN_OK);
    try_text(&stage, (Text){.nodes = node, .asset = "'version':'2.9','minVersion':'2.1'"}, NULL);
    assert_refused(&stage, CAIRN_ERROR_UNSUPPORTED, "/asset/minVersion: ", "2.1");
    stage_close(&stage);
}

TEST(a_message_names_the_node_in_plain_text)
{
    Stage stage = stage_open();
    try_text(&stage, (Text){.nodes = "{},{'name':'T\\u00fcr\\u001b[2J\\u009b\\u202e','scale':1}"}, NULL);
    assert_string_equal(stage.error.message,
                        "/nodes/1/scale: node \"T\xC3\xBCr?[2J?????\": must be an array of 3 numbers");
    try_text(&stage,
             (Text){.shapes = CUBE ",{'type':'sphere','sphere':{'radius':-1}}",
                    .nodes = "{'name':'Crate'," PHYSICS(COLLIDER(0)) "},{'name':'Ball'," PHYSICS(COLLIDER(1)) "}"},
             NULL);
    assert_refused(&stage, CAIRN_ERROR_BAD_DATA, "/shapes/1/sphere/radius: node \"Ball\": ", "above 0");
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_rests_on_a_shape_of_no_thickness),
        cmocka_unit_test(a_sheet_of_no_thickness_lands_flat),
        cmocka_unit_test(a_capsule_of_negative_height_is_a_sphere),
        cmocka_unit_test(velocities_follow_mirrors_however_they_are_written),
        cmocka_unit_test(two_mirrors_turn_a_cone_as_the_same_matrix_does),
        cmocka_unit_test(a_mirrored_mechanism_moves_as_its_mirror_image),
        cmocka_unit_test(a_mirrored_body_that_is_welded_to_a_plain_frame_stays_put),
        cmocka_unit_test(an_animation_counts_however_it_names_its_target),
        cmocka_unit_test(a_later_version_loads_unless_it_is_the_least_that_will_do),
        cmocka_unit_test(a_message_names_the_node_in_plain_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
