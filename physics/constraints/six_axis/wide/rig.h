// The bundle of a joint with limits and motors, and how it is filled and stored. The file that includes this sets
// PINNED: true if the anchors are held together, which leaves only the angular axes.
#pragma once

#include "physics/constraints/laws/axis.h"
#include "physics/constraints/six_axis/wide/measures.h"
#include "physics/constraints/six_axis/wide/ties.h"
#include "physics/solver/wide/strength.h"

#define FIRST_AXIS (PINNED ? AXIS_ANGULAR : AXIS_LINEAR)
#define RIG_AXES (JOINT_AXES - FIRST_AXIS)

// Each has a bit per axis, for each lane and for the bundle as a whole.
typedef struct WideSet {
    WideInt lanes;
    uint32_t any;
} WideSet;

typedef struct RigBundle {
    JointEnds ends;
    WideQuat frame_a, frame_b; // of the constraint's ends, as the step began
    Mask flipped;
    Wide3 torque_sum, distance_weights, swing_weights;
    WideSet locked, hard, soft, driven, tilted, rubbing, posed;
    bool breakable; // in any lane
    WideInt by_mass, endless;
    Wide3 torque; // the angular impulse about B's anchor
    WideAxis axes[RIG_AXES];
    WideQuat target;
    Mask slipped; // in the last substep, against the friction of an angle
    JointLoad load;
    Strength strength;
} RigBundle;

static RigBundle *bundle_at(const BundleRange *range, uint32_t index)
{
    return (RigBundle *)(void *)range->bucket->bundles + index;
}

ALWAYS_INLINE Records rig_records(const BundleRange *range, uint32_t bundle)
{
    return records_at(joint_in_play(&range->batch->graph->joints, 0).rig, sizeof(SixAxisRig),
                      lanes_of(range->bucket->ids, bundle));
}

ALWAYS_INLINE SixAxisRig *rig_in(const Records *rigs, int lane)
{
    return (SixAxisRig *)(void *)rigs->at[lane];
}

ALWAYS_INLINE Mask has_axis(WideInt set, uint32_t axis)
{
    return wide_has_bits(set, 1 << axis);
}

// The axes that have a limit, a motor or friction but no lock, in any lane.
ALWAYS_INLINE uint32_t yielding_axes(const RigBundle *bundle)
{
    return bundle->hard.any | bundle->soft.any | bundle->driven.any | bundle->rubbing.any;
}

ALWAYS_INLINE Mask spent_lanes(const RigBundle *bundle)
{
    return bundle->breakable ? bundle->strength.spent : wide_splat_int(0);
}

ALWAYS_INLINE Records axis_records(const Records *rigs, uint32_t axis)
{
    Records axes;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        axes.at[lane] = rigs->at[lane] + offsetof(SixAxisRig, axes) + axis * sizeof(JointAxis);
    return axes;
}

ALWAYS_INLINE void set_wrench(RigBundle *bundle, const Stance *stance, Twist wrench)
{
    bundle->torque = wrench.angular;
    set_impulse(&bundle->ends, wrench.linear, wide3_add(wide3_cross(stance->arm_a, wrench.linear), wrench.angular),
                wide3_add(wide3_cross(stance->arm_b, wrench.linear), wrench.angular));
}

ALWAYS_INLINE WideSet set_of(WideInt bits)
{
    WideSet set = {bits, 0};
    for (int lane = 0; lane < LANES; lane++)
        set.any |= (uint32_t)LANE(set.lanes, lane);
    set.any &= ~0U << FIRST_AXIS;
    return set;
}

ALWAYS_INLINE WideAxis load_axis(const Records *axes, float h)
{
    return (WideAxis){.low = LOAD_FLOAT(axes, JointAxis, low),
                      .high = LOAD_FLOAT(axes, JointAxis, high),
                      .impulse = LOAD_FLOAT(axes, JointAxis, force) * h,
                      .middle = LOAD_FLOAT(axes, JointAxis, middle),
                      .limit_stiffness = LOAD_FLOAT(axes, JointAxis, limit_stiffness),
                      .limit_damping = LOAD_FLOAT(axes, JointAxis, limit_damping),
                      .position = LOAD_FLOAT(axes, JointAxis, position),
                      .velocity = LOAD_FLOAT(axes, JointAxis, velocity),
                      .stiffness = LOAD_FLOAT(axes, JointAxis, stiffness),
                      .damping = LOAD_FLOAT(axes, JointAxis, damping),
                      .most_impulse = LOAD_FLOAT(axes, JointAxis, max_force) * h,
                      .friction = LOAD_FLOAT(axes, JointAxis, friction) * h};
}

