// Every kind of query against brute force: each convex piece of each body is tried, and casts are found by search.
#include "physics/collision/contact/gjk.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/triangles.h"
#include "runtime/world/convert.h"
#include "runtime/world/world.h"
#include "tests/contact/reference.h"
#include "tests/query/zoo.h"

#define TOLERANCE 1e-3 // m
#define NEVER 1e30

typedef struct Shard {
    Convex convex;
    Collider collider; // with no geometry for a triangle or a point
    uint32_t body, part, triangle;
} Shard;

typedef struct Shards {
    Shard items[512];
    uint32_t count;
} Shards;

static Convex convex_of_triangle(Vec3 a, Vec3 b, Vec3 c)
{
    const Vec3 normal = vec_normalize_or(vec_cross(vec_sub(b, a), vec_sub(c, a)), (Vec3){0, 1, 0});
    return (Convex){.kind = CONVEX_TRIANGLE, .corners = {a, b, c}, .normal = normal};
}

static void shatter(Shards *shards, const Geometry *geometry, Transform pose, uint32_t body, uint32_t part)
{
    if (geometry_has_parts(geometry)) {
        const Compound *compound = as_compound(geometry);
        for (uint32_t i = 0; i < compound->part_count; i++)
            shatter(shards, compound_parts(compound)[i].geometry, transform_mul(pose, compound_parts(compound)[i].pose),
                    body, i);
    } else if (geometry_is_one_piece(geometry)) {
        shards->items[shards->count++] = (Shard){convex_of(geometry, pose), {geometry, NULL, pose}, body, part, NONE};
    } else {
        Triangle t;
        for (uint32_t i = 0; i < 32; i++) {
            if (!triangles_find(geometry, i, &t))
                continue;
            const Convex convex =
                convex_of_triangle(transform_point(pose, t.corners[0]), transform_point(pose, t.corners[1]),
                                   transform_point(pose, t.corners[2]));
            shards->items[shards->count++] = (Shard){.convex = convex, .body = body, .part = part, .triangle = i};
        }
    }
}

static Vec3 from_center(const Zoo *zoo, cairn_position position)
{
    return position_sub(position_from_api(position), position_from_api(zoo->center));
}

static void shatter_shape(Shards *shards, const Zoo *zoo, cairn_shape shape, cairn_position position,
                          cairn_quat rotation, uint32_t body)
{
    const Transform pose = {from_center(zoo, position), quat_from_api(rotation)};
    shatter(shards, shape_table_find(&zoo->world->shapes, zoo->world->tag, shape), pose, body, NONE);
}

static double gap_between(const Convex *own, const Shard *target)
{
    if (target->convex.kind == CONVEX_PLANE)
        return gap_along(&target->convex, own, target->convex.axes.y);
    return convex_separation(own, &target->convex, vec_splat(0), HUGE_FLOAT).gap;
}

// A convex function of `travel`, negative where they overlap.
static double gap_after(Convex own, const Shard *target, Vec3 direction, double travel)
{
    const Vec3 shift = vec_scale(direction, (float)travel);
    if (own.kind == CONVEX_TRIANGLE)
        for (int i = 0; i < 3; i++)
            own.corners[i] = vec_add(own.corners[i], shift);
    else
        own.position = vec_add(own.position, shift);
    const bool is_point = own.kind == CONVEX_POINT && own.rounding == 0;
    if (is_point && target->collider.geometry && target->convex.kind != CONVEX_PLANE)
        return reference_height(&target->collider, own.position);
    return gap_between(&own, target);
}

// The distances between which the answer must lie; NEVER where there need not be one.
typedef struct Bracket {
    double low, high;
} Bracket;

static double first_below(const Convex *own, const Shard *target, Vec3 direction, double deepest, double level)
{
    if (gap_after(*own, target, direction, deepest) > level)
        return NEVER;
    double before = 0, after = gap_after(*own, target, direction, 0) <= level ? 0 : deepest;
    while (after - before > 1e-4) {
        const double middle = (before + after) / 2;
        *(gap_after(*own, target, direction, middle) <= level ? &after : &before) = middle;
    }
    return after;
}

// Whether a ray goes through a triangle, well clear of its edges.
static bool pierces(const Convex *ray, Vec3 direction, const Convex *triangle, double travel)
{
    const Vec3 point = vec_add_scaled(ray->position, direction, (float)travel), *c = triangle->corners;
    for (int i = 0; i < 3; i++)
        if (vec_dot(vec_cross(vec_sub(c[(i + 1) % 3], c[i]), vec_sub(point, c[i])), triangle->normal) < 0.01f)
            return false;
    return true;
}

static float radius_of(const Convex *convex)
{
    return convex->geometry ? convex->geometry->outer_radius : 2 * convex_size(convex);
}

