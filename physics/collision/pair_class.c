// The table of the pairs of kinds that have a kernel of their own, which tests one pair per lane.
#include "physics/collision/collide_kernels.h"

#include "physics/shapes/hull.h"
#include "physics/tuning.h"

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
    [GEOMETRY_CYLINDER][GEOMETRY_CYLINDER] = {true, PAIR_CYLINDERS},
    [GEOMETRY_CYLINDER][GEOMETRY_SPHERE] = {true, PAIR_CYLINDERS},
    [GEOMETRY_SPHERE][GEOMETRY_CYLINDER] = {true, PAIR_CYLINDERS},
    [GEOMETRY_CYLINDER][GEOMETRY_CAPSULE] = {true, PAIR_CYLINDERS},
    [GEOMETRY_CAPSULE][GEOMETRY_CYLINDER] = {true, PAIR_CYLINDERS},
    [GEOMETRY_BOX][GEOMETRY_BOX] = {true, PAIR_BOXES},
};

static bool is_polytope(const Geometry *geometry)
{
    return geometry->form == CONVEX_HULL ? as_hull(geometry)->vertex_count <= MAX_POLYTOPE_VERTICES
                                         : geometry->form <= CONVEX_SEGMENT;
}

static bool are_like_polytopes(const Geometry *a, const Geometry *b)
{
    return is_polytope(a) && is_polytope(b) &&
           max_float(a->outer_radius, b->outer_radius) <= LIKE_SIZES * min_float(a->inner_radius, b->inner_radius);
}

PairClass pair_class(const Geometry *a, const Geometry *b)
{
    const PairEntry entry = pair_table[a->kind][b->kind];
    const bool is_tapered = a->form == CONVEX_TAPERED || b->form == CONVEX_TAPERED;
    if (entry.has_kernel && !is_tapered)
        return (PairClass)entry.pair_class;
    return are_like_polytopes(a, b) ? PAIR_POLYTOPES : PAIR_GENERAL;
}
