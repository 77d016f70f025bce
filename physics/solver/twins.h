// Twins are two joints that pin the same two bodies together at different places, like the two ropes between the planks
// of a bridge. They are a loop, but together they act as one hinge, or as one weld. So a tree takes them as one joint:
// their ties are merged into a third before the exact solve, and its answer is divided between them.
#pragma once

#include "physics/solver/ties.h"

typedef struct Twins {
    Tie *ties[2];
    bool reversed;   // the second's a is the first's b
    float shares[2]; // see twins_bearable_share()
} Twins;

// `gauged` tells that the ties are those of PASS_GAUGE.
void twins_merge(const Twins *twins, bool gauged, Tie *merged);

// The share of this change to the merged tie at which the first of them breaks; more than 1 if neither does.
float twins_bearable_share(Twins *twins, Vec3 impulse, Vec3 torque);

void twins_take_answer(const Twins *twins, const Tie *merged);
