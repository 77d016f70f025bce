// Support points of the convex pieces.
#include "physics/collision/contact/convex.h"

#include "physics/shapes/quads.h"
#include "physics/shapes/shape_type.h"

Convex convex_of_ball(Vec3 center, float radius)
{
    return (Convex){
        .kind = CONVEX_POINT, .rounding = radius, .axes = quat_to_matrix(QUAT_IDENTITY), .position = center};
}

static Vec3 local_support(const Convex *convex, Vec3 direction)
{
    const Geometry *geometry = convex->geometry;
    switch (convex->kind) {
    case CONVEX_SEGMENT:
        return (Vec3){0, direction.y > 0 ? as_round(geometry)->half_height : -as_round(geometry)->half_height, 0};
    case CONVEX_HULL:
        return hull_vertices(as_hull(geometry))[hull_farthest(as_hull(geometry), direction).index];
    default:
        return shape_type(geometry)->support(geometry, direction);
    }
}

Vec3 convex_support(const Convex *convex, Vec3 direction)
{
    if (convex->kind == CONVEX_POINT)
        return convex->position;
    if (convex->kind != CONVEX_TRIANGLE)
        return convex_place(convex, local_support(convex, mat_apply_transposed(convex->axes, direction)));
    const Vec3 *c = convex->corners;
    const int better = vec_dot(c[1], direction) > vec_dot(c[0], direction);
    return c[vec_dot(c[2], direction) > vec_dot(c[better], direction) ? 2 : better];
}

float convex_extent(const Convex *convex, Vec3 direction)
{
    switch (convex->kind) {
    case CONVEX_HULL:
        return vec_dot(convex->position, direction) +
               hull_extent(as_hull(convex->geometry), mat_apply_transposed(convex->axes, direction));
    case CONVEX_TRIANGLE:
        return max_float(max_float(vec_dot(convex->corners[0], direction), vec_dot(convex->corners[1], direction)),
                         vec_dot(convex->corners[2], direction));
    case CONVEX_PLANE:
        return vec_dot(convex->axes.y, direction) > 0.99999f ? vec_dot(convex->position, convex->axes.y) : 1e30f;
    default:
        return vec_dot(convex_support(convex, direction), direction) + convex->rounding;
    }
}

Vec3 convex_center(const Convex *convex)
{
    if (convex->kind == CONVEX_TRIANGLE)
        return vec_scale(vec_add(vec_add(convex->corners[0], convex->corners[1]), convex->corners[2]), 1.0f / 3);
    return convex->geometry ? convex_place(convex, convex->geometry->unit_mass.center) : convex->position;
}
