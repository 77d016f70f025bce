// Seams between flush static bodies. A body that slides from one onto the next meets the next one's edge, which sticks
// out nowhere and must not be felt.
#pragma once

#include "physics/solver/batch.h"

// Mutes those of the body's contacts whose obstacle lies wholly beneath the surface that another of them rests on,
// and frees it from a seam that grips it.
GroundReview mute_seams;
