// Mesh colliders in every form that glTF allows. The mesh is the tetrahedron of the origin and the three unit points.
#include "tests/gltf/fixture.h"

#include <stdio.h>
#include <string.h>

typedef struct Data {
    float points[4][3];         // view 0
    uint8_t triangles[12];      // view 1
    float interleaved[4][5];    // view 2
    uint16_t strip_and_fan[14]; // view 3: a strip of 6, then fans of 5 and 3
    int16_t quantized[4][4];    // view 4
    uint8_t influences[4][8];   // view 5: four joints, then four weights
    float bad[4][3];            // view 6
} Data;

static const Data data = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                          {1, 2, 3, 0, 2, 1, 0, 1, 3, 0, 3, 2},
                          {{9, 0, 0, 0, 9}, {9, 1, 0, 0, 9}, {9, 0, 1, 0, 9}, {9, 0, 0, 1, 9}},
                          {0, 2, 1, 3, 0, 2, 0, 2, 1, 3, 2, 1, 2, 3},
                          {{0, 0, 0}, {32767, 0, 0}, {0, 32767, 0}, {0, 0, 32767}},
                          {{0, 0, 0, 0, 255}, {0, 0, 0, 0, 255}, {0, 1, 0, 0, 0, 255}, {0, 0, 0, 0, 255}},
                          {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}, {0, 0, 1}}};

#define VIEWS                                                                                                          \
    "'buffers':[{'uri':'data.bin','byteLength':280}],'bufferViews':[{'buffer':0,'byteLength':48},{'buffer':0,'"        \
    "byteOffset':48,'byteLength':12},{'buffer':0,'byteOffset':60,'byteLength':80,'byteStride':20},{'buffer':0,'"       \
    "byteOffset':140,'byteLength':28},{'buffer':0,'byteOffset':168,'byteLength':32,'byteStride':8},{'buffer':0,'"      \
    "byteOffset':200,'byteLength':32,'byteStride':8},{'buffer':0,'byteOffset':232,'byteLength':48},{'buffer':0,'"      \
    "byteOffset':240,'byteLength':48}]"
#define POINTS(members) "{'type':'VEC3','count':4,'componentType':5126," members "}"
#define PLAIN_POINTS POINTS("'bufferView':0")
#define TRIANGLES ",{'type':'SCALAR','count':12,'componentType':5121,'bufferView':1}"
#define INDEXED "'primitives':[{'attributes':{'POSITION':0},'indices':1}]"
#define MESH_BODY(geometry) PHYSICS(MOVING ",'collider':{'geometry':{" geometry "}}")

static void try_mesh(Stage *stage, const char *accessors, const char *mesh, const char *nodes, const char *more)
{
    char rest[2048];
    snprintf(rest, sizeof rest, VIEWS ",'accessors':[%s],'meshes':[{%s}]%s", accessors, mesh, more);
    nodes = nodes ? nodes : "{" MESH_BODY("'mesh':0") "}";
    try_text(stage, (Text){.nodes = nodes, .rest = rest, .data = &data, .data_size = sizeof data}, NULL);
}

// By the divergence theorem, so a triangle that is missing or wound the wrong way shows.
static double enclosed_volume(const Stage *stage)
{
    cairn_vec3 p[64];
    uint32_t count;
    assert_string_equal(stage->error.message, "");
    assert_int_equal(cairn_shape_get_triangles(stage->world, info_of(stage, 0).shape, p, 64, &count), CAIRN_OK);
    double volume = 0;
    for (uint32_t i = 0; i < count; i += 3) {
        const cairn_vec3 a = p[i], b = p[i + 1], c = p[i + 2];
        const double u[] = {b.x - a.x, b.y - a.y, b.z - a.z}, v[] = {c.x - a.x, c.y - a.y, c.z - a.z};
        volume += ((a.x + 1) * (u[1] * v[2] - u[2] * v[1]) + (a.y + 2) * (u[2] * v[0] - u[0] * v[2]) +
                   (a.z + 4) * (u[0] * v[1] - u[1] * v[0])) /
                  6;
    }
    return volume;
}

