// A bake: the scene's document and binary data, made once, and the key frames that are added to them when written.
#pragma once

#include "runtime/tools/gltf/load.h"

// One moving body, or one chunk of a structure.
typedef struct Track {
    cairn_body body;
    cairn_structure structure; // null for a body
    uint32_t chunk;
    uint32_t node;
    uint32_t carrier; // the track of the body that the node's parent moves with, or NONE
    Placement parent; // against that body, or the world
    Triple position;  // of the body, when last seen
    Turn turn;
} Track;

// A node's place within its parent.
typedef struct Key {
    cairn_vec3 translation;
    cairn_quat rotation;
} Key;

struct cairn_gltf_bake {
    const cairn_world *world;
    json_t *json;
    uint8_t *binary; // always a multiple of four bytes
    size_t binary_size, binary_room;
    Track *tracks;
    uint32_t track_count;
    float *times;
    Key *keys; // by frame, then by track
    uint32_t frame_count, frame_room;
};

// bake_json.c: editing the document. A failure is recorded in the reader, and the new value is owned in any case.
void gltf_put(Reader *reader, json_t *object, const char *key, json_t *value);
uint32_t gltf_push(Reader *reader, json_t *object, const char *list, json_t *value); // creates the list; the index
json_t *gltf_vector_json(cairn_vec3 v);
json_t *gltf_rotation_json(cairn_quat q);
size_t gltf_add_binary(Reader *reader, cairn_gltf_bake *bake, const void *bytes, size_t size); // the offset
uint32_t gltf_add_view(Reader *reader, json_t *root, size_t offset, size_t size);
void gltf_store_float(uint8_t *bytes, float value); // little-endian

// bake_source.c: the loaded document, with its buffers and images in the bake's binary data.
bool gltf_copy_source(Reader *reader, cairn_gltf_bake *bake, const Document *source);

// A node that is drawn as a shape.
typedef struct PlainNode {
    uint32_t node;
    cairn_shape shape;
    bool fixed;
} PlainNode;

// bake_meshes.c: the second draws each body as its shape. `nodes` is null unless there is a source.
bool gltf_draw_shapes(Reader *reader, cairn_gltf_bake *bake, const PlainNode *plain, uint32_t count, const Node *nodes);
bool gltf_add_plain_meshes(Reader *reader, cairn_gltf_bake *bake, const cairn_gltf_body *bodies, uint32_t count,
                           const Node *nodes);
