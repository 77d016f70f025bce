// Instances of polyhedra.
#include "physics/shapes/hull/faces.h"
#include "physics/shapes/instance/mapping.h"
#include "physics/shapes/quads.h"

#define ON_FACE 2e-4f // of the hull's radius: a vertex this near to a face's plane is one of its corners

Vec3 instance_support(const Geometry *geometry, Vec3 direction)
{
    const Instance *instance = as_instance(geometry);
    const Hull *hull = as_hull(instance->source);
    const Winner farthest = hull_farthest(hull, mat_apply_transposed(instance->map, direction));
    return mat_apply(instance->map, hull_vertices(hull)[farthest.index]);
}

// Of the faces around the farthest vertex, the one that looks most nearly along the direction once it is mapped.
static const HullFace *face_along(const Instance *instance, Vec3 direction)
{
    const Hull *hull = as_hull(instance->source);
    const Winner farthest = hull_farthest(hull, mat_apply_transposed(instance->map, direction));
    const Wide3 vertex = wide3_splat(hull_vertices(hull)[farthest.index]), along = wide3_splat(direction);
    const Wide3 rows[3] = {wide3_splat(instance->inverse.x), wide3_splat(instance->inverse.y),
                           wide3_splat(instance->inverse.z)};
    const float on_face = ON_FACE * hull->geometry.outer_radius + instance->source_rounding;
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < hull->face_count; quad++) {
        const Wide3 normals = plane_normals(&hull_plane_quads(hull)[quad]);
        const Wide3 mapped = {wide3_dot(rows[0], normals), wide3_dot(rows[1], normals), wide3_dot(rows[2], normals)};
        const Wide below = hull_plane_quads(hull)[quad].offset - wide3_dot(normals, vertex);
        const Wide facing = wide3_dot(mapped, along) / wide_sqrt(wide3_dot(mapped, mapped));
        leader_offer(&leader, facing - wide_max(below / on_face - 1.0f, wide_splat(0)), quad);
    }
    return &hull_faces(hull)[leader_winner(leader).index];
}

uint32_t instance_face(const Geometry *geometry, Vec3 direction, Vec3 *normal, Vec3 corners[MAX_FACE_CORNERS])
{
    const Instance *instance = as_instance(geometry);
    const HullFace *face = face_along(instance, direction);
    const Hull *hull = as_hull(instance->source);
    const uint32_t count = min_u32(face->count, MAX_FACE_CORNERS);
    const uint8_t *chosen = &hull_corners(hull)[face->first];
    uint8_t kept[MAX_FACE_CORNERS];
    if (face->count > count) {
        thin_out_face(hull, face, mat_apply_transposed(instance->map, direction), kept);
        chosen = kept;
    }
    for (uint32_t i = 0; i < count; i++)
        corners[instance->mirrored ? count - 1 - i : i] = mat_apply(instance->map, hull_vertices(hull)[chosen[i]]);
    *normal = instance_normal(instance, face->normal);
    return count;
}

float instance_ray_entry(const Geometry *geometry, const Ray *ray, Vec3 *normal)
{
    const Instance *instance = as_instance(geometry);
    float stretch;
    const Ray inner = ray_in_source(instance, ray, &stretch);
    const float distance = shape_type(instance->source)->ray_entry(instance->source, &inner, normal);
    if (distance == RAY_MISSES || distance == RAY_INSIDE)
        return distance;
    *normal = instance_normal(instance, *normal);
    return distance / stretch;
}

void measure_polyhedron(Instance *instance)
{
    Geometry *geometry = &instance->geometry;
    const Hull *hull = as_hull(instance->source);
    geometry->core = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        const Vec3 vertex = mat_apply(instance->map, hull_vertices(hull)[i]);
        geometry->core = bounds_union(geometry->core, (Bounds){vertex, vertex});
        geometry->outer_radius =
            max_float(geometry->outer_radius, vec_length(vec_sub(vertex, geometry->unit_mass.center)));
    }
    geometry->inner_radius = geometry->outer_radius;
    for (const HullFace *face = hull_faces(hull); face < hull_faces(hull) + hull->face_count; face++) {
        const float depth = max_float(face->offset - vec_dot(face->normal, hull->geometry.unit_mass.center), 0);
        geometry->inner_radius = min_float(geometry->inner_radius,
                                           depth / vec_length(mat_apply_transposed(instance->inverse, face->normal)));
    }
}
