// An iteration of a joint with limits and motors. Its locks are solved exactly, by eliminating them one after another,
// so every other axis sees the mass that it really moves: a hinge's motor turns the door about its edge, not its
// centre.
//
// An axis that some lane needs is worked out for all, and adds zeros to the others. Only the sign of a zero can tell,
// and that is dropped from the result.
#pragma once

#include "physics/constraints/six_axis/wide/rig.h"

// One axis: its direction in the world, and the relative motion that a unit impulse along it gives.
typedef struct AxisRow {
    Wide3 direction;
    Twist effect;
    Wide value, inverse_mass, mass;
    Wide impulse; // of a lock, before the axes after it are known
    uint32_t axis;
} AxisRow;

typedef struct Visit {
    EndMotions motions;
    Stance stance;
    WideMat3 frame; // A's axes, reversed where the joint is flipped
    WideQuat turn;  // from A to B
    InverseMass inverse_mass;
    Twist velocity; // of b against a, with the impulses found so far
    Twist yielded;  // what the locks let through, which makes them springs
    Twist wrench;   // the new impulse
    Twist yielding; // its part that is not from the locks
    Twist moved;    // the velocity at which the last substep moved b against a; only for friction or if not PINNED
    Twist drift;    // how much faster than their speeds say the anchors part and the axes turn
    Wide distance_drift;
    Wide least_linear, least_angular;
    Mask regular;
    Wide3 pin_impulse;
    WideMat3 pin_per_torque; // what the pin gives up for each unit of angular impulse
    AxisRow locks[RIG_AXES], others[RIG_AXES];
    uint32_t lock_count, other_count;
} Visit;

ALWAYS_INLINE bool is_angular(uint32_t axis)
{
    return PINNED || axis >= AXIS_ANGULAR;
}

ALWAYS_INLINE WideQuat select_quat(Mask mask, WideQuat yes, WideQuat no)
{
    return (WideQuat){wide3_select(mask, yes.v, no.v), wide_select(mask, yes.w, no.w)};
}

ALWAYS_INLINE void place_frames(const RigBundle *bundle, Wide3 turn_a, Wide3 turn_b, Visit *visit)
{
    const WideQuat a = wide_quat_mul(wide_quat_from_turn(turn_a), bundle->frame_a),
                   b = wide_quat_mul(wide_quat_from_turn(turn_b), bundle->frame_b);
    const WideQuat turn = wide_quat_normalize(wide_quat_mul(wide_quat_conjugate(a), b));
    const WideMat3 axes = wide_quat_to_matrix(wide_quat_normalize(select_quat(bundle->flipped, b, a)));
    const Wide sign = wide_select(bundle->flipped, wide_splat(-1), wide_splat(1));
    visit->frame = (WideMat3){wide3_scale(axes.x, sign), wide3_scale(axes.y, sign), wide3_scale(axes.z, sign)};
    visit->turn =
        (WideQuat){wide3_scale(turn.v, wide_select(wide_less(turn.w, wide_splat(0)), -sign, sign)), wide_abs(turn.w)};
}

ALWAYS_INLINE Wide3 offset_of(const Visit *visit)
{
    return wide_mat_apply_transposed(&visit->frame, visit->stance.gap);
}

// The offset is measured along axes that turn with A, and a distance grows with any motion across it.
ALWAYS_INLINE Wide3 drift_of_offset(const RigBundle *bundle, float h, Visit *visit)
{
    const Wide3 velocity = visit->moved.linear;
    const Wide3 within = wide3_mul(wide_mat_apply_transposed(&visit->frame, velocity), bundle->distance_weights);
    const Measure distance = distance_within(offset_of(visit), bundle->distance_weights);
    const Wide across = wide3_length(wide3_cross(within, distance.gradient));
    visit->distance_drift = 0.5f * h * across * across / wide_max(distance.value, h * across + 1e-12f);
    return wide3_cross(velocity, wide3_select(bundle->flipped, visit->motions.turn_b, visit->motions.turn_a));
}

