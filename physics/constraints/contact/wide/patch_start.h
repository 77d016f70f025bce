// Builds a bundle of patches from their manifolds and the masses of their bodies.
#pragma once

#include "physics/constraints/contact/wide/patch.h"

// How a body gives way at the patch's centre, in the patch's axes, as far as that comes from turning.
typedef struct Compliance {
    WideSym3 linear;  // speed per impulse
    WideMat3 spin;    // spin per impulse along each axis
    WideSym3 angular; // spin per angular impulse
} Compliance;

ALWAYS_INLINE WideSym3 inertia_in_patch_axes(const ContactFrame *frame, Wide3 second, const WideSym3 *inertia)
{
    const Wide3 x = to_patch_axes(frame, second, wide_sym_apply(inertia, frame->tangent));
    const Wide3 about_y = wide_sym_apply(inertia, second);
    return (WideSym3){
        x.x, wide3_dot(about_y, second),       wide3_dot(wide_sym_apply(inertia, frame->normal), frame->normal), x.y,
        x.z, wide3_dot(about_y, frame->normal)};
}

ALWAYS_INLINE Wide3 column_difference(Wide3 a, Wide of_a, Wide3 b, Wide of_b)
{
    return wide3_sub(wide3_scale(a, of_a), wide3_scale(b, of_b));
}

ALWAYS_INLINE void find_compliance(const ContactFrame *frame, Wide3 second, const WideMass *mass, const Wide3 *arm,
                                   Compliance *result)
{
    result->angular = inertia_in_patch_axes(frame, second, &mass->inverse_inertia);
    const Wide3 r = to_patch_axes(frame, second, *arm);
    const WideSym3 *m = &result->angular;
    const Wide3 mx = {m->xx, m->xy, m->xz}, my = {m->xy, m->yy, m->yz}, mz = {m->xz, m->yz, m->zz};
    const Wide3 x = column_difference(my, r.z, mz, r.y), y = column_difference(mz, r.x, mx, r.z),
                z = column_difference(mx, r.y, my, r.x);
    result->spin = (WideMat3){x, y, z};
    const Wide3 speed_x = wide3_cross(x, r), speed_y = wide3_cross(y, r);
    result->linear = (WideSym3){speed_x.x, speed_y.y, wide3_cross(z, r).z, speed_x.y, speed_x.z, speed_y.z};
    KEEP_IN_MEMORY(*result);
}

// Adds how the bodies give way without turning, in the patch's axes.
ALWAYS_INLINE void add_inverse_masses(WideSym3 *linear, const ContactFrame *frame, Wide3 second, const AxisMasses *axes)
{
    const Wide mass = frame->a.inverse_mass + frame->b.inverse_mass;
    if (!axes) {
        linear->xx += mass;
        linear->yy += mass;
        linear->zz += mass;
        return;
    }
    const Wide3 masses = wide3_add(axes->a, axes->b), x = wide3_mul(masses, frame->tangent),
                y = wide3_mul(masses, second);
    // A normal that lies almost along a locked axis would ask for a huge move along the free ones. A little softness
    // prevents it.
    const Wide along_normal = wide3_dot(wide3_mul(masses, frame->normal), frame->normal);
    const Wide softness = LOCK_SOFTNESS * (mass - along_normal);
    *linear = wide_sym_add(linear,
                           &(WideSym3){wide3_dot(x, frame->tangent), wide3_dot(y, second), along_normal + softness,
                                       wide3_dot(x, second), wide3_dot(x, frame->normal), wide3_dot(y, frame->normal)});
}

