// Contact patches between two geometries. Both poses, and all results, are in one frame whose origin is close to B.
#pragma once

#include "physics/shapes/geometry.h"

#define MAX_PATCHES 32 // per pair; beyond that the most alike are merged

// Up to four points that share a normal, listed in order around the patch.
typedef struct Patch {
    Vec3 normal; // unit, from A to B
    uint32_t count;
    Vec3 points[4];       // on the surface of B
    float separations[4]; // m along the normal; negative for overlap
    uint32_t ids[4];      // the same while the same features touch
    Feature feature_a, feature_b;
} Patch;

static inline float patch_separation(const Patch *patch)
{
    float nearest = patch->separations[0];
    for (uint32_t i = 1; i < patch->count; i++)
        nearest = min_float(nearest, patch->separations[i]);
    return nearest;
}

typedef struct Collider {
    const Geometry *geometry;
    const Filter *filter; // for the parts that have none of their own
    Transform pose;
} Collider;

// What is known about a pair that has no patch.
typedef struct Clearance {
    Vec3 axis; // unit, from A to B, along which they are `gap` apart; zero if the gap holds in every direction
    float gap; // m: never more than the true distance
} Clearance;

typedef struct CollideKernels CollideKernels;

// How B is about to move against A. With it, a margin is spent only where the motion may carry each part.
typedef struct PairMotion {
    Vec3 move;  // m, at the frame's origin
    Vec3 turn;  // rad
    float lead; // m: how much of the margin is there for this motion; 0 for all of it everywhere
} PairMotion;

typedef struct PairTest {
    Collider a, b;
    float margin;        // m: points up to this far apart are wanted
    uint32_t cache;      // in and out: the last best feature; 0 at first
    Clearance clearance; // out, when there is no patch

    // Only collide() uses these. They may be zero.
    const CollideKernels *kernels; // null for the scalar ones, which give the same bits
    PairMotion motion;
    bool touched;              // at its last test, so a clearance is not worth much trouble
    uint32_t pieces_tested;    // out: triangles, and pairs of convex pieces
    uint32_t triangles_tested; // out: the first of those
} PairTest;

// Any two kinds, in either order. Sensor parts and parts that the filters keep apart are passed over; the caller has
// checked the filters of geometries that are not compounds. Uses no memory but the stack.
uint32_t collide(PairTest *test, Patch patches[MAX_PATCHES]);

// Whether a sensor piece of `sensor` (any piece, if `whole`) overlaps a solid piece of `visitor`; if so, which part.
bool sensor_overlaps(const Collider *sensor, bool whole, const Collider *visitor, uint32_t *part);

// Tells of each part of a compound `sensor` for which that holds, in a fixed order; of some perhaps more than once.
typedef void PartListener(void *context, uint32_t part);
void sensor_find_parts(const Collider *sensor, bool whole, const Collider *visitor, PartListener *listen,
                       void *context);
