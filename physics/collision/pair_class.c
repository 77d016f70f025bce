// The table of the pairs of kinds that have a kernel of their own, which tests one pair per lane.
#include "physics/collision/collide_kernels.h"

typedef struct PairEntry {
    bool has_kernel;
    uint8_t pair_class;
} PairEntry;

static const PairEntry pair_table[GEOMETRY_KIND_COUNT][GEOMETRY_KIND_COUNT] = {
    [GEOMETRY_SPHERE][GEOMETRY_SPHERE] = {true, PAIR_SPHERES},
    [GEOMETRY_SPHERE][GEOMETRY_CAPSULE] = {true, PAIR_CAPSULES},
    [GEOMETRY_CAPSULE][GEOMETRY_SPHERE] = {true, PAIR_CAPSULES},
    [GEOMETRY_CAPSULE][GEOMETRY_CAPSULE] = {true, PAIR_CAPSULES},
    [GEOMETRY_SPHERE][GEOMETRY_BOX] = {true, PAIR_BOX_SPHERE},
    [GEOMETRY_BOX][GEOMETRY_SPHERE] = {true, PAIR_BOX_SPHERE},
    [GEOMETRY_BOX][GEOMETRY_BOX] = {true, PAIR_BOXES},
};

PairClass pair_class(const Geometry *a, const Geometry *b)
{
    const PairEntry entry = pair_table[a->kind][b->kind];
    const bool is_tapered = a->form == CONVEX_TAPERED || b->form == CONVEX_TAPERED;
    return entry.has_kernel && !is_tapered ? (PairClass)entry.pair_class : PAIR_GENERAL;
}
