// Questions to one geometry: where a ray or a moving shape meets it, and how near it is. Each piece of the target
// answers at most once, and its answer does not depend on what was found before.
#pragma once

#include "physics/collision/collide.h"

typedef struct Finding {
    float distance; // m along a cast; otherwise between the surfaces, and negative for overlap
    float depth;    // m of overlap, along the normal; 0 for a ray
    Vec3 point;     // on the target
    Vec3 normal;    // unit, out of the target
    Feature feature;
    bool inside; // it overlapped from the start
} Finding;

// The filter is tried against the parts of a compound; the caller has tried it against any other target.
typedef struct Seeker {
    const Filter *filter;
    bool sensors;     // sensor parts count too
    bool skip_inside; // casts pass over the pieces that they start in
    float reach;      // m. `found` may lower it, and ends the search with a negative one.
    void (*found)(struct Seeker *seeker, const Finding *finding);
} Seeker;

// All three work in the frame of the poses, with unit directions. Rays start at its origin.
void seek_along_ray(const Collider *target, Vec3 direction, Seeker *seeker);
void seek_along_sweep(const Collider *target, const Collider *shape, Vec3 direction, Seeker *seeker);

// A null `shape` is a point at the origin.
void seek_near(const Collider *target, const Collider *shape, Seeker *seeker);

// m: a sweep stops within this distance of the surface, and overlap below it counts as touching.
ALWAYS_INLINE float sweep_tolerance(const Geometry *shape)
{
    return 1e-4f * clamp_float(shape->outer_radius, 0.1f, 10);
}
