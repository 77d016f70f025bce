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
            load->geometries[load->geometry_count++] = (Geometry){.key = *key, .json = json};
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

static GeometryKey read_key(Load *load, const json_t *geometry, Matrix stretch)
{
    Reader *reader = load->reader;
    const uint32_t indices[] = {
        [SOURCE_SHAPE] = gltf_index(reader, geometry, "shape", load->implicit_shapes, "shapes"),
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
    const Triple signs = key.source == SOURCE_SHAPE ? gltf_mirrored_axes(stretch) : (Triple){1, 1, 1};
    set_column(&key.stretch[0], stretch.x, signs.x);
    set_column(&key.stretch[3], stretch.y, signs.y);
    set_column(&key.stretch[6], stretch.z, signs.z);
    return key;
}

static bool is_turned_off(Matrix stretch)
{
    return triple_dot(stretch.x, stretch.x) + triple_dot(stretch.y, stretch.y) + triple_dot(stretch.z, stretch.z) == 0;
}

// The specification's first example has `shape` right in the collider, so files written by hand do too.
static void add_piece(Load *load, uint32_t node, const json_t *json, bool trigger)
{
    Reader *reader = load->reader;
    const bool bare = !gltf_member(json, "geometry") && gltf_member(json, "shape");
    if (!bare && !gltf_require(reader, json, "geometry"))
        return;
    const json_t *geometry = bare ? json : gltf_object(reader, json, "geometry");
    const Matrix stretch = load->document->nodes[node].world.stretch;
    const GeometryKey key = read_key(load, geometry, stretch);
    Piece piece = {.node = node, .trigger = trigger};
    piece.material = gltf_read_material(load, json);
    piece.filter = gltf_read_filter(load, json);
    if (gltf_failed(reader) || is_turned_off(stretch))
        return;
    const Role *role = &load->roles[node];
    Role *owner = &load->roles[role->mover != NONE ? role->mover : trigger ? role->volume : node];
    piece.geometry = find_or_add(load, &key, geometry);
    piece.next = owner->first_piece;
    owner->first_piece = load->piece_count;
    load->pieces[load->piece_count++] = piece;
}

static double geometry_cost(const Load *load, const GeometryKey *key, const double *mesh_costs)
{
    if (key->source != SOURCE_SHAPE)
        return mesh_costs[key->index + (key->source == SOURCE_MESH ? (size_t)load->document->node_count : 0)];
    const char *type = json_string_value(gltf_member(json_array_get(load->implicit_shapes, key->index), "type"));
    const bool round = type && strcmp(type, "box") != 0;
    return round && !gltf_is_uniform(gltf_key_stretch(key)) ? DISTORTED_SHAPE_COST : 0;
}

static bool check_expansion(Load *load)
{
    double *mesh_costs = gltf_mesh_costs(load->document), total = 0;
    const uint64_t limit = load->document->def.limits.mesh_elements;
    for (uint32_t i = 0; i < load->geometry_count && !gltf_failed(load->reader); i++) {
        total += geometry_cost(load, &load->geometries[i].key, mesh_costs);
        if (total > (double)limit)
            gltf_fail(load->reader, CAIRN_ERROR_OUT_OF_RANGE, load->geometries[i].json, NULL,
                      "the colliders expand to more vertices and triangles than the limit of %" PRIu64, limit);
    }
    free(mesh_costs);
    return !gltf_failed(load->reader);
}

bool gltf_plan_pieces(Load *load)
{
    Reader *reader = load->reader;
    const uint32_t node_count = load->document->node_count;
    size_t most = 0, slots = 2;
    for (uint32_t i = 0; i < node_count; i++)
        most += (load->roles[i].collider != NULL) + (load->roles[i].trigger != NULL);
    while (slots < 2 * most)
        slots *= 2;
    load->table_mask = (uint32_t)(slots - 1);
    load->geometry_table = gltf_allocate(reader, slots, sizeof *load->geometry_table);
    load->geometries = gltf_allocate(reader, most, sizeof *load->geometries);
    load->pieces = gltf_allocate(reader, most, sizeof *load->pieces);

    // Backward, so that each body's list ends up in the order of the nodes.
    for (uint32_t i = node_count; i-- > 0 && !gltf_failed(reader);) {
        const Role *role = &load->roles[i];
        if (role->trigger && !gltf_member(role->trigger, "nodes"))
            add_piece(load, i, role->trigger, true);
        if (role->collider)
            add_piece(load, i, role->collider, false);
    }
    return !gltf_failed(reader) && check_expansion(load);
}
