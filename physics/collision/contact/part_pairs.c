// Every part's box is aligned with its compound's axes, so all pairs of boxes share the same 15 separating axes. Each
// box is projected on them once, and a pair then costs a few subtractions.
#include "physics/collision/contact/part_pairs.h"

#include "physics/shapes/compound.h"
#include "physics/shapes/quads.h"

#define AXIS_QUADS 4 // one of A's axes with its three cross products, three times; and then B's axes
#define CHUNK 16     // parts of B at a time. A compound with no more is not worth a walk through its tree.

// A box's extent along each axis.
typedef struct Shadow {
    Wide low[AXIS_QUADS], high[AXIS_QUADS];
} Shadow;

// A geometry's view of the axes.
typedef struct Side {
    const Collider *collider;
    Wide3 axes[AXIS_QUADS];
    Wide origin[AXIS_QUADS];
} Side;

typedef struct Candidate {
    Shadow shadow; // of its whole path, without the margin
    Reach reach;
    const Part *part; // null outside a compound
    uint32_t index;
} Candidate;

typedef struct PartPairs {
    const PairTest *test;
    PartPairVisitor *visit;
    void *context;
    Side a, b;
    Mat3 axes_of_b;  // in the test's frame
    Vec3 move, turn; // of B, in its own axes and at its own origin
    Shadow all_of_a;
    Shadow all_of_chunk; // with the margins
    float clearance, least_margin;
    uint32_t count;
    Candidate chunk[CHUNK];
} PartPairs;

static void find_axes(PartPairs *pairs, Transform b_in_a)
{
    const Mat3 turn = quat_to_matrix(b_in_a.rotation);
    const Wide3 of_b = quad_of_points(turn.x, turn.x, turn.y, turn.z);
    const Wide zero = wide_splat(0), own = {1, 0, 0, 0}, crossed = {0, 1, 1, 1};
    const Wide3 e = wide3_scale(of_b, crossed);
    const Wide3 unscaled[3] = {{own, -e.z, e.y}, {e.z, own, -e.x}, {-e.y, e.x, own}};
    const WideMat3 axes = {wide3_splat(turn.x), wide3_splat(turn.y), wide3_splat(turn.z)};
    UNROLLED for (int i = 0; i < AXIS_QUADS; i++)
    {
        Wide3 axis = of_b;
        if (i < 3) // one across parallel edges comes out short, and so shows no more than the true gap
            axis = wide3_scale(unscaled[i], 1.0f / wide_max(wide3_length(unscaled[i]), wide_splat(1e-3f)));
        pairs->a.axes[i] = axis;
        pairs->a.origin[i] = zero;
        pairs->b.axes[i] = wide_mat_apply_transposed(&axes, axis);
        pairs->b.origin[i] = wide3_dot(axis, wide3_splat(b_in_a.position));
    }
}

ALWAYS_INLINE Shadow shadow_of(const Side *side, Bounds box)
{
    const Wide3 center = wide3_splat(bounds_center(box)), half = wide3_splat(bounds_half(box));
    Shadow shadow;
    UNROLLED for (int i = 0; i < AXIS_QUADS; i++)
    {
        const Wide middle = wide3_dot(side->axes[i], center) + side->origin[i],
                   radius = wide3_dot(wide3_abs(side->axes[i]), half);
        shadow.low[i] = middle - radius;
        shadow.high[i] = middle + radius;
    }
    return shadow;
}

// Whether two shadows are more than `margin` apart, which then lowers the clearance.
ALWAYS_INLINE bool keep_apart(PartPairs *pairs, const Shadow *a, const Shadow *b, float margin)
{
    Wide gaps = wide_splat(-HUGE_FLOAT);
    UNROLLED for (int i = 0; i < AXIS_QUADS; i++) gaps =
        wide_max(wide_max(a->low[i] - b->high[i], b->low[i] - a->high[i]), gaps);
    const float gap = largest_everywhere(gaps)[0];
    pairs->clearance = min_float(gap > margin ? gap : HUGE_FLOAT, pairs->clearance);
    return gap > margin;
}

static Bounds whole_bounds(const Geometry *geometry)
{
    return bounds_grow(geometry->core, geometry->rounding);
}

static Member member_in(const Collider *collider, const Part *part, uint32_t index)
{
    return part ? member_of(part->geometry, transform_mul(collider->pose, part->pose), index)
                : member_of(collider->geometry, collider->pose, NONE);
}

static const Filter *filter_in(const Collider *collider, const Part *part)
{
    return part ? part_filter(part, collider->filter) : collider->filter;
}

static bool visit_part_of_a(void *context, const Part *part, uint32_t index)
{
    PartPairs *pairs = context;
    const Collider *a = pairs->a.collider, *b = pairs->b.collider;
    if (part && part->sensor)
        return true;
    const Shadow shadow = part ? shadow_of(&pairs->a, part->bounds) : pairs->all_of_a;
    if (pairs->count > 2 && keep_apart(pairs, &shadow, &pairs->all_of_chunk, pairs->least_margin))
        return true;
    const bool has_filters = a->geometry->has_part_filters || b->geometry->has_part_filters;
    for (const Candidate *other = pairs->chunk; other < pairs->chunk + pairs->count; other++) {
        if (keep_apart(pairs, &shadow, &other->shadow, other->reach.margin) ||
            (has_filters && !filters_collide(filter_in(a, part), filter_in(b, other->part))))
            continue;
        const Member of_a = member_in(a, part, index), of_b = member_in(b, other->part, other->index);
        pairs->visit(pairs->context, &of_a, &of_b,
                     (Reach){mat_apply(pairs->axes_of_b, other->reach.move), other->reach.margin});
    }
    return true;
}

