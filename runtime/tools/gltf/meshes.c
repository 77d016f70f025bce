// Gathers primitives of every mode into one list of triangles.
#include "runtime/tools/gltf/meshes.h"

#include <stdlib.h>

// One use of a mesh.
typedef struct Use {
    const json_t *mesh, *weights, *skin;
    const Placement *placements; // one for each copy; it takes the vertices into the collider's space
    uint32_t copies;
    const Placement *top;   // with a skin, this takes their place,
    const Placement *space; // once the vertices have returned from the world's space to this one
} Use;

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

// One copy of a primitive.
typedef struct Copy {
    const Placement *placement;
    const Placement *space; // or null
} Copy;

// Adds each vertex when it is first used, and gives every corner its place in the soup.
static bool add_vertices(Reader *reader, Copy copy, const Primitive *primitive, uint32_t *corners, Soup *soup)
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
            if (copy.space)
                point = gltf_placement_undo(copy.space, point);
            soup->vertices[soup->vertex_count++] = triple_round(placement_apply(copy.placement, point));
            places[vertex] = soup->vertex_count;
        }
        corners[i] = places[vertex] - 1;
    }
    free(places);
    return !gltf_failed(reader);
}

static void append(Reader *reader, Copy copy, const Primitive *primitive, Soup *soup)
{
    const uint32_t count = primitive->corner_count;
    const uint64_t vertices = (uint64_t)soup->vertex_count + min_u32(count, primitive->vertex_count);
    const uint64_t triangles = (uint64_t)soup->triangle_count + (primitive->mode == MODE_TRIANGLES ? count / 3 : count);
    soup->vertices = grow(reader, soup->vertices, &soup->vertex_room, vertices, sizeof *soup->vertices);
    soup->indices = grow(reader, soup->indices, &soup->triangle_room, triangles, 3 * sizeof *soup->indices);
    uint32_t *corners = gltf_allocate(reader, count, sizeof *corners);
    if (!gltf_failed(reader) && add_vertices(reader, copy, primitive, corners, soup))
        add_triangles(soup, primitive->mode, corners, count, matrix_determinant(copy.placement->stretch) < 0);
    free(corners);
}

// As when drawing, a primitive with no positions is passed over, and one with no bones ignores the skin.
static void add_primitive(Document *document, const Use *use, const json_t *json, Soup *soup)
{
    Reader *reader = &document->reader;
    Primitive primitive = {.json = json, .attributes = gltf_object(reader, json, "attributes")};
    primitive.mode = gltf_whole(reader, json, "mode", MODE_TRIANGLES);
    if (primitive.mode > MODE_FAN)
        gltf_invalid(reader, json, "mode", "%u is not a primitive mode", primitive.mode);
    if (!gltf_require(reader, json, "attributes") || !gltf_member(primitive.attributes, "POSITION") ||
        (primitive.mode < MODE_TRIANGLES && !soup->takes_points))
        return;
    const bool skinned = use->skin && gltf_member(primitive.attributes, "JOINTS_0");
    if (gltf_read_primitive(document, &primitive) && gltf_morph(document, &primitive, use->weights)) {
        if (skinned && gltf_skin(document, &primitive, use->skin))
            append(reader, (Copy){use->top, use->space}, &primitive, soup);
        for (uint32_t i = 0; !skinned && i < use->copies && !gltf_failed(reader); i++)
            append(reader, (Copy){&use->placements[i], NULL}, &primitive, soup);
    }
    gltf_free_primitive(&primitive);
}

static bool add_use(Document *document, Use use, Soup *soup)
{
    Reader *reader = &document->reader;
    const json_t *primitives = gltf_array(reader, use.mesh, "primitives");
    if (!use.weights)
        use.weights = gltf_array(reader, use.mesh, "weights");
    gltf_check_plain(document, use.mesh);
    for (size_t i = 0; i < json_array_size(primitives) && !gltf_failed(reader); i++)
        add_primitive(document, &use, gltf_object_at(reader, primitives, i), soup);
    return !gltf_failed(reader);
}

bool gltf_add_mesh(Document *document, uint32_t mesh, Matrix stretch, Soup *soup)
{
    Placement placement = PLACEMENT_IDENTITY;
    placement.stretch = stretch;
    const json_t *json = gltf_object_at(&document->reader, gltf_list(document, "meshes"), mesh);
    return add_use(document, (Use){.mesh = json, .placements = &placement, .copies = 1}, soup);
}

static void add_instances(Document *document, Use use, const json_t *attributes, Soup *soup)
{
    Placement *instances = gltf_read_instances(document, attributes, &use.copies);
    for (uint32_t i = 0; i < use.copies && !gltf_failed(&document->reader); i++)
        instances[i] = gltf_placement_compose(use.placements, &instances[i]);
    use.placements = instances;
    add_use(document, use, soup);
    free(instances);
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
    Use use = {.placements = placement, .copies = 1, .top = placements, .space = &top->world};
    use.mesh = gltf_follow(reader, node->json, "mesh", gltf_list(document, "meshes"), "meshes");
    if (!use.mesh)
        return;
    use.weights = gltf_array(reader, node->json, "weights");
    use.skin = gltf_follow(reader, node->json, "skin", gltf_list(document, "skins"), "skins");
    const json_t *instancing =
        gltf_object(reader, gltf_extension(reader, node->json, "EXT_mesh_gpu_instancing"), "attributes");
    if (instancing)
        add_instances(document, use, instancing, soup);
    else
        add_use(document, use, soup);
}

bool gltf_add_node_meshes(Document *document, uint32_t node, bool descendants, Matrix stretch, Soup *soup)
{
    Reader *reader = &document->reader;
    const Node *top = &document->nodes[node];
    const uint32_t end = descendants ? top->end : top->first + 1;
    Placement *placements =
        gltf_allocate(reader, min_u32(end - top->first, document->def.limits.node_depth), sizeof *placements);
    if (!placements)
        return false;
    placements[0] = PLACEMENT_IDENTITY;
    placements[0].stretch = stretch;
    for (uint32_t i = top->first; i < end && !gltf_failed(reader); i++)
        add_descendant(document, top, &document->nodes[document->order[i]], placements, soup);
    free(placements);
    return !gltf_failed(reader);
}
