// Counts the physics nodes that the file's animations would move or reshape. Animations are not the loader's to check,
// so whatever is malformed in them is passed over.
#include "runtime/tools/gltf/load.h"

#include <stdlib.h>
#include <string.h>

// Bits, for each node.
enum {
    MOVED = 1 << 0,          // its own transform is animated
    CARRIED = 1 << 1,        // that, or an ancestor's
    RESHAPED = 1 << 2,       // its mesh is, through morph weights or bones
    RESHAPED_BELOW = 1 << 3, // that, or a descendant is moved or reshaped
    RETUNED = 1 << 4         // one of its physical properties is
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static uint8_t effect_of(const char *property)
{
    if (starts_with(property, "translation") || starts_with(property, "rotation") || starts_with(property, "scale") ||
        starts_with(property, "matrix"))
        return MOVED;
    if (starts_with(property, "extensions/" RIGID_BODIES) || starts_with(property, "extensions/OMI_physics_"))
        return RETUNED;
    return starts_with(property, "weights") ? RESHAPED : 0;
}

static void mark_target(const Document *document, const json_t *target, uint8_t *marks)
{
    const json_t *extension = gltf_member(gltf_member(target, "extensions"), "KHR_animation_pointer");
    const char *pointer = json_string_value(gltf_member(extension, "pointer"));
    const char *property = json_string_value(gltf_member(target, "path"));
    uint64_t node = gltf_lenient_index(gltf_member(target, "node"), document->node_count);
    if (pointer && starts_with(pointer, "/nodes/")) {
        char *end;
        node = strtoull(pointer + strlen("/nodes/"), &end, 10);
        property = *end == '/' ? end + 1 : NULL;
    }
    if (property && node < document->node_count)
        marks[node] |= effect_of(property);
}

static void mark_carried(const Document *document, uint8_t *marks)
{
    for (uint32_t i = 0; i < document->node_count; i++) {
        const uint32_t node = document->order[i], parent = document->nodes[node].parent;
        if (marks[node] & MOVED || (parent != NONE && marks[parent] & CARRIED))
            marks[node] |= CARRIED;
    }
}

static void mark_skinned(Document *document, uint8_t *marks)
{
    const json_t *skins = gltf_member(document->reader.root, "skins");
    bool *posed = gltf_allocate(&document->reader, json_array_size(skins), sizeof *posed);
    for (size_t i = 0; posed && i < json_array_size(skins); i++) {
        const json_t *bones = gltf_member(json_array_get(skins, i), "joints");
        for (size_t k = 0; k < json_array_size(bones); k++) {
            const uint32_t bone = gltf_lenient_index(json_array_get(bones, k), document->node_count);
            posed[i] |= bone != NONE && marks[bone] & CARRIED;
        }
    }
    for (uint32_t i = 0; posed && i < document->node_count; i++) {
        const uint32_t skin = gltf_lenient_index(gltf_member(document->nodes[i].json, "skin"), json_array_size(skins));
        if (skin != NONE && posed[skin])
            marks[i] |= RESHAPED;
    }
    free(posed);
}

static void mark_reshaped_below(const Document *document, uint8_t *marks)
{
    for (uint32_t i = document->node_count; i-- > 0;) {
        const uint32_t node = document->order[i], parent = document->nodes[node].parent;
        if (marks[node] & RESHAPED)
            marks[node] |= RESHAPED_BELOW;
        if (parent != NONE && marks[node] & (MOVED | RESHAPED_BELOW))
            marks[parent] |= RESHAPED_BELOW;
    }
}

static bool has_animated_geometry(const Document *document, const json_t *collider, const uint8_t *marks)
{
    const json_t *index = gltf_member(gltf_member(collider, "geometry"), "node");
    const uint32_t node = gltf_lenient_index(index, document->node_count);
    return node != NONE && marks[node] & RESHAPED_BELOW;
}

static bool is_animated(const Load *load, uint32_t node, const uint8_t *marks)
{
    const Role *role = &load->roles[node];
    if (role->mesh_collides)
        return role->first_piece != NONE && marks[node] & (CARRIED | RESHAPED);
    return gltf_has_physics(role) &&
           (marks[node] & (CARRIED | RETUNED) || has_animated_geometry(load->document, role->collider, marks) ||
            has_animated_geometry(load->document, role->trigger, marks));
}

bool gltf_count_animated(Load *load)
{
    Document *document = load->document;
    const json_t *animations = gltf_member(load->reader->root, "animations");
    uint8_t *marks = animations ? gltf_allocate(load->reader, document->node_count, sizeof *marks) : NULL;
    if (!marks)
        return !gltf_failed(load->reader);
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *channels = gltf_member(json_array_get(animations, i), "channels");
        for (size_t k = 0; k < json_array_size(channels); k++)
            mark_target(document, gltf_member(json_array_get(channels, k), "target"), marks);
    }
    mark_carried(document, marks);
    mark_skinned(document, marks);
    mark_reshaped_below(document, marks);
    for (uint32_t i = 0; i < document->node_count; i++)
        load->result->animated_nodes += is_animated(load, i, marks);
    free(marks);
    return !gltf_failed(load->reader);
}
