// The bundle of a joint with limits and motors, and how it is filled and stored. The file that includes this sets
// PINNED: true if the anchors are held together, which leaves only the angular axes.
#pragma once

#include "physics/constraints/six_axis/wide/axis.h"

#define FIRST_AXIS (PINNED ? AXIS_ANGULAR : AXIS_LINEAR)
#define RIG_AXES (JOINT_AXES - FIRST_AXIS)

// Each has a bit per axis, for each lane and for the bundle as a whole.
typedef struct WideSet {
    WideInt lanes;
    uint32_t any;
} WideSet;

typedef struct RigBundle {
    JointEnds ends;
    WideQuat frame_a, frame_b; // of the link's ends, as the step began
    Mask flipped;
    Wide3 torque_sum, distance_weights, swing_weights;
    WideSet locked, walled, sprung, driven, tilted;
    WideInt by_mass, endless;
    Wide3 torque; // the angular impulse about B's anchor
    WideAxis axes[RIG_AXES];
} RigBundle;

static RigBundle *bundle_at(const BundleRange *range, uint32_t index)
{
    return (RigBundle *)(void *)range->bucket->bundles + index;
}

ALWAYS_INLINE Records rig_records(const BundleRange *range, uint32_t bundle)
{
    return records_at(range->batch->space->joint_rigs.items, sizeof(JointRig), lanes_of(range->bucket->links, bundle));
}

ALWAYS_INLINE Mask has_axis(WideInt set, uint32_t axis)
{
    return wide_has_bits(set, 1 << axis);
}

// The axes that have a limit or a motor but no lock, in any lane.
ALWAYS_INLINE uint32_t yielding_axes(const RigBundle *bundle)
{
    return bundle->walled.any | bundle->sprung.any | bundle->driven.any;
}

ALWAYS_INLINE size_t axis_offset(uint32_t axis)
{
    return offsetof(JointRig, axes) + axis * sizeof(JointAxis);
}

ALWAYS_INLINE void set_wrench(RigBundle *bundle, const Stance *stance, Twist wrench)
{
    bundle->torque = wrench.angular;
    set_impulse(&bundle->ends, wrench.linear, wide3_add(wide3_cross(stance->arm_a, wrench.linear), wrench.angular),
                wide3_add(wide3_cross(stance->arm_b, wrench.linear), wrench.angular));
}

ALWAYS_INLINE WideSet set_of(Wide bits)
{
    WideSet set = {wide_bits(bits), 0};
    for (int lane = 0; lane < LANES; lane++)
        set.any |= (uint32_t)LANE(set.lanes, lane);
    set.any &= ~0U << FIRST_AXIS;
    return set;
}

ALWAYS_INLINE void open_axes(RigBundle *bundle, const Records *rigs, float h)
{
    const Wide4 limits = wide_load(rigs, offsetof(JointRig, sets.locked)),
                modes = wide_load(rigs, offsetof(JointRig, sets.by_mass));
    bundle->locked = set_of(limits.x);
    bundle->walled = set_of(limits.y);
    bundle->sprung = set_of(limits.z);
    bundle->driven = set_of(limits.w);
    bundle->tilted = set_of(modes.z);
    bundle->by_mass = wide_bits(modes.x);
    bundle->endless = wide_bits(modes.y);
    for (uint32_t left = bundle->locked.any | yielding_axes(bundle); left; left &= left - 1) {
        const uint32_t index = (uint32_t)__builtin_ctz(left);
        const Wide4 limit = wide_load(rigs, axis_offset(index) + offsetof(JointAxis, low)),
                    motor = wide_load(rigs, axis_offset(index) + offsetof(JointAxis, position)),
                    rest = wide_load(rigs, axis_offset(index) + offsetof(JointAxis, max_force));
        bundle->axes[index - FIRST_AXIS] = (WideAxis){limit.x, limit.y, rest.z * h, rest.y,  limit.z,   limit.w,
                                                      motor.x, motor.y, motor.z,    motor.w, rest.x * h};
    }
}

static void open_rig(const BundleRange *range, uint32_t index)
{
    RigBundle *bundle = bundle_at(range, index);
    JointEnds *ends = &bundle->ends;
    const float h = range->batch->substep.h;
    const EndRotations rotations = PER_ISA(open_joint_ends)(range, index, ends);
    const Records cores = core_records(range, index), rigs = rig_records(range, index);
    bundle->frame_a = wide_quat_mul(rotations.a, wide_quat_of(wide_load(&rigs, offsetof(JointRig, rotations[0]))));
    bundle->frame_b = wide_quat_mul(rotations.b, wide_quat_of(wide_load(&rigs, offsetof(JointRig, rotations[1]))));
    bundle->flipped = wide_has_bits(wide_bits(wide_load(&cores, offsetof(JointCore, force)).w), JOINT_FLIPPED);
    bundle->torque_sum = wide3_splat(vec_splat(0));
    if (!PINNED)
        bundle->distance_weights = wide3_of(wide_load(&rigs, offsetof(JointRig, distance_weights)));
    bundle->swing_weights = wide3_of(wide_load(&rigs, offsetof(JointRig, swing_weights)));
    open_axes(bundle, &rigs, h);
    PER_ISA(ease_crowding)(range, index, ends, wide_has_bits(bundle->locked.lanes, ANGULAR_AXES));

    if (!PINNED) { // its offset is that of B's anchor in A's axes
        ends->a.share = wide_keep(~bundle->flipped, wide_splat(1));
        ends->b.share = wide_keep(bundle->flipped, wide_splat(1));
    }
    const Stance stance = first_stance(ends);
    const Wide3 torque = wide3_of(wide_load(&rigs, offsetof(JointRig, torque)));
    set_wrench(bundle, &stance, (Twist){ends->impulse, wide3_scale(torque, wide_splat(h))});
    if (PINNED)
        PER_ISA(set_closing_rate)(&range->batch->substep, ends);
}

static void warm_bundle(const BundleRange *range, uint32_t index)
{
    warm_ends(range, index, &bundle_at(range, index)->ends);
}

static void start(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        open_rig(range, index);
        warm_bundle(range, index);
    }
}

static void warm(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        warm_bundle(range, index);
}

static void finish(const BundleRange *range)
{
    const Substep *substep = &range->batch->substep;
    const Wide zero = wide_splat(0);
    for (uint32_t index = range->begin; index < range->end; index++) {
        const RigBundle *bundle = bundle_at(range, index);
        const Records rigs = rig_records(range, index);
        const Wide3 mean = wide3_scale(bundle->torque_sum, wide_splat(1 / (float)substep->count));
        wide_store(&rigs, offsetof(JointRig, torque), wide4_of(wide3_as_force(bundle->torque, substep), zero));
        wide_store(&rigs, offsetof(JointRig, mean_torque), wide4_of(wide3_as_force(mean, substep), zero));
        for (uint32_t left = yielding_axes(bundle); left; left &= left - 1) {
            const int axis = __builtin_ctz(left);
            const Wide force = as_force(bundle->axes[axis - FIRST_AXIS].impulse, substep);
            for (int lane = 0; lane < LANES; lane++)
                ((JointRig *)(void *)rigs.at[lane])->axes[axis].force = LANE(force, lane);
        }
        PER_ISA(close_joint_ends)(range, index, &bundle->ends);
    }
}
