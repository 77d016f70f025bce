// How the search for touches keeps to one slice of a pair.
#pragma once

#include "physics/collision/contact/touches.h"

// Whether the next turn is to be taken. A null slice takes them all.
static inline bool slice_takes_turn(Slice *slice)
{
    return !slice || slice->turns++ % slice->of == slice->index;
}

// Writes down a touch of the present turn.
void slice_add_touch(Slice *slice, const Touch *touch);
