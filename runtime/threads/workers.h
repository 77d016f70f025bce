// A world's threads: its team, the host or pool that staffs it, and whoever watches it work.
#pragma once

#include "jobs/team.h"
#include "physics/base/heap.h"

#include <cairn/jobs.h>

typedef struct Workers Workers;

// Without a scheduler, or with a null `request`, they start threads - 1 of their own, as far as there are cores.
cairn_status workers_create(Heap *heap, uint32_t threads, const cairn_scheduler *scheduler, Workers **workers);

// Null is allowed.
void workers_destroy(Workers *workers, Heap *heap);

// One traced step, in the library's floating-point mode on every thread. Worker indices stay below `limit`; with 1,
// nobody is woken and every job runs inline.
void workers_run(Workers *workers, uint32_t limit, void (*lead)(void *context, Team *team), void *context);

// The same for work that is no step, and so belongs in no trace or profile.
void workers_run_unwatched(Workers *workers, uint32_t limit, void (*lead)(void *context, Team *team), void *context);

// Before workers_run(), for traces and profiles: the step's number, and whether it would stay on one thread however
// many there were.
void workers_describe_step(Workers *workers, uint64_t number, bool serial);

struct Watch *workers_watch(Workers *workers);

// A counter for traces; `name` is a literal. For the leader, during workers_run().
void workers_count(Workers *workers, const char *name, uint64_t value);

// A task is a call that some other thread should make, such as a whole step. There is one at a time.
void workers_begin_task(Workers *workers, void (*run)(void *context), void *context);
bool workers_task_is_done(const Workers *workers);

// Runs the task if nobody has yet; else helps with it, and waits for it. False if there was none.
bool workers_finish_task(Workers *workers);

// Runs the task if nobody has yet; else helps with the current step while it has work. Any thread, at any time.
void workers_help(Workers *workers);
