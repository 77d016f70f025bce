// Ejecta: pieces that a projectile or a ram is driving out of their structure. Rigid chunks interlock, and would jam in
// their hole with a force that no real edge could bear. So for a moment they pass through the chunks around it.
#pragma once

#include "physics/simulation/simulation.h"
#include "physics/structures/fabric.h"

// `way` is in world axes, and as long as the way out of the hole. The chunk's piece must be loose, or about to split.
void eject_chunk(const Fabric *fabric, uint32_t chunk, Vec3 way);

// Whether its chunks say so. Such a piece stays in the queue.
bool piece_is_ejected(const Structures *structures, uint32_t body);

// Gives a piece the flag BODY_EJECTED, or takes it away, as its chunks say.
void update_ejection(Structures *structures, Simulation *simulation, uint32_t body);

// Whether the patch is between an ejected piece and the rim of its hole, and so makes no contact.
bool is_crushed_rim(const Structures *structures, const Simulation *simulation, const Pair *pair, const Patch *patch);

// As a step ends.
void age_ejecta(Structures *structures, Simulation *simulation);
