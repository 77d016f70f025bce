// Copies a world's tables to a checkpoint, or back: of those that have pages, only the pages whose stamps differ.
#pragma once

#include "runtime/state/checkpoint.h"

// Which way the bytes go: one of the two pointers is null.
typedef struct Transfer {
    cairn_world *world;
    const CheckpointMap *map;
    unsigned char *to_checkpoint;
    const unsigned char *from_checkpoint;
} Transfer;

void copy_unpaged_tables(const Transfer *transfer, const CheckpointHeader *header);

// Copies a range of records of one kind, from the start of a page and for at most 64 pages, with their stamps.
void copy_pages(const Transfer *transfer, PageKind kind, uint32_t first, uint32_t count);

// Work for the calling thread that touches none of the pages being copied.
typedef struct Meanwhile {
    void (*run)(void *context); // or null
    void *context;
} Meanwhile;

// Copies all pages that differ, and passes over the manifolds that are free in the world. The world's threads share
// the work if much is awake.
void copy_different_pages(const Transfer *transfer, const PageDiff diffs[PAGE_KINDS], Meanwhile meanwhile);