ALWAYS_INLINE void open_axes(RigBundle *bundle, const Records *rigs, float h)
{
    const WideInt locked = LOAD_BITS(rigs, SixAxisRig, sets.locked), hard = LOAD_BITS(rigs, SixAxisRig, sets.hard),
                  soft = LOAD_BITS(rigs, SixAxisRig, sets.soft), driven = LOAD_BITS(rigs, SixAxisRig, sets.driven),
                  tilted = LOAD_BITS(rigs, SixAxisRig, sets.tilted),
                  by_mass = LOAD_BITS(rigs, SixAxisRig, sets.by_mass),
                  endless = LOAD_BITS(rigs, SixAxisRig, sets.endless),
                  rubbing = LOAD_BITS(rigs, SixAxisRig, sets.rubbing);
    bundle->locked = set_of(locked);
    bundle->hard = set_of(hard);
    bundle->soft = set_of(soft);
    bundle->driven = set_of(driven);
    bundle->tilted = set_of(tilted);
    bundle->rubbing = set_of(rubbing);
    bundle->posed = set_of(bundle->driven.any ? LOAD_BITS(rigs, SixAxisRig, posed) : wide_splat_int(0));
    if (bundle->posed.any)
        bundle->target = LOAD_QUAT(rigs, SixAxisRig, target);
    bundle->by_mass = by_mass;
    bundle->endless = endless;
    for (uint32_t left = bundle->locked.any | yielding_axes(bundle); left; left &= left - 1) {
        const Records axes = axis_records(rigs, lowest_bit(left));
        bundle->axes[lowest_bit(left) - FIRST_AXIS] = load_axis(&axes, h);
    }
    for (uint32_t left = bundle->rubbing.any; left; left &= left - 1)
        for (int lane = 0; lane < LANES; lane++)
            LANE(bundle->axes[lowest_bit(left) - FIRST_AXIS].give, lane) = rig_in(rigs, lane)->gives[lowest_bit(left)];
}

static void open_strength(const BundleRange *range, uint32_t index, const Records *cores, const Records *rigs)
{
    RigBundle *bundle = bundle_at(range, index);
    const WideInt flags = LOAD_BITS(cores, SixAxisCore, flags);
    bundle->breakable = mask_lanes(wide_has_bits(flags, JOINT_BREAKABLE));
    if (!bundle->breakable)
        return;
    Wide force = wide_splat(0), torque = force;
    for (int lane = 0; lane < LANES; lane++) {
        const JointSpec *spec =
            &range->batch->graph->joints.slots.items[lanes_of(range->bucket->ids, index)[lane]].spec;
        LANE(force, lane) = spec->break_force;
        LANE(torque, lane) = spec->break_torque;
    }
    const Twist mean = {LOAD_VEC3(cores, SixAxisCore, mean_force), LOAD_VEC3(rigs, SixAxisRig, mean_torque)};
    bundle->strength = strength_of(range->batch, force, torque, mean, wide_has_bits(flags, JOINT_SPENT));
}

ALWAYS_INLINE void prefetch_rigs(const BundleRange *range, uint32_t bundle)
{
    if (bundle >= range->bucket->bundle_count)
        return;
    const Records rigs = rig_records(range, bundle);
    for (int lane = 0; lane < LANES; lane++) {
        prefetch_bytes(rigs.at[lane], offsetof(SixAxisRig, axes));
        prefetch_bytes(&rig_in(&rigs, lane)->axes[FIRST_AXIS], RIG_AXES * sizeof(JointAxis));
    }
}

