// Events as they happen. Room is set aside beforehand, so that raising one never fails.
#pragma once

#include "physics/simulation/simulation.h"

// Room for `count` more, and for the ends of any that they begin.
static inline bool notices_reserve(Space *space, Heap *heap, size_t count)
{
    return ARRAY_RESERVE(heap, space->notices, (size_t)space->notices.count + space->open_notices + 2 * count);
}

// `b` may be NONE.
Notice *notice_raise(Space *space, NoticeKind kind, uint32_t a, uint32_t b);

// After the solve: begins and ends the contacts of bodies that asked for it.
void notice_touches(Space *space);

// How many notices notice_touches() may raise, and how many hits the step may have.
uint32_t count_watched_contacts(const Space *space);

// Ends the step for the noted bodies: reports their sleep, and empties the list.
void notice_sleep_changes(Space *space);