ALWAYS_INLINE void note_last_motion(const BundleRange *range, uint32_t index, Visit *visit)
{
    const Batch *batch = range->batch;
    const Wide inverse_h = wide_splat(batch->substep.inverse_h);
    Twist a = {.angular = wide3_scale(visit->motions.turn_a, inverse_h)},
          b = {.angular = wide3_scale(visit->motions.turn_b, inverse_h)};
    if (!PINNED) {
        a.linear = load_first_velocity(batch, lanes_of(range->bucket->offsets_a, index)).linear;
        b.linear = load_first_velocity(batch, lanes_of(range->bucket->offsets_b, index)).linear;
    }
    visit->moved = relative_at(&visit->stance, &a, &b);
}

ALWAYS_INLINE void open_visit(const RigBundle *bundle, const Substep *substep, Visit *visit)
{
    const JointEnds *ends = &bundle->ends;
    const Wide softness = ends->softness;
    Wide3 drift = drift_of(&visit->stance, &visit->motions, substep->inverse_h);
    if (!PINNED)
        drift = wide3_add(drift, drift_of_offset(bundle, substep->h, visit));
    visit->drift.linear = drift;
    if (ends->any_exact)
        visit->drift.angular = wide3_scale(wide3_cross(visit->motions.turn_b, visit->motions.turn_a),
                                           wide_splat(0.5f * substep->inverse_h));
    visit->velocity = relative_at(&visit->stance, &visit->motions.velocity_a, &visit->motions.velocity_b);
    visit->velocity.linear = wide3_add(visit->velocity.linear, drift);
    const Twist last = last_effect(ends, &visit->stance);
    visit->yielded = (Twist){wide3_scale(last.linear, softness), wide3_scale(last.angular, softness)};
    visit->wrench.linear = visit->wrench.angular = wide3_splat(vec_splat(0));
    visit->inverse_mass = inverse_mass_of(ends, &visit->stance);

    const WideSym3 *angular = &visit->inverse_mass.angular;
    visit->least_linear = least_pivot(&visit->inverse_mass.linear);
    visit->least_angular = least_pivot(angular);
    visit->regular = ends->regular & all_positive((Wide3){angular->xx, angular->yy, angular->zz});
    visit->lock_count = visit->other_count = 0;
}

// The three linear locks as one block.
ALWAYS_INLINE void eliminate_pin(const JointEnds *ends, Visit *visit)
{
    const Factors factors = factorize(&visit->inverse_mass.linear, ends->regular);
    const WideMat3 *c = &visit->inverse_mass.coupling;
    const Wide3 error =
        wide3_add_scaled(wide3_add(visit->velocity.linear, visit->yielded.linear), visit->stance.gap, ends->rate);
    visit->pin_impulse = wide3_negate(solve_factored(&factors, error));
    visit->velocity.angular = wide3_add(visit->velocity.angular, wide_mat_apply_transposed(c, visit->pin_impulse));
    const WideMat3 p = {solve_factored(&factors, c->x), solve_factored(&factors, c->y), solve_factored(&factors, c->z)};
    const WideSym3 w = visit->inverse_mass.angular;
    visit->pin_per_torque = p;
    visit->inverse_mass.angular =
        (WideSym3){w.xx - wide3_dot(c->x, p.x), w.yy - wide3_dot(c->y, p.y), w.zz - wide3_dot(c->z, p.z),
                   w.xy - wide3_dot(c->x, p.y), w.xz - wide3_dot(c->x, p.z), w.yz - wide3_dot(c->y, p.z)};
}

ALWAYS_INLINE Wide along_row(const AxisRow *row, const Twist *twist)
{
    return wide3_dot(row->direction, *(is_angular(row->axis) ? &twist->angular : &twist->linear));
}

