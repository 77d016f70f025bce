// `cairn cook`: a cooked file for each different shape that a scene's bodies have, and a list of which has which. The
// files are named by their content, and the list comes last. So a run that fails leaves an earlier one's output usable.
#include "runtime/tools/cli/cook.h"
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/flags.h"
#include "runtime/tools/cli/names.h"
#include "runtime/tools/cli/output.h"
#include "runtime/tools/scenes/open.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LIST_NAME "scene.json"

typedef struct CookOptions {
    OpenOptions open;
    const char *folder;
    bool json;
    Arguments arguments;
} CookOptions;

static const Flag flags[] = {
    {"--out", "FOLDER", FLAG_TEXT, offsetof(CookOptions, folder), 0, 0,
     "where the files go; it is made if it is absent"},
    {"--allow-outside-files", NULL, FLAG_ON, offsetof(CookOptions, open.allow_outside_files), 0, 0,
     "let a glTF file name files outside its folder"},
    {"--json", NULL, FLAG_ON, offsetof(CookOptions, json), 0, 0, "print " LIST_NAME " in place of the summary"},
    {0}};

typedef struct Kitchen {
    const CookOptions *options;
    OpenScene scene;
    json_t *shapes, *bodies; // an object by file name, and an array
    size_t bytes;
} Kitchen;

static bool check(const Kitchen *kitchen, cairn_status status)
{
    return status == CAIRN_OK || complain("%s: %s: %s", kitchen->options->arguments.operand, cairn_status_name(status),
                                          cairn_world_error(kitchen->scene.world));
}

static bool write_file(const char *folder, const char *name, const void *bytes, size_t size)
{
    char path[PATH_MAX];
    if ((size_t)snprintf(path, sizeof path, "%s/%s", folder, name) >= sizeof path)
        return complain("%s: cannot write: %s", folder, strerror(ENAMETOOLONG));
    Output *output = output_open(path);
    if (output)
        output_write(output, bytes, size);
    const bool ok = output && output_check(output) && outputs_close() && outputs_publish();
    outputs_discard();
    return ok;
}

static bool cook_shape(Kitchen *kitchen, cairn_shape shape, const cairn_shape_info *info, const char *name)
{
    size_t size = 0;
    cairn_shape_cook(kitchen->scene.world, shape, NULL, 0, &size);
    void *bytes = malloc(size + 1);
    const bool ok = (bytes || complain("out of memory")) &&
                    check(kitchen, cairn_shape_cook(kitchen->scene.world, shape, bytes, size, &size)) &&
                    write_file(kitchen->options->folder, name, bytes, size);
    free(bytes);
    kitchen->bytes += size;
    json_t *entry = json_pack("{s:s, s:I}", "kind", cairn_shape_kind_name(info->kind), "bytes", (json_int_t)size);
    return (json_object_set_new(kitchen->shapes, name, entry) == 0 || (ok && complain("out of memory"))) && ok;
}

static bool list_body(Kitchen *kitchen, const cairn_body_info *info, const cairn_body_state *state, const char *file)
{
    static const char *const types[] = {
        [CAIRN_BODY_STATIC] = "static", [CAIRN_BODY_KINEMATIC] = "kinematic", [CAIRN_BODY_DYNAMIC] = "dynamic"};
    char name[256];
    copy_name(cairn_gltf_get_node_name(kitchen->scene.gltf, (uint32_t)info->user_data), name, sizeof name);
    const cairn_position p = state->position;
    const cairn_quat q = state->rotation;
    json_t *entry = json_pack("{s:I, s:s, s:s, s:s, s:[fff], s:[ffff]}", "node", (json_int_t)info->user_data, "name",
                              name, "shape", file, "type", types[info->type], "position", p.x, p.y, p.z, "rotation",
                              (double)q.x, (double)q.y, (double)q.z, (double)q.w);
    return json_array_append_new(kitchen->bodies, entry) == 0 || complain("out of memory");
}

