// Gathers the pairs that a search finds, and hands them on in bunches.
#pragma once

#include "physics/collision/broadphase.h"

#define PAIR_BUNCH 256

typedef struct PairBuffer {
    PairSink *sink;
    void *context;
    uint32_t count;
    uint64_t pairs[PAIR_BUNCH];
} PairBuffer;

ALWAYS_INLINE uint64_t pair_of_ids(uint32_t a, uint32_t b)
{
    return (uint64_t)min_u32(a, b) << 32 | max_u32(a, b);
}

ALWAYS_INLINE void pair_buffer_open(PairBuffer *buffer, PairSink *sink, void *context)
{
    buffer->sink = sink;
    buffer->context = context;
    buffer->count = 0;
}

ALWAYS_INLINE void pair_buffer_flush(PairBuffer *buffer)
{
    if (buffer->count)
        buffer->sink(buffer->context, buffer->pairs, buffer->count);
    buffer->count = 0;
}

ALWAYS_INLINE void pair_buffer_add(PairBuffer *buffer, uint64_t pair)
{
    buffer->pairs[buffer->count++] = pair;
    if (buffer->count == PAIR_BUNCH)
        pair_buffer_flush(buffer);
}
