// What the joint kernels share: a joint's two ends, and how their anchors answer an impulse. docs/solver.md derives the
// formulas. The ends are in the constraint's order, so b is dynamic and every impulse is the one on b.
//
// The bodies come into a substep with the last one's impulses applied again, along lever arms that have since turned.
// So a visit first takes back what the joint last applied, and then applies the whole of its new impulse.
#pragma once

#include "physics/constraints/six_axis/records.h"
#include "physics/solver/wide/solver_bodies.h"
#include "physics/tuning.h"

extern const ConstraintKernel PER_ISA(ball_kernel), PER_ISA(socket_kernel), PER_ISA(general_kernel);

// A pivot below this share of its block's trace is rounding error.
#define LEAST_PIVOT 1e-6f

typedef struct JointEnd {
    Wide3 turn;         // of its body in this step, at the last visit
    Wide3 spin;         // what the joint last gave to b, or took from a
    Wide3 arm;          // as the step began
    Wide3 inverse_mass; // by axis
    WideSym3 inverse_inertia;
    Wide share; // of the gap: it is pushed this far from its anchor toward the other's
} JointEnd;

// A large net streams through the cache in every substep, so what a plain iteration needs comes first.
typedef struct JointEnds {
    bool any_exact, any_split, awaits_answer; // in any lane
    Wide3 impulse, impulse_sum;
    JointEnd a, b;
    Wide3 centers; // from a's to b's, as the step began
    Wide rate;     // 1/s at which the anchors close
    Wide softness; // the share of its impulse that it loses in a substep
    Mask regular;  // no direction is immovable

    Wide part_a, part_b;   // of a crowded body that the joint works on, whose mass its end then has. Otherwise 1.
    Wide lever_a, lever_b; // m, as in Tie
    Wide rocking;          // the squared frequency at which a unit force rocks the two bodies across their arms
    WideInt place;         // a TiePlace
    Mask exact;            // its locks are solved exactly after each visit, and so are no springs
} JointEnds;

#define ITERATED_BYTES offsetof(JointEnds, part_a)

// Where the ends are in this substep.
typedef struct Stance {
    Wide3 arm_a, arm_b; // to where they are pushed
    Wide3 gap;          // from a's anchor to b's
} Stance;

// What a visit reads of the two bodies.
typedef struct EndMotions {
    Twist velocity_a, velocity_b; // without the joint's impulse
    Wide3 centers;                // from a's to b's

    // In the last substep, which is the forecast for this one. The spins would not do: the warm start can give a thin
    // body a wild one, which must not feed back.
    Wide3 turn_a, turn_b;
} EndMotions;

// How the relative motion answers an impulse at the anchors and an angular impulse: a symmetric 6 x 6 matrix.
typedef struct InverseMass {
    WideSym3 linear, angular;
    WideMat3 coupling; // the anchors' velocity per angular impulse
} InverseMass;

// A symmetric 3 x 3 matrix as L D L^T: the entries below L's diagonal, and the inverse of D.
typedef struct Factors {
    Wide yx, zx, zy;
    Wide3 inverse;
} Factors;

ALWAYS_INLINE Records core_records(const BundleRange *range, uint32_t bundle)
{
    return records_at(joint_in_play(&range->batch->graph->joints, 0).core, sizeof(SixAxisCore),
                      lanes_of(range->bucket->ids, bundle));
}

ALWAYS_INLINE Wide trace_of(const WideSym3 *m)
{
    return m->xx + m->yy + m->zz;
}

ALWAYS_INLINE Mask all_positive(Wide3 v)
{
    return wide_positive(wide_min(v.x, wide_min(v.y, v.z)));
}

ALWAYS_INLINE Wide3 turned_arm(Wide3 turn, Wide3 arm)
{
    const WideQuat q = wide_quat_from_turn(turn); // which is not normalised
    const Wide3 once = wide3_cross(q.v, arm);
    const Wide scale = 2.0f / (wide3_dot(q.v, q.v) + q.w * q.w);
    return wide3_add_scaled(arm, wide3_add_scaled(wide3_cross(q.v, once), once, q.w), scale);
}

ALWAYS_INLINE Stance stance_between(const JointEnds *ends, Wide3 centers, Wide3 arm_a, Wide3 arm_b)
{
    const Wide3 gap = wide3_add(centers, wide3_sub(arm_b, arm_a));
    return (Stance){wide3_add_scaled(arm_a, gap, ends->a.share), wide3_sub(arm_b, wide3_scale(gap, ends->b.share)),
                    gap};
}

ALWAYS_INLINE Stance first_stance(const JointEnds *ends)
{
    return stance_between(ends, ends->centers, ends->a.arm, ends->b.arm);
}

ALWAYS_INLINE Stance stance_of(const JointEnds *ends, const BodyPair *bodies)
{
    return stance_between(ends, wide3_add(ends->centers, wide3_sub(bodies->b.travel.linear, bodies->a.travel.linear)),
                          turned_arm(bodies->a.travel.angular, ends->a.arm),
                          turned_arm(bodies->b.travel.angular, ends->b.arm));
}

