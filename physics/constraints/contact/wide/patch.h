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

ALWAYS_INLINE Wide deepest_of(const Wide separations[4])
{
    return wide_min(wide_min(separations[0], separations[1]), wide_min(separations[2], separations[3]));
}

ALWAYS_INLINE Mask patch_is_buried(const PatchBundle *patch, const Wide separations[4])
{
    return is_buried(&patch->frame, deepest_of(separations), patch->size);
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
