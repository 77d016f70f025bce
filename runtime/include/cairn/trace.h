/* Where a step's time goes: traces of every job, a flight recorder, a profile, and zones for the host's profiler. All
 * are in every build, cost nothing until they are started, and never change the result. Their memory comes from the
 * world's allocator when they start; a step allocates none for them. Steps are numbered from 1, as cairn_stats.steps is
 * once they are done. Names are string literals of the library, and may change between releases. base.h has the rules
 * on threads. */
#ifndef CAIRN_TRACE_H
#define CAIRN_TRACE_H

#include <cairn/jobs.h>
#include <cairn/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What to record. */
typedef struct cairn_trace_def {
    uint64_t first_step, last_step; /* the steps to record, both included; default all */
    uint32_t max_events;            /* room for so many in all, at 72 bytes each; default 500,000 */
    uint32_t max_worker_events;     /* room for so many on one worker in one step, at least 16; default 16,384 */
    /* 0, the default, records until the room is full. Any other number makes a flight recorder, which keeps only so
     * many of the latest steps, or as many as there is room for. */
    uint32_t keep_steps;
    /* Recording stops after a step that takes longer, and cairn_trace_info.slow_step says so. Default 0: no budget. */
    float budget_ms;
} cairn_trace_def;

/* Every step, until the room is full. */
CAIRN_API cairn_trace_def cairn_trace_defaults(void);

/* Starts to record, in place of any earlier trace. */
CAIRN_API cairn_status cairn_trace_start(cairn_world *world, const cairn_trace_def *def);

/* Forgets what was recorded, and records again if a slow step had stopped it. It allocates nothing. */
CAIRN_API cairn_status cairn_trace_clear(cairn_world *world);

/* Frees the trace, if there is one. Without one, clearing, reading and writing fail with CAIRN_ERROR_INVALID. */
CAIRN_API cairn_status cairn_trace_stop(cairn_world *world);

/* What a trace holds. */
typedef struct cairn_trace_info {
    uint64_t first_step, last_step; /* of those that it holds; 0 if none */
    uint32_t steps, events;
    uint64_t dropped_events; /* for want of room. Steps that a flight recorder lets go are not counted. */
    uint64_t slow_step;      /* the step that went over the budget; 0 if none has */
    double slow_step_ms;
} cairn_trace_info;

/* Reads it in constant time, so a game can look for a slow step after each one. */
CAIRN_API cairn_status cairn_trace_get_info(const cairn_world *world, cairn_trace_info *info);

/* What an event covers. */
typedef enum cairn_trace_kind {
    CAIRN_TRACE_STEP,
    CAIRN_TRACE_PHASE,
    CAIRN_TRACE_JOB,     /* the items of a job that one worker did in one go */
    CAIRN_TRACE_WAIT,    /* a worker looks for work, or waits for others to finish theirs, for 0.5 us or more */
    CAIRN_TRACE_PARK,    /* a worker's thread is asleep, or back with its host */
    CAIRN_TRACE_COUNTER, /* a value at the end of a step */
    CAIRN_TRACE_PAIR /* at the end of a step, one of its costliest pairs: `value` is its ns, and `items` its triangles
                      */
} cairn_trace_kind;

/* Fields that do not apply to an event are CAIRN_NONE, or 0 for counts. */
typedef struct cairn_trace_event {
    const char *name;
    const char *phase;         /* in which a job was posted; "" if in none */
    uint64_t step;             /* its number */
    uint64_t start_ns, end_ns; /* since the first step in the trace began */
    uint64_t value;            /* of a counter */
    cairn_trace_kind kind;
    uint32_t worker;                       /* 0 runs the serial parts of the step */
    uint32_t job;                          /* counts from 0 in each step; the events of one job share it */
    uint32_t after;                        /* the last job that had to end before this one could start */
    uint32_t first_item, items, job_items; /* this event's part of the job, and the size of the whole */
    uint32_t island;                       /* for a batch of small islands, one of them */
    uint32_t color;
    bool stolen;                /* taken from another worker's deque or share */
    uint64_t user_data[2];      /* of a pair's bodies */
    cairn_shape_kind shapes[2]; /* likewise */
} cairn_trace_event;

/* Lists the events by step, then by worker, then by start, each before those that it encloses. */
CAIRN_API cairn_status cairn_trace_get_events(const cairn_world *world, cairn_trace_event *events, uint32_t capacity,
                                              uint32_t *count);

