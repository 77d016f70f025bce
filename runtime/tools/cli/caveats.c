// The reporter of what a glTF file has that the run went without.
#include "runtime/tools/cli/run.h"

#include <cairn/gltf.h>

static bool finish(Run *run, void *state)
{
    (void)state;
    const cairn_gltf_contents contents = cairn_gltf_get_contents(run->scene.gltf);
    if (contents.animated_nodes)
        json_object_set_new(run->summary, "animated_nodes", json_integer(contents.animated_nodes));
    if (contents.missing_images)
        json_object_set_new(run->summary, "missing_images", json_integer(contents.missing_images));
    return true;
}

static void print(const Run *run, const void *state)
{
    (void)state;
    const cairn_gltf_contents contents = cairn_gltf_get_contents(run->scene.gltf);
    if (contents.animated_nodes)
        printf("  note      the file's animations were not played; physics nodes that they move: %u\n",
               contents.animated_nodes);
    if (contents.missing_images)
        printf("  note      images that could not be read, and that the bake goes without: %u\n",
               contents.missing_images);
}

const Reporter caveats_reporter = {.finish = finish, .print = print};
