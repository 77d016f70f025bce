#include "physics/base/per_isa.h"
#include "physics/constraints/path/path.h"

static const ConstraintKernel kernel = ROW_KERNEL(path_start);

const ConstraintKernel *const PER_ISA(path_kernels)[] = {&kernel};
