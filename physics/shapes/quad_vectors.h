// One vector in a register, for code that works on a single piece. The fourth number means nothing, but is finite.
#pragma once

#include "physics/shapes/quads.h"

typedef struct QuadMat3 {
    Wide x, y, z; // columns
} QuadMat3;

// For a vector that is followed by a float in its record.
ALWAYS_INLINE Wide quad_at(const Vec3 *vector)
{
    return quad_load(vector);
}

ALWAYS_INLINE Vec3 vec_of_quad(Wide quad)
{
    return (Vec3){quad[0], quad[1], quad[2]};
}

ALWAYS_INLINE QuadMat3 quad_mat_at(const Mat3 *m)
{
    const Wide end = quad_load(&m->y.z);
    return (QuadMat3){quad_at(&m->x), quad_at(&m->y), SHUFFLE(end, end, 1, 2, 3, 3)};
}

ALWAYS_INLINE void quad_mat_store(Mat3 *to, const QuadMat3 *m)
{
    quad_store(&to->x, m->x);
    quad_store(&to->y, m->y);
    to->z = vec_of_quad(m->z);
}

ALWAYS_INLINE QuadMat3 quad_mat_transposed(const QuadMat3 *m)
{
    const Wide4 rows = transpose_quads(m->x, m->y, m->z, m->z);
    return (QuadMat3){rows.x, rows.y, rows.z};
}

ALWAYS_INLINE QuadMat3 quad_mat_abs(const QuadMat3 *m)
{
    return (QuadMat3){wide_abs(m->x), wide_abs(m->y), wide_abs(m->z)};
}

// The same bits as mat_apply().
ALWAYS_INLINE Wide quad_mat_apply(const QuadMat3 *m, Wide v)
{
    return m->x * v[0] + m->y * v[1] + m->z * v[2];
}

ALWAYS_INLINE Wide quad_cross(Wide a, Wide b)
{
    const Wide turned = a * SHUFFLE(b, b, 1, 2, 0, 3) - SHUFFLE(a, a, 1, 2, 0, 3) * b;
    return SHUFFLE(turned, turned, 1, 2, 0, 3);
}
