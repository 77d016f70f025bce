// Contacts of one point with plain friction: most of those in a heap of balls or rubble.
#include "physics/constraints/contact/wide/contact.h"

typedef struct PointBundle {
    ContactFrame frame;
    Wide separation, mass, friction;
    Wide slip_per_push[2]; // the slip along each tangent that a unit normal impulse makes
    TangentMass tangent_mass;
    Wide impulse, grip[2], slow_grip[2];
    Wide push, size;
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

ALWAYS_INLINE void prepare(const BundleRange *range, uint32_t index)
{
    const Batch *batch = range->batch;
    PointBundle *bundle = bundle_at(range, index);
    const Records manifolds = manifold_records(range, index);
    const Wide4 normal = wide_load(&manifolds, offsetof(Manifold, normal)),
                arm_b = wide_load(&manifolds, offsetof(Manifold, arm_b));
    ContactFrame *frame = &bundle->frame;
    frame->normal = wide3_of(normal);
    frame->tangent = wide3_of(wide_load(&manifolds, offsetof(Manifold, tangent)));
    frame->arm_a = wide3_of(wide_load(&manifolds, offsetof(Manifold, arm_a)));
    frame->arm_b = wide3_of(arm_b);
    frame->a = load_mass(batch, lanes_of(range->bucket->rows_a, index));
    frame->b = load_mass(batch, lanes_of(range->bucket->rows_b, index));

    const Wide linear = frame->a.inverse_mass + frame->b.inverse_mass;
    const Lever push = lever_along(frame, frame->normal), x = lever_along(frame, frame->tangent),
                y = lever_along(frame, second_tangent(frame));
    const Wide inverse_mass = linear + lever_coupling(&push, &push);
    bundle->mass = wide_inverse_or_zero(inverse_mass);
    bundle->friction = normal.w;
    bundle->slip_per_push[0] = lever_coupling(&x, &push);
    bundle->slip_per_push[1] = lever_coupling(&y, &push);
    bundle->tangent_mass =
        invert_tangent_block(linear + lever_coupling(&x, &x), lever_coupling(&x, &y), linear + lever_coupling(&y, &y));

    const float h = batch->substep.h;
    const Wide4 grip = wide_load(&manifolds, offsetof(Manifold, grip)),
                slow = wide_load(&manifolds, offsetof(Manifold, slow_grip));
    bundle->impulse = wide_load(&manifolds, offsetof(Manifold, forces)).x * h;
    bundle->grip[0] = grip.x * h;
    bundle->grip[1] = grip.y * h;
    bundle->slow_grip[0] = slow.x * h;
    bundle->slow_grip[1] = slow.y * h;

    const Wide separation = wide_load(&manifolds, offsetof(Manifold, separations)).x;
    bundle->separation = visible_separation(separation, bundle->impulse, inverse_mass, arm_b.w, batch);
    bundle->size = arm_b.w;
    bundle->push = push_distance(separation, bundle->separation, arm_b.w, batch);
    if (mask_lanes(wide_positive(bundle->push)))
        note_overlaps(range, wide_positive(bundle->push), is_buried(frame, separation, arm_b.w));
}

static void warm_bundle(const BundleRange *range, uint32_t index)
{
    const PointBundle *bundle = bundle_at(range, index);
    const ContactFrame *frame = &bundle->frame;
    RowPair rows = load_rows(range, index);
    apply(frame, &rows.a.velocity, &rows.b.velocity,
          from_patch_axes(frame, second_tangent(frame), (Wide3){bundle->grip[0], bundle->grip[1], bundle->impulse}));
    store_rows(range, index, &rows, ROW_VELOCITY);
}

static void start(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        prefetch_manifolds(range, index, LINE_FRAME | LINE_FORCES);
        prepare(range, index);
        warm_bundle(range, index);
    }
}

static void warm(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        warm_bundle(range, index);
}

// A bundle between the three parts of a sweep.
typedef struct Visit {
    RowPair rows;
    Wide3 second;
    Wide3 speed; // in the patch's axes; then the change of impulse
    Wide separation;
} Visit;

ALWAYS_INLINE void measure(const BundleRange *range, uint32_t index, Visit *visit)
{
    const PointBundle *bundle = bundle_at(range, index);
    const ContactFrame *frame = &bundle->frame;
    const RowPair rows = load_rows(range, index);
    visit->rows.a.velocity = rows.a.velocity;
    visit->rows.b.velocity = rows.b.velocity;
    visit->rows.a.travel.angular = rows.a.travel.angular;
    visit->rows.b.travel.angular = rows.b.travel.angular;
    visit->second = second_tangent(frame);
    visit->separation =
        bundle->separation + relative_twist(frame, visit->second, &rows.a.travel, &rows.b.travel).linear.z;
    visit->speed = relative_twist(frame, visit->second, &rows.a.velocity, &rows.b.velocity).linear;
}

