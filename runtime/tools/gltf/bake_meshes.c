// Plain meshes, for bodies that have none of their own. With no normals, viewers shade them flat.
#include "runtime/tools/gltf/bake.h"

#include <stdlib.h>

enum { ARRAY_BUFFER = 34962 };

// Indices into the document, plus one; 0 for none.
typedef struct Drawn {
    bool known;
    uint32_t accessor;
    uint32_t meshes[2]; // for a moving and for a static body
} Drawn;

typedef struct Drawing {
    Reader *reader;
    cairn_gltf_bake *bake;
    Drawn *shapes; // by index
    uint32_t materials[2];
} Drawing;

static uint32_t add_corners(const Drawing *drawing, cairn_vec3 *corners, uint32_t count)
{
    cairn_vec3 lower = corners[0], upper = corners[0];
    for (uint32_t i = 0; i < count; i++) {
        const cairn_vec3 p = corners[i];
        lower = (cairn_vec3){min_float(lower.x, p.x), min_float(lower.y, p.y), min_float(lower.z, p.z)};
        upper = (cairn_vec3){max_float(upper.x, p.x), max_float(upper.y, p.y), max_float(upper.z, p.z)};
        uint8_t *bytes = (uint8_t *)&corners[i];
        gltf_store_float(bytes, p.x);
        gltf_store_float(bytes + 4, p.y);
        gltf_store_float(bytes + 8, p.z);
    }
    Reader *reader = drawing->reader;
    json_t *root = drawing->bake->json;
    const size_t size = count * sizeof *corners, offset = gltf_add_binary(reader, drawing->bake, corners, size);
    const uint32_t view = gltf_add_view(reader, root, offset, size);
    gltf_put(reader, json_array_get(gltf_member(root, "bufferViews"), view), "target", json_integer(ARRAY_BUFFER));
    json_t *accessor = json_pack("{sI si ss sI}", "bufferView", (json_int_t)view, "componentType", COMPONENT_FLOAT,
                                 "type", "VEC3", "count", (json_int_t)count);
    gltf_put(reader, accessor, "min", gltf_vector_json(lower));
    gltf_put(reader, accessor, "max", gltf_vector_json(upper));
    return gltf_push(reader, root, "accessors", accessor);
}

static uint32_t add_shape(const Drawing *drawing, cairn_shape shape)
{
    const cairn_world *world = drawing->bake->world;
    uint32_t count = 0, accessor = 0;
    cairn_shape_get_triangles(world, shape, NULL, 0, &count);
    cairn_vec3 *corners = count ? gltf_allocate(drawing->reader, count, sizeof *corners) : NULL;
    if (corners &&
        gltf_check_call(drawing->reader, world, cairn_shape_get_triangles(world, shape, corners, count, &count), NULL))
        accessor = add_corners(drawing, corners, count) + 1;
    free(corners);
    return accessor;
}

static uint32_t add_material(const Drawing *drawing, bool fixed)
{
    json_t *color = fixed ? json_pack("[fffi]", 0.35, 0.37, 0.4, 1) : json_pack("[fffi]", 0.8, 0.45, 0.2, 1);
    json_t *surface = json_pack("{so si sf}", "baseColorFactor", color, "metallicFactor", 0, "roughnessFactor", 0.8);
    json_t *material =
        json_pack("{ss sb so}", "name", fixed ? "static" : "moving", "doubleSided", 1, "pbrMetallicRoughness", surface);
    return gltf_push(drawing->reader, drawing->bake->json, "materials", material);
}

// NONE if the shape has nothing to draw.
static uint32_t find_mesh(Drawing *drawing, cairn_shape shape, bool fixed)
{
    Drawn *drawn = &drawing->shapes[shape.index];
    if (!drawn->known)
        *drawn = (Drawn){.known = true, .accessor = add_shape(drawing, shape)};
    if (drawn->accessor && !drawn->meshes[fixed]) {
        if (!drawing->materials[fixed])
            drawing->materials[fixed] = add_material(drawing, fixed) + 1;
        json_t *mesh =
            json_pack("{s[{s{sI} sI}]}", "primitives", "attributes", "POSITION", (json_int_t)drawn->accessor - 1,
                      "material", (json_int_t)drawing->materials[fixed] - 1);
        drawn->meshes[fixed] = gltf_push(drawing->reader, drawing->bake->json, "meshes", mesh) + 1;
    }
    return drawn->meshes[fixed] - 1;
}

// A shape already has its node's scale in it, so under a scaled node it hangs from a child that undoes the scale.
static void attach_mesh(const Drawing *drawing, uint32_t node, uint32_t mesh, Triple scale)
{
    Reader *reader = drawing->reader;
    json_t *root = drawing->bake->json, *json = json_array_get(gltf_member(root, "nodes"), node);
    if (scale.x == 1 && scale.y == 1 && scale.z == 1) {
        gltf_put(reader, json, "mesh", json_integer(mesh));
        return;
    }
    const cairn_vec3 undo = triple_round((Triple){1 / scale.x, 1 / scale.y, 1 / scale.z});
    json_t *child = json_pack("{sI}", "mesh", (json_int_t)mesh);
    if (isfinite(undo.x) && isfinite(undo.y) && isfinite(undo.z))
        gltf_put(reader, child, "scale", gltf_vector_json(undo));
    gltf_push(reader, json, "children", json_integer(gltf_push(reader, root, "nodes", child)));
}

static bool is_drawn(const cairn_world *world, cairn_body body, cairn_body_info *info)
{
    return cairn_body_get_info(world, body, info) == CAIRN_OK && info->shape.stamp &&
           !(info->flags & (CAIRN_BODY_SENSOR | CAIRN_BODY_DISABLED));
}

bool gltf_draw_shapes(Reader *reader, cairn_gltf_bake *bake, const PlainNode *plain, uint32_t count, const Node *nodes)
{
    uint32_t shape_bound = 0;
    for (uint32_t i = 0; i < count; i++)
        shape_bound = max_u32(shape_bound, plain[i].shape.index + 1);
    Drawing drawing = {reader, bake, gltf_allocate(reader, shape_bound, sizeof *drawing.shapes), {0, 0}};
    for (uint32_t i = 0; i < count && !gltf_failed(reader); i++) {
        const uint32_t node = plain[i].node, mesh = find_mesh(&drawing, plain[i].shape, plain[i].fixed);
        if (mesh != NONE)
            attach_mesh(&drawing, node, mesh, nodes ? matrix_diagonal(nodes[node].world.stretch) : (Triple){1, 1, 1});
    }
    free(drawing.shapes);
    return !gltf_failed(reader);
}

bool gltf_add_plain_meshes(Reader *reader, cairn_gltf_bake *bake, const cairn_gltf_body *bodies, uint32_t count,
                           const Node *nodes)
{
    PlainNode *plain = gltf_allocate(reader, count, sizeof *plain);
    uint32_t drawn = 0;
    cairn_body_info info;
    for (uint32_t i = 0; i < count && plain; i++)
        if (is_drawn(bake->world, bodies[i].body, &info))
            plain[drawn++] = (PlainNode){bodies[i].node, info.shape, info.type == CAIRN_BODY_STATIC};
    const bool done = plain && gltf_draw_shapes(reader, bake, plain, drawn, nodes);
    free(plain);
    return done;
}
