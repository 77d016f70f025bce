// A contact patch as one block: four normal rows, solved in turn without going back to the bodies, then friction
// against twisting and sliding at the patch's centre. The plain and the rich kernel both build on this.
#pragma once

#include "physics/constraints/contact/wide/contact.h"

#define EACH_POINT(i) _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++) // NOLINT(bugprone-macro-parentheses)

typedef struct PatchBundle {
    ContactFrame frame;
    Wide p[4], q[4]; // point i opens at linear.z + p[i] angular.x + q[i] angular.y
    Wide separation[4], mass[4];
    Wide cross[6];          // the speed at point i per impulse at an earlier point j, at i (i - 1) / 2 + j
    Wide pair_gain[2];      // how much more a diagonal's two points must change together than each alone
    Wide3 slip_per_push[3]; // slip x, slip y and twist, per normal impulse and per torque about each tangent
    Wide slip_per_twist[2];
    TangentMass tangent_mass;
    Wide twist_mass, friction, twist_friction;
    Wide impulse[4];
    Wide3 grip, slow_grip; // x and y along the tangents, z about the normal
    Wide overlaps;         // positive where the push pass has work
    Wide size;
} PatchBundle;

// The inverse masses along the world axes, where locks may make them differ; else null.
typedef struct AxisMasses {
    Wide3 a, b;
} AxisMasses;

ALWAYS_INLINE void load_points(const Records *manifolds, size_t offset, Wide values[4])
{
    const Wide4 quad = wide_load(manifolds, offset);
    values[0] = quad.x;
    values[1] = quad.y;
    values[2] = quad.z;
    values[3] = quad.w;
}

ALWAYS_INLINE void store_points(const Records *manifolds, size_t offset, const Wide values[4])
{
    wide_store(manifolds, offset, (Wide4){values[0], values[1], values[2], values[3]});
}

ALWAYS_INLINE Wide sum_of_points(const Wide values[4])
{
    return (values[0] + values[1]) + (values[2] + values[3]);
}

ALWAYS_INLINE Wide opening_at(const PatchBundle *patch, int i, const PatchTwist *twist)
{
    return twist->linear.z + (patch->p[i] * twist->angular.x + patch->q[i] * twist->angular.y);
}

// The normal impulse and the two torques that impulses at the points add up to.
ALWAYS_INLINE Wide3 moments_of(const PatchBundle *patch, const Wide impulses[4])
{
    const Wide *p = patch->p, *q = patch->q, *x = impulses;
    return (Wide3){sum_of_points(x), (p[0] * x[0] + p[1] * x[1]) + (p[2] * x[2] + p[3] * x[3]),
                   (q[0] * x[0] + q[1] * x[1]) + (q[2] * x[2] + q[3] * x[3])};
}

ALWAYS_INLINE PatchTwist patch_impulse(Wide3 moments, Wide3 grip)
{
    return (PatchTwist){{grip.x, grip.y, moments.x}, {moments.y, moments.z, grip.z}};
}

ALWAYS_INLINE void apply_to_bodies(const ContactFrame *frame, Wide3 second, const AxisMasses *axes, Twist *a, Twist *b,
                                   const PatchTwist *impulse)
{
    const Wide3 linear = from_patch_axes(frame, second, impulse->linear),
                angular = from_patch_axes(frame, second, impulse->angular);
    if (axes) {
        a->linear = wide3_sub(a->linear, wide3_mul(linear, axes->a));
        b->linear = wide3_add(b->linear, wide3_mul(linear, axes->b));
    } else {
        push_both(frame, a, b, linear);
    }
    turn_both(frame, a, b, wide3_add(wide3_cross(frame->arm_a, linear), angular),
              wide3_add(wide3_cross(frame->arm_b, linear), angular));
}

#define LOCK_GIVE 0.05f

