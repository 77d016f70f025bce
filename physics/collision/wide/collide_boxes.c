// Box against box, one pair per lane. The best of 15 separating axes gives the normal. Whichever kind of axis that is,
// the patch is the overlap of the two faces that look most nearly along it, seen along it, so points and ids do not
// jump when a face of A, a face of B and a pair of edges take turns at being best.
#include "physics/collision/wide/collide_lanes.h"
#include "physics/tuning.h"

// Shares of the smaller half size.
#define SLACK 0.002f    // a flush face of A counts as this much wider, so that rounding does not clip B's corners
#define NEAR_BAND 0.04f // points count for less once they are this much farther off than the deepest

#define CANDIDATES 12 // both ends of B's four edges, and A's four corners

typedef struct Axis {
    Wide3 direction; // either way round
    Wide gap;
} Axis;

ALWAYS_INLINE Wide smallest(Wide3 a)
{
    return wide_min(a.x, wide_min(a.y, a.z));
}

ALWAYS_INLINE void keep_better(Axis *best, Mask better, Wide3 direction, Wide gap)
{
    best->direction = wide3_select(better, direction, best->direction);
    best->gap = wide_select(better, gap, best->gap);
}

ALWAYS_INLINE Axis best_face(const WideMat3 *axes, Wide3 gaps)
{
    Axis best = {axes->y, gaps.y};
    keep_better(&best, wide_less(best.gap, gaps.x), axes->x, gaps.x);
    keep_better(&best, wide_less(best.gap, gaps.z), axes->z, gaps.z);
    return best;
}

// The three axes across one edge of B, in A's axes. `edge`, `next` and `last` are B's axes in cyclic order.
ALWAYS_INLINE void try_edges(Axis *best, Wide3 offset, Wide3 half_a, Wide3 edge, Wide3 next, Wide3 last, Wide half_next,
                             Wide half_last)
{
    const Wide3 e = wide3_abs(edge), squared = wide3_mul(edge, edge);
    const Wide3 reach_a = {half_a.y * e.z + half_a.z * e.y, half_a.z * e.x + half_a.x * e.z,
                           half_a.x * e.y + half_a.y * e.x};
    const Wide3 reach_b = wide3_add_scaled(wide3_scale(wide3_abs(last), half_next), wide3_abs(next), half_last);
    const Wide3 gaps = wide3_sub(wide3_sub(wide3_abs(wide3_cross(edge, offset)), reach_a), reach_b);
    const Wide zero = wide_splat(0);
    const Wide lengths[3] = {squared.y + squared.z, squared.z + squared.x, squared.x + squared.y};
    const Wide scaled_gaps[3] = {gaps.x, gaps.y, gaps.z};
    const Wide3 directions[3] = {{zero, -edge.z, edge.y}, {edge.z, zero, -edge.x}, {-edge.y, edge.x, zero}};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const Wide gap = scaled_gaps[i] / wide_sqrt(lengths[i]);
        keep_better(best, wide_less(wide_splat(1e-6f), lengths[i]) & wide_less(best->gap, gap), directions[i], gap);
    }
}

