// Turns the touches of many pairs of pieces into a few patches.
//
// The plane of a touch is a shelter: while its patch holds, nothing behind the plane can be reached. So a pair that is
// no closer along a deeper touch's normal takes that normal in place of its own. This hides the seams between flush
// parts, and those between triangles that do not share their vertices.
#include "physics/collision/contact/gather.h"

#include "physics/collision/contact/manifold.h"
#include "physics/collision/contact/touch.h"
#include "physics/tuning.h"

#include <string.h>

#define MAX_TOUCHES 64 // at a time; shelters and patches carry over from one batch to the next
#define MAX_SHELTERS 8

typedef struct Touch {
    Convex a, b;
    Feature feature_a, feature_b;
    Axis axis;
    TouchKind kind;
} Touch;

typedef struct Shelter {
    Vec3 normal;
    float gap;
} Shelter;

// What a patch in the making needs besides its points.
typedef struct Group {
    const Material *material_a, *material_b; // null for the body's
    float least_gap;
} Group;

typedef struct Gather {
    PairTest *test;
    PieceSearch search;
    float size, clearance;
    bool a_is_larger, has_triangle_pairs;
    uint32_t touch_count, shelter_count, patch_count;
    Touch touches[MAX_TOUCHES];
    float ranks[MAX_TOUCHES];
    uint8_t order[MAX_TOUCHES];
    Shelter shelters[MAX_SHELTERS];
    Group groups[MAX_PATCHES];
    Patch *patches;
} Gather;

static bool same_material(const Material *a, const Material *b)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a difference in the sign of zero only costs a patch
    return a == b || (a && b && !memcmp(a, b, sizeof *a));
}

// The patch to merge into, or NONE for a new one.
static uint32_t find_group(const Gather *gather, Vec3 normal, const Group *wanted)
{
    uint32_t best = NONE;
    float best_likeness = gather->patch_count < MAX_PATCHES ? MERGE_COSINE : -HUGE_FLOAT;
    for (uint32_t i = 0; i < gather->patch_count; i++) {
        const Group *group = &gather->groups[i];
        const bool alike = same_material(group->material_a, wanted->material_a) &&
                           same_material(group->material_b, wanted->material_b);
        const float likeness = vec_dot(normal, gather->patches[i].normal) - (alike ? 0 : 0.01f);
        if (likeness > best_likeness) {
            best_likeness = likeness;
            best = i;
        }
    }
    return best;
}

static void merge_points(Patch *patch, const Patch *more, float size)
{
    Spot spots[8];
    uint32_t count = 0;
    for (uint32_t i = 0; i < patch->count; i++)
        spots[count++] = (Spot){patch->points[i], patch->separations[i], patch->ids[i]};
    for (uint32_t i = 0; i < more->count; i++)
        spots[count++] = (Spot){more->points[i], more->separations[i], more->ids[i]};
    choose_spots(spots, count, size, patch);
}

// A corner of B keeps its id as it slides from one piece of A to the next.
static void tag_points(Patch *patch)
{
    const uint32_t of_b = (patch->feature_b.part + 1) * 0x9E3779B1U + (patch->feature_b.triangle + 1) * 0x85EBCA77U;
    const uint32_t of_a = (patch->feature_a.part + 1) * 0xC2B2AE3DU + (patch->feature_a.triangle + 1) * 0x27D4EB2FU;
    for (uint32_t i = 0; i < patch->count; i++)
        patch->ids[i] ^= (of_b + ((patch->ids[i] & ~ID_SPARE) < ID_OF_A ? 0 : of_a)) << 10 & ~ID_SPARE;
}

static void add_patch(Gather *gather, Patch *patch, float least_gap)
{
    const Group wanted = {geometry_material(gather->search.a->geometry, patch->feature_a, NULL),
                          geometry_material(gather->search.b->geometry, patch->feature_b, NULL), least_gap};
    tag_points(patch);
    const uint32_t index = find_group(gather, patch->normal, &wanted);
    if (index == NONE) {
        gather->groups[gather->patch_count] = wanted;
        gather->patches[gather->patch_count++] = *patch;
        return;
    }
    Patch *merged = &gather->patches[index];
    if (least_gap < gather->groups[index].least_gap - AXIS_BIAS * gather->size) {
        gather->groups[index] = wanted;
        merged->normal = patch->normal;
        merged->feature_a = patch->feature_a;
        merged->feature_b = patch->feature_b;
    }
    merge_points(merged, patch, gather->size);
}

