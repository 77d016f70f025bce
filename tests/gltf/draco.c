// Meshes under Draco compression, encoded here.
#include "tests/gltf/draco_encoder.h"
#include "tests/gltf/hills.h"

#include <stdio.h>

enum { ROOM = 8192, TEXT_SIZE = 2048 };

typedef struct Packed {
    uint8_t bytes[ROOM];
    size_t size;
} Packed;

static Packed pack(bool edgebreaker)
{
    Hills hills;
    make_hills(&hills);
    Packed packed = {0};
    packed.size =
        encode_with_draco((PlainMesh){&hills.positions[0][0], hills.indices, CORNERS}, edgebreaker, packed.bytes, ROOM);
    assert_true(packed.size > 0);
    return packed;
}

// The accessors' counts are wrong, as they are in some files: those of the stream hold.
static const char *describe(char rest[TEXT_SIZE], size_t size, int position_id)
{
    snprintf(
        rest, TEXT_SIZE,
        "'extensionsRequired':['KHR_draco_mesh_compression'],'buffers':[{'uri':'a','byteLength':%d}],"
        "'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':[{'type':'VEC3','count':3,'componentType':5126},"
        "{'type':'VEC4','count':3,'componentType':5121},{'type':'VEC4','count':3,'componentType':5121,"
        "'normalized':true}],'skins':[{'joints':[1,2]}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
        "'JOINTS_0':1,'WEIGHTS_0':2},'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':"
        "{'POSITION':%d,'JOINTS_0':%d,'WEIGHTS_0':%d}}}}]}]",
        ROOM, size, position_id, JOINTS_ID, WEIGHTS_ID);
    return rest;
}

TEST(both_encodings_give_the_ground_to_within_their_quantisation)
{
    for (int edgebreaker = 0; edgebreaker < 2; edgebreaker++) {
        const Packed packed = pack(edgebreaker);
        char rest[TEXT_SIZE];
        Stage stage = stage_open();
        try_hills(&stage, describe(rest, packed.size, POSITION_ID), packed.bytes, ROOM);
        assert_hills(&stage, 2e-3);
        stage_close(&stage);
    }
}

TEST(bones_and_weights_come_from_the_stream_too)
{
    const Packed packed = pack(true);
    char rest[TEXT_SIZE];
    Stage stage =
        load_text((Text){.nodes = "{'mesh':0,'skin':0," PHYSICS(
                             "'collider':{'geometry':{'node':0}}") "},"
                                                                   "{'translation':[0,4,0]},{'translation':[0,-1,0]}",
                         .rest = describe(rest, packed.size, POSITION_ID),
                         .data = packed.bytes,
                         .data_size = ROOM});
    assert_hills(&stage, 2e-3); // a fifth of 4 m up, and four fifths of 1 m down
    stage_close(&stage);
}

TEST(a_stream_that_cannot_be_used_says_why)
{
    const char *place = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
    const Packed packed = pack(true);
    char rest[TEXT_SIZE];
    Stage stage = stage_open();
    try_hills(&stage, describe(rest, packed.size / 2, POSITION_ID), packed.bytes, ROOM);
    assert_refused(&stage, CAIRN_ERROR_BAD_DATA, place, "node \"Hills\": the Draco data is corrupt");
    try_hills(&stage, describe(rest, packed.size, WEIGHTS_ID), packed.bytes, ROOM);
    assert_refused(&stage, CAIRN_ERROR_BAD_DATA, place, "no attribute 2 with 3 components");
    cairn_gltf_def def = cairn_gltf_defaults();
    def.mesh_colliders = true;
    def.limits.mesh_elements = VERTICES;
    describe(rest, packed.size, POSITION_ID);
    try_text(&stage, (Text){.nodes = "{'mesh':0}", .rest = rest, .data = packed.bytes, .data_size = ROOM}, &def);
    assert_refused(&stage, CAIRN_ERROR_OUT_OF_RANGE, place, "than the limit");
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_encodings_give_the_ground_to_within_their_quantisation),
        cmocka_unit_test(bones_and_weights_come_from_the_stream_too),
        cmocka_unit_test(a_stream_that_cannot_be_used_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