ALWAYS_INLINE void aim_row(const Visit *visit, AxisRow *row, uint32_t axis, Measure measure, Mask used, Mask regular)
{
    const InverseMass *inverse_mass = &visit->inverse_mass;
    const Wide3 direction = wide_mat_apply(&visit->frame, measure.gradient);
    row->axis = axis;
    row->direction = direction;
    row->value = measure.value;
    if (PINNED)
        row->effect.angular = wide_sym_apply(&inverse_mass->angular, direction);
    else if (is_angular(axis))
        row->effect = (Twist){wide_mat_apply(&inverse_mass->coupling, direction),
                              wide_sym_apply(&inverse_mass->angular, direction)};
    else
        row->effect = (Twist){wide_sym_apply(&inverse_mass->linear, direction),
                              wide_mat_apply_transposed(&inverse_mass->coupling, direction)};
    const Wide least = *(is_angular(axis) ? &visit->least_angular : &visit->least_linear);
    const Wide own = along_row(row, &row->effect);
    row->inverse_mass = wide_max(own, least);
    row->mass = wide_keep(used, inverse_pivot(own, least, regular));
}

ALWAYS_INLINE void push_row(Visit *visit, const AxisRow *row, Wide impulse)
{
    if (!PINNED)
        visit->velocity.linear = wide3_add_scaled(visit->velocity.linear, row->effect.linear, impulse);
    visit->velocity.angular = wide3_add_scaled(visit->velocity.angular, row->effect.angular, impulse);
}

ALWAYS_INLINE void add_to_wrench(Visit *visit, const AxisRow *row, Wide impulse)
{
    Wide3 *part = is_angular(row->axis) ? &visit->wrench.angular : &visit->wrench.linear;
    *part = wide3_add_scaled(*part, row->direction, impulse);
}

ALWAYS_INLINE WideSym3 less_outer_product(const WideSym3 *m, Wide3 a, Wide3 b)
{
    return (WideSym3){m->xx - a.x * b.x, m->yy - a.y * b.y, m->zz - a.z * b.z,
                      m->xy - a.x * b.y, m->xz - a.x * b.z, m->yz - a.y * b.z};
}

// From here on the inverse mass is that of bodies which this row holds.
ALWAYS_INLINE void eliminate_row(InverseMass *inverse_mass, const AxisRow *row)
{
    const Wide3 spin = wide3_scale(row->effect.angular, row->mass);
    inverse_mass->angular = less_outer_product(&inverse_mass->angular, spin, row->effect.angular);
    if (PINNED)
        return;
    const Wide3 move = row->effect.linear;
    const WideMat3 c = inverse_mass->coupling;
    inverse_mass->linear = less_outer_product(&inverse_mass->linear, wide3_scale(move, row->mass), move);
    inverse_mass->coupling = (WideMat3){wide3_add_scaled(c.x, move, -spin.x), wide3_add_scaled(c.y, move, -spin.y),
                                        wide3_add_scaled(c.z, move, -spin.z)};
}

// Takes the tilt, less `zero`, in the lanes where the axis is one.
ALWAYS_INLINE Measure or_tilt(const RigBundle *bundle, const Visit *visit, uint32_t index, Measure twist, Wide zero)
{
    if (!(bundle->tilted.any >> index & 1))
        return twist;
    const Measure tilt = tilt_about(visit->turn, index - AXIS_ANGULAR);
    return select_measure(has_axis(bundle->tilted.lanes, index), (Measure){tilt.value - zero, tilt.gradient}, twist);
}

ALWAYS_INLINE Measure lock_error(const RigBundle *bundle, const Visit *visit, uint32_t index)
{
    const WideAxis *axis = &bundle->axes[index - FIRST_AXIS];
    if (is_angular(index))
        return or_tilt(bundle, visit, index, twist_error(visit->turn, index - AXIS_ANGULAR, axis->low, axis->high),
                       wrapped(axis->middle));
    const Measure offset = index == AXIS_DISTANCE ? distance_within(offset_of(visit), bundle->distance_weights)
                                                  : offset_along(offset_of(visit), index);
    return (Measure){offset.value - axis->low, offset.gradient};
}

