// The scheduler alone: what a hand-over costs, and how much of a second core short stages can use.
#include "bench/harness/bench.h"
#include "runtime/threads/workers.h"
#include "runtime/trace/watch.h"

#define JOBS_PER_RUN 200
#define ITEMS 256

// An item is a cache line that a chain of multiplications passes through, so its time does not depend on the core.
typedef struct Load {
    _Alignas(CACHE_LINE) uint64_t items[ITEMS][CACHE_LINE / sizeof(uint64_t)];
    uint32_t rounds;
    void (*post)(Team *team, const Job *job);
} Load;

static void churn(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    Load *load = context;
    const uint32_t rounds = load->rounds;
    uint64_t value = 3;
    for (uint32_t i = begin; i < end && rounds; i++) {
        value += load->items[i][0];
        for (uint32_t round = 0; round < rounds; round++)
            value = value * value + 1;
        load->items[i][0] = value;
    }
}

static void post_jobs(void *context, Team *team)
{
    Load *load = context;
    const Job job = {"churn", churn, load, ITEMS, 4, JOB_NO_ID, JOB_NO_ID};
    for (uint32_t i = 0; i < JOBS_PER_RUN; i++)
        load->post(team, &job);
}

static void time_jobs(Bench *bench, uint32_t threads, bool traced, void (*post)(Team *team, const Job *job))
{
    Heap heap = heap_of_c_library();
    Load load = {.rounds = (uint32_t)bench_argument(bench), .post = post};
    const cairn_trace_def recorder = {
        .last_step = UINT64_MAX, .max_events = 100000, .max_worker_events = DEFAULT_WORKER_EVENTS, .keep_steps = 60};
    Workers *workers;
    if (workers_create(&heap, threads, NULL, &workers) != CAIRN_OK ||
        (traced && !watch_start_trace(workers_watch(workers), &heap, &recorder))) {
        bench_fail(bench, "cannot start the threads or the trace");
    } else {
        while (bench_running(bench))
            workers_run(workers, threads, post_jobs, &load);
        bench_items(bench, JOBS_PER_RUN);
    }
    workers_destroy(workers, &heap);
}

static void stages_alone(Bench *bench)
{
    time_jobs(bench, 1, false, team_stage);
}

static void stages_on_two(Bench *bench)
{
    time_jobs(bench, 2, false, team_stage);
}

static void stages_on_two_traced(Bench *bench)
{
    time_jobs(bench, 2, true, team_stage);
}

static void runs_on_two(Bench *bench)
{
    time_jobs(bench, 2, false, team_run);
}

BENCHMARKS
{
    // The argument is rounds per item; one iteration is JOBS_PER_RUN jobs.
    static const int64_t rounds[] = {0, 10, 40, 160};
    enum { COUNT = sizeof rounds / sizeof *rounds };
    bench_add_each("scheduler/stages/1_thread", stages_alone, rounds, COUNT);
    bench_add_each("scheduler/stages/2_threads", stages_on_two, rounds, COUNT);
    bench_add_each("scheduler/stages/2_threads_traced", stages_on_two_traced, rounds, COUNT);
    bench_add_each("scheduler/runs/2_threads", runs_on_two, rounds, COUNT);
}
