// A fuzz target is NAME.c, which defines the function below, with a cairn_fuzz() line in CMakeLists.txt, its seeds and
// regression inputs in inputs/NAME, and optionally a dictionary NAME.dict. `./dev fuzz NAME SECONDS` runs it under
// libFuzzer, and the test fuzz_NAME replays its inputs in every build. write_seeds.c adds fresh seeds to each run.
// In the fuzz build only the scalar kernels are instrumented, so a target that steps should choose CAIRN_SIMD_SCALAR.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void fuzz_check_at(int holds, const char *what, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    abort();
}

#define fuzz_check(condition) fuzz_check_at((condition) != 0, #condition, __FILE__, __LINE__)