// A unit axis from A to B.
ALWAYS_INLINE Axis separating_axis(const WideCollider *a, const WideMat3 *axes_a, const WideCollider *b,
                                   const WideMat3 *axes_b)
{
    const Wide3 between = wide3_sub(b->position, a->position), offset = wide_mat_apply_transposed(axes_a, between);
    const WideMat3 turn = {wide_mat_apply_transposed(axes_a, axes_b->x), wide_mat_apply_transposed(axes_a, axes_b->y),
                           wide_mat_apply_transposed(axes_a, axes_b->z)};
    const WideMat3 spread = {wide3_abs(turn.x), wide3_abs(turn.y), wide3_abs(turn.z)};
    const Wide bias = AXIS_BIAS * wide_min(smallest(a->half), smallest(b->half));

    Axis best = best_face(axes_a, wide3_sub(wide3_sub(wide3_abs(offset), a->half), wide_mat_apply(&spread, b->half)));
    const Wide3 past_a =
        wide3_sub(wide3_abs(wide_mat_apply_transposed(axes_b, between)), wide_mat_apply_transposed(&spread, a->half));
    const Axis face_b = best_face(axes_b, wide3_sub(past_a, b->half));
    keep_better(&best, wide_less(best.gap + bias, face_b.gap), face_b.direction, face_b.gap);

    Axis edge = {turn.x, wide_splat(-HUGE_FLOAT)};
    try_edges(&edge, offset, a->half, turn.x, turn.y, turn.z, b->half.y, b->half.z);
    try_edges(&edge, offset, a->half, turn.y, turn.z, turn.x, b->half.z, b->half.x);
    try_edges(&edge, offset, a->half, turn.z, turn.x, turn.y, b->half.x, b->half.y);
    const Wide3 across = wide3_scale(wide_mat_apply(axes_a, edge.direction), 1.0f / wide3_length(edge.direction));
    keep_better(&best, wide_less(best.gap + bias, edge.gap), across, edge.gap);

    const Mask backward = wide_less(wide3_dot(best.direction, between), wide_splat(0));
    return (Axis){wide3_select(backward, wide3_negate(best.direction), best.direction), best.gap};
}

typedef struct Face {
    Wide3 u, v, out;
    Wide half_u, half_v, height;
    WideInt id;
} Face;

ALWAYS_INLINE Face face_toward(const WideMat3 *axes, Wide3 half, Wide3 direction)
{
    const Wide3 along = wide_mat_apply_transposed(axes, direction), size = wide3_abs(along);
    const Mask y = ~wide_less(size.y, wide_max(size.x, size.z));
    const Mask x = ~y & ~wide_less(size.x, size.z), z = ~(x | y);
    const Mask backward = wide_less(wide_select(y, along.y, wide_select(x, along.x, along.z)), wide_splat(0));
    const Wide3 out = wide3_select(y, axes->y, wide3_select(x, axes->x, axes->z));
    return (Face){.u = wide3_select(x, axes->y, axes->x),
                  .v = wide3_select(z, axes->y, axes->z),
                  .out = wide3_select(backward, wide3_negate(out), out),
                  .half_u = wide_select(x, half.y, half.x),
                  .half_v = wide_select(z, half.y, half.z),
                  .height = wide_select(y, half.y, wide_select(x, half.x, half.z)),
                  .id = (y & 2) | (z & 4) | (backward & 1)};
}

// A quantity that varies linearly over B's face.
typedef struct Ramp {
    Wide middle, per_x, per_y;
} Ramp;

ALWAYS_INLINE Wide ramp_at(const Ramp *ramp, Wide x, Wide y)
{
    return ramp->middle + (ramp->per_x * x + ramp->per_y * y);
}

// A's face as seen from B's along the normal: it is where |s| <= half_s and |t| <= half_t.
typedef struct Overlap {
    Ramp gap, s, t;
    Wide half_s, half_t, half_x, half_y;
    Wide size;
} Overlap;

ALWAYS_INLINE Ramp ramp_along(Wide3 direction, Wide3 middle, const Face *b)
{
    return (Ramp){wide3_dot(direction, middle), wide3_dot(direction, b->u), wide3_dot(direction, b->v)};
}

ALWAYS_INLINE Ramp ramp_minus(Ramp a, const Ramp *b, Wide times)
{
    return (Ramp){a.middle - b->middle * times, a.per_x - b->per_x * times, a.per_y - b->per_y * times};
}

