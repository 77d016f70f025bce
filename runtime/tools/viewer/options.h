// The command line of cairn-view.
#pragma once

#include "runtime/tools/cli/flags.h"
#include "runtime/tools/scenes/open.h"
#include "runtime/tools/viewer/render.h"

typedef struct ViewOptions {
    Arguments arguments;
    const char *scene, *screenshot_path;
    OpenOptions open;
    uint32_t steps, width, height, rewind_megabytes;
    uint32_t picked; // a body's index, or CAIRN_NONE
    float dt;
    bool paused, panel, timeline, queries;
    Look look;
    cairn_debug_coloring coloring;
    const char *layer_list;
    uint32_t layers;

    Camera camera;
    float target[3];
} ViewOptions;

typedef struct Layer {
    uint32_t bit;
    const char *name, *label;
} Layer;

// The layers of debug drawing, up to an entry with no name.
const Layer *view_layers(void);

// Complains and returns false on a wrong command line.
bool view_options_read(char **argv, ViewOptions *options);

// Unless another colouring was chosen, a world with structures shows their stress.
void view_options_choose_coloring(ViewOptions *options, const cairn_world *world);

// Changes what the command line said of the camera, and leaves the rest.
void view_options_aim(const ViewOptions *options, Camera *camera);

// A saved world brings settings of its own, which the command line then overrules.
void view_options_override(const ViewOptions *options, cairn_world *world);

void view_options_print_help(void);