static bool cook_body(Kitchen *kitchen, cairn_body body)
{
    const cairn_world *world = kitchen->scene.world;
    cairn_body_info info;
    cairn_body_state state;
    cairn_shape_info shape;
    if (!check(kitchen, cairn_body_get_info(world, body, &info)) ||
        !check(kitchen, cairn_body_get_state(world, body, &state)))
        return false;
    if (!info.shape.index && !info.shape.stamp)
        return true;
    if (!check(kitchen, cairn_shape_get_info(world, info.shape, &shape)))
        return false;
    char file[32];
    snprintf(file, sizeof file, "%016" PRIx64 ".cooked", shape.hash);
    return (json_object_get(kitchen->shapes, file) || cook_shape(kitchen, info.shape, &shape, file)) &&
           list_body(kitchen, &info, &state, file);
}

static bool cook_bodies(Kitchen *kitchen)
{
    uint32_t count = 0;
    cairn_world_get_bodies(kitchen->scene.world, NULL, 0, &count);
    cairn_body *bodies = calloc(count + 1, sizeof *bodies);
    if (!bodies)
        return complain("out of memory");
    bool ok = check(kitchen, cairn_world_get_bodies(kitchen->scene.world, bodies, count, &count));
    for (uint32_t i = 0; ok && i < count; i++)
        ok = cook_body(kitchen, bodies[i]);
    free(bodies);
    return ok;
}

static void print_summary(const Kitchen *kitchen)
{
    printf("Cooked %zu shapes of %zu bodies, in %zu bytes; " LIST_NAME " lists them.\n",
           json_object_size(kitchen->shapes), json_array_size(kitchen->bodies), kitchen->bytes);
    char note[SCENE_NOTE_SIZE];
    for (uint32_t i = 0; scene_note(&kitchen->scene, i, note); i++)
        puts(note);
}

static bool write_list(const Kitchen *kitchen)
{
    json_t *list = json_pack("{s:O, s:O}", "shapes", kitchen->shapes, "bodies", kitchen->bodies);
    char *text = json_dumps(list, JSON_INDENT(1));
    json_decref(list);
    if (!text)
        return complain("out of memory");
    const bool ok = write_file(kitchen->options->folder, LIST_NAME, text, strlen(text));
    if (ok && kitchen->options->json)
        puts(text);
    else if (ok)
        print_summary(kitchen);
    free(text);
    return ok && (fflush(stdout) == 0 || complain("standard output: %s", strerror(errno)));
}

static bool make_folder(const char *path)
{
    struct stat existing;
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno != EEXIST || stat(path, &existing) != 0)
        return complain("%s: cannot make the folder: %s", path, strerror(errno));
    return S_ISDIR(existing.st_mode) || complain("%s: it is not a folder", path);
}

static bool cook(const CookOptions *options)
{
    Kitchen kitchen = {.options = options};
    char error[OPEN_ERROR_SIZE];
    if (!open_scene(options->arguments.operand, &options->open, &kitchen.scene, error))
        return complain("%s: %s", options->arguments.operand, error);
    kitchen.shapes = json_object();
    kitchen.bodies = json_array();
    const bool ok = make_folder(options->folder) && cook_bodies(&kitchen) && write_list(&kitchen);
    json_decref(kitchen.shapes);
    json_decref(kitchen.bodies);
    close_scene(&kitchen.scene);
    return ok;
}

int cook_command(char **argv)
{
    CookOptions options = {.open.world = cairn_world_defaults()};
    if (!flags_read(flags, argv, &options, &options.arguments))
        return EXIT_USAGE;
    if (options.arguments.help) {
        puts("usage: cairn cook SCENE --out FOLDER [options]\n\n"
             "Writes each shape of the scene as a cooked file, HASH.cooked, and lists the\n"
             "bodies that have them in " LIST_NAME ". SCENE is as for `cairn run`.\n\nOptions:");
        flags_print_help(flags);
        puts("\nExit status: 0; 1 for a scene or file that cannot be used; 2 for a wrong command line.");
        return EXIT_SUCCESS;
    }
    if (!options.arguments.operand || !options.folder || !*options.folder) {
        complain("cook needs a scene and --out FOLDER; see `cairn cook --help`");
        return EXIT_USAGE;
    }
    return cook(&options) ? EXIT_SUCCESS : EXIT_UNUSABLE;
}
