// A checkpoint's layout. After its header come the world's tables as they are in memory, the stamps of their pages, and
// the broadphase's moves. Each has the room that it has in the world, so that places change only when the world grows.
#pragma once

#include "runtime/state/tables.h"

typedef struct CheckpointHeader {
    uint64_t seal;        // a hash of the rest of the header
    uint64_t lineage;     // History.lineage
    uint64_t shape_clock; // ShapeTable.clock: a shape that was born after it is not the checkpoint's
    uint64_t freed_shapes;
    uint32_t counts[MAX_TABLES], capacities[MAX_TABLES];
    uint64_t move_count;
    unsigned char fields[256]; // of world_layout
} CheckpointHeader;

// A proxy that has moved since the last search for pairs, and its box then.
typedef struct ProxyMove {
    uint32_t body;
    Bounds before;
} ProxyMove;

// Offsets from the start.
typedef struct CheckpointMap {
    uint64_t tables[MAX_TABLES], stamps[PAGE_KINDS], moves, end;
} CheckpointMap;

CheckpointMap checkpoint_map(const CheckpointHeader *header);

// False unless the buffer starts with an intact header.
bool checkpoint_read_header(const void *buffer, size_t size, CheckpointHeader *header);

static inline uint32_t checkpoint_records(const CheckpointHeader *header, PageKind kind)
{
    return header->counts[table_of_pages(kind) - state_tables];
}

static inline void mark_all_in_play(Simulation *simulation)
{
    graph_mark_bodies_in_play(&simulation->graph, &simulation->bodies);
    graph_mark_pairs_in_play(&simulation->graph);
}

// Compares the stamps of the world's pages with a checkpoint's, which need not be aligned.
typedef struct PageDiff {
    const uint64_t *ours;
    const unsigned char *theirs;
    uint32_t comparable; // pages from this one on differ in any case
    uint32_t records;
    uint32_t next; // page
} PageDiff;

// The next run of at most `most_pages` that differ, as a range of records; false at the end.
bool page_diff_next(PageDiff *diff, uint32_t most_pages, uint32_t *first, uint32_t *count);
