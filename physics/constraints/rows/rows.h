// Joints that are a few rows of a Jacobian, solved one joint at a time. A type says what its rows are at a pose. The
// rest is here: solving them, forces, breaking and strain. Such joints are few, so they are not worth a lane each.
#pragma once

#include "physics/constraints/motor.h"
#include "physics/constraints/types.h"
#include "physics/solver/solver_kernels.h"

#define MOST_LOCKS 5

// A velocity, an impulse or a row of a Jacobian, for both bodies: A first, in world axes.
typedef struct Dual {
    Vec3 linear[2], angular[2];
} Dual;

// A joint's frame, and how its origin moves.
typedef struct MovingFrame {
    Vec3 position; // from RowPose.origin
    Quat rotation;
    Vec3 velocity, spin;
    Vec3 free_velocity; // without the joint's last impulse
    float inverse_mass; // at most, along any direction
} MovingFrame;

typedef struct RowPose {
    Position origin;
    MovingFrame frames[2];
    float h;
    float axis_impulse; // in the last substep
} RowPose;

// A measure of the two frames.
typedef struct Row {
    Dual jacobian;    // its rate, from the motion of the frames' origins
    float value;      // m or rad
    float drift;      // how much faster than that rate it grows in the coming substep, were the origins to go straight
    float strictness; // m of gap that one unit of it counts as
} Row;

typedef struct Rows {
    Row locks[MOST_LOCKS]; // are held at zero
    uint32_t lock_count;

    // Optional: a measure with hard limits, a motor and friction.
    bool has_axis;
    Row axis;
    float low, high, friction;
    JointMotor motor;
} Rows;

// Both may keep track of the joint in its core.
typedef struct RowModel {
    void (*begin_step)(JointRecords records, const RowPose *pose); // its bodies may have been teleported
    void (*aim)(JointRecords records, const RowPose *pose, Rows *rows);
} RowModel;

// The rig of every such joint.
typedef struct RowForces {
    Dual last;                    // N and N m about the centres of mass in the last substep, each in its frame's axes
    Vec3 mean_force, mean_torque; // on B about its frame, over the last step
    float axis_force, give;       // see WideAxis
    uint32_t spent;               // it has broken in this step
} RowForces;

extern const Layout row_forces_layout;

// For a ConstraintType. Forgetting also zeroes the core.
void rows_forget_forces(JointRecords records);
void rows_slacken(JointRecords records);
void rows_resume(JointRecords records, const JointFrame frames[2], Vec3 force, Vec3 torque);

// For a ConstraintKernel, whose bundle has this many bytes for each lane.
#define ROW_JOINT_BYTES 512
void rows_start(const BundleRange *range, const RowModel *model);
void rows_warm(const BundleRange *range);
void rows_iterate(const BundleRange *range);
void rows_finish(const BundleRange *range);

#define ROW_KERNEL(start)                                                                                              \
    {                                                                                                                  \
        .bundle_bytes = (size_t)LANES * ROW_JOINT_BYTES, .passes = {                                                   \
            [PASS_START] = (start),                                                                                    \
            [PASS_WARM] = rows_warm,                                                                                   \
            [PASS_ITERATE] = rows_iterate,                                                                             \
            [PASS_FINISH] = rows_finish                                                                                \
        }                                                                                                              \
    }

static inline Dual dual_add_scaled(const Dual *a, const Dual *b, float s)
{
    return (Dual){{vec_add_scaled(a->linear[0], b->linear[0], s), vec_add_scaled(a->linear[1], b->linear[1], s)},
                  {vec_add_scaled(a->angular[0], b->angular[0], s), vec_add_scaled(a->angular[1], b->angular[1], s)}};
}

static inline Dual dual_scale(const Dual *a, float s)
{
    return (Dual){{vec_scale(a->linear[0], s), vec_scale(a->linear[1], s)},
                  {vec_scale(a->angular[0], s), vec_scale(a->angular[1], s)}};
}

static inline float dual_dot(const Dual *a, const Dual *b)
{
    return vec_dot(a->linear[0], b->linear[0]) + vec_dot(a->angular[0], b->angular[0]) +
           vec_dot(a->linear[1], b->linear[1]) + vec_dot(a->angular[1], b->angular[1]);
}

// The mean speed, over a substep, at which a point that goes round at the end of `arm` leaves its tangent.
static inline Vec3 inward_drift(Vec3 spin, Vec3 arm, float h)
{
    const float scale = max_float(0.5f * h - vec_length_squared(spin) * (h * h * h / 24), 0);
    return vec_scale(vec_cross(spin, vec_cross(spin, arm)), scale);
}
