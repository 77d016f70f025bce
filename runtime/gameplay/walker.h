// A character's capsule in the world: sweeping it, sliding it along what it meets, and finding the ground under it.
// It hovers a skin's width from everything, so that a flush seam is never in its way.
#pragma once

#include "runtime/gameplay/rigid.h"

#include <cairn/character.h>

#define MAX_SLIDES 5

typedef struct Walker {
    const cairn_world *world;
    cairn_query query; // the capsule, with the character's filter
    cairn_body ignored[2];
    Vec3 up;
    float standable; // the least that the normal of ground may have of `up`
    float skin, step_height;
    float radius, foot; // m; the foot is that far below the centre
} Walker;

typedef struct Touch {
    cairn_hit hit;
    Vec3 normal;
    float travel; // m that the capsule can go and keep its skin; negative if it is nearer than that already
} Touch;

// Whether something is in the way within `distance` along a unit direction.
bool walker_sweep(const Walker *walker, Position from, Vec3 direction, float distance, Touch *touch);

// Moves the capsule out of what it overlaps. It gives way to a dynamic body by the share that their masses call for.
Position walker_recover(const Walker *walker, Position at, float mass);

// Falling lands on ground and slides down steep slopes; walking follows the ground, and takes those slopes for walls.
typedef enum Gait { GAIT_FALLING, GAIT_WALKING } Gait;

typedef struct Slide {
    Position end;
    Vec3 velocity; // what the obstacles left of it
    uint32_t wall_count;
    Touch walls[MAX_SLIDES]; // all that it met but ground
} Slide;

void walker_slide(const Walker *walker, Position from, Vec3 velocity, float dt, Gait gait, Slide *slide);

typedef struct Footing {
    cairn_footing kind;
    Position position; // of the capsule, set down on it
    cairn_hit hit;
    Vec3 normal;
} Footing;

// What is under the capsule within `drop`. On `stairs` the edge of a tread is ground, however it meets the capsule.
Footing walker_find_footing(const Walker *walker, Position from, float drop, bool stairs);
