// Seams between flush static bodies. A body that slides from one onto the next meets the next one's edge, which sticks
// out nowhere and must not be felt.
#pragma once

#include "physics/simulation/simulation.h"

// Mutes those of the body's contacts whose obstacle lies wholly beneath the surface that another of them rests on.
void body_mute_seams(const Space *space, uint32_t body);
