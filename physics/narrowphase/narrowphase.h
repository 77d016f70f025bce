// Brings the manifolds of the active pairs up to date. Most are recycled; the rest are tested again.
//
// A pair that keeps its number of contacts is updated in place. Any other change is only written down, for
// pair_changes.h to make in the order of the pairs' indices; the new manifolds are then filled in.
#pragma once

#include "physics/base/sink.h"
#include "physics/collision/collide_kernels.h"
#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"
#include "physics/narrowphase/heavy_pairs.h"
#include "physics/narrowphase/pair_log.h"
#include "physics/rules.h"

enum {
    CHANGE_DESTROY = 1,    // the fat boxes have parted
    CHANGE_DEACTIVATE = 2, // neither body is awake
    CHANGE_CONTACTS = 4,   // it is to have `patch_count` contacts
    CHANGE_WAKE = 8,
    CHANGE_IMPACT = 64,              // they meet at speed
    CHANGE_VISITS = 128,             // a body may have entered or left parts of a sensor
    CHANGE_INSIDE_A = PAIR_INSIDE_A, // that flag of the pair flips
    CHANGE_INSIDE_B = PAIR_INSIDE_B
};

typedef struct PairChange {
    uint32_t pair, what;
    uint32_t first_patch, patch_count;
    uint32_t keep;     // a bit for each of its present contacts that goes on
    uint32_t finds[2]; // how often sensor_find_parts() tells of a part of A, and of B
    float strain;      // a guess at Strain.sag, so that an impact gets its substeps at once
} PairChange;

typedef struct PairChanges {
    ARRAY(PairChange) changes;
    ARRAY(Patch) patches;
    PairListings parted; // pairs to destroy that have no contact or event to end, so that nothing waits for them
} PairChanges;

// A contact as the caller's editor sees it. Returns false to leave it out of the step.
typedef bool ContactEditor(void *context, const Pair *pair, const Patch *patch, Surface *surface);

typedef struct PairKernels PairKernels;

typedef struct Narrowphase {
    const Bodies *bodies;
    Graph *graph;
    Manifolds *manifolds;
    const Rules *rules;
    const CollideKernels *kernels;
    const PairKernels *pair_kernels;
    PairChanges *out;
    KeyArray *waiting; // ListedPairs, with room for all that are active
    PairCost *costs;   // by pair: of its last test
    HeavyPairs *heavy; // may be null
    Claim *claim;
    ContactEditor *edit; // may be null
    void *edit_context;
    bool repeat; // the last step's moves have been taken off the clearances already
} Narrowphase;

// The first of two passes, for the pairs in these words of Pairs.active. Of those that need a test, it tests the plain
// ones in large islands, which cost much the same and are best met in memory order. The others go to `waiting`, for the
// second pass. If `out` overflows, grow it and run both again with `repeat`. `log` may be null.
void review_pairs(const Narrowphase *narrowphase, const uint32_t *words, uint32_t count, PairLog *log);
void collide_listed_pairs(const Narrowphase *narrowphase, const ListedPair *list, uint32_t count, PairLog *log);

// Between the two passes: one of the slices of `heavy`.
void collide_heavy_slice(const Narrowphase *narrowphase, uint32_t index, const PairLog *log);

// For a range of the changes, once the graph has been updated.
void fill_changed_pairs(const Narrowphase *narrowphase, uint32_t begin, uint32_t end);

// For a short step: tests the pair, and fills the contacts that it has. The graph stays as it is.
void retest_pair(const Narrowphase *narrowphase, uint32_t id);
