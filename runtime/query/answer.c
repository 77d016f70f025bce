// The broadphase names the bodies near a query, in an order that depends on its trees. Each body is then tested in a
// frame that depends on it and the query alone, and the hits are ranked, so that order never shows.
#include "runtime/query/answer.h"

#include "physics/collision/cast/pieces.h"
#include "physics/collision/cast/seek.h"
#include "runtime/query/primitive.h"
#include "runtime/query/ranking.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

typedef struct Asking {
    Seeker seeker; // first, so that its address leads back here
    QueryScene scene;
    const cairn_query *query;
    Position origin;
    Vec3 direction; // zero unless it is a cast
    Filter filter;
    Collider shape;
    float shape_radius; // m from its origin
    float reach;        // m within which hits still matter; negative once none do
    bool counts_all;    // or else only the hits that are kept
    uint32_t count;
    Ranking ranking;

    // The body in hand.
    uint32_t body;
    Position frame; // the origin of its test
    float skipped;  // m of the cast that lie before that
    bool has_nearest;
    cairn_hit nearest;
} Asking;

// A little more than a distance, so that rounding never hides a hit which ties with it.
static float with_slack(float distance)
{
    return clamp_float(distance, 0, 1e9f) * 1.0001f + 1e-3f;
}

static void rank(Asking *asking, const cairn_hit *hit)
{
    Ranking *ranking = &asking->ranking;
    asking->count++;
    ranking_offer(ranking, hit);
    if (asking->counts_all || ranking->kept < ranking->capacity)
        return;
    if (!ranking->kept)
        asking->reach = -1;
    else if (asking->seeker.interest != WANTS_ANY)
        asking->reach = min_float(asking->reach, with_slack(ranking->hits[0].distance));
}

static void take_finding(Seeker *seeker, const Finding *finding)
{
    Asking *asking = (Asking *)seeker;
    const float distance = asking->skipped + finding->distance;
    if (distance > asking->query->max_distance)
        return;
    cairn_hit hit;
    memset(&hit, 0, sizeof hit);
    hit.body.index = asking->body;
    if (seeker->interest == WANTS_ANY) {
        hit.part = hit.triangle = CAIRN_NONE;
        rank(asking, &hit);
        seeker->reach = -1;
        return;
    }
    hit.point = position_to_api(position_add(asking->frame, finding->point));
    hit.normal = vec_to_api(finding->normal);
    hit.distance = distance;
    hit.depth = finding->depth;
    hit.part = finding->feature.part;
    hit.triangle = finding->feature.triangle;
    hit.started_inside = finding->inside;
    float reach;
    if (asking->query->mode == CAIRN_QUERY_EACH_BODY) {
        if (!asking->has_nearest || hit_precedes(&hit, &asking->nearest))
            asking->nearest = hit;
        asking->has_nearest = true;
        reach = with_slack(distance);
    } else {
        rank(asking, &hit);
        reach = asking->reach;
    }
    seeker->reach = min_float(seeker->reach, reach - asking->skipped);
}

static bool is_wanted(const Asking *asking, uint32_t body, SceneBody seen)
{
    const cairn_query *query = asking->query;
    if ((*seen.flags & BODY_SENSOR && !asking->seeker.sensors) ||
        (!geometry_has_parts(seen.pose->geometry) && !filters_collide(&asking->filter, &seen.info->filter)))
        return false;
    const cairn_body handle = scene_handle(asking->scene, body);
    for (uint32_t i = 0; i < query->ignored_count; i++)
        if (query->ignored[i].index == body && query->ignored[i].stamp == handle.stamp)
            return false;
    return !query->accept || query->accept(query->context, handle, seen.info->user_data);
}

