// Joints that hold two points together and nothing more: those of chains and nets.
#include "physics/constraints/six_axis/wide/ends.h"

static JointEnds *bundle_at(const BundleRange *range, uint32_t index)
{
    return (JointEnds *)(void *)range->bucket->bundles + index;
}

ALWAYS_INLINE void set_point_impulse(JointEnds *ends, Wide3 arm_a, Wide3 arm_b, Wide3 impulse)
{
    set_impulse(ends, impulse, wide3_cross(arm_a, impulse), wide3_cross(arm_b, impulse));
}

static void warm_bundle(const BundleRange *range, uint32_t index)
{
    warm_ends(range, index, bundle_at(range, index));
}

static void start(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        JointEnds *ends = bundle_at(range, index);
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

// A bundle between the parts of a sweep.
typedef struct Visit {
    RowPair rows; // without the joint's impulse
    Stance stance;
    Wide3 error; // the anchors' speed, less the speed that would close them
    WideSym3 response;
} Visit;

ALWAYS_INLINE void measure(const BundleRange *range, uint32_t index, Visit *visit, float h)
{
    const JointEnds *ends = bundle_at(range, index);
    RowPair rows = load_rows(range, index);
    visit->stance = stance_of(ends, &rows);
    visit->error = wide3_add_scaled(drift_of(&visit->stance, &rows, h), visit->stance.gap, ends->rate);
    take_impulse_back(ends, &rows);
    visit->rows.a.velocity = rows.a.velocity;
    visit->rows.b.velocity = rows.b.velocity;
    visit->rows.a.travel.angular = rows.a.travel.angular;
    visit->rows.b.travel.angular = rows.b.travel.angular;
}

ALWAYS_INLINE void weigh(const JointEnds *ends, Visit *visit)
{
    const Wide3 speed = relative_at(&visit->stance, &visit->rows.a.velocity, &visit->rows.b.velocity).linear;
    visit->error = wide3_add(visit->error, speed);
    visit->response = response_of(ends, &visit->stance).linear;
}

ALWAYS_INLINE void resolve(JointEnds *ends, const Visit *visit)
{
    const Factors factors = factorize(&visit->response, ends->regular);
    ends->impulse = wide3_sub(wide3_scale(ends->impulse, -ends->leak), solve_factored(&factors, visit->error));
    ends->impulse_sum = wide3_add(ends->impulse_sum, ends->impulse);
}

ALWAYS_INLINE void respond(const BundleRange *range, uint32_t index, const Visit *visit)
{
    JointEnds *ends = bundle_at(range, index);
    RowPair rows = {{visit->rows.a.velocity, {.angular = visit->rows.a.travel.angular}},
                    {visit->rows.b.velocity, {.angular = visit->rows.b.travel.angular}}};
    set_point_impulse(ends, visit->stance.arm_a, visit->stance.arm_b, ends->impulse);
    give_impulse(ends, &rows);
    store_ends(range, index, ends, &rows);
}

static void solve(const BundleRange *shared_range)
{
    const BundleRange range = *shared_range;
    const float h = range.batch->substep.h;
    for (uint32_t first = range.begin; first < range.end; first += SWEEP_GROUP) {
        const uint32_t count = min_u32(range.end - first, SWEEP_GROUP);
        Visit visits[SWEEP_GROUP];
        for (uint32_t i = 0; i < count; i++)
            measure(&range, first + i, &visits[i], h);
        for (uint32_t i = 0; i < count; i++) {
            prefetch_bytes(bundle_at(&range, first + i + SWEEP_GROUP), sizeof(JointEnds));
            weigh(bundle_at(&range, first + i), &visits[i]);
        }
        for (uint32_t i = 0; i < count; i++)
            resolve(bundle_at(&range, first + i), &visits[i]);
        for (uint32_t i = 0; i < count; i++)
            respond(&range, first + i, &visits[i]);
    }
}

static void finish(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        PER_ISA(close_joint_ends)(range, index, bundle_at(range, index));
}

const LinkKernel PER_ISA(ball_kernel) = {
    sizeof(JointEnds),
    {[PASS_START] = start, [PASS_WARM] = warm, [PASS_SOLVE] = solve, [PASS_FINISH] = finish},
};
