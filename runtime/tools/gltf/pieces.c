// Lists each body's colliders and triggers, and the distinct geometries among them, before anything is built.
#include "runtime/tools/gltf/load.h"
#include "runtime/tools/gltf/meshes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// What a round shape that its scale distorts costs, since it becomes a hull.
enum { DISTORTED_SHAPE_COST = 256 };

static uint32_t hash_key(const GeometryKey *key)
{
    uint32_t words[sizeof *key / sizeof(uint32_t)];
    memcpy(words, key, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        hash = (hash ^ words[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return (uint32_t)hash;
}

static uint32_t find_or_add(Load *load, const GeometryKey *key, const json_t *json)
{
    for (uint32_t slot = hash_key(key);; slot++) {
        uint32_t *entry = &load->geometry_table[slot & load->table_mask];
        if (!*entry) {
            load->geometries[load->geometry_count++] =
                (Geometry){.key = *key, .json = json, .node = load->reader->node};
            *entry = load->geometry_count;
        }
        const void *known = &load->geometries[*entry - 1].key;
        if (memcmp(known, (const void *)key, sizeof *key) == 0)
            return *entry - 1;
    }
}

static void set_column(float column[3], Triple value, double sign)
{
    const cairn_vec3 rounded = triple_round(triple_scale(value, sign));
    column[0] = rounded.x + 0.0f; // makes -0 and 0 one key
    column[1] = rounded.y + 0.0f;
    column[2] = rounded.z + 0.0f;
}

static GeometryKey read_khr_key(Load *load, const json_t *geometry)
{
    Reader *reader = load->reader;
    const uint32_t indices[] = {
        [SOURCE_SHAPE] = gltf_index(reader, geometry, "shape", load->khr.shapes, "shapes"),
        [SOURCE_MESH] = gltf_index(reader, geometry, "mesh", gltf_list(load->document, "meshes"), "meshes"),
        [SOURCE_NODE] = gltf_index(reader, geometry, "node", gltf_list(load->document, "nodes"), "nodes")};
    GeometryKey key = {0};
    uint32_t sources = 0;
    for (uint32_t source = 0; source < 3; source++)
        if (indices[source] != NONE) {
            key.source = source;
            key.index = indices[source];
            sources++;
        }
    if (sources != 1)
        gltf_invalid(reader, geometry, NULL, "must have exactly one of shape, mesh and node");
    key.convex = gltf_bool(reader, geometry, "convexHull") && key.source != SOURCE_SHAPE;
    return key;
}

// In OMI's list, hulls and triangle meshes stand beside the implicit shapes.
static GeometryKey read_omi_key(Load *load, const json_t *collider)
{
    Reader *reader = load->reader;
    const uint32_t index = gltf_index(reader, collider, "shape", load->omi.shapes, OMI_SHAPE " shapes");
    const json_t *shape = gltf_object_at(reader, load->omi.shapes, index);
    const uint32_t type = gltf_choice(reader, shape, "type", "convex|trimesh|sphere|box|capsule|cylinder");
    if (type > 1)
        return (GeometryKey){.source = SOURCE_OMI_SHAPE, .index = index};
    const json_t *sizes = gltf_shape_sizes(reader, shape);
    gltf_require(reader, sizes, "mesh");
    const uint32_t mesh = gltf_index(reader, sizes, "mesh", gltf_list(load->document, "meshes"), "meshes");
    return (GeometryKey){.source = SOURCE_MESH, .index = mesh, .convex = type == 0};
}

// Nodes share a mesh's shape unless they do more to it than scale it.
static GeometryKey read_level_key(Load *load, uint32_t node)
{
    const json_t *json = load->document->nodes[node].json;
    const uint32_t mesh = gltf_index(load->reader, json, "mesh", gltf_list(load->document, "meshes"), "meshes");
    if (gltf_member(json, "skin") || gltf_member(json, "weights") || gltf_instance_attributes(json))
        return (GeometryKey){.source = SOURCE_NODE_ALONE, .index = node};
    return (GeometryKey){.source = SOURCE_MESH, .index = mesh};
}

// An implicit shape takes the scale without its signs. But two mirrors make a half turn, which a matrix could not tell
// from a rotation, and so that counts.
static void stretch_key(Load *load, Piece *piece, GeometryKey *key)
{
    const Placement *world = &load->document->nodes[piece->node].world;
    const json_t *shape = gltf_implicit_shape(load, key);
    piece->upended = shape && world->stretch.y.y < 0 && !gltf_mirrors(world->stretch) &&
                     gltf_has_top_and_bottom(load->reader, shape);
    const Matrix stretch = piece->upended ? gltf_signs_into_turn(world).stretch : world->stretch;
    const Triple signs = shape ? gltf_mirrored_axes(stretch) : (Triple){1, 1, 1};
    set_column(&key->stretch[0], stretch.x, signs.x);
    set_column(&key->stretch[3], stretch.y, signs.y);
    set_column(&key->stretch[6], stretch.z, signs.z);
}

static bool is_turned_off(Matrix stretch)
{
    return triple_dot(stretch.x, stretch.x) + triple_dot(stretch.y, stretch.y) + triple_dot(stretch.z, stretch.z) == 0;
}

static void add_to_owner(Load *load, Piece piece, GeometryKey key, const json_t *place)
{
    if (gltf_failed(load->reader) || is_turned_off(load->document->nodes[piece.node].world.stretch))
        return;
    const Role *role = &load->roles[piece.node];
    Role *owner = &load->roles[role->mover != NONE ? role->mover : piece.trigger ? role->volume : piece.node];
    stretch_key(load, &piece, &key);
    piece.geometry = find_or_add(load, &key, place);
    piece.next = owner->first_piece;
    owner->first_piece = load->piece_count;
    load->pieces[load->piece_count++] = piece;
}

// What states the material or the filter of a collider or trigger: itself, or else the OMI group that it is in.
static const json_t *surface_of(const Load *load, const Role *role, const json_t *json, const char *key)
{
    const uint32_t above = json == role->trigger ? role->volume : role->mover;
    if (!role->family->omi || above == NONE || gltf_has_index(role->family, json, key))
        return json;
    const Role *group = &load->roles[above];
    const json_t *outer = json == role->trigger ? group->trigger : group->collider;
    return group->family->omi && gltf_is_group(group, outer) ? outer : json;
}

// Khronos's first example has `shape` right in the collider, as OMI has, so files written by hand do too.
static void add_piece(Load *load, uint32_t node, const json_t *json)
{
    Reader *reader = load->reader;
    const Role *role = &load->roles[node];
    const bool bare = role->family->omi || (!gltf_member(json, "geometry") && gltf_member(json, "shape"));
    if (!json || gltf_is_group(role, json) || (!bare && !gltf_require(reader, json, "geometry")))
        return;
    const json_t *geometry = bare ? json : gltf_object(reader, json, "geometry");
    const GeometryKey key = role->family->omi ? read_omi_key(load, geometry) : read_khr_key(load, geometry);
    Piece piece = {.node = node, .trigger = json == role->trigger};
    piece.material = gltf_read_material(load, role->family, surface_of(load, role, json, "physicsMaterial"));
    piece.filter = gltf_read_filter(load, role->family, surface_of(load, role, json, "collisionFilter"));
    add_to_owner(load, piece, key, geometry);
}

static void add_level_piece(Load *load, uint32_t node)
{
    Piece piece = {.node = node, .material = gltf_read_material(load, &load->khr, NULL)};
    piece.filter = gltf_read_filter(load, &load->khr, NULL);
    add_to_owner(load, piece, read_level_key(load, node), gltf_member(load->document->nodes[node].json, "mesh"));
}

static double geometry_cost(const Load *load, const GeometryKey *key, const MeshCosts *costs)
{
    if (key->source == SOURCE_MESH)
        return costs->meshes[key->index];
    if (!gltf_implicit_shape(load, key))
        return (key->source == SOURCE_NODE ? costs->trees : costs->nodes)[key->index];
    const char *type = json_string_value(gltf_member(gltf_implicit_shape(load, key), "type"));
    const bool round = type && strcmp(type, "box") != 0;
    return round && !gltf_is_uniform(gltf_key_stretch(key)) ? DISTORTED_SHAPE_COST : 0;
}

static bool check_expansion(Load *load)
{
    const MeshCosts costs = gltf_mesh_costs(load->document);
    double total = 0;
    const uint64_t limit = load->document->def.limits.mesh_elements;
    for (uint32_t i = 0; i < load->geometry_count && !gltf_failed(load->reader); i++) {
        total += geometry_cost(load, &load->geometries[i].key, &costs);
        if (total > (double)limit)
            gltf_fail(load->reader, CAIRN_ERROR_OUT_OF_RANGE, load->geometries[i].json, NULL,
                      "the colliders expand to more vertices and triangles than the limit of %" PRIu64, limit);
    }
    free(costs.nodes);
    return !gltf_failed(load->reader);
}

bool gltf_plan_pieces(Load *load)
{
    Reader *reader = load->reader;
    const uint32_t node_count = load->document->node_count;
    size_t most = 0, slots = 2;
    for (uint32_t i = 0; i < node_count; i++)
        most += (load->roles[i].collider != NULL) + (load->roles[i].trigger != NULL) + load->roles[i].mesh_collides;
    while (slots < 2 * most)
        slots *= 2;
    load->table_mask = (uint32_t)(slots - 1);
    load->geometry_table = gltf_allocate(reader, slots, sizeof *load->geometry_table);
    load->geometries = gltf_allocate(reader, most, sizeof *load->geometries);
    load->pieces = gltf_allocate(reader, most, sizeof *load->pieces);

    // Backward, so that each body's list ends up in the order of the nodes.
    for (uint32_t i = node_count; i-- > 0 && !gltf_failed(reader);) {
        const Role *role = &load->roles[i];
        reader->node = load->document->nodes[i].json;
        add_piece(load, i, role->trigger);
        add_piece(load, i, role->collider);
        if (role->mesh_collides)
            add_level_piece(load, i);
    }
    reader->node = NULL;
    return !gltf_failed(reader) && check_expansion(load);
}