// `middle` is that of B's face, from A's centre.
ALWAYS_INLINE Overlap overlap_of(const Face *a, const Face *b, Wide3 middle, Wide3 normal)
{
    const Ramp height = ramp_along(a->out, middle, b);
    const Wide slant = 1.0f / wide3_dot(normal, a->out);
    const Ramp gap = {(height.middle - a->height) * slant, height.per_x * slant, height.per_y * slant};
    const Wide size = wide_min(wide_min(a->half_u, a->half_v), wide_min(b->half_u, b->half_v));
    const Wide slack = wide_keep(wide_less(wide3_dot(a->out, b->out), wide_splat(-0.999f)), SLACK * size);
    return (Overlap){.gap = gap,
                     .s = ramp_minus(ramp_along(a->u, middle, b), &gap, wide3_dot(normal, a->u)),
                     .t = ramp_minus(ramp_along(a->v, middle, b), &gap, wide3_dot(normal, a->v)),
                     .half_s = a->half_u + slack,
                     .half_t = a->half_v + slack,
                     .half_x = b->half_u,
                     .half_y = b->half_v,
                     .size = size};
}

// The corners of the overlap, in the coordinates of B's face. A weight of 0 marks one that does not exist.
typedef struct Candidates {
    Wide x[CANDIDATES], y[CANDIDATES], weight[CANDIDATES];
} Candidates;

ALWAYS_INLINE Wide inverse_of_slope(Wide slope)
{
    return 1.0f / wide_select(wide_less(wide_abs(slope), wide_splat(1e-12f)), wide_splat(1e-12f), slope);
}

// Narrows [low, high] to where |middle + place / inverse_slope| <= half.
ALWAYS_INLINE void clip_to_slab(Wide *low, Wide *high, Wide middle, Wide inverse_slope, Wide half)
{
    const Wide one = (-half - middle) * inverse_slope, other = (half - middle) * inverse_slope;
    *low = wide_max(*low, wide_min(one, other));
    *high = wide_min(*high, wide_max(one, other));
}

ALWAYS_INLINE void put_candidate(Candidates *c, int i, Wide x, Wide y, Mask exists)
{
    c->x[i] = wide_keep(exists, x);
    c->y[i] = wide_keep(exists, y);
    c->weight[i] = wide_keep(exists, wide_splat(1));
}

ALWAYS_INLINE void find_candidates(const Overlap *o, Candidates *c)
{
    const Wide x_per_s = inverse_of_slope(o->s.per_x), x_per_t = inverse_of_slope(o->t.per_x);
    const Wide y_per_s = inverse_of_slope(o->s.per_y), y_per_t = inverse_of_slope(o->t.per_y);
    const Wide inverse = 1.0f / (o->s.per_x * o->t.per_y - o->s.per_y * o->t.per_x);
    UNROLLED
    for (int side = 0; side < 2; side++) {
        const Wide y = side ? o->half_y : -o->half_y, x = side ? o->half_x : -o->half_x;
        Wide low = -o->half_x, high = o->half_x;
        clip_to_slab(&low, &high, o->s.middle + o->s.per_y * y, x_per_s, o->half_s);
        clip_to_slab(&low, &high, o->t.middle + o->t.per_y * y, x_per_t, o->half_t);
        put_candidate(c, 2 * side, low, y, ~wide_less(high, low));
        put_candidate(c, 2 * side + 1, high, y, ~wide_less(high, low));

        // B's own corners belong to the edges along x, so that each has one id.
        low = -o->half_y, high = o->half_y;
        clip_to_slab(&low, &high, o->s.middle + o->s.per_x * x, y_per_s, o->half_s);
        clip_to_slab(&low, &high, o->t.middle + o->t.per_x * x, y_per_t, o->half_t);
        put_candidate(c, 4 + 2 * side, x, low, ~wide_less(high, low) & wide_less(-o->half_y, low));
        put_candidate(c, 5 + 2 * side, x, high, ~wide_less(high, low) & wide_less(high, o->half_y));
    }
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        const Wide s = (corner & 1 ? o->half_s : -o->half_s) - o->s.middle;
        const Wide t = (corner & 2 ? o->half_t : -o->half_t) - o->t.middle;
        const Wide x = (s * o->t.per_y - t * o->s.per_y) * inverse, y = (t * o->s.per_x - s * o->t.per_x) * inverse;
        put_candidate(c, 8 + corner, x, y, wide_less(wide_abs(x), o->half_x) & wide_less(wide_abs(y), o->half_y));
    }
}

