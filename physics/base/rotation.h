// Rotations, as quaternions and as matrices, and rigid transforms.
#pragma once

#include "physics/base/vec.h"

typedef struct Quat {
    Vec3 v;
    float w;
} Quat;

typedef struct Mat3 {
    Vec3 x, y, z; // columns
} Mat3;

typedef struct Transform {
    Vec3 position;
    Quat rotation;
} Transform;

#define QUAT_IDENTITY ((Quat){{0, 0, 0}, 1})

ALWAYS_INLINE Quat quat_conjugate(Quat q)
{
    return (Quat){vec_negate(q.v), q.w};
}

// Turns by b, then by a.
ALWAYS_INLINE Quat quat_mul(Quat a, Quat b)
{
    const Vec3 v = vec_add(vec_add(vec_scale(b.v, a.w), vec_scale(a.v, b.w)), vec_cross(a.v, b.v));
    return (Quat){v, a.w * b.w - vec_dot(a.v, b.v)};
}

ALWAYS_INLINE Quat quat_normalize(Quat q)
{
    const float scale = 1 / sqrtf(vec_dot(q.v, q.v) + q.w * q.w);
    return (Quat){vec_scale(q.v, scale), q.w * scale};
}

ALWAYS_INLINE Vec3 quat_rotate(Quat q, Vec3 a)
{
    const Vec3 t = vec_scale(vec_cross(q.v, a), 2);
    return vec_add(vec_add_scaled(a, t, q.w), vec_cross(q.v, t));
}

ALWAYS_INLINE Vec3 quat_unrotate(Quat q, Vec3 a)
{
    return quat_rotate(quat_conjugate(q), a);
}

ALWAYS_INLINE Mat3 quat_to_matrix(Quat q)
{
    const Vec3 d = vec_scale(q.v, 2);
    const float xx = d.x * q.v.x, yy = d.y * q.v.y, zz = d.z * q.v.z;
    const float xy = d.x * q.v.y, xz = d.x * q.v.z, yz = d.y * q.v.z;
    const float wx = d.x * q.w, wy = d.y * q.w, wz = d.z * q.w;
    return (Mat3){
        {1 - (yy + zz), xy + wz, xz - wy}, {xy - wz, 1 - (xx + zz), yz + wx}, {xz + wy, yz - wx, 1 - (xx + yy)}};
}

ALWAYS_INLINE Vec3 mat_apply(Mat3 m, Vec3 a)
{
    return vec_add(vec_add(vec_scale(m.x, a.x), vec_scale(m.y, a.y)), vec_scale(m.z, a.z));
}

ALWAYS_INLINE Vec3 mat_apply_transposed(Mat3 m, Vec3 a)
{
    return (Vec3){vec_dot(m.x, a), vec_dot(m.y, a), vec_dot(m.z, a)};
}

ALWAYS_INLINE Vec3 transform_point(Transform t, Vec3 p)
{
    return vec_add(t.position, quat_rotate(t.rotation, p));
}

ALWAYS_INLINE Vec3 transform_point_back(Transform t, Vec3 p)
{
    return quat_unrotate(t.rotation, vec_sub(p, t.position));
}

ALWAYS_INLINE Transform transform_mul(Transform outer, Transform inner)
{
    return (Transform){transform_point(outer, inner.position), quat_mul(outer.rotation, inner.rotation)};
}

// b as seen from a.
ALWAYS_INLINE Transform transform_relative(Transform a, Transform b)
{
    return (Transform){transform_point_back(a, b.position), quat_mul(quat_conjugate(a.rotation), b.rotation)};
}

// The rotation by |turn| radians about `turn`, NOT normalised: a Pade form of the half angle's tangent, which is
// exact in float up to 1 rad and within 0.05% up to pi. The solver turns bodies by this rule.
ALWAYS_INLINE Quat quat_from_turn(Vec3 turn)
{
    const float x2 = 0.25f * vec_dot(turn, turn);
    return (Quat){vec_scale(turn, 52.5f - 5 * x2), 105 + x2 * (x2 - 45)};
}
