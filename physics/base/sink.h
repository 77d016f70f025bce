// A list that several jobs add to at once. Whoever runs the jobs supplies `claim`, so nothing here knows threads.
// The order of the items is arbitrary: sort them before they can affect a result.
#pragma once

#include "physics/base/heap.h"

#include <string.h>

// Adds `amount` to the counter as one indivisible act, and returns what it held before.
typedef uint32_t Claim(uint32_t *counter, uint32_t amount);

// Copies items to the end of an ARRAY and returns where. Past its capacity it only counts, so that the caller can
// grow it and do the work again.
#define SINK_ADD(claim, array, source, amount)                                                                         \
    sink_add((claim), (array).items, &(array).count, (array).capacity, (source), (amount), sizeof *(array).items)

static inline uint32_t sink_add(Claim *claim, void *items, uint32_t *count, uint32_t capacity, const void *source,
                                uint32_t amount, size_t stride)
{
    if (!amount)
        return 0;
    const uint32_t at = claim(count, amount);
    if (at <= capacity && amount <= capacity - at)
        memcpy((char *)items + at * stride, source, amount * stride);
    return at;
}

// Gathers indices inside one job, so that the shared counter is touched rarely.
typedef struct IndexBuffer {
    IndexArray *sink;
    Claim *claim;
    uint32_t count;
    uint32_t items[128];
} IndexBuffer;

static inline void index_buffer_open(IndexBuffer *buffer, IndexArray *sink, Claim *claim)
{
    buffer->sink = sink;
    buffer->claim = claim;
    buffer->count = 0;
}

static inline void index_buffer_flush(IndexBuffer *buffer)
{
    SINK_ADD(buffer->claim, *buffer->sink, buffer->items, buffer->count);
    buffer->count = 0;
}

static inline void index_buffer_add(IndexBuffer *buffer, uint32_t index)
{
    buffer->items[buffer->count++] = index;
    if (buffer->count == sizeof buffer->items / sizeof *buffer->items)
        index_buffer_flush(buffer);
}
