// Continuous collision. After the solve, a body that moved far for its thickness is swept along its path and put back
// to where it first hit something. The next step's contact then stops it.
#pragma once

#include "physics/collision/impact.h"
#include "physics/narrowphase/narrowphase.h"

// The bits of a time, then the body that was hit then. The least is the first, and ties go to the lower index, so the
// order in which hits are found does not matter.
typedef uint64_t FirstHit;
#define NO_HIT UINT64_MAX

// Sweeps only read the bodies, and lower their FirstHit as a shared word, so any number may run at once.
typedef struct Sweeping {
    const Graph *graph;
    const Bodies *bodies;
    ContactEditor *edit; // may be null
    void *edit_context;
} Sweeping;

typedef struct Impact {
    uint32_t body;
    float time; // as a share of the step
    Vec3 carry; // m that what it hit went on to push it
} Impact;

// Whether a body was fast and is swept against dynamic bodies too.
static inline bool is_fast_bullet(const Bodies *bodies, uint32_t body)
{
    return bodies->marks[body] & MARK_FAST && body_flags(bodies, body) & BODY_BULLET;
}

// Holds a fast body throughout the last step.
ALWAYS_INLINE Bounds path_bounds(const Bodies *bodies, uint32_t body)
{
    const Vec3 back = vec_scale(bodies->motions[body].move, -0.5f);
    const Vec3 half = vec_add(vec_abs(back), vec_splat(bodies->motions[body].radius));
    return bounds_at(bounds_around(back, half), bodies->poses[body].center);
}

// What is left of the last step from this share of it on.
Sweep sweep_from(const Bodies *bodies, uint32_t body, float time, Position origin);

// Against the bodies in these layers of the broadphase, but not against fast bullets, whose boxes lack their paths.
void sweep_through_layers(const Sweeping *sweeping, uint32_t body, uint32_t layers, FirstHit *hit);

// A fast body against one other. `other_hit` is null unless the other is a fast bullet, which is then stopped too.
void sweep_pair(const Sweeping *sweeping, uint32_t body, uint32_t other, FirstHit *hit, FirstHit *other_hit);

// For a body that has a hit. It reads what was hit, so no body may have been put back yet.
Impact impact_of(const Bodies *bodies, uint32_t body, FirstHit hit);

// Changes only the impact's own body.
void rewind_to_impact(Bodies *bodies, const Rules *rules, const Impact *impact);
