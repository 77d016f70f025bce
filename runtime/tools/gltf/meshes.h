// The triangles of meshes and of nodes, as colliders need them: morphed, skinned and stretched.
#pragma once

#include "runtime/tools/gltf/document.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

// Only vertices that a primitive uses are kept. Points and lines add vertices, which a hull can use, but no triangles.
typedef struct Soup {
    cairn_vec3 *vertices;
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    size_t vertex_room, triangle_room;
} Soup;

bool gltf_add_mesh(Document *document, uint32_t mesh, Matrix stretch, Soup *soup);

// The meshes of a node and of its descendants, in the node's own space.
bool gltf_add_node_meshes(Document *document, uint32_t node, Matrix stretch, Soup *soup);

// mesh_costs.c: the work that each of those would take, in vertices and triangles; first for each node, then for each
// mesh. It reads no buffer. The caller frees the array.
double *gltf_mesh_costs(Document *document);

// deform.c: these change `count` positions in place. Skinning takes them into the world's space.
bool gltf_morph(Document *document, const json_t *primitive, const json_t *weights, double *positions, uint32_t count);
bool gltf_skin(Document *document, const json_t *primitive, const json_t *skin, double *positions, uint32_t count);
