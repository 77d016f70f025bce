// Moves many characters on the job system.
#pragma once

#include "runtime/world/world.h"

// The arguments have been checked, and `dt` is above 0.
void move_crowd(cairn_world *world, cairn_character *characters, const cairn_character_input *inputs, uint32_t count,
                float dt);
