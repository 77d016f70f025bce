// Triangle meshes: welded, free of triangles with no area, and cut into clusters of neighbours under a tree.
#pragma once

#include "physics/shapes/bvh.h"
#include "physics/shapes/offsets.h"
#include "physics/shapes/triangles.h"

// A closed mesh weighs as the solid that it encloses, and an open one as a thin shell. Clusters are named by their
// place: their offset in the block, in units of CLUSTER_ALIGNMENT.
typedef struct Mesh {
    Geometry geometry;
    BlockOffset nodes;     // BvhNode; the `child` of a leaf is a cluster's place
    BlockOffset clusters;  // uint32_t: the place of each
    BlockOffset materials; // Material
    NarrowArray homes;     // for each of the caller's triangles, one more than its cluster; 0 if it has no area
    NarrowArray triangle_materials; // for each of the caller's triangles
    uint32_t node_count, cluster_count, material_count;
    uint32_t vertex_count, triangle_count; // after welding
    uint32_t given_count;                  // triangles, with those that have no area
} Mesh;

ALWAYS_INLINE const Mesh *as_mesh(const Geometry *geometry)
{
    return (const Mesh *)geometry;
}

ALWAYS_INLINE const BvhNode *mesh_nodes(const Mesh *mesh)
{
    return block_array(mesh, mesh->nodes);
}

// As cairn_mesh_def, with finite numbers and every index in range.
typedef struct MeshSource {
    const Vec3 *vertices;
    const uint32_t *indices;
    const Material *materials;
    const uint16_t *triangle_materials;
    uint32_t vertex_count, triangle_count, material_count;
    Vec3 scale;
    bool one_sided;
} MeshSource;

// A mesh's own triangles, in the caller's order, make that mesh again. Degenerate if no triangle has area.
BuildResult mesh_create(Heap *heap, const MeshSource *source, Geometry **mesh);
