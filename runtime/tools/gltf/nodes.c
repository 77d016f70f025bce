// The tree of nodes: checked to be one, put in order without recursion, and placed in the world.
#include "runtime/tools/gltf/document.h"

#include <stdlib.h>

bool gltf_read_triple(Reader *reader, const json_t *parent, const char *key, Triple *triple)
{
    double n[3];
    if (!gltf_numbers(reader, parent, key, n, 3))
        return false;
    *triple = (Triple){n[0], n[1], n[2]};
    return true;
}

bool gltf_read_turn(Reader *reader, const json_t *parent, const char *key, Turn *turn)
{
    double n[4];
    if (!gltf_numbers(reader, parent, key, n, 4))
        return false;
    const double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] + n[3] * n[3]);
    if (length < 0.5 || length > 2)
        return gltf_invalid(reader, parent, key, "has length %g, and must be a unit quaternion", length);
    *turn = (Turn){{n[0] / length, n[1] / length, n[2] / length}, n[3] / length};
    return true;
}

Placement gltf_local_placement(Reader *reader, const json_t *node)
{
    double m[16];
    if (gltf_numbers(reader, node, "matrix", m, 16)) {
        if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) > 1e-4)
            gltf_invalid(reader, node, "matrix", "must be column-major, with a last row of 0, 0, 0, 1");
        const Matrix linear = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
        return gltf_placement_from_matrix(linear, (Triple){m[12], m[13], m[14]});
    }
    Placement placement = PLACEMENT_IDENTITY;
    Triple scale;
    gltf_read_triple(reader, node, "translation", &placement.position);
    gltf_read_turn(reader, node, "rotation", &placement.turn);
    if (gltf_read_triple(reader, node, "scale", &scale))
        placement.stretch = (Matrix){{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
    return placement;
}

static bool link_children(Document *document, uint32_t parent)
{
    Reader *reader = &document->reader;
    const json_t *children = gltf_array(reader, document->nodes[parent].json, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        const uint32_t child = gltf_index_at(reader, children, i, document->node_count, "nodes");
        if (child == NONE)
            return false;
        if (document->nodes[child].parent != NONE)
            return gltf_invalid(reader, json_array_get(children, i), NULL,
                                "node %u is already a child of node %u; a node cannot be shared or form a cycle", child,
                                document->nodes[child].parent);
        document->nodes[child].parent = parent;
    }
    return !gltf_failed(reader);
}

static bool mark_scene(Document *document)
{
    Reader *reader = &document->reader;
    const json_t *scenes = gltf_list(document, "scenes");
    const uint32_t chosen = gltf_index(reader, reader->root, "scene", scenes, "scenes");
    document->scene = gltf_object_at(reader, scenes, chosen == NONE ? 0 : chosen);
    const json_t *roots = gltf_array(reader, document->scene, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        const uint32_t root = gltf_index_at(reader, roots, i, document->node_count, "nodes");
        if (root != NONE)
            document->nodes[root].in_scene = true;
    }
    return !gltf_failed(reader);
}

static bool place(Document *document, Node *node)
{
    Reader *reader = &document->reader;
    node->world = gltf_local_placement(reader, node->json);
    node->in_scene |= !document->scene;
    if (node->parent != NONE) {
        const Node *parent = &document->nodes[node->parent];
        node->world = gltf_placement_compose(&parent->world, &node->world);
        node->depth = parent->depth + 1;
        node->in_scene |= parent->in_scene;
    }
    if (node->depth >= document->def.limits.node_depth)
        gltf_fail(reader, CAIRN_ERROR_OUT_OF_RANGE, node->json, NULL, "is nested deeper than the limit of %u nodes",
                  document->def.limits.node_depth);
    return !gltf_failed(reader);
}

// Returns how many nodes can be reached from a root.
static uint32_t walk(Document *document, uint32_t *stack)
{
    uint32_t waiting = 0, placed = 0;
    for (uint32_t i = document->node_count; i-- > 0;)
        if (document->nodes[i].parent == NONE)
            stack[waiting++] = i;
    while (waiting > 0 && place(document, &document->nodes[stack[waiting - 1]])) {
        Node *node = &document->nodes[document->order[placed] = stack[--waiting]];
        node->first = placed++;
        node->end = placed;
        const json_t *children = gltf_member(node->json, "children");
        for (size_t i = json_array_size(children); i-- > 0;)
            stack[waiting++] = (uint32_t)json_real_value(json_array_get(children, i));
    }
    for (uint32_t i = placed; i-- > 0;) {
        const Node *node = &document->nodes[document->order[i]];
        if (node->parent != NONE)
            document->nodes[node->parent].end = max_u32(document->nodes[node->parent].end, node->end);
    }
    return placed;
}

// A node that no root reaches has a cycle above it, and climbing for long enough ends within the cycle.
static bool report_cycle(Document *document)
{
    uint32_t node = 0;
    while (document->nodes[node].end > 0)
        node++;
    for (uint32_t i = 0; i < document->node_count; i++)
        node = document->nodes[node].parent;
    return gltf_invalid(&document->reader, document->nodes[node].json, "children",
                        "the nodes form a cycle: node %u is its own ancestor", node);
}

bool gltf_read_nodes(Document *document)
{
    Reader *reader = &document->reader;
    const json_t *list = gltf_list(document, "nodes");
    if (json_array_size(list) > document->def.limits.nodes)
        return gltf_fail(reader, CAIRN_ERROR_OUT_OF_RANGE, list, NULL, "there are more nodes than the limit of %u",
                         document->def.limits.nodes);
    const uint32_t count = document->node_count = (uint32_t)json_array_size(list);
    document->nodes = gltf_allocate(reader, count, sizeof *document->nodes);
    document->order = gltf_allocate(reader, count, sizeof *document->order);
    for (uint32_t i = 0; i < count && !gltf_failed(reader); i++)
        document->nodes[i] = (Node){.json = gltf_object_at(reader, list, i), .parent = NONE};
    for (uint32_t i = 0; i < count && !gltf_failed(reader); i++)
        link_children(document, i);
    uint32_t *stack = gltf_allocate(reader, count, sizeof *stack);
    if (!gltf_failed(reader) && mark_scene(document) && walk(document, stack) < count && !gltf_failed(reader))
        report_cycle(document);
    free(stack);
    return !gltf_failed(reader);
}
