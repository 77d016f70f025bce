// The mouse and the keys. Each event is acted on as it comes, so none is lost when frames are slow.
#include "runtime/tools/viewer/pieces.h"
#include "runtime/tools/viewer/viewer.h"

#include <GLFW/glfw3.h>
#include <limits.h>
#include <math.h>

#define CLICK_TRAVEL 4 // pixels, beyond which a press is a drag

Ray input_cursor_ray(const Viewer *viewer)
{
    return camera_ray(&viewer->camera, viewer->view, viewer->cursor_x, viewer->cursor_y);
}

static void on_cursor(GLFWwindow *window, double x, double y)
{
    Viewer *viewer = glfwGetWindowUserPointer(window);
    const float right = ((float)x - viewer->cursor_x) / viewer->view.height;
    const float down = ((float)y - viewer->cursor_y) / viewer->view.height;
    viewer->travel += hypotf(right, down) * viewer->view.height;
    viewer->cursor_x = (float)x;
    viewer->cursor_y = (float)y;
    if (viewer->gesture == GESTURE_ORBIT)
        camera_orbit(&viewer->camera, right, down);
    else if (viewer->gesture == GESTURE_PAN)
        camera_pan(&viewer->camera, right, down);
}

static Gesture begin_gesture(Viewer *viewer, int button, int modifiers)
{
    Simulation *simulation = viewer->simulation;
    if (button == GLFW_MOUSE_BUTTON_MIDDLE || modifiers & GLFW_MOD_SHIFT)
        return GESTURE_PAN;
    if (simulation->playback.replay)
        return GESTURE_ORBIT;
    const bool grabbed = button == GLFW_MOUSE_BUTTON_LEFT && hand_grab(&simulation->hand, simulation->scene.world,
                                                                       &viewer->camera, input_cursor_ray(viewer));
    return grabbed ? GESTURE_DRAG : GESTURE_ORBIT;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    Viewer *viewer = glfwGetWindowUserPointer(window);
    Simulation *simulation = viewer->simulation;
    const bool is_click = action == GLFW_RELEASE && button == GLFW_MOUSE_BUTTON_LEFT &&
                          viewer->gesture == GESTURE_ORBIT && viewer->travel < CLICK_TRAVEL * viewer->scale;
    if (is_click && simulation->playback.replay)
        hand_point(&simulation->hand, simulation->scene.world, &viewer->camera, input_cursor_ray(viewer));
    viewer->travel = 0;
    hand_release(&simulation->hand, simulation->scene.world);
    const bool begins = action == GLFW_PRESS && !ui_wants_mouse(viewer);
    viewer->gesture = begins ? begin_gesture(viewer, button, modifiers) : GESTURE_NONE;
}

static void on_wheel(GLFWwindow *window, double sideways, double notches)
{
    (void)sideways;
    Viewer *viewer = glfwGetWindowUserPointer(window);
    if (viewer->gesture == GESTURE_DRAG)
        viewer->simulation->hand.depth *= notches > 0 ? 1.04f : notches < 0 ? 1 / 1.04f : 1;
    else if (!ui_wants_mouse(viewer))
        camera_zoom(&viewer->camera, (float)notches);
}

// These act again while they are held.
static void repeat_key(Viewer *viewer, int key)
{
    Simulation *simulation = viewer->simulation;
    if (key == GLFW_KEY_PERIOD)
        viewer_step_once(viewer);
    else if (key == GLFW_KEY_COMMA)
        viewer_seek(viewer, -1);
    else if (key == GLFW_KEY_B && !simulation->playback.replay)
        viewer_check(viewer,
                     hand_throw(&simulation->hand, simulation->scene.world, &viewer->camera, input_cursor_ray(viewer)));
}

