// What the contact kernels share: the patch's axes, one normal row, and friction with its damper.
// docs/solver.md derives the formulas.
#pragma once

#include "physics/bodies/margins.h"
#include "physics/constraints/contact/burden.h"
#include "physics/constraints/contact/carrier.h"
#include "physics/constraints/contact/manifold.h"
#include "physics/constraints/contact/sinking.h"
#include "physics/solver/wide/tally_lanes.h"

extern const ConstraintKernel PER_ISA(point_kernel), PER_ISA(patch_kernel), PER_ISA(rich_kernel);

typedef struct ContactFrame {
    Wide3 normal, tangent, arm_a, arm_b;
    WideMass a, b;
} ContactFrame;

// The inverse of the 2 x 2 matrix that ties friction impulses to slip.
typedef struct TangentMass {
    Wide xx, xy, yy;
} TangentMass;

// An impulse or a speed in the patch's axes: x and y along the tangents, z along the normal.
typedef struct PatchTwist {
    Wide3 linear, angular;
} PatchTwist;

ALWAYS_INLINE Records manifold_records(const BundleRange *range, uint32_t bundle)
{
    const uint32_t *ids = lanes_of(range->bucket->ids, bundle);
    Records records = fresh_records_at(manifolds_in_play(range->batch->manifolds), sizeof(Manifold), ids);
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        FORGET(records.at[lane]); // or each field's address would get a register of its own
    return records;
}

// A manifold's cache lines.
enum { LINE_FRAME = 1, LINE_FORCES = 2, LINE_DRIFT = 4, LINE_POINTS = 8 };

ALWAYS_INLINE void prefetch_manifolds(const BundleRange *range, uint32_t bundle, uint32_t lines)
{
    const uint32_t ahead = bundle + (LANES < 16 ? 16 / LANES : 1);
    for (uint32_t index = bundle == range->begin ? bundle + 1 : ahead; index <= ahead && index < range->end; index++) {
        const Records records = manifold_records(range, index);
        UNROLLED
        for (int lane = 0; lane < LANES; lane++) {
            UNROLLED
            for (int line = 0; line < 4; line++)
                if (lines >> line & 1)
                    prefetch(records.at[lane] + 64 * line);
        }
    }
}

ALWAYS_INLINE Wide3 second_tangent(const ContactFrame *frame)
{
    return wide3_cross(frame->normal, frame->tangent);
}

ALWAYS_INLINE Wide3 to_patch_axes(const ContactFrame *frame, Wide3 second, Wide3 v)
{
    return (Wide3){wide3_dot(v, frame->tangent), wide3_dot(v, second), wide3_dot(v, frame->normal)};
}

ALWAYS_INLINE Wide3 from_patch_axes(const ContactFrame *frame, Wide3 second, Wide3 v)
{
    return wide3_add_scaled(wide3_add_scaled(wide3_scale(frame->tangent, v.x), second, v.y), frame->normal, v.z);
}

// B's motion against A, at the centre of the patch.
ALWAYS_INLINE PatchTwist relative_twist(const ContactFrame *frame, Wide3 second, const Twist *a, const Twist *b)
{
    return (PatchTwist){to_patch_axes(frame, second, wide3_sub(twist_at(b, frame->arm_b), twist_at(a, frame->arm_a))),
                        to_patch_axes(frame, second, wide3_sub(b->angular, a->angular))};
}

// Locks can make the matrix singular; it is then inverted along the one direction that is left.
ALWAYS_INLINE TangentMass invert_tangent_block(Wide xx, Wide xy, Wide yy)
{
    const Wide trace = xx + yy, scale = wide_inverse_or_zero(trace);
    const Wide a = xx * scale, b = xy * scale, c = yy * scale, determinant = a * c - b * b;
    const Mask regular = wide_less(wide_splat(1e-5f), determinant);
    const Wide inverse = scale / wide_select(regular, determinant, wide_splat(1));
    return (TangentMass){wide_select(regular, c, a) * inverse, wide_select(regular, -b, b) * inverse,
                         wide_select(regular, a, c) * inverse};
}

