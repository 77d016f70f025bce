// Which pairs have a kernel that tests one pair per lane.
#include "physics/collision/collide_kernels.h"
#include "physics/shapes/round.h"

static bool is_rounded_segment(const Geometry *geometry)
{
    return geometry->kind == GEOMETRY_SPHERE ||
           (geometry->kind == GEOMETRY_CAPSULE && !round_is_tapered(as_round(geometry)));
}

PairClass pair_class(const Geometry *a, const Geometry *b)
{
    const int boxes = (a->kind == GEOMETRY_BOX) + (b->kind == GEOMETRY_BOX);
    const int spheres = (a->kind == GEOMETRY_SPHERE) + (b->kind == GEOMETRY_SPHERE);
    if (boxes + spheres == 2)
        return boxes == 2 ? PAIR_BOXES : boxes == 1 ? PAIR_BOX_SPHERE : PAIR_SPHERES;
    return is_rounded_segment(a) && is_rounded_segment(b) ? PAIR_CAPSULES : PAIR_GENERAL;
}
