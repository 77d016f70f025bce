// The scheduler without physics: random programs of jobs on every kind of host, and how helpers come and go.
#include "jobs/spin.h"
#include "physics/base/float_mode.h"
#include "runtime/threads/workers.h"
#include "tests/check.h"
#include "tests/hosts/hosts.h"

#define JOBS 80
#define MAX_ITEMS 300
#define PATIENCE 20000000000U // ns after which a thread that should come is taken to be lost

typedef struct Rig {
    Heap heap;
    Host *host;
    Workers *pool;
} Rig;

static void rig_start(Rig *rig, HostKind kind, uint32_t threads)
{
    *rig = (Rig){heap_of_c_library(), host_create(kind, threads), NULL};
    const cairn_scheduler scheduler = host_scheduler(rig->host);
    assert_int_equal(workers_create(&rig->heap, threads, &scheduler, &rig->pool), CAIRN_OK);
}

// The workers go first, so that late calls come after they are gone.
static void rig_stop(Rig *rig)
{
    workers_destroy(rig->pool, &rig->heap);
    assert_int_equal(rig->heap.used, 0);
    host_destroy(rig->host);
}

typedef struct Program Program;

// Visits are plain memory, so that ThreadSanitizer checks the orderings that the scheduler promises.
typedef struct Probe {
    Program *program;
    uint32_t count, grain;
    uint8_t visits[MAX_ITEMS];
} Probe;

struct Program {
    uint64_t seed;
    uint32_t workers, faults;
    uint32_t in_use[CAIRN_MAX_THREADS];
    Probe probes[JOBS];
};

static bool visited_once(const Probe *probe)
{
    for (uint32_t i = 0; i < MAX_ITEMS; i++)
        if (probe->visits[i] != (i < probe->count))
            return false;
    return true;
}

static void expect(Program *program, bool holds)
{
    if (!holds)
        atomic_add_relaxed(&program->faults, 1);
}

static void visit(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    Probe *probe = context;
    Program *program = probe->program;
    expect(program, worker < program->workers && program->in_use[worker]++ == 0);
    expect(program, begin < end && end <= probe->count);
    expect(program, probe->grain ? begin % probe->grain == 0 : worker == 0);
    expect(program, (float_mode_read() & FLOAT_MODE_CONTROL) == FLOAT_MODE_WANTED);
    if (begin % 4 == 0)
        delay_at_random((uintptr_t)probe + begin + end);
    for (uint32_t i = begin; i < end; i++)
        probe->visits[i]++;
    program->in_use[worker]--;
}

static void run_random_jobs(void *context, Team *team)
{
    Program *program = context;
    uint64_t seed = program->seed;
    uint32_t tickets[JOBS], forks[JOBS], fork_count = 0;
    const bool only_forks = random_bits(&seed) % 4 == 0; // more of them than can be open at once
    for (uint32_t i = 0; i < JOBS; i++) {
        Probe *probe = &program->probes[i];
        *probe = (Probe){.program = program, .count = (uint32_t)(random_bits(&seed) % (i % 4 ? MAX_ITEMS : 4))};
        probe->grain = (uint32_t)(random_bits(&seed) % 20) + only_forks;
        const Job job = {"visit", visit, probe, probe->count, probe->grain, JOB_NO_ID, JOB_NO_ID};
        const uint64_t choice = only_forks ? 0 : random_bits(&seed) % 8;
        const uint32_t earlier = fork_count ? forks[random_bits(&seed) % fork_count] : JOB_NO_ID;
        if (choice < 2) {
            tickets[i] = team_fork(team, &job);
            forks[fork_count++] = i;
            continue;
        }
        (choice < 4 ? team_run : team_stage)(team, &job);
        expect(program, visited_once(probe));
        if (choice == 7 && earlier != JOB_NO_ID) {
            team_wait(team, tickets[earlier]);
            expect(program, visited_once(&program->probes[earlier]));
        }
    }
}