// The linear part of the inverse mass, in the patch's axes.
ALWAYS_INLINE WideSym3 linear_response(const ContactFrame *frame, Wide3 second, const AxisMasses *axes)
{
    if (!axes) {
        const Wide mass = frame->a.inverse_mass + frame->b.inverse_mass;
        return (WideSym3){.xx = mass, .yy = mass, .zz = mass};
    }
    const Wide3 masses = wide3_add(axes->a, axes->b), x = wide3_mul(masses, frame->tangent),
                y = wide3_mul(masses, second);
    // A normal that lies almost along a locked axis would ask for a huge move along the free ones. A little give
    // prevents it.
    const Wide along_normal = wide3_dot(wide3_mul(masses, frame->normal), frame->normal);
    const Wide give = LOCK_GIVE * (frame->a.inverse_mass + frame->b.inverse_mass - along_normal);
    return (WideSym3){wide3_dot(x, frame->tangent), wide3_dot(y, second),        along_normal + give,
                      wide3_dot(x, second),         wide3_dot(x, frame->normal), wide3_dot(y, frame->normal)};
}

// Fills in everything that follows from the frame and the points. Gives each point's inverse mass.
ALWAYS_INLINE void prepare_masses(PatchBundle *patch, const AxisMasses *axes, Wide inverse_masses[4])
{
    const ContactFrame *frame = &patch->frame;
    const Wide3 second = second_tangent(frame);
    const WideSym3 linear = linear_response(frame, second, axes);
    const WideSym3 inertia = wide_sym_add(&frame->a.inverse_inertia, &frame->b.inverse_inertia);
    const Lever push = lever_along(frame, frame->normal), x = lever_along(frame, frame->tangent),
                y = lever_along(frame, second);
    const Wide3 push_spin = to_patch_axes(frame, second, wide3_add(push.spin_a, push.spin_b));
    const Wide3 x_spin = to_patch_axes(frame, second, wide3_add(x.spin_a, x.spin_b));
    const Wide3 y_spin = to_patch_axes(frame, second, wide3_add(y.spin_a, y.spin_b));
    const Wide3 about_x = to_patch_axes(frame, second, wide_sym_apply(&inertia, frame->tangent));
    const Wide3 about_y = to_patch_axes(frame, second, wide_sym_apply(&inertia, second));

    patch->tangent_mass = invert_tangent_block(linear.xx + lever_coupling(&x, &x), linear.xy + lever_coupling(&x, &y),
                                               linear.yy + lever_coupling(&y, &y));
    patch->twist_mass = wide_inverse_or_zero(wide3_dot(frame->normal, wide_sym_apply(&inertia, frame->normal)));
    patch->slip_per_twist[0] = x_spin.z;
    patch->slip_per_twist[1] = y_spin.z;
    patch->slip_per_push[0] = (Wide3){linear.xz + lever_coupling(&x, &push), x_spin.x, x_spin.y};
    patch->slip_per_push[1] = (Wide3){linear.yz + lever_coupling(&y, &push), y_spin.x, y_spin.y};
    patch->slip_per_push[2] = (Wide3){push_spin.z, about_x.z, about_y.z};

    const WideSym3 normal = {
        linear.zz + lever_coupling(&push, &push), about_x.x, about_y.y, push_spin.x, push_spin.y, about_x.y};
    EACH_POINT(i)
    {
        const Wide3 answer = wide_sym_apply(&normal, (Wide3){wide_splat(1), patch->p[i], patch->q[i]});
        inverse_masses[i] = answer.x + answer.y * patch->p[i] + answer.z * patch->q[i];
        patch->mass[i] = wide_inverse_or_zero(inverse_masses[i]);
        EACH_POINT(j)
        {
            if (j < i)
                patch->cross[i * (i - 1) / 2 + j] = answer.x + answer.y * patch->p[j] + answer.z * patch->q[j];
        }
    }
}

