// The points of one patch between a convex piece and the triangles near it, in the piece's own axes.
#pragma once

#include "physics/collision/collide.h"
#include "physics/collision/triangle_kernels.h"

// Triangles that share a normal.
typedef struct Cluster {
    Vec3 normal;
    uint32_t leader;        // the triangle whose axis that is
    float top;              // m: the farthest that any of them reaches along the normal
    TriangleBits triangles; // the leader among them
    TriangleBits exact;     // those whose own nearest points belong to the patch
} Cluster;

void find_cluster_spots(const TriangleKernels *kernels, const SurfaceTest *test, const NearTriangles *near,
                        const Cluster *cluster, SurfaceSpots *spots);

// Sets the points of a patch that has its normal, from one spot or more. Overwrites the spots.
void reduce_surface_spots(SurfaceSpots *spots, float size, Patch *patch);