static bool spheres_miss(const Convex *own, const Convex *target, Vec3 direction, float travel)
{
    const Vec3 between = vec_sub(convex_center(target), convex_center(own));
    const Vec3 nearest = vec_add_scaled(between, direction, -clamp_float(vec_dot(between, direction), 0, travel));
    return vec_length(nearest) > radius_of(own) + radius_of(target) + 0.1f;
}

static Bracket bracket_cast(const Convex *own, const Shard *target, const cairn_query *query)
{
    const Vec3 direction = direction_from_api(query->direction);
    if (spheres_miss(own, &target->convex, direction, query->max_distance))
        return (Bracket){NEVER, NEVER};
    double low = 0, high = query->max_distance;
    while (high - low > 1e-4) {
        const double one = low + 0.45 * (high - low), other = low + 0.55 * (high - low);
        const double gap_one = gap_after(*own, target, direction, one),
                     gap_other = gap_after(*own, target, direction, other);
        if (fmin(gap_one, gap_other) > high - low + TOLERANCE) // the gap changes no faster than the travel
            return (Bracket){NEVER, NEVER};
        *(gap_one < gap_other ? &high : &low) = gap_one < gap_other ? other : one;
    }
    Bracket bracket = {first_below(own, target, direction, low, TOLERANCE),
                       first_below(own, target, direction, low, -TOLERANCE)};
    if (query->kind == CAIRN_QUERY_RAY && target->convex.kind == CONVEX_TRIANGLE) {
        const double crossing = vec_dot(vec_sub(target->convex.corners[0], own->position), target->convex.normal) /
                                (double)vec_dot(direction, target->convex.normal);
        if (crossing > TOLERANCE && crossing < query->max_distance - TOLERANCE &&
            pierces(own, direction, &target->convex, crossing))
            bracket.high = crossing + TOLERANCE;
    }
    return bracket;
}

static Bracket bracket_for(const Shards *own, const Shard *target, const cairn_query *query)
{
    Bracket best = {NEVER, NEVER};
    for (const Shard *shard = own->items; shard < own->items + own->count; shard++) {
        Bracket bracket;
        if (query->kind == CAIRN_QUERY_RAY || query->kind == CAIRN_QUERY_SHAPE_CAST) {
            bracket = bracket_cast(&shard->convex, target, query);
        } else {
            const double gap = gap_between(&shard->convex, target);
            bracket = (Bracket){gap - TOLERANCE, gap + TOLERANCE < query->max_distance ? gap + TOLERANCE : NEVER};
        }
        best = (Bracket){fmin(best.low, bracket.low), fmin(best.high, bracket.high)};
    }
    return best;
}

// The point is on the surface, and going out along the normal is the quickest way from it.
static void check_surface(const Zoo *zoo, const cairn_query *query, const cairn_hit *hit, const Shard *target)
{
    assert_near(length_of(hit->normal), 1, 1e-4);
    if (hit->started_inside && query->kind != CAIRN_QUERY_CLOSEST_POINT)
        return;
    const Convex on = convex_of_ball(from_center(zoo, hit->point), 0);
    const Convex off = convex_of_ball(vec_add_scaled(on.position, vec_from_api(hit->normal), 0.2f), 0);
    assert_near(gap_between(&on, target), 0, 2 * TOLERANCE);
    assert_near(gap_between(&off, target), 0.2, 2 * TOLERANCE);
    if (query->kind == CAIRN_QUERY_RAY || query->kind == CAIRN_QUERY_CLOSEST_POINT)
        assert_near(distance_between(hit->point, query->position), fabsf(hit->distance), TOLERANCE);
}

static void check_all_hits(const Zoo *zoo, const Shards *targets, const cairn_query *query, const cairn_hit *hits,
                           uint32_t count)
{
    static Shards own;
    own.count = 0;
    if (query->kind == CAIRN_QUERY_SHAPE_CAST || query->kind == CAIRN_QUERY_OVERLAP)
        shatter_shape(&own, zoo, query->shape, query->position, query->rotation, 0);
    else
        own.items[own.count++].convex = convex_of_ball(from_center(zoo, query->position), 0);
    uint32_t matched = 0;
    for (const Shard *target = targets->items; target < targets->items + targets->count; target++) {
        const Bracket bracket = bracket_for(&own, target, query);
        const cairn_hit *hit = hits;
        while (hit < hits + count &&
               (hit->body.index != target->body || hit->part != target->part || hit->triangle != target->triangle))
            hit++;
        if (hit == hits + count) {
            assert_above(bracket.high, NEVER);
            continue;
        }
        matched++;
        assert_between(hit->distance, bracket.low - 2e-4, fmin(bracket.high, query->max_distance));
        check_surface(zoo, query, hit, target);
    }
    assert_int_equal(matched, count);
}

