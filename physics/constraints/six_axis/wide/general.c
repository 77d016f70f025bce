// Joints whose anchors may part: sliders, rods, ropes, springs and all the rest.
#define PINNED false
#include "physics/constraints/six_axis/wide/iteration.h"

const ConstraintKernel PER_ISA(general_kernel) = {
    .bundle_bytes = sizeof(RigBundle),
    .passes = {[PASS_START] = start, [PASS_WARM] = warm, [PASS_ITERATE] = iterate, [PASS_FINISH] = finish},
};