ALWAYS_INLINE Mask patch_is_buried(const PatchBundle *patch, const Wide separations[4])
{
    const Wide deepest = wide_min(wide_min(separations[0], separations[1]), wide_min(separations[2], separations[3]));
    return is_buried(&patch->frame, deepest, patch->size);
}

ALWAYS_INLINE void prepare_patch(const BundleRange *range, uint32_t index, PatchBundle *patch, const AxisMasses *axes)
{
    const Batch *batch = range->batch;
    const Records manifolds = manifold_records(range, index);
    const Wide4 normal = wide_load(&manifolds, offsetof(Manifold, normal)),
                tangent = wide_load(&manifolds, offsetof(Manifold, tangent));
    const Wide4 arm_b = wide_load(&manifolds, offsetof(Manifold, arm_b));
    patch->frame.normal = wide3_of(normal);
    patch->frame.tangent = wide3_of(tangent);
    patch->frame.arm_a = wide3_of(wide_load(&manifolds, offsetof(Manifold, arm_a)));
    patch->frame.arm_b = wide3_of(arm_b);
    patch->frame.a = load_mass(batch, lanes_of(range->bucket->rows_a, index));
    patch->frame.b = load_mass(batch, lanes_of(range->bucket->rows_b, index));
    patch->friction = normal.w;
    patch->twist_friction = normal.w * tangent.w;
    load_points(&manifolds, offsetof(Manifold, p), patch->p);
    load_points(&manifolds, offsetof(Manifold, q), patch->q);

    Wide inverse_masses[4], forces[4], separations[4];
    prepare_masses(patch, axes, inverse_masses);
    for (int i = 0; i < 4; i += 2) {
        // Two points that nearly coincide are held back, or the leak would be amplified until it overshoots.
        const Wide cross = patch->cross[i ? 5 : 0],
                   independence = 1.0f - (patch->mass[i] * cross) * (patch->mass[i + 1] * cross);
        patch->pair_gain[i / 2] = 1.0f / wide_max(independence, wide_splat(max_float(2 * batch->substep.leak, 0.03f)));
    }
    const Wide h = wide_splat(batch->substep.h);
    patch->grip = wide3_scale(wide3_of(wide_load(&manifolds, offsetof(Manifold, grip))), h);
    patch->slow_grip = wide3_scale(wide3_of(wide_load(&manifolds, offsetof(Manifold, slow_grip))), h);
    load_points(&manifolds, offsetof(Manifold, forces), forces);
    load_points(&manifolds, offsetof(Manifold, separations), separations);
    Wide hidden = wide_splat(0);
    EACH_POINT(i)
    {
        patch->impulse[i] = forces[i] * h;
        patch->separation[i] = visible_separation(separations[i], patch->impulse[i], inverse_masses[i], arm_b.w, batch);
        hidden = wide_max(hidden, patch->separation[i] - separations[i]);
    }
    patch->size = arm_b.w;
    patch->overlaps = push_distance(wide_splat(0), hidden, arm_b.w, batch);
    if (mask_lanes(wide_positive(patch->overlaps)))
        note_overlaps(range, wide_positive(patch->overlaps), patch_is_buried(patch, separations));
}

ALWAYS_INLINE Wide coupling(const PatchBundle *patch, int i, int j)
{
    return patch->cross[j < i ? i * (i - 1) / 2 + j : j * (j - 1) / 2 + i];
}

// Two opposite points at once, exactly. `alone` is the change that each would make by itself. Taking the four points
// one by one would set a box spinning as it lands flat, and makes a narrow one chatter.
ALWAYS_INLINE void solve_diagonal(const PatchBundle *patch, int i, const Wide impulses[4], const Wide alone[2],
                                  Wide changes[4])
{
    const Wide first = patch->mass[i] * coupling(patch, i, i + 1),
               second = patch->mass[i + 1] * coupling(patch, i, i + 1);
    const Wide together = wide_max((alone[1] - second * alone[0]) * patch->pair_gain[i / 2], -impulses[i + 1]);
    changes[i] = wide_max(alone[0] - first * together, -impulses[i]);
    changes[i + 1] = wide_max(alone[1] - second * changes[i], -impulses[i + 1]);
}