ALWAYS_INLINE void resolve(PointBundle *bundle, Visit *visit, const Substep *substep)
{
    const Wide wanted = normal_change(bundle->impulse, bundle->mass, visit->speed.z, visit->separation, substep);
    const Wide change = wide_max(wanted, -bundle->impulse), impulse = bundle->impulse + change;
    const Wide slip_x = visit->speed.x + bundle->slip_per_push[0] * change,
               slip_y = visit->speed.y + bundle->slip_per_push[1] * change;
    const TangentMass *mass = &bundle->tangent_mass;
    Wide x = damp_friction(bundle->grip[0], &bundle->slow_grip[0], substep) - (mass->xx * slip_x + mass->xy * slip_y);
    Wide y = damp_friction(bundle->grip[1], &bundle->slow_grip[1], substep) - (mass->xy * slip_x + mass->yy * slip_y);
    limit_to_circle(&x, &y, bundle->friction * impulse);
    visit->speed = (Wide3){x - bundle->grip[0], y - bundle->grip[1], change};
    bundle->impulse = impulse;
    bundle->grip[0] = x;
    bundle->grip[1] = y;
}

ALWAYS_INLINE void respond(const BundleRange *range, uint32_t index, const Visit *visit)
{
    const ContactFrame *frame = &bundle_at(range, index)->frame;
    RowPair rows = {{visit->rows.a.velocity, {.angular = visit->rows.a.travel.angular}},
                    {visit->rows.b.velocity, {.angular = visit->rows.b.travel.angular}}};
    apply(frame, &rows.a.velocity, &rows.b.velocity, from_patch_axes(frame, visit->second, visit->speed));
    store_rows(range, index, &rows, ROW_VELOCITY);
}

static void solve(const BundleRange *shared_range)
{
    const BundleRange range = *shared_range;
    const Substep substep = range.batch->substep;
    for (uint32_t first = range.begin; first < range.end; first += SWEEP_GROUP) {
        const uint32_t count = min_u32(range.end - first, SWEEP_GROUP);
        Visit visits[SWEEP_GROUP];
        for (uint32_t i = 0; i < count; i++) {
            prefetch_bytes(bundle_at(&range, first + i + SWEEP_GROUP), sizeof(PointBundle));
            measure(&range, first + i, &visits[i]);
        }
        for (uint32_t i = 0; i < count; i++)
            resolve(bundle_at(&range, first + i), &visits[i], &substep);
        for (uint32_t i = 0; i < count; i++)
            respond(&range, first + i, &visits[i]);
    }
}

static void push(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        const PointBundle *bundle = bundle_at(range, index);
        const ContactFrame *frame = &bundle->frame;
        Mask overlaps = wide_positive(bundle->push);
        if (range->pass == PASS_HOLD) {
            const Records manifolds = manifold_records(range, index);
            overlaps &= is_buried(frame, wide_load(&manifolds, offsetof(Manifold, separations)).x, bundle->size);
        }
        if (!mask_lanes(overlaps))
            continue;
        RowPair rows = load_rows(range, index);
        Twist a = rows.a.travel, b = rows.b.travel;
        const Wide opened = relative_twist(frame, second_tangent(frame), &a, &b).linear.z;
        const Wide distance = wide_max(still_to_open(bundle->push, opened, range->pass), wide_splat(0));
        apply(frame, &a, &b, wide3_scale(frame->normal, bundle->mass * distance));
        select_twist(overlaps, &rows.a.travel, &a);
        select_twist(overlaps, &rows.b.travel, &b);
        store_rows(range, index, &rows, ROW_TRAVEL);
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
        const Records manifolds = manifold_records(range, index);
        const RowPair rows = load_rows(range, index);
        const Wide3 shift =
            wide3_sub(twist_at(&rows.b.travel, bundle->frame.arm_b), twist_at(&rows.a.travel, bundle->frame.arm_a));
        const Wide turn = wide_sqrt(wide_max(wide3_dot(rows.a.travel.angular, rows.a.travel.angular),
                                             wide3_dot(rows.b.travel.angular, rows.b.travel.angular)));
        const Wide size = bundle->size;
        const Wide drift = wide_load(&manifolds, offsetof(Manifold, grip)).w + wide3_length(shift) +
                           turn * wide3_length(bundle->frame.arm_b) * 2.0f;
        const Wide separation =
            wide_load(&manifolds, offsetof(Manifold, separations)).x + wide3_dot(shift, bundle->frame.normal);
        const Wide force = as_force(bundle->impulse, substep);

        wide_store(&manifolds, offsetof(Manifold, separations), (Wide4){separation, absent, absent, absent});
        store_forces(&manifolds, offsetof(Manifold, forces), (Wide4){force, zero, zero, zero}, true, substep);
        store_forces(&manifolds, offsetof(Manifold, grip),
                     (Wide4){as_force(bundle->grip[0], substep), as_force(bundle->grip[1], substep), zero, drift},
                     false, substep);
        store_forces(
            &manifolds, offsetof(Manifold, slow_grip),
            (Wide4){as_force(bundle->slow_grip[0], substep), as_force(bundle->slow_grip[1], substep), zero, zero}, true,
            substep);
        tally_contacts(range, index, force * wide_inverse_or_zero(bundle->mass), size, separation,
                       ~wide_less(drift, substep->recycle_drift * size));
    }
}

const LinkKernel PER_ISA(point_kernel) = {
    sizeof(PointBundle),
    {[PASS_START] = start,
     [PASS_WARM] = warm,
     [PASS_SOLVE] = solve,
     [PASS_PUSH] = push,
     [PASS_HOLD] = push,
     [PASS_FINISH] = finish},
};
