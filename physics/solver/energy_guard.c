#include "physics/solver/energy_guard.h"

#include "physics/bodies/rewind.h"
#include "physics/constraints/types.h"
#include "physics/graph/island_walk.h"

typedef struct Ledger {
    float start, allowed, held; // J
    float work;                 // J at most, that anything but gravity has done
    float mass;
    Vec3 momentum;
} Ledger;

static uint32_t solver_body_of(const Batch *batch, uint32_t body)
{
    return batch->offsets[body] / (uint32_t)sizeof(SolverBody);
}

// No bound is known for the work of a motor, a spring, or a joint to a moving kinematic body.
static bool has_working_joint(const Batch *batch, const Island *island)
{
    const Graph *graph = batch->graph;
    for (uint32_t id = island_first(batch->bodies, island, FAMILY_JOINT); id != NONE;
         id = island_next(graph, batch->bodies, FAMILY_JOINT, id))
        if (joint_is_powered(&graph->joints, id) ||
            constraint_is_driven(batch->bodies, &graph->constraints[FAMILY_JOINT].slots.items[id]))
            return true;
    return false;
}

void ready_energy_guard(const Batch *batch)
{
    for (uint32_t i = 0;
         batch->energies && batch->bodies->kinematic && batch->short_step == 1 && i < batch->island_count; i++) {
        const Island *island = &batch->graph->islands.slots.items[batch->islands[i]];
        if (island->constraints[FAMILY_JOINT] && batch_total(batch, i).speed == HUGE_FLOAT) // something drives it
            batch->push_meter->clear(batch, island);
    }
}

// J at most, from the force and the torque that were applied to the body. They are in its kick, with gravity.
static float work_of_load(const Batch *batch, uint32_t body, Quat axes)
{
    const SolverMass *mass = &batch->masses[solver_body_of(batch, body)];
    if (!(mass->flags & BODY_LOADED))
        return 0;
    const BodyMotion *motion = &batch->bodies->motions[body];
    const float rate = batch->substep.inverse_h, dt = batch->rules->dt;
    const Vec3 linear = vec_add_scaled(vec_scale((Vec3){mass->kick[0], mass->kick[1], mass->kick[2]}, rate),
                                       batch->rules->gravity, -batch->bodies->dynamics[body].gravity_factor);
    const Vec3 angular = vec_scale((Vec3){mass->kick[3], mass->kick_mixed[0], mass->kick_mixed[1]}, rate);
    const float force = vec_length(linear) * inverse_or_zero(mass->inverse_mass);
    const float torque = vec_length(vec_mul(batch->bodies->infos[body].inertia, quat_unrotate(axes, angular)));
    return force * max_float(vec_length(motion->move), vec_length(motion->velocity) * dt) +
           torque * max_float(vec_length(motion->turn), vec_length(motion->spin) * dt);
}

static void enter_body(Ledger *ledger, const Batch *batch, uint32_t body)
{
    const Bodies *bodies = batch->bodies;
    const BodyMotion *motion = &bodies->motions[body];
    const BodyDynamics *dynamics = &bodies->dynamics[body];
    const float mass = inverse_or_zero(dynamics->inverse_mass);
    const Quat axes = quat_mul(bodies->poses[body].rotation, dynamics->inertia_axes);
    const Vec3 spin = quat_unrotate(axes, motion->spin);
    ledger->work += work_of_load(batch, body, axes);
    ledger->start += batch->energies[solver_body_of(batch, body)];
    ledger->allowed += batch->energies[solver_body_of(batch, body)] +
                       mass * dynamics->gravity_factor * vec_dot(batch->rules->gravity, motion->move);
    ledger->held += 0.5f * (mass * vec_length_squared(motion->velocity) +
                            vec_dot(vec_mul(bodies->infos[body].inertia, spin), spin));
    ledger->mass += mass;
    ledger->momentum = vec_add_scaled(ledger->momentum, motion->velocity, mass);
}

