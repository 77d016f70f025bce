// A glTF file as such: its JSON, its buffers, its accessors and its tree of nodes. Functions that return false or null
// have recorded why in the document's reader.
#pragma once

#include "runtime/tools/gltf/placement.h"
#include "runtime/tools/gltf/reader.h"

#define RIGID_BODIES "KHR_physics_rigid_bodies"
#define IMPLICIT_SHAPES "KHR_implicit_shapes"
#define OMI_BODY "OMI_physics_body"
#define OMI_SHAPE "OMI_physics_shape"
#define OMI_JOINT "OMI_physics_joint"

enum { GLB_MAGIC = 0x46546C67, GLB_JSON = 0x4E4F534A, GLB_BINARY = 0x004E4942, GLB_HEADER = 12, GLB_CHUNK_HEADER = 8 };

enum {
    COMPONENT_I8 = 5120,
    COMPONENT_U8,
    COMPONENT_I16,
    COMPONENT_U16,
    COMPONENT_U32 = 5125,
    COMPONENT_FLOAT,
};

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
    uint8_t *owned; // `data`, if it is to be freed
} Bytes;

typedef struct Node {
    json_t *json;
    Placement world;
    uint32_t parent; // or NONE
    uint32_t depth;
    uint32_t first, end; // its own place in Document.order, and the end of its descendants there
    bool in_scene;
} Node;

typedef struct Document {
    Reader reader;
    cairn_gltf_def def;
    const char *folder; // or null
    uint64_t bytes_read;
    uint64_t decoded_elements; // vertices and triangles that came out of Draco
    Bytes chunk;               // the binary chunk of a GLB file
    Bytes *buffers;            // each is read when it is first needed
    Bytes *images;             // for baking: those that have a URI
    Bytes *views;              // those under meshopt compression, each decoded when it is first needed
    uint32_t buffer_count, image_count, view_count;
    json_t *scene; // or null, if the file lists none
    Node *nodes;
    uint32_t *order; // every node before its descendants, which follow it without a gap
    uint32_t node_count;
} Document;

// One of the root's arrays, or null.
static inline json_t *gltf_list(Document *document, const char *name)
{
    return gltf_array(&document->reader, document->reader.root, name);
}

static inline uint32_t gltf_little_endian(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}

// container.c. The chunk points into `file`.
bool gltf_parse(Document *document, Bytes file);

// Refuses, from its first GLTF_HEAD bytes, a file whose JSON is past the limit.
enum { GLTF_HEAD = GLB_HEADER + GLB_CHUNK_HEADER };
bool gltf_check_head(Document *document, Bytes head, uint64_t file_size);

// files.c. Reads up to `wanted` bytes. A failure is placed at the `uri` of `owner`, if there is one.
bool gltf_read_file(Document *document, const char *path, uint64_t wanted, const json_t *owner, Bytes *bytes);
bool gltf_count_bytes(Document *document, uint64_t size, const json_t *owner);
bool gltf_read_named_file(Document *document, const char *name, uint64_t wanted, const json_t *owner, Bytes *bytes);

// uris.c
bool gltf_read_uri(Document *document, const json_t *owner, uint64_t wanted, Bytes *bytes);
bool gltf_copy_bytes(Reader *reader, const void *data, size_t size, Bytes *bytes); // adds a zero, outside its size

// buffers.c
const Bytes *gltf_buffer(Document *document, uint32_t index);
bool gltf_is_placeholder(const Document *document, uint32_t buffer); // stands in for compressed data, and has none
const char *gltf_image_type(Bytes image);                            // its media type, or null if it is no image
bool gltf_keep_source(Document *document, uint32_t *missing_images);
void gltf_free_document(Document *document);

// The bytes that `range` marks out with its buffer, byteOffset and byteLength.
bool gltf_read_range(Document *document, const json_t *range, Bytes *bytes);

// The bytes, decoded if need be, of the view that the bufferView of `parent` names.
bool gltf_read_view(Document *document, const json_t *parent, Bytes *bytes);

// meshopt.c
const json_t *gltf_meshopt_extension(const json_t *owner); // of a buffer or a view, or null
bool gltf_decode_meshopt(Document *document, const json_t *view, Bytes *bytes);

// accessors.c. Refuses an object that an extension which the file requires gives another meaning.
bool gltf_check_plain(Document *document, const json_t *object);

// Reads the accessor that `key` of `parent` names, whose elements must have `width` numbers. The caller frees them.
double *gltf_read_accessor(Document *document, const json_t *parent, const char *key, uint32_t width, uint32_t *count);

// Returns `values`, unless the reader has failed or one of them is not finite; then it frees them.
double *gltf_keep_if_finite(Reader *reader, const json_t *accessor, double *values, uint32_t count, uint32_t width);

// nodes.c
bool gltf_read_nodes(Document *document);
Placement gltf_local_placement(Reader *reader, const json_t *node);
bool gltf_read_turn(Reader *reader, const json_t *parent, const char *key, Turn *turn);
bool gltf_read_triple(Reader *reader, const json_t *parent, const char *key, Triple *triple);
