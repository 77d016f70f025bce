// Vectors, rotations and symmetric matrices, one per lane.
#pragma once

#include "physics/base/rotation.h"
#include "physics/base/transpose.h"

typedef struct Wide3 {
    Wide x, y, z;
} Wide3;

typedef struct WideQuat {
    Wide3 v;
    Wide w;
} WideQuat;

typedef struct WideMat3 {
    Wide3 x, y, z; // columns
} WideMat3;

typedef struct WideSym3 {
    Wide xx, yy, zz, xy, xz, yz;
} WideSym3;

ALWAYS_INLINE Wide3 wide3_of(Wide4 a)
{
    return (Wide3){a.x, a.y, a.z};
}

ALWAYS_INLINE Wide4 wide4_of(Wide3 a, Wide w)
{
    return (Wide4){a.x, a.y, a.z, w};
}

ALWAYS_INLINE Wide3 wide3_splat(Vec3 a)
{
    return (Wide3){wide_splat(a.x), wide_splat(a.y), wide_splat(a.z)};
}

ALWAYS_INLINE Vec3 wide3_lane(const Wide3 *a, int lane)
{
    return (Vec3){LANE(a->x, lane), LANE(a->y, lane), LANE(a->z, lane)};
}

ALWAYS_INLINE Wide3 wide3_add(Wide3 a, Wide3 b)
{
    return (Wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

ALWAYS_INLINE Wide3 wide3_sub(Wide3 a, Wide3 b)
{
    return (Wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

ALWAYS_INLINE Wide3 wide3_mul(Wide3 a, Wide3 b)
{
    return (Wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}

ALWAYS_INLINE Wide3 wide3_scale(Wide3 a, Wide s)
{
    return (Wide3){a.x * s, a.y * s, a.z * s};
}

ALWAYS_INLINE Wide3 wide3_add_scaled(Wide3 a, Wide3 b, Wide s)
{
    return wide3_add(a, wide3_scale(b, s));
}

ALWAYS_INLINE Wide3 wide3_negate(Wide3 a)
{
    return (Wide3){-a.x, -a.y, -a.z};
}

ALWAYS_INLINE Wide3 wide3_abs(Wide3 a)
{
    return (Wide3){wide_abs(a.x), wide_abs(a.y), wide_abs(a.z)};
}

ALWAYS_INLINE Wide3 wide3_min(Wide3 a, Wide3 b)
{
    return (Wide3){wide_min(a.x, b.x), wide_min(a.y, b.y), wide_min(a.z, b.z)};
}

ALWAYS_INLINE Wide3 wide3_max(Wide3 a, Wide3 b)
{
    return (Wide3){wide_max(a.x, b.x), wide_max(a.y, b.y), wide_max(a.z, b.z)};
}

ALWAYS_INLINE Wide3 wide3_limit(Wide3 v, Wide limit)
{
    return (Wide3){wide_clamp(v.x, -limit, limit), wide_clamp(v.y, -limit, limit), wide_clamp(v.z, -limit, limit)};
}

ALWAYS_INLINE Wide3 wide3_select(Mask mask, Wide3 yes, Wide3 no)
{
    return (Wide3){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y), wide_select(mask, yes.z, no.z)};
}

ALWAYS_INLINE Wide3 wide3_keep(Mask mask, Wide3 a)
{
    return (Wide3){wide_keep(mask, a.x), wide_keep(mask, a.y), wide_keep(mask, a.z)};
}

ALWAYS_INLINE Wide wide3_dot(Wide3 a, Wide3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ALWAYS_INLINE Wide wide3_length(Wide3 a)
{
    return wide_sqrt(wide3_dot(a, a));
}

ALWAYS_INLINE Wide3 wide3_cross(Wide3 a, Wide3 b)
{
    return (Wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

ALWAYS_INLINE Wide3 wide3_normalize_or(Wide3 direction, Wide3 fallback)
{
    const Wide length_squared = wide3_dot(direction, direction);
    return wide3_select(wide_less(wide_splat(1e-30f), length_squared),
                        wide3_scale(direction, 1.0f / wide_sqrt(length_squared)), fallback);
}

// As vec_perpendicular().
ALWAYS_INLINE Wide3 wide3_perpendicular(Wide3 n)
{
    const Wide sign = wide_select(wide_less(n.z, wide_splat(0)), wide_splat(-1), wide_splat(1)),
               a = -1.0f / (sign + n.z);
    return (Wide3){1.0f + sign * n.x * n.x * a, sign * n.x * n.y * a, -sign * n.x};
}

ALWAYS_INLINE WideQuat wide_quat_of(Wide4 a)
{
    return (WideQuat){wide3_of(a), a.w};
}

ALWAYS_INLINE WideQuat wide_quat_conjugate(WideQuat q)
{
    return (WideQuat){wide3_negate(q.v), q.w};
}

ALWAYS_INLINE WideQuat wide_quat_mul(WideQuat a, WideQuat b)
{
    const Wide3 v = wide3_add(wide3_add(wide3_scale(b.v, a.w), wide3_scale(a.v, b.w)), wide3_cross(a.v, b.v));
    return (WideQuat){v, a.w * b.w - wide3_dot(a.v, b.v)};
}

ALWAYS_INLINE WideQuat wide_quat_normalize(WideQuat q)
{
    const Wide scale = 1.0f / wide_sqrt(wide3_dot(q.v, q.v) + q.w * q.w);
    return (WideQuat){wide3_scale(q.v, scale), q.w * scale};
}

ALWAYS_INLINE Wide3 wide_quat_rotate(WideQuat q, Wide3 a)
{
    const Wide3 half = wide3_cross(q.v, a), t = wide3_add(half, half);
    return wide3_add(wide3_add_scaled(a, t, q.w), wide3_cross(q.v, t));
}

// Not normalised; see quat_from_turn().
ALWAYS_INLINE WideQuat wide_quat_from_turn(Wide3 turn)
{
    const Wide x2 = 0.25f * wide3_dot(turn, turn);
    return (WideQuat){wide3_scale(turn, 52.5f - 5.0f * x2), 105.0f + x2 * (x2 - 45.0f)};
}

ALWAYS_INLINE WideMat3 wide_quat_to_matrix(WideQuat q)
{
    const Wide3 d = wide3_add(q.v, q.v);
    const Wide xx = d.x * q.v.x, yy = d.y * q.v.y, zz = d.z * q.v.z;
    const Wide xy = d.x * q.v.y, xz = d.x * q.v.z, yz = d.y * q.v.z;
    const Wide wx = d.x * q.w, wy = d.y * q.w, wz = d.z * q.w;
    return (WideMat3){{1.0f - (yy + zz), xy + wz, xz - wy},
                      {xy - wz, 1.0f - (xx + zz), yz + wx},
                      {xz + wy, yz - wx, 1.0f - (xx + yy)}};
}

ALWAYS_INLINE Wide3 wide_mat_apply(const WideMat3 *m, Wide3 a)
{
    return wide3_add(wide3_add(wide3_scale(m->x, a.x), wide3_scale(m->y, a.y)), wide3_scale(m->z, a.z));
}

ALWAYS_INLINE Wide3 wide_mat_apply_transposed(const WideMat3 *m, Wide3 a)
{
    return (Wide3){wide3_dot(m->x, a), wide3_dot(m->y, a), wide3_dot(m->z, a)};
}

ALWAYS_INLINE Wide3 wide_sym_apply(const WideSym3 *m, Wide3 a)
{
    return (Wide3){m->xx * a.x + m->xy * a.y + m->xz * a.z, m->xy * a.x + m->yy * a.y + m->yz * a.z,
                   m->xz * a.x + m->yz * a.y + m->zz * a.z};
}

ALWAYS_INLINE WideSym3 wide_sym_add(const WideSym3 *a, const WideSym3 *b)
{
    return (WideSym3){a->xx + b->xx, a->yy + b->yy, a->zz + b->zz, a->xy + b->xy, a->xz + b->xz, a->yz + b->yz};
}
