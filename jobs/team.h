// A team runs one piece of work, such as a step, on whichever threads turn up. One of them leads: it runs the serial
// code and hands out ranges, which the others steal. The leader can always finish alone.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Team Team;

// Does items begin to end. `worker` is below the team's size, and no two running jobs share it; the leader is 0.
// The range is never empty, and `begin` is a multiple of the job's grain.
typedef void JobFunction(void *context, uint32_t begin, uint32_t end, uint32_t worker);

#define JOB_NO_ID UINT32_MAX

typedef struct Job {
    const char *name; // a literal, for traces
    JobFunction *run;
    void *context;
    uint32_t count;
    uint32_t grain;         // the fewest items worth handing to another thread; 0 keeps the job on the leader
    uint32_t island, color; // for traces; JOB_NO_ID where they do not apply
} Job;

// The rest is for the leader alone.

// The most workers that this run can have; 1 if the leader is alone.
uint32_t team_workers(const Team *team);

// Names the part of the work that follows, for traces and profiles. `name` is a literal.
void team_phase(Team *team, const char *name);

// Runs a job by splitting it over the workers' deques, and returns when all of it is done.
void team_run(Team *team, const Job *job);

// Starts a job and returns at once, with a ticket to wait for.
uint32_t team_fork(Team *team, const Job *job);
void team_wait(Team *team, uint32_t ticket);

// A short job whose items cost much the same, such as a colour of the solver. Each worker starts on the same share of
// the range every time, so that its data stays in that worker's cache. Returns when all of it is done.
void team_stage(Team *team, const Job *job);

// For a job to say which island it is on, and how much of its work that is. Returns whether to go on with the other
// islands of the same batch: a profile wants them all, and a trace only one.
bool team_note_island(Team *team, uint32_t worker, uint32_t island, uint32_t items);
