// Which steps of two recordings stand for the same steps of their games. Steps that a restore undid are passed over.
#pragma once

#include "runtime/record/recording.h"

// The first step after this one that was not undone; one past the last if there is none.
uint32_t next_standing_step(const Recording *recording, uint32_t step);

// Finds the first steps that both have, as each counts them. False if one ends before the other begins.
bool line_up(const Recording *a, const Recording *b, uint32_t firsts[2]);
