// Meshes under meshopt compression, encoded here with meshoptimizer.
#include "tests/gltf/hills.h"

#include <meshoptimizer.h>
#include <stdio.h>

enum { ROOM = 4096, STRIDE = 12 };

typedef struct Packed {
    uint8_t positions[ROOM], indices[ROOM];
    size_t positions_size, indices_size;
    const char *extension, *filter, *index_mode;
    uint32_t stride;
} Packed;

static Packed pack(bool filtered, bool as_sequence)
{
    Hills hills;
    make_hills(&hills);
    Packed packed = {.extension = "EXT_meshopt_compression", .stride = STRIDE};
    packed.filter = filtered ? "EXPONENTIAL" : "NONE";
    packed.index_mode = as_sequence ? "INDICES" : "TRIANGLES";
    uint32_t exponential[VERTICES][3];
    meshopt_encodeFilterExp(exponential, VERTICES, STRIDE, 16, &hills.positions[0][0]);
    meshopt_encodeVertexVersion(0);
    packed.positions_size = meshopt_encodeVertexBuffer(
        packed.positions, ROOM, filtered ? (void *)exponential : hills.positions, VERTICES, STRIDE);
    packed.indices_size = as_sequence ? meshopt_encodeIndexSequence(packed.indices, ROOM, hills.indices, CORNERS)
                                      : meshopt_encodeIndexBuffer(packed.indices, ROOM, hills.indices, CORNERS);
    return packed;
}

static void try_packed(Stage *stage, const Packed *packed)
{
    char rest[2048];
    const char *name = packed->extension;
    snprintf(rest, sizeof rest,
             "'extensionsRequired':['%s'],'buffers':[{'uri':'a','byteLength':%d},{'byteLength':9999,'extensions':"
             "{'%s':{'fallback':true}}}],'bufferViews':["
             "{'buffer':1,'byteLength':%d,'extensions':{'%s':{'buffer':0,'byteLength':%zu,'byteStride':%u,'count':%d,"
             "'mode':'ATTRIBUTES','filter':'%s'}}},"
             "{'buffer':1,'byteLength':%d,'extensions':{'%s':{'buffer':0,'byteOffset':%d,'byteLength':%zu,"
             "'byteStride':2,'count':%d,'mode':'%s'}}}],"
             "'accessors':[{'bufferView':0,'type':'VEC3','count':%d,'componentType':5126},"
             "{'bufferView':1,'type':'SCALAR','count':%d,'componentType':5123}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]",
             name, 2 * ROOM, name, STRIDE * VERTICES, name, packed->positions_size, packed->stride, VERTICES,
             packed->filter, 2 * CORNERS, name, ROOM, packed->indices_size, CORNERS, packed->index_mode, VERTICES,
             CORNERS);
    try_hills(stage, rest, packed, sizeof *packed);
}

TEST(every_mode_and_filter_gives_the_same_ground)
{
    for (int i = 0; i < 8; i++) {
        Packed packed = pack(i & 1, i & 2);
        packed.extension = i & 4 ? "KHR_meshopt_compression" : packed.extension;
        Stage stage = stage_open();
        try_packed(&stage, &packed);
        assert_hills(&stage, 1e-4);
        stage_close(&stage);
    }
}

TEST(a_stream_that_cannot_be_decoded_says_why)
{
    const char *place = "/bufferViews/0/extensions/EXT_meshopt_compression";
    Stage stage = stage_open();
    Packed packed = pack(false, false);
    packed.positions_size /= 2;
    try_packed(&stage, &packed);
    assert_refused(&stage, CAIRN_ERROR_BAD_DATA, place, "node \"Hills\": the meshopt data is corrupt");
    packed = pack(false, false);
    packed.positions[0] |= 15;
    try_packed(&stage, &packed);
    assert_refused(&stage, CAIRN_ERROR_UNSUPPORTED, place, "version 15");
    packed.stride = 13;
    try_packed(&stage, &packed);
    assert_refused(&stage, CAIRN_ERROR_BAD_DATA, place, "13 does not suit");
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_and_filter_gives_the_same_ground),
        cmocka_unit_test(a_stream_that_cannot_be_decoded_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
