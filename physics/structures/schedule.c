#include "physics/structures/schedule.h"

#include "physics/structures/ejecta.h"

static void queue_if_bearing(Structures *structures, const Bodies *bodies, uint32_t body)
{
    if (body != NONE && body_flags(bodies, body) & BODY_BEARS && !(structures->pieces.items[body].flags & PIECE_QUEUED))
        piece_enqueue(structures, body, 0);
}

void queue_noted_pieces(Structures *structures, const Bodies *bodies)
{
    for (uint32_t i = 0; i < bodies->noted.count; i++)
        if (body_is_piece(structures, bodies->noted.items[i]))
            queue_if_bearing(structures, bodies, bodies->noted.items[i]);
}

static void tell_of_gravity(Structures *structures, Vec3 gravity)
{
    if (vec_is_zero(vec_sub(gravity, structures->gravity)))
        return;
    structures->gravity = gravity;
    for (uint32_t body = 0; body < structures->pieces.count; body++)
        if (structures->pieces.items[body].flags & PIECE_ANCHORED) {
            write_piece(structures, body)->solved_at = 0;
            piece_enqueue(structures, body, PIECE_UNSETTLED);
        }
}

void queue_loaded_pieces(Structures *structures, const Simulation *simulation, const IndexArray *awake_bodies)
{
    const Bodies *bodies = &simulation->bodies;
    tell_of_gravity(structures, simulation->rules.gravity);
    queue_noted_pieces(structures, bodies);
    for (uint32_t i = 0; i < awake_bodies->count; i++) {
        const uint32_t body = awake_bodies->items[i];
        queue_if_bearing(structures, bodies, body);
        for (int family = 0; family < FAMILIES; family++) {
            const Constraint *slots = simulation->graph.constraints[family].slots.items;
            for (uint32_t id = bodies->nodes[body].first_constraint[family]; id != NONE; id = slots[id].next_owned)
                if (slots[id].a_type == BODY_STATIC)
                    queue_if_bearing(structures, bodies, slots[id].a);
        }
    }
}

static uint32_t size_of(const RigidPiece *piece)
{
    return piece->chunk_count + piece->bond_count;
}

static float weight_of(const Bearer *bearer)
{
    return bearer->simulation->bodies.infos[bearer->body].mass * vec_length(bearer->simulation->rules.gravity);
}

// A chunk that is jammed in a hole presses as hard as a blow does, and likewise only until something gives.
static bool is_struck(const Bearer *bearer, const LoadSummary *loads)
{
    return loads->blows / drawn_out_time(bearer->fabric.structure) > 0.5f * loads->print.burden ||
           (bearer->piece->flags & PIECE_ANCHORED && loads->print.burden > weight_of(bearer));
}

// Steps for which a settled piece lets its loads change. One that they cannot break is solved only for the sake of
// those who read its stresses. A large one waits, so that what rolls over it costs little, unless the change is great.
static uint32_t patience(const Bearer *bearer, const LoadPrint *print)
{
    const RigidPiece *piece = bearer->piece;
    const float own_load = piece->flags & PIECE_ANCHORED ? piece->peak_load : 0;
    const uint32_t for_size = min_u32(size_of(piece) / SIZE_PER_IDLE_STEP, MOST_IDLE_STEPS);
    if (own_load + print->burden * piece->fragility < 1)
        return max_u32(for_size, SAFE_IDLE_STEPS);
    return fabsf(print->burden - piece->print.burden) > GREAT_LOAD_CHANGE * weight_of(bearer) ? 0 : for_size;
}

StressTask review_piece(const Bearer *bearer, uint32_t step)
{
    const RigidPiece *piece = bearer->piece;
    const Structure *structure = bearer->fabric.structure;
    const LoadSummary loads = sum_up_loads(bearer);
    const float blows = loads.blows;
    StressTask task = {.body = bearer->body, .print = loads.print, .loads = loads.count, .is_shot = loads.is_shot};
    const float change = load_change(&task.print, &piece->print);
    const bool was_unsettled = piece->flags & PIECE_UNSETTLED, is_unsettled = !piece->solved_at || change > LOAD_CHANGE;
    if (is_unsettled != was_unsettled)
        write_piece(bearer->fabric.store, bearer->body)->flags ^= PIECE_UNSETTLED;
    const bool is_due =
        (was_unsettled || change > LOAD_FLICKER) && step - piece->solved_at >= patience(bearer, &task.print);
    task.wants_impact = blows > 0 && piece->peak_load + blows / structure->impact_time * piece->fragility > 1;
    task.wants_statics = is_unsettled && (!piece->solved_at || is_due);
    task.struck = is_struck(bearer, &loads);
    return task;
}

static bool is_small(const RigidPiece *piece)
{
    return piece->chunk_count <= SMALL_PIECE;
}

static uint64_t work_of_loads(const StressTask *task)
{
    return (uint64_t)task->loads * WORK_PER_LOAD;
}

// Statics spread each contact over all the chunks that it touches, and seat the piece on them.
static uint64_t work_of_statics_loads(const StressTask *task)
{
    return 2 * work_of_loads(task);
}

static uint64_t least_work(const RigidPiece *piece)
{
    return (uint64_t)size_of(piece) * (SETUP_ITERATIONS + (is_small(piece) ? 0 : LEAST_ITERATIONS));
}

