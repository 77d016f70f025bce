#include "runtime/gameplay/character/recover.h"

#include "physics/tuning.h"
#include "runtime/gameplay/character/filter.h"
#include "runtime/gameplay/character/ram.h"
#include "runtime/gameplay/character/slide.h"
#include "runtime/gameplay/character/survey.h"

#define MAX_LOOKS 64 // along a way out

static bool needs_push(const Walker *walker, const Touch *touch)
{
    return touch->gap < -walker->slack - 2 * walker->noise;
}

static Touch deepest_overlap(Walker *walker, uint32_t roles)
{
    const uint32_t before = walker->roles;
    walker->roles = roles;
    const Touch touch = survey(walker, walker->at, 0, LEAVING_NOTHING).nearest;
    walker->roles = before;
    return needs_push(walker, &touch) ? touch : NO_TOUCH;
}

static bool put_up_with(Walker *walker, const Touch *touch)
{
    if (walker->overlap_count == MAX_OVERLAPS)
        return false;
    // The level, or a vehicle that it rides in, must go on holding it up.
    const bool holds_it = role_of(walker->world, touch->body) == ROLE_STATIC ||
                          (walker->character->footing == CAIRN_FOOTING_GROUND &&
                           touch->body == walker->character->ground.index && !is_standable(walker, touch->normal));
    walker->overlaps[walker->overlap_count++] = (Overlap){*touch, walker->at, is_deep(walker, touch) && !holds_it};
    walker_report(walker, touch);
    return true;
}

static void note_crush(Walker *walker, const Touch *touch)
{
    if (walker->character->crushed)
        return;
    walker->character->crushed = true;
    walker->character->crush = walker_describe(walker, touch);
}

// The first overlap on a way out, or at its end. `*shift` is cut to where that was found.
static Touch look_along(Walker *walker, const Planes *planes, uint32_t ram, Vec3 *shift)
{
    const Vec3 way = *shift;
    const uint32_t looks = (uint32_t)min_float(vec_length(way) / walker->stride, MAX_LOOKS) + 1;
    for (uint32_t i = 1; i <= looks; i++) {
        *shift = vec_scale(way, (float)i / (float)looks);
        walker->passed = i < looks ? ram : NONE;
        const Leaving leaving = i < looks ? (Leaving){walker->at, -HUGE_FLOAT} : LEAVING_NOTHING;
        const Touch touch = survey(walker, vec_add(walker->at, *shift), 0, leaving).nearest;
        walker->passed = NONE;
        if (is_new_overlap(walker, planes, &touch))
            return touch;
    }
    return NO_TOUCH;
}

// Takes the shortest way out of an overlap, if that is short enough. `planes` gets those that it came upon.
static bool escape(Walker *walker, Touch touch, uint32_t ram, float farthest, Planes *planes)
{
    Vec3 shift = vec_splat(0);
    planes->count = 0;
    while (touch.body != NONE) {
        touch.gap -= vec_dot(touch.normal, shift);
        if (!planes_add(planes, (Plane){touch.normal, with_slack(walker, -touch.gap)}, &touch) ||
            !planes_nearest(planes->planes, planes->count, vec_splat(0), &shift) || vec_length(shift) > farthest)
            return false;
        touch = look_along(walker, planes, ram, &shift);
    }
    for (uint32_t i = 0; i < planes->count; i++)
        walker_report(walker, &planes->touches[i]);
    walker->at = vec_add(walker->at, shift);
    return true;
}

// Goes on the way that a crusher was pushing it, if there is room now. How far that is shows only by trying.
static bool get_ahead_of(Walker *walker, Touch crusher)
{
    const uint32_t before = walker->roles;
    walker->roles = ROLE_STATIC | ROLE_KINEMATIC;
    const uint32_t tries = (uint32_t)min_float(2 * walker->half.y / walker->stride, MAX_LOOKS) + 1;
    bool free = false, blocked = false;
    for (uint32_t i = 0; i < tries && !free && !blocked; i++) {
        Planes planes;
        free = escape(walker, crusher, crusher.body, -CHARACTER_SQUEEZE_OUT * crusher.gap, &planes);
        for (uint32_t k = 0; k < planes.count; k++)
            blocked |= planes.touches[k].body != crusher.body;
        crusher.gap -= walker->stride;
    }
    walker->roles = before;
    return free;
}

