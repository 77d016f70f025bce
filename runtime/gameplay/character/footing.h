// What a character can stand on. That depends on its place and the geometry alone, never on how it came there:
//
//   - a surface that it touches at no more than its slope limit;
//   - a hollow, where steeper surfaces hold it between them, and their crease is within that limit;
//   - a step: a steeper stretch with such ground above and below it, and no more than step_height between the two.
#pragma once

#include "runtime/gameplay/character/survey.h"

typedef struct Footing {
    cairn_footing kind;
    Vec3 at;     // of the capsule, when it rests there
    Vec3 normal; // of the plane that the capsule moves in from there
    Touch touch; // of a step, its tread
    bool in_hollow, on_step;
} Footing;

// Moves the capsule of a survey straight down, by at most `distance`, until it rests on `landing`; the survey follows.
// It also rises out of ground that it has sunk into.
bool lower_onto_landing(Walker *walker, Survey *survey, float distance);

// For a capsule that rests on its landing. `held` is the height of the ground that it stood on before, or HUGE_FLOAT.
Footing footing_of(Walker *walker, const Survey *rest, float held);

// The ground that the capsule would slide down to from a free place, if that is no farther down than a step.
bool find_floor(Walker *walker, Vec3 from, Footing *floor);

// Whether a steep touch is part of the step that walker->stair holds.
bool is_known_step(const Walker *walker, const Touch *riser);

// Whether a steep touch of the capsule at the free place `from` is part of a step; if so, sets walker->stair.
bool find_step(Walker *walker, Vec3 from, const Touch *riser, const Footing *floor, float held);

// m: the most that ground may lie below the ground before it.
static inline float longest_drop(const Walker *walker)
{
    return max_float(walker->character->step_height, walker->character->snap_distance) + 0.25f * walker->stride;
}
