// A move while it is being made, and the parts of it that have files of their own.
#pragma once

#include "runtime/gameplay/character/footing.h"

// Vectors are in the walker's axes.
typedef struct Move {
    Walker walker;
    cairn_character *character;
    float dt;
    Vec3 velocity, ground_velocity, skid;
    Vec3 belt;   // m/s at which the ground's surface moves over the ground itself
    Vec3 pushed; // m of this move that other bodies have made for it
    Footing footing;
} Move;

static inline Vec3 seen_by(const Walker *walker, cairn_vec3 v)
{
    return to_walker(walker, vec_from_api(v));
}

static inline bool stands(const Move *move)
{
    return move->footing.kind == CAIRN_FOOTING_GROUND;
}

// ride.c
// The pose that `ground_pose` keeps. A piece of a structure gives the structure's axes: its own change when it is left
// with one chunk, though nothing moves.
cairn_pose pose_to_ride(const cairn_world *world, uint32_t ground);

// Moves the walker as far as its ground has moved, and sets the ground's velocity and the belt's.
void ride_ground(Move *move);

// Of the velocity of a body underfoot, what it gives the character. A light one that shoots away does not take it
// along.
Vec3 gripped(const Move *move, uint32_t ground, Vec3 velocity);

// skid.c
// Along a blow to its body, the character goes on at least as fast as the body does.
void take_blow(Move *move);
void slow_skid(Move *move);

// Leaves no more of the skid than there is of it in a velocity.
void cut_skid(Move *move, Vec3 velocity);

// The level ends a skid. What can move does not: the next step shares the momentum out.
bool skids_into_loose_body(const Move *move);

// record.c
// From the character's fields to the move, and back.
void recall_state(Move *move);
void record_state(Move *move);
