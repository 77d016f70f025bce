// Traces, the flight recorder, profiles and zones of real steps.
#include "jobs/spin.h"
#include "tests/check.h"
#include "tests/hosts/hosts.h"
#include "tests/hosts/worlds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SCENE "wreck:8"
#define OK(call) assert_int_equal((call), CAIRN_OK)

typedef struct Rig {
    Host *host;
    cairn_world *world;
    cairn_trace_info info;
    cairn_trace_event *events;
} Rig;

static Rig rig_start(HostKind kind, uint32_t threads, const cairn_trace_def *trace)
{
    Rig rig = {.host = host_create(kind, threads)};
    const cairn_world_def def = eager_world_def(threads, host_scheduler(rig.host));
    rig.world = world_with_scene(&def, SCENE);
    assert_non_null(rig.world);
    if (trace)
        OK(cairn_trace_start(rig.world, trace));
    return rig;
}

static void rig_step(Rig *rig, uint32_t steps)
{
    assert_int_not_equal(digest_after(rig->world, steps), 0);
    OK(cairn_trace_get_info(rig->world, &rig->info));
    free(rig->events);
    rig->events = calloc(rig->info.events + 1, sizeof *rig->events);
    uint32_t count;
    OK(cairn_trace_get_events(rig->world, rig->events, rig->info.events, &count));
    assert_int_equal(count, rig->info.events);
}

static void rig_stop(Rig *rig)
{
    free(rig->events);
    cairn_world_destroy(rig->world);
    host_destroy(rig->host);
}

// Within a step, each worker's slices are in order, and only a step or a phase encloses others.
static void check_nesting(const cairn_trace_event *step, const cairn_trace_event *end)
{
    const cairn_trace_event *phase = NULL, *previous = NULL;
    for (const cairn_trace_event *event = step + 1; event < end; previous = event++) {
        assert_int_equal(event->step, step->step);
        assert_true(step->start_ns <= event->start_ns && event->start_ns <= event->end_ns &&
                    event->end_ns <= step->end_ns);
        if (previous && previous->worker == event->worker)
            assert_true(event->start_ns >=
                        (previous->kind == CAIRN_TRACE_PHASE ? previous->start_ns : previous->end_ns));
        else if (previous)
            assert_true(event->worker > previous->worker);
        if (event->kind == CAIRN_TRACE_PHASE) {
            assert_true(!phase || phase->end_ns <= event->start_ns);
            phase = event;
        } else if (phase && event->worker == 0 && event->start_ns < phase->end_ns) {
            assert_true(event->end_ns <= phase->end_ns);
        }
    }
}

// The pieces of each job cover its items once, and none starts before the job that it follows has ended.
static void check_jobs(const cairn_trace_event *step, const cairn_trace_event *end)
{
    for (const cairn_trace_event *piece = step; piece < end; piece++) {
        if (piece->kind != CAIRN_TRACE_JOB)
            continue;
        uint32_t items = 0, pieces_before = 0;
        for (const cairn_trace_event *other = step; other < end; other++) {
            if (other->kind == CAIRN_TRACE_JOB && other->job == piece->job) {
                items += other->items;
                assert_true(other == piece || other->first_item >= piece->first_item + piece->items ||
                            piece->first_item >= other->first_item + other->items);
            } else if (other->kind == CAIRN_TRACE_JOB && other->job == piece->after) {
                pieces_before++;
                assert_true(other->end_ns <= piece->start_ns);
            }
        }
        assert_int_equal(items, piece->job_items);
        assert_true(piece->first_item + piece->items <= piece->job_items && piece->phase[0]);
        assert_int_equal(pieces_before > 0, piece->after != CAIRN_NONE);
    }
}

static void check_steps(const Rig *rig, void (*check)(const cairn_trace_event *step, const cairn_trace_event *end))
{
    const cairn_trace_event *step = rig->events, *last = rig->events + rig->info.events;
    for (uint64_t number = rig->info.first_step; number <= rig->info.last_step; number++) {
        assert_true(step < last && step->kind == CAIRN_TRACE_STEP && step->step == number);
        const cairn_trace_event *end = step + 1;
        while (end < last && end->kind != CAIRN_TRACE_STEP)
            end++;
        check(step, end);
        step = end;
    }
    assert_ptr_equal(step, last);
}

