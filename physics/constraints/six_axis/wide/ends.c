// Fills a bundle's ends from the joints' cores as a step begins, and writes them back as it ends.
#include "physics/constraints/six_axis/wide/ties.h"

#define CORES_AHEAD 48 // joints

ALWAYS_INLINE void prefetch_cores(const BundleRange *range, uint32_t bundle)
{
    const uint32_t ahead = bundle + CORES_AHEAD / LANES;
    if (ahead >= range->bucket->bundle_count)
        return;
    const Records cores = core_records(range, ahead);
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        prefetch(cores.at[lane]);
}

// For the next bundle, whose cores have arrived by now. A batch of small islands has its bodies in the cache.
ALWAYS_INLINE void prefetch_bodies(const BundleRange *range, uint32_t bundle)
{
    if (LANES < 8 || bundle + 1 >= range->bucket->bundle_count || !range->batch->outgrows_cache)
        return;
    const Batch *batch = range->batch;
    const Records cores = core_records(range, bundle + 1),
                  masses_a = records_at(batch->masses, 1, lanes_of(range->bucket->offsets_a, bundle + 1)),
                  masses_b = records_at(batch->masses, 1, lanes_of(range->bucket->offsets_b, bundle + 1));
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const SixAxisCore *core = (const void *)cores.at[lane];
        prefetch(&batch->bodies->poses[core->sides[core->sides[0].body == NONE].body]);
        prefetch(&batch->bodies->poses[core->sides[1].body]);
        prefetch(masses_a.at[lane]);
        prefetch(masses_b.at[lane]);
    }
}

ALWAYS_INLINE void open_end(JointEnd *end, const Batch *batch, const uint32_t *offsets, WideQuat rotation, Wide3 arm)
{
    end->arm = wide_quat_rotate(rotation, arm);
    end->turn = wide3_scale(load_first_velocity(batch, offsets).angular, wide_splat(-batch->substep.h));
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
    prefetch_bodies(range, bundle);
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
    ends->lever_a = wide_sqrt(reach_a);
    ends->lever_b = wide_sqrt(reach_b);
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
    end->inverse_mass = wide3_scale(end->inverse_mass, parts);
    end->inverse_inertia =
        (WideSym3){i.xx * parts, i.yy * parts, i.zz * parts, i.xy * parts, i.xz * parts, i.yz * parts};
}

ALWAYS_INLINE Wide parts_for(Wide excess, Wide more)
{
    return 1.0f + wide_min(PARTS_PER_CROWDING * excess, PARTS_PER_JOINT * wide_max(more, wide_splat(0)));
}

// Three joints on one body answer each other round a circle, one iteration late, and if that body gives way more easily
// than those that they hold, the ring grows. So each joint works on a part of it (mass splitting), and is softer,
// which damps. It closes faster by as much, which keeps its stiffness; the strain asks for the substeps that make up
// for the splitting.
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
    const Wide parts_a = parts_for(excess_a, more_a), parts_b = parts_for(excess_b, more_b);
    const Wide wanted = wide_min(SOFTNESS_PER_CROWDING * wide_max(excess_a, excess_b), wide_splat(MOST_JOINT_SOFTNESS));
    ends->softness = wide_keep(~ends->exact, wide_max(wanted, wide_splat(range->batch->substep.joint_softness)));
    ends->rocking = 0.5f * (turn_a * parts_a / (ends->lever_a + 1e-6f) + turn_b * parts_b / (ends->lever_b + 1e-6f));
    ends->any_split = mask_lanes(wide_less(wide_splat(1), wide_max(parts_a, parts_b))) != 0;
    if (!ends->any_split)
        return;
    take_part(&ends->a, parts_a);
    take_part(&ends->b, parts_b);
    ends->part_a = 1.0f / parts_a;
    ends->part_b = 1.0f / parts_b;
}

ALWAYS_INLINE Twist effect_at_start(const JointEnds *ends)
{
    return last_effect(ends, &(Stance){.arm_a = ends->a.arm, .arm_b = ends->b.arm});
}

// m/s. A joint that cannot close, as in a net that is too small for its frame, pulls harder in every substep, until it
// rocks its bodies faster than any substep could follow. At this speed a whole step takes it no further than that.
ALWAYS_INLINE Wide safe_closing_speed(const JointEnds *ends, Wide lost, const Substep *substep)
{
    const Wide3 moves = wide3_add(ends->a.inverse_mass, ends->b.inverse_mass);
    const Wide per_impulse = ends->rocking * substep->h + 1e-12f;
    const Wide room = wide_max(1.0f - wide3_length(ends->impulse) * per_impulse, wide_splat(0));
    return room * (lost + wide_max(moves.x, wide_max(moves.y, moves.z)) / (per_impulse * (float)substep->count));
}

// A rise in substeps stiffens a spring that is stretched, and that would come back as energy. So of a gap that is wider
// than its force accounts for, a little is hidden, and closes only slowly.
void PER_ISA(set_closing_rate)(const Substep *substep, JointEnds *ends)
{
    const Wide gap = wide3_length(first_stance(ends).gap) + 1e-9f, inverse_gap = 1.0f / gap;
    const Wide effect = wide3_length(effect_at_start(ends).linear);
    const Wide accounted = effect * (SHOWN_OVERLAP * substep->h / JOINT_STIFFNESS);
    const Wide shown = wide_max(accounted + SMALL_JOINT_GAP, gap - MOST_HIDDEN_GAP) * inverse_gap;
    // m/s of closing that only make up for what a crowded joint's added softness loses, and so move nothing.
    const Wide lost = effect * wide_max(ends->softness - substep->joint_softness, wide_splat(0));
    const Wide fastest = wide_min(safe_closing_speed(ends, lost, substep),
                                  lost + wide_min(BIAS_SPEED + BIAS_RATE * gap, wide_splat(MOST_BIAS_SPEED)));
    ends->rate = wide_min(lock_rate(ends, substep) * wide_clamp(shown, wide_splat(LEAST_SHOWN_GAP), wide_splat(1)),
                          fastest * inverse_gap);
}

ALWAYS_INLINE Wide stretch_of(const JointEnds *ends, const JointLoad *load, Wide strictness, Mask welded,
                              const Substep *substep)
{
    const Twist effect = effect_at_start(ends);
    // A weld that others brace has nothing to multiply its angle.
    const Mask braced = ends->any_split ? wide_less(ends->part_a * ends->part_b, wide_splat(1)) : wide_splat_int(0);
    const Wide bend = wide_select(welded & ~braced, wide_splat(WELD_BEND_LENGTH), wide_splat(BEND_LENGTH));
    const Wide whole = wide_max(wide3_length(effect.linear) * strictness, bend * wide3_length(effect.angular));
    const Wide leniency =
        wide_select(wide_has_bits(ends->place, TIE_LOOSE) & ~welded, wide_splat(LOOSE_LENIENCY), wide_splat(1));
    const Wide opening =
        wide_select(ends->exact, wide_max(load->linear * strictness, bend * load->angular), whole / leniency);
    const Wide taut = wide3_length(ends->impulse) * ends->rocking +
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
        if (LANE(stretch, lane) > tally->strain.stretch) // seldom, so the lanes do not wait for each other
            tally->strain.stretch = LANE(stretch, lane);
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
