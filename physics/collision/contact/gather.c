// Sends each pair of members to the test that suits it.
#include "physics/collision/contact/gather.h"

#include "physics/collision/contact/surface_patches.h"
#include "physics/collision/contact/surface_walk.h"
#include "physics/collision/contact/turns.h"

#define MAX_WAITING 16

// A is a triangle, and B is no plane.
static TouchKind surface_touch(Touches *touches, const Piece *a, const Piece *b, float margin, Axis *axis)
{
    touches->has_triangle_pairs |= b->triangle != NULL;
    return b->triangle ? triangle_pair_touch(a, b, margin, axis, &touches->clearance)
                       : triangle_touch(a, &b->convex, margin, axis, &touches->clearance);
}

static TouchKind find_touch(Touches *touches, const Piece *a, const Piece *b, float margin, Axis *axis)
{
    if ((!a->triangle && !b->triangle) || a->convex.kind == CONVEX_PLANE || b->convex.kind == CONVEX_PLANE) {
        uint32_t cache = 0;
        *axis = convex_axis(&a->convex, &b->convex, margin, &cache);
        touches->clearance = min_float(touches->clearance, axis->gap);
        return axis->gap <= margin ? TOUCH_TRUE : TOUCH_NONE;
    }
    if (!b->triangle || (a->triangle && a->member->geometry->outer_radius >= b->member->geometry->outer_radius))
        return surface_touch(touches, a, b, margin, axis);
    const TouchKind kind = surface_touch(touches, b, a, margin, axis);
    if (kind != TOUCH_NONE)
        *axis = axis_flip(*axis);
    return kind;
}

void gather_pieces(Touches *touches, const Piece *a, const Piece *b, float margin)
{
    Touch *touch = touches_next(touches);
    touches->test->pieces_tested++;
    touches->test->triangles_tested += a->triangle || b->triangle;
    touch->kind = find_touch(touches, a, b, margin, &touch->axis);
    if (touch->kind == TOUCH_NONE)
        return;
    touch->a = a->convex;
    touch->b = b->convex;
    touch->margin = margin;
    touch->patch.count = 0;
    touch->patch.feature_a = piece_feature(a);
    touch->patch.feature_b = piece_feature(b);
    touches_commit(touches);
}

static bool visit_pieces(void *context, const Piece *a, const Piece *b)
{
    Touches *touches = context;
    gather_pieces(touches, a, b, touches->test->margin);
    return true;
}

// A convex piece that is larger than a whole mesh is the ground that the mesh rests on, and has other rules.
static bool lies_on_surface(const Geometry *convex, const Geometry *surface)
{
    return geometry_is_convex(convex) && convex->form != CONVEX_GENERAL && geometry_has_triangles(surface) &&
           convex->outer_radius <= surface->outer_radius;
}

static MemberVerdict visit_members(void *context, const Member *a, const Member *b)
{
    Touches *touches = context;
    if (!slice_takes_turn(touches->slice))
        return MEMBERS_DONE;
    if (lies_on_surface(b->geometry, a->geometry))
        gather_surface(touches, a, b, true);
    else if (lies_on_surface(a->geometry, b->geometry))
        gather_surface(touches, b, a, false);
    else
        return MEMBERS_GO_ON;
    touches->test->pieces_tested += a->part != NONE || b->part != NONE; // its walk costs, whatever it finds
    return MEMBERS_DONE;
}

// Pairs of parts that have a kernel wait here, so that it tests them together.
typedef struct Gather {
    PieceSearch search;
    const PartList *list; // or null
    uint32_t boxes_taken; // of its results
    PairClass waiting_class;
    uint32_t waiting;
    PartPair pairs[MAX_WAITING];
    Touches touches;
} Gather;

