// Fills a bundle's ends from the joints' cores as a step begins, and writes them back as it ends.
#include "physics/constraints/six_axis/wide/ties.h"

ALWAYS_INLINE void prefetch_cores(const BundleRange *range, uint32_t bundle)
{
    const uint32_t ahead = bundle + (LANES < 8 ? 16 / LANES : 2);
    if (ahead >= range->end)
        return;
    const Records cores = core_records(range, ahead);
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        prefetch(cores.at[lane]);
}

ALWAYS_INLINE void open_end(JointEnd *end, const Batch *batch, const uint32_t *offsets, WideQuat rotation, Wide3 arm)
{
    end->arm = wide_quat_rotate(rotation, arm);
    end->lever = wide3_length(arm);
    end->inverse_mass = load_mass_by_axis(batch, offsets);
    end->inverse_inertia = load_mass(batch, offsets).inverse_inertia;
}

// The centres are subtracted in double, so a joint is as exact far from the origin as near it.
ALWAYS_INLINE EndRotations read_poses(const Batch *batch, const uint32_t *joints, Wide3 *centers)
{
    static const Quat unturned = {{0, 0, 0}, 1};
    Records rotations_a, rotations_b;
    for (int lane = 0; lane < LANES; lane++) {
        const JointView joint = joint_view(&batch->graph->joints, joints[lane]);
        const SixAxisCore *core = joint.core;
        const BodyPose *b = &batch->bodies->poses[core->sides[1].body],
                       *a = core->sides[0].body == NONE ? NULL : &batch->bodies->poses[core->sides[0].body];
        const Vec3 between = position_sub(b->center, *(a ? &a->center : &joint.joint->ground));
        LANE(centers->x, lane) = between.x;
        LANE(centers->y, lane) = between.y;
        LANE(centers->z, lane) = between.z;
        rotations_a.at[lane] = (char *)(a ? &a->rotation : &unturned);
        rotations_b.at[lane] = (char *)&b->rotation;
    }
    return (EndRotations){wide_quat_of(wide_load(&rotations_a, 0)), wide_quat_of(wide_load(&rotations_b, 0))};
}

EndRotations PER_ISA(open_joint_ends)(const BundleRange *range, uint32_t bundle, JointEnds *ends)
{
    const Batch *batch = range->batch;
    prefetch_cores(range, bundle);
    const Records cores = core_records(range, bundle);
    const EndRotations rotations = read_poses(batch, lanes_of(range->bucket->ids, bundle), &ends->centers);
    open_end(&ends->a, batch, lanes_of(range->bucket->offsets_a, bundle), rotations.a,
             LOAD_VEC3(&cores, SixAxisCore, sides[0].arm));
    open_end(&ends->b, batch, lanes_of(range->bucket->offsets_b, bundle), rotations.b,
             LOAD_VEC3(&cores, SixAxisCore, sides[1].arm));
    ends->impulse = wide3_scale(LOAD_VEC3(&cores, SixAxisCore, force), wide_splat(batch->substep.h));
    ends->impulse_sum = wide3_splat(vec_splat(0));
    ends->place = places_in_trees(range, bundle);
    ends->exact = wide_has_bits(ends->place, TIE_EXACT);
    ends->any_exact = mask_lanes(ends->exact) != 0;
    ends->awaits_answer = false;
    ends->regular = all_positive(wide3_add(ends->a.inverse_mass, ends->b.inverse_mass));

    // A wheel must be pushed at its hub, and a whirled weight at its pivot, or the gap would act as a brake.
    const Wide reach_a = wide3_dot(ends->a.arm, ends->a.arm), reach_b = wide3_dot(ends->b.arm, ends->b.arm);
    const Wide reach = reach_a + reach_b + 1e-4f, share = reach_b / reach;

    // Both are pushed at one point, unless a teleport has torn the joint open: on so long a lever they would spin up.
    const Wide3 gap = wide3_add(ends->centers, wide3_sub(ends->b.arm, ends->a.arm));
    const Wide spanned = reach / wide_max(wide3_dot(gap, gap), reach);
    ends->a.share = (1.0f - share) * spanned;
    ends->b.share = share * spanned;
    return rotations;
}

// What turning adds to the trace of the anchor's inverse mass.
ALWAYS_INLINE Wide turning_inverse_mass(const JointEnd *end)
{
    return trace_of(&end->inverse_inertia) * wide3_dot(end->arm, end->arm) -
           wide3_dot(end->arm, wide_sym_apply(&end->inverse_inertia, end->arm));
}

ALWAYS_INLINE Wide joints_beyond_two(const Batch *batch, const uint32_t *offsets)
{
    const Records masses = records_at(batch->masses, 1, offsets);
    const WideInt count = LOAD_BITS(&masses, SolverMass, flags) >> BODY_JOINTS_SHIFT & BODY_MOST_JOINTS;
    const float base = 8388608; // 2^23, whose last bit counts as 1
    return wide_from_bits(wide_bits(wide_splat(base)) | count) - (base + 2);
}

