// Joints that hold two points together and limit or drive the turn between them: hinges, welds and ragdolls.
#define PINNED true
#include "physics/constraints/six_axis/wide/iteration.h"

const LinkKernel PER_ISA(socket_kernel) = {
    sizeof(RigBundle),
    {[PASS_START] = start, [PASS_WARM] = warm, [PASS_SOLVE] = solve, [PASS_FINISH] = finish},
};