// Moves the frame along a cast to just before the body's bounding sphere, where floats are fine enough. False if the
// cast misses that sphere.
static bool approach(Asking *asking, Position center, float body_radius)
{
    const Vec3 to_center = position_sub(center, asking->origin), d = asking->direction;
    const float along = vec_dot(to_center, d);
    const float radius = with_slack(body_radius + asking->shape_radius) + 8 * FLOAT_ROUNDING * fabsf(along);
    const double skipped = asking->skipped = max_float(along - radius, 0);
    asking->frame = (Position){asking->origin.x + skipped * d.x, asking->origin.y + skipped * d.y,
                               asking->origin.z + skipped * d.z};
    return vec_length_squared(vec_add_scaled(to_center, d, -along)) <= square(radius) &&
           asking->skipped <= asking->reach;
}

static bool is_near(const Asking *asking, Position center, float body_radius)
{
    return vec_length_squared(position_sub(center, asking->origin)) <=
           square(with_slack(body_radius + asking->shape_radius) + asking->reach);
}

static float test_body(void *context, uint32_t body)
{
    Asking *asking = context;
    const SceneBody seen = scene_body(asking->scene, body);
    const BodyPose *pose = seen.pose;
    const cairn_query_kind kind = asking->query->kind;
    const bool is_cast = kind == CAIRN_QUERY_RAY || kind == CAIRN_QUERY_SHAPE_CAST;
    const float radius = *seen.radius;
    if (!pose->geometry ||
        !(is_cast ? approach(asking, pose->center, radius) : is_near(asking, pose->center, radius)) ||
        !is_wanted(asking, body, seen))
        return asking->reach;

    const Collider target = {pose->geometry, &seen.info->filter, body_transform(pose, asking->frame)};
    asking->body = body;
    asking->has_nearest = false;
    asking->seeker.reach = asking->reach - asking->skipped;
    if (kind == CAIRN_QUERY_RAY)
        seek_along_ray(&target, asking->direction, &asking->seeker);
    else if (kind == CAIRN_QUERY_SHAPE_CAST)
        seek_along_sweep(&target, &asking->shape, asking->direction, &asking->seeker);
    else
        seek_near(&target, kind == CAIRN_QUERY_OVERLAP ? &asking->shape : NULL, &asking->seeker);
    if (asking->has_nearest)
        rank(asking, &asking->nearest);
    return asking->reach;
}

static bool test_overlapping_body(void *context, uint32_t body)
{
    return test_body(context, body) >= 0;
}

// Sets up the shape, if there is one, and returns the path for the broadphase.
static ProxyCast set_up_path(Asking *asking, PrimitiveRoom *room)
{
    const cairn_query *query = asking->query;
    if (query->kind == CAIRN_QUERY_RAY || query->kind == CAIRN_QUERY_SHAPE_CAST)
        asking->direction = direction_from_api(query->direction);
    ProxyCast path = {asking->origin, asking->direction, vec_splat(0), asking->reach};
    if (query->kind == CAIRN_QUERY_SHAPE_CAST || query->kind == CAIRN_QUERY_OVERLAP) {
        const Geometry *geometry = query->primitive.kind ? build_primitive(room, &query->primitive)
                                                         : scene_geometry(asking->scene, query->shape);
        const float tolerance = 2 * sweep_tolerance(geometry);
        asking->shape = (Collider){geometry, &asking->filter, {vec_splat(0), quat_from_api(query->rotation)}};
        asking->shape_radius = vec_length(geometry->unit_mass.center) + geometry->outer_radius + tolerance;
        const Bounds box = bounds_grow(collider_bounds(&asking->shape), tolerance);
        path.origin = position_add(path.origin, bounds_center(box));
        path.half = bounds_half(box);
    }
    return path;
}

static Finding finding_of(const Asking *asking, const cairn_hit *hit)
{
    return (Finding){hit->distance,
                     hit->depth,
                     position_sub(position_from_api(hit->point), asking->origin),
                     vec_from_api(hit->normal),
                     {hit->part, hit->triangle},
                     hit->started_inside};
}

