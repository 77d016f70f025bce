// Makes a loaded document self-contained: all its buffers and images move into the one buffer of a GLB file.
#include "runtime/tools/gltf/bake.h"

#include <stdlib.h>
#include <string.h>

// The document was read with every number as a real, and other readers want their indices as integers.
static json_t *copy_with_integers(Reader *reader, json_t *value)
{
    const double number = json_real_value(value);
    if (json_is_real(value) && number == floor(number) && fabs(number) < 1e15)
        return json_integer((json_int_t)number);
    json_t *copy = json_copy(value);
    for (void *member = json_object_iter(copy); member; member = json_object_iter_next(copy, member))
        if (json_object_iter_set_new(copy, member, copy_with_integers(reader, json_object_iter_value(member))) != 0)
            gltf_out_of_memory(reader);
    for (size_t i = 0; i < json_array_size(copy); i++)
        if (json_array_set_new(copy, i, copy_with_integers(reader, json_array_get(copy, i))) != 0)
            gltf_out_of_memory(reader);
    return copy;
}

typedef struct BufferMove {
    uint32_t buffer;
    size_t offset;
} BufferMove;

// `range` is a buffer view, or the part of one that says where its compressed form lies.
static void move_range(Reader *reader, const Document *source, const json_t *range, json_t *copy,
                       const BufferMove *moves)
{
    if (!range || !gltf_require(reader, range, "buffer"))
        return;
    const uint32_t buffer = gltf_index(reader, range, "buffer", gltf_member(source->reader.root, "buffers"), "buffers");
    const uint64_t offset = gltf_whole(reader, range, "byteOffset", 0),
                   size = gltf_whole(reader, range, "byteLength", 0);
    if (buffer == NONE)
        return;
    if (moves[buffer].buffer == 0 && offset + size > source->buffers[buffer].size)
        gltf_invalid(reader, range, NULL, "ends past the %zu bytes of buffer %u", source->buffers[buffer].size, buffer);
    gltf_put(reader, copy, "buffer", json_integer(moves[buffer].buffer));
    gltf_put(reader, copy, "byteOffset", json_integer((json_int_t)moves[buffer].offset + (json_int_t)offset));
}

static void move_views(Reader *reader, json_t *root, const Document *source, const BufferMove *moves)
{
    static const char *const compressions[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};
    const json_t *views = gltf_array(reader, source->reader.root, "bufferViews");
    for (size_t i = 0; i < json_array_size(views); i++) {
        const json_t *view = gltf_object_at(reader, views, i);
        json_t *copy = json_array_get(gltf_member(root, "bufferViews"), i);
        move_range(reader, source, view, copy, moves);
        for (size_t k = 0; k < sizeof compressions / sizeof *compressions; k++)
            move_range(reader, source, gltf_extension(reader, view, compressions[k]),
                       gltf_member(gltf_member(copy, "extensions"), compressions[k]), moves);
    }
}

// The first buffer gets its length when the bake is written.
static void merge_buffers(Reader *reader, cairn_gltf_bake *bake, const Document *source)
{
    BufferMove *moves = gltf_allocate(reader, source->buffer_count, sizeof *moves);
    json_t *old = json_incref(gltf_member(bake->json, "buffers"));
    gltf_put(reader, bake->json, "buffers", json_pack("[{}]"));
    for (uint32_t i = 0; moves && i < source->buffer_count; i++) {
        if (gltf_is_placeholder(source, i))
            moves[i].buffer = gltf_push(reader, bake->json, "buffers", json_incref(json_array_get(old, i)));
        else
            moves[i].offset = gltf_add_binary(reader, bake, source->buffers[i].data, source->buffers[i].size);
    }
    if (moves)
        move_views(reader, bake->json, source, moves);
    json_decref(old);
    free(moves);
}