// A closed contact is a spring, which sees at most SHOWN_OVERLAP times the overlap that its present force explains.
// Deeper overlap would turn into speed, so position correction removes it instead. The extra lets a lightly pressed
// contact lift its load, the sooner if a blow has sunk it; in a jam, where nothing can lift, it would wind the force up
// without end.
ALWAYS_INLINE Wide visible_separation(Wide separation, Wide impulse, Wide inverse_mass, Wide size, const Batch *batch)
{
    const Wide overlap = wide_min(separation + batch->rules->contact_slop, wide_splat(0));
    const Wide accounted = impulse * inverse_mass * -batch->substep.give;
    const Wide sunk = wide_max(MOST_SHOWN_OVERLAP * accounted, LIFTED_SHARE * (overlap + accounted));
    const Wide lifting = wide_min(SHOWN_OVERLAP * accounted, sunk);
    const Wide shown = wide_max(lifting, wide_min(accounted, -LIGHTLY_PRESSED * size));
    return wide_select(wide_positive(separation), separation, wide_max(overlap, shown));
}

// How far position correction should open the point in this step.
ALWAYS_INLINE Wide correction_distance(Wide separation, Wide visible, Wide size, const Batch *batch)
{
    const Rules *rules = batch->rules;
    const Wide hidden = visible - separation - rules->contact_slop - CORRECTION_THRESHOLD * size;
    const float share = batch->short_steps > 1 ? SHORT_STEP_CORRECTION : min_float(CORRECTION_RATE * rules->dt, 0.8f);
    const Wide wanted = (hidden + 0.5f * CORRECTION_THRESHOLD * size) * share;
    return wide_keep(wide_positive(hidden), wide_min(wanted, wide_splat(rules->push_out_speed * rules->dt)));
}

// Bodies that push each other apart could press one of them on through a floor, unless that pushes back last.
ALWAYS_INLINE Mask is_buried(const ContactFrame *frame, Wide separation, Wide size)
{
    return ~wide_positive(frame->a.inverse_mass) & wide_less(separation, -BURIED * size);
}

ALWAYS_INLINE void note_overlaps(const BundleRange *range, Mask overlaps, Mask buried)
{
    batch_ask_for_pass(range, PASS_CORRECT);
    if (mask_lanes(overlaps & buried))
        batch_ask_for_pass(range, PASS_CORRECT_BURIED);
}

// A correction is cut short by what the step has opened already. Only a buried body also gets back what it has closed.
ALWAYS_INLINE Wide still_to_open(Wide distance, Wide opened, ConstraintPass pass)
{
    return pass == PASS_CORRECT_BURIED ? distance - opened : wide_min(distance - opened, distance);
}

// The change of impulse that one point asks for, before it is kept from pulling. An open contact lets the gap just
// close.
ALWAYS_INLINE Wide normal_change(Wide impulse, Wide mass, Wide opening, Wide separation, const Substep *substep)
{
    const Wide allowed = wide_max(separation * substep->inverse_h, separation * substep->rate);
    return wide_keep(~wide_positive(separation), impulse * -substep->softness) - mass * (opening + allowed);
}

// The warm start makes a chain of contacts a spring, which would store a blow and throw it back. Damping soaks it up.
// It starts high when the impulse jumps, and falls as one over the substeps since, which suits chains of any mass.
typedef struct Soak {
    Wide damping;
    Wide gentle; // a rise of the impulse in one substep that is no blow
} Soak;

// Reads the manifolds' first cache line, and returns their radii. The damping is taken out of them, so that only a
// contact that still has some must come back to that line.
ALWAYS_INLINE Wide load_frame(const Records *manifolds, ContactFrame *frame, Wide *friction, Soak *soak, Wide *size)
{
    Wide4 quad = wide_load(manifolds, QUAD_OF(Manifold, normal, friction));
    frame->normal = wide3_of(quad);
    *friction = quad.w;
    quad = wide_load(manifolds, QUAD_OF(Manifold, arm_b, size));
    frame->arm_b = wide3_of(quad);
    *size = quad.w;
    quad = wide_load(manifolds, QUAD_OF(Manifold, arm_a, damping));
    frame->arm_a = wide3_of(quad);
    soak->damping = quad.w;
    if (mask_lanes(wide_positive(quad.w)))
        STORE_VEC3_AND(manifolds, Manifold, arm_a, frame->arm_a, damping, wide_splat(0));
    quad = wide_load(manifolds, QUAD_OF(Manifold, tangent, radius));
    frame->tangent = wide3_of(quad);
    return quad.w;
}

ALWAYS_INLINE void load_masses(const BundleRange *range, uint32_t bundle, ContactFrame *frame)
{
    frame->a = load_mass(range->batch, lanes_of(range->bucket->offsets_a, bundle));
    frame->b = load_mass(range->batch, lanes_of(range->bucket->offsets_b, bundle));
}

