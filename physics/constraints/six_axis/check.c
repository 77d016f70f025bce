// What a definition may hold. Faults name the fields of cairn_joint_def.
#include "physics/constraints/six_axis/records.h"
#include "physics/tuning.h"

#include <float.h>

// The measure can only take values from `least` to `most`, and the range must hold one of them.
static bool limit_is_sound(Fault *fault, const char *name, const JointLimit *limit, float least, float most)
{
    if (!is_in_range(fault, name, "min", limit->min, -FLT_MAX, FLT_MAX) ||
        !is_in_range(fault, name, "max", limit->max, -FLT_MAX, FLT_MAX))
        return false;
    if (limit->min > limit->max)
        return fault_set(fault, FAULT_INVALID, "%s.min (%g) is above its max (%g)", name, (double)limit->min,
                         (double)limit->max);
    return is_in_range(fault, name, "min", limit->min, -FLT_MAX, most) &&
           is_in_range(fault, name, "max", limit->max, least, FLT_MAX) &&
           is_in_range(fault, name, "stiffness", limit->stiffness, 0, FLT_MAX) &&
           is_in_range(fault, name, "damping", limit->damping, 0, FLT_MAX);
}

static bool are_coupled_axes(Fault *fault, const char *name, uint32_t axes)
{
    return (axes <= 7 && count_bits(axes) >= 2) || fault_set(fault, FAULT_OUT_OF_RANGE, "%s is no cairn_axes", name);
}

static bool axis_is_sound(Fault *fault, const SixAxis *def, int axis)
{
    static const char *const names[3][4] = {{"linear[0]", "angular[0]", "linear_motor[0]", "angular_motor[0]"},
                                            {"linear[1]", "angular[1]", "linear_motor[1]", "angular_motor[1]"},
                                            {"linear[2]", "angular[2]", "linear_motor[2]", "angular_motor[2]"}};
    static const char *const frictions[3][2] = {{"linear_friction[0]", "angular_friction[0]"},
                                                {"linear_friction[1]", "angular_friction[1]"},
                                                {"linear_friction[2]", "angular_friction[2]"}};
    return limit_is_sound(fault, names[axis][0], &def->limits[AXIS_LINEAR + axis], -MOST_TRAVEL, MOST_TRAVEL) &&
           limit_is_sound(fault, names[axis][1], &def->limits[AXIS_ANGULAR + axis], -2 * PI, 2 * PI) &&
           motor_is_sound(fault, names[axis][2], &def->linear_motors[axis]) &&
           motor_is_sound(fault, names[axis][3], &def->angular_motors[axis]) &&
           is_in_range(fault, frictions[axis][0], NULL, def->linear_friction[axis], 0, FLT_MAX) &&
           is_in_range(fault, frictions[axis][1], NULL, def->angular_friction[axis], 0, FLT_MAX);
}

static bool target_is_sound(Fault *fault, const SixAxis *def)
{
    const Quat target = def->target_rotation;
    return !has_target_rotation(def) ||
           is_in_range(fault, "target_rotation's length", NULL, sqrtf(vec_length_squared(target.v) + square(target.w)),
                       0.999, 1.001);
}

bool six_axis_check(const JointSpec *spec, Fault *fault)
{
    const SixAxis *def = six_axis_of(spec);
    return axis_is_sound(fault, def, 0) && axis_is_sound(fault, def, 1) && axis_is_sound(fault, def, 2) &&
           limit_is_sound(fault, "distance", &def->limits[AXIS_DISTANCE], 0, MOST_TRAVEL) &&
           are_coupled_axes(fault, "distance_axes", def->distance_axes) &&
           limit_is_sound(fault, "swing", &def->limits[AXIS_SWING], 0, PI) &&
           are_coupled_axes(fault, "swing_axes", def->swing_axes) &&
           is_in_range(fault, "swing_ratio", NULL, def->swing_ratio, 0.01f, 100) && target_is_sound(fault, def);
}
