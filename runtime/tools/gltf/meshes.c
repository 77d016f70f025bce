// Gathers primitives of every mode into one list of triangles.
#include "runtime/tools/gltf/meshes.h"

#include <stdlib.h>

// One use of a mesh.
typedef struct Instance {
    const json_t *mesh, *weights, *skin;
    const Placement *placement; // takes the vertices into the collider's space
    const Placement *space;     // with a skin: the node whose space they first return to from the world's
} Instance;

static void *grow(Reader *reader, void *array, size_t *room, uint64_t needed, size_t size)
{
    if (needed <= *room)
        return array;
    void *grown = needed < NONE / 3 && needed < SIZE_MAX / 2 / size ? realloc(array, 2 * (size_t)needed * size) : NULL;
    if (!grown) {
        gltf_out_of_memory(reader);
        return array;
    }
    *room = 2 * (size_t)needed;
    return grown;
}

static void add_triangles(Soup *soup, uint32_t mode, const uint32_t *corners, uint32_t count, bool mirrored)
{
    for (uint32_t i = 0; mode >= MODE_TRIANGLES && i + 2 < count; i += mode == MODE_TRIANGLES ? 3 : 1) {
        const bool flip = mirrored != (mode == MODE_STRIP && i % 2 == 1);
        uint32_t *triangle = &soup->indices[3 * (size_t)soup->triangle_count++];
        triangle[0] = corners[mode == MODE_FAN ? 0 : i];
        triangle[1] = corners[i + 1 + flip];
        triangle[2] = corners[i + 2 - flip];
    }
}

typedef struct Primitive {
    const json_t *json;
    uint32_t mode;
    double *positions, *indices; // `indices` may be null
    uint32_t vertex_count, corner_count;
} Primitive;

// Adds each vertex when it is first used, and gives every corner its place in the soup.
static bool add_vertices(Reader *reader, const Instance *instance, const Primitive *primitive, uint32_t *corners,
                         Soup *soup)
{
    uint32_t *places = gltf_allocate(reader, primitive->vertex_count, sizeof *places); // plus one; 0 until added
    for (uint32_t i = 0; places && i < primitive->corner_count; i++) {
        const double index = primitive->indices ? primitive->indices[i] : i;
        if (index < 0 || index >= primitive->vertex_count || index != floor(index)) {
            gltf_invalid(reader, primitive->json, "indices",
                         "index %.10g is out of range: the number of vertices is %u", index, primitive->vertex_count);
            break;
        }
        const size_t vertex = (size_t)index;
        if (!places[vertex]) {
            const double *p = &primitive->positions[3 * vertex];
            Triple point = {p[0], p[1], p[2]};
            if (instance->skin)
                point = gltf_placement_undo(instance->space, point);
            soup->vertices[soup->vertex_count++] = triple_round(placement_apply(instance->placement, point));
            places[vertex] = soup->vertex_count;
        }
        corners[i] = places[vertex] - 1;
    }
    free(places);
    return !gltf_failed(reader);
}

static void append(Reader *reader, const Instance *instance, const Primitive *primitive, Soup *soup)
{
    const uint32_t count = primitive->corner_count;
    const uint64_t vertices = (uint64_t)soup->vertex_count + min_u32(count, primitive->vertex_count);
    const uint64_t triangles = (uint64_t)soup->triangle_count + (primitive->mode == MODE_TRIANGLES ? count / 3 : count);
    soup->vertices = grow(reader, soup->vertices, &soup->vertex_room, vertices, sizeof *soup->vertices);
    soup->indices = grow(reader, soup->indices, &soup->triangle_room, triangles, 3 * sizeof *soup->indices);
    uint32_t *corners = gltf_allocate(reader, count, sizeof *corners);
    if (!gltf_failed(reader) && add_vertices(reader, instance, primitive, corners, soup))
        add_triangles(soup, primitive->mode, corners, count, matrix_determinant(instance->placement->stretch) < 0);
    free(corners);
}

// A file may use Draco without requiring it, and then has plain data beside it.
static bool check_uncompressed(Document *document, const json_t *primitive, const json_t *attributes)
{
    Reader *reader = &document->reader;
    const json_t *draco = gltf_extension(reader, primitive, "KHR_draco_mesh_compression");
    const json_t *accessor = gltf_follow(reader, attributes, "POSITION", gltf_list(document, "accessors"), "accessors");
    if (draco && !gltf_member(accessor, "bufferView"))
        gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, draco, NULL,
                  "a collider needs this geometry, and Draco compression is not read; export it uncompressed");
    return gltf_check_plain(document, primitive);
}

