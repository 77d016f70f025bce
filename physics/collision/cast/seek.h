// Questions to one geometry: where a ray or a moving shape meets it, and how near it is. Each piece of the target
// answers at most once, and its answer does not depend on what was found before.
#pragma once

#include "physics/collision/collide.h"

typedef struct Finding {
    float distance; // m along a cast; otherwise between the surfaces, and negative for overlap
    float depth;    // m of overlap, along the normal; 0 for a ray
    Vec3 point;     // on the target
    Vec3 normal;    // unit, out of the target; zero, with no point, until complete_finding()
    Feature feature;
    bool inside; // it overlapped from the start
} Finding;

// What the seeker will make of the findings. The fewer it needs, the more work can be left out.
typedef enum Interest {
    WANTS_ALL,
    WANTS_NEAREST, // of each target
    WANTS_ANY      // only whether there is one; nothing in it need be exact
} Interest;

// The filter is tried against the parts of a compound; the caller has tried it against any other target.
typedef struct Seeker {
    const Filter *filter;
    bool sensors;     // sensor parts count too
    bool skip_inside; // casts pass over the pieces that they start in
    bool completes;   // it calls complete_finding(), and has set the next two
    Interest interest;
    float first_reach; // m, before any finding lowered it
    float reach;       // m. `found` may lower it, and ends the search with a negative one.
    void (*found)(struct Seeker *seeker, const Finding *finding);
} Seeker;

// All three work in the frame of the poses, with unit directions. Rays start at its origin.
void seek_along_ray(const Collider *target, Vec3 direction, Seeker *seeker);
void seek_along_sweep(const Collider *target, const Collider *shape, Vec3 direction, Seeker *seeker);

// A null `shape` is a point at the origin.
void seek_near(const Collider *target, const Collider *shape, Seeker *seeker);

// For a finding of `shape` that is kept: gives it its normal and point if it has none yet. Where the shape is sunk into
// a surface, makes them a way out that the neighbouring triangles do not block. `deepest` is the completed first
// finding on the same part, or null if this is that one.
void complete_finding(const Collider *target, const Collider *shape, const Finding *deepest, Finding *finding);

// m: a sweep stops within this distance of the surface, and overlap below it counts as touching.
ALWAYS_INLINE float sweep_tolerance(const Geometry *shape)
{
    return 1e-4f * clamp_float(shape->outer_radius, 0.1f, 10);
}
