// The joints' kernels.
#include "physics/kernels/wide/tables.h"

const LinkKernel PER_ISA(ball_kernel) = {0}, PER_ISA(socket_kernel) = {0}, PER_ISA(general_kernel) = {0};
