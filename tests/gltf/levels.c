// Files with no physics, whose meshes become static colliders. Mesh 0 is a level square, 2 m wide, about the origin.
#include "tests/gltf/fixture.h"

#include <stdio.h>

typedef struct Data {
    float corners[4][3]; // accessor 0, a strip
    float moves[2][3];   // 1: of two instances
    float turns[2][4];   // 2
    float scales[2][3];  // 3
    float weights[4][4]; // 4: of bones 0 and 1
    uint8_t bones[4][4]; // 5
} Data;

static const Data data = {{{-1, 0, -1}, {-1, 0, 1}, {1, 0, -1}, {1, 0, 1}}, {{0, 1, 0}, {20, 2, 0}},
                          {{0, 0, 0, 1}, {0, 0.70710678f, 0, 0.70710678f}}, {{1, 1, 1}, {5, 1, 1}},
                          {{0.25f, 0.25f}, {2, 2}, {0.1f, 0.1f}, {1, 1}},   {{0, 1}, {0, 1}, {0, 1}, {0, 1}}};

#define ACCESSOR(type, count, component, offset)                                                                       \
    "{'bufferView':0,'type':'" #type "','count':" #count ",'componentType':" #component ",'byteOffset':" #offset "}"
#define SQUARE "'attributes':{'POSITION':0},'mode':5"

static void try_level(Stage *stage, const char *nodes, const char *more)
{
    char rest[2048];
    snprintf(
        rest, sizeof rest,
        "'buffers':[{'uri':'a','byteLength':208}],'bufferViews':[{'buffer':0,'byteLength':208}],'accessors':[%s,%s,"
        "%s,%s,%s,%s],'meshes':[{'primitives':[{" SQUARE ",'targets':[{'POSITION':0}]},{'attributes':{'NORMAL':0}}]},"
        "{'primitives':[{'attributes':{'POSITION':0},'mode':1}]},"
        "{'primitives':[{'attributes':{'POSITION':0,'WEIGHTS_0':4,'JOINTS_0':5},'mode':5}]}]%s",
        ACCESSOR(VEC3, 4, 5126, 0), ACCESSOR(VEC3, 2, 5126, 48), ACCESSOR(VEC4, 2, 5126, 72),
        ACCESSOR(VEC3, 2, 5126, 104), ACCESSOR(VEC4, 4, 5126, 128), ACCESSOR(VEC4, 4, 5121, 192), more);
    cairn_gltf_def def = cairn_gltf_defaults();
    def.mesh_colliders = true;
    try_text(stage, (Text){.shapes = BALL, .nodes = nodes, .rest = rest, .data = &data, .data_size = sizeof data},
             &def);
}

enum { NO_GROUND = -100 };

static double ground_at(const Stage *stage, double x, double z)
{
    assert_string_equal(stage->error.message, "");
    const cairn_query ray = cairn_query_ray((cairn_position){x, 100, z}, (cairn_vec3){0, -1, 0}, 200);
    cairn_hit hit;
    uint32_t count;
    assert_int_equal(cairn_world_query(stage->world, &ray, &hit, 1, &count), CAIRN_OK);
    return count ? hit.point.y : NO_GROUND;
}

TEST(each_mesh_of_the_scene_is_a_static_body_where_it_is_drawn)
{
    Stage stage = stage_open();
    try_level(&stage,
              "{'mesh':0,'translation':[0,1,0],'children':[1,2]},{'mesh':0,'translation':[10,1,0]},"
              "{'mesh':0,'translation':[0,2,10],'scale':[-3,1,1]},{'mesh':0,'translation':[0,9,0]}",
              ",'scenes':[{'nodes':[0]}]");
    assert_near(ground_at(&stage, 0.9, 0.5), 1, 1e-4);
    assert_near(ground_at(&stage, 10.9, 0.5), 2, 1e-4);
    assert_near(ground_at(&stage, 2.9, 10), 3, 1e-4);
    assert_near(ground_at(&stage, 1.1, 0), NO_GROUND, 0);
    const cairn_gltf_contents contents = cairn_gltf_get_contents(stage.gltf);
    assert_int_equal(contents.mesh_colliders, 3);
    assert_int_equal(contents.body_count, 3);
    assert_int_equal(contents.shape_count, 2);
    assert_int_equal(info_of(&stage, 1).type, CAIRN_BODY_STATIC);
    stage_close(&stage);
}

TEST(meshes_with_no_area_are_counted_and_left_out)
{
    Stage stage = stage_open();
    try_level(&stage, "{'mesh':1},{'mesh':0,'scale':[0,1,1]},{'mesh':0}", "");
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).body_count, 1);
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).skipped_meshes, 2);
    try_level(&stage, "{'mesh':1},{}", "");
    assert_refused(&stage, CAIRN_ERROR_BAD_DATA, "no physics", "no mesh with triangles");
    stage_close(&stage);
}

TEST(a_file_with_physics_keeps_its_meshes_for_show)
{
    Stage stage = stage_open();
    try_level(&stage, "{'mesh':0},{'translation':[5,0,0]," PHYSICS(COLLIDER(0)) "}", "");
    assert_near(ground_at(&stage, 0, 0.5), NO_GROUND, 0);
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).mesh_colliders, 0);
    stage_close(&stage);
}

TEST(every_instance_of_a_mesh_collides)
{
    Stage stage = stage_open();
    try_level(&stage,
              "{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
              "{'attributes':{'TRANSLATION':1,'ROTATION':2,'SCALE':3}}}}",
              "");
    assert_near(ground_at(&stage, 1.9, 0), 2, 1e-4);
    assert_near(ground_at(&stage, 40, 9.9), 4, 1e-4);
    assert_near(ground_at(&stage, 42.1, 0), NO_GROUND, 0);
    stage_close(&stage);
}

TEST(a_nodes_morph_weights_shape_only_its_own_collider)
{
    Stage stage = stage_open();
    try_level(&stage, "{'mesh':0,'weights':[2],'children':[1]},{'mesh':0,'translation':[10,0,0]}",
              ",'animations':[{'channels':[{'target':{'node':0,'path':'weights'}}]}]");
    assert_xyz(shape_of(&stage, 0).upper, 3, 0, 3, 1e-4);
    assert_xyz(shape_of(&stage, 1).upper, 1, 0, 1, 1e-4);
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).animated_nodes, 1);
    stage_close(&stage);
}

TEST(skin_weights_count_as_shares_wherever_the_bones_stand)
{
    Stage stage = stage_open();
    try_level(&stage, "{'mesh':2,'skin':0},{'translation':[50,2,0]},{'translation':[50,4,0]}",
              ",'skins':[{'joints':[1,2]}],'animations':[{'channels':[{'target':{'node':2,'path':'rotation'}}]}]");
    assert_near(ground_at(&stage, 50, 0.5), 3, 1e-4);
    assert_xyz(shape_of(&stage, 0).lower, 49, 3, -1, 1e-4);
    assert_xyz(shape_of(&stage, 0).upper, 51, 3, 1, 1e-4);
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).animated_nodes, 1);
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mesh_of_the_scene_is_a_static_body_where_it_is_drawn),
        cmocka_unit_test(meshes_with_no_area_are_counted_and_left_out),
        cmocka_unit_test(a_file_with_physics_keeps_its_meshes_for_show),
        cmocka_unit_test(every_instance_of_a_mesh_collides),
        cmocka_unit_test(a_nodes_morph_weights_shape_only_its_own_collider),
        cmocka_unit_test(skin_weights_count_as_shares_wherever_the_bones_stand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
