// Morph targets at their stated weights, and skins in the pose that the nodes have.
#include "runtime/tools/gltf/meshes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The count is checked first, since the limit on mesh elements was judged by that of the positions.
static double *read_attribute(Document *document, const json_t *attributes, const char *name, uint32_t width,
                              uint32_t count)
{
    Reader *reader = &document->reader;
    const json_t *accessor = gltf_follow(reader, attributes, name, gltf_list(document, "accessors"), "accessors");
    if (gltf_whole(reader, accessor, "count", count) != count)
        gltf_invalid(reader, attributes, name, "must have an element for each of the %u vertices", count);
    return gltf_read_accessor(document, attributes, name, width, &count);
}

bool gltf_morph(Document *document, const json_t *primitive, const json_t *weights, double *positions, uint32_t count)
{
    Reader *reader = &document->reader;
    const json_t *targets = gltf_array(reader, primitive, "targets");
    for (size_t i = 0; i < json_array_size(targets) && i < json_array_size(weights); i++) {
        const json_t *target = gltf_object_at(reader, targets, i), *weight = json_array_get(weights, i);
        if (!json_is_real(weight))
            return gltf_invalid(reader, weights, NULL, "must be an array of numbers");
        if (json_real_value(weight) == 0 || !gltf_member(target, "POSITION"))
            continue;
        double *offsets = read_attribute(document, target, "POSITION", 3, count);
        for (size_t k = 0; offsets && k < 3 * (size_t)count; k++)
            positions[k] += json_real_value(weight) * offsets[k];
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

typedef struct Skinning {
    Placement *bones;
    size_t bone_count;
    const double *positions;
    Triple *skinned;
    uint32_t count;
} Skinning;

// Adds the pull of one set of four bones to each vertex. False if there is no such set.
static bool add_influences(Document *document, const json_t *attributes, unsigned set, const Skinning *skinning)
{
    Reader *reader = &document->reader;
    char joints_name[32], weights_name[32];
    snprintf(joints_name, sizeof joints_name, "JOINTS_%u", set);
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%u", set);
    if (set > 0 && !gltf_member(attributes, joints_name))
        return false;
    double *joints = read_attribute(document, attributes, joints_name, 4, skinning->count);
    double *weights = read_attribute(document, attributes, weights_name, 4, skinning->count);
    for (size_t i = 0; i < 4 * (size_t)skinning->count && !gltf_failed(reader); i++) {
        if (weights[i] == 0)
            continue;
        if (joints[i] < 0 || joints[i] >= (double)skinning->bone_count) {
            gltf_invalid(reader, attributes, joints_name, "index %.10g is out of range: the skin has %zu joints",
                         joints[i], skinning->bone_count);
            break;
        }
        const double *p = &skinning->positions[i / 4 * 3];
        const Triple pulled = placement_apply(&skinning->bones[(size_t)joints[i]], (Triple){p[0], p[1], p[2]});
        skinning->skinned[i / 4] = triple_add(skinning->skinned[i / 4], triple_scale(pulled, weights[i]));
    }
    free(joints);
    free(weights);
    return !gltf_failed(reader);
}

bool gltf_skin(Document *document, const json_t *primitive, const json_t *skin, double *positions, uint32_t count)
{
    Reader *reader = &document->reader;
    Skinning skinning = {.positions = positions, .count = count};
    skinning.bones = read_bones(document, skin, &skinning.bone_count);
    skinning.skinned = gltf_allocate(reader, count, sizeof *skinning.skinned);
    unsigned set = 0;
    while (!gltf_failed(reader) && add_influences(document, gltf_member(primitive, "attributes"), set, &skinning))
        set++;
    if (!gltf_failed(reader))
        memcpy(positions, skinning.skinned, count * sizeof *skinning.skinned);
    free(skinning.bones);
    free(skinning.skinned);
    return !gltf_failed(reader);
}
