// Additions to a baked document and to its binary data.
#include "runtime/tools/gltf/bake.h"

#include <stdlib.h>
#include <string.h>

void gltf_put(Reader *reader, json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0)
        gltf_out_of_memory(reader);
}

uint32_t gltf_push(Reader *reader, json_t *object, const char *list, json_t *value)
{
    if (!json_is_array(json_object_get(object, list)))
        gltf_put(reader, object, list, json_array());
    json_t *array = json_object_get(object, list);
    if (json_array_append_new(array, value) != 0)
        gltf_out_of_memory(reader);
    return (uint32_t)json_array_size(array) - 1;
}

json_t *gltf_vector_json(cairn_vec3 v)
{
    return json_pack("[fff]", (double)v.x, (double)v.y, (double)v.z);
}

json_t *gltf_rotation_json(cairn_quat q)
{
    return json_pack("[ffff]", (double)q.x, (double)q.y, (double)q.z, (double)q.w);
}

size_t gltf_add_binary(Reader *reader, cairn_gltf_bake *bake, const void *bytes, size_t size)
{
    const size_t offset = bake->binary_size, end = offset + (size + 3) / 4 * 4;
    if (end > bake->binary_room) {
        uint8_t *grown = realloc(bake->binary, end + end / 2);
        if (!grown)
            return gltf_out_of_memory(reader);
        bake->binary = grown;
        bake->binary_room = end + end / 2;
    }
    if (size > 0) {
        memcpy(bake->binary + offset, bytes, size);
        memset(bake->binary + offset + size, 0, end - offset - size);
    }
    bake->binary_size = end;
    return offset;
}

uint32_t gltf_add_view(Reader *reader, json_t *root, size_t offset, size_t size)
{
    json_t *view =
        json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)offset, "byteLength", (json_int_t)size);
    return gltf_push(reader, root, "bufferViews", view);
}

void gltf_store_float(uint8_t *bytes, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(bits >> 8 * i);
}
