// Rains props on whatever a world holds. They are the same, bit for bit, on every platform.
#pragma once

#include <cairn/cairn.h>

// Adds `count` bodies above the world's highest point, with user data from `first_number` up. "Above" is against the
// largest component of gravity. A failure leaves some of them in the world.
cairn_status drop_props(cairn_world *world, uint32_t count, uint64_t first_number, cairn_body *props);
