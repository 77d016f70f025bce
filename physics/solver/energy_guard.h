// Keeps joints from making energy.
//
// A joint closes its gap by giving its bodies speed. That is harmless for the gaps of ordinary motion, but not after a
// teleport, or when a jolt spins a thin body faster than any substep can follow. Such an island's energy is therefore
// reckoned up, and what nothing outside gave it is taken away again. Its momentum is kept where that is enough.
#pragma once

#include "physics/solver/batch.h"

// For the contacts of an island with moving kinematic bodies.
typedef struct PushMeter {
    void (*clear)(const Batch *batch, const Island *island);
    float (*work)(const Batch *batch, const Island *island); // J at most, since it was cleared
} PushMeter;

// Once the buckets are filled: starts the count of what kinematic bodies push the batch's jointed islands with.
void ready_energy_guard(const Batch *batch);

// After the batch's bodies are finished. It allows for applied forces and the push of kinematic bodies, and leaves
// alone an island with a motor, a spring, a belt, or a joint to a moving kinematic body.
void guard_energy(const Batch *batch, Island *island, const Tally *tally);
