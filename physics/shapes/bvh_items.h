// Sums of boxes, for those who sort items into a tree.
#pragma once

#include "physics/shapes/bvh.h"
#include "physics/shapes/quads.h"

ALWAYS_INLINE BvhItem item_empty(void)
{
    return (BvhItem){wide_splat(HUGE_FLOAT), wide_splat(-HUGE_FLOAT)};
}

ALWAYS_INLINE BvhItem item_union(BvhItem a, BvhItem b)
{
    return (BvhItem){wide_min(a.lower, b.lower), wide_max(a.upper, b.upper)};
}

// Twice its centre, as a box of no size.
ALWAYS_INLINE BvhItem item_center(BvhItem item)
{
    return (BvhItem){item.lower + item.upper, item.lower + item.upper};
}

ALWAYS_INLINE float item_half_area(BvhItem item)
{
    const Quad size = item.upper - item.lower, faces = size * (Quad){size[1], size[2], size[0], size[3]};
    return faces[0] + faces[1] + faces[2];
}
