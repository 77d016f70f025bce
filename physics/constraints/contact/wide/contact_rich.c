// Patches with all the rest: restitution, static friction, rolling resistance, belts, locked axes and hard landings.
#include "physics/constraints/contact/wide/patch_finish.h"
#include "physics/constraints/contact/wide/patch_iteration.h"
#include "physics/constraints/contact/wide/patch_start.h"

typedef struct RichBundle {
    PatchBundle patch;
    AxisMasses axes;
    Wide belt[2];
    Wide rolling, roll_mass, roll[2];
    Wide approach[4]; // m/s at which each point will hit
    Wide total[4];    // impulse so far in the step
    Mask landing;
    Wide restitution;
} RichBundle;

static RichBundle *bundle_at(const BundleRange *range, uint32_t index)
{
    return (RichBundle *)(void *)range->bucket->bundles + index;
}

static void apply(const RichBundle *rich, Twist *a, Twist *b, const PatchTwist *impulse)
{
    apply_to_bodies(&rich->patch.frame, second_tangent(&rich->patch.frame), &rich->axes, a, b, impulse);
}

// A point lands faster than it starts the step, by what it gains over the gap. Without this a ball loses height.
// It gains for a step at most: the raised corner of a large block is near the floor, and yet is not falling.
static void prepare_approach(const BundleRange *range, uint32_t index, RichBundle *rich, const PatchTwist *speed)
{
    const Batch *batch = range->batch;
    const Wide3 kick = wide3_sub(load_kick(batch, lanes_of(range->bucket->offsets_a, index)),
                                 load_kick(batch, lanes_of(range->bucket->offsets_b, index)));
    const Wide pull = wide3_dot(kick, rich->patch.frame.normal) * batch->substep.inverse_h;
    const Records manifolds = manifold_records(range, index);
    Wide separations[4];
    Mask bounces = wide_splat_int(0);
    load_points(&manifolds, QUAD_START(Manifold, separations, 4), separations);
    EACH_POINT(i)
    {
        const Wide closing = -opening_at(&rich->patch, i, speed);
        const Wide fallen = wide_sqrt(wide_max(closing * closing + 2.0f * pull * separations[i], wide_splat(0)));
        const Wide landing = wide_min(fallen, closing + wide_abs(pull) * batch->rules->dt);
        rich->approach[i] =
            wide_keep(wide_positive(closing) & wide_less(separations[i], wide_splat(0.5f * ABSENT_POINT)), landing);
        bounces |= wide_less(wide_splat(batch->rules->bounce_speed), rich->approach[i]);
    }
    if (mask_lanes(bounces & wide_positive(rich->restitution)))
        batch_ask_for_pass(range, PASS_BOUNCE);
}

// Static friction and restitution depend on how the bodies moved as the step began.
static void prepare_by_speed(const BundleRange *range, uint32_t index, RichBundle *rich, Wide static_friction)
{
    PatchBundle *patch = &rich->patch;
    const Twist a = load_first_velocity(range->batch, lanes_of(range->bucket->offsets_a, index)),
                b = load_first_velocity(range->batch, lanes_of(range->bucket->offsets_b, index));
    const PatchTwist speed = relative_twist(&patch->frame, second_tangent(&patch->frame), &a, &b);
    const Wide slip_x = speed.linear.x - rich->belt[0], slip_y = speed.linear.y - rich->belt[1];
    const Mask sticks = wide_less(slip_x * slip_x + slip_y * slip_y, wide_splat(STICKING_SPEED * STICKING_SPEED));
    patch->friction = wide_select(sticks, static_friction, patch->friction);
    prepare_approach(range, index, rich, &speed);
}

