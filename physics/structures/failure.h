// Stores what a solve of a whole piece has found in each bond, and chooses the bonds that break.
#pragma once

#include "physics/structures/site.h"

typedef struct Failure {
    uint32_t bonds; // that broke
    float peak;     // load of any bond
    float share;    // of the rise of the loads at which those broke, or else at which the first seems to; at most 1
} Failure;

// Under a blow, which is what `struck` says, only those break that give way early. The rest of it comes again.
Failure break_overloaded_bonds(Site *site, Convergence convergence, bool struck);
