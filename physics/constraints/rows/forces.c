#include "physics/constraints/rows/rows.h"

// clang-format off
static const Field fields[] = {
    CACHE(RowForces, last.linear),
    CACHE(RowForces, last.angular),
    CACHE(RowForces, mean_force),
    CACHE(RowForces, mean_torque),
    CACHE(RowForces, axis_force),
    CACHE(RowForces, give),
    CACHE(RowForces, spent),
};
const Layout row_forces_layout = LAYOUT(fields, RowForces);
// clang-format on

void rows_forget_forces(JointRecords records)
{
    memset(records.core, 0, sizeof(JointCore));
    memset(records.rig, 0, sizeof(JointRig));
}

void rows_slacken(JointRecords records)
{
    RowForces *forces = records.rig;
    forces->last = (Dual){0};
    forces->axis_force = 0;
}

// The rows are solved exactly, so the first substep finds their forces again from those of the other constraints.
void rows_resume(JointRecords records, const JointFrame frames[2], Vec3 force, Vec3 torque)
{
    (void)frames;
    RowForces *forces = records.rig;
    forces->mean_force = force;
    forces->mean_torque = torque;
}
