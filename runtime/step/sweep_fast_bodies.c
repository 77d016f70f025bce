// Continuous collision. Every impact is found before any body is put back, so their order does not matter.
#include "physics/narrowphase/assemblies.h"
#include "runtime/step/edit_contact.h"
#include "runtime/step/phases.h"

#define SWEEP_GRAIN 32 // bodies

typedef struct SweepWork {
    Step *step;
    Sweeping sweeping;
    BulletPaths paths;
    FirstHit *hits; // for each fast body
} SweepWork;

// Item i is fast body i against the broadphase, and a share of the bullets' paths against each other.
static void sweep_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const SweepWork *work = context;
    const IndexArray *fast = &work->step->follow_ups.fast;
    for (uint32_t i = begin; i < end; i++) {
        const bool needs_dynamic =
            !work->paths.has_all_dynamic && is_fast_bullet(work->sweeping.bodies, fast->items[i]);
        sweep_through_layers(&work->sweeping, fast->items[i],
                             needs_dynamic ? LAYER_ALL : LAYER_STATIC | LAYER_KINEMATIC, &work->hits[i]);
    }
    const uint64_t paths = work->paths.count;
    sweep_bullet_paths(&work->sweeping, &work->paths, (uint32_t)(paths * begin / fast->count),
                       (uint32_t)(paths * end / fast->count), work->hits);
}

static void impact_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const SweepWork *work = context;
    for (uint32_t i = begin; i < end; i++)
        work->step->impacts.items[i] =
            impact_of(work->sweeping.bodies, work->step->follow_ups.fast.items[i], work->hits[i]);
}

static void rewind_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const SweepWork *work = context;
    Simulation *simulation = &work->step->world->simulation;
    for (uint32_t i = begin; i < end; i++) {
        const Impact *impact = &work->step->impacts.items[i];
        rewind_to_impact(&simulation->bodies, &simulation->rules, impact);
        if (body_has_proxy(&simulation->bodies, impact->body))
            broadphase_set_box(simulation->graph.broadphase, impact->body,
                               body_fat_box(&simulation->bodies.boxes[impact->body]));
    }
}

static void run_job(SweepWork *work, const char *name, JobFunction *function, uint32_t count)
{
    const Job job = step_job(name, function, work, count, SWEEP_GRAIN, work->step->world->settings.serial_below_moved);
    team_run(work->step->team, &job);
}

// Where there are parts and triangles, a few sweeps can be much work, and each is worth handing over.
static void run_sweeps(SweepWork *work, uint32_t count)
{
    const Step *step = work->step;
    const bool shared = count + step->piece_load >= step->world->settings.serial_below_moved;
    const uint32_t grain = shared ? min_u32(1 + count / 128, SWEEP_GRAIN) : 0;
    const Job job = step_job("sweep fast bodies", sweep_job, work, count, grain, 0);
    team_run(step->team, &job);
}

static void clear_marks(Bodies *bodies, const IndexArray *fast)
{
    uint8_t *marks = bodies_in_play(bodies).marks;
    for (uint32_t i = 0; i < fast->count; i++)
        marks[fast->items[i]] &= (uint8_t) ~(MARK_FAST | MARK_FORESEEN);
}

// Moves those that hit to the front of both lists, and returns how many they are.
static uint32_t keep_hits(IndexArray *fast, FirstHit *hits)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fast->count; i++) {
        const FirstHit hit = hits[i];
        const uint32_t body = fast->items[i];
        fast->items[i] = fast->items[kept];
        fast->items[kept] = body;
        hits[kept] = hit;
        kept += hit != NO_HIT;
    }
    return kept;
}

void sweep_fast_bodies(Step *step)
{
    cairn_world *world = step->world;
    Simulation *simulation = &world->simulation;
    IndexArray *fast = &step->follow_ups.fast;
    if (!fast->count)
        return;
    team_phase(step->team, "continuous");
    SweepWork work = {step,
                      {&simulation->graph, &simulation->bodies, contact_editor_of(world), world},
                      sort_bullet_paths(&simulation->bodies, fast, step->paths.items, step->keys.items),
                      step->keys.items};
    for (uint32_t i = 0; i < fast->count; i++)
        work.hits[i] = NO_HIT;
    run_sweeps(&work, fast->count);

    const uint32_t hit = keep_hits(fast, work.hits);
    if (hit)
        run_job(&work, "find impacts", impact_job, hit);
    clear_marks(&simulation->bodies, fast);
    if (!hit)
        return;
    const uint32_t stopped = share_impacts(&simulation->graph, &simulation->bodies, &simulation->manifolds,
                                           step->impacts.items, hit, simulation->body_scratch.items);
    run_job(&work, "put bodies back", rewind_job, stopped);
    uint32_t moved = 0; // a body that goes back with its joints may have no shape
    for (uint32_t i = 0; i < stopped; i++)
        if (body_has_proxy(&simulation->bodies, step->impacts.items[i].body))
            fast->items[moved++] = step->impacts.items[i].body;
    broadphase_commit_boxes(simulation->graph.broadphase, fast->items, moved);
}
