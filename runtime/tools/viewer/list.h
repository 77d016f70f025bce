// Arrays that grow. The viewer cannot go on without memory, so it says so and ends.
#pragma once

#include "runtime/tools/cli/complain.h"

#include <stdint.h>
#include <stdlib.h>

static inline void *resize_or_exit(void *items, size_t count, size_t size)
{
    void *resized = realloc(items, count ? count * size : 1);
    if (!resized) {
        complain("out of memory");
        exit(EXIT_UNUSABLE);
    }
    return resized;
}

static inline void *with_room(void *items, uint32_t *capacity, uint32_t needed, size_t size)
{
    if (needed <= *capacity)
        return items;
    *capacity = needed < UINT32_MAX / 2 ? needed + needed / 2 : needed;
    return resize_or_exit(items, *capacity, size);
}

#define MAKE_ROOM(items, capacity, needed) ((items) = with_room((items), &(capacity), (needed), sizeof *(items)))
