// Tries a public function with each fault that its arguments can have, one fault to a call:
//
//     TRIAL(cairn_body_set_gravity_factor, world(), body(the.cube), number(2));
//
// Each wrapper of spoil.h returns its good value, but for the one whose turn it is to return a bad one. That call must
// fail with the fault's status, name itself, write no result, and leave every saved byte of the world as it was. The
// world must then step like an untouched twin. Once the faults are used up, the call must succeed.
#pragma once

#include "tests/world/rig.h"

#include <cairn/gltf.h>

#define ROOM 256         // items of any list
#define BYTES (1U << 19) // of a checkpoint or a saved world

// A world with some of everything in it, made afresh for each function.
typedef struct Scene {
    cairn_world *world;
    cairn_shape box, ball, compound, unused_shape, stale_shape, foreign_shape;
    cairn_body ground, platform, cube, sleeper, stale_body, foreign_body;
    cairn_body terrain, wall;                                      // a height field of 3 x 3 samples, and the compound
    cairn_joint joint, stale_joint, foreign_joint;                 // `joint` holds the cube to the world
    cairn_joint gear, rail, mount;                                 // all on the platform
    cairn_structure structure, stale_structure, foreign_structure; // one chunk, with one anchor
    cairn_body piece;
    cairn_gltf_bake *bake;
    size_t checkpoint_size, saved_size;
    char checkpoint[BYTES], saved[BYTES];
} Scene;

// Where calls put their results.
typedef struct Results {
    uint32_t count;
    size_t size;
    union {
        bool done;
        float volume;
        uint64_t hash;
        cairn_shape shape;
        cairn_pose pose;
        cairn_settings settings;
        cairn_stats stats;
        cairn_memory memory;
        cairn_shape_info shape_info;
        cairn_part part;
        cairn_part_info part_info;
        float heights[ROOM];
        uint16_t cells[ROOM];
        uint32_t ids[ROOM];
        cairn_body_state body_state;
        cairn_body_info body_info;
        cairn_joint_def joint_def;
        cairn_coupling_def coupling_def;
        cairn_path_joint_def path_joint_def;
        cairn_joint_state joint_state;
        cairn_events events;
        cairn_structure structure;
        cairn_structure_info structure_info;
        cairn_structure_events structure_events;
        cairn_chunk_state chunk;
        cairn_bond_state bond;
        cairn_snapshot snapshot;
        cairn_trace_info trace_info;
        cairn_profile profile;
        cairn_record_info record_info;
        cairn_replay_info replay_info;
        cairn_recorded_step recorded_step;
        cairn_difference difference;
        cairn_body bodies[ROOM];
        cairn_joint joints[ROOM];
        cairn_limb limbs[2];
        cairn_bond bonds[ROOM];
        cairn_pose poses[2];
        cairn_island islands[ROOM];
        cairn_move moves[ROOM];
        cairn_contact contacts[ROOM];
        cairn_hit hits[ROOM];
        cairn_vec3 corners[ROOM];
        cairn_trace_event trace_events[ROOM];
        cairn_debug_shape debug_shapes[ROOM];
        char bytes[BYTES];
    };
} Results;

extern Scene the;
extern Results out;
extern cairn_gltf_error gltf_error;

#define TRIAL(function, ...)                                                                                           \
    for (trial_begin(#function); trial_goes_on();)                                                                     \
    trial_judge(function(__VA_ARGS__))

void trial_begin(const char *function);
bool trial_goes_on(void);
void trial_judge(cairn_status status);

// For the wrappers: whether it is this fault's turn. The call must then fail with `expected`.
bool trial_spoils(cairn_status expected, const char *fault);

// With the fault just dealt, the call has no world to leave a message in.
void trial_expect_no_message(void);

// For a function that returns no status, once it has been checked by other means.
void trial_note(const char *function);

// Fails for each function of the public headers that was neither tried nor, if it returns no status, noted.
void assert_every_function_was_tried(void);
