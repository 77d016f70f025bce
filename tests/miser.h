// An allocator that refuses one chosen request, and counts what is outstanding in its heap.
#pragma once

#include "physics/base/heap.h"

typedef struct Miser {
    Heap heap;
    int64_t countdown; // refuses the request that brings this to zero
} Miser;

static inline void *miser_allocate(void *context, size_t size, size_t alignment)
{
    (void)alignment;
    Miser *miser = context;
    return --miser->countdown ? heap_allocate(&miser->heap, size) : NULL;
}

static inline void miser_release(void *context, void *memory, size_t size)
{
    heap_release(&((Miser *)context)->heap, memory, size);
}
