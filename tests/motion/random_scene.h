// Seeded scenes for the tester of invariants, as plain data, so that a failing one can be cut down and printed.
#pragma once

#include "tests/motion/measures.h"

#define MOST_PROPS 8

typedef enum PropKind {
    PROP_BALL,
    PROP_CAPSULE,
    PROP_CYLINDER,
    PROP_CONE,
    PROP_BOX,
    PROP_HULL,
    PROP_COMPOUND,
    PROP_MESH,
    PROP_KINDS
} PropKind;
typedef enum TieKind {
    TIE_NONE,
    TIE_BALL,
    TIE_HINGE,
    TIE_SLIDER,
    TIE_WELD,
    TIE_ROD,
    TIE_ROPE,
    TIE_GEAR,
    TIE_RACK,
    TIE_PATH,
    TIE_PULLEY,
    TIE_KINDS
} TieKind;
typedef enum Room { ROOM_NONE, ROOM_OF_BOXES, ROOM_OF_PLANES, ROOM_OF_TRIANGLES, ROOM_WITH_HILLS, ROOM_KINDS } Room;

typedef struct Prop {
    bool present;
    PropKind kind;
    cairn_vec3 size; // m, of its box
    float mass, friction, restitution;
    cairn_position position;
    cairn_quat rotation;
    cairn_vec3 velocity, spin;
    TieKind tie; // to the prop before it
} Prop;

// With no room there is no gravity either. A room's floor is at y = 0, or above it.
typedef struct RandomScene {
    uint64_t seed;
    float rate; // Hz
    Room room;
    float room_size;   // m along each side
    float mover_speed; // m/s of a kinematic paddle that goes to and fro; 0 for none
    Prop props[MOST_PROPS];
} RandomScene;

// No two things in it overlap, and its ties come before TIE_GEAR.
RandomScene random_scene(uint64_t seed);

// The same with gears, racks, paths and pulleys for ties.
RandomScene random_machine(uint64_t seed);

typedef struct BuiltScene {
    cairn_world *world;
    cairn_body bodies[MOST_PROPS], mover;
    uint32_t count;
    bool can_rest; // nothing rolls, slides for ever, bounces for long, hangs or is pushed
} BuiltScene;

BuiltScene build_scene(const RandomScene *scene);
void print_scene(const RandomScene *scene);

// The name of the first invariant that the scene breaks, or null; `story` says how.
const char *broken_invariant(const RandomScene *scene, char story[160]);
