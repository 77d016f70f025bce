// The C interface over Google Benchmark, which also supplies main().
#include "bench/harness/bench.h"

#include <benchmark/benchmark.h>

struct Bench {
    benchmark::State &state;
};

static benchmark::internal::Benchmark *add(const char *name, BenchFunction *function)
{
    const auto run = [function](benchmark::State &state) {
        Bench bench{state};
        function(&bench);
    };
    return benchmark::RegisterBenchmark(name, run)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

void bench_add(const char *name, BenchFunction *function)
{
    add(name, function);
}

void bench_add_each(const char *name, BenchFunction *function, const int64_t *arguments, size_t count)
{
    benchmark::internal::Benchmark *family = add(name, function);
    for (size_t i = 0; i < count; i++)
        family->Arg(arguments[i]);
}

int64_t bench_argument(const Bench *bench)
{
    return bench->state.range(0);
}

bool bench_running(Bench *bench)
{
    return bench->state.KeepRunning();
}

void bench_pause(Bench *bench)
{
    bench->state.PauseTiming();
}

void bench_resume(Bench *bench)
{
    bench->state.ResumeTiming();
}

void bench_items(Bench *bench, int64_t items)
{
    bench->state.SetItemsProcessed(items * bench->state.iterations());
}

void bench_bytes(Bench *bench, int64_t bytes)
{
    bench->state.SetBytesProcessed(bytes * bench->state.iterations());
}

void bench_counter(Bench *bench, const char *name, double value)
{
    bench->state.counters[name] = value;
}

void bench_label(Bench *bench, const char *label)
{
    bench->state.SetLabel(label);
}

void bench_fail(Bench *bench, const char *reason)
{
    bench->state.SkipWithError(reason);
}

BENCHMARK_MAIN();