static void open_rig(const BundleRange *range, uint32_t index)
{
    RigBundle *bundle = bundle_at(range, index);
    JointEnds *ends = &bundle->ends;
    const float h = range->batch->substep.h;
    prefetch_rigs(range, index + 1);
    const EndRotations rotations = PER_ISA(open_joint_ends)(range, index, ends);
    const Records cores = core_records(range, index), rigs = rig_records(range, index);
    bundle->frame_a = wide_quat_mul(rotations.a, LOAD_QUAT(&rigs, SixAxisRig, rotations[0]));
    bundle->frame_b = wide_quat_mul(rotations.b, LOAD_QUAT(&rigs, SixAxisRig, rotations[1]));
    bundle->flipped = wide_has_bits(LOAD_BITS(&cores, SixAxisCore, flags), JOINT_FLIPPED);
    bundle->torque_sum = wide3_splat(vec_splat(0));
    if (!PINNED)
        bundle->distance_weights = LOAD_VEC3(&rigs, SixAxisRig, distance_weights);
    bundle->swing_weights = LOAD_VEC3(&rigs, SixAxisRig, swing_weights);
    open_axes(bundle, &rigs, h);
    open_strength(range, index, &cores, &rigs);
    const WideInt tying = bundle->locked.lanes | bundle->soft.lanes | bundle->driven.lanes;
    PER_ISA(ease_crowding)(range, index, ends, wide_has_bits(tying, ANGULAR_AXES));

    if (!PINNED) { // its offset is that of B's anchor in A's axes
        ends->a.share = wide_keep(~bundle->flipped, wide_splat(1));
        ends->b.share = wide_keep(bundle->flipped, wide_splat(1));
    }
    const Stance stance = first_stance(ends);
    if (!PINNED) { // a rod turns by itself, and a slider with A
        const Mask slides = wide_has_bits(bundle->locked.lanes, LINEAR_AXES);
        ends->lever_a = wide_select(slides, wide3_length(stance.arm_a), ends->lever_a);
        ends->lever_b = wide_select(slides, wide3_length(stance.arm_b), ends->lever_b);
    }
    const Wide3 torque = LOAD_VEC3(&rigs, SixAxisRig, torque);
    set_wrench(bundle, &stance, (Twist){ends->impulse, wide3_scale(torque, wide_splat(h))});
    if (PINNED)
        PER_ISA(set_closing_rate)(&range->batch->substep, ends);
}

ALWAYS_INLINE void take_answer(const BundleRange *range, uint32_t index)
{
    RigBundle *bundle = bundle_at(range, index);
    JointEnds *ends = &bundle->ends;
    const Answer answer = read_answer(range, index, ends);
    const Twist *added = &answer.wrench;
    set_wrench(
        bundle, &answer.stance,
        (Twist){add_answer(ends, ends->impulse, added->linear), add_answer(ends, bundle->torque, added->angular)});
    ends->impulse_sum = add_answer(ends, ends->impulse_sum, added->linear);
    bundle->torque_sum = add_answer(ends, bundle->torque_sum, added->angular);
    if (!bundle->breakable)
        return;
    Twist *passed = &bundle->strength.passed;
    *passed =
        (Twist){add_answer(ends, passed->linear, added->linear), add_answer(ends, passed->angular, added->angular)};
    bundle->strength.spent |= answer.broken;
}

static void warm_bundle(const BundleRange *range, uint32_t index)
{
    if (bundle_at(range, index)->ends.awaits_answer)
        take_answer(range, index);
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
        const Wide3 mean = mean_over_step(range->batch, bundle->torque_sum, LOAD_VEC3(&rigs, SixAxisRig, mean_torque));
        STORE_VEC3_AND(&rigs, SixAxisRig, torque, wide3_as_force(bundle->torque, substep), unused_0, zero);
        STORE_VEC3_AND(&rigs, SixAxisRig, mean_torque, mean, unused_1, zero);
        for (uint32_t left = yielding_axes(bundle); left; left &= left - 1) {
            const uint32_t axis = lowest_bit(left);
            const Wide force = as_force(bundle->axes[axis - FIRST_AXIS].impulse, substep);
            for (int lane = 0; lane < LANES; lane++)
                rig_in(&rigs, lane)->axes[axis].force = LANE(force, lane);
            for (int lane = 0; bundle->rubbing.any >> axis & 1 && lane < LANES; lane++)
                rig_in(&rigs, lane)->gives[axis] = LANE(bundle->axes[axis - FIRST_AXIS].give, lane);
        }
        JointLoad load = bundle->load;
        load.stuck = wide_has_bits(bundle->rubbing.lanes, ANGULAR_AXES) & ~bundle->slipped;
        load.spent = spent_lanes(bundle);
        PER_ISA(close_joint_ends)(range, index, &bundle->ends, &load);
    }
}
