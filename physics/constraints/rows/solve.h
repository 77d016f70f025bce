// One substep of one joint's rows.
#pragma once

#include "physics/constraints/laws/axis.h"
#include "physics/constraints/rows/rows.h"

typedef struct RowMass {
    Vec3 inverse_mass; // by axis
    WideSym3 inverse_inertia;
} RowMass;

// Velocities and impulses are those of the centres of mass, and so are the rows that it is solved with.
typedef struct RowProblem {
    RowMass masses[2];
    Dual velocity;    // without the joint's impulse
    Dual last_effect; // what that impulse did in the last substep
    Dual last_motion; // the velocity at which that substep moved the bodies
    float axis_impulse, give;
} RowProblem;

static inline Wide3 one_lane(Vec3 v)
{
    return (Wide3){v.x, v.y, v.z};
}

static inline Vec3 from_lane(Wide3 v)
{
    return (Vec3){v.x, v.y, v.z};
}

// The change of velocity that an impulse makes.
Dual effect_of(const RowMass masses[2], const Dual *impulse);

// Returns the joint's new impulse, and updates the problem's `axis_impulse` and `give`.
Dual solve_rows(RowProblem *problem, const Rows *rows, const Substep *substep);
