// The viewer's state, and what keys and the panel can do to it. It reaches the world through the public API alone.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "runtime/tools/viewer/options.h"
#include "runtime/tools/viewer/simulation.h"

typedef struct GLFWwindow GLFWwindow;

typedef enum Gesture { GESTURE_NONE, GESTURE_DRAG, GESTURE_ORBIT, GESTURE_PAN } Gesture;

typedef struct Viewer {
    ViewOptions options; // as the panel has changed them
    GLFWwindow *window;
    Renderer *renderer;
    Simulation *simulation;
    cairn_debug_drawing drawing;

    Camera camera;
    Area view;   // the scene's part of the window
    float scale; // of text and marks: 1 on a display of ordinary density
    float cursor_x, cursor_y;
    float travel; // pixels that the cursor has moved since a button went down
    Gesture gesture;

    float speed; // simulated seconds per real one
    double owed; // simulated seconds that have yet to be stepped
    bool wants_screenshot;
    char message[OPEN_ERROR_SIZE + 128]; // what last went wrong, or ""
} Viewer;

// If one of these fails, `message` says why and the scene stays as it was.
bool viewer_open(Viewer *viewer, const char *spec);
bool viewer_step(Viewer *viewer, bool record);
bool viewer_check(Viewer *viewer, cairn_status status);

void viewer_restart(Viewer *viewer);

// Takes the steps that are due after so many real seconds.
void viewer_advance(Viewer *viewer, double seconds);

// Both pause. The second goes so many checkpoints, or steps of a recording, back or forward.
void viewer_step_once(Viewer *viewer);
void viewer_seek(Viewer *viewer, int frames);

// These are for a recording. The first pauses, and the frames that follow go to the step; the second waits for that.
void viewer_head_for(Viewer *viewer, uint32_t step);
bool viewer_reach(Viewer *viewer, uint32_t step);

// Also keeps those that the panel shows for the next scene.
void viewer_set_settings(Viewer *viewer, const cairn_settings *settings);

void viewer_frame_scene(Viewer *viewer);

// input.c
void input_listen(Viewer *viewer);
Controls input_controls(const Viewer *viewer);
Ray input_cursor_ray(const Viewer *viewer);

// ui.cpp
void ui_start(Viewer *viewer);
void ui_lay_out(Viewer *viewer); // acts on the widgets, and sets `view`
void ui_draw(void);
void ui_stop(void);
bool ui_wants_mouse(const Viewer *viewer);
bool ui_wants_keys(void);

#ifdef __cplusplus
}
#endif
