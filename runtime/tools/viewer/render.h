// Draws a cairn_debug_drawing with OpenGL 3.3: one instanced call for each shape. The picture is made off screen, so
// that a screenshot does not depend on what covers the window.
#pragma once

#include "runtime/tools/viewer/camera.h"

typedef struct Renderer Renderer;

typedef struct Look {
    bool shadows, antialiasing;
    bool clear_walls;  // tall, thin static boxes are see-through
    bool hidden_marks; // lines and points show faintly through bodies
} Look;

typedef struct Shot {
    const cairn_world *world;
    const cairn_debug_drawing *drawing; // relative to the camera's target
    const Camera *camera;
    Look look;
    int width, height; // of the whole picture
    Area view;         // the scene's part of it, in pixels
    float mark_scale;  // enlarges lines and points, for dense displays
} Shot;

// Complains and returns null on failure.
Renderer *renderer_create(void);
void renderer_destroy(Renderer *renderer);

// For when the world is replaced.
void renderer_forget_shapes(Renderer *renderer);

// Leaves the picture bound, to be drawn over and read. Complains and returns false if there is no room for it.
bool renderer_draw(Renderer *renderer, const Shot *shot);

// Copies the picture to the window.
void renderer_present(const Renderer *renderer);
