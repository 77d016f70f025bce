#include "physics/constraints/six_axis/records.h"

static void slacken(JointRecords records)
{
    SixAxisCore *core = records.core;
    SixAxisRig *rig = records.rig;
    core->force = rig->torque = vec_splat(0);
    for (int axis = 0; axis < JOINT_AXES; axis++)
        rig->axes[axis].force = 0;
}

static void forget_forces(JointRecords records)
{
    SixAxisCore *core = records.core;
    SixAxisRig *rig = records.rig;
    core->mean_force = rig->mean_torque = vec_splat(0);
    for (int axis = 0; axis < JOINT_AXES; axis++)
        rig->gives[axis] = 0;
    slacken(records);
}

// A motor that asks for no speed and no position is only friction.
static bool is_powered(JointView joint)
{
    const SixAxisRig *rig = joint.rig;
    if (joint.joint->kernel == KERNEL_BALL)
        return false;
    for (uint32_t left = rig->sets.driven; left; left &= left - 1)
        if (rig->axes[lowest_bit(left)].stiffness > 0 || rig->axes[lowest_bit(left)].velocity != 0)
            return true;
    return rig->sets.soft;
}

static float stiffest_spring(JointView joint, float inverse_mass, float inverse_inertia)
{
    const SixAxisRig *rig = joint.rig;
    float most = 0;
    for (uint32_t left = rig->sets.driven | rig->sets.soft; left; left &= left - 1) {
        const uint32_t index = lowest_bit(left);
        const float scale = index < AXIS_ANGULAR ? inverse_mass : inverse_inertia;
        const JointAxis *axis = &rig->axes[index];
        most = max_float(axis->stiffness * (rig->sets.by_mass >> index & 1 ? 1 : scale) + axis->limit_stiffness * scale,
                         most);
    }
    return most;
}

static bool agrees(JointView joint, JointView derived, bool in_graph)
{
    const SixAxisCore *core = joint.core, *due = derived.core;
    const SixAxisRig *rig = joint.rig, *due_rig = derived.rig;
    if (rig->axle != due_rig->axle || rig->posed != due_rig->posed ||
        memcmp(&rig->sets, &due_rig->sets, sizeof rig->sets) != 0)
        return false;
    if (!in_graph)
        return (core->flags | JOINT_FLIPPED) == (due->flags | JOINT_FLIPPED);
    return core->flags == due->flags && core->sides[0].body == due->sides[0].body &&
           core->sides[1].body == due->sides[1].body;
}

// The gap between the anchors.
static void draw(JointView joint, const Transform frames[2], const Pen *pen)
{
    (void)joint;
    pen_line(pen, frames[0].position, frames[1].position);
}

const ConstraintType six_axis_type = {
    .name = "six-axis",
    .definition = &six_axis_layout,
    .core = &six_axis_core_layout,
    .rig = &six_axis_rig_layout,
    .set_defaults = six_axis_set_defaults,
    .check = six_axis_check,
    .derive = six_axis_derive,
    .forget_forces = forget_forces,
    .slacken = slacken,
    .is_powered = is_powered,
    .stiffest_spring = stiffest_spring,
    .agrees = agrees,
    .measure = six_axis_measure,
    .draw = draw,
    .resume = six_axis_resume,
};
