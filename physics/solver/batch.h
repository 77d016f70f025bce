// A batch: islands of one substep count, laid out for the kernels in scratch memory. Each body has a solver body, and
// the constraints are sorted into buckets by colour and kernel, then cut into bundles of one constraint per lane.
//
// Nothing here outlasts the step, and nothing here can change a result: a body meets its constraints in the order of
// their colours however they are batched.
#pragma once

#include "physics/base/quad.h"
#include "physics/base/sink.h"
#include "physics/graph/graph.h"
#include "physics/rules.h"
#include "physics/solver/solver_kernels.h"

// What the iterations read and write of a body. v and w are its velocity and spin, d and t its move and turn so far in
// this step. They are packed so that an iteration transposes three quads, not four.
typedef struct SolverBody {
    Quad velocity; // vx vy vz wx
    Quad mixed;    // wy wz ty tz
    Quad travel;   // dx dy dz tx
    Quad earlier;  // `velocity` a substep ago
} SolverBody;

typedef struct SolverMass {
    Vec3 diagonal; // of the inverse inertia: xx yy zz
    float inverse_mass;
    Vec3 off_diagonal; // xy xz yz
    uint32_t flags;    // the body's
    Quad kick;         // what gravity and forces add to `velocity` in a substep
    Quad kick_mixed;   // the same for wy and wz; then its Precession
} SolverMass;

_Static_assert(sizeof(SolverBody) == 64 && sizeof(SolverMass) == 64, "a cache line each, and one offset finds both");

// Solver body 0 is all zeros and stands for every static body. Each constraint to a kinematic body has one of its own
// after the batch's bodies, so that constraints never share it.
#define FIRST_SOLVER_BODY 1

// What the step found out about an island. Every field is a maximum or a count, so the order of adding is free.
typedef struct Tally {
    Strain strain;
    float deepest;
    float speed;       // as a share of the sleep speed
    float pace, spin;  // as in Island
    float top, bottom; // m up, and m down
    float smallness;   // 1 / width
    uint32_t stale_contacts, belt_contacts;
    uint32_t loose_bodies;    // in trees of TIE_LOOSE; never in a worker's notes
    uint32_t corner_contacts; // those at a point or along a line
} Tally;

#define TALLY_EMPTY ((Tally){.top = -HUGE_FLOAT, .bottom = -HUGE_FLOAT})

typedef struct Substep {
    float h, inverse_h;
    float rate;                       // 1/s at which a contact's spring undoes its compression
    float softness;                   // the share of its impulse that a closed contact loses in a substep
    float give;                       // m that a contact sinks in, for each m/s that its impulse is worth
    float follow;                     // the share of the way that the friction damper's mean moves in a substep
    float friction_softness;          // the share of its lead over that mean that friction loses
    float joint_rate, joint_softness; // as `rate` and `softness`, for joints
    float recycle_angle, recycle_drift;
    float trust; // the share of the way that stored forces move to this step's: under 1 if it is unusually short
    uint32_t count;
} Substep;

// The constraints of one colour and kernel. The arrays are padded to whole bundles by repeating the last constraint,
// whose lanes then do the same work and write the same values.
typedef struct Bucket {
    const ConstraintKernel *kernel;
    char *bundles;
    uint32_t *ids;
    uint32_t *offsets_a, *offsets_b; // of their solver bodies, in bytes
    uint32_t count, bundle_count;
    uint32_t first_tie; // in Forest.ties, if it has any
    bool has_ties;      // some of its joints are in trees
} Bucket;

// What needs more work after the solve.
typedef struct FollowUps {
    IndexArray moved;  // got a new fat box
    IndexArray fast;   // need a sweep
    IndexArray lost;   // went non-finite or out of range
    IndexArray broken; // joints that bore too much
    IndexArray sleepy; // islands that may sleep
    IndexArray split;  // islands that may have come apart
    Claim *claim;
} FollowUps;

// What one worker has seen, on a cache line of its own.
typedef struct WorkerNotes {
    _Alignas(64) Tally tally;                 // of a shared island
    uint32_t asked_colors[CONSTRAINT_PASSES]; // of the passes that run only where a kernel asks for them
    bool has_load_among_joints;               // see applied_forces.h
} WorkerNotes;

#define BUCKETS (COLORS * CONSTRAINT_KERNELS)

