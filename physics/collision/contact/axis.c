// Picks the search that suits a pair of convex pieces. Those with no search of their own go through GJK and EPA.
#include "physics/collision/contact/axis.h"

#include "physics/collision/contact/gjk.h"
#include "physics/collision/contact/outline.h"
#include "physics/collision/direction_cache.h"
#include "physics/shapes/hull.h"
#include "physics/tuning.h"

static bool suits_separating_axes(const Convex *a, const Convex *b)
{
    return a->kind == CONVEX_HULL && b->kind == CONVEX_HULL &&
           as_hull(a->geometry)->vertex_count * as_hull(b->geometry)->vertex_count <= MAX_SAT_WORK;
}

static bool is_round(const Convex *convex)
{
    return convex->kind == CONVEX_POINT || convex->kind == CONVEX_SEGMENT;
}

// A cylinder or a cone, and any solid of revolution.
static bool suits_rim_search(const Convex *a, const Convex *b)
{
    return a->kind == CONVEX_CYLINDER && b->kind <= CONVEX_CYLINDER && b->kind != CONVEX_GENERAL;
}

static bool is_along_cap(const Convex *convex, Vec3 direction)
{
    return convex->kind == CONVEX_CYLINDER && fabsf(vec_dot(convex->axes.y, direction)) > MERGE_COSINE;
}

static uint32_t cache_of_direction(Vec3 unit)
{
    return (uint32_t)pack_direction(wide3_splat(unit))[0];
}

static Vec3 cached_direction(uint32_t cache)
{
    const Wide3 direction = unpack_direction(wide_splat_int((int32_t)cache));
    return wide3_lane(&direction, 0);
}

// The normal of a flat face of either piece that looks along `direction` to within 3 degrees.
static bool face_axis_near(const Convex *a, const Convex *b, Vec3 direction, Axis *axis)
{
    Outline of_a, of_b;
    outline_toward(a, direction, NONE, &of_a);
    outline_toward(b, vec_negate(direction), NONE, &of_b);
    if (max_float(of_a.facing, of_b.facing) < MERGE_COSINE)
        return false;
    const Vec3 normal = of_a.facing + 1e-6f >= of_b.facing ? of_a.normal : vec_negate(of_b.normal);
    *axis = axis_along(normal, gap_along(a, b, normal));
    return true;
}

// A search over a curved surface ends a little off the true normal, which would make a rolling cylinder veer. So a flat
// face that does as well takes over.
static Axis searched_axis(const Convex *a, const Convex *b, float margin, uint32_t *cache)
{
    const Separation found = convex_separation(a, b, cached_direction(*cache), margin);
    Axis axis = {found.normal, found.gap, NONE, NONE, found.point, true}, face;
    if (found.gap <= margin && !is_round(a) && !is_round(b) && face_axis_near(a, b, found.normal, &face) &&
        face.gap >= found.gap - 0.5f * AXIS_BIAS * pair_size(a, b)) {
        axis.normal = face.normal;
        axis.gap = face.gap;
    }
    *cache = cache_of_direction(axis.normal);
    return axis;
}

// The same triangle with its front toward the other piece.
static Convex triangle_facing(const Convex *triangle, const Convex *other)
{
    const Vec3 *c = triangle->corners;
    if (vec_dot(triangle->normal, vec_sub(convex_center(other), c[0])) >= 0)
        return *triangle;
    return (Convex){.kind = CONVEX_TRIANGLE, .corners = {c[0], c[2], c[1]}, .normal = vec_negate(triangle->normal)};
}

// A's kind is not below B's.
static Axis ordered_axis(const Convex *a, const Convex *b, float margin, uint32_t *cache)
{
    Axis axis;
    if (a->kind == CONVEX_PLANE)
        return axis_along(a->axes.y, gap_along(a, b, a->axes.y));
    if (a->kind == CONVEX_HULL && is_round(b) && hull_round_axis(a, b, margin, cache, &axis))
        return axis;
    if (a->kind == CONVEX_HULL && b->kind == CONVEX_CYLINDER && hull_cylinder_axis(a, b, margin, &axis)) {
        *cache = 0;
        return axis;
    }
    if (suits_rim_search(a, b) && cylinder_round_axis(a, b, cached_direction(*cache), margin, &axis)) {
        *cache = cache_of_direction(axis.normal);
        return axis;
    }
    if (a->kind == CONVEX_TRIANGLE) {
        const Convex triangle = triangle_facing(a, b);
        if (b->kind == CONVEX_HULL)
            return triangle_hull_axis(&triangle, b, margin);
        if (is_round(b) && triangle_round_axis(&triangle, b, &axis))
            return axis;
    }
    return searched_axis(a, b, margin, cache);
}

Axis convex_axis(const Convex *a, const Convex *b, float margin, uint32_t *cache)
{
    if (suits_separating_axes(a, b))
        return hulls_axis(a, b, margin, cache);
    return a->kind >= b->kind ? ordered_axis(a, b, margin, cache) : axis_flip(ordered_axis(b, a, margin, cache));
}

bool convex_cached_axis(const Convex *a, const Convex *b, uint32_t cache, Axis *axis)
{
    if (!(cache & CACHED_DIRECTION))
        return cache && suits_separating_axes(a, b) && hulls_cached_axis(a, b, cache, axis);
    const Vec3 direction = cached_direction(cache);
    if ((suits_rim_search(a, b) || suits_rim_search(b, a)) && !is_along_cap(a, direction) &&
        !is_along_cap(b, direction))
        return false;
    return !is_round(a) && !is_round(b) &&
           face_axis_near(a, b, a->kind >= b->kind ? direction : vec_negate(direction), axis);
}
