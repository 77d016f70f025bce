// Shooting at the pieces of breakable structures.
#pragma once

#include "runtime/tools/viewer/camera.h"

// The first piece on a ray, within `reach` m, and the mass of the chunk that is hit.
bool pick_piece(const cairn_world *world, Ray ray, float reach, cairn_hit *hit, float *mass);

// Breaks the bonds around where the ray meets a piece, and blows what comes loose away. The blast's size suits what the
// camera shows.
cairn_status blast_piece(cairn_world *world, const Camera *camera, Ray ray);
