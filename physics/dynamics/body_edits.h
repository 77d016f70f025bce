// The changes that a caller makes to bodies between steps. Arguments have been checked, and room has been reserved.
#pragma once

#include "physics/dynamics/space.h"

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

void body_teleport(Space *space, uint32_t body, Position position, Quat rotation);
void body_set_velocity(Space *space, uint32_t body, Vec3 velocity, Vec3 spin);
void body_set_type(Space *space, uint32_t body, BodyType type);
void body_set_geometry(Space *space, uint32_t body, const Geometry *geometry, uint32_t shape);
void body_set_mass(Space *space, uint32_t body, const MassData *mass);
void body_set_gravity_factor(Space *space, uint32_t body, float factor);
void body_set_material(Space *space, uint32_t body, const Material *material);
void body_set_filter(Space *space, uint32_t body, const Filter *filter);
void body_set_flags(Space *space, uint32_t body, uint32_t caller_flags);
void body_add_load(Space *space, uint32_t body, Vec3 force, Vec3 torque);

// Space.targets must have room for one more.
void body_set_target(Space *space, uint32_t body, Position position, Quat rotation);

// Gives the bodies with targets the velocities that reach them in Space.dt.
void targets_begin(Space *space);

// After the step, puts them exactly there and stops them; if it failed, gives them their old velocities back.
void targets_end(Space *space, bool stepped);

// At the caller's wish, with its whole island.
void body_put_to_sleep(Space *space, uint32_t body);

// Before a step: wakes what the caller left asleep on a moving kinematic body, which would pass through it.
void wake_carried_sleepers(Space *space);