static void prepare(const BundleRange *range, uint32_t index)
{
    const Batch *batch = range->batch;
    const uint32_t *offsets_a = lanes_of(range->bucket->offsets_a, index),
                   *offsets_b = lanes_of(range->bucket->offsets_b, index);
    RichBundle *rich = bundle_at(range, index);
    PatchBundle *patch = &rich->patch;
    rich->axes = (AxisMasses){load_mass_by_axis(batch, offsets_a), load_mass_by_axis(batch, offsets_b)};
    prepare_patch(range, index, patch, &rich->axes);

    const Records manifolds = manifold_records(range, index);
    const Wide restitution = LOAD_FLOAT(&manifolds, Manifold, restitution),
               rolling = LOAD_FLOAT(&manifolds, Manifold, rolling_resistance),
               belt_x = LOAD_FLOAT(&manifolds, Manifold, belt[0]), belt_y = LOAD_FLOAT(&manifolds, Manifold, belt[1]);
    for (int lane = 0; lane < LANES; lane++)
        LANE(rich->landing, lane) = contact_at(batch->graph, lanes_of(range->bucket->ids, index)[lane])->state &
                                            (CONTACT_LANDING | CONTACT_LANDED)
                                        ? -1
                                        : 0;
    rich->restitution = restitution;
    rich->rolling = rolling;
    rich->belt[0] = belt_x;
    rich->belt[1] = belt_y;
    rich->roll[0] = LOAD_FLOAT(&manifolds, Manifold, drift_or_roll) * batch->substep.h;
    rich->roll[1] = LOAD_FLOAT(&manifolds, Manifold, second_roll) * batch->substep.h;

    // One mass for both tangents keeps the resistance opposite to the roll; the lighter one keeps it stable.
    const Wide3 second = second_tangent(&patch->frame);
    const WideSym3 inertia = wide_sym_add(&patch->frame.a.inverse_inertia, &patch->frame.b.inverse_inertia);
    const Wide3 about_x = to_patch_axes(&patch->frame, second, wide_sym_apply(&inertia, patch->frame.tangent));
    rich->roll_mass = wide_inverse_or_zero(wide_max(about_x.x, wide3_dot(second, wide_sym_apply(&inertia, second))) +
                                           wide_abs(about_x.y));

    EACH_POINT(i)
    {
        rich->approach[i] = rich->total[i] = wide_splat(0);
    }
    const Wide holding = LOAD_FLOAT(&manifolds, Manifold, static_friction);
    if (mask_lanes(wide_positive(restitution) | ~wide_equal(holding, patch->friction)))
        prepare_by_speed(range, index, rich, holding);
    patch->twist_friction = patch->friction * LOAD_FLOAT(&manifolds, Manifold, radius) + rich->rolling;
}

static void warm_bundle(const BundleRange *range, uint32_t index)
{
    const RichBundle *rich = bundle_at(range, index);
    PatchTwist impulse = patch_impulse(moments_of(&rich->patch, rich->patch.impulse), rich->patch.friction_impulse);
    impulse.angular.x += rich->roll[0];
    impulse.angular.y += rich->roll[1];
    BodyPair bodies;
    gather_velocities(range, index, &bodies);
    apply(rich, &bodies.a.velocity, &bodies.b.velocity, &impulse);
    store_bodies(range, index, &bodies, PART_VELOCITY);
}

static void start(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        prefetch_manifolds(range, index, LINE_FRAME | LINE_FORCES | LINE_POINTS);
        prepare(range, index);
        prefetch_bundle(range, bundle_at(range, index + 2), sizeof(RichBundle), 0, 100);
        warm_bundle(range, index);
        prefetch_solver_bodies(range, index + 2);
    }
}

static void warm(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        warm_bundle(range, index);
}

