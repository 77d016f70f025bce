// Lets loader threads write a tile's bodies into rows of the level that hold nothing, while the world goes on.
//
// The lock guards this table, and what a loader reads of the level: its range, which bodies are loaded, and where the
// columns are. A loader holds it only to enter its run in the table. A command that may change those holds it
// throughout, and waits for a loader only if it needs the same rows, or moves the columns.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct StagedRun {
    uint64_t tile;       // its hash
    uint32_t first, end; // equal in an entry that is not in use
    uint32_t is_writing; // atomic; cleared without the lock
} StagedRun;

#define STAGED_RUNS 64
#define SHAPE_HINTS 1024

typedef struct Staging {
    uint32_t lock;  // atomic
    uint32_t count; // of the entries that have ever been used
    uint32_t turn;  // picks one to give up when all are in use
    StagedRun runs[STAGED_RUNS];
    uint32_t shape_hints[SHAPE_HINTS]; // atomic: the slot that a tile's shape last had, by its content hash
} Staging;

void staging_lock(Staging *staging);
void staging_unlock(Staging *staging);

// The rest need the lock.

void staging_wait_for_all(const Staging *staging);

// Takes the rows for the caller's own use, and forgets what was staged in them. Returns whether that was just this
// tile.
bool staging_take_rows(Staging *staging, uint32_t first, uint32_t end, uint64_t tile);

// An entry for a loader, which clears `is_writing` when it is done; null if it must wait for another.
StagedRun *staging_begin(Staging *staging, uint32_t first, uint32_t end, uint64_t tile);