static void check_program(const Program *program)
{
    assert_int_equal(program->faults, 0);
    for (uint32_t i = 0; i < JOBS; i++)
        assert_true(visited_once(&program->probes[i]));
}

TEST(every_item_runs_once_on_any_host)
{
    static const uint32_t thread_counts[] = {1, 2, 3, 8, 32};
    static Program program;
    uint64_t seed = 1;
    for (HostKind kind = 0; kind < HOST_KINDS; kind++) {
        for (size_t i = 0; i < sizeof thread_counts / sizeof *thread_counts; i++) {
            Rig rig;
            rig_start(&rig, kind, thread_counts[i]);
            for (uint32_t run = 0; run < 6; run++) {
                program.seed = random_bits(&seed);
                program.workers = run % 2 ? (uint32_t)(random_bits(&seed) % thread_counts[i]) + 1 : thread_counts[i];
                use_odd_float_mode(run == 2);
                workers_run(rig.pool, program.workers, run_random_jobs, &program);
                assert_int_equal(float_mode_is_odd(), run == 2);
                check_program(&program);
            }
            rig_stop(&rig);
        }
    }
}

// A job of two items that cannot end until both are running, so it needs a second thread.
typedef struct Meeting {
    uint32_t arrived, missed;
} Meeting;

static void meet(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    Meeting *meeting = context;
    atomic_add_relaxed(&meeting->arrived, end - begin);
    for (Spin spin = {0}; atomic_load_relaxed(&meeting->arrived) < 2; spin_once(&spin)) {
        if (spin.waited > PATIENCE) {
            atomic_add_relaxed(&meeting->missed, 1);
            return;
        }
    }
}

static void note_helper(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)begin;
    (void)end;
    if (worker)
        atomic_store_relaxed(context, true);
    system_yield();
}

static void idle_then_work(void *context, Team *team)
{
    uint32_t *helped_rounds = context;
    for (uint32_t round = 0; round < 10; round++) {
        for (const uint64_t until = system_now() + 2000000; system_now() < until;) // long enough for helpers to park
            system_nap();
        uint32_t helped = false;
        const Job job = {"note", note_helper, &helped, 16, 1, JOB_NO_ID, JOB_NO_ID};
        for (const uint64_t until = system_now() + PATIENCE; !helped && system_now() < until;)
            (round % 2 ? team_run : team_stage)(team, &job);
        *helped_rounds += helped;
    }
}

TEST(helper_that_left_is_called_back_in_the_same_run)
{
    Rig rig;
    rig_start(&rig, HOST_THREADS, 2);
    uint32_t helped_rounds = 0;
    workers_run(rig.pool, 2, idle_then_work, &helped_rounds);
    assert_int_equal(helped_rounds, 10);
    rig_stop(&rig);
}

static void count_items(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    uint64_t *totals = context;
    totals[worker] += end - begin;
}

static void run_largest_jobs(void *context, Team *team)
{
    const Job job = {"count", count_items, context, UINT32_MAX, 1, JOB_NO_ID, JOB_NO_ID};
    team_run(team, &job);
    team_stage(team, &job);
}

TEST(largest_count_does_not_overflow)
{
    Rig rig;
    rig_start(&rig, HOST_THREADS, 3);
    uint64_t totals[3] = {0};
    workers_run(rig.pool, 3, run_largest_jobs, totals);
    assert_int_equal(totals[0] + totals[1] + totals[2], 2 * (uint64_t)UINT32_MAX);
    rig_stop(&rig);
}

TEST(one_worker_asks_the_host_for_nothing)
{
    Rig rig;
    rig_start(&rig, HOST_LATE, 8);
    uint64_t total = 0;
    workers_run(rig.pool, 1, run_largest_jobs, &total);
    assert_int_equal(host_calls(rig.host), 0);
    rig_stop(&rig);
}