// Once a crusher is well inside, the shortest way out may lead through it. So it keeps the direction that it had.
static void stay_crushed(Walker *walker, const cairn_touch *before)
{
    const Vec3 normal = to_walker(walker, vec_from_api(before->normal));
    for (;;) {
        Touch touch = deepest_overlap(walker, ROLE_KINEMATIC);
        if (touch.body == NONE)
            return;
        const bool same = touch.body == before->body.index;
        if (same && vec_dot(touch.normal, normal) < 0.5f)
            touch.gap = min_float(touch.gap, -2 * (walker->stride + walker->skin));
        touch.normal = same ? vec_normalize_or(normal, touch.normal) : touch.normal;
        if (!is_deep(walker, &touch) || (same && get_ahead_of(walker, touch)) || !put_up_with(walker, &touch))
            return;
        note_crush(walker, &touch);
    }
}

// Of the overlaps that leave no way out, the one to blame: what moves before what does not, a ceiling before a floor.
static const Touch *find_crusher(const Walker *walker, const Planes *planes)
{
    const Touch *crusher = &planes->touches[0];
    float most = -HUGE_FLOAT;
    for (uint32_t i = 0; i < planes->count; i++) {
        const Touch *touch = &planes->touches[i];
        const bool closes = vec_dot(walker_velocity_of(walker, touch->body, touch->point), touch->normal) > 0;
        const float blame =
            (closes ? 8.0f : 0) + (role_of(walker->world, touch->body) == ROLE_KINEMATIC ? 4.0f : 0) - touch->normal.y;
        if (needs_push(walker, touch) && blame > most)
            crusher = touch, most = blame;
    }
    return crusher;
}

// After the walker has moved from `before`.
static void update_overlap(Walker *walker, Overlap *overlap, Vec3 before)
{
    Touch *touch = &overlap->touch;
    touch->gap = min_float(touch->gap + vec_dot(vec_sub(walker->at, before), touch->normal), 0);
    overlap->at = walker->at;
    overlap->whole &= is_deep(walker, touch);
}

// Backs straight away from the last overlap, up to the first of the planes that is behind it.
static void back_away(Walker *walker, const Planes *planes)
{
    Overlap *overlap = &walker->overlaps[walker->overlap_count - 1];
    float room = -overlap->touch.gap;
    for (uint32_t i = 0; i < planes->count; i++) {
        const float closing = -vec_dot(planes->planes[i].normal, overlap->touch.normal);
        if (closing > 0)
            room = min_float(room, -planes->planes[i].offset / closing);
    }
    const Vec3 before = walker->at;
    if (room > walker->noise)
        slide_by(walker, vec_scale(overlap->touch.normal, room));
    update_overlap(walker, overlap, before);
}

static void leave_the_unyielding(Walker *walker, Touch ram)
{
    for (Planes planes;;) {
        const Touch first = ram.body != NONE ? ram : deepest_overlap(walker, walker->roles);
        if (first.body == NONE)
            return;
        // The level does not close in, so the character was put there, and any way out is welcome.
        const bool misplaced = role_of(walker->world, first.body) == ROLE_STATIC;
        const float farthest =
            -CHARACTER_SQUEEZE_OUT * first.gap + (misplaced ? 2 * walker->half.x : 4 * walker->slack);
        if (escape(walker, first, ram.body, farthest, &planes) ||
            !put_up_with(walker, ram.body != NONE ? &ram : find_crusher(walker, &planes)))
            return;
        back_away(walker, &planes);
        const Touch *crusher = &walker->overlaps[walker->overlap_count - 1].touch;
        if (crusher->gap < -walker->skin)
            note_crush(walker, crusher);
        ram = NO_TOUCH;
    }
}

