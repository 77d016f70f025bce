// Generated levels of boxes, hulls, compounds, meshes and height fields, turned and placed at random.
#pragma once

#include "tests/character/person.h"

#define CROUCHED 1.2f // m tall
#define MAX_STRETCHES 16
#define MAX_PLATFORMS 16

// A kinematic body that swings to and fro about its home, and turns.
typedef struct Platform {
    cairn_body body;
    cairn_position home;
    cairn_vec3 swing;  // m
    double rate, spin; // rad/s
} Platform;

typedef struct Level {
    cairn_world *world;
    uint64_t seed;
    cairn_position origin;
    cairn_quat heading;
    cairn_vec3 start, lower, upper; // in its own axes: where a character is put, and the box that it cannot leave

    // Of a course, which runs along X.
    float length, height; // m: so far
    struct {
        float from, to;
    } low[MAX_STRETCHES]; // where it has to crouch
    int low_count;

    Platform platforms[MAX_PLATFORMS];
    int platform_count;
} Level;

// A corridor that can be walked from end to end: steps, flights, slopes, doorways, low ceilings, corners, platforms.
Level make_course(uint64_t seed);

// A walled yard of rough ground, with such things at random, passable or not.
Level make_yard(uint64_t seed);

// Sets the platforms' targets.
void move_platforms(const Level *level, double time);

cairn_position level_to_world(const Level *level, cairn_vec3 point);
cairn_vec3 world_to_level(const Level *level, cairn_position position);
