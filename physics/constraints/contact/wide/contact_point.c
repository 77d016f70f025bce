// Contacts of one point with plain friction: most of those in a heap of balls or rubble.
#include "physics/constraints/contact/wide/contact.h"

typedef struct PointBundle {
    ContactFrame frame;
    Wide separation, mass, friction;
    Wide slip_per_push[2]; // the slip along each tangent that a unit normal impulse makes
    TangentMass tangent_mass;
    Wide impulse, friction_impulse[2], mean_friction[2];
    Wide total; // impulse so far in the step
    Soak soak;
    Wide correction, size;
} PointBundle;

static PointBundle *bundle_at(const BundleRange *range, uint32_t index)
{
    return (PointBundle *)(void *)range->bucket->bundles + index;
}

ALWAYS_INLINE void apply(const ContactFrame *frame, Twist *a, Twist *b, Wide3 impulse)
{
    push_both(frame, a, b, impulse);
    turn_both(frame, a, b, wide3_cross(frame->arm_a, impulse), wide3_cross(frame->arm_b, impulse));
}

// The speed at the point that an impulse there gives one body by turning it, in the patch's axes.
ALWAYS_INLINE WideSym3 turning_compliance(const ContactFrame *frame, Wide3 second, const WideMass *mass,
                                          const Wide3 *arm)
{
    const Wide3 x = wide3_cross(*arm, frame->tangent), y = wide3_cross(*arm, second),
                z = wide3_cross(*arm, frame->normal);
    const Wide3 spin_x = wide_sym_apply(&mass->inverse_inertia, x), spin_y = wide_sym_apply(&mass->inverse_inertia, y);
    WideSym3 result = {
        wide3_dot(spin_x, x), wide3_dot(spin_y, y), wide3_dot(wide_sym_apply(&mass->inverse_inertia, z), z),
        wide3_dot(spin_x, y), wide3_dot(spin_x, z), wide3_dot(spin_y, z)};
    KEEP_IN_MEMORY(result);
    return result;
}

// Copies from the manifolds, and returns their separations.
ALWAYS_INLINE Wide load_point(const BundleRange *range, uint32_t index, PointBundle *bundle)
{
    const Records manifolds = manifold_records(range, index);
    const float h = range->batch->substep.h;
    load_frame(&manifolds, &bundle->frame, &bundle->friction, &bundle->soak, &bundle->size);
    const Wide3 force = LOAD_VEC3(&manifolds, Manifold, friction_force);
    bundle->friction_impulse[0] = force.x * h;
    bundle->friction_impulse[1] = force.y * h;
    const Wide3 mean = LOAD_VEC3(&manifolds, Manifold, mean_friction);
    bundle->mean_friction[0] = mean.x * h;
    bundle->mean_friction[1] = mean.y * h;
    bundle->impulse = LOAD_FLOAT(&manifolds, Manifold, forces[0]) * h;
    bundle->total = wide_splat(0);
    return LOAD_FLOAT(&manifolds, Manifold, separations[0]);
}

ALWAYS_INLINE void prepare(const BundleRange *range, uint32_t index)
{
    PointBundle *bundle = bundle_at(range, index);
    Wide separation = load_point(range, index, bundle);
    KEEP_IN_MEMORY(separation);
    load_masses(range, index, &bundle->frame);
    FORGET(bundle);

    const ContactFrame *frame = &bundle->frame;
    const Wide3 second = second_tangent(frame);
    const WideSym3 of_a = turning_compliance(frame, second, &frame->a, &frame->arm_a);
    FORGET(frame);
    const WideSym3 of_b = turning_compliance(frame, second, &frame->b, &frame->arm_b);
    const Wide linear = frame->a.inverse_mass + frame->b.inverse_mass;
    WideSym3 inverse = wide_sym_add(&of_a, &of_b);
    inverse.xx += linear;
    inverse.yy += linear;
    inverse.zz += linear;
    bundle->mass = wide_inverse_or_zero(inverse.zz);
    bundle->slip_per_push[0] = inverse.xz;
    bundle->slip_per_push[1] = inverse.yz;
    bundle->tangent_mass = invert_tangent_block(inverse.xx, inverse.xy, inverse.yy);
    bundle->soak.gentle = GENTLE_SPEED * bundle->mass;

    bundle->separation = visible_separation(separation, bundle->impulse, inverse.zz, bundle->size, range->batch);
    bundle->correction = correction_distance(separation, bundle->separation, bundle->size, range->batch);
    if (mask_lanes(wide_positive(bundle->correction)))
        note_overlaps(range, wide_positive(bundle->correction), is_buried(frame, separation, bundle->size));
}

