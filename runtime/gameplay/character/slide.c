#include "runtime/gameplay/character/slide.h"

#include "runtime/gameplay/character/survey.h"

static bool is_steep_slope(const Walker *walker, Vec3 normal)
{
    return normal.y >= UPRIGHT && !is_standable(walker, normal);
}

// `shift` is the move at whose end the touch was found. With `grip`, ground lifts the capsule straight up.
static bool add_touch(const Walker *walker, Planes *planes, const Touch *touch, Vec3 shift, bool grip)
{
    const Plane plane = grip && is_standable(walker, touch->normal)
                            ? (Plane){UP, shift.y - touch->gap / touch->normal.y}
                            : (Plane){touch->normal, with_slack(walker, vec_dot(touch->normal, shift) - touch->gap)};
    return planes_add(planes, plane, touch);
}

// Adds the plane of the deepest overlap and tries again, until there is none. A convex piece lies wholly behind its
// plane, so this takes about one round for each surface that is in the way.
static bool fit(Walker *walker, Vec3 from, Vec3 step, bool grip, Slide *slide)
{
    Planes *planes = &slide->planes;
    planes->count = 0;
    slide->end = from;
    Vec3 shift = step;
    for (;;) {
        const Touch touch = survey(walker, vec_add(from, shift), 0, leaving_from(walker, from)).nearest;
        if (!is_new_overlap(walker, planes, &touch))
            break;
        if (!add_touch(walker, planes, &touch, shift, grip) ||
            !planes_nearest(planes->planes, planes->count, step, &shift))
            return false;
        const float highest = max_float(step.y, 0);
        if (grip && is_steep_slope(walker, touch.normal) && shift.y > highest + walker->noise &&
            !(planes_add(planes, (Plane){vec_negate(UP), -highest}, &NO_TOUCH) &&
              planes_nearest(planes->planes, planes->count, step, &shift)))
            return false;
        if (vec_length(grip ? level_part(shift) : shift) > vec_length(step) + walker->skin ||
            shift.y > step.y + 2 * walker->stride)
            return false;
    }
    planes_keep_tight(planes, shift, walker->noise);
    slide->end = vec_add(from, shift);
    return true;
}

bool slide_stride(Walker *walker, Vec3 from, Vec3 step, Slide *slide)
{
    // The shorter a step, the truer its planes.
    for (int i = 0; i < 4; i++, step = vec_scale(step, 0.25f))
        if (fit(walker, from, step, false, slide))
            return true;
    slide->planes.count = 0;
    return false;
}

static bool stride_with_grip(Walker *walker, Vec3 step, Slide *slide)
{
    return fit(walker, walker->at, step, true, slide) || slide_stride(walker, walker->at, step, slide);
}

static void report_planes(Walker *walker, const Planes *planes)
{
    for (uint32_t i = 0; i < planes->count; i++)
        if (planes->touches[i].body != NONE)
            walker_report(walker, &planes->touches[i]);
}

void slide_by(Walker *walker, Vec3 shift)
{
    float left = vec_length(shift);
    const Vec3 direction = vec_scale(shift, inverse_or_zero(left));
    for (int i = 0; i < MAX_STRIDES && left > 0; i++) {
        const float length = min_float(left, walker->stride);
        Slide slide;
        if (!stride_with_grip(walker, vec_scale(direction, length), &slide))
            return;
        report_planes(walker, &slide.planes);
        walker->at = slide.end;
        left -= length;
    }
}

// What the touches leave of a velocity. A surface that moves away takes only what would catch up with it.
static Vec3 deflect(const Walker *walker, const Planes *touched, Vec3 velocity)
{
    Plane planes[MAX_PLANES], banks[MAX_PLANES];
    uint32_t count = 0, bank_count = 0;
    for (uint32_t i = 0; i < touched->count; i++) {
        const Touch *touch = &touched->touches[i];
        if (touch->body == NONE)
            continue;
        const Vec3 retreat = walker_velocity_of(walker, touch->body, touch->point), normal = touched->planes[i].normal;
        planes[count++] = (Plane){normal, min_float(vec_dot(retreat, normal), 0)};
        if (is_steep_slope(walker, normal)) {
            const Vec3 outward = level_direction(normal);
            banks[bank_count++] = (Plane){outward, min_float(vec_dot(retreat, outward), 0)};
        }
    }
    const bool free =
        planes_nearest(banks, bank_count, velocity, &velocity) && planes_nearest(planes, count, velocity, &velocity);
    return free ? velocity : vec_splat(0);
}

Vec3 fly(Walker *walker, Vec3 travel, Vec3 velocity, float dt)
{
    for (int i = 0; i < MAX_STRIDES && dt > 0 && !vec_is_zero(travel); i++) {
        const float speed = vec_length(travel), time = speed * dt > walker->stride ? walker->stride / speed : dt;
        const Vec3 step = vec_scale(travel, time);
        Slide slide;
        if (!stride_with_grip(walker, step, &slide))
            return vec_splat(0);
        walker->at = slide.end;
        report_planes(walker, &slide.planes);
        travel = deflect(walker, &slide.planes, travel);
        velocity = deflect(walker, &slide.planes, velocity);
        dt -= time;
    }
    return velocity;
}
