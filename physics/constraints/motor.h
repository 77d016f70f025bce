// A motor, as every type of joint defines it.
#pragma once

#include "physics/base/fault.h"
#include "physics/base/layout.h"

#define MOST_TRAVEL 1e8f // m or rad, of a motor's target or of a bound that shuts zero out
#define FAR 1e9f         // m or rad: stands for no bound, and leaves room to divide by a substep
#define STRONG 1e30f     // the same for a stiffness, a damping or a force

// In the order of cairn_motor_mode.
typedef enum MotorMode { MOTOR_OFF, MOTOR_FORCE, MOTOR_ACCELERATION } MotorMode;

typedef struct JointMotor {
    uint32_t mode;
    float position, velocity, stiffness, damping, max_force;
} JointMotor;

extern const Layout motor_layout;

bool motor_is_sound(Fault *fault, const char *name, const JointMotor *motor);

static inline bool motor_has_effect(const JointMotor *motor)
{
    return motor->mode != MOTOR_OFF && motor->max_force > 0 && (motor->stiffness > 0 || motor->damping > 0);
}

// One that only holds a speed of zero is friction, and is solved as that.
static inline bool motor_is_brake(const JointMotor *motor)
{
    return motor_has_effect(motor) && motor->stiffness == 0 && motor->velocity == 0 && motor->damping >= STRONG;
}

static inline bool motor_drives(const JointMotor *motor)
{
    return motor_has_effect(motor) && !motor_is_brake(motor);
}

// N or N m, of an axis with this motor and this friction of its own.
static inline float friction_with(const JointMotor *motor, float friction)
{
    return min_float(friction, STRONG) + (motor_is_brake(motor) ? min_float(motor->max_force, STRONG) : 0);
}
