// Each row is made independent of the locks before it (Gram-Schmidt, in the metric of the masses). That solves the
// locks exactly, and shows the axis the mass that it really moves.
#include "physics/constraints/rows/solve.h"

#include "physics/base/precise.h"

// A row that keeps less than this share of its inverse mass only repeats those before it.
#define LEAST_INDEPENDENCE 1e-9

// A Dual in double: a needle turns a million times more easily about one axis, and float would lose the others.
typedef struct Exact {
    Precise parts[4];
} Exact;

typedef struct FreeRow {
    Exact jacobian, effect;
    double offset; // is added to its speed
    double inverse_mass, mass;
} FreeRow;

static Exact exact(const Dual *dual)
{
    return (Exact){
        {precise(dual->linear[0]), precise(dual->linear[1]), precise(dual->angular[0]), precise(dual->angular[1])}};
}

static Dual rounded(const Exact *a)
{
    return (Dual){{position_round(a->parts[0]), position_round(a->parts[1])},
                  {position_round(a->parts[2]), position_round(a->parts[3])}};
}

static double exact_dot(const Exact *a, const Exact *b)
{
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += precise_dot(a->parts[i], b->parts[i]);
    return sum;
}

static void add_scaled(Exact *a, const Exact *b, double scale)
{
    for (int i = 0; i < 4; i++)
        a->parts[i] = precise_add(a->parts[i], precise_scale(b->parts[i], scale));
}

static Exact exact_effect(const RowMass masses[2], const Exact *impulse)
{
    Exact effect;
    for (int side = 0; side < 2; side++) {
        const WideSym3 *m = &masses[side].inverse_inertia;
        const Precise by_axis = precise(masses[side].inverse_mass), push = impulse->parts[side],
                      turn = impulse->parts[2 + side];
        effect.parts[side] = (Precise){by_axis.x * push.x, by_axis.y * push.y, by_axis.z * push.z};
        effect.parts[2 + side] = (Precise){precise_dot((Precise){m->xx, m->xy, m->xz}, turn),
                                           precise_dot((Precise){m->xy, m->yy, m->yz}, turn),
                                           precise_dot((Precise){m->xz, m->yz, m->zz}, turn)};
    }
    return effect;
}

Dual effect_of(const RowMass masses[2], const Dual *impulse)
{
    const Exact given = exact(impulse), effect = exact_effect(masses, &given);
    return rounded(&effect);
}

static FreeRow freed(const RowProblem *problem, const Row *given, float offset, const FreeRow *locks, uint32_t count)
{
    FreeRow row = {.jacobian = exact(&given->jacobian), .offset = given->drift + offset};
    row.effect = exact_effect(problem->masses, &row.jacobian);
    const double whole = exact_dot(&row.jacobian, &row.effect);
    for (const FreeRow *lock = locks; lock < locks + count; lock++) {
        const double share = exact_dot(&row.jacobian, &lock->effect) * lock->mass;
        add_scaled(&row.jacobian, &lock->jacobian, -share);
        add_scaled(&row.effect, &lock->effect, -share);
        row.offset -= share * lock->offset;
    }
    row.inverse_mass = exact_dot(&row.jacobian, &row.effect);
    row.mass = row.inverse_mass > LEAST_INDEPENDENCE * whole + 1e-30 ? 1 / row.inverse_mass : 0;
    return row;
}

static double free_speed(const RowProblem *problem, const FreeRow *row)
{
    const Exact velocity = exact(&problem->velocity);
    return exact_dot(&row->jacobian, &velocity) + row->offset;
}

static float axis_impulse(RowProblem *problem, const Rows *rows, const FreeRow *row, const Substep *substep)
{
    const JointMotor *motor = &rows->motor;
    WideAxis axis = {.low = rows->low,
                     .high = rows->high,
                     .impulse = problem->axis_impulse,
                     .position = motor->position,
                     .velocity = motor->velocity,
                     .stiffness = min_float(motor->stiffness, STRONG),
                     .damping = min_float(motor->damping, STRONG),
                     .most_impulse = motor_drives(motor) ? min_float(motor->max_force, STRONG) * substep->h : 0,
                     .friction = friction_with(motor, rows->friction) * substep->h,
                     .give = problem->give};
    const AxisState state = {rows->axis.value, (float)free_speed(problem, row), (float)row->inverse_mass};
    const Law none = {0, 0}, law = motor_law(&axis, &state, AS_MASK(motor->mode == MOTOR_ACCELERATION), 0, substep);
    Mask slips = 0;
    const float last_speed = dual_dot(&rows->axis.jacobian, &problem->last_motion);
    const float friction = friction_impulse(&axis, &state, law, none, last_speed, substep, &slips);
    const AxisState rubbed = {state.value, state.free_speed + friction, state.inverse_mass};
    problem->give = axis.give;
    return (float)row->mass *
           within_hard_limits(&axis, &state, friction + motor_impulse(&axis, &rubbed, law, none), substep);
}

Dual solve_rows(RowProblem *problem, const Rows *rows, const Substep *substep)
{
    FreeRow locks[MOST_LOCKS];
    Exact impulse = {0};
    for (uint32_t i = 0; i < rows->lock_count; i++) {
        const Row *lock = &rows->locks[i];
        const float yielded = substep->joint_softness * dual_dot(&lock->jacobian, &problem->last_effect);
        locks[i] = freed(problem, lock, yielded + bias(lock->value, substep), locks, i);
        add_scaled(&impulse, &locks[i].jacobian, -locks[i].mass * free_speed(problem, &locks[i]));
    }
    if (!rows->has_axis)
        return rounded(&impulse);
    const FreeRow axis = freed(problem, &rows->axis, 0, locks, rows->lock_count);
    problem->axis_impulse = axis.mass > 0 ? axis_impulse(problem, rows, &axis, substep) : 0;
    add_scaled(&impulse, &axis.jacobian, problem->axis_impulse);
    return rounded(&impulse);
}
