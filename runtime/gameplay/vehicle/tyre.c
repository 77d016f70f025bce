// A tyre's force is in proportion to its load and its slip, up to a circle of friction, which shrinks past that peak.
// Slip is a share of the rolling speed, so at rest the tyre holds like a contact.
#include "runtime/gameplay/vehicle/tyre.h"

#define LEAST_PACE 0.5f   // m/s. Slower sliding counts as a share of this, so that a nudge does not cost the peak grip.
#define LEAST_GRIP 1e-12f // N s
#define CIRCLE_ITERATIONS 6

// The share of the peak grip that is left at this sliding velocity. Taken from the start of the step, it needs no
// solving.
static float grip_left(const cairn_wheel *wheel, float friction, float along, float across, float pace)
{
    const float sliding = sqrtf(square(along) + square(across));
    const float linear = sqrtf(square(along * wheel->slip_stiffness) + square(across * wheel->cornering_stiffness));
    if (linear <= friction * pace)
        return 1;
    const float past_peak = min_float(sliding * (1 / pace - friction / linear) / wheel->sliding_slip, 1);
    return 1 - (1 - wheel->sliding_grip) * square(past_peak) * (3 - 2 * past_peak);
}

void set_up_tyre(Corner *corner, const cairn_world *world, const Motion *chassis, const Hub *hub)
{
    const cairn_wheel *wheel = corner->wheel;
    const Touch *touch = &corner->touch;
    Vec3 ground = velocity_of_point(world, touch->body, position_add(chassis->center, corner->arm));
    if (!vec_is_zero(touch->belt))
        ground = vec_add(ground, quat_rotate(motion_of(world, touch->body, 0).rotation, touch->belt));
    const Vec3 along = vec_normalize_or(vec_cross(hub->axle, touch->normal), vec_perpendicular(touch->normal));
    const Vec3 across = vec_cross(touch->normal, along);
    set_axis(corner, AXIS_ALONG, chassis, along, ground);
    set_axis(corner, AXIS_ACROSS, chassis, across, ground);

    const Vec3 velocity = vec_sub(velocity_at(chassis->start, corner->arm), ground);
    const float speed = vec_dot(velocity, along), sideways = vec_dot(velocity, across);
    const float tread = wheel->spin * corner->radius;
    corner->rolling = fabsf(speed);
    corner->friction = wheel->grip * touch->friction;
    if (wheel->sliding_grip < 1) {
        const float pace = max_float(max_float(corner->rolling, fabsf(tread)), LEAST_PACE);
        corner->friction *= grip_left(wheel, corner->friction, tread - speed, sideways, pace);
    }
}

static float after_braking(float momentum, float brake)
{
    return momentum - clamp_float(momentum, -brake, brake);
}

// The tyre's impulse along the wheel if its grip had no limit, and the 1/kg that this impulse meets.
typedef struct Traction {
    float impulse, mobility;
} Traction;

ALWAYS_INLINE Traction traction_of(const Tread *tread, float shaft, float mobility)
{
    const float if_locked = -tread->speed / mobility;
    const float left = after_braking(tread->momentum + shaft - if_locked * tread->radius, tread->brake);
    if (left == 0 && tread->brake > 0)
        return (Traction){if_locked, mobility};
    // Written out again, since `if_locked` can dwarf the result.
    const float lever = tread->radius / tread->inertia, turning = mobility + tread->radius * lever;
    const float momentum = tread->momentum + shaft - (left > 0 ? tread->brake : -tread->brake);
    return (Traction){(momentum * lever - tread->speed) / turning, turning};
}

static Tread free_tread(const Corner *corner)
{
    return (Tread){corner->momentum, corner->brake, corner->inertia, corner->radius, 0, 1, 0};
}

ALWAYS_INLINE Tread gripping_tread(const Corner *corner, float sharing)
{
    const Axis *along = &corner->axes[AXIS_ALONG];
    Tread tread = free_tread(corner);
    tread.speed = axis_speed(corner, AXIS_ALONG) - sharing * along->mobility * along->impulse;
    tread.mobility =
        sharing * along->mobility + corner->rolling / (corner_load(corner) * corner->wheel->slip_stiffness);
    return tread;
}

