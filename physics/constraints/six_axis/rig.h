// Works out what the solver reads of a joint from what the caller asked for, and picks the leanest kernel that serves.
#pragma once

#include "physics/simulation/simulation.h"

// Sets Joint.kind, Joint.ground and all of the core and the rig but their forces. The kind follows from the spec alone.
void joint_derive_rig(Space *space, uint32_t id);
