// What the public functions of every type of joint share. A type's own file turns its definition into a JointEdit.
#pragma once

#include "physics/constraints/motor.h"
#include "physics/constraints/types.h"
#include "runtime/api/command.h"
#include "runtime/world/convert.h"

typedef struct JointEdit {
    // Checks the definition as far as it must in order to read it, and fills in the bodies and the spec.
    cairn_status (*read)(const Call *call, const void *def, struct JointEdit *edit);
    const void *def;
    cairn_joint joint;    // to change
    cairn_joint *created; // may be null
    cairn_body bodies[2];
    JointSpec spec;
} JointEdit;

// Reads the definition, and checks all of it.
cairn_status read_joint_edit(const Call *call, JointEdit *edit);

// Both take a JointEdit.
extern const Command create_joint_command, change_joint_command;

cairn_status check_joint(const Call *call, cairn_joint joint);
cairn_status check_joint_of_type(const Call *call, cairn_joint joint, ConstraintTypeId type);

// Each may be null, but not both, and they must differ.
cairn_status check_joined_bodies(const Call *call, cairn_body a, cairn_body b);

cairn_status read_frames(const Call *call, cairn_pose a, cairn_pose b, JointSpec *spec);

// The handle is live.
static inline const Joint *joint_of(const cairn_world *world, cairn_joint joint)
{
    return &world->simulation.graph.joints.slots.items[joint.index];
}

static inline uint32_t body_or_world(cairn_body body)
{
    return is_null_body(body) ? NONE : body.index;
}

static inline JointFrame frame_from_api(cairn_pose pose)
{
    return (JointFrame){position_from_api(pose.position), quat_from_api(pose.rotation)};
}

static inline cairn_pose frame_to_api(JointFrame frame)
{
    return (cairn_pose){position_to_api(frame.position), quat_to_api(frame.rotation)};
}

static inline JointMotor motor_from_api(const cairn_motor *m)
{
    return (JointMotor){m->mode, m->position, m->velocity, m->stiffness, m->damping, m->max_force};
}

static inline cairn_motor motor_to_api(const JointMotor *m)
{
    return (cairn_motor){(cairn_motor_mode)m->mode, m->position, m->velocity, m->stiffness, m->damping, m->max_force};
}