// First the motion about the island's centre of mass is slowed, and only then that of the centre.
static void take_excess(Bodies *bodies, const Island *island, const Ledger *ledger)
{
    const Vec3 common = vec_scale(ledger->momentum, inverse_or_zero(ledger->mass));
    const float in_common = 0.5f * vec_dot(common, ledger->momentum), allowed = max_float(ledger->allowed, 0);
    const float within = sqrtf(clamp_float((allowed - in_common) * inverse_or_zero(ledger->held - in_common), 0, 1));
    const Vec3 kept = in_common > allowed ? vec_scale(common, sqrtf(allowed / in_common)) : common;
    for (uint32_t body = island->first_body; body != NONE; body = bodies->nodes[body].next) {
        BodyMotion *motion = &bodies_in_play(bodies).motions[body];
        motion->velocity = without_locked(vec_add_scaled(kept, vec_sub(motion->velocity, common), within),
                                          body_flags(bodies, body), BODY_LOCK_X);
        motion->spin = vec_scale(motion->spin, within);
    }
}

// The forces that made a runaway would start the next solve, and make a worse one.
static void slacken_joints(const Batch *batch, const Island *island)
{
    for (uint32_t id = island_first(batch->bodies, island, FAMILY_JOINT); id != NONE;
         id = island_next(batch->graph, batch->bodies, FAMILY_JOINT, id)) {
        const JointRecords records = joint_in_play(&batch->graph->joints, id);
        joint_type(records.joint)->slacken(records);
    }
}

// After a solve that has diverged, the moves are as wrong as the speeds, and too long for any sweep. Only a short step
// can be taken back, since the broadphase has not heard of it.
static void take_back_moves(Bodies *bodies, const Island *island)
{
    for (uint32_t body = island->first_body; body != NONE; body = bodies->nodes[body].next) {
        body_rewind(bodies, body, 0);
        bodies_in_play(bodies).motions[body].swing = 0;
        bodies_in_play(bodies).marks[body] &= (uint8_t)~MARK_LOST;
    }
}

// Returns whether there was any.
static bool remove_gain(const Batch *batch, const Island *island, bool fast)
{
    Ledger ledger = {.work = batch->push_meter->work(batch, island)};
    for (uint32_t body = island->first_body; body != NONE; body = batch->bodies->nodes[body].next)
        enter_body(&ledger, batch, body);
    ledger.start += ledger.work;
    ledger.allowed += ledger.work;
    const float unseen = 0.5f * ledger.mass * square(batch->rules->sleep_speed);
    const float fall = ledger.mass * vec_length_squared(batch->rules->gravity) * square(batch->rules->dt);
    const bool diverged = batch->short_steps > 1 && ledger.held > DIVERGED * (ledger.start + fall + unseen);
    if ((!diverged && ledger.held <= (1 + ENERGY_SLACK) * ledger.allowed + unseen) || has_working_joint(batch, island))
        return false;
    if (diverged) {
        take_back_moves(batch->bodies, island);
        ledger.allowed = ledger.start;
    }
    take_excess(batch->bodies, island, &ledger);
    if (fast && ledger.held > RUNAWAY * ledger.allowed + unseen)
        slacken_joints(batch, island);
    return true;
}

// Joints that are springs stiffen as their island takes more substeps, and those that are stretched then throw it.
static bool may_spring_back(const Substep *substep, const Tally *tally)
{
    return substep->h * MECHANISM_RATE < 0.99f &&
           tally->strain.stretch * square(substep->h) > SPRUNG_GAP * JOINT_STIFFNESS;
}

void guard_energy(const Batch *batch, Island *island, const Tally *tally)
{
    const bool fast = batch->short_steps > 1 || tally->spin * batch->rules->dt > SHORT_STEP_TURN;
    const bool at_risk =
        fast || island->flags & ISLAND_TORN || island->pace == HUGE_FLOAT || may_spring_back(&batch->substep, tally);
    const bool gained =
        at_risk && island->constraints[FAMILY_JOINT] && !tally->belt_contacts && remove_gain(batch, island, fast);
    island->flags = gained ? island->flags | ISLAND_TORN : island->flags & ~(uint32_t)ISLAND_TORN;
}
