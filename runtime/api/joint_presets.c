// The named joints, as definitions of the one general joint.
#include "physics/constraints/joint_frames.h"
#include "runtime/api/joint_life.h"
#include "runtime/world/convert.h"

#define DRAG_FREQUENCY (2 * PI * 5) // rad/s, critically damped
#define DRAG_ACCELERATION 1000.0f   // m/s^2 at most, along each axis
#define DRAG_SPIN_DAMPING 10.0f     // 1/s, so that what hangs from the pointer comes to rest

cairn_joint_def cairn_joint_defaults(cairn_body a, cairn_body b)
{
    const cairn_limit unlimited = {.min = -CAIRN_UNLIMITED, .max = CAIRN_UNLIMITED};
    const cairn_motor off = {.max_force = CAIRN_UNLIMITED};
    return (cairn_joint_def){
        .body_a = a,
        .body_b = b,
        .frame_a.rotation.w = 1,
        .frame_b.rotation.w = 1,
        .linear = {unlimited, unlimited, unlimited},
        .angular = {unlimited, unlimited, unlimited},
        .distance = unlimited,
        .distance_axes = CAIRN_AXES_XYZ,
        .swing = unlimited,
        .swing_axes = CAIRN_AXES_YZ,
        .swing_ratio = 1,
        .linear_motor = {off, off, off},
        .angular_motor = {off, off, off},
        .break_force = CAIRN_UNLIMITED,
        .break_torque = CAIRN_UNLIMITED,
    };
}

// The shortest turn that takes X to the axis, or half a turn about Y.
static Quat turn_x_to(Vec3 axis)
{
    const float aside = square(axis.y) + square(axis.z);
    const float w = axis.x >= 0 ? 1 + axis.x : aside / (1 - axis.x); // the second form does not cancel
    return axis.x < 0 && aside < 1e-20f ? (Quat){{0, 1, 0}, 0} : quat_normalize((Quat){{0, -axis.z, axis.y}, w});
}

static cairn_pose local_pose(const cairn_world *world, cairn_body body, cairn_position point, Quat rotation)
{
    const JointFrame frame =
        frame_in_body(&world->simulation.bodies, body_or_world(body), (JointFrame){position_from_api(point), rotation});
    return frame_to_api(frame);
}

typedef struct Preset {
    cairn_body a, b;
    cairn_position pivot;
    cairn_vec3 axis;
    uint32_t linear_locks, angular_locks; // cairn_axes, or 0 for none
} Preset;

static cairn_status fill(const Call *call, Preset preset, cairn_joint_def *def)
{
    TRY(check_joined_bodies(call, preset.a, preset.b));
    TRY(check_position(call, "pivot", preset.pivot));
    TRY(check_direction(call, "axis", preset.axis));
    TRY(check_pointer(call, "the definition", def));
    const Quat rotation = turn_x_to(direction_from_api(preset.axis));
    *def = cairn_joint_defaults(preset.a, preset.b);
    def->frame_a = local_pose(call->world, preset.a, preset.pivot, rotation);
    def->frame_b = local_pose(call->world, preset.b, preset.pivot, rotation);
    for (int i = 0; i < 3; i++) {
        if (preset.linear_locks >> i & 1)
            def->linear[i].min = def->linear[i].max = 0;
        if (preset.angular_locks >> i & 1)
            def->angular[i].min = def->angular[i].max = 0;
    }
    return CAIRN_OK;
}

cairn_status cairn_joint_def_ball(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot,
                                  cairn_vec3 axis, cairn_joint_def *def)
{
    BEGIN_CALL(world);
    return fill(&call, (Preset){a, b, pivot, axis, CAIRN_AXES_XYZ, 0}, def);
}

cairn_status cairn_joint_def_hinge(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot,
                                   cairn_vec3 axis, cairn_joint_def *def)
{
    BEGIN_CALL(world);
    return fill(&call, (Preset){a, b, pivot, axis, CAIRN_AXES_XYZ, CAIRN_AXES_YZ}, def);
}

cairn_status cairn_joint_def_slider(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot,
                                    cairn_vec3 axis, cairn_joint_def *def)
{
    BEGIN_CALL(world);
    return fill(&call, (Preset){a, b, pivot, axis, CAIRN_AXES_YZ, CAIRN_AXES_XYZ}, def);
}

cairn_status cairn_joint_def_fixed(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot,
                                   cairn_joint_def *def)
{
    BEGIN_CALL(world);
    return fill(&call, (Preset){a, b, pivot, {1, 0, 0}, CAIRN_AXES_XYZ, CAIRN_AXES_XYZ}, def);
}

cairn_status cairn_joint_def_distance(const cairn_world *world, cairn_body a, cairn_body b, cairn_position on_a,
                                      cairn_position on_b, cairn_joint_def *def)
{
    BEGIN_CALL(world);
    TRY(check_position(&call, "on_a", on_a));
    TRY(check_position(&call, "on_b", on_b));
    TRY(fill(&call, (Preset){a, b, on_a, {1, 0, 0}, 0, 0}, def));
    def->frame_b = local_pose(world, b, on_b, QUAT_IDENTITY);
    def->distance.min = def->distance.max = vec_length(position_sub(position_from_api(on_b), position_from_api(on_a)));
    return CAIRN_OK;
}

cairn_status cairn_joint_def_drag(const cairn_world *world, cairn_body body, cairn_position point, cairn_joint_def *def)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_position(&call, "point", point));
    TRY(fill(&call, (Preset){{0, 0}, body, point, {1, 0, 0}, 0, 0}, def));
    const float mass = world->simulation.bodies.infos[body.index].mass;
    for (int i = 0; i < 3; i++) {
        def->linear_motor[i] = (cairn_motor){.mode = CAIRN_MOTOR_FORCE,
                                             .stiffness = mass * DRAG_FREQUENCY * DRAG_FREQUENCY,
                                             .damping = 2 * mass * DRAG_FREQUENCY,
                                             .max_force = mass * DRAG_ACCELERATION};
        def->angular_motor[i].mode = CAIRN_MOTOR_ACCELERATION;
        def->angular_motor[i].damping = DRAG_SPIN_DAMPING;
    }
    return CAIRN_OK;
}