// Returns the moments of the changes.
ALWAYS_INLINE Wide3 solve_normals(PatchBundle *patch, const PatchTwist *speed, const PatchTwist *travel,
                                  const Substep *substep)
{
    Wide changes[4], alone[4];
    EACH_POINT(i)
    {
        Wide opening = opening_at(patch, i, speed);
        if (i >= 2)
            opening += coupling(patch, i, 0) * changes[0] + coupling(patch, i, 1) * changes[1];
        alone[i] = normal_change(patch->impulse[i], patch->mass[i], opening,
                                 patch->separation[i] + opening_at(patch, i, travel), substep);
        if (i % 2)
            solve_diagonal(patch, i - 1, patch->impulse, &alone[i - 1], changes);
    }
    EACH_POINT(i)
    {
        patch->impulse[i] += changes[i];
    }
    return moments_of(patch, changes);
}

// Returns the change of the grip.
ALWAYS_INLINE Wide3 solve_friction(PatchBundle *patch, const PatchTwist *speed, Wide3 moments, const Substep *substep)
{
    const Wide load = sum_of_points(patch->impulse), most_twist = patch->twist_friction * load;
    const Wide3 old = patch->grip;
    const Wide twisting = speed->angular.z + wide3_dot(patch->slip_per_push[2], moments);
    const Wide twist = wide_clamp(damp_friction(old.z, &patch->slow_grip.z, substep) - patch->twist_mass * twisting,
                                  -most_twist, most_twist);
    const Wide slip_x =
        speed->linear.x + wide3_dot(patch->slip_per_push[0], moments) + patch->slip_per_twist[0] * (twist - old.z);
    const Wide slip_y =
        speed->linear.y + wide3_dot(patch->slip_per_push[1], moments) + patch->slip_per_twist[1] * (twist - old.z);
    const TangentMass *mass = &patch->tangent_mass;
    Wide x = damp_friction(old.x, &patch->slow_grip.x, substep) - (mass->xx * slip_x + mass->xy * slip_y);
    Wide y = damp_friction(old.y, &patch->slow_grip.y, substep) - (mass->xy * slip_x + mass->yy * slip_y);
    limit_to_circle(&x, &y, patch->friction * load);
    patch->grip = (Wide3){x, y, twist};
    return wide3_sub(patch->grip, old);
}

// One more round toward impulses, none negative, that open each point by at least what is wanted there.
ALWAYS_INLINE void relax_points(const PatchBundle *patch, const Wide wanted[4], Wide impulses[4])
{
    Wide changes[4], alone[4];
    EACH_POINT(i)
    {
        Wide lacking = wanted[i];
        EACH_POINT(j)
        {
            if (j != i)
                lacking -= coupling(patch, i, j) * impulses[j];
        }
        alone[i] = patch->mass[i] * lacking - impulses[i];
        if (i % 2) {
            solve_diagonal(patch, i - 1, impulses, &alone[i - 1], changes);
            impulses[i - 1] += changes[i - 1];
            impulses[i] += changes[i];
        }
    }
}

#define NOTHING_WANTED (-1e12f)