static float mass_of(const Walker *walker, const Touch *touch)
{
    return inverse_or_zero(walker->world->simulation.bodies.dynamics[touch->body].inverse_mass);
}

// m that it gives way to a dynamic body or another character: by their masses, and not to what only rests on it.
static float way_to_give(const Walker *walker, const Touch *touch)
{
    const float mass = mass_of(walker, touch);
    if (mass == 0 || is_standable(walker, touch->normal))
        return -touch->gap;
    const float resting = walker->body == NONE ? 0 : walker->skin + walker->world->settings.contact_slop;
    return max_float(-touch->gap - walker->skin - resting, 0) * mass / (mass + walker->character->mass);
}

// Whether the capsule has no room to back away from a touch, of which it has `given` m.
static bool is_pinned(Walker *walker, const Touch *touch, float given)
{
    Slide slide;
    slide_stride(walker, walker->at, vec_scale(touch->normal, walker->skin), &slide);
    return touch->gap + given < -0.5f * walker->skin &&
           vec_dot(vec_sub(slide.end, walker->at), touch->normal) < walker->skin / square(CHARACTER_SQUEEZE_OUT);
}

static void give_way(Walker *walker)
{
    const uint32_t first = walker->overlap_count;
    Vec3 shift = vec_splat(0);
    for (;;) {
        const Touch touch = deepest_overlap(walker, ROLE_DYNAMIC | ROLE_CHARACTER);
        if (touch.body == NONE || !put_up_with(walker, &touch))
            break;
        shift = vec_add_scaled(shift, touch.normal,
                               max_float(way_to_give(walker, &touch) - vec_dot(shift, touch.normal), 0));
    }
    const Vec3 before = walker->at;
    slide_by(walker, shift);
    for (uint32_t i = first; i < walker->overlap_count; i++) {
        Overlap *overlap = &walker->overlaps[i];
        const Touch *touch = &overlap->touch;
        const float given = vec_dot(vec_sub(walker->at, before), touch->normal);
        if (role_of(walker->world, touch->body) == ROLE_DYNAMIC && mass_of(walker, touch) > walker->character->mass &&
            is_pinned(walker, touch, given))
            note_crush(walker, touch);
        update_overlap(walker, overlap, before);
    }
}

void recover(Walker *walker, Vec3 carried)
{
    cairn_character *character = walker->character;
    const cairn_touch before = character->crush;
    const bool was_crushed = character->crushed;
    character->crushed = false;
    character->crush = (cairn_touch){0};
    if (was_crushed)
        stay_crushed(walker, &before);
    const Touch ram = character->crushed ? NO_TOUCH : find_ram(walker, carried);
    if (ram.body == NONE && deepest_overlap(walker, ROLE_ANY).body == NONE)
        return;
    walker->roles = ROLE_STATIC | ROLE_KINEMATIC;
    leave_the_unyielding(walker, ram);
    walker->roles = ROLE_ANY;
    give_way(walker);
}

bool find_room_for(const cairn_world *world, const cairn_character *character, cairn_shape shape, Position *center)
{
    cairn_character trial = *character;
    Walker walker;
    walker_begin(&walker, world, &trial, character->shape);
    const Vec3 old_half = walker.half;
    const float old_foot = walker.foot;
    walker_begin(&walker, world, &trial, shape);
    walker.at = vec_scale(UP, walker.foot - old_foot);
    walker.velocity = to_walker(&walker, vec_from_api(character->velocity));
    // A wider shape may edge away from a wall, by as much as it has grown. One that fits inside the old always has
    // room.
    const float growth = max_float(walker.half.x - old_half.x, 0);
    const bool shrinks = walker.half.x == old_half.x && walker.half.y <= old_half.y && !walker.tapered;
    Planes planes;
    const bool fits =
        shrinks || escape(&walker, deepest_overlap(&walker, ROLE_ANY), NONE, 2 * growth + walker.skin, &planes);
    *center = walker_place(&walker, walker.at);
    return fits;
}
