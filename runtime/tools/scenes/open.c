// Tells the kinds of scene apart, and hands each to its reader.
#include "runtime/tools/scenes/open.h"
#include "runtime/tools/scenes/drop.h"
#include "runtime/tools/scenes/scene.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

static bool open_gltf(const char *path, const OpenOptions *options, OpenScene *scene, char error[OPEN_ERROR_SIZE])
{
    struct stat info;
    if (!strpbrk(path, "./") && stat(path, &info) != 0 && errno == ENOENT) {
        snprintf(error, OPEN_ERROR_SIZE, "no such file or built-in scene; `cairn run --help` lists the scenes");
        return false;
    }
    cairn_gltf_def def = cairn_gltf_defaults();
    def.allow_outside_files = options->allow_outside_files;
    def.keep_source = options->keep_source;
    def.mesh_colliders = true;
    cairn_gltf_error cause;
    const cairn_status status = cairn_gltf_load(scene->world, path, &def, &scene->gltf, &cause);
    const bool refused_outside = status == CAIRN_ERROR_INVALID && strstr(cause.message, "/uri: ");
    snprintf(error, OPEN_ERROR_SIZE, "%s%s", cause.message, refused_outside ? " (--allow-outside-files)" : "");
    return status == CAIRN_OK;
}

// Null unless the path names a plain file that starts with these 8 bytes. A pipe could not be read a second time.
static FILE *open_if_starts_with(const char *path, const char *start, size_t *size)
{
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;
    char magic[sizeof CAIRN_SAVE_MAGIC - 1];
    const size_t length = fread(magic, 1, sizeof magic, file);
    *size = (size_t)info.st_size;
    if (length && memcmp(magic, start, length) == 0 && fseek(file, 0, SEEK_SET) == 0)
        return file;
    fclose(file);
    return NULL;
}

bool is_recording(const char *path)
{
    size_t size;
    FILE *file = scene_find(path) ? NULL : open_if_starts_with(path, CAIRN_RECORD_MAGIC, &size);
    if (!file)
        return false;
    fclose(file);
    return size >= sizeof CAIRN_RECORD_MAGIC - 1;
}

// A saved world; or a recording, if there is a `replay` to set.
static bool load_file(FILE *file, size_t size, cairn_world *world, cairn_replay **replay, char error[OPEN_ERROR_SIZE])
{
    void *bytes = malloc(size ? size : 1);
    size = bytes ? fread(bytes, 1, size, file) : 0;
    cairn_status status = CAIRN_ERROR_SYSTEM;
    if (!bytes || ferror(file)) {
        snprintf(error, OPEN_ERROR_SIZE, "cannot read: %s", strerror(errno));
    } else {
        status = replay ? cairn_replay_open(world, bytes, size, replay) : cairn_world_load(world, bytes, size);
        snprintf(error, OPEN_ERROR_SIZE, "%s: %s", cairn_status_name(status), cairn_world_error(world));
    }
    free(bytes);
    return status == CAIRN_OK;
}

static bool open_recording(const char *path, OpenScene *scene, char error[OPEN_ERROR_SIZE])
{
    struct stat info;
    const bool exists = stat(path, &info) == 0, is_plain = exists && S_ISREG(info.st_mode);
    FILE *file = is_plain ? fopen(path, "rb") : NULL;
    if (!file) {
        snprintf(error, OPEN_ERROR_SIZE, "cannot read: %s", exists && !is_plain ? "not a plain file" : strerror(errno));
        return false;
    }
    const bool loaded = load_file(file, (size_t)info.st_size, scene->world, &scene->replay, error);
    fclose(file);
    return loaded;
}

static bool open_file(const char *path, const OpenOptions *options, OpenScene *scene, char error[OPEN_ERROR_SIZE])
{
    if (is_recording(path)) {
        snprintf(error, OPEN_ERROR_SIZE, "this is a recording, which `cairn replay` plays");
        return false;
    }
    size_t size;
    FILE *saved = open_if_starts_with(path, CAIRN_SAVE_MAGIC, &size);
    if (!saved)
        return open_gltf(path, options, scene, error);
    const bool loaded = load_file(saved, size, scene->world, NULL, error);
    fclose(saved);
    return loaded;
}

