// What a step keeps from one to the next: its scratch memory, and how far it got if it failed.
#pragma once

#include "jobs/team.h"
#include "physics/narrowphase/bullets.h"
#include "physics/narrowphase/crossings.h"
#include "physics/narrowphase/narrowphase.h"
#include "physics/solver/plan.h"

#include <cairn/world.h>

// A body as the step began, for one that short steps move.
typedef struct Departure {
    Position center;
    Quat rotation;
    Vec3 move, turn;
    uint32_t body;
} Departure;

typedef struct Step {
    cairn_world *world;
    Team *team;
    uint32_t workers;
    uint32_t planned_workers; // that the work is cut for: a profile predicts for more than there are
    bool is_reserved;         // the caller has set room aside, and expects steps not to allocate
    cairn_status status;
    bool idle;          // dt is zero
    float trust;        // see Substep.trust
    bool is_second_try; // the last attempt failed, and has set the length of the step already
    uint32_t resume_at; // the phase at which the next try goes on; 0 after any change to the world
    bool moves_spent;   // the last step's moves have been taken off the pairs' clearances
    uint32_t bad_edit;  // atomic: a body whose contact the editor spoilt, plus one

    KeyArray keys;              // for sorting
    PairListings new_pairs;     // made in this step
    IndexArray active_words;    // of Pairs.active: those that hold any
    ARRAY(PairCost) pair_costs; // by pair; only a hint, so no part of the state
    uint32_t piece_load;        // the parts and triangles that recent steps tested, as so many bodies
    size_t slice_bytes;         // the most that a slice of a heavy pair wrote down last time
    PairChanges changes;
    Crossings crossings;
    Plan plan;
    ARRAY(uint64_t) scratch; // the shared batch's, then each worker's
    FollowUps follow_ups;
    ARRAY(PathQuad) paths;
    IndexArray hasty_bodies;     // of the islands that ask for short steps
    ARRAY(Departure) departures; // of those that take them, then of the kinematic bodies
    ARRAY(Impact) impacts;
    IndexArray key_ends; // by island to split: how many bodies it and those before it have
} Step;
