// What the public functions of every type of joint share. A type's own file turns its definition into a JointEdit.
#pragma once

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

// Both take a JointEdit.
extern const Command create_joint_command, change_joint_command;

cairn_status check_joint(const Call *call, cairn_joint joint);
cairn_status check_joint_of_type(const Call *call, cairn_joint joint, ConstraintTypeId type);

// Each may be null, but not both, and they must differ.
cairn_status check_joined_bodies(const Call *call, cairn_body a, cairn_body b);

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
