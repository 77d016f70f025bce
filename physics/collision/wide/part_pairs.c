// Every part's box is aligned with its compound's axes, so all pairs of boxes share the same 15 separating axes. Each
// box is projected on them once, and a pair then costs a few subtractions.
#include "physics/collision/part_pairs.h"
#include "physics/collision/wide/collide_lanes.h"
#include "physics/shapes/compound.h"

#define AXES 16 // one comes twice
#define AXIS_GROUPS (AXES / LANES)

// A box's extent along each axis.
typedef struct Shadow {
    Wide low[AXIS_GROUPS], high[AXIS_GROUPS];
} Shadow;

// A geometry's view of the axes.
typedef struct Side {
    const Collider *collider;
    Wide3 axes[AXIS_GROUPS];
    Wide origin[AXIS_GROUPS];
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
    Candidate chunk[FEW_PARTS];
} PartPairs;

// Axis k is own[k] + crossed[k] x e + kept[k] * e, where e is the axis of B that `of_b` picks. A's own come first.
static const struct {
    float own[3][AXES], of_b[3][AXES], crossed[3][AXES], kept[AXES];
} recipes = {
    .own = {{1}, {0, 1}, {0, 0, 1}},
    .of_b = {{0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1},
             {0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0},
             {0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0}},
    .crossed = {{0, 0, 0, 1, 1, 1}, {0, 0, 0, 0, 0, 0, 1, 1, 1}, {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1}},
    .kept = {[12] = 1, 1, 1, 1},
};

ALWAYS_INLINE Wide group_of(const float numbers[AXES], int group)
{
    Wide lanes;
    memcpy(&lanes, &numbers[group * LANES], sizeof lanes);
    return lanes;
}

ALWAYS_INLINE Wide3 groups_of(const float numbers[3][AXES], int group)
{
    return (Wide3){group_of(numbers[0], group), group_of(numbers[1], group), group_of(numbers[2], group)};
}

ALWAYS_INLINE Vec3 along_axes_of_a(const Wide groups[AXIS_GROUPS])
{
    Vec3 numbers;
    memcpy(&numbers, groups, sizeof numbers);
    return numbers;
}

ALWAYS_INLINE float largest_lane(Wide x)
{
#if LANES == 16
    x = wide_max(x, SHUFFLE(x, x, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7));
    x = wide_max(x, SHUFFLE(x, x, 4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11));
#elif LANES == 8
    x = wide_max(x, SHUFFLE(x, x, 4, 5, 6, 7, 0, 1, 2, 3));
#endif
#if LANES > 1
    x = wide_max(x, SHUFFLE(x, x, EACH_QUAD(2, 3, 0, 1)));
    x = wide_max(x, SHUFFLE(x, x, EACH_QUAD(1, 0, 3, 2)));
#endif
    return LANE(x, 0);
}

static void find_axes(PartPairs *pairs, Transform b_in_a)
{
    const Mat3 turn = quat_to_matrix(b_in_a.rotation);
    const WideMat3 axes = {wide3_splat(turn.x), wide3_splat(turn.y), wide3_splat(turn.z)};
    for (int i = 0; i < AXIS_GROUPS; i++) {
        const Wide3 e = wide_mat_apply(&axes, groups_of(recipes.of_b, i));
        const Wide3 unscaled =
            wide3_add_scaled(wide3_add(groups_of(recipes.own, i), wide3_cross(groups_of(recipes.crossed, i), e)), e,
                             group_of(recipes.kept, i));
        // One across parallel edges comes out short, and so shows no more than the true gap.
        const Wide3 axis = wide3_scale(unscaled, 1.0f / wide_max(wide3_length(unscaled), wide_splat(1e-3f)));
        pairs->a.axes[i] = axis;
        pairs->a.origin[i] = wide_splat(0);
        pairs->b.axes[i] = wide_mat_apply_transposed(&axes, axis);
        pairs->b.origin[i] = wide3_dot(axis, wide3_splat(b_in_a.position));
    }
}

ALWAYS_INLINE Shadow shadow_of(const Side *side, Bounds box)
{
    const Wide3 center = wide3_splat(bounds_center(box)), half = wide3_splat(bounds_half(box));
    Shadow shadow;
    UNROLLED for (int i = 0; i < AXIS_GROUPS; i++)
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
    UNROLLED for (int i = 0; i < AXIS_GROUPS; i++) gaps =
        wide_max(wide_max(a->low[i] - b->high[i], b->low[i] - a->high[i]), gaps);
    const float gap = largest_lane(gaps);
    pairs->clearance = min_float(gap > margin ? gap : HUGE_FLOAT, pairs->clearance);
    return gap > margin;
}

static Bounds whole_bounds(const Geometry *geometry)
{
    return bounds_grow(geometry->core, geometry->rounding);
}

ALWAYS_INLINE PosedPart place_part(const Collider *collider, const Part *part, uint32_t index)
{
    return part ? (PosedPart){part->geometry, transform_mul(collider->pose, part->pose), index}
                : (PosedPart){collider->geometry, collider->pose, NONE};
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
        const PartPair pair = {place_part(a, part, index),
                               place_part(b, other->part, other->index),
                               {mat_apply(pairs->axes_of_b, other->reach.move), other->reach.margin}};
        pairs->visit(pairs->context, &pair);
    }
    return true;
}

// Visits none, and returns false, if there are so many that the tree must choose among them.
static bool visit_every_part(const Geometry *geometry, PartVisitor *visit, PartPairs *pairs)
{
    if (!geometry_has_parts(geometry))
        return visit(pairs, NULL, NONE);
    const Compound *compound = as_compound(geometry);
    if (compound->present_count > FEW_PARTS)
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
        UNROLLED for (int i = 0; i < AXIS_GROUPS; i++)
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
        const Bounds box = {along_axes_of_a(pairs->all_of_chunk.low), along_axes_of_a(pairs->all_of_chunk.high)};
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
    UNROLLED for (int i = 0; i < AXIS_GROUPS; i++)
    {
        const Wide shift = wide3_dot(pairs->b.axes[i], wide3_splat(candidate->reach.move));
        candidate->shadow.low[i] += wide_min(shift, wide_splat(0));
        candidate->shadow.high[i] += wide_max(shift, wide_splat(0));
    }
    candidate->part = part;
    candidate->index = index;
    if (++pairs->count == FEW_PARTS)
        flush_chunk(pairs);
    return true;
}

float PER_ISA(visit_part_pairs)(const PairTest *test, PartPairVisitor *visit, void *context)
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