static uint32_t count_events(const Rig *rig, cairn_trace_kind kind)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rig->info.events; i++)
        count += rig->events[i].kind == kind;
    return count;
}

typedef struct Zones {
    uint32_t begun;
    uint32_t open_tokens; // their sum
} Zones;

static uint64_t begin_zone(void *context, const char *name)
{
    Zones *zones = context;
    const uint32_t token = atomic_add_relaxed(&zones->begun, 1) + (uint32_t)strlen(name);
    atomic_add_relaxed(&zones->open_tokens, token);
    return token;
}

static void end_zone(void *context, uint64_t token)
{
    atomic_subtract_ordered(&((Zones *)context)->open_tokens, (uint32_t)token);
}

TEST(slices_nest_and_every_job_appears_once_after_those_that_it_follows)
{
    for (HostKind kind = 0; kind < HOST_KINDS; kind++) {
        cairn_trace_def def = cairn_trace_defaults();
        def.max_events = 100000;
        Rig rig = rig_start(kind, 3, &def);
        Zones zones = {0};
        OK(cairn_world_set_zone_hooks(rig.world, &(cairn_zone_hooks){begin_zone, end_zone, &zones}));
        rig_step(&rig, 10);
        assert_true(rig.info.first_step == 1 && rig.info.last_step == 10 && rig.info.dropped_events == 0);
        check_steps(&rig, check_nesting);
        check_steps(&rig, check_jobs);
        assert_int_equal(zones.open_tokens, 0);
        assert_int_equal(zones.begun, 10 + count_events(&rig, CAIRN_TRACE_PHASE) + count_events(&rig, CAIRN_TRACE_JOB));
        if (kind == HOST_NEVER)
            assert_int_equal(count_events(&rig, CAIRN_TRACE_PARK), 2 * 10);

        OK(cairn_world_set_zone_hooks(rig.world, NULL));
        zones.begun = 0;
        rig_step(&rig, 3); // Without zones, pieces that adjoin are joined.
        assert_int_equal(zones.begun, 0);
        check_steps(&rig, check_nesting);
        check_steps(&rig, check_jobs);
        rig_stop(&rig);
    }
}

TEST(events_name_their_thief_island_and_colour_and_counters_match_the_stats)
{
    const cairn_trace_def def = cairn_trace_defaults();
    Rig rig = rig_start(HOST_INLINE, 2, &def);
    rig_step(&rig, 3);
    cairn_stats stats;
    OK(cairn_world_get_stats(rig.world, &stats));
    uint32_t stolen = 0, colored = 0;
    uint64_t contacts = 0;
    for (const cairn_trace_event *event = rig.events; event < rig.events + rig.info.events; event++) {
        stolen += event->stolen && event->worker == 1;
        colored += event->color != CAIRN_NONE && event->island != CAIRN_NONE;
        if (event->kind == CAIRN_TRACE_COUNTER && strcmp(event->name, "contacts") == 0)
            contacts = event->value;
    }
    assert_true(stolen > 0 && colored > 0 && contacts > 0);
    assert_int_equal(contacts, stats.contacts);
    rig_stop(&rig);
}

static uint64_t allocations_of(const cairn_world *world)
{
    cairn_memory memory;
    OK(cairn_world_get_memory(world, &memory));
    return memory.allocations;
}

TEST(watching_changes_neither_the_result_nor_what_steps_allocate)
{
    const cairn_trace_def def = cairn_trace_defaults();
    Rig plain = rig_start(HOST_NEVER, 1, NULL), watched = rig_start(HOST_NEVER, 1, &def);
    OK(cairn_profile_start(watched.world));
    const uint64_t head_start = allocations_of(watched.world) - allocations_of(plain.world);
    assert_int_equal(digest_after(watched.world, 60), digest_after(plain.world, 60));
    assert_int_equal(allocations_of(watched.world) - allocations_of(plain.world), head_start);

    OK(cairn_trace_stop(watched.world));
    OK(cairn_profile_stop(watched.world));
    cairn_memory with, without;
    OK(cairn_world_get_memory(watched.world, &with));
    OK(cairn_world_get_memory(plain.world, &without));
    assert_int_equal(with.used_bytes, without.used_bytes);
    rig_stop(&plain);
    rig_stop(&watched);
}

