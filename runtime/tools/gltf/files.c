// The file system: reading within the limit on bytes, and finding the files that a scene names without leaving its
// folder.
#include "runtime/tools/gltf/document.h"
#include "runtime/tools/gltf/file_system.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 4096, FIRST_READ = 1 << 16 };

static bool cannot_read(Document *document, const json_t *owner, const char *path, const char *cause)
{
    if (!owner)
        return gltf_fail(&document->reader, CAIRN_ERROR_SYSTEM, NULL, NULL, "cannot read the file: %s", cause);
    return gltf_fail(&document->reader, CAIRN_ERROR_SYSTEM, owner, "uri", "cannot read %.300s: %s", path, cause);
}

bool gltf_count_bytes(Document *document, uint64_t size, const json_t *owner)
{
    const uint64_t limit = document->def.limits.file_bytes;
    if (size > limit - document->bytes_read || size > SIZE_MAX / 2)
        return gltf_fail(&document->reader, CAIRN_ERROR_OUT_OF_RANGE, owner, owner ? "uri" : NULL,
                         "the file and its buffers have more bytes than the limit of %" PRIu64, limit);
    document->bytes_read += size;
    return true;
}

// Reads until the end, for a pipe, whose size is not known.
static bool read_stream(Document *document, FILE *file, Bytes *bytes)
{
    for (size_t room = FIRST_READ; !feof(file) && !ferror(file); room *= 2) {
        uint8_t *grown = realloc(bytes->owned, room);
        if (!grown)
            return gltf_out_of_memory(&document->reader);
        const size_t count = fread(grown + bytes->size, 1, room - bytes->size, file);
        *bytes = (Bytes){grown, bytes->size + count, grown};
        if (!gltf_count_bytes(document, count, NULL))
            return false;
    }
    return true;
}

// A scene that may have too much JSON is looked at before it is given memory.
static bool check_scene_size(Document *document, FILE *file, uint64_t size)
{
    if (size <= document->def.limits.json_bytes)
        return true;
    uint8_t head[GLTF_HEAD];
    const size_t count = fread(head, 1, sizeof head, file);
    rewind(file);
    return gltf_check_head(document, (Bytes){head, count, NULL}, size);
}

static bool read_sized(Document *document, FILE *file, uint64_t size, const json_t *owner, Bytes *bytes)
{
    if (!gltf_count_bytes(document, size, owner) || (!owner && !check_scene_size(document, file, size)))
        return false;
    bytes->data = bytes->owned = gltf_allocate(&document->reader, (size_t)size, 1);
    bytes->size = bytes->owned ? fread(bytes->owned, 1, (size_t)size, file) : 0;
    return bytes->owned;
}

bool gltf_read_file(Document *document, const char *path, uint64_t wanted, const json_t *owner, Bytes *bytes)
{
    FileInfo info;
    if (!file_get_info(path, &info))
        return cannot_read(document, owner, path, strerror(errno));
    const bool regular = info.kind == FILE_REGULAR;
    if (!regular && (owner || info.kind != FILE_PIPE)) // only the caller may choose to wait on a pipe
        return cannot_read(document, owner, path, info.kind == FILE_FOLDER ? "it is a folder" : "not a regular file");
    FILE *file = file_open(path);
    if (!file)
        return cannot_read(document, owner, path, strerror(errno));
    const uint64_t size = info.size < wanted ? info.size : wanted;
    bool ok = regular ? read_sized(document, file, size, owner, bytes) : read_stream(document, file, bytes);
    if (ok && ferror(file))
        ok = cannot_read(document, owner, path, strerror(errno));
    fclose(file);
    return ok;
}

static bool exists(const char *path)
{
    FileInfo info;
    return file_get_info(path, &info);
}

// Mends each name of `path` that follows the slash at `at`.
static void match_cases(char *path, size_t at)
{
    while (path[at] == '/') {
        const size_t end = at + 1 + strcspn(path + at + 1, "/");
        const char next = path[end];
        path[end] = '\0';
        if (!exists(path)) {
            path[at] = '\0';
            file_match_case(path, path + at + 1);
            path[at] = '/';
        }
        path[end] = next;
        at = end;
    }
}

static bool is_absolute(const char *name)
{
    return name[0] == '/' || (isalpha((unsigned char)name[0]) && name[1] == ':');
}

// By its names alone, so that the answer tells nothing about what lies outside.
static bool climbs_out(const char *name)
{
    for (long depth = 0; *name; name += *name == '/') {
        const size_t length = strcspn(name, "/");
        if (length == 2 && name[0] == '.' && name[1] == '.')
            depth--;
        else
            depth += length > 1 || (length == 1 && name[0] != '.');
        if (depth < 0)
            return true;
        name += length;
    }
    return false;
}

static bool links_out(const char *folder, const char *path)
{
    char *real_folder = file_real_path(folder), *real_path = file_real_path(path);
    bool outside = real_path && !real_folder;
    if (real_path && real_folder) {
        const size_t length = strlen(real_folder);
        outside = strncmp(real_path, real_folder, length) != 0 ||
                  !(strchr("/\\", real_path[length]) || strchr("/\\", real_folder[length - 1]));
    }
    free(real_folder);
    free(real_path);
    return outside;
}

bool gltf_read_named_file(Document *document, const char *name, uint64_t wanted, const json_t *owner, Bytes *bytes)
{
    const char *folder = document->folder;
    if (!folder)
        return cannot_read(document, owner, name, "the scene was loaded from memory, with no folder");
    const bool absolute = is_absolute(name), confined = !document->def.allow_outside_files;
    char path[PATH_SIZE];
    if (snprintf(path, sizeof path, "%s%s%s", absolute ? "" : folder, absolute ? "" : "/", name) >= PATH_SIZE)
        return cannot_read(document, owner, name, strerror(ENAMETOOLONG));
    const bool outside = absolute || climbs_out(name);
    if (!outside && !exists(path))
        match_cases(path, strlen(folder));
    if (confined && (outside || links_out(folder, path)))
        return gltf_fail(&document->reader, CAIRN_ERROR_INVALID, owner, "uri",
                         "%.300s is %s; outside files are read only when that is allowed", name,
                         absolute ? "an absolute path" : "outside the scene's folder");
    return gltf_read_file(document, path, wanted, owner, bytes);
}
