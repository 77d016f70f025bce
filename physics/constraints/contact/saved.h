// Contacts in a saved world. The manifold is a cache; what it means lasts, so that any later solver can start from it.
#pragma once

#include "physics/base/layout.h"
#include "physics/constraints/contact/manifold.h"
#include "physics/graph/pairs.h"

// In world axes. The forces are those on B.
typedef struct SavedContact {
    uint32_t a, b;
    Feature feature_a, feature_b;
    Vec3 normal; // from A to B
    uint32_t point_count;
    Vec3 points[4];       // m from B's centre of mass, in the order of cairn_contact
    float separations[4]; // m
    float forces[4];      // N along the normal
    Vec3 friction_force;  // N
    Vec3 friction_torque; // N m against twisting and rolling
    bool muted;           // vetoed, or on a seam
    bool disturbed;       // the caller has changed one of the bodies since it was found
} SavedContact;

extern const Layout manifold_layout, saved_contact_layout;

SavedContact contact_to_saved(const Pair *pair, const Constraint *contact, const Manifold *manifold);

// The way back has two steps: a new contact is filled from the patch, and then takes up the forces. It is tested again
// in the first step in which it is awake.
Patch patch_of_saved(const SavedContact *saved);
void contact_resume(Constraint *contact, Manifold *manifold, const SavedContact *saved);
