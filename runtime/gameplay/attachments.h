// The contacts and joints of one body, as the last step left them.
#pragma once

#include "runtime/world/world.h"

typedef struct ContactPoint {
    cairn_body other;
    Position position;
    Vec3 normal;      // towards the body
    float separation; // m
    float friction;
    Vec3 force; // N on the body
} ContactPoint;

typedef void ContactPointVisitor(void *context, const ContactPoint *point);
void visit_contact_points(const cairn_world *world, cairn_body body, ContactPointVisitor *visit, void *context);

// `is_b` says which of the joint's bodies this one is.
typedef void JointVisitor(void *context, cairn_joint joint, const cairn_joint_state *state, bool is_b);
void visit_joints(const cairn_world *world, cairn_body body, JointVisitor *visit, void *context);
