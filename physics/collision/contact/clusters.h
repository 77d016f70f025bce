// Sorts the triangles near a convex piece into the few clusters that each make one patch.
#pragma once

#include "physics/collision/contact/sole.h"

#define MAX_CLUSTERS 16 // at a time

// Each exact triangle among `open` leads a cluster, nearest first, unless an earlier one has its normal or shelters it.
// The others go with the leader that is most like them, or with none. Returns the count.
uint32_t cluster_exact_triangles(const NearTriangles *near, TriangleBits open, float size,
                                 Cluster clusters[MAX_CLUSTERS]);

// Those among `open` whose axes are like that of `leader`, which is not exact.
Cluster cluster_around(const NearTriangles *near, TriangleBits open, uint32_t leader);
