// A profile: sums over steps, in fixed room however many there are.
#pragma once

#include "runtime/trace/pair_costs.h"
#include "runtime/trace/replay.h"

#include <cairn/trace.h>

#define REPLAYED_CORE_COUNTS 12
#define ISLAND_SLOTS 4096

// Starts as all zeros. Times are ns.
typedef struct Profiler {
    uint64_t steps, dropped, slowest_step;
    uint32_t slots, phase_count;
    double time, slowest_time, work, serial_work, critical_path;
    double replayed[REPLAYED_CORE_COUNTS];
    struct PhaseSum {
        const char *name;
        double time, serial;
    } phases[CAIRN_PROFILE_PHASES];
    struct WorkerSum {
        double busy, stealing;
    } workers[CAIRN_MAX_THREADS];
    struct IslandSum {
        uint32_t id;
        double time;
    } islands[ISLAND_SLOTS];
    PairSums pairs;
    Replay replay;
} Profiler;

void profiler_add_step(Profiler *profiler, const StepLog *log);
void profiler_report(const Profiler *profiler, cairn_profile *profile);
