// A team as its owner sees it: making one, leading a run, and lending it threads.
#pragma once

#include "jobs/gate.h"
#include "jobs/record.h"
#include "jobs/team.h"

#define TEAM_MAX_WORKERS 256

size_t team_size(uint32_t slots);

// Makes a team in team_size() bytes, aligned to a cache line. It calls for helpers through `gate`, whose `serve` must
// lead to team_help(). A helper leaves when it has found no work for `patience` ns.
Team *team_init(void *memory, uint32_t slots, Gate *gate, uint64_t patience);

// Runs `lead` on this thread, with up to `workers` - 1 helpers, and returns when every job is done. One run at a time.
// `observer` may be null.
void team_lead(Team *team, uint32_t workers, const Observer *observer, void (*lead)(void *context, Team *team),
               void *context);

// Works on the current run, if there is one and it has a slot free. Any thread may call it at any time.
void team_help(Team *team);

// Records a named value, if the run is being recorded. For the leader.
void team_count(Team *team, const char *name, uint64_t value);

// Says that one of the gate's calls is the leader, and so no helper. For the leader, around team_lead().
void team_set_leader_is_guest(Team *team, bool guest);
