#include "physics/base/copy.h"

#include "physics/base/compiler.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define LINE 64
#define BLOCK 256 // bytes that a stream copies in its turn
#define STREAMS 4

// A whole block, to the start of a line: part of a line would be far slower than with plain stores.
ALWAYS_INLINE void copy_past_cache(char *to, const char *from)
{
#ifdef __SSE2__
    UNROLLED for (size_t at = 0; at < BLOCK; at += sizeof(__m128i))
        _mm_stream_si128((void *)(to + at), _mm_loadu_si128((const void *)(from + at)));
#else
    memcpy(to, from, BLOCK);
#endif
}

ALWAYS_INLINE bool goes_past_cache(const CopyQueue *queue, const CopyBlock *block)
{
    return queue->to_cold && block->size == BLOCK && (uintptr_t)block->to % LINE == 0;
}

ALWAYS_INLINE void prefetch_block(const CopyQueue *queue, const CopyBlock *block)
{
    const bool reads_target = !goes_past_cache(queue, block);
    UNROLLED for (size_t line = 0; line < BLOCK; line += LINE)
    {
        const size_t at = line < block->size ? line : block->size - 1;
        prefetch(block->from + at);
        if (reads_target)
            prefetch_to_write(block->to + at);
    }
}

ALWAYS_INLINE void copy_block(const CopyQueue *queue, const CopyBlock *block)
{
    if (goes_past_cache(queue, block))
        copy_past_cache(block->to, block->from);
    else
        memcpy(block->to, block->from, block->size);
}

static void drain(CopyQueue *queue)
{
    const uint32_t count = queue->count, turns = (count + STREAMS - 1) / STREAMS;
    for (uint32_t turn = 0; turn < turns; turn++)
        for (uint32_t i = turn; i < count; i += turns) {
            if (i + 1 < count) // The CPU's own prefetcher cannot follow a stream across its gaps.
                prefetch_block(queue, &queue->blocks[i + 1]);
            copy_block(queue, &queue->blocks[i]);
        }
    queue->count = 0;
}

void copy_queue_open(CopyQueue *queue, bool to_cold)
{
    queue->to_cold = to_cold;
    queue->count = 0;
}

// All blocks but the first start on a line.
void copy_queue_add(CopyQueue *queue, void *to, const void *from, size_t size)
{
    for (size_t at = 0, most = BLOCK - (uintptr_t)to % LINE; at < size; at += most, most = BLOCK) {
        if (queue->count == COPY_QUEUE_BLOCKS)
            drain(queue);
        queue->blocks[queue->count++] =
            (CopyBlock){(char *)to + at, (const char *)from + at, size - at < most ? size - at : most};
    }
}

void copy_queue_finish(CopyQueue *queue)
{
    drain(queue);
#ifdef __SSE2__
    if (queue->to_cold)
        _mm_sfence(); // Nothing else orders the stores that go past the cache.
#endif
}
