// What the loader needs from the operating system's files. A path is UTF-8 on every platform. A call that fails sets
// errno.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum FileKind { FILE_REGULAR, FILE_FOLDER, FILE_PIPE, FILE_OTHER } FileKind;

typedef struct FileInfo {
    FileKind kind;
    uint64_t size; // bytes
} FileInfo;

bool file_get_info(const char *path, FileInfo *info);

// For reading, in binary.
FILE *file_open(const char *path);

// The absolute path with its links followed, for the caller to free; or null.
char *file_real_path(const char *path);

// Files from Windows and macOS often spell a name in another case than the disk does. Where exactly one entry of
// `folder` matches but for case, `name` takes its spelling.
void file_match_case(const char *folder, char *name);
