// What a move does to the world: it pushes what was in the way, weighs on the ground, and takes its body along.
#pragma once

#include "runtime/gameplay/character/move.h"

void react_to_move(cairn_world *world, cairn_character *character, const Moved *moved, float dt);

// Wakes the dynamic body, if it is one, that a character no longer weighs on as it did.
void relieve_ground(cairn_world *world, cairn_body ground);