bool is_piece(const cairn_world *world, cairn_body body)
{
    cairn_structure structure = {0, 0};
    cairn_body_get_structure(world, body, &structure);
    return structure.stamp;
}

cairn_status scene_node_of(const cairn_world *world, cairn_body body, uint64_t *node)
{
    cairn_body_info info = {0};
    cairn_status status = cairn_body_get_info(world, body, &info);
    *node = info.user_data;
    if (status != CAIRN_OK || !is_piece(world, body))
        return status;
    uint32_t count = 0, lowest = UINT32_MAX;
    cairn_body_get_chunks(world, body, NULL, 0, &count);
    uint32_t *chunks = calloc(count, sizeof *chunks);
    status = chunks ? cairn_body_get_chunks(world, body, chunks, count, &count) : CAIRN_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count && status == CAIRN_OK; i++)
        lowest = chunks[i] < lowest ? chunks[i] : lowest;
    free(chunks);
    *node += lowest;
    return status;
}

// How many numbers a body's user data stands for: a structure takes one for each chunk.
static uint32_t numbers_taken(const cairn_world *world, cairn_body body)
{
    cairn_structure structure = {0, 0};
    cairn_structure_info info = {.chunk_count = 1};
    if (cairn_body_get_structure(world, body, &structure) == CAIRN_OK && structure.stamp)
        cairn_structure_get_info(world, structure, &info);
    return info.chunk_count;
}

// The first user data that names no node and no body.
static cairn_status find_free_number(const OpenScene *scene, uint64_t *number)
{
    uint32_t count = 0;
    cairn_world_get_bodies(scene->world, NULL, 0, &count);
    cairn_body *bodies = calloc((size_t)count + 1, sizeof *bodies);
    cairn_status status =
        bodies ? cairn_world_get_bodies(scene->world, bodies, count, &count) : CAIRN_ERROR_OUT_OF_MEMORY;
    *number = cairn_gltf_get_contents(scene->gltf).node_count;
    for (uint32_t i = 0; i < count && status == CAIRN_OK; i++) {
        cairn_body_info info;
        status = cairn_body_get_info(scene->world, bodies[i], &info);
        const uint32_t taken = numbers_taken(scene->world, bodies[i]);
        if (status == CAIRN_OK && info.user_data + taken > *number)
            *number = info.user_data + taken;
    }
    free(bodies);
    return status;
}

bool add_props(OpenScene *scene, uint32_t count, char error[OPEN_ERROR_SIZE])
{
    if (count == 0)
        return true;
    uint64_t first_number;
    scene->props = calloc(count, sizeof *scene->props);
    scene->prop_count = count;
    cairn_status status = scene->props ? find_free_number(scene, &first_number) : CAIRN_ERROR_OUT_OF_MEMORY;
    if (status == CAIRN_OK)
        status = drop_props(scene->world, count, first_number, scene->props);
    if (status != CAIRN_OK)
        snprintf(error, OPEN_ERROR_SIZE, "cannot drop props: %s: %s", cairn_status_name(status),
                 cairn_world_error(scene->world));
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
    bool opened = options->recording ? open_recording(spec, scene, error)
                  : scene_find(spec) ? open_built_in(spec, scene->world, error)
                                     : open_file(spec, options, scene, error);
    opened = opened && add_props(scene, options->drop, error);
    if (!opened)
        close_scene(scene);
    return opened;
}

void close_scene(OpenScene *scene)
{
    free(scene->props);
    cairn_replay_destroy(scene->replay);
    cairn_gltf_destroy(scene->gltf);
    cairn_world_destroy(scene->world);
    *scene = (OpenScene){0};
}
