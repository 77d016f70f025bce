// Spheres and capsules against each other, and spheres against boxes, one pair per lane.
#include "physics/collision/wide/collide_lanes.h"

#define COINCIDENT 1e-9f // of the radii squared: cores nearer than this give no usable direction

void PER_ISA(collide_spheres)(PairTest *tests, Patch *patches, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += LANES) {
        const PairLanes lanes = pair_lanes(tests, patches, first, count);
        const WideCollider a = load_collider(&lanes, offsetof(PairTest, a));
        const WideCollider b = load_collider(&lanes, offsetof(PairTest, b));
        const Wide3 between = wide3_sub(b.position, a.position);
        const Wide distance = wide3_length(between);
        const Wide3 normal = wide3_select(wide_less(wide_splat(1e-15f), distance),
                                          wide3_scale(between, 1.0f / distance), wide3_splat((Vec3){0, 1, 0}));
        store_one_point(&lanes, normal, wide3_add_scaled(b.position, normal, -b.rounding),
                        distance - (a.rounding + b.rounding));
    }
}

// The way out of a box for a point inside it, in the box's axes. `outside` is |point| - half.
ALWAYS_INLINE Wide3 nearest_face_normal(Wide3 point, Wide3 outside)
{
    const Mask y = ~wide_less(outside.y, wide_max(outside.x, outside.z));
    const Mask x = ~y & ~wide_less(outside.x, outside.z);
    const WideInt one = wide_bits(wide_splat(1));
    return (Wide3){wide_from_bits(x & (one | (wide_bits(point.x) & INT32_MIN))),
                   wide_from_bits(y & (one | (wide_bits(point.y) & INT32_MIN))),
                   wide_from_bits(~(x | y) & (one | (wide_bits(point.z) & INT32_MIN)))};
}

void PER_ISA(collide_box_sphere)(PairTest *tests, Patch *patches, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += LANES) {
        const PairLanes lanes = pair_lanes(tests, patches, first, count);
        const WideCollider a = load_collider(&lanes, offsetof(PairTest, a));
        const WideCollider b = load_collider(&lanes, offsetof(PairTest, b));
        const Mask box_is_a = wide_positive(b.rounding);
        const WideQuat rotation = {wide3_select(box_is_a, a.rotation.v, b.rotation.v),
                                   wide_select(box_is_a, a.rotation.w, b.rotation.w)};
        const WideMat3 axes = wide_quat_to_matrix(rotation);
        const Wide3 half = wide3_select(box_is_a, a.half, b.half);
        const Wide radius = a.rounding + b.rounding;

        // A box is symmetric, so the offset from A to B gives the normal from A to B whichever of them it is.
        const Wide3 center = wide_mat_apply_transposed(&axes, wide3_sub(b.position, a.position));
        const Wide3 beyond = wide3_sub(center, wide3_min(wide3_max(center, wide3_negate(half)), half));
        const Wide3 outside = wide3_sub(wide3_abs(center), half);
        const Wide length = wide3_length(beyond);
        const Mask apart = wide_less(wide_splat(1e-15f), length);
        const Wide distance = wide_select(apart, length, wide_max(outside.x, wide_max(outside.y, outside.z)));
        const Wide3 normal = wide_mat_apply(
            &axes, wide3_select(apart, wide3_scale(beyond, 1.0f / length), nearest_face_normal(center, outside)));

        const Wide3 point = wide3_add_scaled(wide3_select(box_is_a, b.position, a.position), normal,
                                             wide_select(box_is_a, -radius, distance));
        store_one_point(&lanes, normal, point, distance - radius);
    }
}

// Two segments with unit directions. `offset` goes from A's middle to B's.
typedef struct Segments {
    Wide3 along_a, along_b, offset;
    Wide half_a, half_b;
} Segments;

// From the nearest point of A to the point of B at `place`.
ALWAYS_INLINE Wide3 reach_from_a(const Segments *s, Wide place)
{
    const Wide3 point = wide3_add_scaled(s->offset, s->along_b, place);
    return wide3_add_scaled(point, s->along_a, -wide_clamp(wide3_dot(point, s->along_a), -s->half_a, s->half_a));
}

