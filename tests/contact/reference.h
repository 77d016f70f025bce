// Random convex shapes, and slow, plain answers about them in doubles.
#pragma once

#include "physics/collision/collide.h"
#include "tests/shapes/samples.h"

typedef enum Sample {
    SPHERE,
    CAPSULE,
    BOX,
    ROCK,
    BOULDER, // a hull of many vertices
    TAPERED_CAPSULE,
    CYLINDER,
    CONE,
    SAMPLE_COUNT
} Sample;

// `size` is roughly its radius.
Geometry *random_geometry(Heap *heap, Sample sample, float size, uint64_t *seed);

Collider collider_at(const Geometry *geometry, Vec3 position, Quat rotation);

// Moves B, and then both so that B is at the origin, until they are `gap` apart. A must be convex.
void bring_together(PairTest *test, float gap);

double reference_gap_along(const Collider *a, const Collider *b, Vec3 direction);

// The best gap that a search over all directions finds.
double reference_gap(const Collider *a, const Collider *b);

// Negative inside, and zero exactly on the surface; elsewhere it may fall short of the distance.
double reference_height(const Collider *collider, Vec3 point);

float least_separation(const Patch *patches, uint32_t count);

// Bit for bit.
void check_same_patch(const Patch *patch, const Patch *expected);

// Checks the depth, the normal and each point of a test of two convex shapes. `size` is that of the smaller.
void check_convex_contact(const PairTest *test, const Patch *patch, uint32_t count, float size, bool from_cache);
