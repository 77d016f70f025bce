// Joints whose anchors may part: sliders, rods, ropes, springs and all the rest.
#define PINNED false
#include "physics/constraints/six_axis/wide/iteration.h"

const LinkKernel PER_ISA(general_kernel) = {
    sizeof(RigBundle),
    {[PASS_START] = start, [PASS_WARM] = warm, [PASS_SOLVE] = solve, [PASS_FINISH] = finish},
};