static uint64_t usual_impact_work(const RigidPiece *piece, const StressTask *task)
{
    const uint32_t window = min_u32(piece->chunk_count, 2 * SMALLEST_WINDOW);
    return USUAL_IMPACT_ROUNDS * least_work(piece) * window / piece->chunk_count + work_of_loads(task);
}

// What stands or is shot goes before rubble, so that a collapse nearby makes nothing proof against shot.
void grant_impacts(const Structures *structures, StressTasks *tasks, uint64_t budget)
{
    for (int rubble = 0; rubble < 2; rubble++) {
        const uint64_t allowance = budget / (rubble ? RUBBLE_IMPACT_PART : STANDING_IMPACT_PART);
        uint64_t spent = 0;
        for (StressTask *task = tasks->items; task < tasks->items + tasks->count; task++) {
            const RigidPiece *piece = &structures->pieces.items[task->body];
            if (!task->wants_impact ||
                rubble != (is_small(piece) && !(piece->flags & PIECE_ANCHORED) && !task->is_shot))
                continue;
            if (spent > allowance)
                break;
            task->iterations = IMPACT_ITERATIONS;
            spent += usual_impact_work(piece, task);
        }
    }
}

// The landings of rubble do not wait, or it would hang in the air meanwhile.
bool postpone_impact(const Structures *structures, StressTask *task)
{
    task->is_postponed = task->is_shot || structures->pieces.items[task->body].flags & (PIECE_ANCHORED | PIECE_KNOCKED);
    task->wants_statics &= !task->is_postponed;
    return task->is_postponed;
}

// A small piece that an impact has cracked is solved once it has split. A large one may be cracked in every step.
static bool is_ready_for_statics(const RigidPiece *piece, const StressTask *task)
{
    return task->wants_statics && (!(piece->flags & PIECE_CRACKED) || !is_small(piece));
}

// Of the piece that has waited longest among those that are not struck.
static uint64_t work_owed(const Structures *structures, const StressTasks *tasks)
{
    for (const StressTask *task = tasks->items; task < tasks->items + tasks->count; task++) {
        const RigidPiece *piece = &structures->pieces.items[task->body];
        if (!task->struck && is_ready_for_statics(piece, task))
            return least_work(piece) + work_of_statics_loads(task);
    }
    return 0;
}

void grant_statics(const Structures *structures, StressTasks *tasks, uint64_t budget)
{
    uint64_t spent = 0, large_size = 0;
    for (StressTask *task = tasks->items; task < tasks->items + tasks->count; task++) {
        const uint64_t review = work_of_loads(task) / 2;
        const uint64_t work = review + (task->iterations ? task->verdict.work + work_of_loads(task) : 0);
        budget -= work < budget ? work : budget;
        task->iterations = 0;
    }
    // A blow is gone by the next step, so the struck go first. The first of either kind is served at any cost, so
    // the struck leave room for the other, which may be a whole building.
    for (int struck = 1; struck >= 0; struck--) {
        const uint64_t before = spent, owed = struck ? work_owed(structures, tasks) : 0;
        for (StressTask *task = tasks->items; task < tasks->items + tasks->count; task++) {
            const RigidPiece *piece = &structures->pieces.items[task->body];
            const uint64_t work = least_work(piece) + work_of_statics_loads(task);
            if (task->struck != struck || !is_ready_for_statics(piece, task) ||
                (spent > before && spent + work + owed > budget))
                continue;
            task->iterations = LEAST_ITERATIONS;
            spent += work;
            large_size += is_small(piece) ? 0 : size_of(piece);
        }
    }
    const uint64_t share = large_size && spent < budget ? (budget - spent) / large_size : 0;
    for (StressTask *task = tasks->items; task < tasks->items + tasks->count; task++)
        if (task->iterations)
            task->iterations += share < MOST_ITERATIONS ? (uint32_t)share : MOST_ITERATIONS;
}

void conclude_statics(Structures *structures, StressTask *task, uint32_t step)
{
    RigidPiece *piece = write_piece(structures, task->body);
    task->was_solved = true;
    piece->print = task->print;
    piece->solved_at = task->verdict.settled ? step : 0;
    piece->flags &= task->verdict.settled ? ~(uint32_t)PIECE_UNSETTLED : UINT32_MAX;
}

// A disabled piece waits outside the queue, and is noted when it is enabled.
void requeue_pieces(Structures *structures, const Bodies *bodies, const StressTasks *tasks)
{
    const uint32_t all = structures->queue.count; // with those that have joined since the tasks were made
    structures->queue.count = 0;
    for (int turn = 0; turn < 3; turn++)
        for (const StressTask *task = tasks->items; task < tasks->items + tasks->count; task++) {
            if ((task->is_postponed ? 0 : 1 + task->was_solved) != turn)
                continue;
            const uint32_t flags = structures->pieces.items[task->body].flags;
            if (task->is_postponed || flags & (PIECE_CRACKED | PIECE_PUSHED | PIECE_KNOCKED) ||
                piece_is_ejected(structures, task->body) ||
                (flags & PIECE_UNSETTLED && !body_is_disabled(bodies, task->body)))
                ARRAY_PUSH(structures->queue, task->body);
            else
                write_piece(structures, task->body)->flags &= ~(uint32_t)PIECE_QUEUED;
        }
    for (uint32_t i = tasks->count; i < all; i++)
        structures->queue.items[structures->queue.count++] = structures->queue.items[i];
}
