// The sweep of a joint with limits and motors. Its locks are solved exactly, by eliminating them one after another, so
// every other axis sees the mass that it really moves: a hinge's motor turns the door about its edge, not its centre.
//
// An axis that some lane needs is worked out for all, and adds zeros to the others. Only the sign of a zero can tell,
// and that is dropped from the result.
#pragma once

#include "physics/constraints/six_axis/wide/rig.h"

// One axis: its direction in the world, and the relative motion that a unit impulse along it gives.
typedef struct AxisRow {
    Wide3 direction;
    Twist effect;
    Wide value, response, mass;
    Wide impulse; // of a lock, before the axes after it are known
    uint32_t axis;
} AxisRow;

typedef struct Visit {
    Stance stance;
    WideMat3 frame; // A's axes, reversed where the joint is flipped
    WideQuat turn;  // from A to B
    Response response;
    Twist velocity; // of b against a, with the impulses found so far
    Twist leak;     // what the locks let through, which makes them springs
    Twist wrench;   // the new impulse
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

ALWAYS_INLINE void place_frames(const RigBundle *bundle, const RowPair *rows, Visit *visit)
{
    const WideQuat a = wide_quat_mul(wide_quat_from_turn(rows->a.travel.angular), bundle->frame_a),
                   b = wide_quat_mul(wide_quat_from_turn(rows->b.travel.angular), bundle->frame_b);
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
ALWAYS_INLINE Wide3 drift_of_offset(const RigBundle *bundle, const RowPair *rows, float h, Visit *visit)
{
    const Wide3 velocity = relative_at(&visit->stance, &rows->a.velocity, &rows->b.velocity).linear;
    const Wide3 within = wide3_mul(wide_mat_apply_transposed(&visit->frame, velocity), bundle->distance_weights);
    const Measure distance = distance_within(offset_of(visit), bundle->distance_weights);
    const Wide across = wide3_length(wide3_cross(within, distance.gradient));
    visit->distance_drift = 0.5f * h * across * across / wide_max(distance.value, h * across + 1e-12f);
    const Wide3 spin = wide3_select(bundle->flipped, rows->b.velocity.angular, rows->a.velocity.angular);
    return wide3_scale(wide3_cross(velocity, spin), wide_splat(h));
}

ALWAYS_INLINE void open_visit(const RigBundle *bundle, RowPair *rows, const Substep *substep, Visit *visit)
{
    const JointEnds *ends = &bundle->ends;
    const Wide leak = ends->leak;
    visit->stance = stance_of(ends, rows);
    place_frames(bundle, rows, visit);
    Wide3 drift = drift_of(&visit->stance, rows, substep->h);
    if (!PINNED)
        drift = wide3_add(drift, drift_of_offset(bundle, rows, substep->h, visit));
    take_impulse_back(ends, rows);
    visit->velocity = relative_at(&visit->stance, &rows->a.velocity, &rows->b.velocity);
    visit->velocity.linear = wide3_add(visit->velocity.linear, drift);
    const Twist last = last_effect(ends, &visit->stance);
    visit->leak = (Twist){wide3_scale(last.linear, leak), wide3_scale(last.angular, leak)};
    visit->wrench.linear = visit->wrench.angular = wide3_splat(vec_splat(0));
    visit->response = response_of(ends, &visit->stance);

    const WideSym3 *angular = &visit->response.angular;
    visit->least_linear = least_pivot(&visit->response.linear);
    visit->least_angular = least_pivot(angular);
    visit->regular = ends->regular & all_positive((Wide3){angular->xx, angular->yy, angular->zz});
    visit->lock_count = visit->other_count = 0;
}

// The three linear locks as one block.
ALWAYS_INLINE void eliminate_pin(const JointEnds *ends, Visit *visit)
{
    const Factors factors = factorize(&visit->response.linear, ends->regular);
    const WideMat3 *c = &visit->response.coupling;
    const Wide3 error =
        wide3_add_scaled(wide3_add(visit->velocity.linear, visit->leak.linear), visit->stance.gap, ends->rate);
    visit->pin_impulse = wide3_negate(solve_factored(&factors, error));
    visit->velocity.angular = wide3_add(visit->velocity.angular, wide_mat_apply_transposed(c, visit->pin_impulse));
    const WideMat3 p = {solve_factored(&factors, c->x), solve_factored(&factors, c->y), solve_factored(&factors, c->z)};
    const WideSym3 w = visit->response.angular;
    visit->pin_per_torque = p;
    visit->response.angular =
        (WideSym3){w.xx - wide3_dot(c->x, p.x), w.yy - wide3_dot(c->y, p.y), w.zz - wide3_dot(c->z, p.z),
                   w.xy - wide3_dot(c->x, p.y), w.xz - wide3_dot(c->x, p.z), w.yz - wide3_dot(c->y, p.z)};
}

ALWAYS_INLINE Wide along_row(const AxisRow *row, const Twist *twist)
{
    return wide3_dot(row->direction, *(is_angular(row->axis) ? &twist->angular : &twist->linear));
}

ALWAYS_INLINE void aim_row(const Visit *visit, AxisRow *row, uint32_t axis, Measure measure, Mask used, Mask regular)
{
    const Response *response = &visit->response;
    const Wide3 direction = wide_mat_apply(&visit->frame, measure.gradient);
    row->axis = axis;
    row->direction = direction;
    row->value = measure.value;
    if (PINNED)
        row->effect.angular = wide_sym_apply(&response->angular, direction);
    else if (is_angular(axis))
        row->effect =
            (Twist){wide_mat_apply(&response->coupling, direction), wide_sym_apply(&response->angular, direction)};
    else
        row->effect = (Twist){wide_sym_apply(&response->linear, direction),
                              wide_mat_apply_transposed(&response->coupling, direction)};
    const Wide least = *(is_angular(axis) ? &visit->least_angular : &visit->least_linear);
    const Wide own = along_row(row, &row->effect);
    row->response = wide_max(own, least);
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

// From here on the response is that of bodies which this row holds.
ALWAYS_INLINE void eliminate_row(Response *response, const AxisRow *row)
{
    const Wide3 spin = wide3_scale(row->effect.angular, row->mass);
    response->angular = less_outer_product(&response->angular, spin, row->effect.angular);
    if (PINNED)
        return;
    const Wide3 move = row->effect.linear;
    const WideMat3 c = response->coupling;
    response->linear = less_outer_product(&response->linear, wide3_scale(move, row->mass), move);
    response->coupling = (WideMat3){wide3_add_scaled(c.x, move, -spin.x), wide3_add_scaled(c.y, move, -spin.y),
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
    const Measure offset = offset_along(offset_of(visit), index);
    return (Measure){offset.value - axis->low, offset.gradient};
}

ALWAYS_INLINE void eliminate_locks(const RigBundle *bundle, Visit *visit, const Substep *substep)
{
    for (uint32_t left = bundle->locked.any; left; left &= left - 1) {
        const uint32_t index = (uint32_t)__builtin_ctz(left);
        const Mask locked = has_axis(bundle->locked.lanes, index);
        Measure error = lock_error(bundle, visit, index);
        error.gradient = wide3_keep(locked, error.gradient);
        AxisRow *row = &visit->locks[visit->lock_count++];
        aim_row(visit, row, index, error, locked, visit->regular);
        row->impulse = -row->mass * (along_row(row, &visit->velocity) + along_row(row, &visit->leak) +
                                     mending(error.value, substep));
        push_row(visit, row, row->impulse);
        eliminate_row(&visit->response, row);
    }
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

// Every axis first gets its last impulse, so that each is solved with the others' in view.
ALWAYS_INLINE void aim_others(RigBundle *bundle, Visit *visit)
{
    const WideInt yielding = bundle->walled.lanes | bundle->sprung.lanes | bundle->driven.lanes;
    for (uint32_t left = yielding_axes(bundle); left; left &= left - 1) {
        const uint32_t index = (uint32_t)__builtin_ctz(left);
        WideAxis *axis = &bundle->axes[index - FIRST_AXIS];
        AxisRow *row = &visit->others[visit->other_count++];
        aim_row(visit, row, index, measure_axis(bundle, visit, index), has_axis(yielding, index), wide_splat_int(0));
        axis->impulse = wide_keep(wide_positive(row->mass), axis->impulse);
        push_row(visit, row, axis->impulse);
    }
}

ALWAYS_INLINE Wide axis_impulse(const RigBundle *bundle, uint32_t index, const AxisState *state, const Substep *substep)
{
    const WideAxis *axis = &bundle->axes[index - FIRST_AXIS];
    const bool sprung = bundle->sprung.any >> index & 1;
    Wide impulse = wide_splat(0);
    Law limit = {impulse, impulse};
    if (sprung)
        limit = soft_limit_law(axis, state, has_axis(bundle->sprung.lanes, index), substep);
    if (bundle->driven.any >> index & 1)
        impulse = motor_impulse(axis, state, limit, has_axis(bundle->by_mass, index), has_axis(bundle->endless, index),
                                substep);
    if (sprung)
        impulse += soft_limit_impulse(axis, state, limit, impulse);
    if (bundle->walled.any >> index & 1)
        impulse =
            wide_select(has_axis(bundle->walled.lanes, index), between_walls(axis, state, impulse, substep), impulse);
    return impulse;
}

ALWAYS_INLINE void solve_others(RigBundle *bundle, Visit *visit, const Substep *substep)
{
    for (const AxisRow *row = visit->others; row < visit->others + visit->other_count; row++) {
        WideAxis *axis = &bundle->axes[row->axis - FIRST_AXIS];
        AxisState state = {row->value, along_row(row, &visit->velocity) - axis->impulse * row->response, row->response};
        if (!PINNED && row->axis == AXIS_DISTANCE)
            state.free_speed += visit->distance_drift;
        const Wide impulse =
            wide_keep(wide_positive(row->mass), row->mass * axis_impulse(bundle, row->axis, &state, substep));
        push_row(visit, row, impulse - axis->impulse);
        add_to_wrench(visit, row, impulse);
        axis->impulse = impulse;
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
    return (Twist){wide3_without_dust(visit->wrench.linear), wide3_without_dust(visit->wrench.angular)};
}

static void solve(const BundleRange *shared_range)
{
    const BundleRange range = *shared_range;
    const Substep substep = range.batch->substep;
    for (uint32_t index = range.begin; index < range.end; index++) {
        RigBundle *bundle = bundle_at(&range, index);
        RowPair rows = load_rows(&range, index);
        Visit visit;
        open_visit(bundle, &rows, &substep, &visit);
        if (PINNED)
            eliminate_pin(&bundle->ends, &visit);
        eliminate_locks(bundle, &visit, &substep);
        aim_others(bundle, &visit);
        solve_others(bundle, &visit, &substep);
        set_wrench(bundle, &visit.stance, settle_locks(&visit));
        bundle->ends.impulse_sum = wide3_add(bundle->ends.impulse_sum, bundle->ends.impulse);
        bundle->torque_sum = wide3_add(bundle->torque_sum, bundle->torque);
        give_impulse(&bundle->ends, &rows);
        store_ends(&range, index, &bundle->ends, &rows);
    }
}
