// Triangle meshes: welded, free of triangles with no area, and sorted into the leaves of a tree.
#pragma once

#include "physics/shapes/bvh.h"
#include "physics/shapes/triangles.h"

#define MESH_LEAF_SIZE 4

// The fields mean what Triangle's do. Where more than two triangles share an edge, the neighbour is the first that one
// meets when turning about the edge from the front.
typedef struct MeshTriangle {
    uint32_t vertices[3], wings[3];
    uint32_t index;
    uint16_t material; // into the mesh's materials, if it has any
    uint16_t edges;
} MeshTriangle;

// A closed mesh weighs as the solid that it encloses, and an open one as a thin shell.
typedef struct Mesh {
    Geometry geometry;
    Bvh tree; // its items are `triangles`
    const Vec3 *vertices;
    const MeshTriangle *triangles;
    const uint32_t *slots; // for each of the caller's triangles, its place in `triangles`; NONE if it has no area
    const Material *materials;
    uint32_t vertex_count, triangle_count, slot_count, material_count;
} Mesh;

ALWAYS_INLINE const Mesh *as_mesh(const Geometry *geometry)
{
    return (const Mesh *)geometry;
}

ALWAYS_INLINE Triangle mesh_triangle(const Mesh *mesh, uint32_t slot)
{
    const MeshTriangle *t = &mesh->triangles[slot];
    return (Triangle){{mesh->vertices[t->vertices[0]], mesh->vertices[t->vertices[1]], mesh->vertices[t->vertices[2]]},
                      {t->vertices[0], t->vertices[1], t->vertices[2]},
                      {t->wings[0], t->wings[1], t->wings[2]},
                      t->index,
                      t->edges};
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

// A mesh's own vertices and triangles, in the order of `slots`, make that mesh again. Degenerate if no triangle has
// area.
BuildResult mesh_create(Heap *heap, const MeshSource *source, Geometry **mesh);
