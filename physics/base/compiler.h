// What Cairn asks of GCC and Clang beyond ISO C. Vector types are in quad.h, lanes.h and transpose.h,
// the CPU's features and mode in cpu.h and float_mode.h, and atomic operations in shared_words.h; no other file of the
// physics or the runtime names a builtin or an attribute.
#pragma once

#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define PRAGMA(text) _Pragma(#text)
#define UNROLLED_UP_TO(times) PRAGMA(GCC unroll times)
#define UNROLLED UNROLLED_UP_TO(16)

// Has `function` called with the variable's address when the variable goes out of scope.
#define ON_SCOPE_EXIT(function) __attribute__((cleanup(function)))

// To MinGW's GCC, "printf" means Microsoft's, which lacks %zu; the build links MinGW's own.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first_value) __attribute__((format(gnu_printf, text, first_value)))
#else
#define PRINTF_LIKE(text, first_value) __attribute__((format(printf, text, first_value)))
#endif

// Makes the compiler store the variable, and load it again where it is used.
#define KEEP_IN_MEMORY(variable) __asm__("" : "+m"(variable))

// Makes the compiler forget where a pointer points. It then reads through it again, and does not keep earlier reads, or
// their addresses, in registers that the code in between has better use for.
#define FORGET(pointer) __asm__ volatile("" : "+r"(pointer))

// Fails to compile unless the condition holds; otherwise it is the constant 0.
#define STATIC_CHECK(condition, message)                                                                               \
    (0 * sizeof(struct {                                                                                               \
         _Static_assert(condition, message);                                                                           \
         char unused;                                                                                                  \
     }))

// GCC deletes calls to a function that only prefetches, unless it is inlined first.
ALWAYS_INLINE void prefetch(const void *address)
{
    __builtin_prefetch(address);
}

ALWAYS_INLINE void prefetch_to_write(const void *address)
{
    __builtin_prefetch(address, 1);
}

// The index of a set bit. The word must not be zero.
ALWAYS_INLINE uint32_t lowest_bit(uint32_t word)
{
    return (uint32_t)__builtin_ctz(word);
}

ALWAYS_INLINE uint32_t lowest_bit_64(uint64_t word)
{
    return (uint32_t)__builtin_ctzll(word);
}

ALWAYS_INLINE uint32_t highest_bit(uint32_t word)
{
    return 31 - (uint32_t)__builtin_clz(word);
}

ALWAYS_INLINE uint32_t count_bits(uint32_t word)
{
    return (uint32_t)__builtin_popcount(word);
}

ALWAYS_INLINE uint32_t count_bits_64(uint64_t word)
{
    return (uint32_t)__builtin_popcountll(word);
}