TEST(every_encoding_gives_the_same_solid)
{
    const struct {
        const char *accessors, *mesh;
    } cases[] = {{PLAIN_POINTS TRIANGLES, INDEXED},
                 {POINTS("'bufferView':2.0,'byteOffset':4e0") TRIANGLES, INDEXED},
                 {"{'type':'VEC3','count':4,'componentType':5122,'normalized':true,'bufferView':4}" TRIANGLES, INDEXED},
                 {POINTS("'sparse':{'count':3,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':0,"
                         "'byteOffset':12}}") TRIANGLES,
                  INDEXED},
                 {PLAIN_POINTS ",{'type':'SCALAR','count':6,'componentType':5123,'bufferView':3}",
                  "'primitives':[{'attributes':{'POSITION':0},'indices':1,'mode':5}]"},
                 {PLAIN_POINTS ",{'type':'SCALAR','count':5,'componentType':5123,'bufferView':3,'byteOffset':12},"
                               "{'type':'VEC3','count':3,'componentType':5126,'bufferView':0,'byteOffset':12}",
                  "'primitives':[{'attributes':{'POSITION':0},'indices':1,'mode':6},{'attributes':{'POSITION':2}},{'"
                  "attributes':{'POSITION':0},'mode':1}]"}};
    Stage stage = stage_open();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        try_mesh(&stage, cases[i].accessors, cases[i].mesh, NULL, "");
        assert_near(enclosed_volume(&stage), 1.0 / 6, 1e-6);
        assert_int_equal(shape_of(&stage, 0).kind, CAIRN_SHAPE_MESH);
        assert_int_equal(shape_of(&stage, 0).triangle_count, 4);
    }
    stage_close(&stage);
}

TEST(a_mirroring_scale_keeps_the_outside_out)
{
    Stage stage = stage_open();
    const char *nodes[] = {"{'scale':[-1,-0.05,-2.25]," MESH_BODY("'mesh':0") "}",
                           "{'scale':[-1,-0.05,-2.25]," MESH_BODY("'mesh':0,'convexHull':true") "}"};
    for (int convex = 0; convex < 2; convex++) {
        try_mesh(&stage, PLAIN_POINTS TRIANGLES, INDEXED, nodes[convex], "");
        assert_near(enclosed_volume(&stage), 0.05 * 2.25 / 6, 1e-6);
        assert_int_equal(shape_of(&stage, 0).kind, convex ? CAIRN_SHAPE_HULL : CAIRN_SHAPE_MESH);
        assert_xyz(shape_of(&stage, 0).lower, -1, -0.05, -2.25, 1e-5);
    }
    stage_close(&stage);
}

TEST(a_hull_rests_on_the_hull_of_a_flat_mesh)
{
    Stage stage = stage_open();
    try_mesh(&stage, PLAIN_POINTS TRIANGLES, INDEXED,
             "{'translation':[1,0.2,1]," MESH_BODY(
                 "'mesh':0,'convexHull':true") "},"
                                               "{'scale':[9,0,9]," PHYSICS(
                                                   "'collider':{'geometry':{'mesh':0,'convexHull':true}}") "}",
             "");
    assert_string_equal(stage.error.message, "");
    run_steps(&stage, 90);
    assert_xyz(state_of(&stage, 0).position, 1, 0, 1, 0.005);
    stage_close(&stage);
}

TEST(a_geometry_node_brings_its_descendants_but_not_its_own_transform)
{
    Stage stage = stage_open();
    try_mesh(&stage, PLAIN_POINTS TRIANGLES, INDEXED,
             "{" MESH_BODY("'node':1") "},{'mesh':0,'translation':[50,0,0],'scale':[0,0,0],'children':[2]},"
                                       "{'translation':[3,0,0],'children':[3]},{'mesh':0,'scale':[-2,2,2]}",
             "");
    assert_near(enclosed_volume(&stage), 9.0 / 6, 1e-5);
    assert_xyz(shape_of(&stage, 0).upper, 3, 2, 2, 1e-5);
    stage_close(&stage);
}

TEST(morph_targets_apply_at_their_weights)
{
    const char *mesh =
        "'weights':[1],'primitives':[{'attributes':{'POSITION':0},'indices':1,'targets':[{'POSITION':0}]}]";
    Stage stage = stage_open();
    try_mesh(&stage, PLAIN_POINTS TRIANGLES, mesh, NULL, "");
    assert_near(enclosed_volume(&stage), 8.0 / 6, 1e-5);
    try_mesh(&stage, PLAIN_POINTS TRIANGLES, mesh, "{'mesh':0,'weights':[2]," MESH_BODY("'node':0") "}", "");
    assert_near(enclosed_volume(&stage), 27.0 / 6, 1e-5);
    stage_close(&stage);
}

TEST(a_skinned_collider_follows_its_bones)
{
    Stage stage = stage_open();
    try_mesh(&stage,
             PLAIN_POINTS TRIANGLES
             ",{'type':'VEC4','count':4,'componentType':5121,'bufferView':5},"
             "{'type':'VEC4','count':4,'componentType':5121,'bufferView':5,'byteOffset':4,'normalized':true}",
             "'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':2,'WEIGHTS_0':3},'indices':1}]",
             "{'mesh':0,'skin':0,'translation':[7,0,0]," MESH_BODY(
                 "'node':0") "},{'translation':[7,0,0]},{'translation':[7,2,0]}",
             ",'skins':[{'joints':[1,2]}]");
    assert_near(enclosed_volume(&stage), 3.0 / 6, 1e-5);
    assert_xyz(shape_of(&stage, 0).upper, 1, 3, 1, 1e-5);
    stage_close(&stage);
}

