#pragma once

#include "runtime/world/world.h"

// With all that the world keeps of it.
void world_destroy_body(cairn_world *world, uint32_t body);
