// One step of a world, as the API sees it.
#pragma once

#include "runtime/world/world.h"

// Sets up a step of `dt` seconds, which step_execute() then takes, on this thread or another. The outcome is in
// Step.status.
void step_open(cairn_world *world, float dt);
void step_execute(cairn_world *world);

bool step_reserve(cairn_world *world, const cairn_capacity *capacity);
void step_release(Step *step, Heap *heap);

// Whether a step could have stopped there.
bool step_can_resume_at(uint32_t phase);
