// What the files of this folder give to one instruction set's table.
#pragma once

#include "physics/base/per_isa.h"
#include "physics/solver/batch.h"

BallKernel PER_ISA(refresh_balls);
BodyPass PER_ISA(begin_bodies), PER_ISA(finish_bodies);
void PER_ISA(advance_rows)(const Batch *batch, uint32_t begin, uint32_t end, Advance advance);

extern const LinkKernel PER_ISA(point_kernel), PER_ISA(patch_kernel), PER_ISA(rich_kernel);
extern const LinkKernel PER_ISA(ball_kernel), PER_ISA(socket_kernel), PER_ISA(general_kernel);
extern const CollideKernels PER_ISA(collide_kernels);