ALWAYS_INLINE void resist_rolling(RichBundle *rich, Twist *a, Twist *b)
{
    const Mask resists = wide_positive(rich->rolling);
    if (!mask_lanes(resists))
        return;
    const ContactFrame *frame = &rich->patch.frame;
    const Wide3 second = second_tangent(frame), roll = to_patch_axes(frame, second, wide3_sub(b->angular, a->angular));
    Wide x = rich->roll[0] - rich->roll_mass * roll.x, y = rich->roll[1] - rich->roll_mass * roll.y;
    limit_to_circle(&x, &y, rich->rolling * sum_of_points(rich->patch.impulse));
    const Wide3 torque = wide3_add_scaled(wide3_scale(frame->tangent, x - rich->roll[0]), second, y - rich->roll[1]);
    Twist turned_a = *a, turned_b = *b;
    turn_both(frame, &turned_a, &turned_b, torque, torque);
    a->angular = wide3_select(resists, turned_a.angular, a->angular);
    b->angular = wide3_select(resists, turned_b.angular, b->angular);
    rich->roll[0] = wide_select(resists, x, rich->roll[0]);
    rich->roll[1] = wide_select(resists, y, rich->roll[1]);
}

ALWAYS_INLINE void go_round(const PatchBundle *patch, const Wide asked[4], Wide changes[4])
{
    Wide alone[4];
    EACH_POINT(i)
    {
        const int other = i < 2 ? 2 : 0;
        alone[i] = asked[i] - patch->mass[i] * (coupling(patch, i, other) * changes[other] +
                                                coupling(patch, i, other + 1) * changes[other + 1]);
        if (i % 2)
            solve_diagonal(patch, i - 1, patch->impulse, &alone[i - 1], changes);
    }
}

// As share_load(); but where a face is landing, with rounds enough for any points to share the blow exactly.
ALWAYS_INLINE void share_landing(const RichBundle *rich, const Wide asked[4], Wide changes[4])
{
    share_load(&rich->patch, asked, changes);
    if (!mask_lanes(rich->landing))
        return;
    Wide exact[4] = {changes[0], changes[1], changes[2], changes[3]};
    for (int round = 1; round < LANDING_ROUNDS; round++)
        go_round(&rich->patch, asked, exact);
    EACH_POINT(i)
    {
        changes[i] = wide_select(rich->landing, exact[i], changes[i]);
    }
}

// The points of a landing face are not springs, which would turn it unless its centre of mass lay at their middle.
ALWAYS_INLINE void measure(const BundleRange *range, uint32_t index, PatchVisit *visit, const Substep *substep)
{
    RichBundle *rich = bundle_at(range, index);
    gather_bodies(range, index, &visit->bodies);
    resist_rolling(rich, &visit->bodies.a.velocity, &visit->bodies.b.velocity);
    measure_patch(&rich->patch, visit, rich->landing, substep);
    visit->slip.x -= rich->belt[0];
    visit->slip.y -= rich->belt[1];
}

ALWAYS_INLINE void push_apart(RichBundle *rich, PatchVisit *visit, const Substep *substep)
{
    visit->moments = change_impulses(&rich->patch, visit->changes, substep);
    EACH_POINT(i)
    {
        rich->total[i] += rich->patch.impulse[i];
    }
}

static void iterate(const BundleRange *shared_range)
{
    const BundleRange range = *shared_range;
    const Substep substep = range.batch->substep;
    for (uint32_t first = range.begin; first < range.end; first += BUNDLE_GROUP) {
        const uint32_t count = min_u32(range.end - first, BUNDLE_GROUP);
        RichBundle *group = bundle_at(&range, first);
        PatchVisit visits[BUNDLE_GROUP];
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 0, 35);
            measure(&range, first + (uint32_t)i, &visits[i], &substep);
        }
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 35, 50);
            share_landing(&group[i], visits[i].asked, visits[i].changes);
        }
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 50, 62);
            push_apart(&group[i], &visits[i], &substep);
        }
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 62, 78);
            visits[i].friction_impulse = solve_friction(&group[i].patch, visits[i].slip, visits[i].moments, &substep);
        }
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 78, 100);
            respond_to_patch(&range, first + (uint32_t)i, &group[i].patch, &group[i].axes, &visits[i]);
        }
    }
}

static void correct(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        correct_patch(range, index, &bundle_at(range, index)->patch, &bundle_at(range, index)->axes);
}

