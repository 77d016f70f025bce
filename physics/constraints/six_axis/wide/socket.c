// Joints that hold two points together and limit or drive the turn between them: hinges, welds and ragdolls.
#define PINNED true
#include "physics/constraints/six_axis/wide/iteration.h"

const ConstraintKernel PER_ISA(socket_kernel) = {
    .bundle_bytes = sizeof(RigBundle),
    .passes = {[PASS_START] = start,
               [PASS_WARM] = warm,
               [PASS_ITERATE] = iterate,
               [PASS_GAUGE] = gauge,
               [PASS_FINISH] = finish},
    .hold = PER_ISA(hold_by_pin),
};
