#include "runtime/gameplay/vehicle/checks.h"

#include "physics/shapes/round.h"
#include "runtime/gameplay/vehicle/drivetrain.h"

#include <float.h>

#define MAX_RPM 1e6f // just above CAIRN_MAX_SPEED
#define MAX_TORQUE 1e12f
#define LEAST_RATIO 1e-3f
#define MOST_RATIO 1e3f

// A float of a struct, and its range.
typedef struct Range {
    char name[32];
    size_t offset;
    float low, high;
} Range;

#define WHEEL(field) #field, offsetof(cairn_wheel, field)
static const Range wheel_ranges[] = {
    {WHEEL(rest_length), 0, 1e3f},
    {WHEEL(stiffness), 0, 1e12f},
    {WHEEL(damping), 0, 1e12f},
    {WHEEL(inertia), 1e-9f, 1e9f},
    {WHEEL(grip), 0, 1e3f},
    {WHEEL(slip_stiffness), 1e-3f, 1e9f},
    {WHEEL(cornering_stiffness), 1e-3f, 1e9f},
    {WHEEL(steer), -PI, PI},
    {WHEEL(drive_torque), -1e9f, 1e9f},
    {WHEEL(brake_torque), 0, MAX_TORQUE},
    {WHEEL(spin), -CAIRN_MAX_SPEED, CAIRN_MAX_SPEED},
    {WHEEL(angle), -2 * PI, 2 * PI},
    {WHEEL(length), 0, 2e3f},
    {WHEEL(sliding_grip), 0, 1},
    {WHEEL(sliding_slip), 1e-3f, 1e3f},
    {WHEEL(pedal_torque), 0, MAX_TORQUE},
};

#define VEHICLE(field) #field, offsetof(cairn_vehicle, field)
static const Range vehicle_ranges[] = {
    {VEHICLE(rest_time), 0, MAX_REST_TIME},
    {VEHICLE(throttle), 0, 1},
    {VEHICLE(brake), 0, 1},
    {VEHICLE(handbrake), 0, 1},
    {VEHICLE(clutch_pedal), 0, 1},
    {VEHICLE(handbrake_torque), 0, MAX_TORQUE},
    {VEHICLE(air_drag), 0, 1e9f},
    {VEHICLE(engine.idle_rpm), 0, MAX_RPM},
    {VEHICLE(engine.max_rpm), 1, 0.9f * MAX_RPM},
    {VEHICLE(engine.inertia), 1e-9f, 1e9f},
    {VEHICLE(engine.braking_torque), 0, 1e9f},
    {VEHICLE(engine.rpm), -MAX_RPM, MAX_RPM},
    {VEHICLE(clutch.max_torque), 0, MAX_TORQUE},
    {VEHICLE(clutch.torque), -2 * MAX_TORQUE, 2 * MAX_TORQUE},
    {VEHICLE(gearbox.reverse_ratio), LEAST_RATIO, MOST_RATIO},
    {VEHICLE(gearbox.final_drive), LEAST_RATIO, MOST_RATIO},
    {VEHICLE(gearbox.shift_up_rpm), 0, MAX_RPM},
    {VEHICLE(gearbox.shift_down_rpm), 0, MAX_RPM},
    {VEHICLE(gearbox.shift_time), 0, 1e3f},
    {VEHICLE(gearbox.shifting), 0, 1e3f},
};

#define DIFFERENTIAL(field) "differential." #field, offsetof(cairn_differential, field)
static const Range differential_ranges[] = {
    {DIFFERENTIAL(ratio), LEAST_RATIO, MOST_RATIO},
    {DIFFERENTIAL(split), 0.01f, 0.99f},
    {DIFFERENTIAL(bias_ratio), 1, 1e6f},
    {DIFFERENTIAL(preload), 0, MAX_TORQUE},
};

#define CHECK_RANGES(call, object, ranges) check_ranges(call, object, ranges, sizeof(ranges) / sizeof *(ranges))

static cairn_status check_ranges(const Call *call, const void *object, const Range *ranges, size_t count)
{
    for (const Range *range = ranges; range < ranges + count; range++) {
        float value;
        memcpy(&value, (const char *)object + range->offset, sizeof value);
        if (!(value >= range->low && value <= range->high))
            return check_number(call, range->name, value, range->low, range->high);
    }
    return CAIRN_OK;
}

