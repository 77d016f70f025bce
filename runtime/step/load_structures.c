// After the solve: finds the stresses of the pieces whose loads have changed, and breaks the bonds that they overload.
#include "physics/structures/ejecta.h"
#include "physics/structures/knocks.h"
#include "physics/structures/punch.h"
#include "physics/structures/pushes.h"
#include "physics/structures/rams.h"
#include "physics/structures/schedule.h"
#include "physics/structures/site.h"
#include "physics/structures/skids.h"
#include "runtime/step/phases.h"
#include "runtime/structures/split.h"

static bool reserve_stress_scratch(cairn_world *world)
{
    const Structures *structures = &world->structures;
    Breakage *breakage = &world->breakage;
    uint64_t needed = 0;
    for (uint32_t id = 0; id < structures->slots.count; id++) {
        const Structure *structure = &structures->slots.items[id];
        const uint64_t bytes = site_bytes(structure->chunk_count, structure->bond_count);
        needed = structure_is_live(structures, id) && bytes > needed ? bytes : needed;
    }
    if (needed <= breakage->scratch_bytes)
        return true;
    needed += needed < SHARED_STRESS_SCRATCH ? needed : SHARED_STRESS_SCRATCH;
    char *scratch = heap_allocate(&world->heap, needed < SIZE_MAX ? (size_t)needed : SIZE_MAX);
    if (!scratch)
        return false;
    heap_release(&world->heap, breakage->scratch, breakage->scratch_bytes);
    breakage->scratch = scratch;
    breakage->scratch_bytes = (size_t)needed;
    return true;
}

static bool reserve_break_events(Breakage *breakage, Heap *heap, uint32_t bonds)
{
    BreakEvents *pending = &breakage->pending, *published = &breakage->published;
    return ARRAY_RESERVE(heap, pending->bonds, (size_t)pending->bonds.count + bonds) &&
           ARRAY_RESERVE(heap, published->bonds, pending->bonds.capacity) &&
           ARRAY_RESERVE(heap, published->pieces, pending->pieces.capacity) &&
           ARRAY_RESERVE(heap, published->chunks, pending->chunks.capacity);
}

// While nothing is awake or queued, no piece can be looked at.
static bool may_bear_loads(const cairn_world *world)
{
    const Structures *structures = &world->structures;
    const Simulation *simulation = &world->simulation;
    return structures->live &&
           (structures->queue.count || simulation->graph.islands.awake_bodies || simulation->bodies.noted.count ||
            !vec_is_zero(vec_sub(structures->gravity, simulation->rules.gravity)));
}

bool expect_structure_loads(Step *step)
{
    cairn_world *world = step->world;
    const Structures *structures = &world->structures;
    Breakage *breakage = &world->breakage;
    Heap *heap = &world->heap;
    breakage->tasks.count = breakage->batches.count = 0;
    breakage->is_due = may_bear_loads(world);
    if (!breakage->is_due)
        return reserve_break_events(breakage, heap, 0);
    return reserve_break_events(breakage, heap, structures->bonds.count) && reserve_stress_scratch(world) &&
           ARRAY_RESERVE(heap, breakage->tasks, structures->pieces.capacity) &&
           ARRAY_RESERVE(heap, breakage->batches, structures->pieces.capacity) &&
           note_approaches(&world->simulation, heap, &breakage->approaches);
}

// It is never 0, which stands for none.
static uint32_t step_number(const cairn_world *world)
{
    return max_u32((uint32_t)world->steps + 1, 1);
}

static Bearer bearer_in(cairn_world *world, uint32_t body)
{
    return bearer_of(&world->simulation, &world->structures, &world->breakage.approaches, body);
}

// What a solve finds depends on its room, so that must not depend on where it runs.
static Arena arena_for(const Bearer *bearer, char *scratch)
{
    return (Arena){scratch, scratch + site_bytes(bearer->piece->chunk_count, bearer->piece->bond_count)};
}

static void review_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    cairn_world *world = context;
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t body = world->structures.queue.items[i];
        StressTask *task = &world->breakage.tasks.items[i];
        *task = (StressTask){.body = body};
        if (!world->structures.pieces.items[body].bond_count || body_is_disabled(&world->simulation.bodies, body))
            continue;
        const Bearer bearer = bearer_in(world, body);
        *task = review_piece(&bearer, step_number(world));
    }
}

typedef struct Solving {
    cairn_world *world;
    bool impacts; // or else statics
} Solving;

