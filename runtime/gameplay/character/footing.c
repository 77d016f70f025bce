// Hollows and steps are found by sending the capsule itself ahead, so details that it cannot reach count for nothing.
#include "runtime/gameplay/character/footing.h"

#include "runtime/gameplay/character/slide.h"

#define MAX_DESCENTS 64
#define MAX_PROBES 64
#define HEAD_ON 0.97f // the cosine within which two surfaces face the same way

bool lower_onto_landing(Walker *walker, Survey *rest, float distance)
{
    for (int i = 0; i < MAX_DESCENTS; i++) {
        const Touch *landing = &rest->landing;
        const bool found = landing->body != NONE;
        if (found && landing->gap <= walker->noise &&
            (landing->gap >= -walker->noise || !is_standable(walker, landing->normal)))
            return true;
        // A piece lies behind its plane, and those that were not seen lie beyond the margin.
        const float to_plane = found ? landing->gap / landing->normal.y : HUGE_FLOAT;
        const float descent = min_float(to_plane, rest->margin);
        if (descent > distance)
            return false;
        distance -= descent;
        const float ahead = min_float(min_float(to_plane - descent, distance), walker->stride);
        *rest = survey(walker, raised(rest->at, -descent), ahead + walker->skin, rest->leaving);
    }
    return false;
}

// Whether the planes that stopped a capsule on its way down hold it.
static bool find_ground(const Walker *walker, const Slide *slide, Footing *ground)
{
    const Planes *planes = &slide->planes;
    if (!planes->count)
        return false;
    Plane cone[MAX_PLANES];
    const Touch *flattest = &planes->touches[0];
    for (uint32_t i = 0; i < planes->count; i++) {
        cone[i] = (Plane){planes->planes[i].normal, 0};
        flattest = planes->touches[i].normal.y > flattest->normal.y ? &planes->touches[i] : flattest;
    }
    *ground = (Footing){CAIRN_FOOTING_GROUND, slide->end, flattest->normal, *flattest, false, false};
    if (is_standable(walker, flattest->normal))
        return true;
    // What is left of a unit fall is the way that it would slide, and the rest is the push of the planes.
    Vec3 slip = vec_splat(0);
    planes_nearest(cone, planes->count, vec_negate(UP), &slip);
    ground->normal = vec_normalize_or(vec_add(slip, UP), vec_splat(0));
    ground->in_hollow = true;
    return is_standable(walker, ground->normal);
}

bool find_floor(Walker *walker, Vec3 from, Footing *floor)
{
    const float lowest = from.y - longest_drop(walker);
    Slide slide = {.end = from};
    for (int i = 0; i < MAX_PROBES && slide.end.y >= lowest; i++) {
        if (!slide_stride(walker, slide.end, vec_scale(UP, -walker->stride), &slide))
            return false;
        if (find_ground(walker, &slide, floor))
            return true;
    }
    return false;
}

static bool faces_higher_wall(const Planes *planes, Vec3 facing, float highest)
{
    for (uint32_t i = 0; i < planes->count; i++)
        if (planes->touches[i].point.y > highest &&
            vec_dot(level_direction(planes->touches[i].normal), facing) > HEAD_ON)
            return true;
    return false;
}

// Pushes the capsule up and against the riser until it can be set down on ground that is no higher than `highest`,
// and no lower than the riser.
static bool find_tread(Walker *walker, Vec3 from, const Touch *riser, float highest, Touch *tread)
{
    const Vec3 facing = level_direction(riser->normal);
    const float lowest = riser->point.y - 0.25f * walker->stride;
    const float reach = 0.4f * walker->stride;
    const Vec3 step = vec_scale(vec_sub(UP, facing), reach);
    Slide slide = {.end = from};
    for (int i = 0; i < MAX_PROBES && slide.end.y - walker->foot - walker->skin <= highest; i++) {
        const Vec3 before = slide.end;
        if (!slide_stride(walker, before, step, &slide))
            return false;
        Survey rest = survey(walker, slide.end, 2 * reach, LEAVING_NOTHING);
        if (lower_onto_landing(walker, &rest, min_float(slide.end.y - from.y, 2 * reach) + walker->skin) &&
            rest.at.y > from.y - walker->skin && vec_dot(vec_sub(rest.at, from), facing) < -walker->slack &&
            is_standable(walker, rest.landing.normal) && rest.landing.point.y >= lowest) {
            *tread = rest.landing;
            return true;
        }
        if (faces_higher_wall(&slide.planes, facing, highest) ||
            vec_dot(vec_sub(slide.end, before), step) < 0.01f * square(reach))
            return false;
    }
    return false;
}

