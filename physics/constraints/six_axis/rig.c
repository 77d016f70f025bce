// Works out what the solver reads of a joint from what the caller asked for, and picks the leanest kernel that serves.
#include "physics/base/trig.h"
#include "physics/constraints/joint_frames.h"
#include "physics/constraints/six_axis/records.h"

#include <string.h>

static const JointLimit free_limit = {-HUGE_FLOAT, HUGE_FLOAT, 0, 0, false};

static bool is_free(const JointLimit *limit)
{
    return limit->min <= -FAR && limit->max >= FAR;
}

// A length or an angle has no direction at zero, so a coupled limit of zero becomes a limit on each of its axes.
static void uncouple(JointLimit *coupled, JointLimit each[3], uint32_t axes)
{
    for (int i = 0; i < 3; i++)
        if (axes >> i & 1 && coupled->soft && !is_free(&each[i]))
            return;
    for (int i = 0; i < 3; i++)
        if (axes >> i & 1)
            each[i] = (JointLimit){0, 0, coupled->stiffness, coupled->damping, coupled->soft};
    *coupled = free_limit;
}

// An angle wraps round, so a range with one end gets its other at half a turn, and a range of a whole turn is none.
static void close_range(JointLimit *limit)
{
    const float min = limit->min > -FAR ? limit->min : min_float(-PI, limit->max),
                max = limit->max < FAR ? limit->max : max_float(PI, limit->min);
    *limit = max - min >= 2 * PI ? free_limit : (JointLimit){min, max, limit->stiffness, limit->damping, limit->soft};
}

static void simplify_limits(const SixAxis *spec, JointLimit limits[JOINT_AXES])
{
    memcpy(limits, spec->limits, sizeof spec->limits);
    JointLimit *distance = &limits[AXIS_DISTANCE], *swing = &limits[AXIS_SWING];
    if (distance->max == 0)
        uncouple(distance, &limits[AXIS_LINEAR], spec->distance_axes);
    // A soft cone stays whole: the twists about its two axes mean nothing once the third has made half a turn.
    if (swing->max == 0 && (!swing->soft || spec->swing_axes == 7))
        uncouple(swing, &limits[AXIS_ANGULAR], spec->swing_axes);
    distance->min = distance->min > 0 ? distance->min : -HUGE_FLOAT;
    swing->min = swing->min > 0 ? swing->min : -HUGE_FLOAT;
    swing->max = swing->max * min_float(spec->swing_ratio, 1) < PI ? swing->max : HUGE_FLOAT;
    for (int i = 0; i < 3; i++)
        close_range(&limits[AXIS_ANGULAR + i]);
}

static void set_limit(SixAxisRig *rig, uint32_t index, const JointLimit *limit)
{
    JointAxis *axis = &rig->axes[index];
    const uint32_t bit = 1U << index;
    *axis = (JointAxis){
        .low = clamp_float(limit->min, -FAR, FAR), .high = clamp_float(limit->max, -FAR, FAR), .force = axis->force};
    if (is_free(limit)) {
        rig->sets.endless |= bit & ANGULAR_AXES;
        return;
    }
    axis->middle = bit & ANGULAR_AXES ? 0.5f * (axis->low + axis->high) : 0;
    if (limit->soft) {
        rig->sets.soft |= bit;
        axis->limit_stiffness = min_float(limit->stiffness, STRONG);
        axis->limit_damping = min_float(limit->damping, STRONG);
    } else if (limit->min < limit->max || index == AXIS_SWING) {
        rig->sets.hard |= bit;
    } else {
        rig->sets.locked |= bit;
        const SinCos half = sin_cos(0.5f * axis->middle);
        axis->low = bit & ANGULAR_AXES ? half.cos : axis->low;
        axis->high = bit & ANGULAR_AXES ? half.sin : axis->high;
    }
}

