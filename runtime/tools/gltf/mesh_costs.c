// The work that meshes would take, from the counts that the file states. It covers those that no collider uses too, so
// nothing here may refuse the file.
#include "runtime/tools/gltf/meshes.h"

static const json_t *lenient_follow(const json_t *index, const json_t *list)
{
    const double at = json_is_real(index) ? json_real_value(index) : -1;
    return at >= 0 && at < (double)json_array_size(list) ? json_array_get(list, (size_t)at) : NULL;
}

static double stated_count(const json_t *root, const json_t *index)
{
    return fabs(json_real_value(gltf_member(lenient_follow(index, gltf_member(root, "accessors")), "count")));
}

static double primitive_cost(const json_t *root, const json_t *primitive)
{
    const json_t *attributes = gltf_member(primitive, "attributes"), *targets = gltf_member(primitive, "targets");
    const json_t *indices = gltf_member(primitive, "indices"), *mode = gltf_member(primitive, "mode");
    const double vertices = stated_count(root, gltf_member(attributes, "POSITION"));
    const double corners = indices ? stated_count(root, indices) : vertices;
    double cost = 1 + vertices + (mode && json_real_value(mode) != MODE_TRIANGLES ? corners : corners / 3);
    for (size_t i = 0; i < json_array_size(targets); i++)
        cost += 1 + stated_count(root, gltf_member(json_array_get(targets, i), "POSITION"));
    return gltf_member(attributes, "JOINTS_0") ? cost * (double)json_object_size(attributes) : cost;
}

static double node_cost(const json_t *root, const json_t *node, const double *mesh_costs)
{
    const json_t *index = gltf_member(node, "mesh"), *mesh = lenient_follow(index, gltf_member(root, "meshes"));
    const json_t *skin = lenient_follow(gltf_member(node, "skin"), gltf_member(root, "skins"));
    if (!mesh)
        return 1;
    const double bones = (double)json_array_size(gltf_member(skin, "joints")) +
                         stated_count(root, gltf_member(skin, "inverseBindMatrices"));
    return 1 + mesh_costs[(size_t)json_real_value(index)] +
           4 * bones * (double)json_array_size(gltf_member(mesh, "primitives"));
}

double *gltf_mesh_costs(Document *document)
{
    const json_t *root = document->reader.root, *meshes = gltf_list(document, "meshes");
    double *costs = gltf_allocate(&document->reader, document->node_count + json_array_size(meshes), sizeof *costs);
    if (!costs)
        return NULL;
    double *mesh_costs = costs + document->node_count;
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = gltf_member(json_array_get(meshes, i), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++)
            mesh_costs[i] += primitive_cost(root, json_array_get(primitives, k));
    }
    for (uint32_t i = document->node_count; i-- > 0;) {
        const uint32_t index = document->order[i], parent = document->nodes[index].parent;
        costs[index] += node_cost(root, document->nodes[index].json, mesh_costs);
        if (parent != NONE)
            costs[parent] += costs[index];
    }
    return costs;
}