static void solve_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Solving *solving = context;
    const Breakage *breakage = &solving->world->breakage;
    for (const StressBatch *batch = breakage->batches.items + begin; batch < breakage->batches.items + end; batch++) {
        char *scratch = breakage->scratch + batch->offset;
        for (uint32_t i = batch->first_task; i < batch->end_task; i++) {
            StressTask *task = &breakage->tasks.items[i];
            if (!task->iterations)
                continue;
            const Bearer bearer = bearer_in(solving->world, task->body);
            const Arena own = arena_for(&bearer, scratch);
            task->verdict = solving->impacts ? solve_impact(&bearer, own)
                                             : solve_statics(&bearer, own, task->iterations, task->struck);
        }
    }
}

static StressBatch cut_batch(const cairn_world *world, uint32_t first)
{
    const StressTasks *tasks = &world->breakage.tasks;
    StressBatch batch = {.first_task = first, .end_task = first};
    for (uint32_t chunks = 0; batch.end_task < tasks->count && chunks < CHUNKS_PER_BATCH; batch.end_task++) {
        const StressTask *task = &tasks->items[batch.end_task];
        const RigidPiece *piece = &world->structures.pieces.items[task->body];
        const size_t bytes = task->iterations ? (size_t)site_bytes(piece->chunk_count, piece->bond_count) : 0;
        batch.bytes = bytes > batch.bytes ? bytes : batch.bytes;
        chunks += task->iterations ? piece->chunk_count : 0;
    }
    return batch;
}

// As many batches run at once as the scratch holds.
static void solve_granted(Step *step, bool impacts)
{
    Breakage *breakage = &step->world->breakage;
    Solving solving = {step->world, impacts};
    for (uint32_t next = 0; next < breakage->tasks.count;) {
        size_t used = 0;
        for (breakage->batches.count = 0; next < breakage->tasks.count;) {
            StressBatch batch = cut_batch(step->world, next);
            if (batch.bytes > breakage->scratch_bytes - used)
                break;
            batch.offset = used;
            used += batch.bytes;
            next = batch.end_task;
            if (batch.bytes)
                ARRAY_PUSH(breakage->batches, batch);
        }
        const Job job =
            step_job(impacts ? "solve impacts" : "solve stresses", solve_job, &solving, breakage->batches.count, 1, 2);
        if (job.count)
            team_run(step->team, &job);
    }
}

static void crack_piece(cairn_world *world, uint32_t body)
{
    const RigidPiece *piece = &world->structures.pieces.items[body];
    const Fabric fabric = fabric_of(&world->structures, piece->structure);
    FOR_EACH_CHUNK(chunk, &fabric, piece)
        for (uint32_t entry = fabric.chunks[chunk].first_bond; entry != NONE; entry = next_bond_entry(&fabric, entry))
            if (fabric.bonds[entry / 2].health == 0 && fabric.bonds[entry / 2].load > 0)
                report_broken_bond(world, piece->structure, entry / 2);
    piece_enqueue(&world->structures, body, PIECE_CRACKED);
}

// Ejecta that are lighter than what drives them go on cracking for some steps. To give their blows back would let it
// through them for that long, which is farther at a longer step.
static bool is_swept_along(const Bodies *bodies, uint32_t body, const Strikers *strikers)
{
    for (uint32_t i = 0; i < strikers->count; i++)
        if (bodies->infos[strikers->items[i].body].mass > bodies->infos[body].mass)
            return true;
    return !strikers->count;
}

// Gives back what the piece has not borne. A structure's own rubble punches nothing: it is meant to jam and pile up.
static void give_way(cairn_world *world, StressTask *task, bool impacts)
{
    Simulation *simulation = &world->simulation;
    Approaches *approaches = &world->breakage.approaches;
    const bool is_ejected = body_flags(&simulation->bodies, task->body) & BODY_EJECTED;
    const Strikers strikers = impacts || is_ejected ? find_strikers(simulation, approaches, task->body) : (Strikers){0};
    if (!impacts)
        return_knocks(&world->structures, task->body, task->verdict.borne);
    if (task->is_paid || (is_ejected && is_swept_along(&simulation->bodies, task->body, &strikers)))
        return;
    return_blows(simulation, approaches, task->body, task->verdict.borne);
    const Bearer bearer = bearer_in(world, task->body);
    for (const Striker *striker = strikers.items; !is_ejected && striker < strikers.items + strikers.count; striker++)
        if (is_projectile(&bearer, striker->body)) {
            task->verdict.work +=
                punch_through(simulation, &bearer, arena_for(&bearer, world->breakage.scratch), *striker);
            task->is_paid = true;
        }
}