// The more joints, and the more rows in each, the less it takes to ring.
ALWAYS_INLINE Wide harmless_crowding(Wide more, Mask held)
{
    return wide_select(held, wide_splat(HARMLESS_HELD_CROWDING), wide_splat(HARMLESS_CROWDING)) /
           wide_max(more, wide_splat(2));
}

ALWAYS_INLINE void take_part(JointEnd *end, Wide parts)
{
    const WideSym3 i = end->inverse_inertia;
    end->part = 1.0f / parts;
    end->inverse_mass = wide3_scale(end->inverse_mass, parts);
    end->inverse_inertia =
        (WideSym3){i.xx * parts, i.yy * parts, i.zz * parts, i.xy * parts, i.xz * parts, i.yz * parts};
}

// Three joints on one body answer each other round a circle, one iteration late, and if that body gives way more easily
// than those that they hold, the ring grows. So each joint works on a part of it (mass splitting), and is softer,
// which damps. The strain then asks for the substeps that make up for both.
void PER_ISA(ease_crowding)(const BundleRange *range, uint32_t bundle, JointEnds *ends, Mask held)
{
    const Wide3 mass_a = ends->a.inverse_mass, mass_b = ends->b.inverse_mass;
    const Wide move_a = mass_a.x + mass_a.y + mass_a.z, move_b = mass_b.x + mass_b.y + mass_b.z;
    const Wide turn_a = turning_inverse_mass(&ends->a), turn_b = turning_inverse_mass(&ends->b), zero = wide_splat(0);
    const Wide more_a = joints_beyond_two(range->batch, lanes_of(range->bucket->offsets_a, bundle)),
               more_b = joints_beyond_two(range->batch, lanes_of(range->bucket->offsets_b, bundle));
    // A joint to something immovable has no second mass to ring with, and gets zero here.
    const Wide on_a = more_a * (move_a + turn_a) * wide_inverse_or_zero(move_b + wide_keep(~held, turn_b)),
               on_b = more_b * (move_b + turn_b) * wide_inverse_or_zero(move_a + wide_keep(~held, turn_a));
    const Wide excess_a = wide_keep(~ends->exact, wide_max(on_a - harmless_crowding(more_a, held), zero)),
               excess_b = wide_keep(~ends->exact, wide_max(on_b - harmless_crowding(more_b, held), zero));
    take_part(&ends->a, 1.0f + wide_min(PARTS_PER_CROWDING * excess_a, wide_max(more_a, zero)));
    take_part(&ends->b, 1.0f + wide_min(PARTS_PER_CROWDING * excess_b, wide_max(more_b, zero)));
    const Wide wanted = wide_min(SOFTNESS_PER_CROWDING * wide_max(excess_a, excess_b), wide_splat(MOST_JOINT_SOFTNESS));
    ends->softness = wide_keep(~ends->exact, wide_max(wanted, wide_splat(range->batch->substep.joint_softness)));
}

// The gap that the spring needs for the last impulse, per m/s that it gave.
ALWAYS_INLINE Wide compliance_of(const JointEnds *ends, const Substep *substep)
{
    return ends->softness / substep->joint_rate;
}

ALWAYS_INLINE Twist effect_at_start(const JointEnds *ends)
{
    return last_effect(ends, &(Stance){.arm_a = ends->a.arm, .arm_b = ends->b.arm});
}

// The squared frequency at which a unit force on the anchor rocks the body across its arm.
ALWAYS_INLINE Wide rocking(const JointEnd *end)
{
    return 0.5f * turning_inverse_mass(end) / wide_sqrt(wide3_dot(end->arm, end->arm) + 1e-12f);
}

// m/s. A joint that cannot close, as in a net that is too small for its frame, pulls harder in every substep, until it
// rocks its bodies faster than any substep could follow. At this speed a whole step takes it no further than that.
ALWAYS_INLINE Wide safe_closing_speed(const JointEnds *ends, const Substep *substep)
{
    const Wide3 moves = wide3_add(ends->a.inverse_mass, ends->b.inverse_mass);
    const Wide per_impulse = (rocking(&ends->a) + rocking(&ends->b)) * substep->h + 1e-12f;
    const Wide room = wide_max(1.0f - wide3_length(ends->impulse) * per_impulse, wide_splat(0));
    return room * wide_max(moves.x, wide_max(moves.y, moves.z)) / (per_impulse * (float)substep->count);
}