// Visits none, and returns false, if there are so many that the tree must choose among them.
static bool visit_every_part(const Geometry *geometry, PartVisitor *visit, PartPairs *pairs)
{
    if (!geometry_has_parts(geometry))
        return visit(pairs, NULL, NONE);
    const Compound *compound = as_compound(geometry);
    if (compound->present_count > CHUNK)
        return false;
    if (geometry->traits & SHAPE_EDITED)
        return parts_visit_all(compound, visit, pairs);
    for (uint32_t i = 0; i < compound->part_count; i++)
        visit(pairs, &compound_parts(compound)[i], i);
    return true;
}

static void join_shadows(PartPairs *pairs)
{
    pairs->least_margin = HUGE_FLOAT;
    for (uint32_t k = 0; k < pairs->count; k++)
        pairs->least_margin = min_float(pairs->chunk[k].reach.margin, pairs->least_margin);
    Shadow all = pairs->chunk[0].shadow;
    for (const Candidate *part = pairs->chunk; part < pairs->chunk + pairs->count; part++) {
        const float extra = part->reach.margin - pairs->least_margin;
        UNROLLED for (int i = 0; i < AXIS_QUADS; i++)
        {
            all.low[i] = wide_min(part->shadow.low[i] - extra, all.low[i]);
            all.high[i] = wide_max(part->shadow.high[i] + extra, all.high[i]);
        }
    }
    pairs->all_of_chunk = all;
}

static void flush_chunk(PartPairs *pairs)
{
    const Geometry *a = pairs->a.collider->geometry;
    join_shadows(pairs);
    if (!visit_every_part(a, visit_part_of_a, pairs)) {
        const Wide *low = pairs->all_of_chunk.low, *high = pairs->all_of_chunk.high;
        const Bounds box = {{low[0][0], low[1][0], low[2][0]}, {high[0][0], high[1][0], high[2][0]}};
        parts_visit(as_compound(a), bounds_grow(box, pairs->least_margin), visit_part_of_a, pairs);
        pairs->clearance = min_float(pairs->least_margin, pairs->clearance);
    }
    pairs->count = 0;
}

static bool visit_part_of_b(void *context, const Part *part, uint32_t index)
{
    PartPairs *pairs = context;
    if (part && part->sensor)
        return true;
    const Bounds box = part ? part->bounds : whole_bounds(pairs->b.collider->geometry);
    Candidate *candidate = &pairs->chunk[pairs->count];
    candidate->shadow = shadow_of(&pairs->b, box);
    if (keep_apart(pairs, &pairs->all_of_a, &candidate->shadow, pairs->test->margin))
        return true;
    const Vec3 move = vec_add(pairs->move, vec_cross(pairs->turn, bounds_center(box)));
    candidate->reach = reach_within(pairs->test, move, swing_of_box(bounds_half(box), pairs->turn));
    UNROLLED for (int i = 0; i < AXIS_QUADS; i++)
    {
        const Wide shift = wide3_dot(pairs->b.axes[i], wide3_splat(candidate->reach.move));
        candidate->shadow.low[i] += wide_min(shift, wide_splat(0));
        candidate->shadow.high[i] += wide_max(shift, wide_splat(0));
    }
    candidate->part = part;
    candidate->index = index;
    if (++pairs->count == CHUNK)
        flush_chunk(pairs);
    return true;
}

float part_pairs_visit(const PairTest *test, PartPairVisitor *visit, void *context)
{
    PartPairs pairs;
    pairs.test = test;
    pairs.visit = visit;
    pairs.context = context;
    pairs.a.collider = &test->a;
    pairs.b.collider = &test->b;
    pairs.clearance = HUGE_FLOAT;
    pairs.count = 0;
    find_axes(&pairs, transform_relative(test->a.pose, test->b.pose));
    pairs.all_of_a = shadow_of(&pairs.a, whole_bounds(test->a.geometry));
    const Shadow all_of_b = shadow_of(&pairs.b, whole_bounds(test->b.geometry));
    if (keep_apart(&pairs, &pairs.all_of_a, &all_of_b, test->margin))
        return pairs.clearance;

    pairs.axes_of_b = quat_to_matrix(test->b.pose.rotation);
    pairs.turn = mat_apply_transposed(pairs.axes_of_b, test->motion.turn);
    pairs.move = mat_apply_transposed(pairs.axes_of_b,
                                      vec_add(test->motion.move, vec_cross(test->motion.turn, test->b.pose.position)));
    if (!visit_every_part(test->b.geometry, visit_part_of_b, &pairs)) {
        const Bounds box =
            bounds_transform(whole_bounds(test->a.geometry), transform_relative(test->b.pose, test->a.pose));
        parts_visit(as_compound(test->b.geometry), bounds_grow(box, test->margin), visit_part_of_b, &pairs);
        pairs.clearance = min_float(test->margin, pairs.clearance);
    }
    if (pairs.count)
        flush_chunk(&pairs);
    return pairs.clearance;
}