// The hits before this one are complete.
static void complete_way_out(const Asking *asking, cairn_hit *hit)
{
    const cairn_hit *first = asking->ranking.hits;
    while (first->body.index != hit->body.index || first->part != hit->part)
        first++;
    const BodyPose *pose = scene_body(asking->scene, hit->body.index).pose;
    const Collider target = {pose->geometry, NULL, body_transform(pose, asking->origin)};
    const Finding deepest = finding_of(asking, first);
    Finding finding = finding_of(asking, hit);
    const bool has_point = !vec_is_zero(finding.normal);
    complete_finding(&target, &asking->shape, first == hit ? NULL : &deepest, &finding);
    if (!has_point)
        hit->point = position_to_api(position_add(asking->origin, finding.point));
    hit->normal = vec_to_api(finding.normal);
    hit->depth = finding.depth;
}

// What does not rank a hit is worked out only for those that are kept.
static void complete_hit(const Asking *asking, cairn_hit *hit)
{
    const uint32_t body = hit->body.index;
    const SceneBody seen = scene_body(asking->scene, body);
    const Feature feature = {hit->part, hit->triangle};
    hit->body = scene_handle(asking->scene, body);
    hit->user_data = seen.info->user_data;
    if (asking->seeker.interest == WANTS_ANY)
        return;
    hit->material = material_to_api(geometry_material(seen.pose->geometry, feature, &seen.info->material));
    if (asking->shape.geometry && hit->triangle != CAIRN_NONE &&
        (hit->started_inside || vec_is_zero(vec_from_api(hit->normal))))
        complete_way_out(asking, hit);
}

static Interest interest_of(const cairn_query *query, bool only_counts_to_one)
{
    if (query->flags & CAIRN_QUERY_BODIES_ONLY || only_counts_to_one)
        return WANTS_ANY;
    return query->mode == CAIRN_QUERY_ALL ? WANTS_ALL : WANTS_NEAREST;
}

uint32_t answer_in_scene(QueryScene scene, const cairn_query *query, cairn_hit *hits, uint32_t capacity)
{
    const bool single = query->mode == CAIRN_QUERY_CLOSEST || query->mode == CAIRN_QUERY_ANY;
    const bool truncates = query->flags & CAIRN_QUERY_TRUNCATE;
    Asking asking;
    asking.seeker = (Seeker){.filter = &asking.filter,
                             .sensors = query->flags & CAIRN_QUERY_SENSORS,
                             .skip_inside = query->flags & CAIRN_QUERY_SKIP_INSIDE,
                             .completes = true,
                             .interest = interest_of(query, single && !capacity),
                             .first_reach = query->max_distance,
                             .found = take_finding};
    asking.scene = scene;
    asking.query = query;
    asking.origin = asking.frame = position_from_api(query->position);
    asking.direction = vec_splat(0);
    asking.filter = filter_from_api(&query->filter);
    asking.shape_radius = asking.skipped = 0;
    asking.reach = with_slack(query->max_distance);
    asking.counts_all = !single && !truncates;
    asking.shape.geometry = NULL;
    asking.count = 0;
    asking.ranking = (Ranking){hits, 0, single ? min_u32(capacity, 1) : capacity};

    PrimitiveRoom room;
    const ProxyCast path = set_up_path(&asking, &room);
    const uint32_t layers = LAYER_ALL & ~query->flags;
    if (query->kind == CAIRN_QUERY_OVERLAP && query->max_distance == 0) // the order of the bodies saves nothing
        broadphase_query(scene_trees(scene), bounds_at(bounds_around(vec_splat(0), path.half), path.origin), layers,
                         test_overlapping_body, &asking);
    else
        broadphase_cast(scene_trees(scene), &path, layers, test_body, &asking);
    ranking_sort(&asking.ranking);
    for (uint32_t i = 0; i < asking.ranking.kept; i++)
        complete_hit(&asking, &hits[i]);
    if (truncates && query->mode != CAIRN_QUERY_ANY)
        return asking.ranking.kept;
    return single ? min_u32(asking.count, 1) : asking.count;
}
