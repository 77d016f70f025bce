// The `cairn-view` program: its window, and the loop of frames.
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/names.h"
#include "runtime/tools/viewer/list.h"
#include "runtime/tools/viewer/screenshot.h"
#include "runtime/tools/viewer/viewer.h"

#include <GLFW/glfw3.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define SHORTEST_FRAME (1.0 / 250) // s, where the display sets no pace
#define PAUSED_FRAME 0.1           // s between frames while nothing happens

static const char *window_error(void)
{
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

static bool open_window(Viewer *viewer)
{
    if (!glfwInit())
        return complain("there is no display to draw on (%s); try xvfb-run, or `cairn run`", window_error());
    const bool on_screen = !viewer->options.screenshot_path;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, on_screen);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, on_screen);
    glfwWindowHint(GLFW_COCOA_RETINA_FRAMEBUFFER, on_screen);
    viewer->window = glfwCreateWindow((int)viewer->options.width, (int)viewer->options.height, "Cairn", NULL, NULL);
    if (!viewer->window)
        return complain("cannot open a window with OpenGL 3.3: %s", window_error());
    glfwMakeContextCurrent(viewer->window);
    glfwSwapInterval(1);
    input_listen(viewer);
    ui_start(viewer);
    viewer->renderer = renderer_create();
    return viewer->renderer != NULL;
}

static void close_window(Viewer *viewer)
{
    renderer_destroy(viewer->renderer);
    if (viewer->window)
        ui_stop();
    glfwTerminate();
}

static bool draw_picture(Viewer *viewer, int width, int height)
{
    ui_lay_out(viewer);
    cairn_debug_def def = cairn_debug_defaults();
    def.layers = viewer->options.layers;
    def.coloring = viewer->options.coloring;
    def.origin = viewer->camera.target;
    def.mark_size = fminf(0.025f * viewer->camera.distance, 0.4f);
    viewer_check(viewer, simulation_draw(viewer->simulation, &def, &viewer->drawing));
    if (viewer->options.queries)
        simulation_draw_queries(viewer->simulation, &def, &viewer->drawing);

    int window_width = 0;
    glfwGetWindowSize(viewer->window, &window_width, NULL);
    const float density = (float)width / fmaxf((float)window_width, 1);
    const Area view = viewer->view;
    const Shot shot = {
        .world = viewer->simulation->scene.world,
        .drawing = &viewer->drawing,
        .camera = &viewer->camera,
        .look = viewer->options.look,
        .width = width,
        .height = height,
        .view = {view.x * density, view.y * density, ceilf(view.width * density), ceilf(view.height * density)},
        .mark_scale = density * viewer->scale};
    if (!renderer_draw(viewer->renderer, &shot))
        return false;
    ui_draw();
    return true;
}

static void describe_recording(Simulation *simulation)
{
    const Playback *playback = &simulation->playback;
    simulation_inspect(simulation);
    printf("; recorded step %u, %u queries", (unsigned)playback->info.step, (unsigned)playback->query_count);
    if (!simulation->hand.picked.stamp)
        return;
    printf(", %u contacts, %u joints, calls before %u steps, name \"", (unsigned)simulation->picked.contact_count,
           (unsigned)simulation->picked.joint_count, (unsigned)playback->call_step_count);
    print_name(cairn_replay_get_body_name(playback->replay, simulation->hand.picked), stdout);
    putchar('"');
}

// One line, with the flags that give the same view again.
static void describe_picture(const Viewer *viewer, const char *path)
{
    const cairn_world *world = viewer->simulation->scene.world;
    const cairn_body picked = viewer->simulation->hand.picked;
    const Camera *camera = &viewer->camera;
    cairn_stats stats = {0};
    cairn_body_state state;
    uint64_t hash = 0;
    cairn_world_get_stats(world, &stats);
    cairn_world_get_hash(world, &hash);
    print_name(path, stdout);
    printf(": step %" PRIu64 ", hash %016" PRIx64 ", %u bodies", stats.steps, hash, (unsigned)stats.bodies);
    if (cairn_body_get_state(world, picked, &state) == CAIRN_OK)
        printf(", body %u at %.3f %.3f %.3f", (unsigned)picked.index, state.position.x, state.position.y,
               state.position.z);
    if (viewer->simulation->playback.replay)
        describe_recording(viewer->simulation);
    printf("; --target=%.3f,%.3f,%.3f --distance=%.3f --yaw=%.1f --pitch=%.1f\n", camera->target.x, camera->target.y,
           camera->target.z, (double)camera->distance, (double)camera->yaw, (double)camera->pitch);
    fflush(stdout);
}