TEST(host_that_sits_on_its_calls_is_not_asked_for_more)
{
    Rig rig;
    rig_start(&rig, HOST_LATE, 8);
    uint64_t totals[8] = {0};
    for (uint32_t run = 0; run < 100; run++)
        workers_run(rig.pool, 8, run_largest_jobs, totals);
    assert_int_equal(host_calls(rig.host), 7);
    host_catch_up(rig.host);
    workers_run(rig.pool, 8, run_largest_jobs, totals);
    assert_int_equal(host_calls(rig.host), 14);
    rig_stop(&rig);
}

static void note_workers(void *context, Team *team)
{
    *(uint32_t *)context = team_workers(team);
}

TEST(team_has_no_more_workers_than_can_run_at_once)
{
    Heap heap = heap_of_c_library();
    Host *host = host_create(HOST_NEVER, 1);
    cairn_scheduler schedulers[] = {{0}, host_scheduler(host), host_scheduler(host)};
    schedulers[1].concurrency = 0;
    schedulers[2].concurrency = 5;
    const uint32_t expected[] = {system_cores(), system_machine_cores(), 5};
    for (int i = 0; i < 3; i++) {
        Workers *pool;
        uint32_t workers = 0;
        assert_int_equal(workers_create(&heap, CAIRN_MAX_THREADS, &schedulers[i], &pool), CAIRN_OK);
        workers_run(pool, CAIRN_MAX_THREADS, note_workers, &workers);
        assert_int_equal(workers, min_u32(expected[i], CAIRN_MAX_THREADS));
        workers_destroy(pool, &heap);
    }
    host_destroy(host);
}

static void hold_meeting(void *context, Team *team)
{
    team_run(team, &(Job){"meet", meet, context, 2, 1, JOB_NO_ID, JOB_NO_ID});
}

TEST(two_items_run_at_the_same_time)
{
    Heap heap = heap_of_c_library();
    cairn_pool *pool;
    assert_int_equal(cairn_pool_create(1, &pool), CAIRN_OK);
    cairn_scheduler scheduler = cairn_pool_scheduler(pool);
    scheduler.spin_microseconds = 10000000;
    scheduler.concurrency = 2;
    Workers *workers;
    assert_int_equal(workers_create(&heap, 2, &scheduler, &workers), CAIRN_OK);
    Meeting meeting = {0};
    workers_run(workers, 2, hold_meeting, &meeting);
    assert_int_equal(meeting.missed, 0);
    workers_destroy(workers, &heap);
    cairn_pool_destroy(pool);
}

typedef struct Task {
    Workers *pool;
    Program program;
} Task;

static void run_task(void *context)
{
    Task *task = context;
    workers_run(task->pool, task->program.workers, run_random_jobs, &task->program);
}

TEST(task_is_finished_on_any_host)
{
    static Task task;
    for (HostKind kind = 0; kind < HOST_KINDS; kind++) {
        Rig rig;
        rig_start(&rig, kind, 4);
        task.pool = rig.pool;
        for (uint32_t run = 0; run < 6; run++) {
            task.program.seed = kind * 100 + run;
            task.program.workers = 4;
            workers_begin_task(rig.pool, run_task, &task);
            if (run % 2 && kind <= HOST_INLINE) // These have a thread for it, so it gets done with no help.
                for (Spin spin = {0}; !workers_task_is_done(rig.pool); spin_once(&spin))
                    assert_true(spin.waited < PATIENCE);
            workers_finish_task(rig.pool);
            assert_true(workers_task_is_done(rig.pool));
            check_program(&task.program);
        }
        rig_stop(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once_on_any_host),
        cmocka_unit_test(helper_that_left_is_called_back_in_the_same_run),
        cmocka_unit_test(largest_count_does_not_overflow),
        cmocka_unit_test(one_worker_asks_the_host_for_nothing),
        cmocka_unit_test(host_that_sits_on_its_calls_is_not_asked_for_more),
        cmocka_unit_test(team_has_no_more_workers_than_can_run_at_once),
        cmocka_unit_test(two_items_run_at_the_same_time),
        cmocka_unit_test(task_is_finished_on_any_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
