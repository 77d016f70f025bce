// Documents that are wrong or too large: each gets its place and its cause, and leaves the world as it was.
#include "tests/gltf/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT "/extensions/KHR_physics_rigid_bodies"
#define BODY "{" PHYSICS(MOVING "," COLLIDER(0)) "}"
#define JOINED BODY ",{" PHYSICS("'joint':{'connectedNode':0,'joint':0}") "}"
#define WITH(key) "{" PHYSICS("'collider':{'geometry':{'shape':0},'" key "':0}") "}"
#define LIMITS(limits) "'physicsJoints':[{'limits':[" limits "]}]"

typedef struct Refusal {
    cairn_status status;
    const char *place, *cause;
    const char *nodes, *physics, *shapes, *rest;
} Refusal;

#define BAD CAIRN_ERROR_BAD_DATA

static const Refusal refusals[] = {
    {BAD, "", "no physics", .nodes = "{'name':'only a picture'}"},
    {BAD, "/nodes/1: ", "must be an object", .nodes = BODY ",null"},
    {BAD, "/children: ", "cycle", .nodes = BODY ",{'children':[2]},{'children':[1,3]},{}"},
    {BAD, "/nodes/0/children: ", "cycle", .nodes = "{'children':[0]}"},
    {BAD, "/nodes/2/children/0: ", "already a child", .nodes = BODY ",{'children':[0]},{'children':[0]}"},
    {BAD, "/nodes/0/children/1: ", "index 2 is out of range", .nodes = "{'children':[1,2]}," BODY},
    {BAD, "/nodes/0/children/0: ", "whole number", .nodes = "{'children':[0.5]}"},
    {BAD, "/nodes/1/rotation: ", "unit quaternion", .nodes = BODY ",{'rotation':[0,0,0,0]}"},
    {BAD, "/nodes/0/translation: ", "3 numbers", .nodes = "{'translation':[1,'2',3]}"},
    {BAD, "/nodes/0/matrix: ", "column-major", .nodes = "{'matrix':[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}"},
    {BAD, "/scene: ", "out of range", .nodes = BODY, .rest = "'scene':1,'scenes':[{}]"},
    {BAD, "/nodes/0" AT "/collider/geometry/shape: ", "out of range", .nodes = "{" PHYSICS(COLLIDER(1)) "}"},
    {BAD, AT "/collider/geometry: ", "is missing", .nodes = "{" PHYSICS("'collider':{}") "}"},
    {BAD, AT "/collider/geometry: ", "exactly one",
     .nodes = "{" PHYSICS("'collider':{'geometry':{'shape':0,'node':0}}") "}"},
    {BAD, "/nodes/1" AT "/motion/mass: ", "negative", .nodes = BODY ",{" PHYSICS("'motion':{'mass':-1}") "}"},
    {BAD, AT "/motion/isKinematic: ", "true or false", .nodes = "{" PHYSICS("'motion':{'isKinematic':1}") "}"},
    {BAD, AT "/trigger/nodes/0: ", "descendant", .nodes = BODY ",{" PHYSICS("'trigger':{'nodes':[0]}") "}"},
    {BAD, "/shapes/0/sphere/radius: ", "above 0", .nodes = BODY, .shapes = "{'type':'sphere','sphere':{'radius':0}}"},
    {BAD, "/shapes/0/cylinder: ", "both be 0", .nodes = BODY,
     .shapes = "{'type':'cylinder','cylinder':{'radiusTop':0,'radiusBottom':0}}"},
    {BAD, "/collisionFilters/0: ", "both", .nodes = WITH("collisionFilter"),
     .physics = "'collisionFilters':[{'collideWithSystems':['a'],'notCollideWithSystems':['b']}]"},
    {BAD, "/physicsJoints/0/limits/0: ", "above max", .nodes = JOINED,
     .physics = LIMITS("{'linearAxes':[0],'min':1,'max':0}")},
    {BAD, "/limits/0/linearAxes/1: ", "out of range", .nodes = JOINED, .physics = LIMITS("{'linearAxes':[0,3]}")},
    {BAD, "/limits/0: ", "exactly one", .nodes = JOINED, .physics = LIMITS("{}")},
    {BAD, "/drives/0/mode: ", "is missing", .nodes = JOINED,
     .physics = "'physicsJoints':[{'drives':[{'type':'linear'}]}]"},
    {BAD, "/nodes/2" AT "/joint/joint: ", "out of range", .physics = LIMITS(""),
     .nodes = JOINED ",{" PHYSICS("'joint':{'connectedNode':0,'joint':1}") "}"},
    {CAIRN_ERROR_INVALID, "/joint/connectedNode: ", "same body", .physics = LIMITS(""),
     .nodes = "{" PHYSICS(MOVING ",'joint':{'connectedNode':0,'joint':0}") "}"},
    {CAIRN_ERROR_INVALID, "/nodes/0: ", "", .nodes = BODY, .shapes = "{'type':'plane'}"},
    {CAIRN_ERROR_OUT_OF_RANGE, "/nodes/1: ", "position",
     .nodes = BODY ",{'translation':[1e9,0,0]," PHYSICS(MOVING) "}"},
    {CAIRN_ERROR_OUT_OF_RANGE, "/restitution: ", "above 1", .nodes = WITH("physicsMaterial"),
     .physics = "'physicsMaterials':[{'restitution':1.5}]"},
    {CAIRN_ERROR_UNSUPPORTED, "/shapes/0/type: ", "\"to?rus\"", .nodes = BODY, .shapes = "{'type':'to\\nrus'}"},
    {CAIRN_ERROR_UNSUPPORTED, "/frictionCombine: ", "\"sum\"", .nodes = WITH("physicsMaterial"),
     .physics = "'physicsMaterials':[{'frictionCombine':'sum'}]"},
    {CAIRN_ERROR_UNSUPPORTED, "/extensionsUsed/0: ", "MSFT_physics", .nodes = BODY,
     .rest = "'extensionsUsed':['MSFT_physics']"},
    {CAIRN_ERROR_UNSUPPORTED, "/extensionsUsed/0: ", "KHR_rigid_bodies", .nodes = BODY,
     .rest = "'extensionsUsed':['KHR_rigid_bodies']"},
};