// As bias(). What only makes up for the speed that softness yields moves nothing, and so is not limited.
ALWAYS_INLINE Wide lock_bias(const JointEnds *ends, Wide error, Wide yielded, const Substep *substep)
{
    const Wide most = BIAS_SPEED + BIAS_RATE * wide_abs(error) + wide_abs(yielded);
    return wide_clamp(error * lock_rate(ends, substep), -most, most);
}

ALWAYS_INLINE void eliminate_lock(const RigBundle *bundle, Visit *visit, uint32_t index, const Substep *substep)
{
    const Mask locked = has_axis(bundle->locked.lanes, index);
    Measure error = lock_error(bundle, visit, index);
    error.gradient = wide3_keep(locked, error.gradient);
    AxisRow *row = &visit->locks[visit->lock_count++];
    aim_row(visit, row, index, error, locked, visit->regular);
    const Wide yielded = along_row(row, &visit->yielded);
    Wide speed = along_row(row, &visit->velocity) + yielded + lock_bias(&bundle->ends, error.value, yielded, substep);
    if (!PINNED && index == AXIS_DISTANCE)
        speed += visit->distance_drift;
    row->impulse = -row->mass * speed;
    push_row(visit, row, row->impulse);
    eliminate_row(&visit->inverse_mass, row);
}

ALWAYS_INLINE Measure measure_axis(const RigBundle *bundle, const Visit *visit, uint32_t index)
{
    if (!is_angular(index))
        return index == AXIS_DISTANCE ? distance_within(offset_of(visit), bundle->distance_weights)
                                      : offset_along(offset_of(visit), index);
    if (index == AXIS_SWING)
        return swing_of(visit->turn, bundle->swing_weights);
    const WideAxis *axis = &bundle->axes[index - FIRST_AXIS];
    const Measure twist = or_tilt(bundle, visit, index, twist_about(visit->turn, index - AXIS_ANGULAR), wide_splat(0));
    // A motor that asks only for a speed turns about A's own axis, which means the same however B lies, unless
    // it drives an axle that tilts.
    const Mask by_speed = has_axis(bundle->endless, index) & ~wide_positive(axis->stiffness) &
                          ~wide_has_bits(bundle->tilted.lanes, ANGULAR_AXES);
    const Wide3 plain = from_cycle(wide3_splat((Vec3){1, 0, 0}), index - AXIS_ANGULAR);
    return (Measure){axis->middle + wrapped(twist.value - axis->middle), wide3_select(by_speed, plain, twist.gradient)};
}

// The motors of a pose turn B about its own axes, by what is left to go about each.
ALWAYS_INLINE Measure or_pose(const RigBundle *bundle, const Visit *visit, uint32_t index, Measure measure)
{
    if (!(bundle->posed.any >> index & 1))
        return measure;
    const uint32_t axis = index - AXIS_ANGULAR;
    const Measure pose = {bundle->axes[index - FIRST_AXIS].position +
                              to_cycle(turn_beyond(visit->turn, bundle->target), axis).x,
                          wide_quat_rotate(visit->turn, from_cycle(wide3_splat((Vec3){1, 0, 0}), axis))};
    return select_measure(has_axis(bundle->posed.lanes, index), pose, measure);
}

// Every axis first gets its last impulse, so that each is solved with the others' in view.
ALWAYS_INLINE void aim_other(RigBundle *bundle, Visit *visit, uint32_t index)
{
    const WideInt yielding = bundle->hard.lanes | bundle->soft.lanes | bundle->driven.lanes | bundle->rubbing.lanes;
    WideAxis *axis = &bundle->axes[index - FIRST_AXIS];
    AxisRow *row = &visit->others[visit->other_count++];
    aim_row(visit, row, index, or_pose(bundle, visit, index, measure_axis(bundle, visit, index)),
            has_axis(yielding, index), wide_splat_int(0));
    axis->impulse = wide_keep(wide_positive(row->mass), axis->impulse);
    push_row(visit, row, axis->impulse);
}

