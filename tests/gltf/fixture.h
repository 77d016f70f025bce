// A world with a glTF scene in it, for tests. Their JSON is written with single quotes.
#pragma once

#include "tests/check.h"

#include <cairn/cairn.h>
#include <cairn/gltf.h>
#include <math.h>

#define PHYSICS(members) "'extensions':{'KHR_physics_rigid_bodies':{" members "}}"
#define COLLIDER(shape) "'collider':{'geometry':{'shape':" #shape "}}"
#define MOVING "'motion':{}"
#define FLOATING "'motion':{'gravityFactor':0}"
#define CUBE "{'type':'box'}"
#define BALL "{'type':'sphere'}"

// The parts of a document; any may be null. With no scene listed, every node is in it.
typedef struct Text {
    const char *shapes;     // the items of the list
    const char *physics;    // members of the root's physics extension
    const char *nodes;      // the items of the list
    const char *rest;       // other members of the root
    const char *extensions; // other members of the root's extensions
    const char *asset;      // its members, in place of version 2.0
    const void *data;       // what every URI but a data URI gives
    size_t data_size;
} Text;

typedef struct Stage {
    cairn_world *world;
    cairn_gltf *gltf;
    cairn_status status;
    cairn_gltf_error error;
} Stage;

// The caller frees it.
char *compose(Text text);

// An empty world, with sleep off.
Stage stage_open(void);
void stage_close(Stage *stage);

// These add to the stage's world, and leave the outcome in the stage. `def` may be null.
void try_text(Stage *stage, Text text, const cairn_gltf_def *def);
void try_file(Stage *stage, const char *path, const cairn_gltf_def *def);

// These fail the test unless the scene loads.
Stage load_text(Text text);
Stage load_file(const char *path);

// Checks that the last load failed with this status and a message that has both texts, and made nothing.
void assert_refused(const Stage *stage, cairn_status status, const char *place, const char *cause);

void run_steps(const Stage *stage, int steps);
uint64_t world_hash(const Stage *stage);

cairn_body body_of(const Stage *stage, uint32_t node);
cairn_body_state state_of(const Stage *stage, uint32_t node);
cairn_body_info info_of(const Stage *stage, uint32_t node);
cairn_shape_info shape_of(const Stage *stage, uint32_t node);
cairn_joint_state joint_state_of(const Stage *stage, uint32_t node);

// How many events of this kind the last step had whose first body is that node's.
uint32_t count_events(const Stage *stage, cairn_event_kind kind, uint32_t node);

cairn_vec3 rotated(cairn_quat q, cairn_vec3 v);
double length_of(cairn_vec3 v);

#define assert_xyz(value, expected_x, expected_y, expected_z, tolerance)                                               \
    do {                                                                                                               \
        assert_near((value).x, expected_x, tolerance);                                                                 \
        assert_near((value).y, expected_y, tolerance);                                                                 \
        assert_near((value).z, expected_z, tolerance);                                                                 \
    } while (0)