typedef struct Choice {
    Wide x, y, id;
    Wide score; // positive if there is one
} Choice;

ALWAYS_INLINE Choice choice_select(Mask mask, Choice yes, Choice no)
{
    return (Choice){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y), wide_select(mask, yes.id, no.id),
                    wide_select(mask, yes.score, no.score)};
}

ALWAYS_INLINE void consider(Choice *best, const Candidates *c, int i, Wide score)
{
    const Choice choice = {c->x[i], c->y[i], wide_from_bits(wide_splat_int(i)), score};
    *best = choice_select(wide_less(best->score, score), choice, *best);
}

// The deepest point. A slight tilt settles which corner that is when the faces are flush.
ALWAYS_INLINE Choice deepest_candidate(const Overlap *o, const Candidates *c)
{
    const Wide per_x = 0.0005f - o->gap.per_x, per_y = 0.0004f - o->gap.per_y;
    Choice best = {.score = wide_splat(-HUGE_FLOAT)};
    for (int i = 0; i < CANDIDATES; i++)
        consider(&best, c, i,
                 wide_select(wide_positive(c->weight[i]), per_x * c->x[i] + per_y * c->y[i], wide_splat(-HUGE_FLOAT)));
    return best;
}

// Twice the area by which a point lies to the right of the line from p to q.
ALWAYS_INLINE Ramp right_of(Choice p, Choice q)
{
    const Wide dx = q.x - p.x, dy = q.y - p.y;
    return (Ramp){dx * p.y - dy * p.x, dy, -dx};
}

// Adds the three points that span the most, giving those near to touching the first claim. Returns how many there are.
ALWAYS_INLINE WideInt span_overlap(const Overlap *o, Candidates *c, Choice first, Choice points[4])
{
    const Wide level = wide_max(ramp_at(&o->gap, first.x, first.y), wide_splat(0));
    const Wide per_band = 1.0f / (NEAR_BAND * o->size), sliver = PATCH_SLIVER * o->size;
    Choice second = {first.x, first.y, first.id, wide_splat(0)}, third = second, fourth = second;
    for (int i = 0; i < CANDIDATES; i++) {
        const Wide excess = wide_max(ramp_at(&o->gap, c->x[i], c->y[i]) - level, wide_splat(0)) * per_band;
        const Wide dx = c->x[i] - first.x, dy = c->y[i] - first.y;
        c->weight[i] = c->weight[i] / (1.0f + excess * excess);
        consider(&second, c, i, (dx * dx + dy * dy - sliver * sliver) * c->weight[i]);
    }

    const Ramp base = right_of(first, second);
    const Wide least = sliver * wide_max(wide_sqrt(base.per_x * base.per_x + base.per_y * base.per_y), sliver);
    for (int i = 0; i < CANDIDATES; i++)
        consider(&third, c, i, (wide_abs(ramp_at(&base, c->x[i], c->y[i])) - least) * c->weight[i]);

    const Mask has_third = wide_positive(third.score);
    const Mask clockwise = has_third & wide_positive(ramp_at(&base, third.x, third.y));
    const Choice p = first, q = choice_select(clockwise, third, second), r = choice_select(clockwise, second, third);
    const Ramp pq = right_of(p, q), qr = right_of(q, r), rp = right_of(r, p);
    for (int i = 0; i < CANDIDATES; i++) {
        const Wide x = c->x[i], y = c->y[i];
        const Wide area = wide_max(wide_max(ramp_at(&pq, x, y), ramp_at(&qr, x, y)), ramp_at(&rp, x, y));
        consider(&fourth, c, i, (area - least) * c->weight[i]);
    }

    const Mask has_fourth = has_third & wide_positive(fourth.score);
    const Wide past_pq = ramp_at(&pq, fourth.x, fourth.y), past_qr = ramp_at(&qr, fourth.x, fourth.y);
    const Mask before_r = has_fourth & wide_less(ramp_at(&rp, fourth.x, fourth.y), wide_max(past_pq, past_qr));
    const Mask before_q = before_r & wide_less(past_qr, past_pq);
    points[0] = p;
    points[1] = choice_select(before_q, fourth, q);
    points[2] = choice_select(before_q, q, choice_select(before_r, fourth, r));
    points[3] = choice_select(before_r, r, fourth);
    return 1 - wide_positive(second.score) - has_third - has_fourth;
}