// A rise in substeps stiffens a spring that is stretched, and that would come back as energy. So of a gap that is wider
// than its force accounts for, a little is hidden, and closes only slowly.
void PER_ISA(set_closing_rate)(const Substep *substep, JointEnds *ends)
{
    const Wide gap = wide3_length(first_stance(ends).gap) + 1e-9f;
    const Wide accounted = wide3_length(effect_at_start(ends).linear) * SHOWN_OVERLAP * compliance_of(ends, substep);
    const Wide shown = wide_max(accounted + SMALL_JOINT_GAP, gap - MOST_HIDDEN_GAP) / gap;
    const Wide fastest = wide_min(safe_closing_speed(ends, substep), wide_splat(MOST_BIAS_SPEED));
    ends->rate = wide_min(substep->joint_rate * wide_clamp(shown, wide_splat(LEAST_SHOWN_GAP), wide_splat(1)),
                          wide_min(BIAS_RATE + BIAS_SPEED / gap, fastest / gap));
    ends->rate = wide_keep(~ends->exact, ends->rate);
}

ALWAYS_INLINE Wide stretch_of(const JointEnds *ends, const JointLoad *load, Wide strictness, Mask welded,
                              const Substep *substep)
{
    const Twist effect = effect_at_start(ends);
    const Wide bend = wide_select(welded, wide_splat(WELD_BEND_LENGTH), wide_splat(BEND_LENGTH));
    const Wide whole = wide_max(wide3_length(effect.linear) * strictness, bend * wide3_length(effect.angular));
    const Wide leniency =
        wide_select(wide_has_bits(ends->place, TIE_LOOSE) & ~welded, wide_splat(LOOSE_LENIENCY), wide_splat(1));
    const Wide opening = wide_select(ends->exact, wide_max(load->linear * strictness, bend * load->angular),
                                     whole * ends->softness / (leniency * substep->joint_softness));
    const Wide taut = wide3_length(ends->impulse) * (rocking(&ends->a) + rocking(&ends->b)) +
                      2.0f * load->swing * (ends->a.inverse_mass.x + ends->b.inverse_mass.x);
    return as_force(wide_max(opening, taut * (JOINT_STIFFNESS * JOINT_GAP / (TAUTNESS * TAUTNESS))), substep);
}

static void follow_up(const Batch *batch, uint32_t joint, uint32_t flags, float stretch, Tally *tally)
{
    if (flags & JOINT_RUNNING)
        tally->speed = HUGE_FLOAT;
    if (flags & JOINT_WELDED)
        tally->strain.buckle = max_float(stretch * (CONTACT_STIFFNESS / JOINT_STIFFNESS), tally->strain.buckle);
    if (flags & JOINT_SPENT && batch_ends_step(batch))
        SINK_ADD(batch->follow_ups->claim, batch->follow_ups->broken, &joint, 1);
}

void PER_ISA(close_joint_ends)(const BundleRange *range, uint32_t bundle, const JointEnds *ends, const JointLoad *load)
{
    const Batch *batch = range->batch;
    const Substep *substep = &batch->substep;
    prefetch_cores(range, bundle);
    const Records cores = core_records(range, bundle);
    const WideInt flags = LOAD_BITS(&cores, SixAxisCore, flags) | (load->spent & JOINT_SPENT);
    const Wide strictness = LOAD_FLOAT(&cores, SixAxisCore, strictness);
    const Wide3 mean = mean_over_step(batch, ends->impulse_sum, LOAD_VEC3(&cores, SixAxisCore, mean_force));
    STORE_VEC3_AND(&cores, SixAxisCore, force, wide3_as_force(ends->impulse, substep), flags, wide_from_bits(flags));
    STORE_VEC3_AND(&cores, SixAxisCore, mean_force, mean, strictness, strictness);

    const Wide stretch = stretch_of(ends, load, strictness, wide_has_bits(flags, JOINT_WELDED) | load->stuck, substep);
    const Wide bending = wide_keep(~ends->exact, stretch);
    const uint32_t *offsets = lanes_of(range->bucket->offsets_b, bundle),
                   *joints = lanes_of(range->bucket->ids, bundle);
    const int count = live_lanes(range->bucket, bundle);
    for (int lane = 0; lane < count; lane++) {
        Tally *tally = batch_tally(batch, offsets[lane] / sizeof(SolverBody), range->worker);
        tally->strain.stretch = max_float(LANE(stretch, lane), tally->strain.stretch);
        if (LANE(flags, lane) & ~JOINT_FLIPPED)
            follow_up(batch, joints[lane], (uint32_t)LANE(flags, lane), LANE(bending, lane), tally);
    }
}

Hold PER_ISA(hold_by_pin)(const Batch *batch, uint32_t id)
{
    const SixAxisCore *core = joint_view(&batch->graph->joints, id).core;
    return core->flags & JOINT_WELDED ? HOLD_WELD : HOLD_PIN;
}

const ConstraintKernel *const PER_ISA(six_axis_kernels)[] = {
    [KERNEL_BALL - FIRST_SIX_AXIS_KERNEL] = &PER_ISA(ball_kernel),
    [KERNEL_SOCKET - FIRST_SIX_AXIS_KERNEL] = &PER_ISA(socket_kernel),
    [KERNEL_GENERAL - FIRST_SIX_AXIS_KERNEL] = &PER_ISA(general_kernel),
};
