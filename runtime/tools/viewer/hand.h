// What the mouse does to the world: it picks bodies up, and throws balls.
#pragma once

#include "runtime/tools/viewer/camera.h"

typedef struct Hand {
    cairn_body picked; // the last one; null for none
    cairn_joint drag;  // null while it holds nothing
    float depth;       // m in front of the eye at which it moves
    cairn_shape ball;  // null until one is thrown
    float ball_radius; // m
} Hand;

// Only picks: the first body on the ray, or none. A dynamic one goes before any other, which may be a clear wall.
void hand_point(Hand *hand, const cairn_world *world, const Camera *camera, Ray ray);

// Takes hold of the first dynamic body on the ray. False if there is none.
bool hand_grab(Hand *hand, cairn_world *world, const Camera *camera, Ray ray);
void hand_move(const Hand *hand, cairn_world *world, const Camera *camera, Ray ray);
void hand_release(Hand *hand, cairn_world *world);

// The ball's size and speed suit what the camera shows, and its mass the body that it is aimed at.
cairn_status hand_throw(Hand *hand, cairn_world *world, const Camera *camera, Ray ray);

// Adds the line along which it pulls. There must be room for a line and two points.
void hand_draw(const Hand *hand, const cairn_world *world, cairn_position origin, cairn_debug_drawing *drawing);
