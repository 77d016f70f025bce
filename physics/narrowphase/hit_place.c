#include "physics/narrowphase/hit_place.h"

#include "physics/bodies/margins.h"
#include "physics/collision/cast/pieces.h"
#include "physics/shapes/compound.h"

// For the nearest piece of one body among the patch's own, and those that reach as far toward the other body.
typedef struct Search {
    Feature own;
    const Filter *other;
    Vec3 from, outward;
    float level, tolerance; // m along `outward`
    float distance;         // m, to the best so far
    Vec3 point;
    Feature feature;
} Search;

static bool is_in_patch(const Search *search, const Piece *piece)
{
    if (piece->feature.part == search->own.part && piece->feature.triangle == search->own.triangle)
        return true;
    return !piece->sensor && piece->convex.kind != CONVEX_PLANE && filters_collide(piece->filter, search->other) &&
           fabsf(convex_extent(&piece->convex, search->outward) - search->level) < search->tolerance;
}

static Separation separation_from(const Convex *convex, Vec3 point)
{
    if (convex->kind == CONVEX_PLANE)
        return (Separation){convex->axes.y, vec_dot(vec_sub(point, convex->position), convex->axes.y), point};
    const Convex ball = convex_of_ball(point, 0);
    return convex_separation(convex, &ball, vec_splat(0), HUGE_FLOAT);
}

static void consider_piece(void *context, const Piece *piece)
{
    Search *search = context;
    if (!is_in_patch(search, piece))
        return;
    const Separation separation = separation_from(&piece->convex, search->from);
    if (max_float(separation.gap, 0) >= search->distance)
        return;
    search->distance = max_float(separation.gap, 0);
    search->point = vec_add_scaled(search->from, separation.normal, -separation.gap);
    search->feature = piece->feature;
}

static const Filter *filter_of(const Bodies *bodies, uint32_t body, Feature feature)
{
    const Geometry *geometry = bodies->poses[body].geometry;
    const Filter *own = &bodies->infos[body].filter;
    return geometry_has_parts(geometry) && feature.part != NONE
               ? part_filter(&compound_parts(as_compound(geometry))[feature.part], own)
               : own;
}

static void move_on_to(const Bodies *bodies, const Pair *pair, const Manifold *manifold, bool is_a, HitPlace *place)
{
    const uint32_t body = is_a ? pair->a : pair->b;
    const BodyPose *pose = &bodies->poses[body];
    Feature *feature = is_a ? &place->feature_a : &place->feature_b;
    if (geometry_is_one_piece(pose->geometry) || (feature->part & feature->triangle) == NONE)
        return;
    const Collider collider = {pose->geometry, &bodies->infos[body].filter,
                               body_transform(pose, bodies->poses[pair->b].center)};
    const Vec3 outward = is_a ? manifold->normal : vec_negate(manifold->normal);
    const BodyMotion *a = &bodies->motions[pair->a], *b = &bodies->motions[pair->b];
    Search search = {
        .own = *feature,
        .other = filter_of(bodies, pair->a ^ pair->b ^ body, is_a ? place->feature_b : place->feature_a),
        .from = place->point,
        .outward = outward,
        .level = vec_dot(collider.pose.position, outward) +
                 geometry_feature_extent(pose->geometry, *feature, quat_unrotate(collider.pose.rotation, outward)),
        .tolerance = manifold_point_count(manifold) > 1 ? contact_margin(manifold->size) : 0,
        .distance = 2 * manifold->reach + vec_length(a->move) + a->swing + vec_length(b->move) + b->swing,
        .point = place->point,
        .feature = *feature};
    pieces_visit(&collider, &(Traveller){.probe = {.origin = search.from}}, &search.distance, consider_piece, &search);
    place->point = search.point;
    *feature = search.feature;
}

HitPlace place_hit(const Bodies *bodies, const Pair *pair, const Manifold *manifold)
{
    HitPlace place = {manifold->arm_b, manifold->feature_a, manifold->feature_b};
    move_on_to(bodies, pair, manifold, false, &place);
    move_on_to(bodies, pair, manifold, true, &place);
    return place;
}
