// What a type of constraint brings besides its kernels. physics/constraint_table.h lists the types.
#pragma once

#include "physics/base/fault.h"
#include "physics/base/layout.h"
#include "physics/base/pen.h"
#include "physics/graph/joints.h"

// What the caller can read of a joint. The fields mean what cairn_joint_state says.
typedef struct JointState {
    Vec3 offset, angles;
    Vec3 force, torque;
    float gap;
} JointState;

// Contacts are made by the narrowphase, and have only a name here.
typedef struct ConstraintType {
    const char *name; // saved worlds know the type by it, so it never changes

    // What the joint's three blocks hold. The definition's fields are lasting, and those of the other two are caches.
    const Layout *definition, *core, *rig;

    // Gives the definition, which is zeros, the values of the fields that a saved world lacks. Optional.
    void (*set_defaults)(JointSpec *spec);

    // Whether the type's part of the spec is sound.
    bool (*check)(const JointSpec *spec, Fault *fault);

    // Sets the joint's kernel and ground, and all of its core and rig but their forces. It is called again whenever the
    // spec changes, or the type, the centre of mass or the placing of a body. The kernel follows from the spec alone.
    void (*derive)(const Bodies *bodies, JointRecords records);
    void (*forget_forces)(JointRecords records);
    void (*slacken)(JointRecords records); // drops only the forces that the next solve would start from

    // Whether it can give its bodies energy, by a motor or from a spring.
    bool (*is_powered)(JointView joint);

    // 1/s^2, if it is powered: the squared frequency of its stiffest spring, between bodies of these inverse masses
    // and inertias in sum.
    float (*stiffest_spring)(JointView joint, float inverse_mass, float inverse_inertia);

    // For the validator: whether a joint agrees with a fresh derivation in all that steers its kernel or names a body.
    // One that is out of the graph sorts out its sides only when it enters.
    bool (*agrees)(JointView joint, JointView derived, bool in_graph);

    // `frames` are the joint's, in the world for the first and in the pen's axes for the second.
    JointState (*measure)(JointView joint, const JointFrame frames[2]);
    void (*draw)(JointView joint, const Transform frames[2], const Pen *pen);

    // For a world that is loaded without its caches: the joint, newly derived, takes up the force and the torque that
    // `measure` gave when it was saved. `frames` are in the world.
    void (*resume)(JointRecords records, const JointFrame frames[2], Vec3 force, Vec3 torque);
} ConstraintType;

#define DECLARE_TYPE(id, type, first_kernel, kernels, count) extern const ConstraintType type;
CONSTRAINT_TABLE(DECLARE_TYPE)
#undef DECLARE_TYPE

extern const ConstraintType *const constraint_types[CONSTRAINT_TYPES];

static inline const ConstraintType *joint_type(const Joint *joint)
{
    return constraint_types[joint->spec.type];
}

static inline bool joint_is_powered(const Joints *joints, uint32_t id)
{
    return joint_type(&joints->slots.items[id])->is_powered(joint_view(joints, id));
}

// Checks what all joints have, and then the type's own part.
bool joint_spec_is_sound(const JointSpec *spec, Fault *fault);
