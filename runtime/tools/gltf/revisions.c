// The physics extensions that are not read, each refused by name so that its file does not load as an empty scene.
#include "runtime/tools/gltf/document.h"

#include <string.h>

typedef struct Revision {
    const char *extension, *date;
} Revision;

// Older first, since a file can have the name of a later revision beside its own.
static const Revision revisions[] = {{"MSFT_physics", "2023-02"},
                                     {"MSFT_rigid_bodies", "2023-07"},
                                     {"KHR_rigid_bodies", "2023-08"},
                                     {"MSFT_collision_primitives", "2023-07"},
                                     {"KHR_collision_shapes", "2023-11 to 2024-07"}};

static const char *const other_family[] = {"OMI_physics_body", "OMI_physics_shape", "OMI_physics_joint",
                                           "OMI_collider"};

// Where the file declares or has the extension, or null.
static const json_t *find_use(const json_t *root, const char *extension)
{
    const json_t *data = gltf_member(gltf_member(root, "extensions"), extension);
    if (json_is_object(data))
        return data;
    const json_t *used = gltf_member(root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        if (name && strcmp(name, extension) == 0)
            return json_array_get(used, i);
    }
    return NULL;
}

bool gltf_check_revision(Document *document)
{
    Reader *reader = &document->reader;
    for (size_t i = 0; i < sizeof revisions / sizeof *revisions; i++) {
        const json_t *use = find_use(reader->root, revisions[i].extension);
        if (use)
            return gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, use, NULL,
                             "%s belongs to an older revision (%s) of the physics extensions; export the file again "
                             "with " RIGID_BODIES " and " IMPLICIT_SHAPES,
                             revisions[i].extension, revisions[i].date);
    }
    for (size_t i = 0; i < sizeof other_family / sizeof *other_family; i++) {
        const json_t *use = find_use(reader->root, other_family[i]);
        if (use && !find_use(reader->root, RIGID_BODIES))
            return gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, use, NULL,
                             "%s is another family of physics extensions; only " RIGID_BODIES " is read",
                             other_family[i]);
    }
    return true;
}
