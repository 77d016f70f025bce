// Small motions and loads of rigid bodies, and the 6 x 6 matrices between them. All of one problem are taken about one
// origin, so the motion of one body against another is a plain difference. That costs digits, so they are doubles.
#pragma once

#include "physics/base/duo.h"
#include "physics/base/precise.h"

// A twist (the shift of the point at the origin, then the turn), or a wrench (the force, then its moment).
typedef union Screw {
    double at[6];
    Duo duos[3];
} Screw;

// Symmetric: it turns a twist into a wrench, or back.
typedef struct Block {
    Screw rows[6];
} Block;

ALWAYS_INLINE Screw screw_of(Precise linear, Precise angular)
{
    return (Screw){{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}};
}

ALWAYS_INLINE Precise screw_linear(const Screw *screw)
{
    return (Precise){screw->at[0], screw->at[1], screw->at[2]};
}

ALWAYS_INLINE Precise screw_angular(const Screw *screw)
{
    return (Precise){screw->at[3], screw->at[4], screw->at[5]};
}

// A force that acts at `arm` from the origin, with a torque.
ALWAYS_INLINE Screw wrench_at(Precise arm, Precise force, Precise torque)
{
    return screw_of(force, precise_add(precise_cross(arm, force), torque));
}

ALWAYS_INLINE void screw_add_scaled(Screw *sum, const Screw *screw, double scale)
{
    UNROLLED
    for (int i = 0; i < 3; i++)
        sum->duos[i] += screw->duos[i] * scale;
}

ALWAYS_INLINE double screw_dot(const Screw *a, const Screw *b)
{
    const Duo sum = a->duos[0] * b->duos[0] + a->duos[1] * b->duos[1] + a->duos[2] * b->duos[2];
    return sum[0] + sum[1];
}

// The sums are paired, so that none waits long for another.
ALWAYS_INLINE Screw block_times(const Block *block, const Screw *screw)
{
    const Screw *rows = block->rows;
    const double *x = screw->at;
    Screw product;
    UNROLLED
    for (int i = 0; i < 3; i++)
        product.duos[i] = (rows[0].duos[i] * x[0] + rows[1].duos[i] * x[1] + rows[2].duos[i] * x[2]) +
                          (rows[3].duos[i] * x[3] + rows[4].duos[i] * x[4] + rows[5].duos[i] * x[5]);
    return product;
}

ALWAYS_INLINE void block_add(Block *restrict sum, const Block *restrict block)
{
    UNROLLED
    for (int row = 0; row < 6; row++)
        screw_add_scaled(&sum->rows[row], &block->rows[row], 1);
}

// Adds a spring of this stiffness that pushes back along the unit wrench `line`.
ALWAYS_INLINE void block_add_spring(Block *block, Screw line, double stiffness)
{
    UNROLLED
    for (int row = 0; row < 6; row++)
        screw_add_scaled(&block->rows[row], &line, line.at[row] * stiffness);
}

// One over the root of a Cholesky pivot. Where rounding has left nothing of the diagonal, that direction is held still.
ALWAYS_INLINE double inverse_root_of_pivot(double pivot, double diagonal)
{
    return pivot > 1e-15 * diagonal && pivot > 0 ? 1 / sqrt(pivot) : 0;
}

// The block is positive definite.
Block block_inverse(const Block *block);
