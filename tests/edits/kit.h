// What the tests of edits share.
#pragma once

#include "tests/world/rig.h"

#include <stdlib.h>

static inline cairn_part part_at(cairn_shape shape, float x, float y, float z)
{
    cairn_part part = cairn_part_defaults(shape);
    part.position = (cairn_vec3){x, y, z};
    return part;
}

static inline cairn_shape compound_of(cairn_world *world, const cairn_part *parts, uint32_t count)
{
    cairn_shape shape;
    OK(cairn_shape_compound(world, parts, count, &shape));
    return shape;
}

static inline cairn_body add_static(cairn_world *world, cairn_shape shape)
{
    cairn_body_def def = def_at(shape, 0, 0, 0);
    def.type = CAIRN_BODY_STATIC;
    return add(world, def);
}

static inline void reload(cairn_world *world)
{
    size_t size = 0;
    cairn_world_save(world, NULL, 0, &size);
    void *file = malloc(size);
    OK(cairn_world_save(world, file, size, &size));
    OK(cairn_world_load(world, file, size));
    free(file);
}

// Starts as zeros; the caller frees `bytes`.
typedef struct Checkpoint {
    void *bytes;
    size_t size;
} Checkpoint;

static inline void take_checkpoint(cairn_world *world, Checkpoint *checkpoint)
{
    if (cairn_world_update_checkpoint(world, checkpoint->bytes, checkpoint->size, &checkpoint->size) == CAIRN_OK)
        return;
    free(checkpoint->bytes);
    checkpoint->bytes = calloc(checkpoint->size, 1);
    OK(cairn_world_update_checkpoint(world, checkpoint->bytes, checkpoint->size, &checkpoint->size));
}

static inline uint64_t allocations_of(const cairn_world *world)
{
    cairn_memory memory;
    OK(cairn_world_get_memory(world, &memory));
    return memory.allocations;
}

// By kind.
typedef struct EventCounts {
    int of[CAIRN_EVENT_PART_LEAVE + 1], all;
} EventCounts;

static inline EventCounts watch(cairn_world *world, int steps)
{
    EventCounts counts = {{0}, 0};
    while (steps--) {
        cairn_events events;
        run(world, 1);
        OK(cairn_world_get_events(world, &events));
        for (uint32_t i = 0; i < events.event_count; i++, counts.all++)
            counts.of[events.events[i].kind]++;
    }
    OK(cairn_world_validate(world));
    return counts;
}

static inline uint32_t hits_of(const cairn_world *world, cairn_query query, cairn_hit *hits, uint32_t capacity)
{
    uint32_t count;
    OK(cairn_world_query(world, &query, hits, capacity, &count));
    return count;
}
