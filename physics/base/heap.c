#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE // madvise
#endif
#include "physics/base/heap.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

// The solver reads its records out of order, and on small pages nearly every one of them misses the TLB.
static void ask_for_huge_pages(unsigned char *block, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t huge = (size_t)2 << 20, page = 65536, skipped = page - (uintptr_t)block % page;
    if (size >= huge)
        (void)madvise(block + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

// malloc, aligned by hand because Windows has no aligned_alloc. The byte before the block says how far it was moved.
static void *allocate_from_c_library(void *context, size_t size, size_t alignment)
{
    (void)context;
    unsigned char *raw = size <= SIZE_MAX - alignment ? malloc(size + alignment) : NULL;
    if (!raw)
        return NULL;
    ask_for_huge_pages(raw, size);
    const size_t shift = alignment - (uintptr_t)raw % alignment;
    raw[shift - 1] = (unsigned char)shift;
    return raw + shift;
}

static void release_to_c_library(void *context, void *memory, size_t size)
{
    (void)context;
    (void)size;
    unsigned char *block = memory;
    free(block - block[-1]);
}

Heap heap_of_c_library(void)
{
    return (Heap){.allocate = allocate_from_c_library, .release = release_to_c_library};
}

void *heap_allocate(Heap *heap, size_t size)
{
    const size_t total = size <= SIZE_MAX - heap->used ? heap->used + size : SIZE_MAX;
    void *memory = NULL;
    if (total < SIZE_MAX && (!heap->budget || total <= heap->budget)) {
        heap->allocations++;
        memory = heap->allocate(heap->context, size, HEAP_ALIGNMENT);
    }
    if (!memory) {
        heap->needed = total;
        return NULL;
    }
    heap->used = total;
    if (total > heap->peak)
        heap->peak = total;
    return memory;
}

void heap_release(Heap *heap, void *memory, size_t size)
{
    if (!memory)
        return;
    heap->used -= size;
    heap->release(heap->context, memory, size);
}

uint32_t heap_next_capacity(uint32_t capacity, size_t wanted)
{
    // Small arrays are generous, so that a count which wavers settles soon; large ones are thrifty.
    const uint64_t generous = wanted < 16384 ? wanted + 64 : 16384, thrifty = wanted / 32;
    const uint64_t spare = generous > thrifty ? generous : thrifty;
    const uint64_t stepped = (uint64_t)capacity + capacity / 4;
    const uint64_t next = wanted + spare > stepped ? wanted + spare : stepped;
    return next < INT32_MAX ? (uint32_t)next : INT32_MAX;
}

bool heap_grow_array(Heap *heap, void *items_pointer, uint32_t *capacity, uint32_t count, size_t wanted, size_t stride)
{
    const uint32_t next = heap_next_capacity(*capacity, wanted);
    void *grown = heap_allocate(heap, next >= wanted && next <= SIZE_MAX / stride ? next * stride : SIZE_MAX);
    if (!grown)
        return false;
    void *old;
    memcpy(&old, items_pointer, sizeof old);
    if (count)
        memcpy(grown, old, count * stride);
    heap_release(heap, old, *capacity * stride);
    memcpy(items_pointer, &grown, sizeof grown);
    *capacity = next;
    return true;
}