TEST(colliders_of_one_mesh_and_scale_share_a_shape)
{
    Stage stage = stage_open();
    try_mesh(&stage, PLAIN_POINTS TRIANGLES, INDEXED,
             "{" MESH_BODY("'mesh':0") "},{'matrix':[0.6,0.8,0,0,-0.8,0.6,0,0,0,0,1,0,5,0,0,1]," MESH_BODY(
                 "'mesh':0") "},"
                             "{'scale':[2,2,2]," MESH_BODY("'mesh':0") "}",
             "");
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).shape_count, 2);
    assert_xyz(rotated(state_of(&stage, 1).rotation, (cairn_vec3){1, 0, 0}), 0.6, 0.8, 0, 1e-6);
    stage_close(&stage);
}

TEST(broken_geometry_is_refused_at_its_place)
{
    const struct {
        const char *accessors, *place, *cause;
    } cases[] = {
        {POINTS("'bufferView':0,'byteOffset':4") TRIANGLES, "/accessors/0: ", "past the 48 bytes"},
        {POINTS("'bufferView':7") TRIANGLES, "/bufferViews/7: ", "past the 280 bytes"},
        {POINTS("'bufferView':8") TRIANGLES, "/accessors/0/bufferView: ", "out of range"},
        {"{'type':'VEC2','count':4,'componentType':5126}" TRIANGLES, "/accessors/0/type: ", "VEC3"},
        {"{'type':'VEC3','count':4,'componentType':5124}" TRIANGLES, "/accessors/0/componentType: ", "5124"},
        {"{'type':'VEC3','count':3,'componentType':5126}" TRIANGLES, "/meshes/0/primitives/0/indices: ", "index 3"},
        {PLAIN_POINTS ",{'type':'SCALAR','count':11,'componentType':5121,'bufferView':1}",
         "/primitives/0: ", "11 corners"},
        {POINTS("'sparse':{'count':2,'indices':{'bufferView':1,'componentType':5123},'values':{'bufferView':0}}")
             TRIANGLES,
         "/accessors/0/sparse/indices: ", "out of range"}};
    Stage stage = stage_open();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        try_mesh(&stage, cases[i].accessors, INDEXED, NULL, "");
        assert_refused(&stage, CAIRN_ERROR_BAD_DATA, cases[i].place, cases[i].cause);
    }
    try_mesh(&stage, POINTS("'bufferView':6") TRIANGLES, INDEXED, NULL, "");
    assert_refused(&stage, CAIRN_ERROR_NOT_FINITE, "/accessors/0: ", "element 2");
    try_mesh(&stage, "{'type':'VEC3','count':4000000000,'componentType':5126}" TRIANGLES, INDEXED, NULL, "");
    assert_refused(&stage, CAIRN_ERROR_OUT_OF_RANGE, "/collider/geometry: ", "limit");
    stage_close(&stage);
}

TEST(unreadable_geometry_is_refused_only_when_a_collider_needs_it)
{
    const char *draco =
        "'primitives':[{'attributes':{'POSITION':0},'indices':1,'extensions':{'KHR_draco_mesh_compression':{}}}]";
    const char *required =
        ",'extensionsRequired':['KHR_draco_mesh_compression','VENDOR_packing','KHR_lights_punctual']";
    Stage stage = stage_open();
    try_mesh(&stage, POINTS("'name':''") TRIANGLES, draco, NULL, required);
    assert_non_null(strstr(stage.error.message, "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression"));
    try_mesh(&stage, POINTS("'bufferView':0,'extensions':{'VENDOR_packing':{}}") TRIANGLES, INDEXED, NULL, required);
    assert_refused(&stage, CAIRN_ERROR_UNSUPPORTED, "/accessors/0/extensions/VENDOR_packing", "not read");
    try_mesh(&stage, POINTS("'name':''") TRIANGLES, draco, "{'mesh':0," PHYSICS(MOVING) "}", required);
    assert_int_equal(stage.status, CAIRN_OK);
    try_mesh(&stage, PLAIN_POINTS TRIANGLES, draco, NULL, "");
    assert_near(enclosed_volume(&stage), 1.0 / 6, 1e-6);
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_solid),
        cmocka_unit_test(a_mirroring_scale_keeps_the_outside_out),
        cmocka_unit_test(a_hull_rests_on_the_hull_of_a_flat_mesh),
        cmocka_unit_test(a_geometry_node_brings_its_descendants_but_not_its_own_transform),
        cmocka_unit_test(morph_targets_apply_at_their_weights),
        cmocka_unit_test(a_skinned_collider_follows_its_bones),
        cmocka_unit_test(colliders_of_one_mesh_and_scale_share_a_shape),
        cmocka_unit_test(broken_geometry_is_refused_at_its_place),
        cmocka_unit_test(unreadable_geometry_is_refused_only_when_a_collider_needs_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
