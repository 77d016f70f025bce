// A contact patch as one block: four normal rows, solved in turn without going back to the bodies, then friction
// against twisting and sliding at the patch's centre. The plain and the rich kernel both build on this.
#pragma once

#include "physics/constraints/contact/wide/contact.h"

#define EACH_POINT(i) UNROLLED for (int i = 0; i < 4; i++) // NOLINT(bugprone-macro-parentheses)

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
    Wide total;                            // of all four, so far in the step
    Wide3 friction_impulse, mean_friction; // x and y along the tangents, z about the normal
    Soak soak;
    Wide overlaps; // positive where position correction has work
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

ALWAYS_INLINE PatchTwist patch_impulse(Wide3 moments, Wide3 friction_impulse)
{
    return (PatchTwist){{friction_impulse.x, friction_impulse.y, moments.x},
                        {moments.y, moments.z, friction_impulse.z}};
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

// The linear part of the inverse mass, in the patch's axes.
ALWAYS_INLINE WideSym3 linear_inverse_mass(const ContactFrame *frame, Wide3 second, const AxisMasses *axes)
{
    if (!axes) {
        const Wide mass = frame->a.inverse_mass + frame->b.inverse_mass;
        return (WideSym3){.xx = mass, .yy = mass, .zz = mass};
    }
    const Wide3 masses = wide3_add(axes->a, axes->b), x = wide3_mul(masses, frame->tangent),
                y = wide3_mul(masses, second);
    // A normal that lies almost along a locked axis would ask for a huge move along the free ones. A little softness
    // prevents it.
    const Wide along_normal = wide3_dot(wide3_mul(masses, frame->normal), frame->normal);
    const Wide softness = LOCK_SOFTNESS * (frame->a.inverse_mass + frame->b.inverse_mass - along_normal);
    return (WideSym3){wide3_dot(x, frame->tangent), wide3_dot(y, second),        along_normal + softness,
                      wide3_dot(x, second),         wide3_dot(x, frame->normal), wide3_dot(y, frame->normal)};
}

// Fills in everything that follows from the frame and the points. Gives each point's inverse mass.
ALWAYS_INLINE void prepare_masses(PatchBundle *patch, const AxisMasses *axes, Wide inverse_masses[4])
{
    const ContactFrame *frame = &patch->frame;
    const Wide3 second = second_tangent(frame);
    const WideSym3 linear = linear_inverse_mass(frame, second, axes);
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

// Overlap that is hidden point by point would leave nothing to stand a tilted body up again. So the points hide more
// nearly the same depth, as far as their load allows, and the springs see as much in all as before.
ALWAYS_INLINE void show_tilt(PatchBundle *patch, const Wide separations[4])
{
    Wide hidden[4], closed[4], shown[4], widest = wide_splat(0);
    EACH_POINT(i)
    {
        hidden[i] = patch->separation[i] - separations[i];
        closed[i] = wide_keep(~wide_positive(separations[i]), wide_splat(1));
        shown[i] = closed[i] * -patch->separation[i];
    }
    const Wide share = wide_inverse_or_zero(sum_of_points(closed)), mean = sum_of_points(hidden) * share;
    EACH_POINT(i)
    {
        hidden[i] = closed[i] * (hidden[i] - mean);
        widest = wide_max(widest, wide_abs(hidden[i]));
    }
    const Wide scale = wide_min(sum_of_points(shown) * share * wide_inverse_or_zero(widest), wide_splat(1));
    EACH_POINT(i)
    {
        patch->separation[i] =
            wide_select(wide_positive(widest), patch->separation[i] - scale * hidden[i], patch->separation[i]);
    }
}

ALWAYS_INLINE void prepare_patch(const BundleRange *range, uint32_t index, PatchBundle *patch, const AxisMasses *axes)
{
    const Batch *batch = range->batch;
    const Records manifolds = manifold_records(range, index);
    const Wide3 normal = LOAD_VEC3(&manifolds, Manifold, normal), tangent = LOAD_VEC3(&manifolds, Manifold, tangent),
                arm_b = LOAD_VEC3(&manifolds, Manifold, arm_b);
    const Wide friction = LOAD_FLOAT(&manifolds, Manifold, friction), radius = LOAD_FLOAT(&manifolds, Manifold, radius),
               size = LOAD_FLOAT(&manifolds, Manifold, size);
    patch->frame.normal = normal;
    patch->frame.tangent = tangent;
    patch->frame.arm_a = LOAD_VEC3(&manifolds, Manifold, arm_a);
    patch->frame.arm_b = arm_b;
    patch->frame.a = load_mass(batch, lanes_of(range->bucket->offsets_a, index));
    patch->frame.b = load_mass(batch, lanes_of(range->bucket->offsets_b, index));
    patch->friction = friction;
    patch->twist_friction = friction * radius;
    load_points(&manifolds, QUAD_START(Manifold, p, 4), patch->p);
    load_points(&manifolds, QUAD_START(Manifold, q, 4), patch->q);

    Wide inverse_masses[4], forces[4], separations[4];
    prepare_masses(patch, axes, inverse_masses);
    for (int i = 0; i < 4; i += 2) {
        // Two points that nearly coincide are held back, or the softness would be amplified until it overshoots.
        const Wide cross = patch->cross[i ? 5 : 0],
                   independence = 1.0f - (patch->mass[i] * cross) * (patch->mass[i + 1] * cross);
        patch->pair_gain[i / 2] =
            1.0f / wide_max(independence, wide_splat(max_float(2 * batch->substep.softness, 0.03f)));
    }
    const Wide h = wide_splat(batch->substep.h);
    patch->friction_impulse = wide3_scale(LOAD_VEC3(&manifolds, Manifold, friction_force), h);
    patch->mean_friction = wide3_scale(LOAD_VEC3(&manifolds, Manifold, mean_friction), h);
    load_points(&manifolds, QUAD_START(Manifold, forces, 4), forces);
    load_points(&manifolds, QUAD_START(Manifold, separations, 4), separations);
    Wide hidden = wide_splat(0);
    EACH_POINT(i)
    {
        patch->impulse[i] = forces[i] * h;
        patch->separation[i] = visible_separation(separations[i], patch->impulse[i], inverse_masses[i], size, batch);
        hidden = wide_max(hidden, patch->separation[i] - separations[i]);
    }
    if (mask_lanes(wide_positive(hidden)))
        show_tilt(patch, separations);
    patch->size = size;
    patch->soak = load_soak(&manifolds, sum_of_points(patch->mass));
    patch->total = wide_splat(0);
    patch->overlaps = correction_distance(wide_splat(0), hidden, size, batch);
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

// Damps the changes that a solve has found, and makes them. Returns their moments.
ALWAYS_INLINE Wide3 change_impulses(PatchBundle *patch, Wide changes[4], const Substep *substep)
{
    const Wide before = sum_of_points(patch->impulse);
    Wide loss;
    if (soak_up(&patch->soak, before, wide_max(before + sum_of_points(changes), wide_splat(0)), substep, &loss)) {
        EACH_POINT(i)
        {
            changes[i] -= loss * (patch->impulse[i] + changes[i]);
        }
    }
    EACH_POINT(i)
    {
        patch->impulse[i] += changes[i];
    }
    return moments_of(patch, changes);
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
    return change_impulses(patch, changes, substep);
}

// Returns the change of the friction impulse.
ALWAYS_INLINE Wide3 solve_friction(PatchBundle *patch, const PatchTwist *speed, Wide3 moments, const Substep *substep)
{
    const Wide load = sum_of_points(patch->impulse), most_twist = patch->twist_friction * load;
    const Wide3 old = patch->friction_impulse;
    patch->total += load;
    const Wide twisting = speed->angular.z + wide3_dot(patch->slip_per_push[2], moments);
    const Wide twist = wide_clamp(damp_friction(old.z, &patch->mean_friction.z, substep) - patch->twist_mass * twisting,
                                  -most_twist, most_twist);
    const Wide slip_x =
        speed->linear.x + wide3_dot(patch->slip_per_push[0], moments) + patch->slip_per_twist[0] * (twist - old.z);
    const Wide slip_y =
        speed->linear.y + wide3_dot(patch->slip_per_push[1], moments) + patch->slip_per_twist[1] * (twist - old.z);
    const TangentMass *mass = &patch->tangent_mass;
    Wide x = damp_friction(old.x, &patch->mean_friction.x, substep) - (mass->xx * slip_x + mass->xy * slip_y);
    Wide y = damp_friction(old.y, &patch->mean_friction.y, substep) - (mass->xy * slip_x + mass->yy * slip_y);
    limit_to_circle(&x, &y, patch->friction * load);
    patch->friction_impulse = (Wide3){x, y, twist};
    return wide3_sub(patch->friction_impulse, old);
}

// A bundle between the parts of an iteration.
typedef struct PatchVisit {
    BodyPair bodies;
    Wide3 second;
    PatchTwist speed, travel;
    Wide3 moments, friction_impulse; // the changes
} PatchVisit;

ALWAYS_INLINE void measure_patch(const PatchBundle *patch, const BodyPair *bodies, PatchVisit *visit)
{
    const ContactFrame *frame = &patch->frame;
    visit->bodies.a.velocity = bodies->a.velocity;
    visit->bodies.b.velocity = bodies->b.velocity;
    visit->bodies.a.travel.angular = bodies->a.travel.angular;
    visit->bodies.b.travel.angular = bodies->b.travel.angular;
    visit->second = second_tangent(frame);
    const PatchTwist travel = relative_twist(frame, visit->second, &bodies->a.travel, &bodies->b.travel);
    visit->travel.linear.z = travel.linear.z;
    visit->travel.angular.x = travel.angular.x;
    visit->travel.angular.y = travel.angular.y;
    visit->speed = relative_twist(frame, visit->second, &bodies->a.velocity, &bodies->b.velocity);
}

ALWAYS_INLINE void respond_to_patch(const BundleRange *range, uint32_t index, const PatchBundle *patch,
                                    const AxisMasses *axes, const PatchVisit *visit)
{
    BodyPair bodies = {{visit->bodies.a.velocity, {.angular = visit->bodies.a.travel.angular}},
                       {visit->bodies.b.velocity, {.angular = visit->bodies.b.travel.angular}}};
    const PatchTwist impulse = patch_impulse(visit->moments, visit->friction_impulse);
    apply_to_bodies(&patch->frame, visit->second, axes, &bodies.a.velocity, &bodies.b.velocity, &impulse);
    store_bodies(range, index, &bodies, PART_VELOCITY);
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

ALWAYS_INLINE void correct_patch(const BundleRange *range, uint32_t index, const PatchBundle *patch,
                                 const AxisMasses *axes)
{
    Mask overlaps = wide_positive(patch->overlaps);
    if (!mask_lanes(overlaps))
        return;
    const Records manifolds = manifold_records(range, index);
    const Wide size = patch->size;
    const Wide3 second = second_tangent(&patch->frame);
    BodyPair bodies = load_bodies(range, index);
    Twist a = bodies.a.travel, b = bodies.b.travel;
    const PatchTwist travel = relative_twist(&patch->frame, second, &a, &b);

    Wide separations[4], distances[4], impulses[4] = {0};
    load_points(&manifolds, QUAD_START(Manifold, separations, 4), separations);
    if (range->pass == PASS_CORRECT_BURIED)
        overlaps &= patch_is_buried(patch, separations);
    EACH_POINT(i)
    {
        const Wide distance = correction_distance(separations[i], patch->separation[i], size, range->batch);
        distances[i] =
            wide_select(wide_positive(distance), still_to_open(distance, opening_at(patch, i, &travel), range->pass),
                        wide_splat(NOTHING_WANTED));
    }
    for (int round = 0; round < 2; round++)
        relax_points(patch, distances, impulses);
    const PatchTwist impulse = patch_impulse(moments_of(patch, impulses), wide3_splat(vec_splat(0)));
    apply_to_bodies(&patch->frame, second, axes, &a, &b, &impulse);
    select_twist(overlaps, &bodies.a.travel, &a);
    select_twist(overlaps, &bodies.b.travel, &b);
    store_bodies(range, index, &bodies, PART_TRAVEL);
}

// Whether three points or more are near.
ALWAYS_INLINE Mask lies_flush(const Wide separations[4], Wide size)
{
    const Wide *s = separations;
    const Wide third = wide_max(wide_min(wide_max(s[0], s[1]), wide_max(s[2], s[3])),
                                wide_max(wide_min(s[0], s[1]), wide_min(s[2], s[3])));
    return wide_less(third, CONTACT_MARGIN * size);
}

// `roll` is the torque of rolling resistance about each tangent.
ALWAYS_INLINE void finish_patch(const BundleRange *range, uint32_t index, const PatchBundle *patch, const Wide roll[2])
{
    const Substep *substep = &range->batch->substep;
    const Records manifolds = manifold_records(range, index);
    const BodyPair bodies = load_bodies(range, index);
    const PatchTwist travel =
        relative_twist(&patch->frame, second_tangent(&patch->frame), &bodies.a.travel, &bodies.b.travel);

    Wide separations[4], forces[4], mass = wide_splat(0), deepest = wide_splat(0);
    load_points(&manifolds, QUAD_START(Manifold, separations, 4), separations);
    EACH_POINT(i)
    {
        mass += wide_keep(wide_less(separations[i], wide_splat(0.5f * ABSENT_POINT)), patch->mass[i]);
        separations[i] += opening_at(patch, i, &travel);
        deepest = wide_min(separations[i], deepest);
        forces[i] = as_force(patch->impulse[i], substep);
    }
    store_soak(&manifolds, &patch->soak, patch->frame.arm_a);
    store_points(&manifolds, QUAD_START(Manifold, separations, 4), separations);
    store_forces(&manifolds, QUAD_START(Manifold, forces, 4), (Wide4){forces[0], forces[1], forces[2], forces[3]}, true,
                 substep);
    store_forces(&manifolds, QUAD_OF(Manifold, friction_force, drift_or_roll),
                 wide4_of(wide3_as_force(patch->friction_impulse, substep), roll[0]), true, substep);
    store_forces(&manifolds, QUAD_OF(Manifold, mean_friction, second_roll),
                 wide4_of(wide3_as_force(patch->mean_friction, substep), roll[1]), true, substep);

    const Wide3 slide = wide3_add(LOAD_VEC3(&manifolds, Manifold, slide), travel.linear),
                tilt = wide3_add(LOAD_VEC3(&manifolds, Manifold, tilt), travel.angular),
                turn = wide3_add(LOAD_VEC3(&manifolds, Manifold, turn), bodies.b.travel.angular);
    const Wide reach = LOAD_FLOAT(&manifolds, Manifold, reach),
               approach = LOAD_FLOAT(&manifolds, Manifold, approach_speed),
               total = LOAD_FLOAT(&manifolds, Manifold, impulse) + bearable(patch->total);
    STORE_VEC3_AND(&manifolds, Manifold, slide, slide, reach, reach);
    STORE_VEC3_AND(&manifolds, Manifold, tilt, tilt, approach_speed, approach);
    STORE_VEC3_AND(&manifolds, Manifold, turn, turn, impulse, total);
    const Wide size = patch->size;
    const Mask fresh = wide_less(wide3_length(slide) + wide3_length(tilt) * reach, substep->recycle_drift * size) &
                       wide_less(wide3_dot(turn, turn), wide_splat(square(substep->recycle_angle)));
    tally_contacts(range, index, sum_of_points(forces) * wide_inverse_or_zero(mass), size, deepest, ~fresh,
                   lies_flush(separations, size));
}
