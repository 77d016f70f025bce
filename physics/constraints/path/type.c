#include "physics/constraints/path/path.h"

#include <float.h>

#define LINES_PER_SEGMENT 8

// clang-format off
static const Field definition_fields[] = {
    LASTING("closed", PathJoint, closed),
    LASTING("turning", PathJoint, turning),
    LASTING_RECORDS("motor", PathJoint, motor, motor_layout),
    LASTING("friction", PathJoint, friction),
};
static const Layout definition_layout = LAYOUT(definition_fields, PathJoint);

static const Field core_fields[] = {
    CACHE(PathTrack, place.segment),
    CACHE(PathTrack, place.share),
    CACHE(PathTrack, anchor),
    CACHE(PathTrack, found),
};
static const Layout core_layout = LAYOUT(core_fields, PathTrack);
// clang-format on

static bool check(const JointSpec *spec, Fault *fault)
{
    const PathJoint *path = path_of(spec);
    if (spec->knot_count < 2)
        return fault_set(fault, FAULT_INVALID, "it has no path");
    if (path->turning > TURN_NEVER)
        return fault_set(fault, FAULT_OUT_OF_RANGE, "turning is no cairn_path_turning");
    return motor_is_sound(fault, "motor", &path->motor) &&
           is_in_range(fault, "friction", NULL, path->friction, 0, FLT_MAX);
}

static void derive(const Bodies *bodies, JointRecords records)
{
    (void)bodies;
    records.joint->kernel = FIRST_PATH_KERNEL;
}

static bool is_powered(JointView joint)
{
    return motor_drives(&path_of(&joint.joint->spec)->motor);
}

static float stiffest_spring(JointView joint, float inverse_mass, float inverse_inertia)
{
    (void)inverse_inertia;
    const JointMotor *motor = &path_of(&joint.joint->spec)->motor;
    return min_float(motor->stiffness, STRONG) * (motor->mode == MOTOR_ACCELERATION ? 1 : inverse_mass);
}

static bool agrees(JointView joint, JointView derived, bool in_graph)
{
    (void)derived, (void)in_graph;
    return ((const PathTrack *)joint.core)->place.segment < joint.joint->spec.knot_count - 1 &&
           !((const RowForces *)joint.rig)->spent;
}

static JointState measure(JointView joint, const JointFrame frames[2])
{
    const Spline spline = spline_of(joint.joint, joint.knots);
    const RowForces *forces = joint.rig;
    const Vec3 anchor = quat_unrotate(frames[0].rotation, position_sub(frames[1].position, frames[0].position));
    const SplinePlace place = path_locate(&spline, joint.core, anchor);
    return (JointState){.offset = {spline_distance(&spline, place), 0, 0},
                        .force = forces->mean_force,
                        .torque = forces->mean_torque,
                        .gap = vec_length(vec_sub(anchor, spline_point(&spline, place).position))};
}

static void draw(JointView joint, const Transform frames[2], const Pen *pen)
{
    const Spline spline = spline_of(joint.joint, joint.knots);
    Vec3 from = transform_point(frames[0], spline.knots->position);
    for (uint32_t segment = 0; segment < spline.segments; segment++)
        for (int i = 1; i <= LINES_PER_SEGMENT; i++) {
            const SplinePlace place = {segment, (float)i / LINES_PER_SEGMENT};
            const Vec3 to = transform_point(frames[0], spline_point(&spline, place).position);
            pen_line(pen, from, to);
            from = to;
        }
}

const ConstraintType path_type = {
    .name = "path",
    .definition = &definition_layout,
    .core = &core_layout,
    .rig = &row_forces_layout,
    .check = check,
    .derive = derive,
    .forget_forces = rows_forget_forces,
    .slacken = rows_slacken,
    .is_powered = is_powered,
    .stiffest_spring = stiffest_spring,
    .agrees = agrees,
    .measure = measure,
    .draw = draw,
    .resume = rows_resume,
};
