#include "physics/constraints/contact/wide/contact.h"

const ConstraintKernel *const PER_ISA(contact_kernels)[] = {
    [KERNEL_POINT - FIRST_CONTACT_KERNEL] = &PER_ISA(point_kernel),
    [KERNEL_PATCH - FIRST_CONTACT_KERNEL] = &PER_ISA(patch_kernel),
    [KERNEL_RICH - FIRST_CONTACT_KERNEL] = &PER_ISA(rich_kernel),
};