ALWAYS_INLINE void push_patch(const BundleRange *range, uint32_t index, const PatchBundle *patch,
                              const AxisMasses *axes)
{
    Mask overlaps = wide_positive(patch->overlaps);
    if (!mask_lanes(overlaps))
        return;
    const Records manifolds = manifold_records(range, index);
    const Wide size = patch->size;
    const Wide3 second = second_tangent(&patch->frame);
    RowPair rows = load_rows(range, index);
    Twist a = rows.a.travel, b = rows.b.travel;
    const PatchTwist travel = relative_twist(&patch->frame, second, &a, &b);

    Wide separations[4], distances[4], impulses[4] = {0};
    load_points(&manifolds, offsetof(Manifold, separations), separations);
    if (range->pass == PASS_HOLD)
        overlaps &= patch_is_buried(patch, separations);
    EACH_POINT(i)
    {
        const Wide distance = push_distance(separations[i], patch->separation[i], size, range->batch);
        distances[i] =
            wide_select(wide_positive(distance), still_to_open(distance, opening_at(patch, i, &travel), range->pass),
                        wide_splat(NOTHING_WANTED));
    }
    for (int round = 0; round < 2; round++)
        relax_points(patch, distances, impulses);
    const PatchTwist impulse = patch_impulse(moments_of(patch, impulses), wide3_splat(vec_splat(0)));
    apply_to_bodies(&patch->frame, second, axes, &a, &b, &impulse);
    select_twist(overlaps, &rows.a.travel, &a);
    select_twist(overlaps, &rows.b.travel, &b);
    store_rows(range, index, &rows, ROW_TRAVEL);
}

ALWAYS_INLINE Wide4 add_to_quad(const Records *manifolds, size_t offset, Wide3 change, const Wide *last)
{
    const Wide4 old = wide_load(manifolds, offset);
    const Wide4 sum = wide4_of(wide3_add(wide3_of(old), change), last ? *last : old.w);
    wide_store(manifolds, offset, sum);
    return sum;
}

// What a rich patch keeps in the manifold's spare places.
typedef struct RichResults {
    Wide roll[2], approach_speed, impulse;
} RichResults;

ALWAYS_INLINE void finish_patch(const BundleRange *range, uint32_t index, const PatchBundle *patch,
                                const RichResults *rich)
{
    const Substep *substep = &range->batch->substep;
    const Records manifolds = manifold_records(range, index);
    const RowPair rows = load_rows(range, index);
    const PatchTwist travel =
        relative_twist(&patch->frame, second_tangent(&patch->frame), &rows.a.travel, &rows.b.travel);

    Wide separations[4], forces[4], mass = wide_splat(0), deepest = wide_splat(0);
    load_points(&manifolds, offsetof(Manifold, separations), separations);
    EACH_POINT(i)
    {
        mass += wide_keep(wide_less(separations[i], wide_splat(0.5f * ABSENT_POINT)), patch->mass[i]);
        separations[i] += opening_at(patch, i, &travel);
        deepest = wide_min(separations[i], deepest);
        forces[i] = as_force(patch->impulse[i], substep);
    }
    store_points(&manifolds, offsetof(Manifold, separations), separations);
    store_forces(&manifolds, offsetof(Manifold, forces), (Wide4){forces[0], forces[1], forces[2], forces[3]}, true,
                 substep);
    store_forces(&manifolds, offsetof(Manifold, grip), wide4_of(wide3_as_force(patch->grip, substep), rich->roll[0]),
                 true, substep);
    store_forces(&manifolds, offsetof(Manifold, slow_grip),
                 wide4_of(wide3_as_force(patch->slow_grip, substep), rich->roll[1]), true, substep);

    const Wide4 slide = add_to_quad(&manifolds, offsetof(Manifold, slide), travel.linear, NULL);
    const Wide3 tilt =
        wide3_of(add_to_quad(&manifolds, offsetof(Manifold, tilt), travel.angular, &rich->approach_speed));
    const Wide3 turn =
        wide3_of(add_to_quad(&manifolds, offsetof(Manifold, turn), rows.b.travel.angular, &rich->impulse));
    const Wide size = patch->size;
    const Mask fresh =
        wide_less(wide3_length(wide3_of(slide)) + wide3_length(tilt) * slide.w, substep->recycle_drift * size) &
        wide_less(wide3_dot(turn, turn), wide_splat(square(substep->freeze_angle)));
    tally_contacts(range, index, sum_of_points(forces) * wide_inverse_or_zero(mass), size, deepest, ~fresh);
}
