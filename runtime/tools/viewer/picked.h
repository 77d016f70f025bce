// What holds the picked body: its contacts and its joints.
#pragma once

#include <cairn/cairn.h>

typedef struct PickedJoint {
    cairn_joint joint;
    cairn_body other; // null for the world
    const char *kind;
} PickedJoint;

typedef struct Picked {
    cairn_contact *contacts;
    PickedJoint *joints;
    uint32_t contact_count, contact_capacity, joint_count, joint_capacity;
} Picked;

// A body that does not exist has none.
void picked_read(Picked *picked, const cairn_world *world, cairn_body body);
void picked_free(Picked *picked);
