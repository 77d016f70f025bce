// The life of joints. A joint is in the graph while one of its bodies is dynamic and neither is disabled; otherwise it
// only waits. Arguments have been checked, and room has been reserved.
#pragma once

#include "physics/simulation/simulation.h"

#define MAX_JOINTS (1U << 24)

uint32_t joint_create(Space *space, uint32_t a, uint32_t b, const JointSpec *spec);
void joint_change(Space *space, uint32_t id, const JointSpec *spec);

// Wakes what it held.
void joint_destroy(Space *space, uint32_t id);

// Destroys it with an event.
void joint_break(Space *space, uint32_t id);

// Whether the last step loaded it beyond what it may bear.
bool joint_is_overloaded(const Space *space, uint32_t id);

// Whether a joint keeps the two bodies from colliding.
bool joints_keep_apart(const Space *space, uint32_t a, uint32_t b);

// As a body enters and leaves the simulation.
void body_attach_joints(Space *space, uint32_t body);
void body_detach_joints(Space *space, uint32_t body);

void body_destroy_joints(Space *space, uint32_t body);

// After a change of its pose or its centre of mass.
void body_refresh_joints(Space *space, uint32_t body);

// Wakes the dynamic bodies of its joints.
void body_wake_joined(Space *space, uint32_t body);

static inline bool joint_is_live(const Space *space, uint32_t joint)
{
    return joint < space->joints.count && space->joints.items[joint].generation % 2;
}

static inline Link *joint_link(const Space *space, uint32_t joint)
{
    return &space->links[LINK_JOINT].slots.items[joint];
}
