// A world's memory: every byte comes from its allocator, is counted, and is held to its budget. One thread at a time.
#pragma once

#include "physics/base/scalar.h"

#define HEAP_ALIGNMENT 64

typedef struct Heap {
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*release)(void *context, void *memory, size_t size);
    void *context;
    size_t used, peak, budget; // bytes; a budget of 0 is no limit
    size_t needed;             // what `used` would have been, had the last refused request been met
    uint64_t allocations;
    bool is_streaming; // the arrays that grow now are filled bit by bit between frames, and so get no huge pages
} Heap;

Heap heap_of_c_library(void);

// Uninitialised memory, or null. `size` is not zero.
void *heap_allocate(Heap *heap, size_t size);
void heap_release(Heap *heap, void *memory, size_t size);

// A growable array. Room is reserved first, which can fail; adding then cannot.
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

// Makes room for `wanted` items in all, and keeps the first `count`. On failure nothing changes.
#define ARRAY_RESERVE(heap, array, wanted)                                                                             \
    ((size_t)(wanted) <= (array).capacity ||                                                                           \
     heap_grow_array((heap), &(array).items, &(array).capacity, (array).count, (wanted), sizeof *(array).items))

#define ARRAY_RELEASE(heap, array)                                                                                     \
    heap_release((heap), (void *)(array).items, (size_t)(array).capacity * sizeof *(array).items)
#define ARRAY_PUSH(array, item) ((array).items[(array).count++] = (item))

typedef ARRAY(uint32_t) IndexArray;
typedef ARRAY(uint64_t) KeyArray;

bool heap_grow_array(Heap *heap, void *items_pointer, uint32_t *capacity, uint32_t count, size_t wanted, size_t stride);

// The same with no room to spare. An array that is large enough stays as it is.
bool heap_grow_array_to(Heap *heap, void *items_pointer, uint32_t *capacity, uint32_t count, size_t exactly,
                        size_t stride);

// The capacity to grow to: enough, and enough more that growing stays rare.
uint32_t heap_next_capacity(uint32_t capacity, size_t wanted);