static cairn_status check_count(const Call *call, const char *what, uint32_t count, uint32_t least, uint32_t most)
{
    if (count >= least && count <= most)
        return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "%s has the value %u, outside %u to %u", what, count, least, most);
}

static cairn_status check_memory(const Call *call, const float *memory, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= fabsf(memory[i]) <= FLT_MAX;
    return finite ? CAIRN_OK : call_fail(call, CAIRN_ERROR_NOT_FINITE, "memory is not finite");
}

float wheel_radius(const cairn_world *world, const cairn_wheel *wheel)
{
    const Round *round = as_round(geometry_of_shape(world, wheel->shape));
    return max_float(round->bottom_radius, round->top_radius);
}

static cairn_status check_wheel(const Call *call, const cairn_wheel *wheel)
{
    TRY(check_shape(call, "shape", wheel->shape));
    const uint32_t form = geometry_of_shape(call->world, wheel->shape)->form;
    if (form != CONVEX_POINT && form != CONVEX_SEGMENT && form != CONVEX_TAPERED && form != CONVEX_CYLINDER)
        return call_fail(call, CAIRN_ERROR_INVALID, "shape is no sphere, capsule or cylinder");
    TRY(check_vec(call, "mount", wheel->mount, 1e4f));
    TRY(CHECK_RANGES(call, wheel, wheel_ranges));
    return check_memory(call, wheel->memory, LASTING_WHEEL_FLOATS);
}

static cairn_status check_chassis_and_wheels(const Call *call, const cairn_vehicle *vehicle)
{
    TRY(check_pointer(call, "vehicle", vehicle));
    TRY(check_body(call, "body", vehicle->body));
    TRY(check_direction(call, "forward", vehicle->forward));
    TRY(check_direction(call, "up", vehicle->up));
    if (vec_length(vec_cross(direction_from_api(vehicle->up), direction_from_api(vehicle->forward))) < 0.01f)
        return call_fail(call, CAIRN_ERROR_INVALID, "forward is parallel to up");
    TRY(check_count(call, "wheel_count", vehicle->wheel_count, 1, CAIRN_MAX_WHEELS));
    Call each = *call;
    for (each.item = 0; each.item < vehicle->wheel_count; each.item++)
        TRY(check_wheel(&each, &vehicle->wheels[each.item]));
    return CAIRN_OK;
}

static cairn_status check_engine(const Call *call, const cairn_engine *engine)
{
    if (engine->max_rpm <= engine->idle_rpm)
        return call_fail(call, CAIRN_ERROR_INVALID, "engine.max_rpm is not above engine.idle_rpm");
    TRY(check_count(call, "engine.point_count", engine->point_count, 1, CAIRN_MAX_TORQUE_POINTS));
    Call each = *call;
    for (each.item = 0; each.item < engine->point_count; each.item++) {
        const cairn_torque_point *point = &engine->points[each.item];
        TRY(check_number(&each, "the torque curve's rpm", point->rpm, 0, MAX_RPM));
        TRY(check_number(&each, "the torque curve's torque", point->torque, 0, 1e9f));
        if (each.item > 0 && point->rpm <= point[-1].rpm)
            return call_fail(&each, CAIRN_ERROR_INVALID, "the torque curve is out of order: %g rpm comes after %g",
                             (double)point->rpm, (double)point[-1].rpm);
    }
    return CAIRN_OK;
}

static cairn_status check_gearbox(const Call *call, const cairn_gearbox *gearbox, const cairn_engine *engine)
{
    TRY(check_count(call, "gearbox.gear_count", gearbox->gear_count, 1, CAIRN_MAX_GEARS));
    TRY(check_number(call, "gearbox.gear", (float)gearbox->gear, -1, (float)gearbox->gear_count));
    Call each = *call;
    for (each.item = 0; each.item < gearbox->gear_count; each.item++) {
        const float *ratio = &gearbox->ratios[each.item];
        TRY(check_number(&each, "gearbox.ratios", *ratio, LEAST_RATIO, MOST_RATIO));
        if (each.item > 0 && *ratio >= ratio[-1])
            return call_fail(&each, CAIRN_ERROR_INVALID, "gearbox.ratios is out of order: %g comes after %g",
                             (double)*ratio, (double)ratio[-1]);
    }
    if (!gearbox->automatic || gearbox->gear_count == 1)
        return CAIRN_OK;
    if (gearbox->shift_up_rpm >= engine->max_rpm)
        return call_fail(call, CAIRN_ERROR_INVALID, "gearbox.shift_up_rpm is not below engine.max_rpm");
    if (gearbox->shift_down_rpm >= gearbox->shift_up_rpm)
        return call_fail(call, CAIRN_ERROR_INVALID, "gearbox.shift_down_rpm is not below gearbox.shift_up_rpm");
    return CAIRN_OK;
}

