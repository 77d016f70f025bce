// The physics extensions that are not read. An older revision is refused by name, so that its file does not load as a
// scene without its physics. One that only adds to the bodies, such as a field of gravity, is listed as ignored.
#include "runtime/tools/gltf/load.h"

#include <string.h>

#define CURRENT_KHR RIGID_BODIES " and " IMPLICIT_SHAPES
#define CURRENT_OMI OMI_BODY " and " OMI_SHAPE ", as Godot 4.3 and later do"

typedef struct Revision {
    const char *extension, *date, *successor;
} Revision;

// Older first, since a file can have the name of a later revision beside its own.
static const Revision revisions[] = {{"MSFT_physics", "2023-02", CURRENT_KHR},
                                     {"MSFT_rigid_bodies", "2023-07", CURRENT_KHR},
                                     {"KHR_rigid_bodies", "2023-08", CURRENT_KHR},
                                     {"MSFT_collision_primitives", "2023-07", CURRENT_KHR},
                                     {"KHR_collision_shapes", "2023-11 to 2024-07", CURRENT_KHR},
                                     {"OMI_collider", "archived", CURRENT_OMI}};

// Members that a node had before its extension took its present form.
static const struct {
    const char *extension, *member, *successor;
} old_members[] = {{RIGID_BODIES, "rigidBody", CURRENT_KHR},
                   {OMI_BODY, "type", CURRENT_OMI},
                   {OMI_SHAPE, "shape", CURRENT_OMI},
                   {OMI_JOINT, "constraints", "joints that have a connectedNode"}};

// `uses` maps each extension's name to the first place that declares or has it.
static void note_use(Reader *reader, json_t *uses, const char *name, json_t *place)
{
    if (name && !json_is_null(place) && !json_object_get(uses, name) && json_object_set(uses, name, place) != 0)
        gltf_out_of_memory(reader);
}

static void note_extensions(Reader *reader, json_t *uses, const json_t *owner)
{
    json_t *extensions = gltf_member(owner, "extensions");
    for (void *member = json_object_iter(extensions); member; member = json_object_iter_next(extensions, member))
        note_use(reader, uses, json_object_iter_key(member), json_object_iter_value(member));
}

// Not every file declares all that it uses.
static void find_uses(Reader *reader, json_t *uses)
{
    const json_t *declared = gltf_member(reader->root, "extensionsUsed"), *nodes = gltf_member(reader->root, "nodes");
    note_extensions(reader, uses, reader->root);
    for (size_t i = 0; i < json_array_size(declared); i++)
        note_use(reader, uses, json_string_value(json_array_get(declared, i)), json_array_get(declared, i));
    for (size_t i = 0; i < json_array_size(nodes); i++)
        note_extensions(reader, uses, json_array_get(nodes, i));
}

static void refuse_old_extensions(Reader *reader, const json_t *uses)
{
    for (const Revision *old = revisions; old < revisions + sizeof revisions / sizeof *revisions; old++)
        if (json_object_get(uses, old->extension))
            gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, json_object_get(uses, old->extension), NULL,
                      "%s belongs to an older revision (%s) of the physics extensions; export the file again with %s",
                      old->extension, old->date, old->successor);
}

static void refuse_old_members(Reader *reader, const json_t *node)
{
    for (size_t i = 0; i < sizeof old_members / sizeof *old_members; i++) {
        const json_t *extension = gltf_member(gltf_member(node, "extensions"), old_members[i].extension);
        if (gltf_member(extension, old_members[i].member))
            gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, extension, old_members[i].member,
                      "belongs to an older revision of the physics extensions; export the file again with %s",
                      old_members[i].successor);
    }
}

static bool is_ignored(const char *name)
{
    const bool physical = strstr(name, "OMI_physics_") == name || strstr(name, "OMI_vehicle_") == name;
    return physical && strcmp(name, OMI_BODY) != 0 && strcmp(name, OMI_SHAPE) != 0 && strcmp(name, OMI_JOINT) != 0;
}

static void list_ignored(Reader *reader, json_t *uses, cairn_gltf *result)
{
    result->ignored = gltf_allocate(reader, json_object_size(uses), sizeof *result->ignored);
    for (void *use = json_object_iter(uses); use && !gltf_failed(reader); use = json_object_iter_next(uses, use)) {
        const char *name = json_object_iter_key(use);
        Bytes copy;
        if (is_ignored(name) && gltf_copy_bytes(reader, name, strlen(name), &copy))
            result->ignored[result->ignored_count++] = (char *)copy.owned;
    }
}

bool gltf_check_revisions(Load *load)
{
    Reader *reader = load->reader;
    json_t *uses = json_object();
    if (!uses)
        return gltf_out_of_memory(reader);
    find_uses(reader, uses);
    refuse_old_extensions(reader, uses);
    const json_t *nodes = gltf_member(reader->root, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++)
        refuse_old_members(reader, json_array_get(nodes, i));
    list_ignored(reader, uses, load->result);
    json_decref(uses);
    return !gltf_failed(reader);
}
