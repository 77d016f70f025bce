// Islands: they merge at once when a link joins them, and wake and sleep as a whole. Splitting is in tidy.h.
#pragma once

#include "physics/simulation/simulation.h"

// An empty island; it must be given a body at once.
uint32_t island_create(Space *space, bool awake);
void island_append(Space *space, uint32_t island_id, uint32_t body);

// The body must own no links. The island goes with its last body.
void island_remove(Space *space, uint32_t body);

// Joins the islands of two dynamic bodies. If either is awake, the whole is.
void islands_merge(Space *space, uint32_t body_a, uint32_t body_b);

void island_wake(Space *space, uint32_t island_id);
void island_sleep(Space *space, uint32_t island_id);

// Wakes the body's island, if it has one.
void body_wake(Space *space, uint32_t body);

// Puts the body on the list that the end of the step goes through.
void body_note(Space *space, uint32_t body);

// As the caller sees it: what a failed step woke still seems to sleep.
static inline bool body_is_asleep(const Space *space, uint32_t body)
{
    const uint32_t marks = space->bodies.marks[body];
    return space->bodies.nodes[body].island != NONE && (!(marks & MARK_AWAKE) || marks & MARK_ROUSED);
}

static inline bool island_is_awake(const Island *island)
{
    return island->awake_index != NONE;
}

static inline void island_mark_untidy(Island *island)
{
    island->untidy = max_u32(island->untidy, 1);
}