ALWAYS_INLINE Wide axis_impulse(RigBundle *bundle, const Visit *visit, const AxisRow *row, const AxisState *state,
                                const Substep *substep)
{
    const uint32_t index = row->axis;
    WideAxis *axis = &bundle->axes[index - FIRST_AXIS];
    const bool soft = bundle->soft.any >> index & 1, driven = bundle->driven.any >> index & 1;
    Wide impulse = wide_splat(0), friction = impulse;
    Law limit = {impulse, impulse}, motor = limit;
    if (soft)
        limit = soft_limit_law(axis, state, has_axis(bundle->soft.lanes, index), substep);
    if (driven)
        motor = motor_law(axis, state, has_axis(bundle->by_mass, index), has_axis(bundle->endless, index), substep);
    AxisState rubbed = *state;
    if (bundle->rubbing.any >> index & 1) {
        Mask slips = wide_splat_int(0);
        friction = friction_impulse(axis, state, motor, limit, along_row(row, &visit->moved), substep, &slips);
        rubbed.free_speed += friction;
        bundle->slipped |= is_angular(index) ? slips : wide_splat_int(0);
    }
    if (driven)
        impulse = motor_impulse(axis, &rubbed, motor, limit);
    if (soft)
        impulse += soft_limit_impulse(axis, &rubbed, limit, impulse);
    impulse += friction;
    if (bundle->hard.any >> index & 1)
        impulse = wide_select(has_axis(bundle->hard.lanes, index), within_hard_limits(axis, state, impulse, substep),
                              impulse);
    return impulse;
}

ALWAYS_INLINE void solve_others(RigBundle *bundle, Visit *visit, const Substep *substep)
{
    bundle->slipped = wide_splat_int(0);
    bundle->load.linear = bundle->load.angular = wide_splat(0);
    for (const AxisRow *row = visit->others; row < visit->others + visit->other_count; row++) {
        WideAxis *axis = &bundle->axes[row->axis - FIRST_AXIS];
        AxisState state = {row->value, along_row(row, &visit->velocity) - axis->impulse * row->inverse_mass,
                           row->inverse_mass};
        if (!PINNED && row->axis == AXIS_DISTANCE)
            state.free_speed += visit->distance_drift;
        const Wide impulse =
            wide_keep(wide_positive(row->mass), row->mass * axis_impulse(bundle, visit, row, &state, substep));
        push_row(visit, row, impulse - axis->impulse);
        add_to_wrench(visit, row, impulse);
        axis->impulse = impulse;
        Wide *load = is_angular(row->axis) ? &bundle->load.angular : &bundle->load.linear;
        *load = wide_max(wide_abs(impulse) * row->inverse_mass, *load);
    }
}

// Each lock, from the last to the first, takes up what the rows after it have done to its axis.
ALWAYS_INLINE Twist settle_locks(Visit *visit)
{
    for (uint32_t i = visit->lock_count; i-- > 0;) {
        const AxisRow *row = &visit->locks[i];
        Wide disturbed = wide3_dot(row->effect.angular, visit->wrench.angular);
        if (!PINNED)
            disturbed += wide3_dot(row->effect.linear, visit->wrench.linear);
        add_to_wrench(visit, row, row->impulse - row->mass * disturbed);
    }
    if (PINNED)
        visit->wrench.linear =
            wide3_sub(visit->pin_impulse, wide_mat_apply(&visit->pin_per_torque, visit->wrench.angular));
    return (Twist){wide3_without_denormals(visit->wrench.linear), wide3_without_denormals(visit->wrench.angular)};
}

ALWAYS_INLINE Twist scaled_twist(Twist twist, Wide scale)
{
    return (Twist){wide3_scale(twist.linear, scale), wide3_scale(twist.angular, scale)};
}

