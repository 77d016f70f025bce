// One primitive's indices and attributes, from its accessors or from its Draco stream.
#include "runtime/tools/gltf/meshes.h"

#include <inttypes.h>
#include <stdlib.h>

static const json_t *draco_extension(Reader *reader, const Primitive *primitive)
{
    return gltf_extension(reader, primitive->json, "KHR_draco_mesh_compression");
}

static const json_t *accessor_of(Document *document, const json_t *attributes, const char *name)
{
    return gltf_follow(&document->reader, attributes, name, gltf_list(document, "accessors"), "accessors");
}

#ifdef CAIRN_WITH_DRACO

// The limit was judged by the counts that the accessors state, which a stream need not keep to.
static bool count_decoded(Document *document, const json_t *json, const DracoMesh *mesh)
{
    const uint64_t limit = document->def.limits.mesh_elements;
    document->decoded_elements += (uint64_t)gltf_draco_vertex_count(mesh) + gltf_draco_triangle_count(mesh);
    if (document->decoded_elements <= limit && gltf_draco_triangle_count(mesh) < NONE / 3)
        return true;
    return gltf_fail(&document->reader, CAIRN_ERROR_OUT_OF_RANGE, json, NULL,
                     "the colliders expand to more vertices and triangles than the limit of %" PRIu64, limit);
}

static void decode(Document *document, const json_t *json, Primitive *primitive)
{
    Reader *reader = &document->reader;
    Bytes bytes;
    if (!gltf_require(reader, json, "bufferView") || !gltf_read_view(document, json, &bytes))
        return;
    char cause[DRACO_CAUSE_SIZE];
    primitive->draco = gltf_draco_decode(bytes.data, bytes.size, cause);
    if (!primitive->draco)
        gltf_invalid(reader, json, NULL, "the Draco data is corrupt or truncated: %s", cause);
    if (!primitive->draco || !count_decoded(document, json, primitive->draco))
        return;
    primitive->mode = MODE_TRIANGLES;
    primitive->vertex_count = gltf_draco_vertex_count(primitive->draco);
    primitive->corner_count = 3 * gltf_draco_triangle_count(primitive->draco);
    primitive->indices = gltf_allocate(reader, primitive->corner_count, sizeof *primitive->indices);
    if (primitive->indices)
        gltf_draco_indices(primitive->draco, primitive->indices);
}

static double *read_decoded(Document *document, const Primitive *primitive, const json_t *ids, const char *name,
                            uint32_t width)
{
    Reader *reader = &document->reader;
    const json_t *accessor = accessor_of(document, primitive->attributes, name);
    const bool normalized = gltf_bool(reader, accessor, "normalized");
    const uint32_t id = gltf_whole(reader, ids, name, 0);
    double *values = gltf_allocate(reader, primitive->vertex_count, width * sizeof *values);
    if (values && !gltf_draco_attribute(primitive->draco, id, width, normalized, values))
        gltf_invalid(reader, ids, name, "the Draco data has no attribute %u with %u components", id, width);
    return gltf_keep_if_finite(reader, accessor, values, primitive->vertex_count, width);
}

#else

static void decode(Document *document, const json_t *json, Primitive *primitive)
{
    (void)primitive;
    gltf_fail(&document->reader, CAIRN_ERROR_UNSUPPORTED, json, NULL,
              "a collider needs this geometry, and Draco compression is not in this build; install Draco "
              "(libdraco-dev) and build again, or export it uncompressed");
}

#endif

// The count is checked first, since the limit on mesh elements was judged by that of the positions.
double *gltf_read_attribute(Document *document, const Primitive *primitive, const json_t *attributes, const char *name,
                            uint32_t width)
{
    Reader *reader = &document->reader;
#ifdef CAIRN_WITH_DRACO
    const json_t *ids = gltf_object(reader, draco_extension(reader, primitive), "attributes");
    if (primitive->draco && attributes == primitive->attributes && gltf_member(ids, name))
        return read_decoded(document, primitive, ids, name, width);
#endif
    uint32_t count = primitive->vertex_count;
    if (gltf_whole(reader, accessor_of(document, attributes, name), "count", count) != count)
        gltf_invalid(reader, attributes, name, "must have an element for each of the %u vertices", count);
    return gltf_read_accessor(document, attributes, name, width, &count);
}

bool gltf_read_primitive(Document *document, Primitive *primitive)
{
    Reader *reader = &document->reader;
    const json_t *draco = draco_extension(reader, primitive);
    const json_t *positions = accessor_of(document, primitive->attributes, "POSITION");
    if (!gltf_check_plain(document, primitive->json))
        return false;
    primitive->corner_count = primitive->vertex_count = gltf_whole(reader, positions, "count", 0);
    if (draco && !gltf_member(positions, "bufferView")) // a file may have plain data beside the compressed
        decode(document, draco, primitive);
    else if (gltf_member(primitive->json, "indices"))
        primitive->indices = gltf_read_accessor(document, primitive->json, "indices", 1, &primitive->corner_count);
    if (primitive->mode == MODE_TRIANGLES && primitive->corner_count % 3 != 0)
        gltf_invalid(reader, primitive->json, NULL, "%u corners do not make whole triangles", primitive->corner_count);
    if (!gltf_failed(reader))
        primitive->positions = gltf_read_attribute(document, primitive, primitive->attributes, "POSITION", 3);
    return !gltf_failed(reader);
}

void gltf_free_primitive(Primitive *primitive)
{
    free(primitive->positions);
    free(primitive->indices);
#ifdef CAIRN_WITH_DRACO
    gltf_draco_free(primitive->draco);
#endif
}
