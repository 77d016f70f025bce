// A character's `body`, which stands in for it during steps.
//
// The caller and all queries see a kinematic body. Unless the character is immovable, the solver sees a weightless
// dynamic one of the character's mass that cannot turn (BODY_YIELDS), so that whatever hits it keeps the right
// momentum. While a dynamic body is near, the level backs it up (BODY_BRACED). What a step does to its velocity is a
// blow to the character. Each move puts it back.
#pragma once

#include "runtime/gameplay/character/walker.h"

// What the last step did to it, in the walker's axes.
typedef struct Blow {
    Vec3 direction; // unit
    Vec3 velocity;  // m/s that it was left with
    float shift;    // m that it went along the direction
} Blow;

// Whether a dynamic body struck it.
bool stand_in_was_struck(const Walker *walker, Blow *blow);

// Puts it where the character is, unless it is within `tolerance` (m) of there. Blended poses show it on its way, which
// was `travel`. In these three it may be null.
void stand_in_place(cairn_world *world, const cairn_character *character, Vec3 travel, float tolerance);
void stand_in_set_velocity(cairn_world *world, cairn_character *character, Vec3 velocity);

// For a character that stands still. Its body has no weight, and so no grip: this has it resist, through the next step,
// what leaned on it in the last. False if nothing did, or if that was enough to make the character skid.
bool stand_in_hold_out(cairn_world *world, const cairn_character *character);

// Only if it has the shape that the character has now.
void stand_in_set_shape(cairn_world *world, const cairn_character *character, cairn_shape shape);

// Whether something hangs from it or lies on it, which has to go along when the character walks.
bool stand_in_carries(const cairn_world *world, const cairn_character *character);
