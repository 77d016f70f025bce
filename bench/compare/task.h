// What the engines are timed on: a scene's steps, or queries into a scene that has settled.
#pragma once

#include "bench/compare/lineup.h"

// A task of queries counts this many as one step, so its milliseconds a step are microseconds a query.
enum { QUERIES_PER_STEP = 1000 };

typedef enum TaskKind { TASK_STEPS, TASK_RAYS, TASK_OVERLAPS } TaskKind;

typedef struct Task {
    const char *spec; // NAME[:SIZE]
    TaskKind kind;
    Scene scene;
    Rules rules;
    uint32_t steps;
    bool rests; // nothing in it should move, so its drift is an error
    bool peaks; // take the drift after every step, not just the last
    Ray *rays;
    Probe probe;
    cairn_pose *probe_poses;
} Task;

// Reads a list of tasks and sets of tasks. Complains and returns false on an unknown name.
bool tasks_choose(const char *list, Words *specs);
void tasks_print_help(void);

// With `steps` of 0, the task takes its own number. Complains and returns false on failure; free the task either way.
bool task_prepare(const char *spec, uint32_t steps, Task *task);
void task_free(Task *task);

// Lets Cairn settle the task's scene, so that every engine starts from the same heap, and aims the queries at it.
bool prepare_queries(Task *task);