static void take_part_results(Gather *gather, const PairTest *tests, const Patch *patches)
{
    Touches *touches = &gather->touches;
    touches->test->pieces_tested += gather->waiting;
    for (uint32_t i = 0; i < gather->waiting; i++) {
        const PartPair *pair = &gather->pairs[i];
        touches->clearance = min_float(touches->clearance, tests[i].clearance.gap);
        if (!patches[i].count)
            continue;
        Touch *touch = touches_next(touches);
        touch->a = convex_of(pair->a.geometry, pair->a.pose);
        touch->b = convex_of(pair->b.geometry, pair->b.pose);
        touch->axis = axis_along(patches[i].normal, tests[i].clearance.gap);
        touch->kind = TOUCH_TRUE;
        touch->margin = reach_along(pair->reach, patches[i].normal);
        touch->patch = patches[i];
        touch->patch.feature_a.part = pair->a.index;
        touch->patch.feature_b.part = pair->b.index;
        touches_commit(touches);
    }
}

static void test_waiting_parts(Gather *gather)
{
    if (gather->list && gather->waiting_class == PAIR_BOXES) {
        take_part_results(gather, gather->list->boxes + gather->boxes_taken,
                          gather->list->box_patches + gather->boxes_taken);
        gather->boxes_taken += gather->waiting;
    } else if (slice_takes_turn(gather->touches.slice)) {
        PairTest tests[MAX_WAITING];
        Patch patches[MAX_WAITING];
        for (uint32_t i = 0; i < gather->waiting; i++)
            set_up_part_test(&gather->pairs[i], &tests[i]);
        gather->touches.kernels->collide[gather->waiting_class](tests, patches, gather->waiting);
        take_part_results(gather, tests, patches);
    }
    gather->waiting = 0;
}

static void test_parts_at_once(Gather *gather, const PartPair *pair)
{
    const Member a = member_of(pair->a.geometry, pair->a.pose, pair->a.index),
                 b = member_of(pair->b.geometry, pair->b.pose, pair->b.index);
    if (!geometry_is_convex(a.geometry) || !geometry_is_convex(b.geometry)) {
        member_pieces_visit(&gather->search, &a, &b);
    } else if (slice_takes_turn(gather->touches.slice)) {
        const Piece of_a = whole_piece(&a), of_b = whole_piece(&b);
        gather_pieces(&gather->touches, &of_a, &of_b, part_pair_margin(pair));
    }
}

static void visit_parts(void *context, const PartPair *pair)
{
    Gather *gather = context;
    const PairClass test_class = pair_class(pair->a.geometry, pair->b.geometry);
    if (class_has_cache(test_class)) { // parts have none, and without one lanes gain nothing
        test_parts_at_once(gather, pair);
        return;
    }
    if (gather->waiting == MAX_WAITING || (gather->waiting && test_class != gather->waiting_class))
        test_waiting_parts(gather);
    gather->waiting_class = test_class;
    gather->pairs[gather->waiting++] = *pair;
}

static void find_touches(Gather *gather, const PartList *list)
{
    Touches *touches = &gather->touches;
    PairTest *test = touches->test;
    gather->search = (PieceSearch){&test->a,     &test->b, SOLID_PARTS,  test->margin, &touches->clearance,
                                   visit_pieces, touches,  visit_members};
    if (!has_useful_box(test->a.geometry) || !has_useful_box(test->b.geometry)) {
        piece_pairs_visit(&gather->search);
        return;
    }
    gather->list = list;
    gather->waiting = gather->boxes_taken = 0;
    for (uint32_t i = 0; list && i < list->count; i++)
        visit_parts(gather, &list->pairs[i]);
    const float others = list ? list->others : touches->kernels->visit_part_pairs(test, visit_parts, gather);
    if (gather->waiting)
        test_waiting_parts(gather);
    touches->clearance = min_float(touches->clearance, others);
}

uint32_t gather_patches(PairTest *test, const PartList *list, Patch patches[MAX_PATCHES])
{
    Gather gather;
    touches_begin(&gather.touches, test, patches);
    find_touches(&gather, list);
    return touches_finish(&gather.touches);
}

void gather_slice(PairTest *test, Slice *slice)
{
    Gather gather;
    touches_begin(&gather.touches, test, NULL);
    gather.touches.slice = slice;
    find_touches(&gather, NULL);
    slice->clearance = gather.touches.clearance;
    slice->has_triangle_pairs = gather.touches.has_triangle_pairs;
}
