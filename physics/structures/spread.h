// Hands a load on a piece to its chunks. One contact may stand for a whole wall on the ground, with a point at each
// corner. Its force is then spread over the chunks that touch, as the pressure under a rigid footing is.
#pragma once

#include "physics/structures/site.h"

void site_add_load(Site *site, const Load *load);

// The chunk of a piece that is nearest to a point in the structure's axes.
uint32_t nearest_chunk(const Fabric *fabric, const RigidPiece *piece, const Geometry *geometry, Vec3 point);
