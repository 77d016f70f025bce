// A cluster holds up to 64 neighbouring triangles with their own copy of their vertices, so a search that comes to it
// reads one stretch of memory. Triangles 4i to 4i + 3 are leaf i, whose box is kept in bytes, on a grid over the
// cluster's box.
#pragma once

#include "physics/shapes/mesh.h"
#include "physics/shapes/quads.h"

#define LEAF_TRIANGLES 4
#define CLUSTER_LEAVES 16
#define CLUSTER_TRIANGLES (LEAF_TRIANGLES * CLUSTER_LEAVES)
#define CLUSTER_ALIGNMENT 16
#define CLUSTER_GRID 255 // the last cell

// A grid coordinate for each leaf. Leaf 4q + lane has byte q of that lane's word.
typedef QuadBytes LeafBytes;

typedef struct ClusterTriangle {
    uint8_t vertices[3];
    uint8_t bends[3];
    uint16_t index; // the low half of what it adds to `first_index`
} ClusterTriangle;

// After the header come the vertices; the triangles, with the last leaf filled up with copies; and the high halves of
// their indices. So a quad may be loaded from any vertex.
typedef struct Cluster {
    Quad origin, cells_per_metre; // of the grid
    LeafBytes lower[3], upper[3];
    uint32_t first_index;  // the least of the triangles' indices
    uint32_t first_vertex; // how many vertices the clusters before it have
    uint16_t triangles;    // its offset from the cluster
    uint16_t high_halves;  // likewise
    uint8_t vertex_count, triangle_count;
    uint8_t high_width; // bytes in the high half of an index
    uint8_t unused;     // zero
} Cluster;

ALWAYS_INLINE const Cluster *cluster_at(const Mesh *mesh, uint32_t place)
{
    return block_array(mesh, (BlockOffset)place * CLUSTER_ALIGNMENT);
}

ALWAYS_INLINE const Vec3 *cluster_vertices(const Cluster *cluster)
{
    return block_array(cluster, sizeof *cluster);
}

ALWAYS_INLINE const ClusterTriangle *cluster_triangles(const Cluster *cluster)
{
    return block_array(cluster, cluster->triangles);
}

// A level is larger than the caches. These let the misses of one cluster, or of several headers, overlap.
ALWAYS_INLINE void prefetch_header(const Cluster *cluster)
{
    UNROLLED for (size_t offset = 0; offset <= sizeof *cluster; offset += 64) prefetch(block_array(cluster, offset));
}

ALWAYS_INLINE void prefetch_triangles(const Cluster *cluster)
{
    for (size_t offset = sizeof *cluster; offset < cluster->high_halves; offset += 64)
        prefetch(block_array(cluster, offset));
}

// The caller's number for a triangle.
ALWAYS_INLINE uint32_t cluster_index(const Cluster *cluster, uint32_t slot)
{
    const uint32_t index = cluster->first_index + cluster_triangles(cluster)[slot].index;
    if (!cluster->high_width)
        return index;
    return index + (narrow_read(cluster, narrow_array(cluster->high_halves, cluster->high_width), slot) << 16);
}

ALWAYS_INLINE uint32_t cluster_bends(const ClusterTriangle *triangle)
{
    uint32_t word;
    memcpy(&word, block_array(triangle, offsetof(ClusterTriangle, bends)), sizeof word);
    return word & 0xFFFFFF;
}

ALWAYS_INLINE Triangle cluster_triangle(const Cluster *cluster, uint32_t slot)
{
    const ClusterTriangle *t = &cluster_triangles(cluster)[slot];
    const Vec3 *v = cluster_vertices(cluster);
    return (Triangle){
        {v[t->vertices[0]], v[t->vertices[1]], v[t->vertices[2]]}, cluster_index(cluster, slot), cluster_bends(t)};
}

// It never falls as the point rises, so boxes that overlap have cells that overlap.
ALWAYS_INLINE WideInt cluster_cell(const Cluster *cluster, Quad point)
{
    return quad_to_ints(
        wide_clamp((point - cluster->origin) * cluster->cells_per_metre, wide_splat(0), wide_splat(CLUSTER_GRID)));
}

