// What must hold after every move, as judged by the public queries alone. Each returns the broken rule, or null.
#pragma once

#include "tests/character/levels.h"

const char *check_outside(const Level *level, const cairn_character *character, cairn_position before);
const char *check_footing(const Level *level, const cairn_character *character);

// Follows a character for as long as its input stays the same.
typedef struct Tremor {
    cairn_vec3 last_move;
    int reversals;
    double calm; // s since the last
} Tremor;

const char *check_steady(Tremor *tremor, const cairn_character *character, cairn_position before, float dt);
