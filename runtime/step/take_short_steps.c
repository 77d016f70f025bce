// Takes the islands that move too fast for one step through several, before anything else has moved. Those with the
// same number go together, and the kinematic bodies are walked along with them and then put back.
#include "physics/base/trig.h"
#include "physics/bodies/fat_box.h"
#include "physics/constraints/contact/pinning.h"
#include "physics/constraints/contact/rows.h"
#include "physics/constraints/contact/touches.h"
#include "physics/narrowphase/assemblies.h"
#include "physics/structures/skids.h"
#include "runtime/step/edit_contact.h"
#include "runtime/step/phases.h"

// Batches with one number of short steps.
typedef struct Pace {
    Step *step;
    const BatchPlan *plans;
    Rules rules; // with the length of a short step
    Narrowphase narrowphase;
    uint32_t taken;
} Pace;

static void note_departure(Step *step, uint32_t body)
{
    const Bodies *bodies = &step->world->simulation.bodies;
    const Departure departure = {bodies->poses[body].center, bodies->poses[body].rotation, bodies->motions[body].move,
                                 bodies->motions[body].turn, body};
    ARRAY_PUSH(step->departures, departure);
}

// In the order of the plan, so that a batch finds its bodies where it will list them.
static void note_departures(Step *step, const BatchPlans *plans)
{
    const Simulation *simulation = &step->world->simulation;
    for (const BatchPlan *plan = plans->items; plan < plans->items + plans->count; plan++)
        for (uint32_t i = plan->first_island; i < plan->first_island + plan->size.islands; i++)
            for (uint32_t body = simulation->graph.islands.slots.items[step->plan.islands.items[i]].first_body;
                 body != NONE; body = simulation->bodies.nodes[body].next)
                note_departure(step, body);
}

// Puts a kinematic body where it is after so many short steps.
static void walk_along(Bodies *bodies, const Departure *start, float dt, uint32_t taken)
{
    BodyPose *pose = &bodies_in_play(bodies).poses[start->body];
    BodyMotion *motion = &bodies_in_play(bodies).motions[start->body];
    const float time = dt * (float)taken;
    pose->center = position_add(start->center, vec_scale(motion->velocity, time));
    pose->rotation = start->rotation;
    if (taken && !vec_is_zero(motion->spin))
        pose->rotation = quat_normalize(quat_mul(quat_from_turn(vec_scale(motion->spin, time)), start->rotation));
    motion->move = taken ? vec_scale(motion->velocity, dt) : start->move;
    motion->turn = taken ? vec_scale(motion->spin, dt) : start->turn;
}

// Its time is 1 if it hit nothing.
static Impact sweep_body(const Pace *pace, uint32_t body)
{
    cairn_world *world = pace->step->world;
    Bodies *bodies = &world->simulation.bodies;
    // By its travel in the whole step: a blow may have sent it toward something that it has no contact for.
    const BodyMotion *motion = &bodies->motions[body];
    const float travel = (vec_length(motion->move) + motion->swing) * (float)pace->plans->short_steps;
    if (!pace->rules.continuous || !bodies->poses[body].geometry || body_flags(bodies, body) & BODY_SENSOR ||
        travel <= FAST_TRAVEL * motion->thickness)
        return (Impact){.body = body, .time = 1};
    FirstHit hit = NO_HIT;
    sweep_through_layers(&(Sweeping){&world->simulation.graph, bodies, pace->narrowphase.edit, world}, body,
                         LAYER_STATIC | LAYER_KINEMATIC, &hit);
    return hit == NO_HIT ? (Impact){.body = body, .time = 1} : impact_of(bodies, body, hit);
}

// The batch's own parts of the step's impacts, and of the scratch, are free meanwhile.
static void sweep_batch(const Pace *pace, const BatchPlan *plan)
{
    Simulation *simulation = &pace->step->world->simulation;
    Impact *impacts = pace->step->impacts.items + plan->first_body;
    uint32_t count = 0;
    for (uint32_t i = plan->first_body; i < plan->first_body + plan->size.bodies; i++) {
        impacts[count] = sweep_body(pace, pace->step->departures.items[i].body);
        count += impacts[count].time < 1;
    }
    count = share_impacts(&simulation->graph, &simulation->bodies, &simulation->manifolds, impacts, count,
                          simulation->body_scratch.items);
    for (uint32_t i = 0; i < count; i++)
        rewind_to_impact(&simulation->bodies, &pace->rules, &impacts[i]);
}

static void retest_owned_pairs(const Pace *pace, uint32_t body)
{
    cairn_world *world = pace->step->world;
    const Narrowphase *narrowphase = &pace->narrowphase;
    const Pairs *pairs = &narrowphase->graph->pairs;
    for (uint32_t entry = narrowphase->bodies->nodes[body].first_pair; entry != NONE;
         entry = next_pair_entry(pairs, entry)) {
        const Pair *pair = &pairs->slots.items[entry / 2];
        if (pair->b != body || !pair->contact_count)
            continue;
        retest_pair(narrowphase, entry / 2);
        foresee_hits(narrowphase->graph, narrowphase->bodies, narrowphase->manifolds, &pace->rules, pair);
        if (world->breakage.is_due)
            foresee_skid(&world->simulation, &world->breakage.approaches, pair, pace->rules.dt);
    }
}

