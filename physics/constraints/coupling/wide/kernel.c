#include "physics/base/per_isa.h"
#include "physics/constraints/coupling/coupling.h"

static const ConstraintKernel kernel = ROW_KERNEL(coupling_start);

const ConstraintKernel *const PER_ISA(coupling_kernels)[] = {&kernel};
