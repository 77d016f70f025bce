// Joints whose anchors may part: sliders, rods, ropes, springs and all the rest.
#define PINNED false
#include "physics/constraints/six_axis/wide/iteration.h"

static Hold hold(const Batch *batch, uint32_t id)
{
    const SixAxisRig *rig = joint_view(&batch->graph->joints, id).rig;
    return rig->sets.locked ? HOLD_ROWS : HOLD_NONE;
}

const ConstraintKernel PER_ISA(general_kernel) = {
    .bundle_bytes = sizeof(RigBundle),
    .passes = {[PASS_START] = start,
               [PASS_WARM] = warm,
               [PASS_ITERATE] = iterate,
               [PASS_GAUGE] = gauge,
               [PASS_FINISH] = finish},
    .hold = hold,
};