static void set_motor(SixAxisRig *rig, uint32_t index, const JointMotor *motor, float friction)
{
    const uint32_t bit = 1U << index;
    if (rig->sets.locked & bit)
        return;
    JointAxis *axis = &rig->axes[index];
    axis->friction = friction_with(motor, friction);
    rig->sets.rubbing |= axis->friction > 0 ? bit : 0;
    if (!motor_drives(motor))
        return;
    rig->sets.driven |= bit;
    rig->sets.by_mass |= motor->mode == MOTOR_ACCELERATION ? bit : 0;
    axis->position = motor->position;
    axis->velocity = motor->damping > 0 ? motor->velocity : 0;
    axis->stiffness = min_float(motor->stiffness, STRONG);
    axis->damping = min_float(motor->damping, STRONG);
    axis->max_force = min_float(motor->max_force, STRONG);
}

// The axis that a cone is around.
static uint32_t cone_axis(const SixAxis *spec)
{
    return spec->swing_axes == 7 ? 0 : lowest_bit(~spec->swing_axes);
}

// The twists about two axes lose their meaning as the third goes round. So where just one axis is free, it is an axle,
// and the other two angles are its tilt.
static uint32_t find_axle(const SixAxis *spec, const JointLimit limits[JOINT_AXES])
{
    uint32_t free_axes = 0;
    for (int i = 0; i < 3; i++)
        free_axes |= (uint32_t)is_free(&limits[AXIS_ANGULAR + i]) << i;
    if (!free_axes || free_axes & (free_axes - 1))
        return NONE;
    const uint32_t axle = lowest_bit(free_axes);
    return is_free(&limits[AXIS_SWING]) || spec->swing_axes == 7 || cone_axis(spec) == axle ? axle : NONE;
}

uint32_t six_axis_first_axis(const SixAxis *spec, const SixAxisRig *rig)
{
    return rig->axle != NONE ? rig->axle : cone_axis(spec);
}

// A plain hinge has no tilt, however that is measured, and the twists are the cheaper.
static uint32_t tilted_axes(const SixAxisRig *rig)
{
    const uint32_t across = 6 << AXIS_ANGULAR;
    const JointAxis *angular = &rig->axes[AXIS_ANGULAR];
    const bool hinge = (rig->sets.locked & across) == across && angular[1].middle == 0 && angular[2].middle == 0;
    return rig->axle == NONE || hinge ? 0 : across;
}

// A kernel clears the force of an idle axis only if another lane uses that axis. Left here, the force would come back
// with the axis's next limit or motor, or not, by the width of the lanes.
static void clear_idle_forces(SixAxisRig *rig)
{
    const uint32_t yielding = rig->sets.hard | rig->sets.soft | rig->sets.driven | rig->sets.rubbing;
    for (uint32_t axis = 0; axis < JOINT_AXES; axis++)
        if (!(yielding >> axis & 1))
            rig->axes[axis].force = 0;
}

static void set_axes(SixAxisRig *rig, const SixAxis *spec)
{
    JointLimit limits[JOINT_AXES];
    simplify_limits(spec, limits);
    rig->axle = find_axle(spec, limits);
    const uint32_t first = six_axis_first_axis(spec, rig);
    float counts[3];
    rig->sets = (AxisSets){0};
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t given = (first + i) % 3;
        set_limit(rig, AXIS_LINEAR + i, &limits[AXIS_LINEAR + given]);
        set_limit(rig, AXIS_ANGULAR + i, &limits[AXIS_ANGULAR + given]);
        set_motor(rig, AXIS_LINEAR + i, &spec->linear_motors[given], spec->linear_friction[given]);
        set_motor(rig, AXIS_ANGULAR + i, &spec->angular_motors[given], spec->angular_friction[given]);
        counts[i] = (float)(spec->distance_axes >> given & 1);
    }
    const bool pinned = (rig->sets.locked & LINEAR_AXES) == LINEAR_AXES;
    set_limit(rig, AXIS_DISTANCE, pinned ? &free_limit : &limits[AXIS_DISTANCE]);
    set_limit(rig, AXIS_SWING, &limits[AXIS_SWING]);

    const float stretch = 1 / spec->swing_ratio;
    rig->distance_weights = (Vec3){counts[0], counts[1], counts[2]};
    rig->swing_weights = spec->swing_axes == 7 ? vec_splat(1)
                         : first == 1          ? (Vec3){0, stretch, 1}
                                               : (Vec3){0, 1, stretch};
    clear_idle_forces(rig);
    rig->unused_0 = rig->unused_1 = rig->unused_2 = 0;
    rig->sets.tilted = tilted_axes(rig);
    for (int axis = 0; axis < JOINT_AXES; axis++)
        rig->gives[axis] = rig->sets.rubbing >> axis & 1 ? rig->gives[axis] : 0;
    six_axis_aim_motors(spec, rig);
}

