// Each body's list of its pairs. The lists of different bodies share no word, so a step's changes are split by body.
#pragma once

#include "physics/graph/pairs.h"

// Both change only the lists of the bodies from `first_body` to before `end_body`. A pair that leaves the list
// of its first body is blanked.
void pairs_enlist(Pairs *pairs, Bodies *bodies, const PairListings *listings, uint32_t first_body, uint32_t end_body);
void pairs_delist(Pairs *pairs, Bodies *bodies, const PairListings *listings, uint32_t first_body, uint32_t end_body);

void pair_delist(Pairs *pairs, Bodies *bodies, uint32_t pair);
