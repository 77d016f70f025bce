#include "runtime/api/joint_checks.h"

#include <float.h>

#define MOST_TRAVEL 1e8f // m or rad, of a motor's target or of a bound that shuts zero out

cairn_status check_joint(const Call *call, cairn_joint joint)
{
    if (joint_handle_is_live(call->world, joint))
        return CAIRN_OK;
    if (!joint.index && !joint.stamp)
        return call_fail(call, CAIRN_ERROR_BAD_HANDLE, "joint is the null handle");
    return call_fail(call, CAIRN_ERROR_BAD_HANDLE,
                     "joint (index %u) has been destroyed, has broken, or is from another world", joint.index);
}

cairn_status check_joined_bodies(const Call *call, cairn_body a, cairn_body b)
{
    if (!is_null_body(a))
        TRY(check_body(call, "body_a", a));
    if (!is_null_body(b))
        TRY(check_body(call, "body_b", b));
    if (body_or_world(a) != body_or_world(b))
        return CAIRN_OK;
    return body_or_world(a) == NONE
               ? call_fail(call, CAIRN_ERROR_INVALID, "body_a and body_b are both null, so there is nothing to join")
               : call_fail(call, CAIRN_ERROR_INVALID, "body %u cannot be joined to itself", a.index);
}

static cairn_status check_field(const Call *call, const char *owner, const char *field, float value, float low,
                                float high)
{
    if (!isfinite(value))
        return call_fail(call, CAIRN_ERROR_NOT_FINITE, "%s.%s is not finite", owner, field);
    if (value < low || value > high)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "%s.%s has the value %g, outside %g to %g", owner, field,
                         (double)value, (double)low, (double)high);
    return CAIRN_OK;
}

// The measure can only take values from `least` to `most`, and the range must hold one of them.
static cairn_status check_limit(const Call *call, const char *name, const cairn_limit *limit, float least, float most)
{
    TRY(check_field(call, name, "min", limit->min, -FLT_MAX, FLT_MAX));
    TRY(check_field(call, name, "max", limit->max, -FLT_MAX, FLT_MAX));
    if (limit->min > limit->max)
        return call_fail(call, CAIRN_ERROR_INVALID, "%s.min (%g) is above its max (%g)", name, (double)limit->min,
                         (double)limit->max);
    TRY(check_field(call, name, "min", limit->min, -FLT_MAX, most));
    TRY(check_field(call, name, "max", limit->max, least, FLT_MAX));
    TRY(check_field(call, name, "stiffness", limit->stiffness, 0, FLT_MAX));
    return check_field(call, name, "damping", limit->damping, 0, FLT_MAX);
}

static cairn_status check_motor(const Call *call, const char *name, const cairn_motor *motor)
{
    if ((uint32_t)motor->mode > CAIRN_MOTOR_ACCELERATION)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "%s.mode is no cairn_motor_mode", name);
    TRY(check_field(call, name, "position", motor->position, -MOST_TRAVEL, MOST_TRAVEL));
    TRY(check_field(call, name, "velocity", motor->velocity, -CAIRN_MAX_SPEED, CAIRN_MAX_SPEED));
    TRY(check_field(call, name, "stiffness", motor->stiffness, 0, FLT_MAX));
    TRY(check_field(call, name, "damping", motor->damping, 0, FLT_MAX));
    return check_field(call, name, "max_force", motor->max_force, 0, FLT_MAX);
}

static cairn_status check_coupled_axes(const Call *call, const char *name, cairn_axes axes)
{
    if (axes == CAIRN_AXES_XY || axes == CAIRN_AXES_XZ || axes == CAIRN_AXES_YZ || axes == CAIRN_AXES_XYZ)
        return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "%s is no cairn_axes", name);
}

static cairn_status check_axis(const Call *call, const cairn_joint_def *def, int axis)
{
    static const char *const names[3][4] = {{"linear[0]", "angular[0]", "linear_motor[0]", "angular_motor[0]"},
                                            {"linear[1]", "angular[1]", "linear_motor[1]", "angular_motor[1]"},
                                            {"linear[2]", "angular[2]", "linear_motor[2]", "angular_motor[2]"}};
    TRY(check_limit(call, names[axis][0], &def->linear[axis], -MOST_TRAVEL, MOST_TRAVEL));
    TRY(check_limit(call, names[axis][1], &def->angular[axis], -2 * PI, 2 * PI));
    TRY(check_motor(call, names[axis][2], &def->linear_motor[axis]));
    return check_motor(call, names[axis][3], &def->angular_motor[axis]);
}

cairn_status check_joint_def(const Call *call, const cairn_joint_def *def)
{
    TRY(check_pointer(call, "the definition", def));
    TRY(check_joined_bodies(call, def->body_a, def->body_b));
    TRY(check_position(call, "frame_a.position", def->frame_a.position));
    TRY(check_rotation(call, "frame_a.rotation", def->frame_a.rotation));
    TRY(check_position(call, "frame_b.position", def->frame_b.position));
    TRY(check_rotation(call, "frame_b.rotation", def->frame_b.rotation));
    for (int axis = 0; axis < 3; axis++)
        TRY(check_axis(call, def, axis));
    TRY(check_limit(call, "distance", &def->distance, 0, MOST_TRAVEL));
    TRY(check_coupled_axes(call, "distance_axes", def->distance_axes));
    TRY(check_limit(call, "swing", &def->swing, 0, PI));
    TRY(check_coupled_axes(call, "swing_axes", def->swing_axes));
    TRY(check_number(call, "swing_ratio", def->swing_ratio, 0.01f, 100));
    TRY(check_number(call, "break_force", def->break_force, 0, FLT_MAX));
    return check_number(call, "break_torque", def->break_torque, 0, FLT_MAX);
}
