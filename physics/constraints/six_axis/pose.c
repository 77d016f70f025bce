// Aims the angular motors at a pose. The three twists lose their meaning far from the rest pose, so a joint that can go
// there is driven by the turn that is left to its target instead. One that limits them stays where they mean something.
#include "physics/base/trig.h"
#include "physics/constraints/six_axis/records.h"

enum { ACROSS_X = 6 << AXIS_ANGULAR };

static Vec3 in_rig_axes(Vec3 v, uint32_t first)
{
    return (Vec3){vec_at(v, (int)first), vec_at(v, (int)(first + 1) % 3), vec_at(v, (int)(first + 2) % 3)};
}

// The turn whose twists are the motors' positions.
static Quat turn_of_positions(const JointAxis angular[3])
{
    const SinCos x = sin_cos(0.5f * angular[0].position), y = sin_cos(0.5f * angular[1].position),
                 z = sin_cos(0.5f * angular[2].position);
    const double parts[4] = {(double)x.sin * y.cos * z.cos, (double)x.cos * y.sin * z.cos,
                             (double)x.cos * y.cos * z.sin, (double)x.cos * y.cos * z.cos};
    const double length = sqrt(parts[0] * parts[0] + parts[1] * parts[1] + parts[2] * parts[2] + parts[3] * parts[3]);
    if (length == 0) // two half turns
        return quat_normalize((Quat){{x.sin, y.sin, z.sin}, 0});
    return (Quat){{(float)(parts[0] / length), (float)(parts[1] / length), (float)(parts[2] / length)},
                  (float)(parts[3] / length)};
}

// The motors and a hard cone are solved apart, so a target beyond the cone would have them fight.
static Quat within_cone(const SixAxisRig *rig, Quat target)
{
    if (!(rig->sets.hard >> AXIS_SWING & 1))
        return target;
    const bool twists = rig->swing_weights.x == 0 && square(target.v.x) + square(target.w) > 1e-12f;
    const Quat twist = twists ? quat_normalize((Quat){{target.v.x, 0, 0}, target.w}) : QUAT_IDENTITY;
    const Vec3 swing = quat_to_turn(quat_mul(target, quat_conjugate(twist)));
    const float reach = vec_length(vec_mul(swing, rig->swing_weights)), most = rig->axes[AXIS_SWING].high;
    if (reach <= most)
        return target;
    const float angle = vec_length(swing);
    return quat_mul(quat_from_axis_angle(vec_scale(swing, 1 / angle), angle * most / reach), twist);
}

static void set_positions(SixAxisRig *rig, Vec3 angles)
{
    for (int i = 0; i < 3; i++) {
        JointAxis *axis = &rig->axes[AXIS_ANGULAR + i];
        const float angle = vec_at(angles, i);
        axis->position = angle - 2 * PI * floorf((angle - axis->middle) / (2 * PI) + 0.5f);
    }
}

void six_axis_aim_motors(const SixAxis *spec, SixAxisRig *rig)
{
    const JointAxis *angular = &rig->axes[AXIS_ANGULAR];
    const uint32_t free_motors = rig->sets.endless & rig->sets.driven;
    rig->target = QUAT_IDENTITY;
    rig->posed = 0;
    if (has_target_rotation(spec)) {
        const Quat given = spec->target_rotation;
        rig->target = within_cone(rig, (Quat){in_rig_axes(given.v, six_axis_first_axis(spec, rig)), given.w});
        rig->posed = (rig->sets.endless & ACROSS_X) == ACROSS_X ? free_motors : 0;
        set_positions(rig, six_axis_angles(rig->target, rig->axle == NONE ? NONE : 0));
    } else if (angular[0].stiffness > 0 && angular[1].stiffness > 0 && angular[2].stiffness > 0 &&
               free_motors == ANGULAR_AXES) {
        rig->target = within_cone(rig, turn_of_positions(angular));
        rig->posed = ANGULAR_AXES;
    }
}