// Adds one of `count` wheels or differentials to a set in which it may be only once.
static cairn_status claim(const Call *call, const char *by, const char *kind, uint32_t index, uint32_t count,
                          uint32_t *claimed)
{
    if (index >= count)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "%s names %s %u, and the vehicle has %u", by, kind, index,
                         count);
    if (*claimed >> index & 1)
        return call_fail(call, CAIRN_ERROR_INVALID, "%s names %s %u, which is taken already", by, kind, index);
    *claimed |= 1U << index;
    return CAIRN_OK;
}

// With one parent each, those that the root does not reach form a ring or a second tree.
static cairn_status check_tree(const Call *call, const cairn_vehicle *vehicle)
{
    uint32_t reached[CAIRN_MAX_DIFFERENTIALS] = {root_differential(vehicle)}, count = reached[0] != CAIRN_NONE;
    for (uint32_t i = 0; i < 2 * count; i++) {
        const uint32_t output = vehicle->differentials[reached[i / 2]].outputs[i % 2];
        if (names_differential(output))
            reached[count++] = output - CAIRN_TO_DIFFERENTIAL(0);
    }
    if (count == vehicle->differential_count)
        return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_INVALID,
                     "the differentials are not one tree: each but one must be the output of another, with no ring");
}

static cairn_status check_differentials(const Call *call, const cairn_vehicle *vehicle)
{
    const uint32_t count = vehicle->differential_count;
    TRY(check_count(call, "differential_count", count, 0, CAIRN_MAX_DIFFERENTIALS));
    uint32_t wheels = 0, driven = 0;
    Call each = *call;
    for (each.item = 0; each.item < count; each.item++) {
        const cairn_differential *own = &vehicle->differentials[each.item];
        TRY(check_count(&each, "differential.kind", (uint32_t)own->kind, 0, CAIRN_DIFFERENTIAL_LOCKED));
        TRY(CHECK_RANGES(&each, own, differential_ranges));
        for (int k = 0; k < (own->outputs[1] == CAIRN_NONE ? 1 : 2); k++) {
            const uint32_t output = own->outputs[k];
            if (names_differential(output))
                TRY(claim(&each, "a differential", "differential", output - CAIRN_TO_DIFFERENTIAL(0), count, &driven));
            else
                TRY(claim(&each, "a differential", "wheel", output, vehicle->wheel_count, &wheels));
        }
    }
    return check_tree(call, vehicle);
}

static cairn_status check_bars(const Call *call, const cairn_vehicle *vehicle)
{
    TRY(check_count(call, "anti_roll_bar_count", vehicle->anti_roll_bar_count, 0, CAIRN_MAX_ANTI_ROLL_BARS));
    uint32_t wheels = 0;
    Call each = *call;
    for (each.item = 0; each.item < vehicle->anti_roll_bar_count; each.item++) {
        const cairn_anti_roll_bar *bar = &vehicle->anti_roll_bars[each.item];
        TRY(check_number(&each, "an anti-roll bar's stiffness", bar->stiffness, 0, 1e12f));
        for (int k = 0; k < 2; k++)
            TRY(claim(&each, "an anti-roll bar", "wheel", bar->wheels[k], vehicle->wheel_count, &wheels));
    }
    return CAIRN_OK;
}

cairn_status check_vehicle(const Call *call, const cairn_vehicle *vehicle)
{
    TRY(check_chassis_and_wheels(call, vehicle));
    TRY(CHECK_RANGES(call, vehicle, vehicle_ranges));
    TRY(check_engine(call, &vehicle->engine));
    TRY(check_gearbox(call, &vehicle->gearbox, &vehicle->engine));
    TRY(check_differentials(call, vehicle));
    TRY(check_bars(call, vehicle));
    TRY(check_memory(call, vehicle->memory, LASTING_VEHICLE_FLOATS));
    if (vehicle->handbrake_wheels >> vehicle->wheel_count)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "handbrake_wheels 0x%x names a wheel beyond the vehicle's %u",
                         vehicle->handbrake_wheels, vehicle->wheel_count);
    return CAIRN_OK;
}
