// Google Benchmark from C. A file in bench/micro is picked up by the build, and looks like this:
//
//     static void sum_floats(Bench *bench)
//     {
//         ... set up for bench_argument(bench) items ...
//         while (bench_running(bench))
//             bench_keep(sum(items, count, &total));
//         bench_items(bench, count);
//     }
//
//     BENCHMARKS
//     {
//         bench_add_each("sum_floats", sum_floats, (const int64_t[]){1000, 100000}, 2);
//     }
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Bench Bench;
typedef void BenchFunction(Bench *bench);

#define BENCHMARKS __attribute__((constructor)) static void add_benchmarks(void)

// The name is copied. Times are by the wall clock, since the work may be on other threads.
void bench_add(const char *name, BenchFunction *function);
void bench_add_each(const char *name, BenchFunction *function, const int64_t *arguments, size_t count);

int64_t bench_argument(const Bench *bench);

// True once for each timed iteration. It costs a few nanoseconds, so give an iteration far more work than that.
bool bench_running(Bench *bench);
void bench_pause(Bench *bench);
void bench_resume(Bench *bench);

// After the loop: the work of one iteration, which is reported as a rate; any other figure; a note.
void bench_items(Bench *bench, int64_t items);
void bench_bytes(Bench *bench, int64_t bytes);
void bench_counter(Bench *bench, const char *name, double value);
void bench_label(Bench *bench, const char *label);

// Reports why the benchmark cannot run. Return after it.
void bench_fail(Bench *bench, const char *reason);

// Keeps the compiler from dropping the work that filled this memory.
static inline void bench_keep(const void *memory)
{
    __asm__ volatile("" : : "r"(memory) : "memory");
}

#ifdef __cplusplus
}
#endif
