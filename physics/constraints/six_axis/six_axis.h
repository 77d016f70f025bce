// The joint that limits and drives frame B against frame A along and about three axes: balls, hinges, sliders, rods and
// welds are all settings of it.
#pragma once

#include "physics/constraints/motor.h"
#include "physics/graph/joints.h"

// What a joint can limit. Linear and angular take three places each.
enum { AXIS_LINEAR = 0, AXIS_DISTANCE = 3, AXIS_ANGULAR = 4, AXIS_SWING = 7, JOINT_AXES = 8 };
enum { LINEAR_AXES = 7 << AXIS_LINEAR, ANGULAR_AXES = 7 << AXIS_ANGULAR };

typedef struct JointLimit {
    float min, max, stiffness, damping;
    uint32_t soft;
} JointLimit;

// The fields mean what cairn_joint_def says.
typedef struct SixAxis {
    uint32_t distance_axes, swing_axes;
    float swing_ratio;
    JointLimit limits[JOINT_AXES];
    JointMotor linear_motors[3], angular_motors[3];
    Quat target_rotation;
    float linear_friction[3], angular_friction[3];
} SixAxis;

_Static_assert(sizeof(SixAxis) <= sizeof((JointSpec *)0)->definition, "it fits its block");

static inline bool has_target_rotation(const SixAxis *def)
{
    return !vec_is_zero(def->target_rotation.v) || def->target_rotation.w != 0;
}

static inline const SixAxis *six_axis_of(const JointSpec *spec)
{
    return (const void *)spec->definition;
}
