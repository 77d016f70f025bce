// The lists that solving and splitting pieces work through. A world keeps their room, but they are no part of its
// state.
#pragma once

#include "physics/collision/collide.h"
#include "physics/structures/structures.h"

// How a body moved before the solve.
typedef struct Approach {
    Vec3 velocity, spin;
    uint64_t noted_at; // by the clock; later than the rest once a blow has been given back to it
    uint32_t next_taker;
    float skid_closing; // m/s at which it meets the piece of its Skid; 0 if it has none
} Approach;

// Where a contact is, as in its Manifold.
typedef struct ContactSpot {
    Vec3 normal, tangent, arm_a, arm_b;
    Feature feature_a, feature_b;
} ContactSpot;

// Where a step has taken a body, as in its BodyPose and BodyMotion.
typedef struct StepEnd {
    Position center;
    Quat rotation;
    Vec3 move, turn;
} StepEnd;

// A fast body's first hard meeting with a piece in this step: see skids.h.
typedef struct Skid {
    uint32_t piece, contact;
    Transform struck_at; // of the body's centre of mass, from the piece's and in its axes
    ContactSpot spot;    // as it struck; while the body is put back, as the solver left it
    StepEnd end;         // these two hold while it is put back, and are as the solver left them
    Vec3 velocity;
    uint32_t next;
} Skid;

typedef struct Approaches {
    ARRAY(Approach) by_body;
    ARRAY(Skid) skids; // by body too; only its room is used
    uint64_t clock;
    uint64_t noted_at; // for this step: a body that was noted earlier is not awake
} Approaches;

typedef struct Verdict {
    bool broke;
    bool settled;  // nothing is left to find out about these loads
    float borne;   // the share of its blows that the piece took before it gave way; 1 if it did not
    uint64_t work; // as the budget counts it
} Verdict;

// One for each piece in the queue, in its order.
typedef struct StressTask {
    uint32_t body;
    LoadPrint print;     // of its loads now
    uint32_t loads;      // contacts and joints that bear on it
    bool wants_impact;   // its blows might break something
    bool wants_statics;  // its loads have changed, and cannot wait
    bool struck;         // most of its loads last only until something gives
    bool is_shot;        // a projectile has struck it
    bool is_postponed;   // its blows were given back untried, and come again in the next step
    bool is_paid;        // no more of its blows is given back
    bool was_solved;     // by statics, in this step
    uint32_t iterations; // of the solve that is about to run; 0 if it has none
    Verdict verdict;
} StressTask;

typedef ARRAY(StressTask) StressTasks;

// Chunks that intact bonds hold together.
typedef struct Fragment {
    uint32_t parent;       // the body that has them so far
    uint32_t first, count; // in Fragments.chunks, where they ascend
    bool anchored;
} Fragment;

typedef struct Fragments {
    ARRAY(Fragment) list; // those of one parent stand together, the largest first
    IndexArray chunks;
} Fragments;
