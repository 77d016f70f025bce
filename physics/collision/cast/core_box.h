// The box around a convex piece's core against four triangles at a time, by separating axes. The answers are exact
// for a box, and bounds for any other piece.
#pragma once

#include "physics/collision/contact/convex.h"
#include "physics/shapes/quads.h"
#include "physics/shapes/triangles.h"

// A convex piece as a surface sees it.
typedef struct CoreBox {
    OrientedBox region; // of all that is within reach of it
    Vec3 half;          // of the core, which has the region's centre and axes
    float rounding;     // m
    Vec3 mass_center;
} CoreBox;

// The piece and the surface are placed in one frame.
static inline CoreBox core_box_of(const Convex *piece, Transform surface, float reach)
{
    const Geometry *geometry = piece->geometry;
    const Mat3 frame = quat_to_matrix(surface.rotation);
    CoreBox box = {.half = bounds_half(geometry->core), .rounding = geometry->rounding};
    OrientedBox *region = &box.region;
    region->axes = (Mat3){mat_apply_transposed(frame, piece->axes.x), mat_apply_transposed(frame, piece->axes.y),
                          mat_apply_transposed(frame, piece->axes.z)};
    region->center =
        mat_apply_transposed(frame, vec_sub(convex_place(piece, bounds_center(geometry->core)), surface.position));
    box.mass_center = mat_apply_transposed(frame, vec_sub(convex_center(piece), surface.position));
    const Vec3 far = vec_abs(region->center);
    const float margin = reach + 4 * FLOAT_ROUNDING * (far.x + far.y + far.z + geometry->outer_radius);
    const Mat3 spread = {vec_abs(region->axes.x), vec_abs(region->axes.y), vec_abs(region->axes.z)};
    region->half = vec_add(box.half, vec_splat(box.rounding + margin));
    region->bounds = bounds_intersection(
        bounds_grow(bounds_around(region->center, mat_apply(spread, box.half)), box.rounding + margin),
        bounds_around(box.mass_center, vec_splat(geometry->outer_radius + margin)));
    return box;
}

typedef struct FourTriangles {
    Wide3 corners[3];
} FourTriangles;

// Triangles `first` to `first + 3`, or up to the last, as seen from a point.
ALWAYS_INLINE FourTriangles load_triangles(const PackedTriangle *triangles, uint32_t first, uint32_t count, Vec3 from)
{
    const uint32_t last = count - 1,
                   indices[4] = {first, min_u32(first + 1, last), min_u32(first + 2, last), min_u32(first + 3, last)};
    const Records records = records_at(triangles, sizeof *triangles, indices);
    FourTriangles four;
    UNROLLED for (int i = 0; i < 3; i++) four.corners[i] =
        wide3_sub(wide3_of(wide_load(&records, i * sizeof(Quad))), wide3_splat(from));
    return four;
}

ALWAYS_INLINE FourTriangles load_triangles_in_box(const PackedTriangle *triangles, uint32_t first, uint32_t count,
                                                  const CoreBox *box)
{
    const Mat3 *m = &box->region.axes;
    const WideMat3 axes = {wide3_splat(m->x), wide3_splat(m->y), wide3_splat(m->z)};
    FourTriangles four = load_triangles(triangles, first, count, box->region.center);
    UNROLLED for (int i = 0; i < 3; i++) four.corners[i] = wide_mat_apply_transposed(&axes, four.corners[i]);
    return four;
}

// Of any length.
ALWAYS_INLINE Wide3 triangle_normals(const FourTriangles *four)
{
    return wide3_cross(wide3_sub(four->corners[1], four->corners[0]), wide3_sub(four->corners[2], four->corners[0]));
}

// The triangles and the box along an axis, which may have any length.
typedef struct Shadows {
    Wide3 axis;
    Wide low, high, radius;
} Shadows;

