#include "physics/constraints/motor.h"

#include "physics/tuning.h"

#include <float.h>

// clang-format off
static const Field motor_fields[] = {
    LASTING("mode", JointMotor, mode),
    LASTING("position", JointMotor, position),
    LASTING("velocity", JointMotor, velocity),
    LASTING("stiffness", JointMotor, stiffness),
    LASTING("damping", JointMotor, damping),
    LASTING("max_force", JointMotor, max_force),
};
const Layout motor_layout = LAYOUT(motor_fields, JointMotor);
// clang-format on

bool motor_is_sound(Fault *fault, const char *name, const JointMotor *motor)
{
    if (motor->mode > MOTOR_ACCELERATION)
        return fault_set(fault, FAULT_OUT_OF_RANGE, "%s.mode is no cairn_motor_mode", name);
    return is_in_range(fault, name, "position", motor->position, -MOST_TRAVEL, MOST_TRAVEL) &&
           is_in_range(fault, name, "velocity", motor->velocity, -MAX_SPEED, MAX_SPEED) &&
           is_in_range(fault, name, "stiffness", motor->stiffness, 0, FLT_MAX) &&
           is_in_range(fault, name, "damping", motor->damping, 0, FLT_MAX) &&
           is_in_range(fault, name, "max_force", motor->max_force, 0, FLT_MAX);
}