/* How much of each event is written. */
typedef enum cairn_trace_detail {
    CAIRN_TRACE_FULL,
    CAIRN_TRACE_NAMES_ONLY /* no arguments on slices: speedscope totals slices only if their arguments are equal */
} cairn_trace_detail;

/* Writes the trace as Chrome Trace Event JSON, a piece at a time. If `write` returns false, it stops and fails with
 * CAIRN_ERROR_SYSTEM. */
CAIRN_API cairn_status cairn_trace_write_json(const cairn_world *world, cairn_trace_detail detail,
                                              bool (*write)(void *context, const void *bytes, size_t size),
                                              void *context);

/* The room in a cairn_profile. */
#define CAIRN_PROFILE_PHASES 24
#define CAIRN_PROFILE_ISLANDS 8
#define CAIRN_PROFILE_PAIRS 8
#define CAIRN_PROFILE_PREDICTIONS 64

/* The time of one phase, and how much of it only one thread could work. */
typedef struct cairn_profile_phase {
    const char *name;
    double ms, serial_ms;
} cairn_profile_phase;

/* Shares of the step that add up to 1: working, looking for work, parked. */
typedef struct cairn_profile_worker {
    float busy, stealing, idle;
} cairn_profile_worker;

/* The time of all workers together on one island. A batch of small islands counts as one of them. */
typedef struct cairn_profile_island {
    uint32_t id; /* see cairn_island.id */
    double ms;
} cairn_profile_island;

/* The time in which contacts between two bodies were found, and what was tested for that. */
typedef struct cairn_profile_pair {
    cairn_body bodies[2]; /* they may have been destroyed since */
    uint64_t user_data[2];
    cairn_shape_kind shapes[2];
    double ms;
    double triangles; /* of a mesh or a height field, each against one convex piece */
    double parts;     /* of a compound, likewise */
} cairn_profile_pair;

/* Times and counts are means for one step, over every step since the profile started. */
typedef struct cairn_profile {
    uint64_t steps;
    double step_ms;
    double slowest_step_ms;
    uint64_t slowest_step;
    double work_ms;          /* of all workers together, without their waits */
    double serial_fraction;  /* the share of that work which only one thread can do */
    double critical_path_ms; /* the step with unlimited cores and free hand-overs */
    uint64_t dropped_events; /* if not 0, steps had too many jobs to record, and the rest counts as serial */

    uint32_t phase_count, worker_count, island_count;
    cairn_profile_phase phases[CAIRN_PROFILE_PHASES]; /* in the order of the step */
    cairn_profile_worker workers[CAIRN_MAX_THREADS];
    cairn_profile_island islands[CAIRN_PROFILE_ISLANDS]; /* the costliest first */

    /* Entry i is the speed-up on i + 1 cores over one. It is a prediction: each step's jobs are replayed on a simulated
     * scheduler, cut as they would be for 2, 3, 4, 6, 8, 12 ... 64 workers, and the entries between are interpolated.
     * It leaves out memory bandwidth, and the cost of moving data from one core's cache to another's. */
    double predicted_speedup[CAIRN_PROFILE_PREDICTIONS];

    uint32_t pair_count;
    cairn_profile_pair pairs[CAIRN_PROFILE_PAIRS]; /* the costliest first */
} cairn_profile;

/* Starts to sum up steps, from nothing. It keeps no events, so it can run for any time, with or without a trace. */
CAIRN_API cairn_status cairn_profile_start(cairn_world *world);

/* Frees the profile, if there is one. */
CAIRN_API cairn_status cairn_profile_stop(cairn_world *world);

/* Fails with CAIRN_ERROR_INVALID if no profile was started. */
CAIRN_API cairn_status cairn_profile_get(const cairn_world *world, cairn_profile *profile);

/* Called around the step, each phase and each job, on the thread that runs it, so from many threads at once. Zones nest
 * on each thread. What `begin` returns is handed to `end`. Neither may call into the world. */
typedef struct cairn_zone_hooks {
    uint64_t (*begin)(void *context, const char *name);
    void (*end)(void *context, uint64_t token);
    void *context;
} cairn_zone_hooks;

/* Both functions are needed. Null `hooks` removes them. */
CAIRN_API cairn_status cairn_world_set_zone_hooks(cairn_world *world, const cairn_zone_hooks *hooks);

#ifdef __cplusplus
}
#endif
#endif
