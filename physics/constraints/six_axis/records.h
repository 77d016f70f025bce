// A joint's three records: what the caller asked for, and the two that the solver reads, which follow from it. All are
// plain data with no padding, and share their index with the joint's link.
#pragma once

#include "physics/base/rotation.h"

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

typedef struct JointFrame {
    Position position;
    Quat rotation;
} JointFrame;

// The fields mean what cairn_joint_def says.
typedef struct JointSpec {
    uint32_t collide, distance_axes, swing_axes;
    float swing_ratio, break_force, break_torque;
    uint64_t user_data;
    JointFrame frames[2];
    JointLimit limits[JOINT_AXES];
    JointMotor linear_motors[3], angular_motors[3];
} JointSpec;

// Each body keeps a list of its joints. An entry is the joint's index times two, plus one if the body is B.
typedef struct Joint {
    uint32_t generation; // odd while live
    uint32_t kind;       // a LinkKind
    uint32_t bodies[2];  // A and B; NONE for the world
    uint32_t next[2], previous[2];
    JointSpec spec;
    Position ground; // where the anchor of a static side is in the world
} Joint;

enum {
    JOINT_FLIPPED = 1, // B is not dynamic, so the link's a is the joint's B
    JOINT_BREAKABLE = 2,
    JOINT_RUNNING = 4, // a motor asks for a speed, so it must not sleep
    JOINT_WELDED = 8   // no turn is free, so a column of such joints can buckle
};

// All that a ball joint needs in a step: one cache line. Here and in the rig, the sides are in the order of the link,
// and forces are those on its b.
typedef struct JointCore {
    struct {
        Vec3 arm;      // from the centre of mass to the anchor, in the body's axes; zero for a static side
        uint32_t body; // NONE for a static side
    } sides[2];
    Vec3 force; // N in the last substep
    uint32_t flags;
    Vec3 mean_force;  // over the last step
    float strictness; // 1/m: the inverse of the length that its gap is judged against
} JointCore;

// One measure with its limit and its motor. A locked angle keeps the cosine and sine of its half in `low` and `high`.
typedef struct JointAxis {
    float low, high, limit_stiffness, limit_damping;
    float position, velocity, stiffness, damping;
    float max_force;
    float middle; // rad: an angle is taken within half a turn of this
    float force;  // of limit and motor together, in the last substep
    float unused;
} JointAxis;

// Each has a bit per axis.
typedef struct AxisSets {
    uint32_t locked, walled, sprung; // the three sorts of limit
    uint32_t driven;
    uint32_t by_mass; // the motor is in acceleration mode
    uint32_t endless; // an angle with no limit, whose motor takes the shorter way round
    uint32_t tilted;  // an angle that is the tilt of an axle along X, not a twist
    uint32_t unused;
} AxisSets;

// The rest, for joints that are more than a ball. The axes are renamed so that a cone or an axle is always along X.
typedef struct JointRig {
    Quat rotations[2]; // of the frames, in the body's axes; in the world's for a static side
    Vec3 torque;       // N m about B's anchor, in the last substep
    float unused_0;
    Vec3 mean_torque;
    float unused_1;
    Vec3 distance_weights; // 1 for the axes that count, else 0
    float unused_2;
    Vec3 swing_weights; // x is 1 if twist counts as well; y and z stretch the cone
    uint32_t axle;      // which of the caller's axes is the only one that turns freely, or NONE
    AxisSets sets;
    JointAxis axes[JOINT_AXES];
} JointRig;
