// One double per lane, for the little that float cannot hold. It has arithmetic only: compare after rounding.
#pragma once

#include "physics/base/lanes.h"

#if LANES == 1
typedef double WideDouble;
#else
typedef double WideDouble __attribute__((vector_size(8 * LANES), aligned(4 * LANES)));
#endif

ALWAYS_INLINE WideDouble widened(Wide x)
{
#if LANES == 1
    return x;
#else
    return __builtin_convertvector(x, WideDouble);
#endif
}

ALWAYS_INLINE Wide narrowed(WideDouble x)
{
#if LANES == 1
    return (float)x;
#else
    return __builtin_convertvector(x, Wide);
#endif
}
