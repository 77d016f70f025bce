// The work that meshes would take, from the counts that the file states. It covers those that no collider uses too, so
// nothing here may refuse the file.
#include "runtime/tools/gltf/meshes.h"

// An instance's placement takes the memory of about this many vertices.
enum { INSTANCE_COST = 8 };

static const json_t *lenient_follow(const json_t *index, const json_t *list)
{
    return json_array_get(list, gltf_lenient_index(index, json_array_size(list)));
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
    const json_t *instances = json_object_iter_value(json_object_iter(gltf_instance_attributes(node)));
    const double copies = instances ? stated_count(root, instances) : 1;
    return fmax(copies, 1) * ((instances ? INSTANCE_COST : 1) + mesh_costs[(size_t)json_real_value(index)]) +
           4 * bones * (double)json_array_size(gltf_member(mesh, "primitives"));
}

MeshCosts gltf_mesh_costs(Document *document)
{
    const json_t *root = document->reader.root, *meshes = gltf_list(document, "meshes");
    const size_t nodes = document->node_count;
    double *all = gltf_allocate(&document->reader, 2 * nodes + json_array_size(meshes), sizeof *all);
    if (!all)
        return (MeshCosts){0};
    const MeshCosts costs = {all, all + nodes, all + 2 * nodes};
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = gltf_member(json_array_get(meshes, i), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++)
            costs.meshes[i] += primitive_cost(root, json_array_get(primitives, k));
    }
    for (uint32_t i = document->node_count; i-- > 0;) {
        const uint32_t index = document->order[i], parent = document->nodes[index].parent;
        costs.nodes[index] = node_cost(root, document->nodes[index].json, costs.meshes);
        costs.trees[index] += costs.nodes[index];
        if (parent != NONE)
            costs.trees[parent] += costs.trees[index];
    }
    return costs;
}
