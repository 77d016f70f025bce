#include "runtime/gameplay/vehicle/balance.h"

#include "runtime/gameplay/vehicle/hub.h"

#define SLOWEST 2.0f // m/s: a slower vehicle cannot spin, and one that is parked needs all of its brakes

// Of a trailing tyre's grip, the most that the pedal takes. More stops sooner, and leaves less for holding a bend.
#define TRAILING_BRAKE 0.6f

// Times the shift of weight, by which the tyres' stiffness is shifted back. At 1 a braking vehicle would steer as a
// coasting one does, and more makes it understeer.
#define STIFFNESS_SHIFT 3.0f
#define MOST_SHIFT 0.7f // of a tyre's stiffness

// 1/m: the share of its load that a wheel has gained for each metre that it leads the centre of mass.
static float shift_of_weight(const Corner *corners, uint32_t count, Vec3 ahead)
{
    float moment = 0, spread = 0;
    for (const Corner *corner = corners; corner < corners + count; corner++) {
        const float lead = corner->axis_count ? vec_dot(corner->arm, ahead) : 0;
        moment += corner->wheel->load * lead;
        spread += corner->wheel->load * square(lead);
    }
    return max_float(moment, 0) * inverse_or_zero(spread);
}

void balance_corners(const cairn_vehicle *vehicle, Corner *corners, const Motion *chassis, float dt)
{
    const Vec3 forward = quat_rotate(chassis->rotation, direction_from_api(vehicle->forward));
    const float speed = vec_dot(chassis->start.linear, forward);
    const Vec3 ahead = vec_scale(forward, speed < 0 ? -1.0f : 1.0f);
    const float shift = STIFFNESS_SHIFT * shift_of_weight(corners, vehicle->wheel_count, ahead);
    for (Corner *corner = corners; corner < corners + vehicle->wheel_count; corner++) {
        const cairn_wheel *wheel = corner->wheel;
        corner->cornering = wheel->cornering_stiffness;
        if (!corner->axis_count || corner->rolling < SLOWEST)
            continue;
        const float lead = vec_dot(corner->arm, ahead), pedal = vehicle->brake * wheel->pedal_torque;
        corner->cornering *= 1 - clamp_float(shift * lead, -MOST_SHIFT, MOST_SHIFT);
        if (lead < 0) {
            const float most = TRAILING_BRAKE * corner->friction * wheel->load * corner->radius;
            corner->brake = max_float(corner->brake - max_float(pedal - most, 0) * dt, 0);
        }
    }
}
