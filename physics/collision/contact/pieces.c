// Walks compounds down to pairs of members, and hands those with triangles to surface_walk.c.
#include "physics/collision/contact/pieces.h"

#include "physics/collision/contact/surface_walk.h"
#include "physics/shapes/compound.h"

bool member_pieces_visit(const PieceSearch *search, const Member *a, const Member *b)
{
    const MemberVerdict verdict = search->visit_members ? search->visit_members(search->context, a, b) : MEMBERS_GO_ON;
    if (verdict != MEMBERS_GO_ON)
        return verdict == MEMBERS_DONE;
    // Of two surfaces, one with a tree is walked before one without, and B before A.
    if (geometry_has_triangles(b->geometry) && (triangles_have_tree(b->geometry) || !triangles_have_tree(a->geometry)))
        return surface_pairs_visit(search, b, a, false);
    if (geometry_has_triangles(a->geometry))
        return surface_pairs_visit(search, a, b, true);
    if (geometry_is_half_space(a->geometry) && geometry_is_half_space(b->geometry))
        return true;
    const Piece piece_a = whole_piece(a), piece_b = whole_piece(b);
    return search->visit(search->context, &piece_a, &piece_b);
}

// m along the axis where they are farthest apart; 0 if they overlap.
static float gap_between_boxes(Bounds a, Bounds b)
{
    const Vec3 gaps = vec_max(vec_sub(a.lower, b.upper), vec_sub(b.lower, a.upper));
    return max_float(max_float(gaps.x, gaps.y), max_float(gaps.z, 0));
}

// `box` has the search's margin in it.
static bool visit_parts_in(const PieceSearch *search, const Geometry *compound, Bounds box, PartVisitor *visit,
                           void *context)
{
    const Bounds all = bounds_grow(compound->core, compound->rounding);
    const float gap = gap_between_boxes(box, all);
    if (!bounds_contain(box, all))
        lower_clearance(search, search->margin + gap);
    return gap > 0 || parts_visit(as_compound(compound), box, visit, context);
}

// One member of A against the parts of B.
typedef struct PartWalk {
    const PieceSearch *search;
    const Member *member;
    const Filter *filter;
    Mat3 axes; // of B, in the member's
    Vec3 origin;
} PartWalk;

// Whether a part is clear of the box around a whole surface, as most of a tall body is. That costs far less to find out
// than a search of the surface does to set up.
static bool is_clear_of_surface(const PartWalk *walk, const Part *part)
{
    const Mat3 spread = {vec_abs(walk->axes.x), vec_abs(walk->axes.y), vec_abs(walk->axes.z)};
    const Vec3 center = vec_add(walk->origin, mat_apply(walk->axes, bounds_center(part->bounds)));
    const Bounds box = bounds_around(center, mat_apply(spread, bounds_half(part->bounds)));
    const float gap = gap_between_boxes(box, walk->member->geometry->core);
    if (gap > walk->search->margin)
        lower_clearance(walk->search, gap);
    return gap > walk->search->margin;
}

static bool visit_part_of_b(void *context, const Part *part, uint32_t index)
{
    const PartWalk *walk = context;
    const Collider *b = walk->search->b;
    if (part->sensor || !filters_collide(walk->filter, part_filter(part, b->filter)) ||
        (geometry_has_triangles(walk->member->geometry) && is_clear_of_surface(walk, part)))
        return true;
    const Member member = member_of(part->geometry, transform_mul(b->pose, part->pose), index);
    return member_pieces_visit(walk->search, walk->member, &member);
}

static bool visit_member_of_a(const PieceSearch *search, const Member *member, const Filter *filter)
{
    const Collider *b = search->b;
    if (geometry_has_parts(b->geometry)) {
        const Bounds box =
            bounds_in(b->geometry, member->geometry, transform_relative(b->pose, member->pose), search->margin);
        const Transform b_in_member = transform_relative(member->pose, b->pose);
        PartWalk walk = {search, member, filter, quat_to_matrix(b_in_member.rotation), b_in_member.position};
        return visit_parts_in(search, b->geometry, box, visit_part_of_b, &walk);
    }
    if (member->part != NONE && !filters_collide(filter, b->filter))
        return true;
    const Member whole = member_of(b->geometry, b->pose, NONE);
    return member_pieces_visit(search, member, &whole);
}

static bool visit_part_of_a(void *context, const Part *part, uint32_t index)
{
    const PieceSearch *search = context;
    if (search->parts_of_a != ALL_PARTS && part->sensor != (search->parts_of_a == SENSOR_PARTS))
        return true;
    const Member member = member_of(part->geometry, transform_mul(search->a->pose, part->pose), index);
    return visit_member_of_a(search, &member, part_filter(part, search->a->filter));
}

bool piece_pairs_visit(const PieceSearch *search)
{
    const Collider *a = search->a, *b = search->b;
    if (geometry_has_parts(a->geometry)) {
        const Bounds box = bounds_in(a->geometry, b->geometry, transform_relative(a->pose, b->pose), search->margin);
        return visit_parts_in(search, a->geometry, box, visit_part_of_a, (void *)search);
    }
    const Member whole = member_of(a->geometry, a->pose, NONE);
    return search->parts_of_a == SENSOR_PARTS || visit_member_of_a(search, &whole, a->filter);
}
