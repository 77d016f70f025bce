// Rays against any geometry. Triangles are tested as by Woop, Benthin and Wald (2013): each vertex is sheared into the
// ray's frame on its own, and the signs of the edge functions are exact, so no ray slips between two neighbours.
#include "physics/collision/cast/ray_convex.h"
#include "physics/collision/cast/seek.h"
#include "physics/collision/cast/walk.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/mesh.h"

typedef struct RayCast {
    Seeker *seeker;
    Vec3 direction; // in the caller's frame
    Quat rotation;  // of the geometry in hand
    Ray local;
    uint32_t part;
} RayCast;

static void report(const RayCast *cast, float distance, Vec3 local_normal, uint32_t triangle)
{
    Finding finding = {.normal = vec_negate(cast->direction), .feature = {cast->part, triangle}, .inside = true};
    if (distance >= 0) {
        finding.distance = distance;
        finding.point = vec_scale(cast->direction, distance);
        finding.normal = quat_rotate(cast->rotation, local_normal);
        finding.inside = false;
    }
    cast->seeker->found(cast->seeker, &finding);
}

// Takes points to where the ray runs from the origin along +Z at unit speed.
typedef struct Shear {
    Mat3 rows;
    Vec3 origin;
} Shear;

static Shear shear_of(const Ray *ray)
{
    const Vec3 d = ray->direction, size = vec_abs(d);
    if (size.x > size.y && size.x > size.z)
        return (Shear){{{-d.y / d.x, 1, 0}, {-d.z / d.x, 0, 1}, {1 / d.x, 0, 0}}, ray->origin};
    if (size.z > size.y)
        return (Shear){{{1, 0, -d.x / d.z}, {0, 1, -d.y / d.z}, {0, 0, 1 / d.z}}, ray->origin};
    return (Shear){{{0, -d.z / d.y, 1}, {1, -d.x / d.y, 0}, {0, 1 / d.y, 0}}, ray->origin};
}

ALWAYS_INLINE void cast_at_triangle(const RayCast *cast, const Shear *shear, const Triangle *triangle, bool one_sided)
{
    const Vec3 *c = triangle->corners;
    const Wide3 corners = {{c[0].x, c[1].x, c[2].x}, {c[0].y, c[1].y, c[2].y}, {c[0].z, c[1].z, c[2].z}};
    const Wide3 from = wide3_sub(corners, wide3_splat(shear->origin));
    const Wide x = wide3_dot(from, wide3_splat(shear->rows.x)), y = wide3_dot(from, wide3_splat(shear->rows.y));
    // A product of two floats is exact as a double.
    const double u = (double)x[1] * y[2] - (double)y[1] * x[2], v = (double)x[2] * y[0] - (double)y[2] * x[0];
    const double w = (double)x[0] * y[1] - (double)y[0] * x[1];
    if ((((u < 0) | (v < 0) | (w < 0)) & ((u > 0) | (v > 0) | (w > 0))) || u + v + w == 0)
        return;
    const Wide z = wide3_dot(from, wide3_splat(shear->rows.z));
    const float distance = (float)((u * z[0] + v * z[1] + w * z[2]) / (u + v + w)) + 0.0f;
    if (distance < 0 || distance > cast->seeker->reach)
        return;
    const Vec3 normal = triangle_normal(triangle);
    const bool from_behind = (u + v + w > 0) == (shear->rows.z.x + shear->rows.z.y + shear->rows.z.z > 0);
    if (!(from_behind && one_sided))
        report(cast, distance, from_behind ? vec_negate(normal) : normal, triangle->index);
}

static void cast_at_mesh(const RayCast *cast, const Mesh *mesh)
{
    const Shear shear = shear_of(&cast->local);
    TreeWalk walk;
    tree_walk_begin(&walk, &mesh->tree, &(Probe){.origin = cast->local.origin, .direction = cast->local.direction});
    for (uint32_t first, count; (count = tree_walk_next(&walk, cast->seeker->reach, &first)) != 0;) {
        for (uint32_t slot = first; slot < first + count; slot++) {
            const Triangle triangle = mesh_triangle(mesh, slot);
            cast_at_triangle(cast, &shear, &triangle, mesh->one_sided);
        }
    }
}

static void cast_at_height_field(const RayCast *cast, const HeightField *field)
{
    const Shear shear = shear_of(&cast->local);
    CellWalk walk;
    cell_walk_begin(&walk, field, &(Probe){.origin = cast->local.origin, .direction = cast->local.direction},
                    cast->seeker->reach);
    for (uint32_t i, k; cell_walk_next(&walk, cast->seeker->reach, &i, &k);) {
        for (uint32_t half = 0; half < 2; half++) {
            const Triangle triangle = height_field_triangle(field, i, k, half);
            cast_at_triangle(cast, &shear, &triangle, false);
        }
    }
}

ALWAYS_INLINE Ray ray_seen_from(Transform pose, Vec3 direction)
{
    const Mat3 axes = quat_to_matrix(pose.rotation);
    return (Ray){mat_apply_transposed(axes, vec_negate(pose.position)), mat_apply_transposed(axes, direction)};
}

static void cast_at_geometry(const Geometry *geometry, Transform pose, uint32_t part, Vec3 direction, Seeker *seeker)
{
    const RayCast cast = {seeker, direction, pose.rotation, ray_seen_from(pose, direction), part};
    if (geometry->kind == GEOMETRY_MESH) {
        cast_at_mesh(&cast, as_mesh(geometry));
    } else if (geometry->kind == GEOMETRY_HEIGHT_FIELD) {
        cast_at_height_field(&cast, as_height_field(geometry));
    } else {
        Vec3 normal = {0, 0, 0};
        const float distance = ray_enters_convex(geometry, &cast.local, &normal);
        if (distance <= seeker->reach && !(distance < 0 && seeker->skip_inside))
            report(&cast, distance, normal, NONE);
    }
}

static void cast_at_compound(const Collider *target, Vec3 direction, Seeker *seeker)
{
    const Compound *compound = as_compound(target->geometry);
    const Ray local = ray_seen_from(target->pose, direction);
    TreeWalk walk;
    tree_walk_begin(&walk, &compound->tree, &(Probe){.origin = local.origin, .direction = local.direction});
    for (uint32_t index; tree_walk_next(&walk, seeker->reach, &index);) {
        const Part *part = &compound->parts[index];
        if ((seeker->sensors || !part->sensor) && filters_collide(seeker->filter, part_filter(part, target->filter)))
            cast_at_geometry(part->geometry, transform_mul(target->pose, part->pose), index, direction, seeker);
    }
}

void seek_along_ray(const Collider *target, Vec3 direction, Seeker *seeker)
{
    if (target->geometry->kind == GEOMETRY_COMPOUND)
        cast_at_compound(target, direction, seeker);
    else
        cast_at_geometry(target->geometry, target->pose, NONE, direction, seeker);
}
