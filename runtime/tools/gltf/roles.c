// Which nodes are bodies, and which body each of the others belongs to.
#include "runtime/tools/gltf/load.h"

#include <stdlib.h>
#include <string.h>

static bool has_physics(const Role *role)
{
    return role->motion || role->collider || role->trigger || role->joint;
}

static void read_role(Load *load, uint32_t index)
{
    Reader *reader = load->reader;
    const Node *node = &load->document->nodes[index];
    const json_t *physics = node->in_scene ? gltf_extension(reader, node->json, RIGID_BODIES) : NULL;
    const Role *parent = node->parent == NONE ? &(Role){.mover = NONE, .anchor = NONE} : &load->roles[node->parent];
    Role *role = &load->roles[index];
    role->motion = gltf_object(reader, physics, "motion");
    role->collider = gltf_object(reader, physics, "collider");
    role->trigger = gltf_object(reader, physics, "trigger");
    role->joint = gltf_object(reader, physics, "joint");
    role->mover = role->motion ? index : parent->mover;
    role->anchor = role->mover != NONE ? role->mover : role->collider ? index : parent->anchor;
    role->volume = index;
    role->first_piece = NONE;
    if (gltf_member(physics, "rigidBody"))
        gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, physics, "rigidBody",
                  "belongs to an older revision (MSFT_physics, 2023-02); it is now called motion");
}

static void gather_volume(Load *load, uint32_t index)
{
    Reader *reader = load->reader;
    const Node *nodes = load->document->nodes;
    const json_t *trigger = load->roles[index].trigger, *members = gltf_array(reader, trigger, "nodes");
    if (members && gltf_member(trigger, "geometry"))
        gltf_invalid(reader, trigger, NULL, "has both geometry and nodes");
    for (size_t i = 0; i < json_array_size(members); i++) {
        const uint32_t member = gltf_index_at(reader, members, i, load->document->node_count, "nodes");
        if (member == NONE)
            return;
        if (nodes[member].first <= nodes[index].first || nodes[member].first >= nodes[index].end ||
            !load->roles[member].trigger)
            gltf_invalid(reader, json_array_get(members, i), NULL, "node %u is not a descendant with a trigger",
                         member);
        load->roles[member].volume = load->roles[index].volume;
    }
}

// Animations are not the loader's to check, so a malformed channel is passed over.
static void mark_animated(const Document *document, const json_t *animation, bool *animated)
{
    const json_t *channels = gltf_member(animation, "channels");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *target = gltf_member(json_array_get(channels, i), "target"), *node = gltf_member(target, "node");
        const char *path = json_string_value(gltf_member(target, "path"));
        const double index = json_is_real(node) ? json_real_value(node) : -1;
        if (path && strcmp(path, "weights") != 0 && index >= 0 && index < document->node_count)
            animated[(size_t)index] = true;
    }
}

static void count_animated(Load *load)
{
    const Document *document = load->document;
    const json_t *animations = gltf_member(load->reader->root, "animations");
    bool *animated = animations ? gltf_allocate(load->reader, document->node_count, sizeof *animated) : NULL;
    if (!animated)
        return;
    for (size_t i = 0; i < json_array_size(animations); i++)
        mark_animated(document, json_array_get(animations, i), animated);
    for (uint32_t i = 0; i < document->node_count; i++) {
        const uint32_t index = document->order[i], parent = document->nodes[index].parent;
        animated[index] |= parent != NONE && animated[parent];
        load->result->animated_nodes += animated[index] && has_physics(&load->roles[index]);
    }
    free(animated);
}

bool gltf_assign_roles(Load *load)
{
    const Document *document = load->document;
    load->roles = gltf_allocate(load->reader, document->node_count, sizeof *load->roles);
    if (!load->roles)
        return false;
    bool any = false;
    for (uint32_t i = 0; i < document->node_count; i++) {
        read_role(load, document->order[i]);
        any |= has_physics(&load->roles[document->order[i]]);
    }
    for (uint32_t i = 0; i < document->node_count; i++)
        gather_volume(load, document->order[i]);
    if (!any)
        gltf_invalid(load->reader, NULL, NULL, "the file has no physics: no node of its scene uses " RIGID_BODIES);
    count_animated(load);
    return !gltf_failed(load->reader);
}