static void warm_bundle(const BundleRange *range, uint32_t index)
{
    const PointBundle *bundle = bundle_at(range, index);
    const ContactFrame *frame = &bundle->frame;
    BodyPair bodies;
    gather_velocities(range, index, &bodies);
    apply(frame, &bodies.a.velocity, &bodies.b.velocity,
          from_patch_axes(frame, second_tangent(frame),
                          (Wide3){bundle->friction_impulse[0], bundle->friction_impulse[1], bundle->impulse}));
    store_bodies(range, index, &bodies, PART_VELOCITY);
}

static void start(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        prefetch_manifolds(range, index, LINE_FRAME | LINE_FORCES);
        prepare(range, index);
        prefetch_bundle(range, bundle_at(range, index + 2), sizeof(PointBundle), 0, 100);
        warm_bundle(range, index);
        prefetch_solver_bodies(range, index + 2);
    }
}

static void warm(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        warm_bundle(range, index);
}

// A bundle between the three parts of an iteration.
typedef struct Visit {
    BodyPair bodies;
    Wide3 second;
    Wide3 speed; // in the patch's axes; then the change of impulse
    Wide separation;
} Visit;

ALWAYS_INLINE void measure(const BundleRange *range, uint32_t index, Visit *visit)
{
    const PointBundle *bundle = bundle_at(range, index);
    const ContactFrame *frame = &bundle->frame;
    const BodyPair *bodies = &visit->bodies;
    gather_bodies(range, index, &visit->bodies);
    const Wide3 second = second_tangent(frame);
    visit->second = second;
    visit->speed = relative_twist(frame, second, &bodies->a.velocity, &bodies->b.velocity).linear;
    FORGET(frame);
    visit->separation =
        bundle->separation + relative_twist(frame, second, &bodies->a.travel, &bodies->b.travel).linear.z;
}

ALWAYS_INLINE void resolve(PointBundle *bundle, Visit *visit, const Substep *substep)
{
    const Wide wanted = normal_change(bundle->impulse, bundle->mass, visit->speed.z, visit->separation, substep);
    Wide change = wide_max(wanted, -bundle->impulse), loss;
    if (soak_up(&bundle->soak, bundle->impulse, bundle->impulse + change, substep, &loss))
        change -= loss * (bundle->impulse + change);
    const Wide impulse = bundle->impulse + change;
    const Wide slip_x = visit->speed.x + bundle->slip_per_push[0] * change,
               slip_y = visit->speed.y + bundle->slip_per_push[1] * change;
    const TangentMass *mass = &bundle->tangent_mass;
    Wide x = damp_friction(bundle->friction_impulse[0], &bundle->mean_friction[0], substep) -
             (mass->xx * slip_x + mass->xy * slip_y);
    Wide y = damp_friction(bundle->friction_impulse[1], &bundle->mean_friction[1], substep) -
             (mass->xy * slip_x + mass->yy * slip_y);
    limit_to_circle(&x, &y, bundle->friction * impulse);
    visit->speed = (Wide3){x - bundle->friction_impulse[0], y - bundle->friction_impulse[1], change};
    bundle->impulse = impulse;
    bundle->total += impulse;
    bundle->friction_impulse[0] = x;
    bundle->friction_impulse[1] = y;
}

ALWAYS_INLINE void respond(const BundleRange *range, uint32_t index, const Visit *visit)
{
    const ContactFrame *frame = &bundle_at(range, index)->frame;
    BodyPair bodies = visit->bodies;
    apply(frame, &bodies.a.velocity, &bodies.b.velocity, from_patch_axes(frame, visit->second, visit->speed));
    store_bodies(range, index, &bodies, PART_VELOCITY);
}