// Turns the touch to the normal of the first shelter that covers it.
static bool take_shelter(const Gather *gather, Touch *touch)
{
    for (uint32_t i = 0; i < gather->shelter_count; i++) {
        const Shelter *shelter = &gather->shelters[i];
        if (same_direction(shelter->normal, touch->axis.normal))
            return false;
        const float gap = gap_along(&touch->a, &touch->b, shelter->normal);
        if (gap >= shelter->gap - AXIS_BIAS * gather->size) {
            touch->axis = axis_along(shelter->normal, gap);
            return true;
        }
    }
    return false;
}

// Among touches that are about equally deep, order says little. So one also yields to a later one that covers it,
// unless it covers that one as well.
static bool yield_to_later(Gather *gather, uint32_t place)
{
    Touch *touch = &gather->touches[gather->order[place]];
    const float tolerance = AXIS_BIAS * gather->size, last_rank = gather->ranks[place] + 3 * tolerance;
    for (uint32_t i = place + 1; i < gather->touch_count && gather->ranks[i] <= last_rank; i++) {
        const Touch *later = &gather->touches[gather->order[i]];
        if (later->kind != TOUCH_TRUE || same_direction(later->axis.normal, touch->axis.normal))
            continue;
        const float gap = gap_along(&touch->a, &touch->b, later->axis.normal);
        if (gap >= later->axis.gap - tolerance &&
            gap_along(&later->a, &later->b, touch->axis.normal) < touch->axis.gap - tolerance) {
            touch->axis = axis_along(later->axis.normal, gap);
            return true;
        }
    }
    return false;
}

static void add_shelter(Gather *gather, const Axis *axis)
{
    for (uint32_t i = 0; i < gather->shelter_count; i++) {
        Shelter *shelter = &gather->shelters[i];
        if (same_direction(shelter->normal, axis->normal)) {
            shelter->gap = min_float(shelter->gap, axis->gap);
            return;
        }
    }
    if (gather->shelter_count < MAX_SHELTERS)
        gather->shelters[gather->shelter_count++] = (Shelter){axis->normal, axis->gap};
}

static void settle_touch(Gather *gather, uint32_t place)
{
    Touch *touch = &gather->touches[gather->order[place]];
    gather->clearance = min_float(gather->clearance, touch->axis.gap);
    const bool is_own = !take_shelter(gather, touch) && !yield_to_later(gather, place);
    // What a triangle only grazes is left to its neighbours.
    const bool must_touch = is_own && touch->a.kind != CONVEX_TRIANGLE && touch->b.kind != CONVEX_TRIANGLE;
    Patch patch;
    const float least = must_touch ? touch_pieces(&touch->a, &touch->b, &touch->axis, &patch)
                                   : clip_pieces(&touch->a, &touch->b, &touch->axis, &patch);
    const float tolerance = AXIS_BIAS * gather->size;
    if (least > gather->search.margin || (is_own && touch->kind == TOUCH_PASSING && least < -tolerance))
        return;
    if (is_own && touch->kind <= TOUCH_INNER && least <= touch->axis.gap + tolerance)
        add_shelter(gather, &touch->axis);
    patch.feature_a = touch->feature_a;
    patch.feature_b = touch->feature_b;
    add_patch(gather, &patch, least);
}

static void settle_touches(Gather *gather)
{
    for (uint32_t i = 0; i < gather->touch_count; i++)
        settle_touch(gather, i);
    gather->touch_count = 0;
}

// Deepest first, with the larger geometry's faces and then the other's ahead of what is about as deep, and stand-in
// normals last.
static float rank_of(const Gather *gather, const Touch *touch)
{
    const Axis *axis = &touch->axis;
    if (touch->kind != TOUCH_TRUE)
        return gather->search.margin + gather->size + fabsf(axis->gap);
    const bool on_a = is_along_face(&touch->a, axis->face_a, axis->normal);
    const bool on_b = is_along_face(&touch->b, axis->face_b, vec_negate(axis->normal));
    const bool on_larger = gather->a_is_larger ? on_a : on_b;
    return axis->gap - (on_larger ? 1 : on_a || on_b ? 0.5f : 0) * AXIS_BIAS * gather->size;
}