ALWAYS_INLINE InverseMass inverse_mass_of_end(const JointEnd *end, Wide3 r)
{
    const WideSym3 *i = &end->inverse_inertia;
    const WideMat3 c = {wide3_cross((Wide3){i->xx, i->xy, i->xz}, r), wide3_cross((Wide3){i->xy, i->yy, i->yz}, r),
                        wide3_cross((Wide3){i->xz, i->yz, i->zz}, r)};
    const Wide3 x = wide3_cross((Wide3){c.x.x, c.y.x, c.z.x}, r), y = wide3_cross((Wide3){c.x.y, c.y.y, c.z.y}, r),
                z = wide3_cross((Wide3){c.x.z, c.y.z, c.z.z}, r), m = end->inverse_mass;
    return (InverseMass){{x.x + m.x, y.y + m.y, z.z + m.z, x.y, x.z, y.z}, *i, c};
}

ALWAYS_INLINE InverseMass inverse_mass_of(const JointEnds *ends, const Stance *stance)
{
    const InverseMass a = inverse_mass_of_end(&ends->a, stance->arm_a),
                      b = inverse_mass_of_end(&ends->b, stance->arm_b);
    return (InverseMass){wide_sym_add(&a.linear, &b.linear),
                         wide_sym_add(&a.angular, &b.angular),
                         {wide3_add(a.coupling.x, b.coupling.x), wide3_add(a.coupling.y, b.coupling.y),
                          wide3_add(a.coupling.z, b.coupling.z)}};
}

ALWAYS_INLINE Wide least_pivot(const WideSym3 *block)
{
    return LEAST_PIVOT * trace_of(block) + 1e-32f;
}

// A direction with no inverse mass is left out, unless it is known to have one that rounding has swallowed.
ALWAYS_INLINE Wide inverse_pivot(Wide pivot, Wide least, Mask regular)
{
    return wide_keep(regular | wide_less(least, pivot), 1.0f / wide_max(pivot, least));
}

ALWAYS_INLINE Factors factorize(const WideSym3 *m, Mask regular)
{
    const Wide least = least_pivot(m);
    const Wide x = inverse_pivot(m->xx, least, regular), yx = m->xy * x, zx = m->xz * x;
    const Wide y = inverse_pivot(m->yy - yx * m->xy, least, regular), rest = m->yz - zx * m->xy, zy = rest * y;
    return (Factors){yx, zx, zy, {x, y, inverse_pivot(m->zz - zx * m->xz - zy * rest, least, regular)}};
}

ALWAYS_INLINE Wide3 solve_factored(const Factors *f, Wide3 b)
{
    const Wide by = b.y - f->yx * b.x, z = (b.z - f->zx * b.x - f->zy * by) * f->inverse.z;
    const Wide y = by * f->inverse.y - f->zy * z;
    return (Wide3){b.x * f->inverse.x - f->yx * y - f->zx * z, y, z};
}

ALWAYS_INLINE Twist relative_at(const Stance *stance, const Twist *a, const Twist *b)
{
    return (Twist){wide3_sub(twist_at(b, stance->arm_b), twist_at(a, stance->arm_a)),
                   wide3_sub(b->angular, a->angular)};
}

// An anchor goes round its centre of mass, so a substep takes it inward from its tangent, at this mean speed.
ALWAYS_INLINE Wide3 curving(Wide3 turn, Wide3 arm, float inverse_h)
{
    const Wide scale = wide_max(0.5f * inverse_h - wide3_dot(turn, turn) * (inverse_h / 24), wide_splat(0));
    return wide3_scale(wide3_cross(turn, wide3_cross(turn, arm)), scale);
}

// How fast the anchors part in the coming substep beyond what their velocities say.
ALWAYS_INLINE Wide3 drift_of(const Stance *stance, const EndMotions *motions, float inverse_h)
{
    return wide3_sub(curving(motions->turn_b, stance->arm_b, inverse_h),
                     curving(motions->turn_a, stance->arm_a, inverse_h));
}

// 1/s at which a lock closes, if it is to be as stiff as JOINT_STIFFNESS asks. Zero for an exact one.
ALWAYS_INLINE Wide lock_rate(const JointEnds *ends, const Substep *substep)
{
    return ends->softness * (JOINT_STIFFNESS * substep->inverse_h);
}

// The relative motion that the joint's last impulse made.
ALWAYS_INLINE Twist last_effect(const JointEnds *ends, const Stance *stance)
{
    const Twist a = {wide3_mul(ends->a.inverse_mass, ends->impulse), ends->a.spin},
                b = {wide3_mul(ends->b.inverse_mass, ends->impulse), ends->b.spin};
    return (Twist){wide3_add(twist_at(&b, stance->arm_b), twist_at(&a, stance->arm_a)),
                   wide3_add(b.angular, a.angular)};
}

// A body's velocity, with what the joint's impulse does to its b added. For a, that takes the impulse back.
ALWAYS_INLINE Twist with_effect(const Twist *velocity, const JointEnd *end, Wide3 impulse)
{
    return (Twist){wide3_add(velocity->linear, wide3_mul(end->inverse_mass, impulse)),
                   wide3_add(velocity->angular, end->spin)};
}

