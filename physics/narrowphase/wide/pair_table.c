// The narrowphase's own kernels for one instruction set.
#include "physics/narrowphase/wide/pair_lanes.h"

const PairKernels PER_ISA(pair_kernels) = {PER_ISA(triage_pairs), PER_ISA(set_up_tests), PER_ISA(refresh_balls)};