// A is a triangle, and B is no plane.
static TouchKind surface_touch(Gather *gather, const Piece *a, const Piece *b, Axis *axis)
{
    gather->has_triangle_pairs |= b->triangle != NULL;
    return b->triangle ? triangle_pair_touch(a, b, gather->search.margin, axis, &gather->clearance)
                       : triangle_touch(a, &b->convex, gather->search.margin, axis, &gather->clearance);
}

static TouchKind find_touch(Gather *gather, const Piece *a, const Piece *b, Axis *axis)
{
    if ((!a->triangle && !b->triangle) || a->convex.kind == CONVEX_PLANE || b->convex.kind == CONVEX_PLANE) {
        uint32_t cache = 0;
        *axis = convex_axis(&a->convex, &b->convex, gather->search.margin, &cache);
        return axis->gap <= gather->search.margin ? TOUCH_TRUE : TOUCH_NONE;
    }
    if (!b->triangle || (a->triangle && a->member->geometry->outer_radius >= b->member->geometry->outer_radius))
        return surface_touch(gather, a, b, axis);
    const TouchKind kind = surface_touch(gather, b, a, axis);
    if (kind != TOUCH_NONE)
        *axis = axis_flip(*axis);
    return kind;
}

static bool visit_pieces(void *context, const Piece *a, const Piece *b)
{
    Gather *gather = context;
    Touch *touch = &gather->touches[gather->touch_count];
    gather->test->pieces_tested++;
    gather->test->triangles_tested += a->triangle || b->triangle;
    touch->kind = find_touch(gather, a, b, &touch->axis);
    if (touch->kind == TOUCH_NONE)
        return true;
    touch->a = a->convex;
    touch->b = b->convex;
    touch->feature_a = piece_feature(a);
    touch->feature_b = piece_feature(b);

    const float rank = rank_of(gather, touch);
    uint32_t place = gather->touch_count;
    for (; place && gather->ranks[place - 1] > rank; place--) {
        gather->ranks[place] = gather->ranks[place - 1];
        gather->order[place] = gather->order[place - 1];
    }
    gather->ranks[place] = rank;
    gather->order[place] = (uint8_t)gather->touch_count++;
    if (gather->touch_count == MAX_TOUCHES)
        settle_touches(gather);
    return true;
}

// Triangles of an open mesh that have sunk right through a surface touch it from behind, and would hold the mesh there.
static bool holds_in_overlap(const Gather *gather, uint32_t index)
{
    const float gap = gather->groups[index].least_gap;
    for (uint32_t i = 0; i < gather->patch_count && gap >= 0 && gap < OPEN_OVERLAP * gather->size; i++)
        if (gather->groups[i].least_gap < 0 &&
            vec_dot(gather->patches[i].normal, gather->patches[index].normal) < -0.9f)
            return true;
    return false;
}

static void release_overlap(Gather *gather)
{
    for (uint32_t i = gather->patch_count; i--;) {
        if (holds_in_overlap(gather, i)) {
            gather->patches[i] = gather->patches[--gather->patch_count];
            gather->groups[i] = gather->groups[gather->patch_count];
        }
    }
}

// As convex_size(), for a geometry of any kind.
static float geometry_size(const Geometry *geometry)
{
    const float outer = geometry->outer_radius;
    return geometry->inner_radius > 0 ? min_float(outer, 3 * geometry->inner_radius) : 0.5f * outer;
}

uint32_t gather_patches(PairTest *test, Patch patches[MAX_PATCHES])
{
    Gather gather;
    gather.test = test;
    gather.search =
        (PieceSearch){&test->a, &test->b, SOLID_PARTS, test->margin, &gather.clearance, visit_pieces, &gather, NULL};
    gather.size = min_float(geometry_size(test->a.geometry), geometry_size(test->b.geometry));
    gather.clearance = HUGE_FLOAT;
    gather.a_is_larger = test->a.geometry->outer_radius >= test->b.geometry->outer_radius;
    gather.has_triangle_pairs = false;
    gather.touch_count = gather.shelter_count = gather.patch_count = 0;
    gather.patches = patches;
    piece_pairs_visit(&gather.search);
    settle_touches(&gather);
    if (gather.has_triangle_pairs)
        release_overlap(&gather);
    test->clearance = (Clearance){{0, 0, 0}, gather.clearance};
    return gather.patch_count;
}