ALWAYS_INLINE Wide place_on_b(const Segments *s, Wide place_on_a)
{
    const Wide place = place_on_a * wide3_dot(s->along_a, s->along_b) - wide3_dot(s->offset, s->along_b);
    return wide_clamp(place, -s->half_b, s->half_b);
}

// One end of the stretch along which two capsules lie side by side.
typedef struct StretchEnd {
    Wide place, distance;
    Mask faces_normal;
} StretchEnd;

ALWAYS_INLINE StretchEnd stretch_end(const Segments *s, Wide place, Wide3 normal, Wide thinner)
{
    const Wide3 reach = reach_from_a(s, place);
    const Wide distance = wide3_length(reach);
    return (StretchEnd){place, distance, wide_less(distance - 0.04f * thinner, wide3_dot(reach, normal))};
}

void PER_ISA(collide_capsules)(PairTest *tests, Patch *patches, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += LANES) {
        const PairLanes lanes = pair_lanes(tests, patches, first, count);
        const WideCollider a = load_collider(&lanes, offsetof(PairTest, a));
        const WideCollider b = load_collider(&lanes, offsetof(PairTest, b));
        const Wide margin = load_margin(&lanes), radii = a.rounding + b.rounding;
        const WideMat3 axes_a = wide_quat_to_matrix(a.rotation);
        const Segments s = {axes_a.y, wide_quat_to_matrix(b.rotation).y, wide3_sub(b.position, a.position), a.half.y,
                            b.half.y};

        const Wide3 across = wide3_cross(s.along_a, s.along_b);
        const Wide sine_squared = wide3_dot(across, across);
        const Wide crossing =
            wide3_dot(wide3_cross(s.offset, s.along_b), across) / wide_max(sine_squared, wide_splat(1e-12f));
        const Wide nearest = place_on_b(&s, wide_clamp(crossing, -s.half_a, s.half_a));
        const Wide3 reach = reach_from_a(&s, nearest);
        const Wide distance = wide3_length(reach);
        const Wide3 sideways = wide3_select(wide_less(wide_splat(1e-8f), sine_squared), across, axes_a.x);
        const Wide3 direction =
            wide3_select(wide_less(COINCIDENT * radii * radii, distance * distance), reach, sideways);
        const Wide3 normal = wide3_scale(direction, 1.0f / wide3_length(direction));

        // The second point is the far end of the stretch. The first moves to the near end if that is just as close.
        const Wide one = place_on_b(&s, -s.half_a), other = place_on_b(&s, s.half_a);
        const Mask one_is_near = wide_less(wide_abs(one - nearest), wide_abs(other - nearest));
        const Wide thinner = wide_min(a.rounding, b.rounding);
        const StretchEnd near = stretch_end(&s, wide_select(one_is_near, one, other), normal, thinner);
        const StretchEnd far = stretch_end(&s, wide_select(one_is_near, other, one), normal, thinner);

        const Mask has_far = far.faces_normal & wide_less(far.distance - radii, margin + 0.25f * thinner) &
                             wide_less(0.05f * thinner, wide_abs(far.place - nearest));
        const Mask use_near = has_far & near.faces_normal & wide_less(near.distance, distance + 0.002f * thinner);
        const Wide place = wide_select(use_near, near.place, nearest);
        const Wide place_gap = wide_select(use_near, near.distance, distance) - radii, far_gap = far.distance - radii;

        // Listing the two in B's own order keeps their ids.
        const Mask swap = has_far & wide_less(far.place, place);
        const Wide3 surface = wide3_add_scaled(b.position, normal, -b.rounding);
        const Wide3 p = wide3_add_scaled(surface, s.along_b, wide_select(swap, far.place, place));
        const Wide3 q = wide3_add_scaled(surface, s.along_b, wide_select(swap, place, far.place));
        const Wide p_gap = wide_select(swap, far_gap, place_gap), q_gap = wide_select(swap, place_gap, far_gap);
        store_verdict(&lanes, normal, distance - radii, ~wide_less(margin, distance - radii) & (1 - has_far));
        wide_store(&lanes.patches, offsetof(Patch, points[0]), wide4_of(p, q.x));
        wide_store(&lanes.patches, offsetof(Patch, points[1]), wide4_of(q, q.x));
        wide_store(&lanes.patches, offsetof(Patch, separations), (Wide4){p_gap, q_gap, q_gap, q_gap});
        store_ids_in_order(&lanes);
    }
}
