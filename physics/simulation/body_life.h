// How bodies come and go. Arguments have been checked, and room has been reserved.
#pragma once

#include "physics/simulation/simulation.h"

typedef struct BodySetup {
    BodyType type;
    const Geometry *geometry;
    uint32_t shape;
    Position position;
    Quat rotation;
    Vec3 velocity, spin;
    MassData mass;
    float gravity_factor, linear_damping, angular_damping;
    Material material;
    Filter filter;
    uint32_t flags;
    bool asleep;
    uint64_t user_data;
} BodySetup;

uint32_t body_create(Space *space, const BodySetup *setup);
void body_destroy(Space *space, uint32_t body);

// Gives the body its island, its box in the broadphase and its joints' links, unless it is disabled.
void body_enter(Space *space, uint32_t body, bool awake);

// Takes those away, with its pairs, its load and its target.
void body_leave(Space *space, uint32_t body);

// Counts a body with these flags among those that want events: `change` is 1, or UINT32_MAX to undo that.
void body_count_watcher(Space *space, uint32_t flags, uint32_t change);
