// A run of a batch's bodies, one per lane. A short run repeats its last body.
#pragma once

#include "physics/solver/wide/solver_bodies.h"

BodyPass PER_ISA(begin_bodies), PER_ISA(finish_bodies);
void PER_ISA(advance_bodies)(const Batch *batch, uint32_t begin, uint32_t end, Advance advance);

typedef struct BodyLanes {
    uint32_t ids[LANES];
    uint32_t offsets[LANES]; // of their solver bodies, in bytes
    int count;
} BodyLanes;

ALWAYS_INLINE BodyLanes body_lanes(const Batch *batch, uint32_t first, uint32_t end)
{
    BodyLanes lanes;
    lanes.count = (int)min_u32(end - first, LANES);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t index = min_u32(first + lane, end - 1);
        lanes.ids[lane] = batch->body_ids[index];
        lanes.offsets[lane] = (FIRST_SOLVER_BODY + index) * (uint32_t)sizeof(SolverBody);
    }
    return lanes;
}

#define BODY_RECORDS(column, lanes) records_at((column), sizeof *(column), (lanes)->ids)

ALWAYS_INLINE WideMat3 principal_axes(WideQuat rotation, const Records *dynamics)
{
    return wide_quat_to_matrix(wide_quat_mul(rotation, LOAD_QUAT(dynamics, BodyDynamics, inertia_axes)));
}