// An image that is missing, or that is no image, keeps its place in the list as one white pixel.
static void embed_images(Reader *reader, cairn_gltf_bake *bake, const Document *source, bool *missing)
{
    static const uint8_t white_pixel[] = {137, 80, 78,  71, 13, 10, 26, 10,  0,   0,  0,   13, 73,  72,  68,  82, 0,
                                          0,   0,  1,   0,  0,  0,  1,  8,   0,   0,  0,   0,  58,  126, 155, 85, 0,
                                          0,   0,  10,  73, 68, 65, 84, 120, 156, 99, 248, 15, 0,   1,   1,   1,  0,
                                          177, 56, 246, 20, 0,  0,  0,  0,   73,  69, 78,  68, 174, 66,  96,  130};
    for (uint32_t i = 0; i < source->image_count; i++) {
        json_t *image = json_array_get(gltf_member(bake->json, "images"), i);
        if (!gltf_member(image, "uri"))
            continue;
        missing[i] = !gltf_image_type(source->images[i]);
        const Bytes bytes = missing[i] ? (Bytes){white_pixel, sizeof white_pixel, NULL} : source->images[i];
        const size_t offset = gltf_add_binary(reader, bake, bytes.data, bytes.size);
        json_object_del(image, "uri");
        gltf_put(reader, image, "bufferView", json_integer(gltf_add_view(reader, bake->json, offset, bytes.size)));
        gltf_put(reader, image, "mimeType", json_string(gltf_image_type(bytes)));
    }
}

// White would spoil a normal map, so materials drop the textures whose images are missing.
static void drop_textures(json_t *value, const json_t *textures, const bool *missing, uint32_t image_count)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        drop_textures(json_array_get(value, i), textures, missing, image_count);
    for (void *member = json_object_iter(value), *next; member; member = next) {
        next = json_object_iter_next(value, member);
        const char *key = json_object_iter_key(member);
        const json_t *index = gltf_member(json_object_iter_value(member), "index");
        const json_t *image = gltf_member(json_array_get(textures, (size_t)json_integer_value(index)), "source");
        const uint64_t at = (uint64_t)json_integer_value(image);
        if (strstr(key, "Texture") && index && image && at < image_count && missing[at])
            json_object_del(value, key);
        else
            drop_textures(json_object_iter_value(member), textures, missing, image_count);
    }
}

// The animation plays in viewers that know no physics.
static void stop_requiring_physics(json_t *root)
{
    json_t *required = gltf_member(root, "extensionsRequired");
    for (size_t i = json_array_size(required); i-- > 0;) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name &&
            (strcmp(name, RIGID_BODIES) == 0 || strcmp(name, IMPLICIT_SHAPES) == 0 || strstr(name, "OMI_physics_")))
            json_array_remove(required, i);
    }
    if (json_array_size(required) == 0)
        json_object_del(root, "extensionsRequired");
}

// The loader accepts quaternions that were rounded to a few digits, and validators do not.
static void normalize_rotations(Reader *reader, json_t *root, const Document *source)
{
    for (uint32_t i = 0; i < source->node_count; i++) {
        Turn turn;
        if (!gltf_member(source->nodes[i].json, "matrix") &&
            gltf_read_turn(reader, source->nodes[i].json, "rotation", &turn))
            gltf_put(reader, json_array_get(gltf_member(root, "nodes"), i), "rotation",
                     gltf_rotation_json(turn_round(turn)));
    }
}

// Leaves `scene` naming the scene that was loaded.
static void ensure_scene(Reader *reader, json_t *root, const Document *source)
{
    if (!gltf_member(root, "scene"))
        gltf_put(reader, root, "scene", json_integer(0));
    if (source->scene)
        return;
    gltf_push(reader, root, "scenes", json_object());
    for (uint32_t i = 0; i < source->node_count; i++)
        if (source->nodes[i].parent == NONE)
            gltf_push(reader, json_array_get(gltf_member(root, "scenes"), 0), "nodes", json_integer(i));
}

bool gltf_copy_source(Reader *reader, cairn_gltf_bake *bake, const Document *source)
{
    reader->root = source->reader.root;
    json_t *root = bake->json = copy_with_integers(reader, source->reader.root);
    bool *missing = gltf_allocate(reader, source->image_count, sizeof *missing);
    if (!root)
        gltf_out_of_memory(reader);
    if (!gltf_failed(reader)) {
        merge_buffers(reader, bake, source);
        embed_images(reader, bake, source, missing);
        drop_textures(gltf_member(root, "materials"), gltf_member(root, "textures"), missing, source->image_count);
        stop_requiring_physics(root);
        normalize_rotations(reader, root, source);
        ensure_scene(reader, root, source);
    }
    free(missing);
    return !gltf_failed(reader);
}
