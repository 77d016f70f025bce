// A checkpoint's layout. After its header come the world's tables as they are in memory, the stamps of their pages, the
// broadphase's moves, and the level's edits and ties. Each has the room that it has in the world, so that places change
// only when the world grows.
#pragma once

#include "runtime/api/checks.h"
#include "runtime/state/tables.h"

typedef struct CheckpointLevel {
    uint64_t watchers; // as in Level
    uint32_t edits, edit_room;
    uint32_t ties, tie_room;
} CheckpointLevel;

typedef struct CheckpointHeader {
    uint64_t seal;        // a hash of the rest of the header
    uint64_t lineage;     // History.lineage
    uint64_t shape_clock; // ShapeTable.clock: a shape that was born after it is not the checkpoint's
    uint64_t freed_shapes;
    uint64_t padding; // bytes that put the tables on cache lines, in the buffer that it was first written to
    uint32_t counts[MAX_TABLES], capacities[MAX_TABLES];
    CheckpointLevel level;
    uint64_t move_count, searched; // the second as in Arrivals
    unsigned char fields[256];     // of world_layout
} CheckpointHeader;

// A proxy that has moved since the last search for pairs, and its box then.
typedef struct ProxyMove {
    uint32_t body;
    Bounds before;
} ProxyMove;

// Offsets from the start.
typedef struct CheckpointMap {
    uint64_t tables[MAX_TABLES], stamps[PAGE_KINDS], moves, level_edits, level_ties, end;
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

// A bit for each of the 64 pages from this one on, set if it differs.
uint64_t page_diff_word(const PageDiff *diff, uint32_t first_page);

// The next run of at most `most_pages` that differ, as a range of records; false at the end.
bool page_diff_next(PageDiff *diff, uint32_t most_pages, uint32_t *first, uint32_t *count);

// One that is being restored.
typedef struct OpenCheckpoint {
    const unsigned char *bytes;
    CheckpointHeader header;
    CheckpointMap map;
} OpenCheckpoint;

// Reads the header and the map of `bytes`, which must be a whole checkpoint of the call's world.
cairn_status checkpoint_open(const Call *call, OpenCheckpoint *checkpoint, size_t size);

// That a shape which the checkpoint gives a body, or NONE, is still there.
cairn_status check_shape_restorable(const Call *call, const CheckpointHeader *header, uint32_t body, uint32_t shape);

// checkpoint_level.c
void checkpoint_size_level(const cairn_world *world, CheckpointLevel *header);
void checkpoint_write_level(cairn_world *world, unsigned char *buffer, const CheckpointMap *map,
                            CheckpointLevel *header);
cairn_status check_level_restorable(const Call *call, const OpenCheckpoint *checkpoint);

// The first comes after the tables. The second comes last, and is as if those bodies had been unloaded just then.
void restore_level(cairn_world *world, const OpenCheckpoint *checkpoint);
void cut_lost_level_ties(cairn_world *world, const OpenCheckpoint *checkpoint);