// Cuts the wrench, and its part that is not from the locks, to what the joint can bear. In a tree, the exact solve
// then says whether it breaks.
ALWAYS_INLINE void keep_within_strength(RigBundle *bundle, Twist *wrench, Twist *yielding)
{
    const Mask spent = bundle->strength.spent;
    const Wide share = spend_strength(&bundle->strength, *wrench);
    bundle->strength.spent &= spent | ~bundle->ends.exact;
    *wrench = scaled_twist(*wrench, share);
    *yielding = scaled_twist(*yielding, share);
}

ALWAYS_INLINE WideInt rows_of(const RigBundle *bundle)
{
    return bundle->locked.lanes & ~spent_lanes(bundle);
}

static void write_strength(const Records *ties, const Strength *strength)
{
    STORE_FOUR(ties, Tie, linear_strength, wide4_of(strength->passed.linear, strength->most_linear));
    STORE_FOUR(ties, Tie, angular_strength, wide4_of(strength->passed.angular, strength->most_angular));
}

ALWAYS_INLINE void ask_tree(const BundleRange *range, uint32_t index, const Visit *visit)
{
    RigBundle *bundle = bundle_at(range, index);
    const Records ties = tie_records(range, index);
    const Twist of_locks = {wide3_sub(bundle->ends.impulse, visit->yielding.linear),
                            wide3_sub(bundle->torque, visit->yielding.angular)};
    WideInt rows = rows_of(bundle);
    if (bundle->breakable) {
        const Strength *strength = &bundle->strength;
        rows |= ~strength->spent & TIE_BREAKABLE;
        write_strength(&ties, strength);
    }
    write_tie(&ties, &bundle->ends, &visit->stance, of_locks, rows);
    if (PINNED)
        write_lock(&ties, 0, wide3_negate(visit->drift.linear), wide_splat(0));
    for (const AxisRow *row = visit->locks; row < visit->locks + visit->lock_count; row++) {
        const Wide drift = along_row(row, &visit->drift);
        write_lock(&ties, row->axis, row->direction,
                   !PINNED && row->axis == AXIS_DISTANCE ? -drift - visit->distance_drift : -drift);
    }
    bundle->ends.awaits_answer = true;
}

// A taut distance swings its bodies like a spring of its force over its length.
ALWAYS_INLINE Wide swing_load(const RigBundle *bundle, const Visit *visit)
{
    const Mask taut = has_axis(bundle->locked.lanes | bundle->hard.lanes, AXIS_DISTANCE);
    const Wide length = wide3_length(visit->stance.gap);
    return wide_keep(taut, wide3_length(bundle->ends.impulse) / wide_max(length, wide_splat(JOINT_GAP)));
}

ALWAYS_INLINE void close_visit(const BundleRange *range, uint32_t index, Visit *visit)
{
    RigBundle *bundle = bundle_at(range, index);
    visit->yielding = visit->wrench;
    Twist wrench = settle_locks(visit);
    if (bundle->breakable)
        keep_within_strength(bundle, &wrench, &visit->yielding);
    set_wrench(bundle, &visit->stance, wrench);
    bundle->load.swing = PINNED ? wide_splat(0) : swing_load(bundle, visit);
    bundle->ends.impulse_sum = wide3_add(bundle->ends.impulse_sum, bundle->ends.impulse);
    bundle->torque_sum = wide3_add(bundle->torque_sum, bundle->torque);
}

// Axis by axis, and the locks first.
ALWAYS_INLINE void aim_rows(RigBundle *group, Visit *visits, uint32_t count, const Substep *substep)
{
    uint32_t locked = 0, yielding = 0;
    for (uint32_t i = 0; i < count; i++) {
        locked |= group[i].locked.any;
        yielding |= yielding_axes(&group[i]);
    }
    for (uint32_t left = locked; left; left &= left - 1)
        for (uint32_t i = 0; i < count; i++)
            if (group[i].locked.any >> lowest_bit(left) & 1)
                eliminate_lock(&group[i], &visits[i], lowest_bit(left), substep);
    for (uint32_t left = yielding; left; left &= left - 1)
        for (uint32_t i = 0; i < count; i++)
            if (yielding_axes(&group[i]) >> lowest_bit(left) & 1)
                aim_other(&group[i], &visits[i], lowest_bit(left));
}