bool is_known_step(const Walker *walker, const Touch *riser)
{
    return vec_dot(level_direction(riser->normal), walker->stair.facing) > HEAD_ON &&
           riser->point.y <= walker->stair.tread.point.y + 0.25f * walker->stride;
}

// m by which the floor rises between where it is touched and the riser.
static float rise_toward(const Footing *floor, Vec3 normal, const Touch *riser)
{
    return max_float(-vec_dot(level_part(vec_sub(riser->point, floor->touch.point)), normal) / normal.y, 0);
}

static bool measure_step(Walker *walker, Vec3 from, const Touch *riser, const Footing *floor, float held)
{
    const float base = floor->touch.point.y, margin = 0.25f * walker->stride;
    const float climb = walker->character->step_height + 0.1f * walker->skin;
    const float highest = base + rise_toward(floor, floor->normal, riser) + longest_drop(walker);
    Touch tread;
    if (riser->point.y > highest || !find_tread(walker, from, riser, highest, &tread))
        return false;
    // It may go down more than it climbs, and a step that only just passed must not fail half way up.
    const float most = fabsf(tread.point.y - held) <= margin ? longest_drop(walker) : climb;
    float rise = tread.point.y - base;
    if (rise > most && !floor->in_hollow)
        rise -= rise_toward(floor, ground_normal_at(walker, &floor->touch), riser);
    if (rise > most)
        return false;
    walker->stair = (Stair){level_direction(riser->normal), tread};
    return true;
}

static bool is_known_wall(const Walker *walker, const Touch *touch)
{
    for (uint32_t i = 0; i < min_u32(walker->wall_count, KNOWN_WALLS); i++) {
        const Touch *wall = &walker->walls[i];
        // A small change of place can turn a slope into a step, but not an upright wall.
        const Vec3 apart = vec_sub(wall->point, touch->point);
        const bool near = wall->normal.y < UPRIGHT && touch->normal.y < UPRIGHT
                              ? vec_length(level_part(apart)) < walker->stride
                              : vec_length(apart) < walker->skin && vec_dot(wall->normal, touch->normal) > 0.9995f;
        if (wall->body == touch->body && vec_dot(wall->normal, touch->normal) > HEAD_ON && near)
            return true;
    }
    return false;
}

bool find_step(Walker *walker, Vec3 from, const Touch *riser, const Footing *floor, float held)
{
    if (is_known_wall(walker, riser))
        return false;
    if (measure_step(walker, from, riser, floor, held))
        return true;
    walker->walls[walker->wall_count++ % KNOWN_WALLS] = *riser;
    return false;
}

Footing footing_of(Walker *walker, const Survey *rest, float held)
{
    const Touch *landing = &rest->landing;
    Footing footing = {CAIRN_FOOTING_GROUND, rest->at, landing->normal, *landing, false, false}, floor;
    if (is_standable(walker, landing->normal))
        return footing;
    Slide slide;
    if (slide_stride(walker, rest->at, vec_scale(UP, -0.5f * walker->skin), &slide) &&
        find_ground(walker, &slide, &floor)) {
        floor.at = rest->at;
        return floor;
    }
    // Even a known step is measured afresh, so that the next move cannot judge this place differently.
    if (!find_floor(walker, rest->at, &floor) || !find_step(walker, rest->at, landing, &floor, held)) {
        footing.kind = CAIRN_FOOTING_STEEP;
        return footing;
    }
    return (Footing){CAIRN_FOOTING_GROUND, rest->at, UP, walker->stair.tread, false, true};
}
