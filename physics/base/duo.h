// Two doubles in one register. Each lane rounds as a lone double does, so the bits are those of plain code.
#pragma once

#include "physics/base/quad.h"

typedef double Duo __attribute__((vector_size(16)));

// Of the first two.
ALWAYS_INLINE Duo duo_of_floats(Quad quad)
{
    return __builtin_convertvector(SHUFFLE(quad, quad, 0, 1), Duo);
}

ALWAYS_INLINE Quad quad_of_duos(Duo first, Duo second)
{
    return __builtin_convertvector(SHUFFLE(first, second, 0, 1, 2, 3), Quad);
}
