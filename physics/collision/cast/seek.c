// Shape casts, overlaps and nearest points, piece against piece. A shape of many pieces answers with its nearest.
#include "physics/collision/cast/seek.h"

#include "physics/collision/cast/pieces.h"
#include "physics/tuning.h"

typedef struct Inquiry {
    Seeker *seeker;
    const Collider *shape;
    Convex whole;   // the shape, if it is convex, or the point
    Vec3 direction; // zero unless this is a cast
    float tolerance;

    // The piece of the target in hand.
    const Piece *target;
    float reach;
    Finding best;
} Inquiry;

// As convex_separation(), where `b` may be a plane.
static Separation separate(const Convex *a, const Convex *b, Vec3 guess, float limit)
{
    if (b->kind != CONVEX_PLANE)
        return convex_separation(a, b, guess, limit);
    const Vec3 down = vec_negate(b->axes.y), lowest = convex_support(a, down);
    const float height = vec_dot(vec_sub(b->position, lowest), down);
    return (Separation){down, height - a->rounding, vec_add_scaled(lowest, down, height)};
}

static Convex shifted(const Convex *convex, Vec3 shift)
{
    Convex moved = *convex;
    if (convex->kind == CONVEX_TRIANGLE)
        for (int i = 0; i < 3; i++)
            moved.corners[i] = vec_add(moved.corners[i], shift);
    else
        moved.position = vec_add(moved.position, shift);
    return moved;
}

// The face of a triangle is most often the answer, and a far better start than its centre.
static Vec3 first_guess(const Convex *a, const Convex *b)
{
    if (b->kind != CONVEX_TRIANGLE)
        return vec_splat(0);
    return vec_dot(b->normal, vec_sub(convex_center(a), b->corners[0])) < 0 ? b->normal : vec_negate(b->normal);
}

static void offer(Inquiry *inquiry, const Convex *piece, Separation apart, float distance, bool inside)
{
    const bool passes = inquiry->shape && piece_faces_away(inquiry->target, convex_center(piece));
    const float depth = inside ? -apart.gap : 0;
    const bool better = distance < inquiry->best.distance || (distance == 0 && depth > inquiry->best.depth);
    if (passes || !better || distance > inquiry->reach)
        return;
    inquiry->best = (Finding){distance, depth, apart.point, vec_negate(apart.normal), inquiry->target->feature, inside};
    inquiry->reach = max_float(distance, 0);
}

static void measure_piece(Inquiry *inquiry, const Convex *piece)
{
    const Convex *target = &inquiry->target->convex;
    const Separation apart = separate(piece, target, first_guess(piece, target), 1.01f * inquiry->reach + 1e-3f);
    offer(inquiry, piece, apart, apart.gap, apart.gap < 0);
}

// Steps from one separating plane to the next, and stops just short of touching, where the normal is still well
// defined.
static void cast_piece(Inquiry *inquiry, const Convex *piece)
{
    const Convex *target = &inquiry->target->convex;
    Separation apart = separate(piece, target, first_guess(piece, target), HUGE_FLOAT);
    if (apart.gap < -inquiry->tolerance) {
        if (!inquiry->seeker->skip_inside)
            offer(inquiry, piece, apart, 0, true);
        return;
    }
    Convex moved = *piece;
    float distance = 0;
    for (int i = 0; i < MAX_CAST_ADVANCES; i++) {
        const float closing = vec_dot(inquiry->direction, apart.normal);
        const float tolerance = inquiry->tolerance + FLOAT_ROUNDING * distance;
        if (closing <= 1e-6f && (i == 0 || apart.gap > 0))
            return;
        if (apart.gap <= tolerance)
            break;
        distance += (apart.gap - 0.5f * tolerance) / closing;
        if (distance > inquiry->reach)
            return;
        moved = shifted(piece, vec_scale(inquiry->direction, distance));
        apart = separate(&moved, target, apart.normal, HUGE_FLOAT);
    }
    offer(inquiry, &moved, apart, distance, false);
}

static void try_piece(Inquiry *inquiry, const Convex *piece)
{
    if (vec_is_zero(inquiry->direction))
        measure_piece(inquiry, piece);
    else
        cast_piece(inquiry, piece);
}

static void try_own_piece(void *context, const Piece *piece)
{
    if (!piece->sensor)
        try_piece(context, &piece->convex);
}

static Probe probe_of(Bounds box, Vec3 direction, float tolerance)
{
    return (Probe){bounds_center(box), vec_add(bounds_half(box), vec_splat(2 * tolerance)), direction};
}

static void try_target_piece(void *context, const Piece *target)
{
    Inquiry *inquiry = context;
    Seeker *seeker = inquiry->seeker;
    if (target->feature.part != NONE &&
        ((target->sensor && !seeker->sensors) || !filters_collide(seeker->filter, target->filter)))
        return;
    inquiry->target = target;
    inquiry->reach = seeker->reach;
    inquiry->best = (Finding){.distance = INFINITY};
    if (!inquiry->shape || geometry_is_convex(inquiry->shape->geometry)) {
        try_piece(inquiry, &inquiry->whole);
    } else {
        const Probe back = probe_of(convex_bounds(&target->convex), vec_negate(inquiry->direction), inquiry->tolerance);
        pieces_visit(inquiry->shape, &back, &inquiry->reach, try_own_piece, inquiry);
    }
    if (inquiry->best.distance < INFINITY)
        seeker->found(seeker, &inquiry->best);
}

void seek_along_sweep(const Collider *target, const Collider *shape, Vec3 direction, Seeker *seeker)
{
    Inquiry inquiry = {.seeker = seeker, .shape = shape, .direction = direction};
    Probe probe = {.direction = direction};
    if (shape) {
        inquiry.tolerance = sweep_tolerance(shape->geometry);
        probe = probe_of(collider_bounds(shape), direction, inquiry.tolerance);
    }
    if (!shape)
        inquiry.whole = convex_of_ball(vec_splat(0), 0);
    else if (geometry_is_convex(shape->geometry))
        inquiry.whole = convex_of(shape->geometry, shape->pose);
    pieces_visit(target, &probe, &seeker->reach, try_target_piece, &inquiry);
}

void seek_near(const Collider *target, const Collider *shape, Seeker *seeker)
{
    seek_along_sweep(target, shape, vec_splat(0), seeker);
}