Tread tread_of(const Corner *corner, float sharing)
{
    const float limit = corner->axis_count ? corner->friction * corner_load(corner) : 0;
    if (limit <= LEAST_GRIP)
        return free_tread(corner);
    Tread tread = gripping_tread(corner, sharing);
    tread.limit = sqrtf(max_float(square(limit) - square(corner->axes[AXIS_ACROSS].impulse), 0));
    return tread;
}

Turning tread_turning(const Tread *tread, float shaft_impulse)
{
    const float wanted = traction_of(tread, shaft_impulse, tread->mobility).impulse;
    const float traction = clamp_float(wanted, -tread->limit, tread->limit);
    const float momentum = tread->momentum + shaft_impulse - traction * tread->radius;
    if (fabsf(momentum) < tread->brake)
        return (Turning){0, 0};
    const float carried = fabsf(wanted) < tread->limit ? square(tread->radius) / tread->mobility : 0;
    return (Turning){after_braking(momentum, tread->brake) / tread->inertia, 1 / (tread->inertia + carried)};
}

// Sliding adds the same compliance both ways, so that friction opposes it. Newton's method finds the amount that brings
// the impulse onto the circle.
float solve_tyre(Corner *corner)
{
    const float load = corner_load(corner), limit = corner->friction * load;
    float along = 0, across = 0, size = 0;
    corner->skidding = false;
    if (limit > LEAST_GRIP) {
        const Tread tread = gripping_tread(corner, 1);
        const float drift = axis_free_speed(corner, AXIS_ACROSS);
        const float sideways = corner->axes[AXIS_ACROSS].mobility + corner->rolling / (load * corner->cornering);
        float sliding = 0;
        for (int i = 0; i < CIRCLE_ITERATIONS; i++) {
            const Traction traction = traction_of(&tread, corner->shaft, tread.mobility + sliding);
            along = traction.impulse;
            across = -drift / (sideways + sliding);
            size = sqrtf(square(along) + square(across));
            corner->skidding |= size > limit;
            if (!corner->skidding || fabsf(size - limit) <= 1e-3f * limit || size <= LEAST_GRIP)
                break;
            const float shrink =
                square(along / size) / traction.mobility + square(across / size) / (sideways + sliding);
            sliding = max_float(sliding + (size / limit - 1) / shrink, 0.1f * sliding);
        }
    }
    const float share = corner->skidding && size > LEAST_GRIP ? limit / size : 1;
    const float change = set_impulse(corner, AXIS_ACROSS, share * across);
    return max_float(set_impulse(corner, AXIS_ALONG, share * along), change);
}

void finish_tyre(Corner *corner, float dt)
{
    cairn_wheel *wheel = corner->wheel;
    const float traction = corner->axis_count ? corner->axes[AXIS_ALONG].impulse : 0;
    const float momentum = after_braking(corner->momentum + corner->shaft - traction * corner->radius, corner->brake);
    wheel->spin = clamp_float(momentum / corner->inertia, -CAIRN_MAX_SPEED, CAIRN_MAX_SPEED);
    const float angle = wheel->angle + wheel->spin * dt;
    wheel->angle = angle - 2 * PI * floorf(angle / (2 * PI) + 0.5f);
    wheel->shaft_torque = corner->shaft / dt;
    wheel->load = corner_load(corner) / dt;
    wheel->slip_ratio = wheel->slip_angle = 0;
    wheel->skidding = false;
    if (!corner->axis_count)
        return;
    const float speed = axis_speed(corner, AXIS_ALONG), tread = wheel->spin * corner->radius;
    const float pace = max_float(fabsf(speed), STIR_SPEED);
    wheel->slip_ratio = (tread - speed) / max_float(pace, fabsf(tread));
    wheel->slip_angle = arc_tangent(axis_speed(corner, AXIS_ACROSS), pace);
    wheel->skidding = corner->skidding;
}
