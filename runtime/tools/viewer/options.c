// The flags of cairn-view, and their defaults.
#include "runtime/tools/viewer/options.h"
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/scenes/scene.h"
#include "runtime/tools/viewer/playground.h"

#include <stdio.h>
#include <string.h>

#define FIELD(name) offsetof(ViewOptions, name)
#define SETTING(name) FIELD(open.world.settings.name)
#define LAYER_NAMES "shapes, outlines, bounds, contacts, velocities, joints, centers, graph and bonds"

static const Flag flags[] = {
    {"--steps", "N", FLAG_COUNT, FIELD(steps), 0, 1e9, "steps to take, or to seek, before the first picture (0)"},
    {"--screenshot", "FILE.png", FLAG_OUTPUT, FIELD(screenshot_path), 0, 0, "save that picture, and exit"},
    {"--paused", NULL, FLAG_ON, FIELD(paused), 0, 0, "start paused"},
    {"--dt", "S", FLAG_REAL, FIELD(dt), 1e-6, 1, "seconds per step (1/60)"},
    {"--drop", "N", FLAG_COUNT, FIELD(open.drop), 0, MAX_PROPS, "let so many props fall on the scene (0)"},
    {"--gravity", "X,Y,Z", FLAG_VECTOR, SETTING(gravity), -1e9, 1e9, "in m/s^2 (0,-9.81,0)"},
    {"--no-sleep", NULL, FLAG_OFF, SETTING(sleep), 0, 0, "solve every body in full at every step"},
    {"--threads", "N", FLAG_COUNT, SETTING(thread_limit), 1, CAIRN_MAX_THREADS, "threads to start with (cores)"},
    {"--simd", "auto|scalar|sse2|avx2|avx512|neon", FLAG_CHOICE, SETTING(simd), 0, 0, "instruction set (auto)"},
    {"--rewind-memory", "MB", FLAG_COUNT, FIELD(rewind_megabytes), 0, 1e6, "for checkpoints; 0 for no rewind (256)"},
    {"--allow-outside-files", NULL, FLAG_ON, FIELD(open.allow_outside_files), 0, 0,
     "let a glTF file name files outside its folder"},

    {"--show", "LAYER,...", FLAG_TEXT, FIELD(layer_list), 0, 0, "what to draw (shapes)"},
    {"--color", "body|sleep|island|graph|worker|stress", FLAG_CHOICE, FIELD(coloring), 0, 0,
     "what colours say (body, or stress)"},
    {"--pick", "INDEX", FLAG_COUNT, FIELD(picked), 0, 1e9, "the body to show the state of"},
    {"--target", "X,Y,Z", FLAG_VECTOR, FIELD(target), -CAIRN_MAX_POSITION, CAIRN_MAX_POSITION,
     "what the camera looks at"},
    {"--distance", "M", FLAG_REAL, FIELD(camera.distance), 0.01, 1e5, "and from how far"},
    {"--yaw", "DEGREES", FLAG_REAL, FIELD(camera.yaw), -360, 360, "its bearing, from +Z toward +X (32)"},
    {"--pitch", "DEGREES", FLAG_REAL, FIELD(camera.pitch), -89, 89, "its height above the horizon (20)"},
    {"--width", "N", FLAG_COUNT, FIELD(width), 320, 8192, "of the window (1280)"},
    {"--height", "N", FLAG_COUNT, FIELD(height), 240, 8192, "of the window (800)"},
    {"--no-panel", NULL, FLAG_OFF, FIELD(panel), 0, 0, "hide the panel"},
    {"--no-timeline", NULL, FLAG_OFF, FIELD(timeline), 0, 0, "hide the timeline"},
    {"--no-queries", NULL, FLAG_OFF, FIELD(queries), 0, 0, "hide a recording's queries"},
    {"--no-shadows", NULL, FLAG_OFF, FIELD(look.shadows), 0, 0, "for slow graphics"},
    {"--no-antialiasing", NULL, FLAG_OFF, FIELD(look.antialiasing), 0, 0, "likewise"},
    {0}};

static const Layer layers[] = {{CAIRN_DEBUG_SHAPES, "shapes", "Shapes"},
                               {CAIRN_DEBUG_OUTLINES, "outlines", "Outlines"},
                               {CAIRN_DEBUG_BOUNDS, "bounds", "Bounds"},
                               {CAIRN_DEBUG_CONTACTS, "contacts", "Contacts"},
                               {CAIRN_DEBUG_VELOCITIES, "velocities", "Velocities"},
                               {CAIRN_DEBUG_JOINTS, "joints", "Joints"},
                               {CAIRN_DEBUG_CENTERS, "centers", "Centres"},
                               {CAIRN_DEBUG_GRAPH, "graph", "Graph"},
                               {CAIRN_DEBUG_BONDS, "bonds", "Bonds"},
                               {0}};

