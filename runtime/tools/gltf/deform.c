// Morph targets at their stated weights, and skins in the pose that the nodes have.
#include "runtime/tools/gltf/meshes.h"

#include <stdio.h>
#include <stdlib.h>

bool gltf_morph(Document *document, const Primitive *primitive, const json_t *weights)
{
    Reader *reader = &document->reader;
    const json_t *targets = gltf_array(reader, primitive->json, "targets");
    for (size_t i = 0; i < json_array_size(targets) && i < json_array_size(weights); i++) {
        const json_t *target = gltf_object_at(reader, targets, i), *weight = json_array_get(weights, i);
        if (!json_is_real(weight))
            return gltf_invalid(reader, weights, NULL, "must be an array of numbers");
        if (json_real_value(weight) == 0 || !gltf_member(target, "POSITION"))
            continue;
        double *offsets = gltf_read_attribute(document, primitive, target, "POSITION", 3);
        for (size_t k = 0; offsets && k < 3 * (size_t)primitive->vertex_count; k++)
            primitive->positions[k] += json_real_value(weight) * offsets[k];
        free(offsets);
    }
    return !gltf_failed(reader);
}

// For each bone, what takes a vertex into the world's space.
static Placement *read_bones(Document *document, const json_t *skin, size_t *count)
{
    Reader *reader = &document->reader;
    const json_t *joints = gltf_array(reader, skin, "joints");
    *count = json_array_size(joints);
    double *matrices = NULL;
    uint32_t matrix_count = NONE;
    if (gltf_member(skin, "inverseBindMatrices"))
        matrices = gltf_read_accessor(document, skin, "inverseBindMatrices", 16, &matrix_count);
    if (matrix_count < *count)
        gltf_invalid(reader, skin, "inverseBindMatrices", "must have a matrix for each of the %zu joints", *count);
    Placement *bones = gltf_allocate(reader, *count, sizeof *bones);
    for (size_t i = 0; i < *count && !gltf_failed(reader); i++) {
        const uint32_t node = gltf_index_at(reader, joints, i, document->node_count, "nodes");
        Placement unbind = PLACEMENT_IDENTITY;
        if (matrices) {
            const double *m = &matrices[16 * i];
            const Matrix linear = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
            unbind = gltf_placement_from_matrix(linear, (Triple){m[12], m[13], m[14]});
        }
        if (node != NONE)
            bones[i] = gltf_placement_compose(&document->nodes[node].world, &unbind);
    }
    free(matrices);
    return bones;
}

// The sums over a vertex's bones.
typedef struct Blend {
    Triple position; // weighted
    double weight;
} Blend;

typedef struct Skinning {
    const Primitive *primitive;
    Placement *bones;
    size_t bone_count;
    Blend *blends;
} Skinning;

static void pull(const Skinning *skinning, size_t vertex, size_t bone, double weight)
{
    const double *p = &skinning->primitive->positions[3 * vertex];
    const Triple pulled = placement_apply(&skinning->bones[bone], (Triple){p[0], p[1], p[2]});
    Blend *blend = &skinning->blends[vertex];
    *blend = (Blend){triple_add(blend->position, triple_scale(pulled, weight)), blend->weight + weight};
}

// Adds the pull of one set of four bones to each vertex. False if there is no such set.
static bool add_influences(Document *document, unsigned set, const Skinning *skinning)
{
    Reader *reader = &document->reader;
    const Primitive *primitive = skinning->primitive;
    const json_t *attributes = primitive->attributes;
    char joints_name[32], weights_name[32];
    snprintf(joints_name, sizeof joints_name, "JOINTS_%u", set);
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%u", set);
    if (!gltf_member(attributes, joints_name))
        return false;
    double *joints = gltf_read_attribute(document, primitive, attributes, joints_name, 4);
    double *weights = gltf_read_attribute(document, primitive, attributes, weights_name, 4);
    for (size_t i = 0; i < 4 * (size_t)primitive->vertex_count && !gltf_failed(reader); i++) {
        if (weights[i] <= 0)
            continue;
        if (joints[i] >= 0 && joints[i] < (double)skinning->bone_count)
            pull(skinning, i / 4, (size_t)joints[i], weights[i]);
        else
            gltf_invalid(reader, attributes, joints_name, "index %.10g is out of range: the skin has %zu joints",
                         joints[i], skinning->bone_count);
    }
    free(joints);
    free(weights);
    return !gltf_failed(reader);
}

// Weights that did not sum to 1 would scale the vertex about the world's origin. One with none follows the first bone.
static void store_blends(const Skinning *skinning)
{
    for (size_t i = 0; i < skinning->primitive->vertex_count; i++) {
        const Blend *blend = &skinning->blends[i];
        if (blend->weight == 0)
            pull(skinning, i, 0, 1);
        double *p = &skinning->primitive->positions[3 * i];
        p[0] = blend->position.x / blend->weight;
        p[1] = blend->position.y / blend->weight;
        p[2] = blend->position.z / blend->weight;
    }
}

bool gltf_skin(Document *document, const Primitive *primitive, const json_t *skin)
{
    Reader *reader = &document->reader;
    Skinning skinning = {.primitive = primitive};
    skinning.bones = read_bones(document, skin, &skinning.bone_count);
    skinning.blends = gltf_allocate(reader, primitive->vertex_count, sizeof *skinning.blends);
    if (skinning.bone_count == 0)
        gltf_invalid(reader, skin, "joints", "names no node");
    unsigned set = 0;
    while (!gltf_failed(reader) && add_influences(document, set, &skinning))
        set++;
    if (!gltf_failed(reader))
        store_blends(&skinning);
    free(skinning.bones);
    free(skinning.blends);
    return !gltf_failed(reader);
}
