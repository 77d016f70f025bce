// How bodies come and go. Arguments have been checked, and room has been reserved.
#pragma once

#include "physics/simulation/simulation.h"

// Of its three records, only the fields that the caller chooses need be set.
typedef struct BodySetup {
    BodyType type;
    const Geometry *geometry;
    Position position;
    Quat rotation;
    MassData mass;
    bool asleep;
    BodyMotion motion;
    BodyDynamics dynamics;
    BodyInfo info;
} BodySetup;

uint32_t body_create(Simulation *simulation, const BodySetup *setup);
void body_create_in(Simulation *simulation, uint32_t body, const BodySetup *setup); // a slot that has been taken
void body_destroy(Simulation *simulation, uint32_t body);                           // not for a level body

// Destroys its pairs and its joints, and forgets whom it ignores.
void body_cut_ties(Simulation *simulation, uint32_t body);

// A level body as it is to be loaded. This needs no world.
BodyRows level_rows_of(const BodySetup *setup);

// Works out all that follows from what a saved world holds of one, its fat box included.
void level_derive_rows(BodyRows *rows);

// Gives the body its island, its box in the broadphase and its joints' constraints, unless it is disabled.
void body_enter(Simulation *simulation, uint32_t body, bool awake);

// Takes those away, with its pairs, its load and its target.
void body_leave(Simulation *simulation, uint32_t body);

// The same, but its pairs stay, without their contacts. Their events go on if the next step finds those again.
void body_step_aside(Simulation *simulation, uint32_t body);

// Counts a body with these flags among those that want events: `change` is how many, or UINT32_MAX to undo one.
void body_count_watcher(Bodies *bodies, uint32_t flags, uint32_t change);