const Layer *view_layers(void)
{
    return layers;
}

static bool read_layers(const char *list, uint32_t *bits)
{
    do {
        const size_t length = strcspn(list, ",");
        const Layer *layer = layers;
        while (layer->name && (strlen(layer->name) != length || memcmp(layer->name, list, length) != 0))
            layer++;
        if (!layer->name)
            return complain("--show: \"%.*s\" is not one of " LAYER_NAMES, (int)length, list);
        *bits |= layer->bit;
        list += length;
    } while (*list++);
    return true;
}

// One that was given, or null.
static const char *flag_that_changes_motion(const Arguments *arguments)
{
    static const char *const names[] = {"--dt", "--drop", "--gravity", "--no-sleep"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (flag_given(flags, arguments, names[i]))
            return names[i];
    return NULL;
}

bool view_options_read(char **argv, ViewOptions *options)
{
    *options = (ViewOptions){.open.world = cairn_world_defaults(),
                             .width = 1280,
                             .height = 800,
                             .rewind_megabytes = 256,
                             .dt = 1.0f / 60,
                             .panel = true,
                             .timeline = true,
                             .queries = true,
                             .picked = CAIRN_NONE,
                             .look = {.shadows = true, .antialiasing = true, .clear_walls = true, .hidden_marks = true},
                             .layer_list = "shapes"};
    if (!flags_read(flags, argv, options, &options->arguments) || !read_layers(options->layer_list, &options->layers))
        return false;
    options->scene = options->arguments.operand ? options->arguments.operand : DEFAULT_SCENE;
    const char *changing = flag_that_changes_motion(&options->arguments);
    if (changing && is_recording(options->scene))
        return complain("%s would change the motion of a recording", changing);

    // The world gets a thread for every core, so that the panel can raise the limit as well as lower it.
    cairn_world_def *world = &options->open.world;
    world->threads = cairn_core_count();
    if (world->threads < world->settings.thread_limit)
        world->threads = world->settings.thread_limit;
    if (!cairn_simd_available(world->settings.simd))
        return complain("--simd: this CPU or build lacks %s", cairn_simd_name(world->settings.simd));
    const char *error = cairn_world_def_error(world);
    return !error || complain("%s", error);
}

void view_options_choose_coloring(ViewOptions *options, const cairn_world *world)
{
    uint32_t structures = 0;
    cairn_world_get_structures(world, NULL, 0, &structures);
    const bool is_plain = options->coloring == CAIRN_DEBUG_BY_BODY || options->coloring == CAIRN_DEBUG_BY_STRESS;
    if (is_plain && !flag_given(flags, &options->arguments, "--color"))
        options->coloring = structures ? CAIRN_DEBUG_BY_STRESS : CAIRN_DEBUG_BY_BODY;
}

void view_options_aim(const ViewOptions *options, Camera *camera)
{
    const Arguments *arguments = &options->arguments;
    if (flag_given(flags, arguments, "--target"))
        camera->target = (cairn_position){options->target[0], options->target[1], options->target[2]};
    if (flag_given(flags, arguments, "--distance"))
        camera->distance = options->camera.distance;
    if (flag_given(flags, arguments, "--yaw"))
        camera->yaw = options->camera.yaw;
    if (flag_given(flags, arguments, "--pitch"))
        camera->pitch = options->camera.pitch;
}

void view_options_override(const ViewOptions *options, cairn_world *world)
{
    cairn_settings settings = options->open.world.settings;
    cairn_world_get_settings(world, &settings);
    if (flag_given(flags, &options->arguments, "--gravity"))
        settings.gravity = options->open.world.settings.gravity;
    if (flag_given(flags, &options->arguments, "--no-sleep"))
        settings.sleep = options->open.world.settings.sleep;
    cairn_world_set_settings(world, &settings);
}

void view_options_print_help(void)
{
    puts("usage: cairn-view [SCENE] [options]\n\n"
         "Shows a scene live. SCENE is a file (glTF, GLB, a saved world or a recording) or a\n"
         "built-in scene NAME[:SIZE]; the default is " DEFAULT_SCENE ". The panel lists the keys.\n\nOptions:");
    flags_print_help(flags);
    puts("\nThe layers are " LAYER_NAMES ".\n\nBuilt-in scenes, with their default SIZE:");
    for (const SceneKind *kind = scene_kinds(); kind->name; kind++)
        printf("  %-9s%6u  %s\n", kind->name, (unsigned)kind->default_size, kind->summary);
    for (const Playground *playground = playgrounds(); playground->name; playground++)
        printf("  %-15s  %s\n", playground->name, playground->summary);
    puts("\nExit status: 0; 1 for no display, or a scene or file that cannot be used; 2 for a wrong command line.");
}