ALWAYS_INLINE void store_soak(const Records *manifolds, const Soak *soak, const ContactFrame *frame)
{
    if (mask_lanes(wide_positive(soak->damping)))
        STORE_VEC3_AND(manifolds, Manifold, arm_a, frame->arm_a, damping, soak->damping);
}

// From a contact's impulse before and after a solve, the share of the latter that it loses; false if that is 0 in every
// lane.
ALWAYS_INLINE bool soak_up(Soak *soak, Wide before, Wide after, const Substep *substep, Wide *loss)
{
    const Wide blow = BLOW_DAMPING * (after - before - soak->gentle) - substep->softness * after;
    if (!mask_lanes(wide_positive(wide_max(blow, soak->damping))))
        return false;
    const Wide whole = soak->damping + substep->softness, faded = soak->damping - whole * whole * (1 / BLOW_FADING);
    const Wide inverse = 1.0f / (after + 1e-30f);
    *loss = soak->damping * wide_min(before, after) * inverse;
    soak->damping = wide_max(faded, wide_max(blow, wide_splat(0)) * inverse);
    return true;
}

// Friction alone is a spring with no damping, which makes stacks shiver. This lets it give way to quick changes.
ALWAYS_INLINE Wide damp_friction(Wide impulse, Wide *mean, const Substep *substep)
{
    const Wide lead = impulse - *mean;
    *mean += lead * substep->follow;
    return impulse - lead * substep->friction_softness;
}

// Shortens (x, y) to `limit` at most.
ALWAYS_INLINE void limit_to_circle(Wide *x, Wide *y, Wide limit)
{
    const Wide scale = wide_min(limit / wide_sqrt(*x * *x + *y * *y + 1e-36f), wide_splat(1));
    *x *= scale;
    *y *= scale;
}

ALWAYS_INLINE void turn_both(const ContactFrame *frame, Twist *a, Twist *b, Wide3 torque_a, Wide3 torque_b)
{
    a->angular = wide3_sub(a->angular, wide_sym_apply(&frame->a.inverse_inertia, torque_a));
    b->angular = wide3_add(b->angular, wide_sym_apply(&frame->b.inverse_inertia, torque_b));
}

ALWAYS_INLINE void push_both(const ContactFrame *frame, Twist *a, Twist *b, Wide3 impulse)
{
    a->linear = wide3_sub(a->linear, wide3_scale(impulse, frame->a.inverse_mass));
    b->linear = wide3_add_scaled(b->linear, impulse, frame->b.inverse_mass);
}

// `acceleration` is the contact's force over the mass that it moves.
ALWAYS_INLINE void tally_contacts(const BundleRange *range, uint32_t bundle, Wide acceleration, Wide size,
                                  Wide separation, Mask stale, Mask flush)
{
    const Batch *batch = range->batch;
    const Wide sag = acceleration / judged_width(size), buckle = acceleration / (2.0f * size);
    const uint32_t *offsets = lanes_of(range->bucket->offsets_b, bundle), *ids = lanes_of(range->bucket->ids, bundle);
    const uint32_t live = (1U << live_lanes(range->bucket, bundle)) - 1, stale_lanes = mask_lanes(stale) & live;
    tally_maxima(batch, offsets, range->worker, TALLY_FOUR(strain.sag, deepest),
                 (Wide4){sag, buckle, wide_splat(0), -separation});
    tally_count(batch, offsets, range->worker, offsetof(Tally, corner_contacts), ~mask_lanes(flush) & live);
    tally_count(batch, offsets, range->worker, offsetof(Tally, stale_contacts), stale_lanes);
    for (uint32_t left = stale_lanes; left; left &= left - 1)
        contact_in_play(batch->graph, ids[lowest_bit(left)])->state |= CONTACT_STALE;
}

// Stores four forces for the next step to start from; or, without `all_four`, three and something else.
ALWAYS_INLINE void store_forces(const Records *manifolds, size_t offset, Wide4 forces, bool all_four,
                                const Substep *substep)
{
    if (UNLIKELY(substep->trust < 1)) {
        const Wide4 old = wide_load(manifolds, offset);
        const float trust = substep->trust;
        forces = (Wide4){old.x + (forces.x - old.x) * trust, old.y + (forces.y - old.y) * trust,
                         old.z + (forces.z - old.z) * trust, all_four ? old.w + (forces.w - old.w) * trust : forces.w};
    }
    wide_store(manifolds, offset, forces);
}
