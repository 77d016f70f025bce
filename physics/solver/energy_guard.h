// Keeps joints from making energy.
//
// A joint closes its gap by giving its bodies speed. That is harmless for the gaps of ordinary motion, but not after a
// teleport, or when a jolt spins a thin body faster than any substep can follow. Such an island's energy is therefore
// reckoned up, and what gravity did not give it is taken away again. Its momentum is kept where that is enough.
#pragma once

#include "physics/solver/batch.h"

// After the batch's bodies are finished. It leaves alone an island on which anything else can do work.
void guard_energy(const Batch *batch, Island *island, const Tally *tally);