static Stage falling_cube(void)
{
    return load_text((Text){.shapes = CUBE, .nodes = BODY});
}

TEST(a_refusal_names_its_place_and_leaves_the_world_as_it_was)
{
    Stage stage = falling_cube(), untouched = falling_cube();
    for (const Refusal *refusal = refusals; refusal < refusals + sizeof refusals / sizeof *refusals; refusal++) {
        const char *shapes = refusal->shapes ? refusal->shapes : CUBE;
        try_text(&stage,
                 (Text){.shapes = shapes, .physics = refusal->physics, .nodes = refusal->nodes, .rest = refusal->rest},
                 NULL);
        assert_refused(&stage, refusal->status, refusal->place, refusal->cause);
        cairn_stats stats;
        assert_int_equal(cairn_world_get_stats(stage.world, &stats), CAIRN_OK);
        assert_int_equal(stats.bodies, 1);
        assert_int_equal(stats.joints, 0);
        run_steps(&stage, 1);
        run_steps(&untouched, 1);
        assert_int_equal(world_hash(&stage), world_hash(&untouched));
    }
    stage_close(&stage);
    stage_close(&untouched);
}

TEST(a_world_that_runs_out_of_memory_keeps_none_of_the_scene)
{
    enum { COUNT = 500 };
    char *nodes = calloc(COUNT, sizeof BODY + 1);
    for (int i = 0, used = 0; i < COUNT; i++)
        used += sprintf(nodes + used, "%s" BODY, i ? "," : "");
    Stage stage = stage_open();
    cairn_memory memory;
    assert_int_equal(cairn_world_get_memory(stage.world, &memory), CAIRN_OK);
    assert_int_equal(cairn_world_set_memory_budget(stage.world, memory.used_bytes + 40000), CAIRN_OK);
    try_text(&stage, (Text){.shapes = CUBE, .nodes = nodes}, NULL);
    assert_refused(&stage, CAIRN_ERROR_OUT_OF_MEMORY, "/nodes/", "");
    uint32_t count;
    assert_int_equal(cairn_world_get_bodies(stage.world, NULL, 0, &count), CAIRN_OK);
    assert_int_equal(count, 0);
    stage_close(&stage);
    free(nodes);
}

TEST(a_refused_file_leaves_its_collision_systems_no_bits)
{
    Stage stage = stage_open();
    const char *physics = "'collisionFilters':[{'collisionSystems':['a',7]}]";
    try_text(&stage, (Text){.shapes = CUBE, .physics = physics, .nodes = WITH("collisionFilter")}, NULL);
    assert_refused(&stage, BAD, "/collisionSystems: ", "strings");
    uint64_t unnamed;
    assert_int_equal(cairn_world_get_categories(stage.world, "", &unnamed), CAIRN_OK);
    assert_true(unnamed == UINT64_MAX);
    stage_close(&stage);
}