static void bounce_bundle(const BundleRange *range, uint32_t index)
{
    RichBundle *rich = bundle_at(range, index);
    PatchBundle *patch = &rich->patch;
    BodyPair bodies = load_bodies(range, index);
    Twist a = bodies.a.velocity, b = bodies.b.velocity;
    const PatchTwist speed = relative_twist(&patch->frame, second_tangent(&patch->frame), &a, &b);
    const PatchTwist travel =
        relative_twist(&patch->frame, second_tangent(&patch->frame), &bodies.a.travel, &bodies.b.travel);
    const Wide near = 0.25f * CONTACT_MARGIN * patch->size;
    const Mask landed = wide_positive(patch->total) & wide_positive(rich->restitution);

    Wide wanted[4], impulses[4] = {0};
    Mask bounces = wide_splat_int(0);
    EACH_POINT(i)
    {
        const Mask touches =
            wide_positive(rich->total[i]) | wide_less(patch->separation[i] + opening_at(patch, i, &travel), near);
        const Mask hit = landed & touches & wide_less(wide_splat(range->batch->rules->bounce_speed), rich->approach[i]);
        wanted[i] = wide_select(hit, rich->restitution * rich->approach[i] - opening_at(patch, i, &speed),
                                wide_splat(NOTHING_WANTED));
        bounces |= hit;
    }
    if (!mask_lanes(bounces))
        return;
    for (int round = 0; round < 4; round++)
        relax_points(patch, wanted, impulses);
    const PatchTwist impulse = patch_impulse(moments_of(patch, impulses), wide3_splat(vec_splat(0)));
    apply(rich, &a, &b, &impulse);
    select_twist(bounces, &bodies.a.velocity, &a);
    select_twist(bounces, &bodies.b.velocity, &b);
    store_bodies(range, index, &bodies, PART_VELOCITY);

    // The bodies part now, so the next step must not start by pressing them apart again.
    EACH_POINT(i)
    {
        patch->impulse[i] = wide_keep(~bounces, patch->impulse[i]);
    }
    patch->total = wide_select(bounces, patch->total + sum_of_points(impulses), patch->total);
    patch->friction_impulse = wide3_keep(~bounces, patch->friction_impulse);
}

static void bounce(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        bounce_bundle(range, index);
}

// What a belt moves must not sleep, however slowly it goes.
static void keep_loads_awake(const BundleRange *range, uint32_t index, const RichBundle *rich)
{
    const Mask moved = wide_positive(wide_abs(rich->belt[0]) + wide_abs(rich->belt[1])) &
                       wide_positive(rich->patch.total * rich->patch.friction);
    const uint32_t *offsets = lanes_of(range->bucket->offsets_b, index);
    for (uint32_t left = mask_lanes(moved); left; left &= left - 1) {
        Tally *tally = batch_tally(range->batch, offsets[lowest_bit(left)] / sizeof(SolverBody), range->worker);
        tally->speed = HUGE_FLOAT;
        tally->belt_contacts++;
    }
}

static void finish(const BundleRange *range)
{
    const Substep *substep = &range->batch->substep;
    for (uint32_t index = range->begin; index < range->end; index++) {
        prefetch_manifolds(range, index, LINE_FORCES | LINE_DRIFT);
        const RichBundle *rich = bundle_at(range, index);
        const Wide roll[2] = {as_force(rich->roll[0], substep), as_force(rich->roll[1], substep)};
        finish_patch(range, index, &rich->patch, roll, substep);
        keep_loads_awake(range, index, rich);
    }
}

const ConstraintKernel PER_ISA(rich_kernel) = {
    sizeof(RichBundle),
    {[PASS_START] = start,
     [PASS_WARM] = warm,
     [PASS_ITERATE] = iterate,
     [PASS_CORRECT] = correct,
     [PASS_CORRECT_BURIED] = correct,
     [PASS_BOUNCE] = bounce,
     [PASS_FINISH] = finish},
    .carrier_velocity = velocity_under_load,
    .burden = contact_burden,
    .undo_sinking = contact_undo_sinking,
};
