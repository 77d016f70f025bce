// Buffers, which are read when first needed, their views, and the images that a bake keeps.
#include "runtime/tools/gltf/document.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const Bytes *gltf_buffer(Document *document, uint32_t index)
{
    Reader *reader = &document->reader;
    Bytes *bytes = &document->buffers[index];
    if (bytes->data)
        return bytes;
    const json_t *buffer = gltf_object_at(reader, gltf_list(document, "buffers"), index);
    const uint32_t length =
        gltf_require(reader, buffer, "byteLength") ? gltf_whole(reader, buffer, "byteLength", 0) : 0;
    if (index == 0 && document->chunk.data && !gltf_member(buffer, "uri"))
        *bytes = document->chunk;
    else
        gltf_read_uri(document, buffer, length, bytes);
    if (bytes->size < length)
        gltf_invalid(reader, buffer, "byteLength", "is %u, but the data is truncated at %zu bytes", length,
                     bytes->size);
    else
        bytes->size = length;
    return gltf_failed(reader) ? NULL : bytes;
}

bool gltf_is_placeholder(const Document *document, uint32_t buffer)
{
    const json_t *json = json_array_get(gltf_member(document->reader.root, "buffers"), buffer);
    return !gltf_member(json, "uri") && gltf_meshopt_extension(json);
}

bool gltf_read_range(Document *document, const json_t *range, Bytes *bytes)
{
    Reader *reader = &document->reader;
    const json_t *buffers = gltf_list(document, "buffers");
    gltf_require(reader, range, "buffer");
    gltf_require(reader, range, "byteLength");
    const uint32_t index = gltf_index(reader, range, "buffer", buffers, "buffers");
    const uint64_t offset = gltf_whole(reader, range, "byteOffset", 0),
                   length = gltf_whole(reader, range, "byteLength", 0);
    const Bytes *buffer =
        gltf_check_plain(document, json_array_get(buffers, index)) ? gltf_buffer(document, index) : NULL;
    if (!buffer)
        return false;
    if (offset + length > buffer->size)
        return gltf_invalid(reader, range, NULL, "ends at byte %" PRIu64 ", past the %zu bytes of buffer %u",
                            offset + length, buffer->size, index);
    *bytes = (Bytes){buffer->data + offset, (size_t)length, NULL};
    return true;
}

bool gltf_read_view(Document *document, const json_t *parent, Bytes *bytes)
{
    Reader *reader = &document->reader;
    const json_t *views = gltf_list(document, "bufferViews");
    const uint32_t index = gltf_index(reader, parent, "bufferView", views, "buffer views");
    const json_t *view = gltf_object_at(reader, views, index);
    if (!gltf_check_plain(document, view))
        return false;
    if (!gltf_meshopt_extension(view))
        return gltf_read_range(document, view, bytes);
    if (!document->views) {
        document->view_count = (uint32_t)json_array_size(views);
        document->views = gltf_allocate(reader, document->view_count, sizeof *document->views);
    }
    if (!document->views ||
        (!document->views[index].data && !gltf_decode_meshopt(document, view, &document->views[index])))
        return false;
    *bytes = (Bytes){document->views[index].data, document->views[index].size, NULL};
    return true;
}

const char *gltf_image_type(Bytes image)
{
    static const struct {
        size_t at;
        const char *signature, *type;
    } kinds[] = {{1, "PNG", "image/png"},
                 {0, "\xFF\xD8\xFF", "image/jpeg"},
                 {8, "WEBP", "image/webp"},
                 {1, "KTX", "image/ktx2"},
                 {8, "avif", "image/avif"}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const size_t length = strlen(kinds[i].signature);
        if (image.size >= kinds[i].at + length && memcmp(image.data + kinds[i].at, kinds[i].signature, length) == 0)
            return kinds[i].type;
    }
    return NULL;
}

// An image that cannot be read is no failure: it is left empty.
static bool keep_image(Document *document, const json_t *image, Bytes *bytes)
{
    const Reader before = document->reader;
    document->reader.root = NULL; // spares a failure the search for its place
    const bool read = gltf_read_uri(document, image, UINT64_MAX, bytes) && gltf_image_type(*bytes);
    document->reader = before;
    if (!read) {
        free(bytes->owned);
        *bytes = (Bytes){0};
    }
    return read;
}

bool gltf_keep_source(Document *document, uint32_t *missing_images)
{
    Reader *reader = &document->reader;
    for (uint32_t i = 0; i < document->buffer_count && !gltf_failed(reader); i++) {
        const Bytes *bytes = gltf_is_placeholder(document, i) ? NULL : gltf_buffer(document, i);
        if (bytes && !bytes->owned)
            gltf_copy_bytes(reader, bytes->data, bytes->size, &document->buffers[i]);
    }
    const json_t *images = gltf_list(document, "images");
    document->images = gltf_allocate(reader, json_array_size(images), sizeof *document->images);
    document->image_count = document->images ? (uint32_t)json_array_size(images) : 0;
    for (uint32_t i = 0; i < document->image_count && !gltf_failed(reader); i++) {
        const json_t *image = gltf_object_at(reader, images, i);
        if (gltf_member(image, "uri"))
            *missing_images += !keep_image(document, image, &document->images[i]);
    }
    return !gltf_failed(reader);
}

void gltf_free_document(Document *document)
{
    for (uint32_t i = 0; document->buffers && i < document->buffer_count; i++)
        free(document->buffers[i].owned);
    for (uint32_t i = 0; i < document->image_count; i++)
        free(document->images[i].owned);
    for (uint32_t i = 0; document->views && i < document->view_count; i++)
        free(document->views[i].owned);
    free(document->views);
    free(document->buffers);
    free(document->images);
    free(document->nodes);
    free(document->order);
    json_decref(document->reader.root);
    *document = (Document){0};
}