TEST(sixty_four_collision_systems_fit_and_no_more)
{
    Stage stage = stage_open();
    for (int count = 64; count <= 65; count++) {
        char physics[1024];
        int used = sprintf(physics, "'collisionFilters':[{'collideWithSystems':['s0'],'collisionSystems':['s0'");
        for (int i = 1; i < count; i++)
            used += sprintf(physics + used, ",'s%d'", i);
        sprintf(physics + used, "]}]");
        try_text(&stage, (Text){.shapes = CUBE, .physics = physics, .nodes = WITH("collisionFilter")}, NULL);
        if (count == 64)
            assert_true(info_of(&stage, 0).filter.category == UINT64_MAX && info_of(&stage, 0).filter.mask == 1);
    }
    assert_refused(&stage, CAIRN_ERROR_OUT_OF_RANGE, "/collisionSystems/64: ", "\"s64\"");
    stage_close(&stage);
}

TEST(each_limit_admits_its_value_and_refuses_one_more)
{
    const Text text = {.shapes = BALL,
                       .nodes = "{'children':[1],'name':'[[[[,,,\\\"'},{'scale':[1,2,3],'children':[2]}," BODY};
    char *json = compose(text);
    const cairn_gltf_limits exact = {strlen(json), strlen(json), 29, 7, 3, 3, 256};
    free(json);
    Stage stage = stage_open();
    cairn_gltf_def def = cairn_gltf_defaults();
    for (int lowered = 0; lowered <= 7; lowered++) {
        def.limits = exact;
        def.limits.file_bytes -= lowered == 1;
        def.limits.json_bytes -= lowered == 2;
        def.limits.json_values -= lowered == 3;
        def.limits.json_depth -= lowered == 4;
        def.limits.nodes -= lowered == 5;
        def.limits.node_depth -= lowered == 6;
        def.limits.mesh_elements -= lowered == 7;
        try_text(&stage, text, &def);
        if (lowered)
            assert_refused(&stage, CAIRN_ERROR_OUT_OF_RANGE, "", "than the limit of");
        else
            assert_string_equal(stage.error.message, "");
    }
    stage_close(&stage);
}

TEST(bytes_that_are_no_gltf_say_what_they_are)
{
    const struct {
        const char *bytes;
        size_t size;
        const char *cause;
    } cases[] = {{" \n", 2, "empty"},
                 {"solid cube", 10, "not a glTF"},
                 {"\xFF\xFE{\0}\0", 6, "UTF-16"},
                 {"version https://git-lfs", 23, "Git LFS"},
                 {"{}", 2, "/asset: "},
                 {"{\n\"asset\":", 10, "line 2, column 8: truncated"},
                 {"{\"asset\":{},}", 13, "line 1, column 13: invalid"},
                 {"glTF\2\0\0", 7, "truncated"},
                 {"glTF\2\0\0\0\xFF\0\0\0", 12, "promises 255 bytes"},
                 {"glTF\2\0\0\0\x14\0\0\0\4\0\0\0JSON", 20, "byte 12: truncated"}};
    Stage stage = stage_open();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stage.status =
            cairn_gltf_load_memory(stage.world, cases[i].bytes, cases[i].size, NULL, NULL, &stage.gltf, &stage.error);
        assert_refused(&stage, BAD, "", cases[i].cause);
    }
    stage_close(&stage);
}

TEST(wrong_arguments_are_named_errors)
{
    Stage stage = stage_open();
    assert_int_equal(cairn_gltf_load(NULL, "a.gltf", NULL, NULL, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_gltf_load(stage.world, NULL, NULL, NULL, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_gltf_load_memory(stage.world, NULL, 9, NULL, NULL, NULL, NULL), CAIRN_ERROR_NULL);
    cairn_gltf_def def = cairn_gltf_defaults();
    def.density = NAN;
    try_text(&stage, (Text){.shapes = CUBE, .nodes = BODY}, &def);
    assert_refused(&stage, CAIRN_ERROR_NOT_FINITE, "def.density", "");
    try_text(&stage, (Text){.shapes = CUBE, .nodes = BODY}, &(cairn_gltf_def){.density = 1});
    assert_refused(&stage, CAIRN_ERROR_OUT_OF_RANGE, "def.max_hull_vertices", "");
    assert_int_equal(cairn_gltf_get_contents(NULL).body_count, 0);
    assert_string_equal(cairn_gltf_get_node_name(NULL, 0), "");
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_names_its_place_and_leaves_the_world_as_it_was),
        cmocka_unit_test(a_world_that_runs_out_of_memory_keeps_none_of_the_scene),
        cmocka_unit_test(a_refused_file_leaves_its_collision_systems_no_bits),
        cmocka_unit_test(sixty_four_collision_systems_fit_and_no_more),
        cmocka_unit_test(each_limit_admits_its_value_and_refuses_one_more),
        cmocka_unit_test(bytes_that_are_no_gltf_say_what_they_are),
        cmocka_unit_test(wrong_arguments_are_named_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
