// Turns the touches of many pairs of pieces into a few patches.
//
// The plane of a touch is a shelter: while its patch holds, nothing behind the plane can be reached. So a pair that is
// no closer along a deeper touch's normal takes that normal in place of its own. This hides the seams between flush
// parts, and those between triangles that do not share their vertices.
#include "physics/collision/contact/touches.h"

#include "physics/collision/contact/manifold.h"
#include "physics/collision/contact/turns.h"

#include <string.h>

static bool same_material(const Material *a, const Material *b)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a difference in the sign of zero only costs a patch
    return a == b || (a && b && !memcmp(a, b, sizeof *a));
}

// The patch to merge into, or NONE for a new one.
static uint32_t find_group(const Touches *touches, Vec3 normal, Materials wanted)
{
    uint32_t best = NONE;
    float best_likeness = touches->patch_count < MAX_PATCHES ? MERGE_COSINE : -HUGE_FLOAT;
    for (uint32_t i = 0; i < touches->patch_count; i++) {
        const Group *group = &touches->groups[i];
        const bool alike = same_material(group->materials.a, wanted.a) && same_material(group->materials.b, wanted.b);
        const float likeness = vec_dot(normal, touches->patches[i].normal) - (alike ? 0 : 0.01f);
        if (likeness > best_likeness) {
            best_likeness = likeness;
            best = i;
        }
    }
    return best;
}

static void add_points(Group *group, const Patch *patch)
{
    for (uint32_t i = 0; i < patch->count; i++)
        group->spots[group->spot_count++] = (Spot){patch->points[i], patch->separations[i], patch->ids[i]};
}

// The choice among the points is put off for as long as there is room for them.
static void merge_points(Group *group, Patch *patch, const Patch *more, float size)
{
    if (group->spot_count + more->count > GROUP_SPOTS) {
        choose_spots(group->spots, group->spot_count, size, PIECES_TILT, patch);
        group->spot_count = 0;
    }
    if (!group->spot_count)
        add_points(group, patch);
    add_points(group, more);
}

// A corner of B keeps its id as it slides from one piece of A to the next.
static void tag_points(Patch *patch)
{
    const uint32_t of_b = (patch->feature_b.part + 1) * 0x9E3779B1U + (patch->feature_b.triangle + 1) * 0x85EBCA77U;
    const uint32_t of_a = (patch->feature_a.part + 1) * 0xC2B2AE3DU + (patch->feature_a.triangle + 1) * 0x27D4EB2FU;
    for (uint32_t i = 0; i < patch->count; i++)
        patch->ids[i] ^= (of_b + ((patch->ids[i] & ~ID_SPARE) < ID_OF_A ? 0 : of_a)) << 10 & ~ID_SPARE;
}

static void add_patch(Touches *touches, Patch *patch, float least_gap)
{
    const Materials wanted = {geometry_material(touches->test->a.geometry, patch->feature_a, NULL),
                              geometry_material(touches->test->b.geometry, patch->feature_b, NULL)};
    tag_points(patch);
    const uint32_t index = find_group(touches, patch->normal, wanted);
    Group *group = &touches->groups[index == NONE ? touches->patch_count : index];
    if (index == NONE) {
        group->materials = wanted;
        group->least_gap = least_gap;
        group->spot_count = 0;
        touches->patches[touches->patch_count++] = *patch;
        return;
    }
    Patch *merged = &touches->patches[index];
    if (least_gap < group->least_gap - AXIS_BIAS * touches->size) {
        group->materials = wanted;
        group->least_gap = least_gap;
        merged->normal = patch->normal;
        merged->feature_a = patch->feature_a;
        merged->feature_b = patch->feature_b;
    }
    merge_points(group, merged, patch, touches->size);
}

// Whether it stands for a cluster of triangles, which cannot be clipped again.
static bool is_on_surface(const Touch *touch)
{
    return touch->patch.count && (touch->a.kind == CONVEX_TRIANGLE || touch->b.kind == CONVEX_TRIANGLE);
}

// Clipping again along such a normal would gain nothing.
static bool is_alike(const Touch *touch, Vec3 normal)
{
    return is_on_surface(touch) ? vec_dot(touch->axis.normal, normal) > MERGE_COSINE
                                : same_direction(touch->axis.normal, normal);
}