static uint32_t kernel_for(const JointSpec *spec, const AxisSets *sets)
{
    if ((sets->locked & LINEAR_AXES) != LINEAR_AXES)
        return KERNEL_GENERAL;
    const uint32_t used = sets->locked | sets->hard | sets->soft | sets->driven | sets->rubbing;
    return used == LINEAR_AXES && !joint_is_breakable(spec) ? KERNEL_BALL : KERNEL_SOCKET;
}

static uint32_t flags_for(const Bodies *bodies, const Joint *joint, const SixAxisRig *rig)
{
    uint32_t flags = joint_is_flipped(bodies, joint) ? JOINT_FLIPPED : 0;
    flags |= joint_is_breakable(&joint->spec) ? JOINT_BREAKABLE : 0;
    flags |= (rig->sets.locked & ANGULAR_AXES) == ANGULAR_AXES ? JOINT_WELDED : 0;
    for (int axis = 0; axis < JOINT_AXES; axis++)
        flags |= rig->axes[axis].velocity != 0 ? JOINT_RUNNING : 0;
    return flags;
}

// The frame with the rig's names for its axes. The point kernels hold two anchors together, so A's takes up the offset.
static JointFrame rig_frame(const Joint *joint, const SixAxisRig *rig, int side)
{
    static const Quat renamings[3] = {{{0, 0, 0}, 1}, {{0.5f, 0.5f, 0.5f}, 0.5f}, {{-0.5f, -0.5f, -0.5f}, 0.5f}};
    JointFrame frame = joint->spec.frames[side];
    frame.rotation = quat_mul(frame.rotation, renamings[six_axis_first_axis(six_axis_of(&joint->spec), rig)]);
    const JointAxis *linear = &rig->axes[AXIS_LINEAR];
    if (side == 0 && joint->kernel != KERNEL_GENERAL)
        frame.position = position_add(frame.position,
                                      quat_rotate(frame.rotation, (Vec3){linear[0].low, linear[1].low, linear[2].low}));
    return frame;
}

void six_axis_derive(const Bodies *bodies, JointRecords records)
{
    Joint *joint = records.joint;
    SixAxisCore *core = records.core;
    SixAxisRig *rig = records.rig;
    set_axes(rig, six_axis_of(&joint->spec));
    joint->kernel = kernel_for(&joint->spec, &rig->sets);
    core->flags = flags_for(bodies, joint, rig);

    float width = 1;
    for (int side = 0; side < 2; side++) {
        const uint32_t body = joint->bodies[side];
        const int end = core->flags & JOINT_FLIPPED ? 1 - side : side;
        JointFrame frame = rig_frame(joint, rig, side);
        if (body == NONE || bodies->nodes[body].type == BODY_STATIC) {
            frame = frame_in_world(bodies, body, frame);
            joint->ground = frame.position;
            core->sides[end].arm = vec_splat(0);
            core->sides[end].body = NONE;
        } else {
            core->sides[end].arm = vec_sub(position_round(frame.position), bodies->poses[body].local_center);
            core->sides[end].body = body;
            width = min_float(width, 2 * bodies->motions[body].radius);
        }
        rig->rotations[end] = frame.rotation;
    }
    core->strictness = 1 / sqrtf(width);
}