// The other modes prune as they go, and must still give the same bits as a choice from all the hits.
static void check_other_modes(const Zoo *zoo, cairn_query query, const cairn_hit *all, uint32_t all_count)
{
    static cairn_hit hits[ZOO_ROOM];
    uint32_t count, bodies = 0;
    query.mode = CAIRN_QUERY_ANY;
    OK(cairn_world_query(zoo->world, &query, NULL, 0, &count));
    assert_int_equal(count, all_count > 0);
    OK(cairn_world_query(zoo->world, &query, hits, 1, &count));
    assert_int_equal(count, all_count > 0);
    if (count)
        assert_same_hit(&hits[0], &all[0]);

    query.mode = CAIRN_QUERY_EACH_BODY;
    OK(cairn_world_query(zoo->world, &query, hits, ZOO_ROOM, &count));
    bool seen[ZOO_BODIES] = {false};
    for (uint32_t i = 0; i < all_count; i++) {
        assert_true(i == 0 || all[i - 1].distance <= all[i].distance);
        if (!seen[all[i].body.index])
            assert_same_hit(&hits[bodies++], &all[i]);
        seen[all[i].body.index] = true;
    }
    assert_int_equal(count, bodies);

    for (uint32_t wanted = 1; wanted <= 3; wanted += 2) {
        query.mode = wanted == 1 ? CAIRN_QUERY_CLOSEST : CAIRN_QUERY_ALL;
        query.flags = wanted == 1 ? 0 : CAIRN_QUERY_TRUNCATE;
        OK(cairn_world_query(zoo->world, &query, hits, 3, &count));
        assert_int_equal(count, min_u32(all_count, wanted));
        for (uint32_t i = 0; i < count; i++)
            assert_same_hit(&hits[i], &all[i]);
    }
}

static void check_bodies_only(const Zoo *zoo, cairn_query query, const cairn_hit *all, uint32_t all_count)
{
    static cairn_hit hits[ZOO_ROOM];
    uint32_t count, next = 0;
    query.flags = CAIRN_QUERY_BODIES_ONLY;
    OK(cairn_world_query(zoo->world, &query, hits, ZOO_ROOM, &count));
    for (uint32_t body = 0; body < ZOO_BODIES; body++) {
        const cairn_hit *hit = all;
        while (hit < all + all_count && hit->body.index != body)
            hit++;
        if (hit < all + all_count)
            assert_same_hit(&hits[next++], &(cairn_hit){.body = hit->body,
                                                        .user_data = hit->user_data,
                                                        .part = CAIRN_NONE,
                                                        .triangle = CAIRN_NONE});
    }
    assert_int_equal(count, next);
}

static void match_brute_force(cairn_query_kind kind, int query_count)
{
    static Shards targets;
    static cairn_hit hits[ZOO_ROOM];
    uint32_t total = 0;
    for (uint64_t round = 0, seed = kind; round < 2; round++) {
        const Zoo zoo = zoo_create(round + 1, (cairn_position){5e5 * (double)round, 0, -3e5 * (double)round}, 1);
        run(zoo.world, 3 * (int)round);
        targets.count = 0;
        for (int i = 0; i < ZOO_BODIES; i++) {
            const cairn_body_state state = state_of(zoo.world, zoo.bodies[i]);
            cairn_body_info info;
            OK(cairn_body_get_info(zoo.world, zoo.bodies[i], &info));
            shatter_shape(&targets, &zoo, info.shape, state.position, state.rotation, zoo.bodies[i].index);
        }
        for (int i = 0; i < query_count; i++) {
            cairn_query query = zoo_query(&zoo, kind, &seed);
            query.mode = CAIRN_QUERY_ALL;
            uint32_t count;
            OK(cairn_world_query(zoo.world, &query, hits, ZOO_ROOM, &count));
            check_all_hits(&zoo, &targets, &query, hits, count);
            check_other_modes(&zoo, query, hits, count);
            check_bodies_only(&zoo, query, hits, count);
            total += count;
        }
        cairn_world_destroy(zoo.world);
    }
    assert_above(total, query_count);
}

TEST(rays_match_brute_force)
{
    match_brute_force(CAIRN_QUERY_RAY, 1000);
}

TEST(shape_casts_match_brute_force)
{
    match_brute_force(CAIRN_QUERY_SHAPE_CAST, 50);
}

TEST(overlaps_match_brute_force)
{
    match_brute_force(CAIRN_QUERY_OVERLAP, 120);
}

TEST(closest_points_match_brute_force)
{
    match_brute_force(CAIRN_QUERY_CLOSEST_POINT, 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_match_brute_force),
        cmocka_unit_test(shape_casts_match_brute_force),
        cmocka_unit_test(overlaps_match_brute_force),
        cmocka_unit_test(closest_points_match_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