static void pass_verdicts(cairn_world *world, bool impacts)
{
    const StressTasks *tasks = &world->breakage.tasks;
    for (StressTask *task = tasks->items; task < tasks->items + tasks->count; task++) {
        if (task->iterations && !impacts)
            conclude_statics(&world->structures, task, step_number(world));
        if (task->iterations && task->verdict.borne < 1)
            give_way(world, task, impacts);
        if (task->iterations && task->verdict.broke)
            crack_piece(world, task->body);
    }
}

static void postpone_impacts(cairn_world *world)
{
    const StressTasks *tasks = &world->breakage.tasks;
    for (StressTask *task = tasks->items; task < tasks->items + tasks->count; task++) {
        if (!task->wants_impact || task->iterations || !postpone_impact(&world->structures, task))
            continue;
        return_knocks(&world->structures, task->body, 0);
        if (task->is_shot || world->structures.pieces.items[task->body].flags & PIECE_ANCHORED)
            return_blows(&world->simulation, &world->breakage.approaches, task->body, 0);
    }
}

static void load_pieces(Step *step)
{
    cairn_world *world = step->world;
    Structures *structures = &world->structures;
    StressTasks *tasks = &world->breakage.tasks;
    queue_loaded_pieces(structures, &world->simulation, &step->plan.bodies);
    tasks->count = structures->queue.count;
    if (!tasks->count)
        return;
    const Job review =
        step_job("review pieces", review_job, world, tasks->count, PIECES_PER_SHARE, 2 * PIECES_PER_SHARE);
    team_run(step->team, &review);
    const uint64_t budget = world->settings.stress_budget;
    grant_impacts(structures, tasks, budget);
    solve_granted(step, true);
    pass_verdicts(world, true);
    postpone_impacts(world);
    grant_statics(structures, tasks, budget);
    solve_granted(step, false);
    pass_verdicts(world, false);
    requeue_pieces(structures, &world->simulation.bodies, tasks);
}

static void ram_pieces(cairn_world *world, uint32_t ram)
{
    Simulation *simulation = &world->simulation;
    for (uint32_t body = next_rammed_piece(&world->structures, simulation, ram, 0); body != NONE;
         body = next_rammed_piece(&world->structures, simulation, ram, body + 1)) {
        const Bearer bearer = bearer_in(world, body);
        if (ram_through(simulation, &bearer, arena_for(&bearer, world->breakage.scratch), ram))
            crack_piece(world, body);
    }
}

// A kinematic body has no contacts with an anchored piece, since that is static.
static void follow_kinematic_bodies(cairn_world *world)
{
    const Islands *islands = &world->simulation.graph.islands;
    for (uint32_t i = 0; world->simulation.bodies.kinematic && i < islands->awake.count; i++)
        if (islands->slots.items[islands->awake.items[i]].flags & ISLAND_KINEMATIC)
            ram_pieces(world, islands->slots.items[islands->awake.items[i]].first_body);
}

void load_structures(Step *step)
{
    cairn_world *world = step->world;
    Approaches *approaches = &world->breakage.approaches;
    if (!world->breakage.is_due)
        return;
    team_phase(step->team, "structures");
    const uint32_t skids = rewind_skids(&world->simulation, &world->structures, approaches, &step->plan.bodies);
    load_pieces(step);
    conclude_skids(&world->simulation, approaches, skids);
    follow_kinematic_bodies(world);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member.
#define PUBLISH(breakage, array)                                                                                       \
    do {                                                                                                               \
        (breakage)->published.array.count = (breakage)->pending.array.count;                                           \
        for (; (breakage)->pending.array.count; (breakage)->pending.array.count--)                                     \
            (breakage)->published.array.items[(breakage)->pending.array.count - 1] =                                   \
                (breakage)->pending.array.items[(breakage)->pending.array.count - 1];                                  \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

void publish_breaking(Step *step)
{
    Breakage *breakage = &step->world->breakage;
    PUBLISH(breakage, bonds);
    PUBLISH(breakage, pieces);
    PUBLISH(breakage, chunks);
    clear_pushes(&step->world->structures);
    spend_knocks(&step->world->structures);
    age_ejecta(&step->world->structures, &step->world->simulation);
    if (step->world->structures.live)
        queue_noted_pieces(&step->world->structures, &step->world->simulation.bodies);
}