static void save_numbered_screenshot(Viewer *viewer, int width, int height)
{
    char path[32];
    unsigned number = 0;
    do
        snprintf(path, sizeof path, "cairn-%u.png", ++number);
    while (access(path, F_OK) == 0);
    Output *output = output_open(path);
    if (output && screenshot_write(output, width, height))
        describe_picture(viewer, path);
    else
        snprintf(viewer->message, sizeof viewer->message, "cannot write %s", path);
    viewer->wants_screenshot = false;
}

static bool show_frame(Viewer *viewer)
{
    int width = 0, height = 0;
    glfwGetFramebufferSize(viewer->window, &width, &height);
    if (width == 0 || height == 0)
        return true;
    if (!draw_picture(viewer, width, height))
        return false;
    if (viewer->wants_screenshot)
        save_numbered_screenshot(viewer, width, height);
    renderer_present(viewer->renderer);
    glfwSwapBuffers(viewer->window);
    return true;
}

static bool run_live(Viewer *viewer)
{
    double last = glfwGetTime();
    while (!glfwWindowShouldClose(viewer->window)) {
        const double now = glfwGetTime();
        viewer_advance(viewer, now - last);
        last = now;
        if (!show_frame(viewer))
            return false;
        const bool was_paused = viewer->options.paused;
        const Playback *playback = &viewer->simulation->playback;
        const double spare =
            now + (was_paused && playback->goal == playback->info.step ? PAUSED_FRAME : SHORTEST_FRAME) - glfwGetTime();
        if (spare > 0)
            glfwWaitEventsTimeout(spare);
        else
            glfwPollEvents();
        if (was_paused)
            last = glfwGetTime();
    }
    return true;
}

// The panel needs a frame to measure itself.
static bool run_for_screenshot(Viewer *viewer, Output *output)
{
    const int width = (int)viewer->options.width, height = (int)viewer->options.height;
    ui_lay_out(viewer);
    return draw_picture(viewer, width, height) && screenshot_write(output, width, height);
}

// Without `keeps_all`, only the last can be rewound to.
static bool take_first_steps(Viewer *viewer, bool keeps_all)
{
    const ViewOptions *options = &viewer->options;
    const Playback *playback = &viewer->simulation->playback;
    if (playback->replay && options->steps > playback->info.steps)
        return complain("%s: --steps is after the last step, %u", options->scene, (unsigned)playback->info.steps);
    bool ok = !playback->replay || viewer_reach(viewer, options->steps);
    for (uint32_t left = playback->replay ? 0 : options->steps; ok && left > 0; left--)
        ok = viewer_step(viewer, keeps_all || left == 1);
    return ok || complain("%s: %s", options->scene, viewer->message);
}

static bool pick_by_index(Simulation *simulation, uint32_t index)
{
    uint32_t count = 0;
    cairn_world_get_bodies(simulation->scene.world, NULL, 0, &count);
    cairn_body *bodies = resize_or_exit(NULL, count, sizeof *bodies);
    cairn_world_get_bodies(simulation->scene.world, bodies, count, &count);
    for (uint32_t i = 0; i < count; i++)
        if (bodies[i].index == index)
            simulation->hand.picked = bodies[i];
    free(bodies);
    return simulation->hand.picked.stamp || complain("--pick: there is no body %u", (unsigned)index);
}

static bool run(Viewer *viewer)
{
    const ViewOptions *options = &viewer->options;
    Output *output = options->screenshot_path ? output_open(options->screenshot_path) : NULL;
    if (options->screenshot_path && !output)
        return false;
    if (!viewer_open(viewer, options->scene))
        return complain("%s", viewer->message);
    if (!open_window(viewer))
        return false;
    char note[SCENE_NOTE_SIZE];
    for (uint32_t i = 0; simulation_note(viewer->simulation, i, note); i++)
        printf("note: %s\n", note);
    if (!take_first_steps(viewer, !output) ||
        (options->picked != CAIRN_NONE && !pick_by_index(viewer->simulation, options->picked)))
        return false;
    view_options_aim(options, &viewer->camera);
    return output ? run_for_screenshot(viewer, output) : run_live(viewer);
}

int main(int argc, char **argv)
{
    Viewer viewer = {.view = {0, 0, 1, 1}, .speed = 1};
    if (!view_options_read(argv + (argc > 0), &viewer.options))
        return EXIT_USAGE;
    if (viewer.options.arguments.help) {
        view_options_print_help();
        return EXIT_SUCCESS;
    }
    const bool succeeded = run(&viewer);
    outputs_discard();
    close_window(&viewer);
    simulation_close(viewer.simulation);
    free(viewer.drawing.shapes);
    free(viewer.drawing.lines);
    free(viewer.drawing.points);
    return succeeded ? EXIT_SUCCESS : EXIT_UNUSABLE;
}
