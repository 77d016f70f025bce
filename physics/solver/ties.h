// A tie is what a joint of a tree and the tree's exact solve tell each other, within a substep. The joint's kernel
// writes it when it has visited the joint; the tree's solve answers in it; and the kernel takes the answer up when it
// next meets the joint. Impulses are those on the constraint's b, and speeds are b's against a.
#pragma once

#include "physics/base/vec.h"

// How a joint holds its bodies together.
typedef enum Hold {
    HOLD_NONE, // by limits and motors alone, so it is in no tree
    HOLD_ROWS, // by locks along and about any directions
    HOLD_PIN,  // at a point, and by locks about up to two directions
    HOLD_WELD  // at a point, and about all three
} Hold;

typedef enum TiePlace {
    TIE_APART = 0, // in no tree
    TIE_LOOSE = 1, // in a tree that is left to the iterations, and mended only where it is wide open
    TIE_EXACT = 2
} TiePlace;

// The rows before the first angular one are linear. A pin is the first three, along the world's axes.
enum { TIE_FIRST_ANGULAR = 4, TIE_ROWS = 7, TIE_PIN = 7, TIE_BREAKABLE = 1 << TIE_ROWS };

typedef struct Tie {
    struct {
        Vec3 arm;    // from the centre of mass to where it is pushed
        float lever; // m: the part of that which turns with the body
    } ends[2];

    Vec3 impulse;   // of its locks; the answer is what the tree has added to that
    uint32_t rows;  // a bit for each, and TIE_BREAKABLE; the answer is all ones if it has broken, else zero
    Vec3 torque;    // as `impulse`
    uint32_t place; // a TiePlace

    // A pin has all three of its targets in the first direction.
    struct {
        Vec3 direction;
        float target; // m/s or rad/s; in PASS_GAUGE, m or rad
    } locks[TIE_ROWS];

    struct {
        Vec3 passed; // so far in the step
        float most;
    } linear_strength, angular_strength;
} Tie;
