// What the kernels read of a joint, which follows from its definition. Both records are plain data with no padding.
#pragma once

#include "physics/constraints/six_axis/six_axis.h"
#include "physics/constraints/types.h"

enum {
    KERNEL_BALL = FIRST_SIX_AXIS_KERNEL, // holds two points together
    KERNEL_SOCKET,                       // the same with limits, motors or friction on its turns, or a breaking load
    KERNEL_GENERAL
};

enum {
    JOINT_FLIPPED = 1, // B is not dynamic, so the constraint's a is the joint's B
    JOINT_BREAKABLE = 2,
    JOINT_RUNNING = 4, // a motor asks for a speed, so it must not sleep
    JOINT_WELDED = 8,  // no turn is free, so a column of such joints can buckle
    JOINT_SPENT = 16   // it has broken in this step
};

// All that a ball joint needs in a step: one cache line. Here and in the rig, the sides are in the order of the
// constraint, and forces are those on its b.
typedef struct SixAxisCore {
    struct {
        Vec3 arm;      // from the centre of mass to the anchor, in the body's axes; zero for a static side
        uint32_t body; // NONE for a static side
    } sides[2];
    Vec3 force; // N in the last substep
    uint32_t flags;
    Vec3 mean_force;  // over the last step
    float strictness; // 1/m: the inverse of the length that its gap is judged against
} SixAxisCore;

// One measure with its limit and its motor. A locked angle keeps the cosine and sine of its half in `low` and `high`.
typedef struct JointAxis {
    float low, high, limit_stiffness, limit_damping;
    float position, velocity, stiffness, damping;
    float max_force;
    float middle; // rad: an angle is taken within half a turn of this
    float force;  // of limit, motor and friction together, in the last substep
    float friction;
} JointAxis;

// Each has a bit per axis.
typedef struct AxisSets {
    uint32_t locked, hard, soft; // the three sorts of limit
    uint32_t driven;
    uint32_t by_mass; // the motor is in acceleration mode
    uint32_t endless; // an angle with no limit, whose motor takes the shorter way round
    uint32_t tilted;  // an angle that is the tilt of an axle along X, not a twist
    uint32_t rubbing; // it has friction
} AxisSets;

// The rest, for joints that are more than a ball. The axes are renamed so that a cone or an axle is always along X.
typedef struct SixAxisRig {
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
    Quat target;    // from A to B
    uint32_t posed; // a bit for each angle whose motor turns B about its own axis toward `target`
    uint32_t unused_3[3];
    float gives[JOINT_AXES]; // see WideAxis.give
} SixAxisRig;

_Static_assert(sizeof(SixAxisCore) == sizeof(JointCore) && sizeof(SixAxisRig) == sizeof(JointRig),
               "they fill the blocks");

// The caller's axis that the rig calls X.
uint32_t six_axis_first_axis(const SixAxis *spec, const SixAxisRig *rig);

// What `angular` measures of a turn from A to B, in the caller's axes.
Vec3 six_axis_angles(Quat turn, uint32_t axle);

// Once the rig has its limits and motors: aims the angular motors at the pose that the definition asks for.
void six_axis_aim_motors(const SixAxis *spec, SixAxisRig *rig);

// The parts of six_axis_type.
extern const Layout six_axis_layout, six_axis_core_layout, six_axis_rig_layout;
void six_axis_set_defaults(JointSpec *spec);
void six_axis_resume(JointRecords records, const JointFrame frames[2], Vec3 force, Vec3 torque);
bool six_axis_check(const JointSpec *spec, Fault *fault);
void six_axis_derive(const Bodies *bodies, JointRecords records);
JointState six_axis_measure(JointView joint, const JointFrame frames[2]);