static void press_key(Viewer *viewer, int key)
{
    ViewOptions *options = &viewer->options;
    switch (key) {
    case GLFW_KEY_SPACE:
        options->paused ^= viewer->simulation->player.kind == PLAYER_NONE;
        break;
    case GLFW_KEY_P:
        options->paused = !options->paused;
        break;
    case GLFW_KEY_HOME:
        viewer_seek(viewer, -INT_MAX);
        break;
    case GLFW_KEY_R:
        viewer_restart(viewer);
        break;
    case GLFW_KEY_F:
        viewer_frame_scene(viewer);
        break;
    case GLFW_KEY_C:
        options->coloring = (options->coloring + 1) % (CAIRN_DEBUG_BY_STRESS + 1);
        break;
    case GLFW_KEY_X:
        if (!viewer->simulation->scene.replay)
            viewer_check(viewer,
                         blast_piece(viewer->simulation->scene.world, &viewer->camera, input_cursor_ray(viewer)));
        break;
    case GLFW_KEY_H:
        options->panel = !options->panel;
        break;
    case GLFW_KEY_T:
        options->timeline = !options->timeline;
        break;
    case GLFW_KEY_F12:
        viewer->wants_screenshot = true;
        break;
    case GLFW_KEY_ESCAPE:
        glfwSetWindowShouldClose(viewer->window, GLFW_TRUE);
        break;
    default:
        if (key >= GLFW_KEY_1 && key <= GLFW_KEY_9)
            options->layers ^= view_layers()[key - GLFW_KEY_1].bit;
    }
}

static void press_key_of_recording(Viewer *viewer, int key)
{
    const Playback *playback = &viewer->simulation->playback;
    if (key == GLFW_KEY_S)
        viewer_head_for(viewer, playback->slowest_step);
    else if (key == GLFW_KEY_M && playback->info.marker_count)
        viewer_head_for(viewer, playback_next_marker(playback)->step);
    else if (key == GLFW_KEY_END)
        viewer_head_for(viewer, playback->info.steps);
    else if (key == GLFW_KEY_Q)
        viewer->options.queries = !viewer->options.queries;
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    (void)scancode;
    Viewer *viewer = glfwGetWindowUserPointer(window);
    if (action == GLFW_RELEASE || ui_wants_keys() || modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER))
        return;
    repeat_key(viewer, key);
    if (action == GLFW_PRESS)
        press_key(viewer, key);
    if (action == GLFW_PRESS && viewer->simulation->playback.replay)
        press_key_of_recording(viewer, key);
}

void input_listen(Viewer *viewer)
{
    double x = 0, y = 0;
    glfwGetCursorPos(viewer->window, &x, &y);
    viewer->cursor_x = (float)x;
    viewer->cursor_y = (float)y;
    glfwSetWindowUserPointer(viewer->window, viewer);
    glfwSetCursorPosCallback(viewer->window, on_cursor);
    glfwSetMouseButtonCallback(viewer->window, on_button);
    glfwSetScrollCallback(viewer->window, on_wheel);
    glfwSetKeyCallback(viewer->window, on_key);
}

static float either_key(const Viewer *viewer, int key, int other)
{
    return glfwGetKey(viewer->window, key) == GLFW_PRESS || glfwGetKey(viewer->window, other) == GLFW_PRESS;
}

Controls input_controls(const Viewer *viewer)
{
    if (ui_wants_keys())
        return (Controls){0};
    return (Controls){
        .forward = either_key(viewer, GLFW_KEY_W, GLFW_KEY_UP) - either_key(viewer, GLFW_KEY_S, GLFW_KEY_DOWN),
        .right = either_key(viewer, GLFW_KEY_D, GLFW_KEY_RIGHT) - either_key(viewer, GLFW_KEY_A, GLFW_KEY_LEFT),
        .jump = glfwGetKey(viewer->window, GLFW_KEY_SPACE) == GLFW_PRESS,
        .yaw = viewer->camera.yaw,
        .crouch = glfwGetKey(viewer->window, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS};
}
