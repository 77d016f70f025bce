// Which nodes are bodies, and which body each of the others belongs to.
#include "runtime/tools/gltf/load.h"

// A node that has both families of extension describes one thing twice, and only the Khronos one is read.
static void read_physics(Load *load, const json_t *node, Role *role)
{
    Reader *reader = load->reader;
    const json_t *khr = gltf_extension(reader, node, RIGID_BODIES);
    const bool is_khr = gltf_member(khr, "motion") || gltf_member(khr, "collider") || gltf_member(khr, "trigger");
    const json_t *physics = is_khr ? khr : gltf_extension(reader, node, OMI_BODY);
    role->family = is_khr ? &load->khr : &load->omi;
    role->motion = gltf_object(reader, physics, "motion");
    role->collider = gltf_object(reader, physics, "collider");
    role->trigger = gltf_object(reader, physics, "trigger");
    role->joint = gltf_object(reader, khr, "joint");
    role->joint_family = role->joint ? &load->khr : &load->omi;
    if (!role->joint)
        role->joint = gltf_extension(reader, node, OMI_JOINT);
}

static void read_role(Load *load, uint32_t index)
{
    const Node *node = &load->document->nodes[index];
    const Role *parent =
        node->parent == NONE ? &(Role){.mover = NONE, .anchor = NONE, .area = NONE} : &load->roles[node->parent];
    Role *role = &load->roles[index];
    read_physics(load, node->in_scene ? node->json : NULL, role);
    const bool groups_colliders = gltf_is_group(role, role->collider) && parent->mover == NONE;
    const bool lists_members = json_array_size(gltf_member(role->trigger, "nodes")) > 0;
    role->mover = role->motion || groups_colliders ? index : parent->mover;
    role->anchor = role->mover != NONE ? role->mover : role->collider ? index : parent->anchor;
    role->area = lists_members ? NONE : gltf_is_group(role, role->trigger) ? index : parent->area;
    role->volume = role->area != NONE ? role->area : index;
    role->first_piece = NONE;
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

static void make_meshes_collide(Load *load)
{
    const Document *document = load->document;
    if (!document->def.mesh_colliders)
        gltf_invalid(load->reader, NULL, NULL,
                     "the file has no physics: no node of its scene uses " RIGID_BODIES " or " OMI_BODY
                     "; set def.mesh_colliders to make its meshes static colliders");
    load->meshes_collide = true;
    for (uint32_t i = 0; i < document->node_count; i++)
        load->roles[i].mesh_collides = document->nodes[i].in_scene && gltf_member(document->nodes[i].json, "mesh");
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
        any |= gltf_has_physics(&load->roles[document->order[i]]);
    }
    for (uint32_t i = 0; i < document->node_count; i++)
        gather_volume(load, document->order[i]);
    if (!any)
        make_meshes_collide(load);
    return !gltf_failed(load->reader);
}
