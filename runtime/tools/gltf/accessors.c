// Accessors: any component type, stride and sparse substitution, read into doubles with every bound checked.
#include "runtime/tools/gltf/document.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct Layout {
    uint32_t component; // its type
    uint32_t size;      // bytes in one component
    uint32_t width;     // components in one element
    bool normalized;
} Layout;

static bool is_understood(const char *extension)
{
    return strstr(extension, "_materials_") || strstr(extension, "_meshopt_compression") ||
           strcmp(extension, "KHR_draco_mesh_compression") == 0;
}

bool gltf_check_plain(Document *document, const json_t *object)
{
    const json_t *extensions = gltf_member(object, "extensions");
    const json_t *required = extensions ? gltf_list(document, "extensionsRequired") : NULL;
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && gltf_member(extensions, name) && !is_understood(name))
            return gltf_fail(&document->reader, CAIRN_ERROR_UNSUPPORTED, extensions, name,
                             "a collider needs this geometry, and %.64s is not read; export it uncompressed", name);
    }
    return !gltf_failed(&document->reader);
}

static Layout read_layout(Reader *reader, const json_t *parent, uint32_t width)
{
    gltf_require(reader, parent, "componentType");
    const uint32_t type = gltf_whole(reader, parent, "componentType", COMPONENT_FLOAT);
    if (type < COMPONENT_I8 || type > COMPONENT_FLOAT || type == COMPONENT_U16 + 1)
        gltf_invalid(reader, parent, "componentType", "%u is not a component type", type);
    const uint32_t size = type <= COMPONENT_U8 ? 1 : type <= COMPONENT_U16 ? 2 : 4;
    return (Layout){type, size, width, gltf_bool(reader, parent, "normalized")};
}

static double read_component(const uint8_t *bytes, Layout layout)
{
    const uint32_t bits = gltf_little_endian(bytes, layout.size);
    if (layout.component == COMPONENT_FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    const double range = (double)(UINT64_C(1) << 8 * layout.size);
    if (layout.component != COMPONENT_I8 && layout.component != COMPONENT_I16)
        return layout.normalized ? bits / (range - 1) : bits;
    const double value = bits < range / 2 ? bits : bits - range;
    return layout.normalized ? fmax(value / (range / 2 - 1), -1) : value;
}

// `source` has a bufferView and a byteOffset: an accessor, or the indices or values of a sparse one.
static double *read_elements(Document *document, const json_t *source, Layout layout, uint32_t count)
{
    Reader *reader = &document->reader;
    const json_t *view = gltf_follow(reader, source, "bufferView", gltf_list(document, "bufferViews"), "buffer views");
    const uint64_t offset = gltf_whole(reader, source, "byteOffset", 0), element = layout.size * layout.width;
    const uint64_t stated = gltf_whole(reader, view, "byteStride", 0), stride = stated ? stated : element;
    if (stride < element || stride > UINT16_MAX)
        gltf_invalid(reader, view, "byteStride", "%" PRIu64 " does not suit elements of %" PRIu64 " bytes", stride,
                     element);
    Bytes bytes = {0};
    if (gltf_failed(reader) || (view && !gltf_read_view(document, source, &bytes)))
        return NULL;
    const uint64_t end = count ? offset + stride * (count - 1) + element : 0;
    if (view && end > bytes.size) {
        gltf_invalid(reader, source, NULL, "%u elements end at byte %" PRIu64 ", past the %zu bytes of the buffer view",
                     count, end, bytes.size);
        return NULL;
    }
    double *values = gltf_allocate(reader, count, layout.width * sizeof *values);
    for (size_t i = 0; values && view && i < count; i++)
        for (size_t k = 0; k < layout.width; k++)
            values[i * layout.width + k] = read_component(bytes.data + offset + i * stride + k * layout.size, layout);
    return values;
}

static void substitute(Document *document, const json_t *sparse, Layout layout, uint32_t total, double *values)
{
    Reader *reader = &document->reader;
    const json_t *indices = gltf_object(reader, sparse, "indices"), *changes = gltf_object(reader, sparse, "values");
    const uint32_t count = gltf_whole(reader, sparse, "count", 0);
    if (count > total)
        gltf_invalid(reader, sparse, "count", "is %u, but the accessor has %u elements", count, total);
    if (!gltf_require(reader, sparse, "count") || !gltf_require(reader, sparse, "indices") ||
        !gltf_require(reader, sparse, "values") || !gltf_require(reader, indices, "bufferView") ||
        !gltf_require(reader, changes, "bufferView"))
        return;
    double *places = read_elements(document, indices, read_layout(reader, indices, 1), count);
    double *changed = read_elements(document, changes, layout, count);
    for (size_t i = 0; i < count && !gltf_failed(reader); i++) {
        if (places[i] >= 0 && places[i] < total)
            memcpy(&values[(size_t)places[i] * layout.width], &changed[i * layout.width],
                   layout.width * sizeof *values);
        else
            gltf_invalid(reader, indices, NULL, "index %.0f is out of range: the accessor has %u elements", places[i],
                         total);
    }
    free(places);
    free(changed);
}

double *gltf_read_accessor(Document *document, const json_t *parent, const char *key, uint32_t width, uint32_t *count)
{
    Reader *reader = &document->reader;
    gltf_require(reader, parent, key);
    const json_t *accessor = gltf_follow(reader, parent, key, gltf_list(document, "accessors"), "accessors");
    if (!gltf_check_plain(document, accessor) || !gltf_require(reader, accessor, "type") ||
        !gltf_require(reader, accessor, "count"))
        return NULL;
    const char *wanted = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : width == 4 ? "VEC4" : "MAT4";
    const char *type = gltf_string(reader, accessor, "type");
    if (type && strcmp(type, wanted) != 0)
        gltf_invalid(reader, accessor, "type", "must be %s, to serve as %s", wanted, key);
    *count = gltf_whole(reader, accessor, "count", 0);
    const Layout layout = read_layout(reader, accessor, width);
    double *values = read_elements(document, accessor, layout, *count);
    const json_t *sparse = gltf_object(reader, accessor, "sparse");
    if (values && sparse)
        substitute(document, sparse, layout, *count, values);
    return gltf_keep_if_finite(reader, accessor, values, *count, width);
}

double *gltf_keep_if_finite(Reader *reader, const json_t *accessor, double *values, uint32_t count, uint32_t width)
{
    for (size_t i = 0; !gltf_failed(reader) && i < (size_t)count * width; i++)
        if (!isfinite(values[i]))
            gltf_fail(reader, CAIRN_ERROR_NOT_FINITE, accessor, NULL, "element %zu is not finite", i / width);
    if (!gltf_failed(reader))
        return values;
    free(values);
    return NULL;
}
