#include "physics/simulation/wide/tables.h"

#if LANES == 1
#define THIS_ISA ISA_SCALAR
#elif LANES == 4 && defined(__aarch64__)
#define THIS_ISA ISA_NEON
#elif LANES == 4
#define THIS_ISA ISA_SSE2
#elif LANES == 8
#define THIS_ISA ISA_AVX2
#else
#define THIS_ISA ISA_AVX512
#endif

static const SolverKernels solver = {
    .begin_bodies = PER_ISA(begin_bodies),
    .finish_bodies = PER_ISA(finish_bodies),
    .advance_rows = PER_ISA(advance_rows),
    .links =
        {
            [KIND_POINT] = &PER_ISA(point_kernel),
            [KIND_PATCH] = &PER_ISA(patch_kernel),
            [KIND_RICH] = &PER_ISA(rich_kernel),
            [KIND_BALL] = &PER_ISA(ball_kernel),
            [KIND_SOCKET] = &PER_ISA(socket_kernel),
            [KIND_GENERAL] = &PER_ISA(general_kernel),
        },
};

const Kernels PER_ISA(kernels) = {THIS_ISA, LANES, &solver, &PER_ISA(collide_kernels), PER_ISA(refresh_balls)};
