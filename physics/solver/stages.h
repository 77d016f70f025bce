// The solve of one batch, as lists of stages. A stage is a pass over the colours, or work on the bodies or on whole
// islands. One worker can run them all; for a large island, each is shared out before the next begins.
#pragma once

#include "physics/solver/batch.h"

// One stage, or one colour of it. Ranges of its items may be run at once.
typedef struct StageJob {
    const char *name; // for traces
    void (*run)(void *context, uint32_t begin, uint32_t end, uint32_t worker);
    void *context;
    uint32_t count;
    uint32_t grain; // the fewest items worth handing to another worker; 0 if they must be done in order
    uint32_t color; // or NONE
} StageJob;

// Returns when all of the job is done.
typedef void StageSharer(void *context, const StageJob *job);

// The batch has been opened. If it is shared, its jobs go through `share`.
void solve_batch(Batch *batch, StageSharer *share, void *share_context);