TEST(full_trace_keeps_whole_steps_and_counts_the_rest)
{
    cairn_trace_def def = cairn_trace_defaults();
    def.first_step = 3;
    def.last_step = 8;
    Rig whole = rig_start(HOST_NEVER, 1, &def);
    rig_step(&whole, 10);
    assert_true(whole.info.first_step == 3 && whole.info.last_step == 8 && whole.info.steps == 6);
    const uint32_t needed = whole.info.events - count_events(&whole, CAIRN_TRACE_WAIT);

    def.max_events = needed / 2;
    Rig cramped = rig_start(HOST_NEVER, 1, &def);
    rig_step(&cramped, 10);
    assert_true(cramped.info.first_step == 3 && cramped.info.last_step < 8);
    assert_true(cramped.info.events + cramped.info.dropped_events >= needed);
    check_steps(&cramped, check_jobs);
    rig_stop(&whole);
    rig_stop(&cramped);
}

TEST(step_too_large_for_its_room_is_cut_short_and_counted)
{
    for (uint32_t variant = 0; variant < 4; variant++) {
        cairn_trace_def def = cairn_trace_defaults();
        def.keep_steps = variant % 2;
        *(variant < 2 ? &def.max_events : &def.max_worker_events) = 16;
        Rig rig = rig_start(HOST_THREADS, 3, &def);
        rig_step(&rig, 3);
        assert_true(rig.info.dropped_events > 0 && rig.info.steps > 0);
        check_steps(&rig, check_nesting);
        rig_stop(&rig);
    }
}

static uint64_t stall_step(void *context, const char *name)
{
    (void)context;
    if (strcmp(name, "solve") == 0)
        for (const uint64_t until = system_now() + 600000000; system_now() < until;)
            system_nap();
    return 0;
}

TEST(flight_recorder_holds_the_steps_up_to_a_slow_one)
{
    cairn_trace_def def = cairn_trace_defaults();
    def.keep_steps = 4;
    def.max_events = 10000; // so that the ring wraps
    def.budget_ms = 500;
    Rig rig = rig_start(HOST_THREADS, 2, &def);
    rig_step(&rig, 100);
    assert_true(rig.info.first_step == 97 && rig.info.last_step == 100 && rig.info.slow_step == 0);

    OK(cairn_world_set_zone_hooks(rig.world, &(cairn_zone_hooks){stall_step, end_zone, &(Zones){0}}));
    rig_step(&rig, 1);
    OK(cairn_world_set_zone_hooks(rig.world, NULL));
    rig_step(&rig, 5);
    assert_true(rig.info.first_step == 98 && rig.info.last_step == 101 && rig.info.slow_step == 101);
    assert_above(rig.info.slow_step_ms, 600);
    assert_int_equal(rig.info.dropped_events, 0);
    assert_int_equal(rig.events[0].start_ns, 0);
    check_steps(&rig, check_nesting);
    check_steps(&rig, check_jobs);

    OK(cairn_trace_clear(rig.world));
    rig_step(&rig, 2);
    assert_true(rig.info.first_step == 107 && rig.info.steps == 2 && rig.info.slow_step == 0);
    rig_stop(&rig);
}

TEST(profile_accounts_for_the_whole_step)
{
    Rig rig = rig_start(HOST_THREADS, 3, NULL);
    OK(cairn_profile_start(rig.world));
    assert_int_not_equal(digest_after(rig.world, 20), 0);
    cairn_profile profile;
    OK(cairn_profile_get(rig.world, &profile));
    assert_true(profile.steps == 20 && profile.worker_count == 3 && profile.island_count > 0);
    double phases = 0, busy = 0;
    for (uint32_t i = 0; i < profile.phase_count; i++) {
        assert_between(profile.phases[i].serial_ms, 0, profile.step_ms);
        phases += profile.phases[i].ms;
    }
    for (uint32_t i = 0; i < profile.worker_count; i++) {
        assert_near(profile.workers[i].busy + profile.workers[i].stealing + profile.workers[i].idle, 1, 1e-5);
        assert_above(profile.workers[i].stealing, 0);
        busy += profile.workers[i].busy;
    }
    assert_between(phases, 0, profile.step_ms);
    assert_near(busy * profile.step_ms, profile.work_ms, 1e-5 * profile.work_ms);
    assert_between(profile.critical_path_ms, 0, profile.work_ms);
    for (uint32_t cores = 1; cores <= CAIRN_PROFILE_PREDICTIONS; cores++)
        assert_between(profile.predicted_speedup[cores - 1], 0, cores + 1e-3);
    rig_stop(&rig);
}

