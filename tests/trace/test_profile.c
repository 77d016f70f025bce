// The profile's arithmetic and the simulated scheduler, on made-up steps whose answers are known.
#include "runtime/trace/profiler.h"
#include "tests/check.h"

#include <stdlib.h>

#define RECORDS 1024
#define MS 1000000U // ns

// A step on one worker, written record by record.
typedef struct Script {
    Record records[RECORDS];
    JobTally tallies[RECORDS];
    RecordBuffer buffer;
    uint64_t now;
    uint32_t jobs;
    bool serial;
} Script;

static Script script;

static void begin_script(void)
{
    script = (Script){.buffer = {.records = script.records, .capacity = RECORDS}};
    record_add(&script.buffer, &(Record){.kind = RECORD_RUN, .name = "step", .count = 1});
}

// A job of `count` items that take `item_ms` each, but for the last.
static uint32_t add_job(JobStyle style, uint32_t count, uint32_t item_ms, uint32_t last_ms)
{
    const uint32_t job = script.jobs++;
    Record *posted = record_add(
        &script.buffer,
        &(Record){
            .kind = RECORD_JOB, .style = (uint8_t)style, .start = script.now, .job = job, .count = count, .grain = 1});
    for (uint32_t item = 0; item < count; item++) {
        const uint64_t start = script.now;
        script.now += (uint64_t)(item + 1 < count ? item_ms : last_ms) * MS;
        record_add(&script.buffer, &(Record){.kind = RECORD_ISLAND, .island = item, .count = 1});
        record_add(&script.buffer, &(Record){.kind = RECORD_PIECE,
                                             .start = start,
                                             .end = script.now,
                                             .job = job,
                                             .first = item,
                                             .count = 1,
                                             .island = JOB_NO_ID,
                                             .island_items = 1});
    }
    posted->end = script.now;
    return job;
}

static void add_serial(uint32_t ms)
{
    script.now += (uint64_t)ms * MS;
}

static void add_join(uint32_t job)
{
    record_add(&script.buffer, &(Record){.kind = RECORD_JOIN, .start = script.now, .end = script.now, .job = job});
}

static cairn_profile profile_script(void)
{
    script.records[0].end = script.now;
    StepLog log = {.number = 7, .serial = script.serial, .buffers = &script.buffer, .slots = 1, .jobs = script.tallies};
    step_log_tally(&log);
    Profiler *profiler = calloc(1, sizeof *profiler);
    assert_non_null(profiler);
    profiler_add_step(profiler, &log);
    profiler_add_step(profiler, &log);
    cairn_profile profile;
    profiler_report(profiler, &profile);
    free(profiler);
    return profile;
}

static double predicted_ms(const cairn_profile *profile, uint32_t cores)
{
    return profile->step_ms / profile->predicted_speedup[cores - 1];
}

TEST(serial_part_limits_the_gain_as_amdahl_says)
{
    begin_script();
    add_serial(48);
    add_job(STYLE_RUN, 192, 1, 1);
    const cairn_profile profile = profile_script();
    assert_near(profile.step_ms, 240, 1e-9);
    assert_near(profile.serial_fraction, 0.2, 1e-9);
    assert_near(profile.critical_path_ms, 49, 1e-3);
    assert_near(profile.workers[0].busy, 1, 1e-6);
    for (uint32_t cores = 1; cores <= CAIRN_PROFILE_PREDICTIONS; cores++)
        assert_near(predicted_ms(&profile, cores), 48 + 192.0 / cores, 0.01);
}

TEST(stage_gains_nothing_from_more_cores_than_blocks)
{
    begin_script();
    for (int stage = 0; stage < 10; stage++)
        add_job(STYLE_STAGE, 4, 1, 1);
    const cairn_profile profile = profile_script();
    assert_near(predicted_ms(&profile, 2), 20, 0.01);
    assert_near(predicted_ms(&profile, 3), 20, 0.01);
    assert_near(predicted_ms(&profile, 4), 10, 0.01);
    assert_near(predicted_ms(&profile, 64), 10, 0.01);
}

TEST(forked_job_hides_behind_serial_work)
{
    begin_script();
    const uint32_t fork = add_job(STYLE_FORK, 30, 1, 1);
    add_serial(10);
    add_join(fork);
    add_serial(5);
    const cairn_profile profile = profile_script();
    assert_near(predicted_ms(&profile, 2), 25, 0.01);
    assert_near(predicted_ms(&profile, 4), 15, 0.01);
    assert_near(profile.critical_path_ms, 15, 0.01);
}

TEST(jobs_in_turn_add_up_and_one_costly_island_bounds_it)
{
    begin_script();
    add_job(STYLE_RUN, 8, 2, 2);
    add_job(STYLE_FORK, 12, 1, 20);
    const cairn_profile profile = profile_script();
    assert_near(profile.critical_path_ms, 22, 0.01);
    assert_near(predicted_ms(&profile, 64), 22, 0.01);
    assert_near(predicted_ms(&profile, 2), 8 + 5 + 20, 0.01);
    assert_int_equal(profile.island_count, CAIRN_PROFILE_ISLANDS);
    assert_int_equal(profile.islands[0].id, 11);
    assert_near(profile.islands[0].ms, 20, 1e-6);
    assert_near(profile.islands[1].ms, 3, 1e-6);
}

TEST(helper_that_is_busy_with_a_fork_misses_the_stages)
{
    begin_script();
    add_job(STYLE_FORK, 1, 0, 40);
    add_serial(1);
    for (int stage = 0; stage < 20; stage++)
        add_job(STYLE_STAGE, 4, 1, 1);
    const cairn_profile profile = profile_script();
    // The leader has 41 ms of work left when the helper comes free, and from then on they halve it.
    assert_near(predicted_ms(&profile, 2), 40 + 41 / 2.0, 0.01);
}

TEST(step_below_the_threshold_gains_nothing)
{
    begin_script();
    script.serial = true;
    add_job(STYLE_RUN, 16, 1, 1);
    add_job(STYLE_FORK, 16, 1, 1);
    const cairn_profile profile = profile_script();
    assert_near(profile.predicted_speedup[63], 1, 1e-9);
    assert_near(profile.serial_fraction, 1, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(serial_part_limits_the_gain_as_amdahl_says),
        cmocka_unit_test(stage_gains_nothing_from_more_cores_than_blocks),
        cmocka_unit_test(forked_job_hides_behind_serial_work),
        cmocka_unit_test(jobs_in_turn_add_up_and_one_costly_island_bounds_it),
        cmocka_unit_test(helper_that_is_busy_with_a_fork_misses_the_stages),
        cmocka_unit_test(step_below_the_threshold_gains_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