// The gap along another normal. A patch may reach over more triangles than the one that stands for it.
static float gap_behind(const Touch *touch, Vec3 normal)
{
    const Patch *patch = &touch->patch;
    float gap = gap_along(&touch->a, &touch->b, normal);
    if (!is_on_surface(touch))
        return gap;
    const bool on_a = touch->a.kind == CONVEX_TRIANGLE;
    const float level = on_a ? -convex_extent(&touch->b, vec_negate(normal)) : convex_extent(&touch->a, normal);
    for (uint32_t i = 0; i < patch->count; i++) {
        const Vec3 point = vec_add_scaled(patch->points[i], patch->normal, on_a ? -patch->separations[i] : 0);
        gap = min_float(gap, on_a ? level - vec_dot(normal, point) : vec_dot(normal, point) - level);
    }
    return gap;
}

// Points that were clipped along nearly this normal still hold.
static void turn_touch(Touch *touch, Vec3 normal, float gap)
{
    if (!is_on_surface(touch) || vec_dot(touch->axis.normal, normal) < ALONG_COSINE)
        touch->patch.count = 0;
    touch->patch.normal = normal;
    touch->axis = axis_along(normal, gap);
}

// Turns the touch to the normal of the first shelter that covers it.
static bool take_shelter(const Touches *touches, Touch *touch)
{
    for (uint32_t i = 0; i < touches->shelter_count; i++) {
        const Shelter *shelter = &touches->shelters[i];
        if (is_alike(touch, shelter->normal))
            return false;
        const float gap = gap_behind(touch, shelter->normal);
        if (gap >= shelter->gap - AXIS_BIAS * touches->size) {
            turn_touch(touch, shelter->normal, gap);
            return true;
        }
    }
    return false;
}

// Among touches that are about equally deep, order says little. So one also yields to a later one that covers it,
// unless it covers that one as well. So does an overlap with a surface, whose inner faces can seem the deepest.
static bool yield_to_later(Touches *touches, uint32_t place)
{
    Touch *touch = &touches->items[touches->order[place]];
    const float tolerance = AXIS_BIAS * touches->size;
    const bool is_in_doubt = is_on_surface(touch) && touch->axis.gap < -tolerance;
    const float last_rank = is_in_doubt ? HUGE_FLOAT : touches->ranks[place] + 3 * tolerance;
    for (uint32_t i = place + 1; i < touches->count && touches->ranks[i] <= last_rank; i++) {
        const Touch *later = &touches->items[touches->order[i]];
        const bool holds = later->kind == TOUCH_TRUE ||
                           (later->patch.count && patch_separation(&later->patch) <= later->axis.gap + tolerance);
        if (!holds || later->axis.gap > max_float(touch->axis.gap, 0) + 4 * tolerance ||
            is_alike(touch, later->axis.normal))
            continue;
        const float gap = gap_behind(touch, later->axis.normal);
        if (gap >= later->axis.gap - tolerance && gap_behind(later, touch->axis.normal) < touch->axis.gap - tolerance) {
            turn_touch(touch, later->axis.normal, gap);
            return true;
        }
    }
    return false;
}

static void add_shelter(Touches *touches, const Axis *axis)
{
    for (uint32_t i = 0; i < touches->shelter_count; i++) {
        Shelter *shelter = &touches->shelters[i];
        if (same_direction(shelter->normal, axis->normal)) {
            shelter->gap = min_float(shelter->gap, axis->gap);
            return;
        }
    }
    if (touches->shelter_count < MAX_SHELTERS)
        touches->shelters[touches->shelter_count++] = (Shelter){axis->normal, axis->gap};
}

// Returns the least gap of its points.
static float clip_touch(Touch *touch, bool is_own)
{
    if (touch->patch.count)
        return patch_separation(&touch->patch);
    // What a triangle only grazes is left to its neighbours.
    const bool must_touch = is_own && touch->a.kind != CONVEX_TRIANGLE && touch->b.kind != CONVEX_TRIANGLE;
    return must_touch ? touch_pieces(&touch->a, &touch->b, &touch->axis, &touch->patch)
                      : clip_pieces(&touch->a, &touch->b, &touch->axis, &touch->patch);
}