// Makes the short steps look like one move, and the body's pairs start afresh in the next step.
static void arrive(Bodies *bodies, const Departure *start, float dt)
{
    const BodyPose *pose = &bodies->poses[start->body];
    BodyMotion *motion = &bodies_in_play(bodies).motions[start->body];
    motion->move = position_sub(pose->center, start->center);
    motion->turn = quat_to_turn(quat_mul(pose->rotation, quat_conjugate(start->rotation)));
    motion->swing = motion->lever * vec_length(motion->spin) * dt;
    bodies_in_play(bodies).marks[start->body] |= MARK_JUMPED | MARK_BOX_MOVED;
    body_clear_load(bodies, start->body);
    if (pose->geometry)
        body_refatten(bodies, start->body, dt);
}

static void ready_island(const Pace *pace, uint32_t id)
{
    Simulation *simulation = &pace->step->world->simulation;
    Island *island = island_in_play(&simulation->graph.islands, id);
    if (simulation->bodies.kinematic)
        release_pinned_bodies(&simulation->graph, &simulation->bodies, &simulation->manifolds, &pace->rules, island);
    bounce_along_rows(&simulation->graph, &simulation->bodies, &simulation->manifolds, &pace->rules, island);
}

// A short step's sweep waits for the kinematic bodies, so each round ends one short step and begins the next.
static void take_round(const Pace *pace, const BatchPlan *plan, uint32_t worker)
{
    Simulation *simulation = &pace->step->world->simulation;
    const Departure *first = pace->step->departures.items + plan->first_body, *last = first + plan->size.bodies;
    if (pace->taken)
        sweep_batch(pace, plan);
    if (pace->taken == plan->short_steps) {
        for (const Departure *start = first; start < last; start++)
            arrive(&simulation->bodies, start, simulation->rules.dt);
        return;
    }
    for (const Departure *start = first; start < last; start++)
        retest_owned_pairs(pace, start->body);
    for (uint32_t i = plan->first_island; i < plan->first_island + plan->size.islands; i++)
        ready_island(pace, pace->step->plan.islands.items[i]);
    solve_alone(pace->step, plan, &pace->rules, pace->taken + 1, worker);
}

static void set_pace(Pace *pace, Step *step, const BatchPlan *plans)
{
    *pace = (Pace){step, plans, step->world->simulation.rules, narrowphase_of(step), 0};
    pace->rules.dt /= (float)plans->short_steps;
    pace->rules.usual_dt /= (float)plans->short_steps;
    pace->narrowphase.rules = &pace->rules;
}

static void round_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Pace *pace = context;
    for (uint32_t i = begin; i < end; i++)
        take_round(pace, &pace->plans[i], worker);
}

static void take_at_one_pace(Step *step, const BatchPlan *plans, uint32_t count, uint32_t first_kinematic)
{
    Pace pace;
    for (set_pace(&pace, step, plans); pace.taken <= plans->short_steps; pace.taken++) {
        const Job job = step_job("short step", round_job, &pace, count, 1, 2);
        team_run(step->team, &job);
        for (uint32_t i = first_kinematic; i < step->departures.count; i++)
            walk_along(&step->world->simulation.bodies, &step->departures.items[i], pace.rules.dt,
                       (pace.taken + 1) % (plans->short_steps + 1));
    }
}

static void keep_step_with_kinematic_bodies(Step *step, uint32_t first_kinematic)
{
    const BatchPlans *hasty = &step->plan.hasty;
    for (uint32_t first = 0, end = 0; first < hasty->count; first = end) {
        while (end < hasty->count && hasty->items[end].short_steps == hasty->items[first].short_steps)
            end++;
        take_at_one_pace(step, hasty->items + first, end - first, first_kinematic);
    }
}

// Where no kinematic body moves, no batch has anything to wait for.
static void all_rounds_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    Step *step = context;
    for (const BatchPlan *plan = step->plan.hasty.items + begin; plan < step->plan.hasty.items + end; plan++) {
        Pace pace;
        for (set_pace(&pace, step, plan); pace.taken <= plan->short_steps; pace.taken++)
            take_round(&pace, plan, worker);
    }
}

// Only now that no sweep reads the broadphase can it be told.
static void follow_up(Step *step, uint32_t body)
{
    Simulation *simulation = &step->world->simulation;
    uint8_t *marks = &bodies_in_play(&simulation->bodies).marks[body];
    if (*marks & MARK_LOST)
        ARRAY_PUSH(step->follow_ups.lost, body);
    *marks &= (uint8_t)~MARK_LOST;
    if (!simulation->bodies.poses[body].geometry)
        return;
    broadphase_set_box(simulation->graph.broadphase, body, body_fat_box(&simulation->bodies.boxes[body]));
    ARRAY_PUSH(step->follow_ups.moved, body);
}

void take_short_steps(Step *step)
{
    const BatchPlans *hasty = &step->plan.hasty;
    if (!hasty->count)
        return;
    team_phase(step->team, "short steps");
    note_departures(step, hasty);
    const uint32_t bodies = step->departures.count;
    note_departures(step, &step->plan.kinematic);
    if (step->plan.kinematic.count) {
        keep_step_with_kinematic_bodies(step, bodies);
    } else {
        const Job job = step_job("short step", all_rounds_job, step, hasty->count, 1, 2);
        team_run(step->team, &job);
    }
    for (uint32_t i = 0; i < bodies; i++)
        follow_up(step, step->departures.items[i].body);
    step->departures.count = 0;
}
