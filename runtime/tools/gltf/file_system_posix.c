// file_system.h on POSIX.
#include "runtime/tools/gltf/file_system.h"

#ifndef _WIN32

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

bool file_get_info(const char *path, FileInfo *info)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    const mode_t mode = found.st_mode;
    info->kind = S_ISREG(mode) ? FILE_REGULAR : S_ISDIR(mode) ? FILE_FOLDER : S_ISFIFO(mode) ? FILE_PIPE : FILE_OTHER;
    info->size = (uint64_t)found.st_size;
    return true;
}

FILE *file_open(const char *path)
{
    return fopen(path, "rb");
}

char *file_real_path(const char *path)
{
    return realpath(path, NULL);
}

void file_match_case(const char *folder, char *name)
{
    DIR *directory = opendir(folder);
    char *match = NULL;
    int matches = 0;
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        if (strcasecmp(entry->d_name, name) == 0 && matches++ == 0)
            match = strdup(entry->d_name);
    if (match && matches == 1)
        memcpy(name, match, strlen(match) + 1);
    free(match);
    if (directory)
        closedir(directory);
}

#endif
