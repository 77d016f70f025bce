// Poses for a reading thread. The writer and the reader each hold one buffer, and trade it for a third, the latest,
// with one atomic exchange. With only two, one of them would have to wait for the other.
#pragma once

#include "physics/base/heap.h"

#include <cairn/frame.h>

typedef struct SnapshotBuffer {
    ARRAY(cairn_snapshot_body) bodies;
    KeyArray stamps; // of the world's pages, when they were copied
    uint64_t steps;
} SnapshotBuffer;

typedef struct Snapshots {
    SnapshotBuffer buffers[3];
    uint32_t writing;
    uint32_t latest; // atomic; also tells whether the reader has yet to see it
    uint32_t reading;
} Snapshots;

#define SNAPSHOTS_EMPTY ((Snapshots){.writing = 0, .latest = 1, .reading = 2})

void snapshots_release(Snapshots *snapshots, Heap *heap);