static void add_primitive(Document *document, const Instance *instance, const json_t *json, Soup *soup)
{
    Reader *reader = &document->reader;
    const json_t *attributes = gltf_object(reader, json, "attributes");
    Primitive primitive = {.json = json, .mode = gltf_whole(reader, json, "mode", MODE_TRIANGLES)};
    if (primitive.mode > MODE_FAN)
        gltf_invalid(reader, json, "mode", "%u is not a primitive mode", primitive.mode);
    if (!gltf_require(reader, json, "attributes") || !check_uncompressed(document, json, attributes))
        return;
    primitive.positions = gltf_read_accessor(document, attributes, "POSITION", 3, &primitive.vertex_count);
    primitive.corner_count = primitive.vertex_count;
    if (gltf_member(json, "indices"))
        primitive.indices = gltf_read_accessor(document, json, "indices", 1, &primitive.corner_count);
    if (primitive.mode == MODE_TRIANGLES && primitive.corner_count % 3 != 0)
        gltf_invalid(reader, json, NULL, "%u corners do not make whole triangles", primitive.corner_count);
    if (!gltf_failed(reader) &&
        gltf_morph(document, json, instance->weights, primitive.positions, primitive.vertex_count) &&
        (!instance->skin || gltf_skin(document, json, instance->skin, primitive.positions, primitive.vertex_count)))
        append(reader, instance, &primitive, soup);
    free(primitive.positions);
    free(primitive.indices);
}

static bool add_instance(Document *document, Instance instance, Soup *soup)
{
    Reader *reader = &document->reader;
    const json_t *primitives = gltf_array(reader, instance.mesh, "primitives");
    if (!instance.weights)
        instance.weights = gltf_array(reader, instance.mesh, "weights");
    gltf_check_plain(document, instance.mesh);
    for (size_t i = 0; i < json_array_size(primitives) && !gltf_failed(reader); i++)
        add_primitive(document, &instance, gltf_object_at(reader, primitives, i), soup);
    return !gltf_failed(reader);
}

bool gltf_add_mesh(Document *document, uint32_t mesh, Matrix stretch, Soup *soup)
{
    Placement placement = PLACEMENT_IDENTITY;
    placement.stretch = stretch;
    const json_t *json = gltf_object_at(&document->reader, gltf_list(document, "meshes"), mesh);
    return add_instance(document, (Instance){.mesh = json, .placement = &placement}, soup);
}

// `placements` holds those of the way down from `top`, by depth.
static void add_descendant(Document *document, const Node *top, const Node *node, Placement *placements, Soup *soup)
{
    Reader *reader = &document->reader;
    Placement *placement = &placements[node->depth - top->depth];
    if (node != top) {
        const Placement local = gltf_local_placement(reader, node->json);
        *placement = gltf_placement_compose(placement - 1, &local);
    }
    Instance instance = {.mesh = gltf_follow(reader, node->json, "mesh", gltf_list(document, "meshes"), "meshes")};
    if (!instance.mesh)
        return;
    const json_t *instancing = gltf_extension(reader, node->json, "EXT_mesh_gpu_instancing");
    if (instancing)
        gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, instancing, NULL, "a collider cannot use an instanced mesh");
    instance.weights = gltf_array(reader, node->json, "weights");
    instance.skin = gltf_follow(reader, node->json, "skin", gltf_list(document, "skins"), "skins");
    instance.placement = instance.skin ? placements : placement;
    instance.space = &top->world;
    add_instance(document, instance, soup);
}

bool gltf_add_node_meshes(Document *document, uint32_t node, Matrix stretch, Soup *soup)
{
    Reader *reader = &document->reader;
    const Node *top = &document->nodes[node];
    const uint32_t levels = min_u32(top->end - top->first, document->def.limits.node_depth);
    Placement *placements = gltf_allocate(reader, levels, sizeof *placements);
    if (!placements)
        return false;
    placements[0] = PLACEMENT_IDENTITY;
    placements[0].stretch = stretch;
    for (uint32_t i = top->first; i < top->end && !gltf_failed(reader); i++)
        add_descendant(document, top, &document->nodes[document->order[i]], placements, soup);
    free(placements);
    return !gltf_failed(reader);
}
