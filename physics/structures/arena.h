// The scratch memory of one stress solve. What lasts is taken from the bottom, and what is soon given back from the
// top.
#pragma once

#include "physics/base/assertions.h"
#include "physics/base/scalar.h"

#include <string.h>

#define ARENA_ALIGNMENT 16

// To give memory back, put back an earlier `bottom` or `top`.
typedef struct Arena {
    char *bottom, *top;
} Arena;

static inline size_t arena_rounded(size_t bytes)
{
    return (bytes + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

static inline bool arena_holds(const Arena *arena, uint64_t bytes)
{
    return bytes <= (uint64_t)(arena->top - arena->bottom);
}

// There must be room.
static inline void *arena_take(Arena *arena, size_t bytes)
{
    ASSERT(arena_holds(arena, arena_rounded(bytes)));
    arena->bottom += arena_rounded(bytes);
    return arena->bottom - arena_rounded(bytes);
}

static inline void *arena_borrow(Arena *arena, size_t bytes)
{
    ASSERT(arena_holds(arena, arena_rounded(bytes)));
    return arena->top -= arena_rounded(bytes);
}

#define TAKE(arena, Type, count) ((Type *)arena_take((arena), (size_t)(count) * sizeof(Type)))
#define BORROW(arena, Type, count) ((Type *)arena_borrow((arena), (size_t)(count) * sizeof(Type)))
#define CLEAR(items, count) memset((items), 0, (size_t)(count) * sizeof *(items))
