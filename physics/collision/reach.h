// How far one part of a body can get in the coming step, which for a long body is far less than its fastest point does.
#pragma once

#include "physics/collision/collide.h"

// Everything within `margin` of a part, at any time of its `move` against the other geometry.
typedef struct Reach {
    Vec3 move;    // m
    float margin; // m
} Reach;

// m: how wide a gap along a unit normal, which points toward the part, may still need a contact.
ALWAYS_INLINE float reach_along(Reach reach, Vec3 normal)
{
    return reach.margin + max_float(-vec_dot(normal, reach.move), 0);
}

// m that a turn about its centre, in its own axes, can move any point of a box.
ALWAYS_INLINE float swing_of_box(Vec3 half, Vec3 turn)
{
    const Vec3 t = vec_abs(turn);
    const Vec3 moves = {t.y * half.z + t.z * half.y, t.z * half.x + t.x * half.z, t.x * half.y + t.y * half.x};
    return sqrtf(min_float(vec_length_squared(moves), vec_length_squared(t) * vec_length_squared(half)));
}

// As much of a part's move and swing as the test's margin has room for.
ALWAYS_INLINE Reach reach_within(const PairTest *test, Vec3 move, float swing)
{
    const float room = max_float(test->motion.lead - swing, 0), length_squared = vec_length_squared(move);
    return (Reach){length_squared > square(room) ? vec_scale(move, room / sqrtf(length_squared)) : move,
                   test->margin - room};
}
