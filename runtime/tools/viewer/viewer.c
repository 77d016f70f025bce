// What the viewer does with time and with scenes.
#include "runtime/tools/viewer/viewer.h"
#include "runtime/tools/scenes/vectors.h"

#include <GLFW/glfw3.h>
#include <stdio.h>

#define LONGEST_CATCH_UP 0.25 // s of real time: a longer frame slows the scene down instead
#define STEPPING_TIME 0.03    // s that one frame may spend on steps, so that a heavy scene leaves the window alive
#define FOLLOW_DISTANCE 13.0f // m behind a player
#define CHASE_RATE 0.1f       // per metre driven, at which the camera swings in behind a car

bool viewer_check(Viewer *viewer, cairn_status status)
{
    if (status != CAIRN_OK)
        snprintf(viewer->message, sizeof viewer->message, "%s: %s", cairn_status_name(status),
                 cairn_world_error(viewer->simulation->scene.world));
    return status == CAIRN_OK;
}

static void follow_player(Viewer *viewer, float dt)
{
    const Player *player = &viewer->simulation->player;
    cairn_body_state state;
    if (player->kind == PLAYER_NONE ||
        cairn_body_get_state(viewer->simulation->scene.world, player_body(player), &state) != CAIRN_OK)
        return;
    Camera *camera = &viewer->camera;
    camera->target = moved_by(state.position, (Vec3){0, 0.8f, 0});
    if (player->kind != PLAYER_VEHICLE || viewer->gesture != GESTURE_NONE)
        return;
    const Vec3 behind = quat_rotate(to_quat(state.rotation), vec_negate(to_vec(player->vehicle.forward)));
    const float lag = remainderf(atan2f(behind.x, behind.z) / DEGREE - camera->yaw, 360);
    camera->yaw =
        remainderf(camera->yaw + lag * fminf(CHASE_RATE * hypotf(state.velocity.x, state.velocity.z) * dt, 1), 360);
}

void viewer_frame_scene(Viewer *viewer)
{
    viewer->camera = (Camera){.yaw = 32, .pitch = 20, .distance = FOLLOW_DISTANCE};
    if (viewer->simulation->player.kind == PLAYER_NONE)
        camera_frame_world(&viewer->camera, viewer->simulation->scene.world);
    follow_player(viewer, 0);
}

bool viewer_open(Viewer *viewer, const char *spec)
{
    char error[OPEN_ERROR_SIZE];
    const ViewOptions *options = &viewer->options;
    const size_t history_bytes = (size_t)options->rewind_megabytes << 20;
    Simulation *simulation = simulation_open(spec, &options->open, history_bytes, error);
    if (!simulation) {
        snprintf(viewer->message, sizeof viewer->message, "%.120s: %s", spec, error);
        return false;
    }
    simulation_close(viewer->simulation);
    viewer->simulation = simulation;
    view_options_override(options, simulation->scene.world);
    simulation_record(simulation);
    if (viewer->renderer)
        renderer_forget_shapes(viewer->renderer);
    viewer->message[0] = '\0';
    viewer->gesture = GESTURE_NONE;
    viewer_frame_scene(viewer);
    return true;
}

void viewer_restart(Viewer *viewer)
{
    const Camera camera = viewer->camera;
    viewer_open(viewer, viewer->simulation->spec);
    viewer->camera = camera;
    follow_player(viewer, 0);
}

bool viewer_step(Viewer *viewer, bool record)
{
    Simulation *simulation = viewer->simulation;
    if (viewer->gesture == GESTURE_DRAG)
        hand_move(&simulation->hand, simulation->scene.world, &viewer->camera, input_cursor_ray(viewer));
    const bool stepped =
        viewer_check(viewer, simulation_step(simulation, input_controls(viewer), viewer->options.dt, record));
    viewer->options.paused |= !stepped;
    follow_player(viewer, viewer->options.dt);
    return stepped;
}

// A step is taken a little early rather than a frame late: otherwise, on a display of the step's own rate, jitter
// would give some frames two steps and others none.
void viewer_advance(Viewer *viewer, double seconds)
{
    const double dt = viewer->options.dt, start = glfwGetTime();
    viewer->owed = viewer->options.paused ? 0 : viewer->owed + fmin(seconds, LONGEST_CATCH_UP) * viewer->speed;
    for (int taken = 0; viewer->owed >= (taken ? 1.25 : 0.75) * dt && viewer_step(viewer, true); taken++)
        viewer->owed = glfwGetTime() - start < STEPPING_TIME ? viewer->owed - dt : 0;
}

void viewer_step_once(Viewer *viewer)
{
    viewer->options.paused = true;
    viewer_step(viewer, true);
}

void viewer_seek(Viewer *viewer, int frames)
{
    const History *history = &viewer->simulation->history;
    const int frame = (int)history->present + frames;
    viewer->options.paused = true;
    if (history->count && frame < (int)history->count)
        viewer_check(viewer, simulation_go_to(viewer->simulation, frame < 0 ? 0 : (uint32_t)frame));
    follow_player(viewer, 0);
}

void viewer_set_settings(Viewer *viewer, const cairn_settings *settings)
{
    if (!viewer_check(viewer, cairn_world_set_settings(viewer->simulation->scene.world, settings)))
        return;
    cairn_settings *kept = &viewer->options.open.world.settings;
    kept->thread_limit = settings->thread_limit;
    kept->simd = settings->simd;
    kept->sleep = settings->sleep;
    kept->continuous = settings->continuous;
}