ALWAYS_INLINE Twist without_effect(const Twist *velocity, const JointEnd *end, Wide3 impulse)
{
    return (Twist){wide3_sub(velocity->linear, wide3_mul(end->inverse_mass, impulse)),
                   wide3_sub(velocity->angular, end->spin)};
}

// The torques are about the centres of mass.
ALWAYS_INLINE void set_impulse(JointEnds *ends, Wide3 impulse, Wide3 torque_a, Wide3 torque_b)
{
    ends->impulse = impulse;
    ends->a.spin = wide_sym_apply(&ends->a.inverse_inertia, torque_a);
    ends->b.spin = wide_sym_apply(&ends->b.inverse_inertia, torque_b);
}

ALWAYS_INLINE void spread_change(Twist *velocity, const Twist *before, Wide part)
{
    const Twist whole = {wide3_add_scaled(before->linear, wide3_sub(velocity->linear, before->linear), part),
                         wide3_add_scaled(before->angular, wide3_sub(velocity->angular, before->angular), part)};
    select_twist(wide_less(part, wide_splat(1)), velocity, &whole);
}

// What the joint did to a part of a body is spread over the whole.
ALWAYS_INLINE void store_ends(const BundleRange *range, uint32_t bundle, const JointEnds *ends, BodyPair *bodies)
{
    if (ends->any_split) {
        const BodyPair before = load_bodies(range, bundle);
        spread_change(&bodies->a.velocity, &before.a.velocity, ends->part_a);
        spread_change(&bodies->b.velocity, &before.b.velocity, ends->part_b);
    }
    store_bodies(range, bundle, bodies, PART_VELOCITY);
}

ALWAYS_INLINE void warm_ends(const BundleRange *range, uint32_t bundle, const JointEnds *ends)
{
    BodyPair bodies = load_bodies(range, bundle);
    bodies.a.velocity = without_effect(&bodies.a.velocity, &ends->a, ends->impulse);
    bodies.b.velocity = with_effect(&bodies.b.velocity, &ends->b, ends->impulse);
    store_ends(range, bundle, ends, &bodies);
}

// Begins a visit.
ALWAYS_INLINE void read_motions(const BundleRange *range, uint32_t bundle, JointEnds *ends, EndMotions *motions)
{
    const WideBody a = load_side(range, range->bucket->offsets_a, bundle);
    motions->velocity_a = with_effect(&a.velocity, &ends->a, ends->impulse);
    motions->turn_a = wide3_sub(a.travel.angular, ends->a.turn);
    ends->a.turn = a.travel.angular;
    const WideBody b = load_side(range, range->bucket->offsets_b, bundle);
    motions->velocity_b = without_effect(&b.velocity, &ends->b, ends->impulse);
    motions->turn_b = wide3_sub(b.travel.angular, ends->b.turn);
    ends->b.turn = b.travel.angular;
    motions->centers = wide3_add(ends->centers, wide3_sub(b.travel.linear, a.travel.linear));
}

ALWAYS_INLINE Stance stance_in_visit(const JointEnds *ends, const EndMotions *motions)
{
    return stance_between(ends, motions->centers, turned_arm(ends->a.turn, ends->a.arm),
                          turned_arm(ends->b.turn, ends->b.arm));
}

// Ends a visit, once the joint has its new impulse.
ALWAYS_INLINE void write_motions(const BundleRange *range, uint32_t bundle, const JointEnds *ends,
                                 const EndMotions *motions)
{
    BodyPair bodies = {{.velocity = without_effect(&motions->velocity_a, &ends->a, ends->impulse)},
                       {.velocity = with_effect(&motions->velocity_b, &ends->b, ends->impulse)}};
    store_ends(range, bundle, ends, &bodies);
}

// The bodies' rotations as the step begins; none for a static side.
typedef struct EndRotations {
    WideQuat a, b;
} EndRotations;

// Fills in everything but the spins, the rate and what depends on crowding, with the impulse of last step's force.
EndRotations PER_ISA(open_joint_ends)(const BundleRange *range, uint32_t bundle, JointEnds *ends);

// `held` marks the lanes in which a lock, a spring or a motor ties the ends' turns together.
void PER_ISA(ease_crowding)(const BundleRange *range, uint32_t bundle, JointEnds *ends, Mask held);

// For a joint that holds its anchors together, once it has its spins.
void PER_ISA(set_closing_rate)(const Substep *substep, JointEnds *ends);

// What a joint's limits, motors, friction and strength have come to. Zeros if it has none.
typedef struct JointLoad {
    Wide linear, angular; // m/s and rad/s: the most that one of those gave its axis in the last substep
    Wide swing;           // N s/m: the impulse on its distance, over that distance
    Mask stuck;           // friction holds its turns
    Mask spent;           // it has broken
} JointLoad;

// Stores the forces, tells the islands of the strain, and lists the joints that break.
void PER_ISA(close_joint_ends)(const BundleRange *range, uint32_t bundle, const JointEnds *ends, const JointLoad *load);

Hold PER_ISA(hold_by_pin)(const Batch *batch, uint32_t id);
