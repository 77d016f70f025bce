// The triangles of meshes and of nodes, as colliders need them: morphed, skinned and stretched.
#pragma once

#include "runtime/tools/gltf/document.h"
#include "runtime/tools/gltf/draco.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

// Only vertices that a primitive uses are kept.
typedef struct Soup {
    bool takes_points; // as a hull does; otherwise points and lines are passed over
    cairn_vec3 *vertices;
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    size_t vertex_room, triangle_room;
} Soup;

bool gltf_add_mesh(Document *document, uint32_t mesh, Matrix stretch, Soup *soup);

// The mesh of a node, and on request those of its descendants, in the node's own space.
bool gltf_add_node_meshes(Document *document, uint32_t node, bool descendants, Matrix stretch, Soup *soup);

// The accessors with which EXT_mesh_gpu_instancing repeats a node's mesh, or null.
static inline json_t *gltf_instance_attributes(const json_t *node)
{
    return gltf_member(gltf_member(gltf_member(node, "extensions"), "EXT_mesh_gpu_instancing"), "attributes");
}

// mesh_costs.c: the work that each of those would take, in vertices and triangles. It reads no buffer.
typedef struct MeshCosts {
    double *nodes; // the caller frees this one, which holds the others
    double *trees; // of each node with its descendants
    double *meshes;
} MeshCosts;

MeshCosts gltf_mesh_costs(Document *document);

typedef struct Primitive {
    const json_t *json, *attributes;
    uint32_t mode;
    DracoMesh *draco;            // or null
    double *positions, *indices; // `indices` may be null
    uint32_t vertex_count, corner_count;
} Primitive;

// primitives.c. Reading fills in what follows `mode`, which is to be freed even if it fails.
bool gltf_read_primitive(Document *document, Primitive *primitive);
void gltf_free_primitive(Primitive *primitive);

// `attributes` are the primitive's own or a morph target's. The caller frees the `width` numbers of each vertex.
double *gltf_read_attribute(Document *document, const Primitive *primitive, const json_t *attributes, const char *name,
                            uint32_t width);

// deform.c: these change the positions in place. Skinning takes them into the world's space.
bool gltf_morph(Document *document, const Primitive *primitive, const json_t *weights);
bool gltf_skin(Document *document, const Primitive *primitive, const json_t *skin);

// instancing.c: where each copy of a node's mesh stands within the node. The caller frees them.
Placement *gltf_read_instances(Document *document, const json_t *attributes, uint32_t *count);
