// A camera that orbits a target, with Y up. Everything is drawn relative to that target.
#pragma once

#include <cairn/cairn.h>

#define CAMERA_SLOPE 0.38f // the tangent of half the vertical field of view
#define DEGREE 0.017453293f

typedef struct Camera {
    cairn_position target;
    float yaw, pitch; // degrees: the eye's bearing from +Z toward +X, and its height above the horizon
    float distance;   // m
} Camera;

typedef struct Basis {
    cairn_vec3 right, up, back;
} Basis;

// A part of the window, from its top left corner.
typedef struct Area {
    float x, y, width, height;
} Area;

typedef struct Ray {
    cairn_position origin;
    cairn_vec3 direction; // unit
} Ray;

Basis basis_looking_from(float yaw, float pitch);

// Through a point of the window, for a picture that fills `view`.
Ray camera_ray(const Camera *camera, Area view, float x, float y);

// By a mouse's movement, in heights of the view.
void camera_orbit(Camera *camera, float right, float down);
void camera_pan(Camera *camera, float right, float down);

void camera_zoom(Camera *camera, float notches);

// Looks at everything but the ground, unless there is nothing else.
void camera_frame_world(Camera *camera, const cairn_world *world);