static void settle_touch(Touches *touches, uint32_t place)
{
    Touch *touch = &touches->items[touches->order[place]];
    touches->clearance = min_float(touches->clearance, touch->axis.gap);
    const bool is_own = !take_shelter(touches, touch) && !yield_to_later(touches, place);
    const bool is_exact = is_on_surface(touch) && touch->kind == TOUCH_TRUE;
    const float least = clip_touch(touch, is_own);
    const float tolerance = AXIS_BIAS * touches->size;
    if (least > touch->margin || (is_own && touch->kind == TOUCH_PASSING && least < -tolerance))
        return;
    if (is_own && (is_exact || (touch->kind <= TOUCH_INNER && least <= touch->axis.gap + tolerance)))
        add_shelter(touches, &touch->axis);
    add_patch(touches, &touch->patch, least);
}

static void settle_touches(Touches *touches)
{
    for (uint32_t i = 0; i < touches->count; i++)
        settle_touch(touches, i);
    touches->count = 0;
}

// Deepest first, with the larger geometry's faces and then the other's ahead of what is about as deep, and stand-in
// normals last.
static float rank_of(const Touches *touches, const Touch *touch)
{
    const Axis *axis = &touch->axis;
    if (touch->kind != TOUCH_TRUE)
        return touches->test->margin + touches->size + fabsf(axis->gap);
    const bool on_a = is_along_face(&touch->a, axis->face_a, axis->normal);
    const bool on_b = is_along_face(&touch->b, axis->face_b, vec_negate(axis->normal));
    const bool on_larger = touches->a_is_larger ? on_a : on_b;
    return axis->gap - (on_larger ? 1 : on_a || on_b ? 0.5f : 0) * AXIS_BIAS * touches->size;
}

void touches_commit(Touches *touches)
{
    if (touches->slice) {
        slice_add_touch(touches->slice, touches_next(touches));
        return;
    }
    const float rank = rank_of(touches, touches_next(touches));
    uint32_t place = touches->count;
    for (; place && touches->ranks[place - 1] > rank; place--) {
        touches->ranks[place] = touches->ranks[place - 1];
        touches->order[place] = touches->order[place - 1];
    }
    touches->ranks[place] = rank;
    touches->order[place] = (uint8_t)touches->count++;
    if (touches->count == MAX_TOUCHES)
        settle_touches(touches);
}

// Triangles of an open mesh that have sunk right through a surface touch it from behind, and would hold the mesh there.
static bool holds_in_overlap(const Touches *touches, uint32_t index)
{
    const float gap = touches->groups[index].least_gap;
    for (uint32_t i = 0; i < touches->patch_count && gap >= 0 && gap < OPEN_OVERLAP * touches->size; i++)
        if (touches->groups[i].least_gap < 0 &&
            vec_dot(touches->patches[i].normal, touches->patches[index].normal) < -0.9f)
            return true;
    return false;
}

static void release_overlap(Touches *touches)
{
    for (uint32_t i = touches->patch_count; i--;) {
        if (holds_in_overlap(touches, i)) {
            touches->patches[i] = touches->patches[--touches->patch_count];
            touches->groups[i] = touches->groups[touches->patch_count];
        }
    }
}

// As convex_size(), for a geometry of any kind.
static float geometry_size(const Geometry *geometry)
{
    const float outer = geometry->outer_radius;
    return geometry->inner_radius > 0 ? min_float(outer, 3 * geometry->inner_radius) : 0.5f * outer;
}

void touches_begin(Touches *touches, PairTest *test, Patch patches[MAX_PATCHES])
{
    touches->test = test;
    touches->slice = NULL;
    touches->kernels = test->kernels ? test->kernels : &collide_kernels_scalar;
    touches->size = min_float(geometry_size(test->a.geometry), geometry_size(test->b.geometry));
    touches->clearance = HUGE_FLOAT;
    touches->a_is_larger = test->a.geometry->outer_radius >= test->b.geometry->outer_radius;
    touches->has_triangle_pairs = false;
    touches->count = touches->shelter_count = touches->patch_count = 0;
    touches->patches = patches;
}

uint32_t touches_finish(Touches *touches)
{
    settle_touches(touches);
    for (uint32_t i = 0; i < touches->patch_count; i++)
        if (touches->groups[i].spot_count)
            choose_spots(touches->groups[i].spots, touches->groups[i].spot_count, touches->size, PIECES_TILT,
                         &touches->patches[i]);
    if (touches->has_triangle_pairs)
        release_overlap(touches);
    touches->test->clearance = (Clearance){{0, 0, 0}, touches->clearance};
    return touches->patch_count;
}