TEST(batch_of_queries_is_no_step)
{
    const cairn_trace_def def = cairn_trace_defaults();
    Rig rig = rig_start(HOST_THREADS, 2, &def);
    OK(cairn_profile_start(rig.world));
    rig_step(&rig, 3);
    const cairn_query ray = cairn_query_ray((cairn_position){0, 50, 0}, (cairn_vec3){0, -1, 0}, 100);
    cairn_hit hit;
    uint32_t count;
    OK(cairn_world_query_batch(rig.world, &ray, 1, &hit, 1, &count));
    rig_step(&rig, 2);
    cairn_profile profile;
    OK(cairn_profile_get(rig.world, &profile));
    assert_int_equal(rig.info.steps, 5);
    assert_int_equal(profile.steps, 5);
    rig_stop(&rig);
}

static bool refuse_write(void *context, const void *bytes, size_t size)
{
    (void)bytes;
    (void)size;
    ++*(uint32_t *)context;
    return false;
}

TEST(bad_calls_fail_by_name_and_leave_the_trace_as_it_was)
{
    Rig rig = rig_start(HOST_NEVER, 1, NULL);
    cairn_world *world = rig.world;
    cairn_profile profile;
    uint32_t count = 0;
    assert_int_equal(cairn_trace_get_info(world, &rig.info), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_trace_clear(world), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_profile_get(world, &profile), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_world_set_zone_hooks(world, &(cairn_zone_hooks){.begin = begin_zone}), CAIRN_ERROR_NULL);
    OK(cairn_trace_stop(world));

    const cairn_trace_def good = cairn_trace_defaults();
    OK(cairn_trace_start(world, &good));
    rig_step(&rig, 2);
    cairn_trace_def bad[] = {good, good, good, good};
    bad[0].budget_ms = NAN;
    bad[1].max_events = bad[2].max_worker_events = 0;
    bad[3].last_step = bad[3].first_step++;
    assert_int_equal(cairn_trace_start(world, &bad[0]), CAIRN_ERROR_NOT_FINITE);
    assert_int_equal(cairn_trace_start(world, &bad[1]), CAIRN_ERROR_OUT_OF_RANGE);
    assert_int_equal(cairn_trace_start(world, &bad[2]), CAIRN_ERROR_OUT_OF_RANGE);
    assert_int_equal(cairn_trace_start(world, &bad[3]), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_trace_start(world, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_trace_start(NULL, &good), CAIRN_ERROR_NULL);

    cairn_memory memory;
    OK(cairn_world_get_memory(world, &memory));
    OK(cairn_world_set_memory_budget(world, memory.used_bytes));
    assert_int_equal(cairn_trace_start(world, &good), CAIRN_ERROR_OUT_OF_MEMORY);
    assert_int_equal(cairn_profile_start(world), CAIRN_ERROR_OUT_OF_MEMORY);

    assert_int_equal(cairn_trace_write_json(world, CAIRN_TRACE_FULL, NULL, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_trace_write_json(world, 7, refuse_write, &count), CAIRN_ERROR_OUT_OF_RANGE);
    assert_int_equal(cairn_trace_write_json(world, CAIRN_TRACE_FULL, refuse_write, &count), CAIRN_ERROR_SYSTEM);
    assert_int_equal(count, 1);
    assert_int_equal(cairn_trace_get_events(world, rig.events, 1, &count), CAIRN_ERROR_TOO_SMALL);
    assert_int_equal(count, rig.info.events);
    rig_stop(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_nest_and_every_job_appears_once_after_those_that_it_follows),
        cmocka_unit_test(events_name_their_thief_island_and_colour_and_counters_match_the_stats),
        cmocka_unit_test(watching_changes_neither_the_result_nor_what_steps_allocate),
        cmocka_unit_test(full_trace_keeps_whole_steps_and_counts_the_rest),
        cmocka_unit_test(step_too_large_for_its_room_is_cut_short_and_counted),
        cmocka_unit_test(flight_recorder_holds_the_steps_up_to_a_slow_one),
        cmocka_unit_test(profile_accounts_for_the_whole_step),
        cmocka_unit_test(batch_of_queries_is_no_step),
        cmocka_unit_test(bad_calls_fail_by_name_and_leave_the_trace_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
