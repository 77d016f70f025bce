// Sleep for an island that only trembles. A patch has four points, so a body that bears on more may rock between two
// choices of them for ever, by a fraction of a millimetre, and be too fast for the usual rule at each change.
#pragma once

#include "physics/graph/graph.h"
#include "physics/rules.h"

// Call after each whole step. Returns whether the island has been watched for long enough, and got nowhere.
bool island_only_trembles(const Rules *rules, Bodies *bodies, Island *island, bool may_sleep);
