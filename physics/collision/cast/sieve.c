// The gap along a fixed axis is measured at the two ends of the sweep. Between them every point of the piece keeps
// close to its chord, so the gap cannot dip far below the lesser of the two.
#include "physics/collision/cast/sieve.h"

#include "physics/collision/cast/core_box.h"
#include "physics/tuning.h"

#include "physics/collision/wide/convex_lanes.h" // after quads.h, which sets the width

#define LONGEST_TURN 1.5f // rad: beyond it, chords say too little

static Mat3 axes_seen_from(const Mat3 *frame, Mat3 axes)
{
    return (Mat3){mat_apply_transposed(*frame, axes.x), mat_apply_transposed(*frame, axes.y),
                  mat_apply_transposed(*frame, axes.z)};
}

bool flight_begin(Flight *flight, Mover mover, Vec3 move, float depth, const Mat3 *surface_axes, Vec3 surface_position)
{
    const Convex *piece = mover.start;
    const Geometry *convex = piece->geometry;
    const Vec3 turn = mat_apply_transposed(*surface_axes, mover.sweep->turn);
    const float angle = vec_length(turn);
    if (piece->kind == CONVEX_GENERAL || angle > LONGEST_TURN)
        return false;
    const Mat3 start = axes_seen_from(surface_axes, piece->axes);
    const Mat3 turning = quat_to_matrix(quat_normalize(quat_from_turn(turn)));
    const Vec3 arm = mat_apply_transposed(*surface_axes, vec_sub(piece->position, mover.sweep->center));
    const Vec3 own_center = mat_apply(start, convex->unit_mass.center);
    flight->convex = convex;
    flight->axes[0] = start;
    flight->axes[1] = (Mat3){mat_apply(turning, start.x), mat_apply(turning, start.y), mat_apply(turning, start.z)};
    flight->position = mat_apply_transposed(*surface_axes, vec_sub(piece->position, surface_position));
    flight->shift = vec_add(mat_apply_transposed(*surface_axes, move), vec_sub(mat_apply(turning, arm), arm));
    const Vec3 last_center = vec_add(flight->shift, mat_apply(flight->axes[1], convex->unit_mass.center));
    flight->middle = vec_scale(vec_add(own_center, last_center), 0.5f);
    const float lever = vec_length(vec_add(arm, own_center)) + max_float(convex->outer_radius - piece->rounding, 0);
    flight->bow = vec_scale(turn, 1.02f / 8 * angle * lever);
    flight->rounding = piece->rounding;
    const Vec3 far = vec_add(vec_abs(flight->position), vec_abs(flight->shift));
    flight->depth = (1 - SWEEP_TOLERANCE) * allowed_depth(depth, convex->inner_radius) -
                    FLOAT_ROUNDING * (far.x + far.y + far.z + lever);
    return true;
}

// m along an axis from the triangles to the piece.
typedef struct Gaps {
    Wide first, least;
} Gaps;

ALWAYS_INLINE Wide lowest_level(const Flight *flight, int end, Wide3 axis)
{
    const Mat3 *m = &flight->axes[end];
    const WideMat3 axes = {wide3_splat(m->x), wide3_splat(m->y), wide3_splat(m->z)};
    return lowest_point(flight->convex, wide_mat_apply_transposed(&axes, axis)).level;
}

// `axis` is unit.
static Gaps gaps_along(const Flight *flight, const FourTriangles *four, const Wide3 *axis)
{
    const Wide3 *c = four->corners;
    const Wide top =
        wide_max(wide_max(wide3_dot(*axis, c[0]), wide3_dot(*axis, c[1])), wide3_dot(*axis, c[2])) + flight->rounding;
    const Wide first = lowest_level(flight, 0, *axis) - top;
    const Wide last = lowest_level(flight, 1, *axis) + wide3_dot(*axis, wide3_splat(flight->shift)) - top;
    return (Gaps){first, wide_min(first, last) - wide3_length(wide3_cross(*axis, wide3_splat(flight->bow)))};
}

// Whether it stays above their planes, or sinks in little more than it has.
ALWAYS_INLINE Mask slides_over(const Flight *flight, const FourTriangles *four)
{
    const Wide3 front = wide3_normalize_or(triangle_normals(four), wide3_splat((Vec3){0, 1, 0}));
    const Wide3 center = wide3_splat(mat_apply(flight->axes[0], flight->convex->unit_mass.center));
    const Mask behind = wide3_dot(front, wide3_sub(center, four->corners[0])) < 0.0f;
    const Wide3 up = wide3_select(behind, wide3_negate(front), front);
    const Gaps gaps = gaps_along(flight, four, &up);
    return (gaps.first > -GRAZE_DEPTHS * flight->depth) &
           (gaps.least > wide_min(gaps.first, wide_splat(0)) - flight->depth);
}

ALWAYS_INLINE Mask passes_by(const Flight *flight, const FourTriangles *four)
{
    const Wide3 axis =
        wide3_normalize_or(way_from_edges(four->corners, wide3_splat(flight->middle)), wide3_splat((Vec3){0, 1, 0}));
    return gaps_along(flight, four, &axis).least > -flight->depth;
}

// `kept` may be `triangles`.
ALWAYS_INLINE uint32_t sieve(const Flight *flight, bool by_planes, const PackedTriangle *triangles, uint32_t count,
                             PackedTriangle *kept)
{
    uint32_t kept_count = 0;
    for (uint32_t first = 0; first < count; first += 4) {
        const FourTriangles four = load_triangles(triangles, first, count, flight->position);
        const Mask clear = by_planes ? slides_over(flight, &four) : passes_by(flight, &four);
        for (uint32_t lanes = mask_lanes(~clear & lanes_below(first / 4, count)); lanes; lanes &= lanes - 1)
            kept[kept_count++] = triangles[first + lowest_bit(lanes)];
    }
    return kept_count;
}

uint32_t sieve_triangles(const Flight *flight, const PackedTriangle *triangles, uint32_t count, PackedTriangle *kept)
{
    return sieve(flight, false, kept, sieve(flight, true, triangles, count, kept), kept);
}
