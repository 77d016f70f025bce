/* A character mover: an upright capsule that walks, climbs stairs, rides platforms and pushes things. It is no rigid
 * body, and the world knows nothing of it. All its state is in the caller's struct: to roll it back, keep a copy.
 * base.h has the rules on threads. */
#ifndef CAIRN_CHARACTER_H
#define CAIRN_CHARACTER_H

#include <cairn/query.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What is under a character. */
typedef enum cairn_footing {
    CAIRN_FOOTING_AIR,
    CAIRN_FOOTING_GROUND, /* it stands, and may jump */
    CAIRN_FOOTING_STEEP   /* it slides down a slope beyond its limit */
} cairn_footing;

/* Its settings, its state, and what its last move found. */
typedef struct cairn_character {
    /* Settings, which may change between any two moves. */
    cairn_shape shape;      /* a capsule or a sphere; change it to crouch */
    cairn_vec3 up;          /* any length but zero; default {0, 1, 0} */
    float max_slope;        /* rad, 0 to 1.5: the steepest ground that it stands on. Default 0.873, or 50 degrees. */
    float step_height;      /* m: the highest stair that it climbs. Default 0.4. */
    float snap_distance;    /* m: it keeps to ground that drops away by this much in one move. Default 0.4. */
    float skin;             /* m, 0.001 to 1: the gap that it keeps from everything. Default 0.01. */
    float mass;             /* kg: what it weighs on dynamic bodies. Default 80. */
    float push_force;       /* N: the hardest that it pushes them. Default 500. */
    float air_acceleration; /* m/s^2 with which it steers while off the ground. Default 10. */
    float gravity_factor;   /* default 1 */
    cairn_filter filter;
    cairn_body body; /* optional: an enabled kinematic body that follows it, for sensors, queries and other bodies */

    /* State. To teleport or launch the character, set these, and set `footing` to CAIRN_FOOTING_AIR. */
    cairn_position position; /* of the shape's centre */
    cairn_vec3 velocity;     /* m/s in world axes, the ground's included */
    cairn_footing footing;

    /* What it stands or slides on. */
    cairn_body ground;
    cairn_position ground_point;
    cairn_vec3 ground_normal;
    cairn_vec3 ground_velocity; /* m/s at which the ground carried it; kept through a jump */
    float ground_turn;          /* rad about `up` by which the ground turned it in the last move: add it to a heading */
    cairn_material ground_material;
    cairn_pose ground_pose; /* where that body was at the last move */
} cairn_character;

/* A person of 80 kg, at rest in the air. */
CAIRN_API cairn_character cairn_character_defaults(cairn_shape shape, cairn_position position);

/* Call it once after each step, with the same `dt` (0, or 1e-6 to 1 s). `walk` is the wanted velocity over the ground,
 * in m/s; its part along `up` is dropped. A `jump_speed` above 0 is a jump, if the character stands. */
CAIRN_API cairn_status cairn_character_move(cairn_world *world, cairn_character *character, cairn_vec3 walk,
                                            float jump_speed, float dt);

#ifdef __cplusplus
}
#endif
#endif
