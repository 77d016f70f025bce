// Reads the quota from control groups of either version, at the places where every distribution mounts them.
#include "jobs/quota.h"

#ifdef __linux__

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATH_SIZE 1024

typedef struct Group {
    const char *root, *mount;
    char *path; // from the mount; empty for the topmost group
} Group;

// The first two numbers of one of the group's files, with 0 for one that is missing or is a word, such as "max".
static void read_numbers(const Group *group, const char *name, long long numbers[2])
{
    char path[PATH_SIZE], text[64] = "", *rest;
    const int length = snprintf(path, sizeof path, "%s%s%s/%s", group->root, group->mount, group->path, name);
    FILE *file = length < PATH_SIZE ? fopen(path, "re") : NULL;
    if (file && !fgets(text, sizeof text, file))
        text[0] = '\0';
    if (file)
        fclose(file);
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static uint32_t cores_of_group(const Group *group)
{
    long long limit[2], period[2]; // microseconds of CPU time, and the microseconds in which they may be used
    read_numbers(group, "cpu.max", limit);
    if (limit[0] <= 0) { // version 1 has a file for each
        read_numbers(group, "cpu.cfs_quota_us", limit);
        read_numbers(group, "cpu.cfs_period_us", period);
        limit[1] = period[0];
    }
    if (limit[0] <= 0 || limit[1] <= 0)
        return UINT32_MAX;
    const long long cores = (limit[0] - 1) / limit[1] + 1;
    return cores < UINT32_MAX ? (uint32_t)cores : UINT32_MAX;
}

// Every group above limits this one. In a container the path may be the host's and lead nowhere, and the topmost group
// is then the container's own.
static uint32_t lower_to_ancestors(uint32_t cores, Group group)
{
    for (;;) {
        const uint32_t allowed = cores_of_group(&group);
        cores = allowed < cores ? allowed : cores;
        char *slash = strrchr(group.path, '/');
        if (!slash)
            return cores;
        *slash = '\0';
    }
}

static bool lists_cpu(const char *controllers)
{
    for (const char *name = controllers; *name; name += *name == ',') {
        const size_t length = strcspn(name, ",");
        if (length == 3 && memcmp(name, "cpu", 3) == 0)
            return true;
        name += length;
    }
    return false;
}

// A line is NUMBER:CONTROLLERS:PATH. That of version 2 lists no controllers.
static uint32_t lower_to_line(uint32_t cores, const char *root, char *line)
{
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':'), *path = controllers ? strchr(++controllers, ':') : NULL;
    if (!path)
        return cores;
    *path++ = '\0';
    if (!*controllers)
        return lower_to_ancestors(cores, (Group){root, "/sys/fs/cgroup", path});
    return lists_cpu(controllers) ? lower_to_ancestors(cores, (Group){root, "/sys/fs/cgroup/cpu", path}) : cores;
}

uint32_t quota_cores(const char *root)
{
    char line[PATH_SIZE];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    if (!groups)
        return UINT32_MAX;
    uint32_t cores = UINT32_MAX;
    while (fgets(line, sizeof line, groups))
        cores = lower_to_line(cores, root, line);
    fclose(groups);
    return cores;
}

#else

uint32_t quota_cores(const char *root)
{
    (void)root;
    return UINT32_MAX;
}

#endif