// The bundles of a group go through each part in turn: see BUNDLE_GROUP.
ALWAYS_INLINE void iterate_group(const BundleRange *range, uint32_t first, uint32_t count, const Substep *substep)
{
    RigBundle *const group = bundle_at(range, first);
    Visit visits[BUNDLE_GROUP];
    for (uint32_t i = 0; i < count; i++) {
        if (group[i].ends.awaits_answer)
            take_answer(range, first + i);
        read_motions(range, first + i, &group[i].ends, &visits[i].motions);
    }
    for (uint32_t i = 0; i < count; i++)
        visits[i].stance = stance_in_visit(&group[i].ends, &visits[i].motions);
    for (uint32_t i = 0; i < count; i++)
        place_frames(&group[i], group[i].ends.a.turn, group[i].ends.b.turn, &visits[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (!PINNED || group[i].rubbing.any)
            note_last_motion(range, first + i, &visits[i]);
        open_visit(&group[i], substep, &visits[i]);
    }
    for (uint32_t i = 0; PINNED && i < count; i++)
        eliminate_pin(&group[i].ends, &visits[i]);
    aim_rows(group, visits, count, substep);
    for (uint32_t i = 0; i < count; i++)
        solve_others(&group[i], &visits[i], substep);
    for (uint32_t i = 0; i < count; i++)
        close_visit(range, first + i, &visits[i]);
    for (uint32_t i = 0; i < count; i++) {
        write_motions(range, first + i, &group[i].ends, &visits[i].motions);
        if (group[i].ends.any_exact)
            ask_tree(range, first + i, &visits[i]);
    }
}

static void iterate(const BundleRange *shared_range)
{
    const BundleRange range = *shared_range;
    const Substep substep = range.batch->substep;
    for (uint32_t first = range.begin; first < range.end; first += BUNDLE_GROUP)
        iterate_group(&range, first, min_u32(range.end - first, BUNDLE_GROUP), &substep);
}

static void gauge_bundle(const BundleRange *range, uint32_t index)
{
    const RigBundle *bundle = bundle_at(range, index);
    const Records ties = tie_records(range, index);
    const BodyPair bodies = load_bodies(range, index);
    Visit visit;
    visit.stance = stance_of(&bundle->ends, &bodies);
    Wide3 closing = wide3_splat(vec_splat(0));
    if (PINNED) {
        closing = mended_pin(range->batch, &bundle->ends, visit.stance.gap);
        write_lock(&ties, 0, closing, wide_splat(0));
    }
    if (bundle->locked.any)
        place_frames(bundle, bodies.a.travel.angular, bodies.b.travel.angular, &visit);
    for (uint32_t left = bundle->locked.any; left; left &= left - 1) {
        const uint32_t axis = lowest_bit(left);
        const Measure error = lock_error(bundle, &visit, axis);
        const Wide3 direction = wide_mat_apply(&visit.frame, error.gradient);
        const Wide most = is_angular(axis) ? wide_keep(bundle->ends.exact, wide_splat(MOST_MENDED_TURN))
                                           : mended_length(range->batch, &bundle->ends, wide_abs(error.value));
        const Wide target = wide_clamp(-error.value, -most, most);
        write_lock(&ties, axis, direction, target);
        if (!is_angular(axis))
            closing = wide3_select(has_axis(bundle->locked.lanes, axis), wide3_add_scaled(closing, direction, target),
                                   closing);
    }
    write_tie(&ties, &bundle->ends, &visit.stance, (Twist){.linear = closing}, rows_of(bundle));
}

static void gauge(const BundleRange *range)
{
    for (uint32_t index = range->begin; range->bucket->has_ties && index < range->end; index++) {
        const JointEnds *ends = &bundle_at(range, index)->ends;
        if (!any_in_tree(ends))
            continue;
        if (ends->awaits_answer)
            take_answer(range, index);
        gauge_bundle(range, index);
    }
}
