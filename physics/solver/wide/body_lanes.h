// A run of a batch's bodies, one per lane. A short run repeats its last body.
#pragma once

#include "physics/solver/wide/solver_bodies.h"

typedef struct BodyLanes {
    uint32_t ids[LANES];
    uint32_t rows[LANES]; // in bytes
    int count;
} BodyLanes;

ALWAYS_INLINE BodyLanes body_lanes(const Batch *batch, uint32_t first, uint32_t end)
{
    BodyLanes lanes;
    lanes.count = (int)min_u32(end - first, LANES);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t index = min_u32(first + lane, end - 1);
        lanes.ids[lane] = batch->bodies[index];
        lanes.rows[lane] = (FIRST_BODY_ROW + index) * (uint32_t)sizeof(Row);
    }
    return lanes;
}

#define BODY_RECORDS(column, lanes) records_at((column), sizeof *(column), (lanes)->ids)

ALWAYS_INLINE WideMat3 principal_axes(WideQuat rotation, const Records *responses)
{
    return wide_quat_to_matrix(
        wide_quat_mul(rotation, wide_quat_of(wide_load(responses, offsetof(BodyResponse, inertia_axes)))));
}

ALWAYS_INLINE Wide3 wide3_limit(Wide3 v, Wide limit)
{
    return (Wide3){wide_clamp(v.x, -limit, limit), wide_clamp(v.y, -limit, limit), wide_clamp(v.z, -limit, limit)};
}