// Fills in everything that follows from the frame and the points. Gives each point's inverse mass.
ALWAYS_INLINE void prepare_masses(PatchBundle *patch, const AxisMasses *axes, Wide inverse_masses[4])
{
    const ContactFrame *frame = &patch->frame;
    const Wide3 second = second_tangent(frame);
    Compliance a, b;
    find_compliance(frame, second, &frame->a, &frame->arm_a, &a);
    FORGET(frame);
    find_compliance(frame, second, &frame->b, &frame->arm_b, &b);
    WideSym3 linear = wide_sym_add(&a.linear, &b.linear);
    add_inverse_masses(&linear, frame, second, axes);
    const WideSym3 angular = wide_sym_add(&a.angular, &b.angular);
    const Wide3 x_spin = wide3_add(a.spin.x, b.spin.x), y_spin = wide3_add(a.spin.y, b.spin.y),
                push_spin = wide3_add(a.spin.z, b.spin.z);

    patch->tangent_mass = invert_tangent_block(linear.xx, linear.xy, linear.yy);
    patch->twist_mass = wide_inverse_or_zero(angular.zz);
    patch->slip_per_twist[0] = x_spin.z;
    patch->slip_per_twist[1] = y_spin.z;
    patch->slip_per_push[0] = (Wide3){linear.xz, x_spin.x, x_spin.y};
    patch->slip_per_push[1] = (Wide3){linear.yz, y_spin.x, y_spin.y};
    patch->slip_per_push[2] = (Wide3){push_spin.z, angular.xz, angular.yz};

    const WideSym3 normal = {linear.zz, angular.xx, angular.yy, push_spin.x, push_spin.y, angular.xy};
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

// Copies from the manifolds.
ALWAYS_INLINE void load_patch(const BundleRange *range, uint32_t index, PatchBundle *patch, Wide separations[4])
{
    const Records manifolds = manifold_records(range, index);
    const Wide h = wide_splat(range->batch->substep.h);
    const Wide radius = load_frame(&manifolds, &patch->frame, &patch->friction, &patch->soak, &patch->size);
    patch->twist_friction = patch->friction * radius;
    load_points(&manifolds, QUAD_START(Manifold, p, 4), patch->p);
    load_points(&manifolds, QUAD_START(Manifold, q, 4), patch->q);
    load_points(&manifolds, QUAD_START(Manifold, separations, 4), separations);
    Wide forces[4];
    load_points(&manifolds, QUAD_START(Manifold, forces, 4), forces);
    EACH_POINT(i)
    {
        patch->impulse[i] = forces[i] * h;
    }
    patch->friction_impulse = wide3_scale(LOAD_VEC3(&manifolds, Manifold, friction_force), h);
    patch->mean_friction = wide3_scale(LOAD_VEC3(&manifolds, Manifold, mean_friction), h);
    patch->total = wide_splat(0);
}

// Finds the separations that the springs see, and whether position correction must undo the rest.
ALWAYS_INLINE void hide_overlap(const BundleRange *range, PatchBundle *patch, const Wide separations[4],
                                const Wide inverse_masses[4])
{
    Wide hidden = wide_splat(0);
    EACH_POINT(i)
    {
        patch->separation[i] =
            visible_separation(separations[i], patch->impulse[i], inverse_masses[i], patch->size, range->batch);
        hidden = wide_max(hidden, patch->separation[i] - separations[i]);
    }
    if (mask_lanes(wide_positive(hidden)))
        show_tilt(patch, separations);
    patch->overlaps = correction_distance(wide_splat(0), hidden, patch->size, range->batch);
    if (mask_lanes(wide_positive(patch->overlaps)))
        note_overlaps(range, wide_positive(patch->overlaps), patch_is_buried(patch, separations));
}

ALWAYS_INLINE void prepare_patch(const BundleRange *range, uint32_t index, PatchBundle *patch, const AxisMasses *axes)
{
    Wide inverse_masses[4], separations[4];
    load_patch(range, index, patch, separations);
    KEEP_IN_MEMORY(separations);
    load_masses(range, index, &patch->frame);
    FORGET(patch);
    prepare_masses(patch, axes, inverse_masses);
    KEEP_IN_MEMORY(inverse_masses);
    FORGET(patch);
    for (int i = 0; i < 4; i += 2) {
        // Two points that nearly coincide are held back, or the softness would be amplified until it overshoots.
        const Wide cross = patch->cross[i ? 5 : 0],
                   independence = 1.0f - (patch->mass[i] * cross) * (patch->mass[i + 1] * cross);
        patch->pair_gain[i / 2] =
            1.0f / wide_max(independence, wide_splat(max_float(2 * range->batch->substep.softness, 0.03f)));
    }
    patch->soak.gentle = GENTLE_SPEED * sum_of_points(patch->mass);
    hide_overlap(range, patch, separations, inverse_masses);
}
