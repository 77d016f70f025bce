// A contact patch as the solver wants it: in world axes, relative to the two centres of mass.
//
// It is made by the narrowphase and then recycled: the solver itself keeps the separations up to date, and adds up how
// far the bodies have shifted and turned, until that calls for a new test. Meanwhile the normal and the lever arms stay
// frozen, which is what keeps a tall stack from buckling under its own compliance.
#pragma once

#include "physics/collision/collide.h"
#include "physics/constraint_table.h"

enum {
    KERNEL_POINT = FIRST_CONTACT_KERNEL, // one point, plain friction
    KERNEL_PATCH,                        // up to four
    KERNEL_RICH // a patch with restitution, static friction, rolling resistance, a belt, locks or a hard landing
};

#define ABSENT_POINT 1e6f // the separation of a point that a patch does not have

typedef struct Manifold {
    // A single point with plain friction uses only these two cache lines.
    Vec3 normal; // from A to B
    float friction;
    Vec3 arm_a;    // to the centre of the patch; zero if A is static
    float damping; // the share of its force that it loses in a substep, while it soaks up a blow; else 0
    Vec3 arm_b;
    float size; // m, of the smaller body
    Vec3 tangent;
    float radius; // m from the centre to the points, for friction against twisting
    float separations[4];
    float forces[4];     // N along the normal. Forces, unlike impulses, outlast a change of step or substep.
    Vec3 friction_force; // friction on B: N along `tangent`, N along normal x tangent, and N m about the normal
    float drift_or_roll; // a single point: m of drift so far. A rich patch: N m against rolling about `tangent`.
    Vec3 mean_friction;  // a running mean of `friction_force`; the difference is what the friction damper acts on
    float second_roll;   // a rich patch: the same about the other tangent. A single point: its `impulse`.

    // Between blows the solver writes only this line and the one above. It builds its bundles without this one.
    Vec3 slide;           // m that B has shifted against A since the test, in the patch's axes
    float reach;          // m: turns `tilt` into a shift
    Vec3 tilt;            // rad that B has turned against A
    float approach_speed; // m/s of a hit in the last step; see touches.h
    Vec3 turn;            // rad that B has turned
    float impulse;        // N s since it was last cleared, likewise
    Feature feature_a, feature_b;

    // Point i lies at centre - q[i] * tangent + p[i] * (normal x tangent).
    float p[4], q[4];
    float restitution, rolling_resistance;
    float belt[2]; // m/s along the tangents at which friction carries B over A
    float static_friction;
    uint32_t corners_key; // differs when the points come from other features
    float sliding_speed;  // m/s of the same hit as `approach_speed`
    uint32_t spare;
} Manifold;

_Static_assert(sizeof(Manifold) == 256, "four cache lines");

// By the index of their contacts, whose pages they share. Only those of active pairs are ever written.
typedef struct Manifolds {
    const Manifold *items;
    uint32_t count, capacity;
} Manifolds;

static inline Manifold *manifolds_in_play(Manifolds *manifolds)
{
    return (Manifold *)manifolds->items;
}

// What two materials make together.
typedef struct Surface {
    float friction, static_friction, restitution, rolling_resistance;
    Vec3 belt; // m/s in world axes
} Surface;

// What all patches of one pair share. Their frame has its origin at B's centre of mass.
typedef struct PairFrame {
    Vec3 center_a;
    bool a_is_static;
    float size, reach;
} PairFrame;

// `belt` is left zero.
Surface surface_between(const Material *a, const Material *b);
bool surface_is_plain(const Surface *surface);

// Replaces the geometry. With `carry`, the forces move to the nearest new points.
void manifold_set_patch(Manifold *manifold, const Patch *patch, const PairFrame *frame, bool carry);

// The same for one point and a manifold of KERNEL_POINT, touching only what that kind reads.
void manifold_set_point(Manifold *manifold, const Patch *patch, const PairFrame *frame);

void manifold_set_surface(Manifold *manifold, const Surface *surface);

uint32_t manifold_point_count(const Manifold *manifold);
Vec3 manifold_point(const Manifold *manifold, uint32_t index); // from B's centre of mass

static inline float manifold_separation(const Manifold *manifold)
{
    const float *s = manifold->separations;
    return min_float(min_float(s[0], s[1]), min_float(s[2], s[3]));
}

static inline float manifold_force(const Manifold *manifold)
{
    return (manifold->forces[0] + manifold->forces[1]) + (manifold->forces[2] + manifold->forces[3]);
}
