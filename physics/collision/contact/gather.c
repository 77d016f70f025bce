// Sends each pair of members to the test that suits it.
#include "physics/collision/contact/gather.h"

#include "physics/collision/contact/part_pairs.h"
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
    PairClass waiting_class;
    uint32_t waiting;
    PairTest tests[MAX_WAITING];
    Reach reaches[MAX_WAITING];
    uint32_t parts[MAX_WAITING][2];
    Touches touches;
} Gather;

static void test_waiting_parts(Gather *gather)
{
    Touches *touches = &gather->touches;
    if (!slice_takes_turn(touches->slice)) {
        gather->waiting = 0;
        return;
    }
    Patch patches[MAX_WAITING];
    touches->kernels->collide[gather->waiting_class](gather->tests, patches, gather->waiting);
    touches->test->pieces_tested += gather->waiting;
    for (uint32_t i = 0; i < gather->waiting; i++) {
        const PairTest *test = &gather->tests[i];
        touches->clearance = min_float(touches->clearance, test->clearance.gap);
        if (!patches[i].count)
            continue;
        Touch *touch = touches_next(touches);
        touch->a = convex_of(test->a.geometry, test->a.pose);
        touch->b = convex_of(test->b.geometry, test->b.pose);
        touch->axis = axis_along(patches[i].normal, test->clearance.gap);
        touch->kind = TOUCH_TRUE;
        touch->margin = reach_along(gather->reaches[i], patches[i].normal);
        touch->patch = patches[i];
        touch->patch.feature_a.part = gather->parts[i][0];
        touch->patch.feature_b.part = gather->parts[i][1];
        touches_commit(touches);
    }
    gather->waiting = 0;
}

static void visit_parts(void *context, const Member *a, const Member *b, Reach reach)
{
    Gather *gather = context;
    const float margin = reach.margin + vec_length(reach.move);
    const PairClass test_class = pair_class(a->geometry, b->geometry);
    if (class_has_cache(test_class)) { // parts have none, and without one lanes gain nothing
        if (!geometry_is_convex(a->geometry) || !geometry_is_convex(b->geometry)) {
            member_pieces_visit(&gather->search, a, b);
        } else if (slice_takes_turn(gather->touches.slice)) {
            const Piece of_a = whole_piece(a), of_b = whole_piece(b);
            gather_pieces(&gather->touches, &of_a, &of_b, margin);
        }
        return;
    }
    if (gather->waiting == MAX_WAITING || (gather->waiting && test_class != gather->waiting_class))
        test_waiting_parts(gather);
    const uint32_t slot = gather->waiting++;
    gather->waiting_class = test_class;
    gather->tests[slot].a = (Collider){a->geometry, NULL, a->pose};
    gather->tests[slot].b = (Collider){b->geometry, NULL, b->pose};
    gather->tests[slot].margin = margin;
    gather->reaches[slot] = reach;
    gather->parts[slot][0] = a->part;
    gather->parts[slot][1] = b->part;
}

// A surface's own tree serves better than its box, and a plane's box is too large to be turned.
static bool has_useful_box(const Geometry *geometry)
{
    return !geometry_has_triangles(geometry) &&
           !(geometry->only_static && vec_length(bounds_half(geometry->core)) > PLANE_REACH / 4);
}

static void find_touches(Gather *gather)
{
    Touches *touches = &gather->touches;
    PairTest *test = touches->test;
    gather->search = (PieceSearch){&test->a,     &test->b, SOLID_PARTS,  test->margin, &touches->clearance,
                                   visit_pieces, touches,  visit_members};
    if (has_useful_box(test->a.geometry) && has_useful_box(test->b.geometry)) {
        gather->waiting = 0;
        const float others = part_pairs_visit(test, visit_parts, gather);
        if (gather->waiting)
            test_waiting_parts(gather);
        touches->clearance = min_float(touches->clearance, others);
    } else {
        piece_pairs_visit(&gather->search);
    }
}

uint32_t gather_patches(PairTest *test, Patch patches[MAX_PATCHES])
{
    Gather gather;
    touches_begin(&gather.touches, test, patches);
    find_touches(&gather);
    return touches_finish(&gather.touches);
}

void gather_slice(PairTest *test, Slice *slice)
{
    Gather gather;
    touches_begin(&gather.touches, test, NULL);
    gather.touches.slice = slice;
    find_touches(&gather);
    slice->clearance = gather.touches.clearance;
    slice->has_triangle_pairs = gather.touches.has_triangle_pairs;
}