// Called for a body with several contacts to what is not dynamic, before they are sorted. It may mute some.
typedef void GroundReview(const Batch *batch, uint32_t body);

struct Batch {
    Bodies *bodies;
    Graph *graph;
    struct Manifolds *manifolds;
    const Rules *rules;
    const SolverKernels *kernels;
    GroundReview *review_ground;
    const struct PushMeter *push_meter; // see energy_guard.h
    FollowUps *follow_ups;
    uint32_t *offsets; // scratch, by body: where its solver body is, in bytes
    Substep substep;
    uint32_t short_steps,
        short_step; // how many its islands take, and which this is, from 1; both are 1 for a whole step

    const uint32_t *islands;
    uint32_t island_count;
    uint32_t *body_ids;
    uint32_t body_count, solver_body_count;
    uint32_t first_copy; // the solver body, beyond those, from which fans keep the copies of their hubs
    uint32_t chunks;     // the bodies are listed in this many independent ranges
    uint32_t sharers;    // the workers that its stages are cut for
    bool shared;         // several workers solve it at once; it is one island
    bool outgrows_cache; // of one core, so the kernels prefetch; it is one island too

    SolverBody *solver_bodies;
    SolverMass *masses;     // by solver body, as the next three are
    Quad *earlier_mixed;    // `mixed` a substep ago
    uint32_t *body_islands; // the index in `islands`
    float *energies;        // J of motion as the step began; null unless the batch has joints
    Tally *tallies;
    WorkerNotes *notes;
    uint32_t note_count;
    uint32_t (*cursors)[BUCKETS + 1];      // by chunk; the last counts constraints to kinematic bodies
    uint32_t *ids, *offsets_a, *offsets_b; // of all buckets, one after another; the cursors count in these
    char *free_scratch;

    uint32_t colors;                // a bit for each that has constraints
    uint32_t color_bundles[COLORS]; // how many each has
    uint32_t color_kernels[COLORS]; // a bit for each kernel that it has
    struct Fan *fans;               // solved ahead of the rest of the overflow colour: see fans.h
    uint32_t fan_count;
    struct Forest *forest; // null unless it has trees of joints: see trees.h
    Bucket buckets[COLORS][CONSTRAINT_KERNELS];
};

typedef struct BatchSize {
    uint32_t islands, bodies, constraints[FAMILIES];
} BatchSize;

// Enough scratch for any batch of this size.
size_t batch_scratch_bytes(const Graph *graph, const Bodies *bodies, const SolverKernels *kernels, BatchSize size,
                           uint32_t chunks, uint32_t workers);

// The steps of laying a batch out, in order. Those with a range of chunks may be split among workers.
void batch_open(Batch *batch, BatchSize size, char *scratch, uint32_t workers);
void batch_count_constraints(Batch *batch, uint32_t begin, uint32_t end);
void batch_place_buckets(Batch *batch);
void batch_fill_buckets(Batch *batch, uint32_t begin, uint32_t end, uint32_t worker);
void batch_cut_bundles(Batch *batch);

// Takes so much from the batch's scratch.
void *batch_carve(Batch *batch, size_t bytes);

// Runs a pass over shares `begin` to `end`, out of `shares`, of one colour. Each share has its part of every kernel.
void batch_run_pass(const Batch *batch, ConstraintPass pass, uint32_t color, uint32_t begin, uint32_t end,
                    uint32_t shares, uint32_t worker);

static inline bool batch_ends_step(const Batch *batch)
{
    return batch->short_step == batch->short_steps;
}

static inline WorkerNotes *batch_notes(const Batch *batch, uint32_t worker)
{
    return &batch->notes[batch->shared ? worker : 0];
}

static inline Tally *batch_tally(const Batch *batch, uint32_t solver_body, uint32_t worker)
{
    return batch->shared ? &batch->notes[worker].tally : &batch->tallies[batch->body_islands[solver_body]];
}

// Has a pass that is not always needed run on the range's colour.
static inline void batch_ask_for_pass(const BundleRange *range, ConstraintPass pass)
{
    batch_notes(range->batch, range->worker)->asked_colors[pass] |= 1U << range->color;
}

// A bit for each colour in which the pass has work.
uint32_t batch_colors_for(const Batch *batch, ConstraintPass pass);

// All that the workers have tallied for one of the batch's islands.
Tally batch_total(const Batch *batch, uint32_t index);
