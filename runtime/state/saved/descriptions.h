// What lasts of the state that the stores keep in a form of their own, such as bits, links and keys. A saved world
// describes it in these records, which are read only to rebuild the caches. SavedContact is another.
#pragma once

#include "physics/constraints/contact/saved.h"

#define JOINT_TABLE_PREFIX "joint:" // before a type's name, for the table of its definitions

// More fields of the table "bodies".
typedef struct SavedBody {
    uint32_t flags;                 // the caller's
    uint32_t island;                // a row of "islands", or NONE
    bool is_new;                    // it has not been through a step
    bool reported_asleep;           // as the events have told it
    bool waking;                    // a step that failed has woken its island, and it still seems to sleep
    bool yields, braced, stands_in; // it is a character's
} SavedBody;

// More fields of the table "joints", as in cairn_joint_state.
typedef struct SavedJointLoad {
    Vec3 force, torque;
} SavedJointLoad;

// The bodies that name it wake and sleep together.
typedef struct SavedIsland {
    bool asleep, saturated;
    uint32_t substeps;
    float deepest_overlap;
    float quiet_time, quiet_speed; // as in Island
} SavedIsland;

typedef struct SavedPair {
    uint32_t a, b;
} SavedPair;

// A contact or an overlap that has begun and not ended.
typedef struct OpenEvent {
    uint32_t kind; // EVENT_CONTACT_BEGIN or EVENT_SENSOR_ENTER
    uint32_t a, b;
} OpenEvent;

// A row of "category names", for each bit that has one.
typedef struct SavedCategory {
    uint64_t name_hash;
    uint32_t bit;
} SavedCategory;

extern const Layout saved_category_layout;

// The one row of "level", which a world that has never had one lacks.
typedef struct SavedLevel {
    uint32_t first_index;
    bool is_left_out; // the world that loads the file keeps its own
} SavedLevel;

// More fields of "level bodies" and, with the last two, of "level edits".
typedef struct SavedLevelBody {
    uint32_t body, flags;
    bool has_shape, has_user_data;
} SavedLevelBody;

// A row of "level ties": a level body that the rest of the file refers to.
extern const Layout saved_level_layout, saved_level_body_layout, level_tie_layout;

extern const Layout saved_body_layout, saved_joint_load_layout, saved_island_layout, saved_pair_layout,
    open_event_layout;

// Both are a uint32_t: a row of "free bodies", and the joint to which a definition belongs.
extern const Layout body_slot_layout, joint_slot_layout;
