// The public test files and samples of the physics extensions, from github.com/eoineoineoin/glTF_Physics. They state no
// licence, so they are not part of the project: CAIRN_SHARED_DIR names the folder whose gltf/ holds them. The expected
// outcomes are derived from the files' contents.
#pragma once

#include "tests/gltf/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SKIPPED = 77, PATH_SIZE = 4096 };

static inline const char *public_path(char path[PATH_SIZE], const char *name)
{
    const char *folder = getenv("CAIRN_SHARED_DIR");
    snprintf(path, PATH_SIZE, "%s/gltf/%s", folder ? folder : ".", name);
    return path;
}

static inline bool public_files_are_here(void)
{
    char path[PATH_SIZE];
    if (access(public_path(path, "tests"), R_OK) == 0)
        return true;
    printf("Skipped: the public glTF files are not at %s\n", path);
    return false;
}

static inline Stage load_public_test(const char *set, int number)
{
    char name[128], path[PATH_SIZE];
    snprintf(name, sizeof name, "tests/RigidBodies_%s/RigidBodies_%s_%02d.gltf", set, set, number);
    return load_file(public_path(path, name));
}

static inline Stage load_sample(const char *sample, const char *extension)
{
    char name[128], path[PATH_SIZE];
    snprintf(name, sizeof name, "samples/%s/%s.%s", sample, sample, extension);
    return load_file(public_path(path, name));
}
