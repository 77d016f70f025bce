// Tells the kinds of scene apart, and hands each to its reader.
#include "runtime/scenes/open.h"
#include "runtime/scenes/scene.h"

#include <stdio.h>

static bool open_built_in(const char *spec, cairn_world *world, char error[OPEN_ERROR_SIZE])
{
    Scene scene;
    if (!scene_build(spec, &scene, error))
        return false;
    const cairn_status status = scene_add_to_world(&scene, world, 0, NULL);
    scene_free(&scene);
    if (status != CAIRN_OK)
        snprintf(error, OPEN_ERROR_SIZE, "%s: %s", cairn_status_name(status), cairn_world_error(world));
    return status == CAIRN_OK;
}

bool open_scene(const char *spec, const OpenOptions *options, OpenScene *scene, char error[OPEN_ERROR_SIZE])
{
    *scene = (OpenScene){0};
    const cairn_status status = cairn_world_create(&options->world, &scene->world);
    if (status != CAIRN_OK) {
        snprintf(error, OPEN_ERROR_SIZE, "cannot create the world: %s", cairn_status_name(status));
        return false;
    }
    const bool opened = open_built_in(spec, scene->world, error);
    if (!opened)
        close_scene(scene);
    return opened;
}

void close_scene(OpenScene *scene)
{
    cairn_world_destroy(scene->world);
    *scene = (OpenScene){0};
}