// From cells back to metres, rounded outward.
typedef struct ClusterGrid {
    Wide3 lower, upper; // of cell 0
    Wide3 cell;
} ClusterGrid;

ALWAYS_INLINE ClusterGrid cluster_grid(const Cluster *cluster)
{
    const Quad cell = 1.0f / cluster->cells_per_metre;
    const Quad pad = 2 * FLOAT_ROUNDING * (wide_abs(cluster->origin) + (float)CLUSTER_GRID * cell);
    return (ClusterGrid){splat_xyz(cluster->origin - pad), splat_xyz(cluster->origin + (cell + pad)), splat_xyz(cell)};
}

ALWAYS_INLINE Wide3 leaf_corners(const LeafBytes bytes[3], uint32_t quad, Wide3 first, Wide3 cell)
{
    const Wide3 cells = {quad_from_ints((WideInt)bytes[0] >> 8 * quad & 255),
                         quad_from_ints((WideInt)bytes[1] >> 8 * quad & 255),
                         quad_from_ints((WideInt)bytes[2] >> 8 * quad & 255)};
    return wide3_add(first, wide3_mul(cells, cell));
}

// The boxes of leaves 4 * quad to 4 * quad + 3.
ALWAYS_INLINE void leaf_boxes(const Cluster *cluster, const ClusterGrid *grid, uint32_t quad, Wide3 *lower,
                              Wide3 *upper)
{
    *lower = leaf_corners(cluster->lower, quad, grid->lower, grid->cell);
    *upper = leaf_corners(cluster->upper, quad, grid->upper, grid->cell);
}

// A bit for each leaf that the cluster has.
ALWAYS_INLINE uint32_t cluster_leaves(const Cluster *cluster)
{
    return (1U << divide_up(cluster->triangle_count, LEAF_TRIANGLES)) - 1;
}

ALWAYS_INLINE uint32_t leaf_size(const Cluster *cluster, uint32_t leaf)
{
    return min_u32(cluster->triangle_count - LEAF_TRIANGLES * leaf, LEAF_TRIANGLES);
}

// One corner of each triangle of a leaf.
ALWAYS_INLINE Wide3 leaf_corner(const Cluster *cluster, uint32_t leaf, int corner)
{
    const ClusterTriangle *t = &cluster_triangles(cluster)[LEAF_TRIANGLES * leaf];
    const Vec3 *v = cluster_vertices(cluster);
    return wide3_of(transpose_quads(quad_load(&v[t[0].vertices[corner]]), quad_load(&v[t[1].vertices[corner]]),
                                    quad_load(&v[t[2].vertices[corner]]), quad_load(&v[t[3].vertices[corner]])));
}

// Writes four triangles, and returns how many of them the leaf has.
ALWAYS_INLINE uint32_t pack_leaf(const Mesh *mesh, const Cluster *cluster, uint32_t leaf, PackedTriangle *packed)
{
    const Vec3 *vertices = cluster_vertices(cluster);
    const ClusterTriangle *triangles = &cluster_triangles(cluster)[LEAF_TRIANGLES * leaf];
    const uint32_t first_index = cluster->first_index;
    UNROLLED for (uint32_t i = 0; i < LEAF_TRIANGLES; i++)
    {
        quad_store(&packed[i].a, quad_load(&vertices[triangles[i].vertices[0]]));
        quad_store(&packed[i].b, quad_load(&vertices[triangles[i].vertices[1]]));
        quad_store(&packed[i].c, quad_load(&vertices[triangles[i].vertices[2]]));
        packed[i].index = first_index + triangles[i].index;
        packed[i].bends = cluster_bends(&triangles[i]);
        packed[i].material = 0;
    }
    for (uint32_t i = 0; (cluster->high_width || mesh->triangle_materials.width) && i < LEAF_TRIANGLES; i++) {
        packed[i].index = cluster_index(cluster, LEAF_TRIANGLES * leaf + i);
        packed[i].material = narrow_read(mesh, mesh->triangle_materials, packed[i].index);
    }
    return leaf_size(cluster, leaf);
}
