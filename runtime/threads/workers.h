// A world's threads: its team, the host or pool that staffs it, and whoever watches it work.
#pragma once

#include "jobs/team.h"
#include "physics/base/heap.h"

#include <cairn/jobs.h>

typedef struct Crew Crew;

// Without a scheduler, or with a null `request`, the crew starts threads - 1 of its own, as far as there are cores.
cairn_status crew_create(Heap *heap, uint32_t threads, const cairn_scheduler *scheduler, Crew **crew);

// Null is allowed.
void crew_destroy(Crew *crew, Heap *heap);

// One traced step, in the library's floating-point mode on every thread. Worker indices stay below `workers`; with 1,
// nobody is woken and every job runs inline.
void crew_run(Crew *crew, uint32_t workers, void (*lead)(void *context, Team *team), void *context);

// The same for work that is no step, and so belongs in no trace or profile.
void crew_run_unwatched(Crew *crew, uint32_t workers, void (*lead)(void *context, Team *team), void *context);

// Before crew_run(), for traces and profiles: the step's number, and whether it would stay on one thread however many
// there were.
void crew_describe_step(Crew *crew, uint64_t number, bool serial);

struct Watch *crew_watch(Crew *crew);

// A counter for traces; `name` is a literal. For the leader, during crew_run().
void crew_count(Crew *crew, const char *name, uint64_t value);

// An errand is a call that some other thread should make, such as a whole step. There is one at a time.
void crew_begin_errand(Crew *crew, void (*run)(void *context), void *context);
bool crew_errand_is_done(const Crew *crew);

// Runs the errand if nobody has yet; else helps with it, and waits for it. False if there was none.
bool crew_finish_errand(Crew *crew);

// Runs the errand if nobody has yet; else helps with the current step while it has work. Any thread, at any time.
void crew_help(Crew *crew);