ALWAYS_INLINE Wide component(Wide3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

ALWAYS_INLINE Shadows box_face_shadows(const FourTriangles *four, Vec3 half, int axis)
{
    const Wide a = component(four->corners[0], axis), b = component(four->corners[1], axis),
               c = component(four->corners[2], axis);
    return (Shadows){wide3_splat((Vec3){axis == 0, axis == 1, axis == 2}), wide_min(wide_min(a, b), c),
                     wide_max(wide_max(a, b), c), wide_splat(vec_at(half, axis))};
}

ALWAYS_INLINE Shadows triangle_face_shadows(const FourTriangles *four, Vec3 half)
{
    const Wide3 normal = triangle_normals(four);
    const Wide level = wide3_dot(normal, four->corners[0]);
    return (Shadows){normal, level, level, wide3_dot(wide3_abs(normal), wide3_splat(half))};
}

// Across one of the box's axes and one of the triangle's edges. The axis has its two parts in x and y.
ALWAYS_INLINE Shadows edge_shadows(const FourTriangles *four, Vec3 half, int axis, int edge)
{
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const Wide3 tail = four->corners[edge], head = four->corners[(edge + 1) % 3], apex = four->corners[(edge + 2) % 3];
    const Wide along_u = component(tail, v) - component(head, v), along_v = component(head, u) - component(tail, u);
    const Wide of_edge = along_u * component(tail, u) + along_v * component(tail, v);
    const Wide of_apex = along_u * component(apex, u) + along_v * component(apex, v);
    return (Shadows){{along_u, along_v, wide_splat(0)},
                     wide_min(of_edge, of_apex),
                     wide_max(of_edge, of_apex),
                     wide_abs(along_u) * vec_at(half, u) + wide_abs(along_v) * vec_at(half, v)};
}

// How fast something that moves along `direction` moves along such an axis.
ALWAYS_INLINE Wide edge_rates(const Shadows *shadows, Vec3 direction, int axis)
{
    return shadows->axis.x * vec_at(direction, (axis + 1) % 3) + shadows->axis.y * vec_at(direction, (axis + 2) % 3);
}

// Times the axis's length.
ALWAYS_INLINE Wide shadow_gaps(Shadows shadows)
{
    return wide_max(shadows.low, -shadows.high) - shadows.radius;
}

// The widest gap along a face's normal. It is never more than the signed distance.
ALWAYS_INLINE Wide face_gaps(const FourTriangles *four, Vec3 half)
{
    const Shadows face = triangle_face_shadows(four, half);
    Wide gaps = wide_splat(-HUGE_FLOAT);
    UNROLLED for (int axis = 0; axis < 3; axis++) gaps =
        wide_max(shadow_gaps(box_face_shadows(four, half, axis)), gaps);
    return wide_max(shadow_gaps(face) / wide3_length(face.axis), gaps);
}

// The same across two edges. The wider of the two gaps is the signed distance where they overlap.
ALWAYS_INLINE Wide edge_gaps(const FourTriangles *four, Vec3 half)
{
    Wide squares = wide_splat(-HUGE_FLOAT); // with their signs
    UNROLLED for (int i = 0; i < 9; i++)
    {
        const Shadows shadows = edge_shadows(four, half, i / 3, i % 3);
        const Wide gaps = shadow_gaps(shadows),
                   scale = shadows.axis.x * shadows.axis.x + shadows.axis.y * shadows.axis.y;
        squares = wide_max(wide_select(scale > 1e-24f, gaps * wide_abs(gaps) / scale, squares), squares);
    }
    const Wide size = wide_sqrt(wide_abs(squares));
    return wide_select(squares < 0.0f, -size, size);
}

// The distances from the origin.
ALWAYS_INLINE Wide triangle_distances(const FourTriangles *four)
{
    const Wide3 normal = triangle_normals(four);
    Wide least = wide_splat(HUGE_FLOAT);
    Mask over_face = wide_splat_int(-1);
    UNROLLED for (int edge = 0; edge < 3; edge++)
    {
        const Wide3 tail = four->corners[edge], along = wide3_sub(four->corners[(edge + 1) % 3], tail);
        const Wide share = wide_clamp(-wide3_dot(tail, along) / wide3_dot(along, along), wide_splat(0), wide_splat(1));
        const Wide3 nearest = wide3_add_scaled(tail, along, share);
        least = wide_min(wide3_dot(nearest, nearest), least);
        over_face &= wide3_dot(wide3_cross(tail, along), normal) > 0.0f;
    }
    const Wide level = wide3_dot(normal, four->corners[0]);
    return wide_sqrt(wide_select(over_face, wide_min(level * level / wide3_dot(normal, normal), least), least));
}

// The least of the numbers and its index; HUGE_FLOAT once all are taken. Its place becomes infinite.
ALWAYS_INLINE Winner take_least(Wide *numbers, uint32_t count)
{
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < count; quad++)
        leader_offer(&leader, -numbers[quad], quad);
    const Winner least = leader_winner(leader);
    numbers[least.index / 4][least.index % 4] = INFINITY;
    return (Winner){-least.score, least.index};
}
