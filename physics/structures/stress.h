// The two stress solves of a piece. Each breaks the bonds that it is sure are overloaded, by setting their health to 0.
// Both take site_bytes() of scratch.
#pragma once

#include "physics/structures/arena.h"
#include "physics/structures/loads.h"

// impact.c: the first moment of its blows. Only the chunks around them take part, and their inertia helps to bear them.
// The bonds that give way first break, and the rest is solved again, until the way is clear or all holds.
Verdict solve_impact(const Bearer *bearer, Arena arena);

// The same for an impulse (N s) that these chunks share. What is borne is only what those take that come loose.
// With `trims`, they count as loose only once they are bonded to none but each other.
Verdict solve_punch(const Bearer *bearer, Arena arena, const uint32_t *chunks, uint32_t count, Vec3 impulse,
                    bool trims);

// statics.c: the whole piece in balance with all its loads. It stores what each bond bears. `struck` is as in
// StressTask.
Verdict solve_statics(const Bearer *bearer, Arena arena, uint32_t iterations, bool struck);

// The share of a rise of its load at which a bond reaches its strength.
static inline float share_at_failure(float before, float after)
{
    return before < 1 ? (1 - before) / (after - before) : 0;
}
