// The reporter of what was made of a glTF file, and of what it has that the run went without.
#include "runtime/tools/cli/run.h"

#include <cairn/gltf.h>

static void add_count(const Run *run, const char *key, uint32_t count)
{
    if (count)
        json_object_set_new(run->summary, key, json_integer(count));
}

static bool finish(Run *run, void *state)
{
    (void)state;
    const cairn_gltf_contents contents = cairn_gltf_get_contents(run->scene.gltf);
    add_count(run, "mesh_colliders", contents.mesh_colliders);
    add_count(run, "skipped_meshes", contents.skipped_meshes);
    add_count(run, "animated_nodes", contents.animated_nodes);
    add_count(run, "missing_images", contents.missing_images);
    add_count(run, "props", run->scene.prop_count);
    if (contents.ignored_extension_count == 0)
        return true;
    json_t *names = json_array();
    for (uint32_t i = 0; i < contents.ignored_extension_count; i++)
        json_array_append_new(names, json_string(contents.ignored_extensions[i]));
    json_object_set_new(run->summary, "ignored_extensions", names);
    return true;
}

static void print(const Run *run, const void *state)
{
    (void)state;
    char note[SCENE_NOTE_SIZE];
    for (uint32_t i = 0; scene_note(&run->scene, i, note); i++)
        printf("  note      %s\n", note);
}

const Reporter caveats_reporter = {.finish = finish, .print = print};
