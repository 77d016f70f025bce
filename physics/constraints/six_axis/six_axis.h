// The joint that limits and drives frame B against frame A along and about three axes: balls, hinges, sliders, rods and
// welds are all settings of it.
#pragma once

#include "physics/graph/joints.h"

// What a joint can limit. Linear and angular take three places each.
enum { AXIS_LINEAR = 0, AXIS_DISTANCE = 3, AXIS_ANGULAR = 4, AXIS_SWING = 7, JOINT_AXES = 8 };
enum { LINEAR_AXES = 7 << AXIS_LINEAR, ANGULAR_AXES = 7 << AXIS_ANGULAR };

typedef struct JointLimit {
    float min, max, stiffness, damping;
    uint32_t soft;
} JointLimit;

// In the order of cairn_motor_mode.
typedef enum MotorMode { MOTOR_OFF, MOTOR_FORCE, MOTOR_ACCELERATION } MotorMode;

typedef struct JointMotor {
    uint32_t mode;
    float position, velocity, stiffness, damping, max_force;
} JointMotor;

// The fields mean what cairn_joint_def says.
typedef struct SixAxis {
    uint32_t distance_axes, swing_axes;
    float swing_ratio;
    JointLimit limits[JOINT_AXES];
    JointMotor linear_motors[3], angular_motors[3];
} SixAxis;

_Static_assert(sizeof(SixAxis) <= sizeof((JointSpec *)0)->definition, "it fits its block");

static inline const SixAxis *six_axis_of(const JointSpec *spec)
{
    return (const void *)spec->definition;
}
