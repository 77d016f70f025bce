/* A character mover: an upright capsule that walks, climbs stairs, rides platforms and pushes things. It is no rigid
 * body, and the world knows of it only through its optional `body`. All its state is in the caller's struct: to roll
 * it back, keep a copy with each checkpoint. base.h has the rules on threads. */
#ifndef CAIRN_CHARACTER_H
#define CAIRN_CHARACTER_H

#include <cairn/query.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CAIRN_MAX_TOUCHES 12 /* that one move lists */

/* What is under a character. */
typedef enum cairn_footing {
    CAIRN_FOOTING_AIR,
    CAIRN_FOOTING_GROUND, /* it stands, and may jump */
    CAIRN_FOOTING_STEEP   /* it slides down a slope beyond its limit */
} cairn_footing;

/* A surface that a character stood on, ran into or was pushed by. */
typedef struct cairn_touch {
    cairn_body body;
    uint64_t user_data;      /* that body's */
    cairn_position point;    /* on its surface */
    cairn_vec3 normal;       /* unit, out of it */
    float approach_speed;    /* m/s at which the two met along the normal; not negative */
    uint32_t part, triangle; /* or CAIRN_NONE */
} cairn_touch;

/* Its settings, its state, and what its last move found. */
typedef struct cairn_character {
    /* Settings, which may change between any two moves. */
    cairn_shape shape;      /* a capsule or a sphere; see cairn_character_set_shape() */
    cairn_vec3 up;          /* any length but zero; default {0, 1, 0} */
    float max_slope;        /* rad, 0 to 1.5: the steepest ground that it stands on. Default 0.873, or 50 degrees. */
    float step_height;      /* m, 0 to 1000: the highest step that it climbs. Default 0.4. */
    float snap_distance;    /* m, 0 to 1000: it keeps to ground that drops away by this much. Default 0.4. */
    float skin;             /* m, 0.001 to 1: the gap that it keeps from everything. Default 0.01. */
    float mass;             /* kg, 0 to 1e9: what it weighs on dynamic bodies, and when they hit it. Default 80. */
    float push_force;       /* N, 0 to 1e12: the hardest that it pushes them. Default 500. */
    float air_acceleration; /* m/s^2, 0 to 1e12, with which it steers while off the ground. Default 10. */
    float gravity_factor;   /* -1000 to 1000; default 1 */
    cairn_filter filter;
    /* Optional: an enabled kinematic body that stands in for it, so that sensors, queries, dynamic bodies and other
     * characters meet it. Each move puts the body where the character is, and gives it the character's mass. */
    cairn_body body;

    /* State. To launch the character, set `velocity`, and set `footing` to CAIRN_FOOTING_AIR. */
    cairn_position position; /* of the shape's centre; see cairn_character_teleport() */
    cairn_vec3 velocity;     /* m/s in world axes, the ground's included */
    cairn_footing footing;

    /* What it stands or slides on. Part of the way up a step, that is the step's tread. */
    cairn_body ground;
    cairn_position ground_point;
    cairn_vec3 ground_normal;
    cairn_vec3 ground_velocity; /* m/s at which the ground carried it; kept through a jump */
    float ground_turn;          /* rad about `up` by which the ground turned it in the last move: add it to a heading */
    cairn_material ground_material;
    cairn_pose ground_pose; /* where that body was at the last move */

    /* More settings. */
    /* Optional: the character passes through the bodies for which this returns false. It is asked about those nearby,
     * in no fixed order and possibly more than once, and may make calls that take a const world. In a batch it runs on
     * several threads at once. */
    bool (*accept)(void *context, cairn_body body, uint64_t user_data);
    void *context;
    float skid_deceleration; /* m/s^2, 0 to 1e12, at which it stops on the ground after a blow. Default 6. */
    bool immovable;          /* nothing that hits `body` moves it, as for any kinematic body. Default false. */

    /* It has no room: `crush.body` overlaps it, and it cannot get out of the way. `crush` is zero otherwise. */
    bool crushed;
    cairn_touch crush;

    /* More state. */
    cairn_vec3 skid_velocity; /* m/s over the ground that is left of the blows it took; part of `velocity` */
    cairn_vec3 body_velocity; /* m/s that the last move gave `body`; the next one takes any change for a blow */

    /* What it touched in the last move, in order, its ground included: one entry for each body and direction. */
    uint32_t touch_count;
    bool more_touches; /* there were more than fit; the last entry then is its ground, if it has one */
    cairn_touch touches[CAIRN_MAX_TOUCHES];
} cairn_character;

/* A person of 80 kg, at rest in the air. */
CAIRN_API cairn_character cairn_character_defaults(cairn_shape shape, cairn_position position);

/* Call it once after each step, with the same `dt` (0, or 1e-6 to 1 s). `walk` is the wanted velocity over the ground,
 * in m/s; its part along `up` is dropped. A `jump_speed` above 0 is a jump, if the character stands. It heeds the pairs
 * that `body` ignores, and asks the contact editor, with the character as `b`. It allocates nothing. */
CAIRN_API cairn_status cairn_character_move(cairn_world *world, cairn_character *character, cairn_vec3 walk,
                                            float jump_speed, float dt);

/* The arguments of one move. */
typedef struct cairn_character_input {
    cairn_vec3 walk;
    float jump_speed;
} cairn_character_input;

/* Moves characters[i] by inputs[i], on the world's threads, with the same result on any number of them. Those that
 * could meet take turns, so they block each other as they do in single moves. If one of them is bad, none is moved. */
CAIRN_API cairn_status cairn_characters_move(cairn_world *world, cairn_character *characters,
                                             const cairn_character_input *inputs, uint32_t count, float dt);

/* Puts the character and its body there, at rest, and disturbs nothing on the way. Its next move finds its footing,
 * and gets it clear of what it overlaps. */
CAIRN_API cairn_status cairn_character_teleport(cairn_world *world, cairn_character *character,
                                                cairn_position position);

/* Gives it another capsule or sphere, with its feet where they are, if there is room; `changed` says whether there
 * was. Its body gets the shape too, if it had the character's. */
CAIRN_API cairn_status cairn_character_set_shape(cairn_world *world, cairn_character *character, cairn_shape shape,
                                                 bool *changed);

#ifdef __cplusplus
}
#endif
#endif
