// A batch: islands of one substep count, laid out for the kernels in scratch memory. Each body has a row, and the links
// are sorted into buckets by colour and kind, then cut into bundles of one link per lane.
//
// Nothing here outlasts the step, and nothing here can change a result: a body meets its links in the order of their
// colours however they are batched.
#pragma once

#include "physics/base/quad.h"
#include "physics/simulation/kernels.h"
#include "physics/simulation/simulation.h"

// What the sweeps read and write of a body. v and w are its velocity and spin, d and t its move and turn so far in
// this step. They are packed so that a sweep transposes three quads, not four.
typedef struct Row {
    Quad velocity; // vx vy vz wx
    Quad mixed;    // wy wz ty tz
    Quad travel;   // dx dy dz tx
    Quad earlier;  // `velocity` a substep ago
} Row;

typedef struct RowMass {
    Quad diagonal;   // inverse inertia xx yy zz, and inverse mass
    Quad off;        // inverse inertia xy xz yz, and the body's flags
    Quad kick;       // what gravity and forces add to `velocity` in a substep
    Quad kick_mixed; // the same for wy and wz; then the gyroscopic half step in seconds
} RowMass;

// Row 0 is all zeros and stands for every static body. Each link to a kinematic body has a row of its own after the
// batch's bodies, so that links never share one.
#define FIRST_BODY_ROW 1

// What the step found out about an island. Every field is a maximum or a count, so the order of adding is free.
typedef struct Tally {
    Strain strain;
    float deepest;
    float speed;       // as a share of the sleep speed
    float top, bottom; // m up, and m down
    float smallness;   // 1 / width
    uint32_t stale_links;
} Tally;

#define TALLY_EMPTY ((Tally){.top = -HUGE_FLOAT, .bottom = -HUGE_FLOAT})

typedef struct Substep {
    float h, inverse_h;
    float rate;                   // 1/s at which a contact's spring undoes its compression
    float leak;                   // the share of its impulse that a closed contact loses in a substep
    float follow;                 // the share of the way that the friction damper's mean moves in a substep
    float give;                   // the share of its lead over that mean that friction loses
    float joint_rate, joint_leak; // as `rate` and `leak`, for joints
    float freeze_angle, recycle_drift;
    float trust; // the share of the way that stored forces move to this step's: under 1 if it is unusually short
    uint32_t count;
} Substep;

// The links of one colour and kind. The arrays are padded to whole bundles by repeating the last link, whose lanes
// then do the same work and write the same values.
typedef struct Bucket {
    const LinkKernel *kernel;
    char *bundles;
    uint32_t *links;
    uint32_t *rows_a, *rows_b; // in bytes
    uint32_t count, bundle_count;
} Bucket;

// Where the bodies go that need more work after the solve.
typedef struct Aftermath {
    IndexArray moved;  // got a new fat box
    IndexArray fast;   // need a sweep
    IndexArray lost;   // went non-finite or out of range
    IndexArray broken; // joints that bore too much
    Claim *claim;
} Aftermath;

// What one worker has seen, on a cache line of its own.
typedef struct WorkerNotes {
    _Alignas(64) Tally tally; // of a shared island
    uint32_t push_colors, hold_colors, bounce_colors;
} WorkerNotes;

#define BUCKETS (COLORS * LINK_KINDS)

struct Batch {
    Space *space;
    const Kernels *kernels;
    Aftermath *aftermath;
    Substep substep;

    const uint32_t *islands;
    uint32_t island_count;
    uint32_t *bodies;
    uint32_t body_count, row_count;
    uint32_t chunks; // the bodies are listed in this many independent ranges
    bool shared;     // several workers solve it at once; it is one island

    Row *rows;
    RowMass *masses;
    Quad *earlier_mixed;   // by row
    uint32_t *row_islands; // by row: the index in `islands`
    Tally *tallies;
    WorkerNotes *notes;
    uint32_t note_count;
    uint32_t (*cursors)[BUCKETS + 1]; // by chunk; the last counts rows of kinematic bodies
    char *free_scratch;

    uint32_t colors;                // a bit for each that has links
    uint32_t color_bundles[COLORS]; // how many each has
    uint8_t color_kinds[COLORS];    // a bit for each kind that it has
    Bucket buckets[COLORS][LINK_KINDS];
};

typedef struct BatchSize {
    uint32_t islands, bodies, links[LINK_FAMILIES];
} BatchSize;

// Enough scratch for any batch of this size.
size_t batch_scratch_bytes(const Space *space, const Kernels *kernels, BatchSize size, uint32_t chunks,
                           uint32_t workers);

// The stages of laying a batch out, in order. Those with a range of chunks may be split among workers.
void batch_open(Batch *batch, BatchSize size, char *scratch, uint32_t workers);
void batch_count_links(Batch *batch, uint32_t begin, uint32_t end);
void batch_place_buckets(Batch *batch);
void batch_fill_buckets(Batch *batch, uint32_t begin, uint32_t end, uint32_t worker);
void batch_pad_buckets(Batch *batch);

// Runs a pass over shares `begin` to `end`, out of `shares`, of one colour. Each share has its part of every kind.
void batch_run_pass(const Batch *batch, LinkPass pass, uint32_t color, uint32_t begin, uint32_t end, uint32_t shares,
                    uint32_t worker);

static inline WorkerNotes *batch_notes(const Batch *batch, uint32_t worker)
{
    return &batch->notes[batch->shared ? worker : 0];
}

static inline Tally *batch_tally(const Batch *batch, uint32_t row, uint32_t worker)
{
    return batch->shared ? &batch->notes[worker].tally : &batch->tallies[batch->row_islands[row]];
}

// All that the workers have tallied for one of the batch's islands.
Tally batch_total(const Batch *batch, uint32_t index);
