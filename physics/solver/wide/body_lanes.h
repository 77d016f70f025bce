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

ALWAYS_INLINE void open_body_lanes(BodyLanes *lanes, const Batch *batch, uint32_t first, uint32_t end)
{
    lanes->count = (int)min_u32(end - first, LANES);
    if (lanes->count == LANES) {
        memcpy(lanes->ids, &batch->body_ids[first], sizeof lanes->ids);
    } else {
        for (uint32_t lane = 0; lane < LANES; lane++)
            lanes->ids[lane] = batch->body_ids[min_u32(first + lane, end - 1)];
    }
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes->offsets[lane] = (FIRST_SOLVER_BODY + min_u32(first + lane, end - 1)) * (uint32_t)sizeof(SolverBody);
    KEEP_IN_MEMORY(*lanes);
}

// There are too few registers to keep the records of several columns, so each is found afresh where it is used.
#define BODY_RECORDS(column, lanes) fresh_records_at((column), sizeof *(column), (lanes)->ids)
#define SOLVER_RECORDS(array, lanes) fresh_records_at((array), 1, (lanes)->offsets)

ALWAYS_INLINE WideMat3 principal_axes(WideQuat rotation, const Records *dynamics)
{
    return wide_quat_to_matrix(wide_quat_mul(rotation, LOAD_QUAT(dynamics, BodyDynamics, inertia_axes)));
}
