// A copy to memory that nobody is about to read. Where the CPU allows, it neither fetches the lines that it overwrites
// nor pushes the world out of the cache.
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef void *CopyFunction(void *to, const void *from, size_t size);

// As memcpy(). Other threads see the bytes only after finish_cold_copies().
static inline void *copy_to_cold(void *to, const void *from, size_t size)
{
#ifdef __SSE2__
    enum { LINE = 64, LEAST = 1024 }; // whole lines only: part of one would be far slower than a plain store
    if (size >= LEAST) {
        const size_t head = -(uintptr_t)to % LINE, end = size - (size - head) % LINE;
        memcpy(to, from, head);
        for (size_t at = head; at < end; at += sizeof(__m128i))
            _mm_stream_si128((void *)((char *)to + at), _mm_loadu_si128((const void *)((const char *)from + at)));
        memcpy((char *)to + end, (const char *)from + end, size - end);
        return to;
    }
#endif
    return memcpy(to, from, size);
}

static inline void finish_cold_copies(void)
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}
