// One move of a character: take the blows that its body took, ride the ground, get clear, then walk or fall.
// It changes the character alone, so many can move at once. reaction.h then changes the world.
#pragma once

#include "runtime/gameplay/character/walker.h"

// What the world's reaction needs to know of a move, beyond the character itself.
typedef struct Moved {
    Vec3 wanted;            // m/s in world axes, before anything was in the way
    Vec3 travel;            // m, likewise
    cairn_body last_ground; // that it stood on before
    bool shifted;           // on that ground
    bool near_dynamic;      // a dynamic body may reach it in the next step
} Moved;

// The arguments have been checked, and `dt` is above 0.
Moved move_character(const cairn_world *world, cairn_character *character, const cairn_character_input *input,
                     float dt);
