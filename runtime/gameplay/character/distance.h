// How far a segment along Y, the core of a character's capsule, is from a triangle or a box. Doubles keep the answers
// exact on ground that is kilometres wide.
#pragma once

#include "physics/base/precise.h"
#include "physics/base/rotation.h"

typedef struct Core {
    Precise center;
    double half_height; // m
} Core;

// Where a stretch of the core is equally near, the answer is for the top of it.
typedef struct Nearest {
    double distance; // m; negative if the core passes through
    Precise point;   // of the triangle or box
    Precise normal;  // unit, toward the core
} Nearest;

typedef enum Sidedness {
    SIDES_BOTH,
    SIDES_FRONT, // a core whose centre is behind passes through
    SIDES_GROUND // both, but a core that passes through belongs in front
} Sidedness;

typedef struct Face {
    Precise corners[3];
    Precise normal; // unit, toward the front
    Sidedness sides;
} Face;

// False if it is farther than `reach`.
bool core_to_face(Core core, const Face *face, double reach, Nearest *nearest);

typedef struct Block {
    Precise center;
    Mat3 axes;
    Vec3 half;
} Block;

// The distance is 0, and the normal zero, if the core reaches into the box.
Nearest core_to_block(Core core, const Block *block);

static inline double clamp_double(double x, double low, double high)
{
    return min_double(max_double(x, low), high);
}

static inline Precise precise_apply(const Mat3 *m, Precise a)
{
    return precise_add(precise_add(precise_scale(precise(m->x), a.x), precise_scale(precise(m->y), a.y)),
                       precise_scale(precise(m->z), a.z));
}

static inline Precise precise_apply_transposed(const Mat3 *m, Precise a)
{
    return (Precise){precise_dot(precise(m->x), a), precise_dot(precise(m->y), a), precise_dot(precise(m->z), a)};
}
