#include "physics/collision/cast/pair.h"

#include "physics/collision/cast/boxes.h"
#include "physics/tuning.h"

#define PARTING 1e-3f // of the smaller size: a gap that GJK can tell from touching

static Separation separate(const Convex *a, const Convex *b, Vec3 guess, float limit)
{
    Separation apart;
    if (a->kind == CONVEX_POINT && ball_separation(a, b, &apart))
        return apart;
    if (b->kind == CONVEX_POINT && ball_separation(b, a, &apart))
        return (Separation){vec_negate(apart.normal), apart.gap, vec_add_scaled(apart.point, apart.normal, -apart.gap)};
    if (b->kind != CONVEX_PLANE)
        return convex_separation(a, b, guess, limit);
    const Vec3 down = vec_negate(b->axes.y), lowest = convex_support(a, down);
    const float height = vec_dot(vec_sub(b->position, lowest), down);
    return (Separation){down, height - a->rounding, vec_add_scaled(lowest, down, height)};
}

// The face of a triangle is most often the answer, and a far better start than its centre.
static Vec3 first_guess(const Convex *a, const Convex *b)
{
    if (b->kind != CONVEX_TRIANGLE)
        return vec_splat(0);
    return vec_dot(b->normal, vec_sub(convex_center(a), b->corners[0])) < 0 ? b->normal : vec_negate(b->normal);
}

// Two boxes are parted along their best axis, where GJK finds the point in far fewer rounds than EPA would.
static Separation separate_boxes(const Convex *a, const Convex *b, float limit)
{
    Separation apart = balls_or_boxes_separation(a, b), parted;
    if (apart.gap > limit)
        return apart;
    const Convex clear =
        convex_shifted(a, vec_scale(apart.normal, apart.gap - PARTING * min_float(convex_size(a), convex_size(b))));
    if (apart.gap >= 0 || !gjk_distance(&clear, b, apart.normal, HUGE_FLOAT, &parted))
        return convex_separation(a, b, apart.normal, limit);
    apart.point = parted.point;
    return apart;
}

Separation pair_separation(const Convex *a, const Convex *b, float limit)
{
    if (a->kind == CONVEX_HULL && b->kind == CONVEX_HULL && is_ball_or_box(a) && is_ball_or_box(b))
        return separate_boxes(a, b, limit);
    return separate(a, b, first_guess(a, b), limit);
}

Convex convex_shifted(const Convex *convex, Vec3 shift)
{
    Convex moved = *convex;
    if (convex->kind == CONVEX_TRIANGLE)
        for (int i = 0; i < 3; i++)
            moved.corners[i] = vec_add(moved.corners[i], shift);
    else
        moved.position = vec_add(moved.position, shift);
    return moved;
}

// Steps from one separating plane to the next.
bool pair_approach(const Convex *piece, const Convex *target, Vec3 direction, float tolerance, float reach,
                   Approach *approach)
{
    approach->moved = *piece;
    approach->distance = 0;
    for (int i = 0; i < MAX_CAST_ADVANCES; i++) {
        const Separation apart = approach->apart;
        const float closing = vec_dot(direction, apart.normal), near = tolerance + FLOAT_ROUNDING * approach->distance;
        if (closing <= 1e-6f && (i == 0 || apart.gap > 0))
            return false;
        if (apart.gap <= near)
            break;
        approach->distance += (apart.gap - 0.5f * near) / closing;
        if (approach->distance > reach)
            return false;
        approach->moved = convex_shifted(piece, vec_scale(direction, approach->distance));
        approach->apart = separate(&approach->moved, target, apart.normal, HUGE_FLOAT);
    }
    return true;
}
