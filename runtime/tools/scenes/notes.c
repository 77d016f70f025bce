// What the command and the viewer tell people about how a file was read.
#include "runtime/tools/gltf/printable.h"
#include "runtime/tools/scenes/open.h"

#include <stdio.h>

bool scene_note(const OpenScene *scene, uint32_t index, char note[SCENE_NOTE_SIZE])
{
    const cairn_gltf_contents contents = cairn_gltf_get_contents(scene->gltf);
    const struct {
        uint32_t count;
        const char *text;
    } counts[] = {{contents.mesh_colliders, "the file has no physics, so its meshes were made static colliders"},
                  {contents.skipped_meshes, "meshes that were left out, as they have no triangles with an area"},
                  {contents.animated_nodes, "the file's animations were not played; physics nodes that they move"},
                  {contents.missing_images, "images that could not be read, and that the bake goes without"}};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (counts[i].count && index-- == 0) {
            snprintf(note, SCENE_NOTE_SIZE, "%s: %u", counts[i].text, (unsigned)counts[i].count);
            return true;
        }
    if (index >= contents.ignored_extension_count)
        return false;
    snprintf(note, SCENE_NOTE_SIZE, "the extension %.128s was ignored", contents.ignored_extensions[index]);
    make_printable(note);
    return true;
}
