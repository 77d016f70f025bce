// A bounded work-stealing deque, after Chase and Lev (2005), with the fences of Lê, Pop, Cohen and Zappa Nardelli
// (2013). Its owner pushes and pops at the bottom; any thread steals from the top. Indices wrap, so they are compared
// by difference. tests/jobs/models/deque.pml checks it, and that each fence is needed.
#pragma once

#include "jobs/atomic.h"

#define DEQUE_CAPACITY 64 // a power of two

// Starts as all zeros.
typedef struct Deque {
    _Alignas(CACHE_LINE) uint32_t top;
    uint32_t bottom;
    uint64_t items[DEQUE_CAPACITY];
} Deque;

// A hint: it may be out of date at once.
static inline bool deque_looks_empty(const Deque *deque)
{
    return (int32_t)(atomic_load_relaxed(&deque->bottom) - atomic_load_relaxed(&deque->top)) <= 0;
}

// False if it is full.
static inline bool deque_push(Deque *deque, uint64_t item)
{
    const uint32_t bottom = atomic_load_relaxed(&deque->bottom);
    if (bottom - atomic_load_acquire(&deque->top) >= DEQUE_CAPACITY)
        return false;
    atomic_store_64_relaxed(&deque->items[bottom % DEQUE_CAPACITY], item);
    atomic_store_release(&deque->bottom, bottom + 1); // The item before the index; pairs with deque_steal().
    return true;
}

static inline bool deque_pop(Deque *deque, uint64_t *item)
{
    if (deque_looks_empty(deque)) // Exact for the owner, and leaves the cache line shared with those who watch it.
        return false;
    const uint32_t bottom = atomic_load_relaxed(&deque->bottom) - 1;
    atomic_store_release(&deque->bottom, bottom);
    fence_store_load(); // Publish `bottom` before reading `top`; pairs with the fence in deque_steal().
    const uint32_t top = atomic_load_relaxed(&deque->top);
    *item = atomic_load_64_relaxed(&deque->items[bottom % DEQUE_CAPACITY]);
    if ((int32_t)(bottom - top) > 0)
        return true;
    const bool won_the_last = bottom == top && atomic_replace_ordered(&deque->top, top, top + 1);
    atomic_store_release(&deque->bottom, bottom + 1);
    return won_the_last;
}

// False if it is empty, or if another thread was quicker.
static inline bool deque_steal(Deque *deque, uint64_t *item)
{
    const uint32_t top = atomic_load_acquire(&deque->top);
    fence_load_load(); // Read `top` before `bottom`; pairs with the fence in deque_pop().
    if ((int32_t)(atomic_load_acquire(&deque->bottom) - top) <= 0)
        return false;
    *item = atomic_load_64_relaxed(&deque->items[top % DEQUE_CAPACITY]);
    return atomic_replace_ordered(&deque->top, top, top + 1);
}
