// What the viewer does with time and with scenes.
#include "runtime/tools/viewer/viewer.h"
#include "runtime/tools/scenes/vectors.h"

#include <GLFW/glfw3.h>
#include <stdio.h>

#define LONGEST_CATCH_UP 0.25 // s of real time: a longer frame slows the scene down instead
#define STEPPING_TIME 0.03    // s that one frame may spend on steps, so that a heavy scene leaves the window alive
#define SEEKING_TIME 0.1      // s likewise, on the way to a step of a recording
#define SHORTEST_STEP 1e-4    // s that a recorded step counts for, if it has no length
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
    if (!simulation->playback.replay)
        view_options_override(options, simulation->scene.world);
    simulation_record(simulation);
    if (viewer->renderer)
        renderer_forget_shapes(viewer->renderer);
    viewer->message[0] = '\0';
    viewer->gesture = GESTURE_NONE;
    view_options_choose_coloring(&viewer->options, simulation->scene.world);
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
    const Playback *playback = &simulation->playback;
    if (playback->replay && playback->info.step == playback->info.steps) {
        viewer->options.paused = true;
        return false;
    }
    if (viewer->gesture == GESTURE_DRAG)
        hand_move(&simulation->hand, simulation->scene.world, &viewer->camera, input_cursor_ray(viewer));
    const bool stepped =
        viewer_check(viewer, simulation_step(simulation, input_controls(viewer), viewer->options.dt, record));
    viewer->options.paused |= !stepped;
    follow_player(viewer, viewer->options.dt);
    return stepped;
}

static double next_dt(const Viewer *viewer)
{
    const Playback *playback = &viewer->simulation->playback;
    return playback->info.step < playback->info.steps ? fmax(playback->steps[playback->info.step + 1].dt, SHORTEST_STEP)
                                                      : viewer->options.dt;
}

static bool is_seeking(const Viewer *viewer)
{
    return viewer->simulation->playback.goal > viewer->simulation->playback.info.step;
}

// A step is taken a little early rather than a frame late: otherwise, on a display of the step's own rate, jitter
// would give some frames two steps and others none.
void viewer_advance(Viewer *viewer, double seconds)
{
    const double start = glfwGetTime();
    while (is_seeking(viewer) && glfwGetTime() - start < SEEKING_TIME)
        viewer_step(viewer, false);
    viewer->owed = viewer->options.paused ? 0 : viewer->owed + fmin(seconds, LONGEST_CATCH_UP) * viewer->speed;
    for (int taken = 0;; taken++) {
        const double dt = next_dt(viewer);
        if (viewer->owed < (taken ? 1.25 : 0.75) * dt || !viewer_step(viewer, true))
            break;
        viewer->owed = glfwGetTime() - start < STEPPING_TIME ? viewer->owed - dt : 0;
    }
}

void viewer_step_once(Viewer *viewer)
{
    viewer->options.paused = true;
    if (is_seeking(viewer))
        viewer_seek(viewer, 1);
    else
        viewer_step(viewer, true);
}

void viewer_seek(Viewer *viewer, int frames)
{
    const History *history = &viewer->simulation->history;
    const Playback *playback = &viewer->simulation->playback;
    const int64_t wanted = (int64_t)(playback->replay ? playback->goal : history->present) + frames;
    const uint32_t frame = wanted < 0 ? 0 : (uint32_t)wanted;
    viewer->options.paused = true;
    if (playback->replay)
        viewer_head_for(viewer, frame);
    else if (frame < history->count)
        viewer_check(viewer, simulation_go_to(viewer->simulation, frame));
    follow_player(viewer, 0);
}

// A keyframe brings its own shapes.
void viewer_head_for(Viewer *viewer, uint32_t step)
{
    bool jumped;
    viewer->options.paused = true;
    viewer_check(viewer, simulation_head_for(viewer->simulation, step, &jumped));
    if (jumped && viewer->renderer)
        renderer_forget_shapes(viewer->renderer);
}

bool viewer_reach(Viewer *viewer, uint32_t step)
{
    const bool paused = viewer->options.paused;
    viewer_head_for(viewer, step);
    while (is_seeking(viewer))
        viewer_step(viewer, false);
    viewer->options.paused = paused;
    return !viewer->message[0];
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