ALWAYS_INLINE void store_points(const PairLanes *lanes, const Choice choices[4], const Ramp *gap, const Face *face,
                                Wide3 middle, WideInt faces)
{
    Wide3 p[4];
    Wide gaps[4], ids[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        p[i] = wide3_add_scaled(wide3_add_scaled(middle, face->u, choices[i].x), face->v, choices[i].y);
        gaps[i] = ramp_at(gap, choices[i].x, choices[i].y);
        ids[i] = wide_from_bits(faces | wide_bits(choices[i].id));
    }
    wide_store(&lanes->patches, offsetof(Patch, points), (Wide4){p[0].x, p[0].y, p[0].z, p[1].x});
    wide_store(&lanes->patches, offsetof(Patch, points) + 16, (Wide4){p[1].y, p[1].z, p[2].x, p[2].y});
    wide_store(&lanes->patches, offsetof(Patch, points) + 32, (Wide4){p[2].z, p[3].x, p[3].y, p[3].z});
    wide_store(&lanes->patches, offsetof(Patch, separations), (Wide4){gaps[0], gaps[1], gaps[2], gaps[3]});
    wide_store(&lanes->patches, offsetof(Patch, ids), (Wide4){ids[0], ids[1], ids[2], ids[3]});
}

void PER_ISA(collide_boxes)(PairTest *tests, Patch *patches, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += LANES) {
        const PairLanes lanes = pair_lanes(tests, patches, first, count);
        const WideCollider a = load_collider(&lanes, offsetof(PairTest, a));
        const WideCollider b = load_collider(&lanes, offsetof(PairTest, b));
        const WideMat3 axes_a = wide_quat_to_matrix(a.rotation), axes_b = wide_quat_to_matrix(b.rotation);
        const Wide margin = load_margin(&lanes);
        const Axis axis = separating_axis(&a, &axes_a, &b, &axes_b);
        const Mask in_reach = ~wide_less(margin, axis.gap);
        if (!mask_lanes(in_reach)) {
            store_verdict(&lanes, axis.direction, axis.gap, wide_splat_int(0));
            continue;
        }

        const Face face_a = face_toward(&axes_a, a.half, axis.direction);
        const Face face_b = face_toward(&axes_b, b.half, wide3_negate(axis.direction));
        const Wide3 middle = wide3_add_scaled(b.position, face_b.out, face_b.height);
        const Overlap overlap = overlap_of(&face_a, &face_b, wide3_sub(middle, a.position), axis.direction);
        Candidates candidates;
        find_candidates(&overlap, &candidates);
        const Choice deepest = deepest_candidate(&overlap, &candidates);
        Choice points[4];
        const WideInt point_count = span_overlap(&overlap, &candidates, deepest, points);

        const Mask touches = in_reach & wide_less(wide_splat(-HUGE_FLOAT), deepest.score) &
                             ~wide_less(margin, ramp_at(&overlap.gap, deepest.x, deepest.y));
        store_verdict(&lanes, axis.direction, axis.gap, touches & point_count);
        store_points(&lanes, points, &overlap.gap, &face_b, middle, face_a.id << 8 | face_b.id << 4);
    }
}
