// Joints that hold two points together and nothing more: those of chains and nets.
#include "physics/constraints/six_axis/wide/ties.h"

static JointEnds *bundle_at(const BundleRange *range, uint32_t index)
{
    return (JointEnds *)(void *)range->bucket->bundles + index;
}

ALWAYS_INLINE void set_point_impulse(JointEnds *ends, Wide3 arm_a, Wide3 arm_b, Wide3 impulse)
{
    set_impulse(ends, impulse, wide3_cross(arm_a, impulse), wide3_cross(arm_b, impulse));
}

static void take_answer(const BundleRange *range, uint32_t index)
{
    JointEnds *ends = bundle_at(range, index);
    const Answer answer = read_answer(range, index, ends);
    set_point_impulse(ends, answer.stance.arm_a, answer.stance.arm_b,
                      add_answer(ends, ends->impulse, answer.wrench.linear));
    ends->impulse_sum = add_answer(ends, ends->impulse_sum, answer.wrench.linear);
}

static void write_pin(const BundleRange *range, uint32_t index, const Stance *stance, Wide3 impulse, Wide3 target)
{
    const Records ties = tie_records(range, index);
    write_tie(&ties, bundle_at(range, index), stance, (Twist){.linear = impulse}, wide_splat_int(TIE_PIN));
    write_lock(&ties, 0, target, wide_splat(0));
}

static void warm_bundle(const BundleRange *range, uint32_t index)
{
    if (bundle_at(range, index)->awaits_answer)
        take_answer(range, index);
    warm_ends(range, index, bundle_at(range, index));
}

static void start(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        JointEnds *ends = bundle_at(range, index);
        if (range->batch->outgrows_cache)
            prefetch_bytes(ends + 1, sizeof *ends);
        PER_ISA(open_joint_ends)(range, index, ends);
        PER_ISA(ease_crowding)(range, index, ends, wide_splat_int(0));
        const Stance stance = first_stance(ends);
        set_point_impulse(ends, stance.arm_a, stance.arm_b, ends->impulse);
        PER_ISA(set_closing_rate)(&range->batch->substep, ends);
        warm_bundle(range, index);
    }
}

static void warm(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        warm_bundle(range, index);
}

// A bundle between the parts of an iteration.
typedef struct Visit {
    EndMotions motions;
    Stance stance;
    Wide3 drift;
    Wide3 error; // the anchors' speed, less the speed that would close them
    WideSym3 inverse_mass;
} Visit;

ALWAYS_INLINE void weigh(const JointEnds *ends, Visit *visit, float inverse_h)
{
    const Stance *stance = &visit->stance;
    visit->drift = drift_of(stance, &visit->motions, inverse_h);
    visit->error = wide3_add(wide3_add_scaled(visit->drift, stance->gap, ends->rate),
                             relative_at(stance, &visit->motions.velocity_a, &visit->motions.velocity_b).linear);
    visit->inverse_mass = inverse_mass_of(ends, stance).linear;
}

ALWAYS_INLINE void resolve(JointEnds *ends, const Visit *visit)
{
    const Factors factors = factorize(&visit->inverse_mass, ends->regular);
    ends->impulse = wide3_sub(wide3_scale(ends->impulse, -ends->softness), solve_factored(&factors, visit->error));
    ends->impulse_sum = wide3_add(ends->impulse_sum, ends->impulse);
}

ALWAYS_INLINE void respond(const BundleRange *range, uint32_t index, JointEnds *ends, const Visit *visit)
{
    set_point_impulse(ends, visit->stance.arm_a, visit->stance.arm_b, ends->impulse);
    write_motions(range, index, ends, &visit->motions);
    if (!ends->any_exact)
        return;
    ends->awaits_answer = true;
    write_pin(range, index, &visit->stance, ends->impulse, wide3_negate(visit->drift));
}

static void iterate(const BundleRange *shared_range)
{
    const BundleRange range = *shared_range;
    const float inverse_h = range.batch->substep.inverse_h;
    for (uint32_t first = range.begin; first < range.end; first += BUNDLE_GROUP) {
        const uint32_t count = min_u32(range.end - first, BUNDLE_GROUP);
        JointEnds *const group = bundle_at(&range, first);
        Visit visits[BUNDLE_GROUP];
        for (uint32_t i = 0; i < count; i++) {
            if (group[i].awaits_answer)
                take_answer(&range, first + i);
            read_motions(&range, first + i, &group[i], &visits[i].motions);
        }
        for (uint32_t i = 0; i < count; i++) {
            prefetch_bytes(&group[i + BUNDLE_GROUP], ITERATED_BYTES / 2);
            visits[i].stance = stance_in_visit(&group[i], &visits[i].motions);
        }
        for (uint32_t i = 0; i < count; i++) {
            prefetch_bytes((const char *)&group[i + BUNDLE_GROUP] + ITERATED_BYTES / 2, ITERATED_BYTES / 2);
            weigh(&group[i], &visits[i], inverse_h);
        }
        for (uint32_t i = 0; i < count; i++)
            resolve(&group[i], &visits[i]);
        for (uint32_t i = 0; i < count; i++)
            respond(&range, first + i, &group[i], &visits[i]);
    }
}

static void gauge(const BundleRange *range)
{
    for (uint32_t index = range->begin; range->bucket->has_ties && index < range->end; index++) {
        const JointEnds *ends = bundle_at(range, index);
        if (!any_in_tree(ends))
            continue;
        if (ends->awaits_answer)
            take_answer(range, index);
        const BodyPair bodies = load_bodies(range, index);
        const Stance stance = stance_of(ends, &bodies);
        const Wide3 closing = mended_pin(range->batch, ends, stance.gap);
        write_pin(range, index, &stance, closing, closing);
    }
}

static void finish(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        PER_ISA(close_joint_ends)(range, index, bundle_at(range, index), &(JointLoad){0});
}

const ConstraintKernel PER_ISA(ball_kernel) = {
    .bundle_bytes = sizeof(JointEnds),
    .passes = {[PASS_START] = start,
               [PASS_WARM] = warm,
               [PASS_ITERATE] = iterate,
               [PASS_GAUGE] = gauge,
               [PASS_FINISH] = finish},
    .hold = PER_ISA(hold_by_pin),
};