static void iterate(const BundleRange *shared_range)
{
    const BundleRange range = *shared_range;
    const Substep substep = range.batch->substep;
    for (uint32_t first = range.begin; first < range.end; first += BUNDLE_GROUP) {
        const uint32_t count = min_u32(range.end - first, BUNDLE_GROUP);
        Visit visits[BUNDLE_GROUP];
        for (uint32_t i = 0; i < count; i++) {
            prefetch_bundle(&range, bundle_at(&range, first + i + BUNDLE_GROUP), sizeof(PointBundle), 0, 50);
            measure(&range, first + i, &visits[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            prefetch_bundle(&range, bundle_at(&range, first + i + BUNDLE_GROUP), sizeof(PointBundle), 50, 100);
            resolve(bundle_at(&range, first + i), &visits[i], &substep);
        }
        for (uint32_t i = 0; i < count; i++)
            respond(&range, first + i, &visits[i]);
    }
}

static void correct(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        const PointBundle *bundle = bundle_at(range, index);
        const ContactFrame *frame = &bundle->frame;
        Mask overlaps = wide_positive(bundle->correction);
        if (range->pass == PASS_CORRECT_BURIED) {
            const Records manifolds = manifold_records(range, index);
            overlaps &= is_buried(frame, LOAD_FLOAT(&manifolds, Manifold, separations[0]), bundle->size);
        }
        if (!mask_lanes(overlaps))
            continue;
        BodyPair bodies = load_bodies(range, index);
        Twist a = bodies.a.travel, b = bodies.b.travel;
        const Wide opened = relative_twist(frame, second_tangent(frame), &a, &b).linear.z;
        const Wide distance = wide_max(still_to_open(bundle->correction, opened, range->pass), wide_splat(0));
        apply(frame, &a, &b, wide3_scale(frame->normal, bundle->mass * distance));
        select_twist(overlaps, &bodies.a.travel, &a);
        select_twist(overlaps, &bodies.b.travel, &b);
        store_bodies(range, index, &bodies, PART_TRAVEL);
    }
}

// One point has no lever to keep frozen, so its drift is a single length that only grows.
static void finish(const BundleRange *range)
{
    const Substep *substep = &range->batch->substep;
    const Wide zero = wide_splat(0), absent = wide_splat(ABSENT_POINT);
    for (uint32_t index = range->begin; index < range->end; index++) {
        prefetch_manifolds(range, index, LINE_FORCES);
        const PointBundle *bundle = bundle_at(range, index);
        Twist travels[2];
        gather_travels(range, index, travels);
        const Wide3 shift =
            wide3_sub(twist_at(&travels[1], bundle->frame.arm_b), twist_at(&travels[0], bundle->frame.arm_a));
        const Wide turn = wide_sqrt(wide_max(wide3_dot(travels[0].angular, travels[0].angular),
                                             wide3_dot(travels[1].angular, travels[1].angular)));
        const Records manifolds = manifold_records(range, index);
        const Wide size = bundle->size;
        const Wide drift = LOAD_FLOAT(&manifolds, Manifold, drift_or_roll) + wide3_length(shift) +
                           turn * wide3_length(bundle->frame.arm_b) * 2.0f;
        const Wide separation =
            LOAD_FLOAT(&manifolds, Manifold, separations[0]) + wide3_dot(shift, bundle->frame.normal);
        const Wide total = LOAD_FLOAT(&manifolds, Manifold, second_roll) + bearable(bundle->total);
        const Wide force = as_force(bundle->impulse, substep);

        store_soak(&manifolds, &bundle->soak, &bundle->frame);
        STORE_FOUR(&manifolds, Manifold, separations, (Wide4){separation, absent, absent, absent});
        store_forces(&manifolds, QUAD_START(Manifold, forces, 4), (Wide4){force, zero, zero, zero}, true, substep);
        store_forces(&manifolds, QUAD_OF(Manifold, friction_force, drift_or_roll),
                     (Wide4){as_force(bundle->friction_impulse[0], substep),
                             as_force(bundle->friction_impulse[1], substep), zero, drift},
                     false, substep);
        store_forces(&manifolds, QUAD_OF(Manifold, mean_friction, second_roll),
                     (Wide4){as_force(bundle->mean_friction[0], substep), as_force(bundle->mean_friction[1], substep),
                             zero, total},
                     false, substep);
        tally_contacts(range, index, force * wide_inverse_or_zero(bundle->mass), size, separation,
                       ~wide_less(drift, substep->recycle_drift * size), wide_splat_int(0));
    }
}

const ConstraintKernel PER_ISA(point_kernel) = {
    sizeof(PointBundle),
    {[PASS_START] = start,
     [PASS_WARM] = warm,
     [PASS_ITERATE] = iterate,
     [PASS_CORRECT] = correct,
     [PASS_CORRECT_BURIED] = correct,
     [PASS_FINISH] = finish},
    .carrier_velocity = velocity_under_load,
    .burden = contact_burden,
    .undo_sinking = contact_undo_sinking,
};
