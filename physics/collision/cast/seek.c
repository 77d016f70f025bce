// Shape casts, overlaps and nearest points, piece against piece. A shape of many pieces answers with its nearest.
#include "physics/collision/cast/seek.h"

#include "physics/collision/cast/overlap.h"
#include "physics/collision/cast/pair.h"
#include "physics/collision/cast/pieces.h"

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
    const Separation apart = pair_separation(piece, target, 1.01f * inquiry->reach + 1e-3f);
    offer(inquiry, piece, apart, apart.gap, apart.gap < 0);
}

static void cast_piece(Inquiry *inquiry, const Convex *piece)
{
    const Convex *target = &inquiry->target->convex;
    Approach approach;
    approach.apart = pair_separation(piece, target, HUGE_FLOAT);
    if (approach.apart.gap < -inquiry->tolerance) {
        if (!inquiry->seeker->skip_inside)
            offer(inquiry, piece, approach.apart, 0, true);
    } else if (pair_approach(piece, target, inquiry->direction, inquiry->tolerance, inquiry->reach, &approach)) {
        offer(inquiry, &approach.moved, approach.apart, approach.distance, false);
    }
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
        pieces_visit(inquiry->shape, &(Traveller){.probe = back}, &inquiry->reach, try_own_piece, inquiry);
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
    const Traveller traveller = {
        .probe = probe, .core = inquiry.whole.geometry ? &inquiry.whole : NULL, .slack = 2 * inquiry.tolerance};
    pieces_visit(target, &traveller, &seeker->reach, try_target_piece, &inquiry);
}

void seek_near(const Collider *target, const Collider *shape, Seeker *seeker)
{
    // A search that looks far around must go nearest first.
    if (seeker->completes && shape && geometry_is_convex(shape->geometry) &&
        seeker->first_reach <= shape->geometry->outer_radius)
        seek_overlap(target, shape, seeker);
    else
        seek_along_sweep(target, shape, vec_splat(0), seeker);
}
