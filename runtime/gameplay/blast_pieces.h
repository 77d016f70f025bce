// What an explosion does to pieces that have bonds. Each gets the impulse of one body, shared among its chunks, so how
// finely it is cut does not change how hard it is hit.
#pragma once

#include "runtime/world/world.h"

#define SHIELD_SLACK 0.01f // m at either end of the line of sight, so that the floor under a charge shields nothing

// Whether a static or kinematic body other than `target` lies on this line from the explosion's centre.
bool line_is_shielded(const cairn_world *world, const cairn_explosion *explosion, Vec3 direction, float length,
                      cairn_body target);

// The share of its impulse that is left at this distance.
static inline float blast_share(const cairn_explosion *explosion, float distance)
{
    return 1 - explosion->falloff * clamp_float(distance / explosion->radius, 0, 1);
}

// Neither takes memory.
void blast_piece_with_bonds(cairn_world *world, const cairn_explosion *explosion, uint32_t body);
void blast_anchored_pieces(cairn_world *world, const cairn_explosion *explosion);
