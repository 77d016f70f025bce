// Rays against any geometry.
#include "physics/collision/cast/seek.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/probe_walk.h"
#include "physics/shapes/shape_type.h"

typedef struct RayCast {
    Seeker *seeker;
    Vec3 direction; // in the caller's frame
    Quat rotation;  // of the geometry in hand
    Ray local;
    uint32_t part;
} RayCast;

static void report(void *context, float distance, Vec3 local_normal, uint32_t triangle)
{
    const RayCast *cast = context;
    Finding finding = {.normal = vec_negate(cast->direction), .feature = {cast->part, triangle}, .inside = true};
    if (distance >= 0) {
        finding.distance = distance;
        finding.point = vec_scale(cast->direction, distance);
        finding.normal = quat_rotate(cast->rotation, local_normal);
        finding.inside = false;
    }
    cast->seeker->found(cast->seeker, &finding);
}

ALWAYS_INLINE Ray ray_seen_from(Transform pose, Vec3 direction)
{
    const Mat3 axes = quat_to_matrix(pose.rotation);
    return (Ray){mat_apply_transposed(axes, vec_negate(pose.position)), mat_apply_transposed(axes, direction)};
}

static void cast_at_geometry(const Geometry *geometry, Transform pose, uint32_t part, Vec3 direction, Seeker *seeker)
{
    RayCast cast = {seeker, direction, pose.rotation, ray_seen_from(pose, direction), part};
    const ShapeType *type = shape_type(geometry);
    if (geometry_has_triangles(geometry)) {
        type->triangles->cast_ray(geometry, &cast.local, &(RayListener){&seeker->reach, report, &cast});
    } else {
        Vec3 normal = {0, 0, 0};
        const float distance = type->ray_entry(geometry, &cast.local, &normal);
        if (distance <= seeker->reach && !(distance < 0 && seeker->skip_inside))
            report(&cast, distance, normal, NONE);
    }
}

static void cast_at_compound(const Collider *target, Vec3 direction, Seeker *seeker)
{
    const Compound *compound = as_compound(target->geometry);
    const Ray local = ray_seen_from(target->pose, direction);
    TreeWalk walk;
    tree_walk_begin(&walk, compound_nodes(compound), &(Probe){.origin = local.origin, .direction = local.direction});
    for (uint32_t index; tree_walk_next(&walk, seeker->reach, &index);) {
        const Part *part = &compound_parts(compound)[index];
        if ((seeker->sensors || !part->sensor) && filters_collide(seeker->filter, part_filter(part, target->filter)))
            cast_at_geometry(part->geometry, transform_mul(target->pose, part->pose), index, direction, seeker);
    }
}

void seek_along_ray(const Collider *target, Vec3 direction, Seeker *seeker)
{
    if (geometry_has_parts(target->geometry))
        cast_at_compound(target, direction, seeker);
    else
        cast_at_geometry(target->geometry, target->pose, NONE, direction, seeker);
}
