// Sleep that the caller asks for, which may come while a body is moving or being carried.
#pragma once

#include "physics/simulation/simulation.h"

// With its whole island.
void body_put_to_sleep(Space *space, uint32_t body);

// Before a step: wakes what the caller left asleep on a moving kinematic body, which would pass through it.
void wake_carried_sleepers(Space *space);
