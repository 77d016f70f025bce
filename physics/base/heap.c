#ifndef _GNU_SOURCE
#define _GNU_SOURCE // madvise, mremap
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

// On Linux a large array has a mapping of its own, which grows without a copy. The byte before such a block is 0.
#ifdef __linux__
#define LEAST_MAPPED ((size_t)256 << 10)

static size_t mapped_length(size_t size)
{
    const size_t huge = (size_t)2 << 20, unit = size < huge ? 65536 : huge;
    return (size + HEAP_ALIGNMENT + unit - 1) / unit * unit;
}

static void *grow_mapping(unsigned char *block, size_t size, size_t new_size, bool huge_pages)
{
    const size_t length = mapped_length(new_size);
    unsigned char *raw = block ? mremap(block - HEAP_ALIGNMENT, mapped_length(size), length, MREMAP_MAYMOVE)
                               : mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (raw == MAP_FAILED)
        return NULL;
    (void)madvise(raw, length, huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return raw + HEAP_ALIGNMENT;
}
#endif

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
#ifdef __linux__
    if (!block[-1]) {
        (void)munmap(block - HEAP_ALIGNMENT, mapped_length(size));
        return;
    }
#endif
    free(block - block[-1]);
}

Heap heap_of_c_library(void)
{
    return (Heap){.allocate = allocate_from_c_library, .release = release_to_c_library};
}

static size_t total_with(const Heap *heap, size_t size)
{
    return size <= SIZE_MAX - heap->used ? heap->used + size : SIZE_MAX;
}

static bool is_affordable(const Heap *heap, size_t size)
{
    const size_t total = total_with(heap, size);
    return total < SIZE_MAX && (!heap->budget || total <= heap->budget);
}

static void *enter_in_books(Heap *heap, void *memory, size_t size)
{
    const size_t total = total_with(heap, size);
    heap->allocations += is_affordable(heap, size);
    if (!memory) {
        heap->needed = total;
        return NULL;
    }
    heap->used = total;
    if (total > heap->peak)
        heap->peak = total;
    return memory;
}

void *heap_allocate(Heap *heap, size_t size)
{
    void *memory = is_affordable(heap, size) ? heap->allocate(heap->context, size, HEAP_ALIGNMENT) : NULL;
    return enter_in_books(heap, memory, size);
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

static void *move_block(Heap *heap, void *grown, void *old, size_t size, size_t kept)
{
    if (grown && kept)
        memcpy(grown, old, kept);
    if (grown)
        heap_release(heap, old, size);
    return grown;
}

// The books count both blocks at once even where there is no copy, so that a budget means the same on every platform.
static void *grow_block(Heap *heap, unsigned char *old, size_t size, size_t kept, size_t new_size)
{
#ifdef __linux__
    if (heap->allocate == allocate_from_c_library && new_size >= LEAST_MAPPED && new_size < SIZE_MAX / 2 &&
        is_affordable(heap, new_size)) {
        const bool is_mapped = old && !old[-1];
        void *grown =
            enter_in_books(heap, grow_mapping(is_mapped ? old : NULL, size, new_size, !heap->is_streaming), new_size);
        if (!is_mapped)
            return move_block(heap, grown, old, size, kept);
        heap->used -= grown ? size : 0;
        return grown;
    }
#endif
    return move_block(heap, heap_allocate(heap, new_size), old, size, kept);
}

bool heap_grow_array_to(Heap *heap, void *items_pointer, uint32_t *capacity, uint32_t count, size_t exactly,
                        size_t stride)
{
    if (exactly <= *capacity)
        return true;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    const bool fits = exactly <= INT32_MAX && exactly <= SIZE_MAX / stride;
    items = grow_block(heap, items, *capacity * stride, count * stride, fits ? exactly * stride : SIZE_MAX);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = (uint32_t)exactly;
    return true;
}

bool heap_grow_array(Heap *heap, void *items_pointer, uint32_t *capacity, uint32_t count, size_t wanted, size_t stride)
{
    const size_t next = heap_next_capacity(*capacity, wanted);
    return heap_grow_array_to(heap, items_pointer, capacity, count, next > wanted ? next : wanted, stride);
}
