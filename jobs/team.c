// A team's runs and slots: who leads, who helps, and when they come and go.
//
// Waits count finished work, never arrived threads, and a run ends without waiting for its helpers to leave. One that
// lingers finds nothing to claim, or claims work of the next run, which is as good.
#include "jobs/team_state.h"

#include "jobs/spin.h"

#include <string.h>

// How many pieces a job on one thread is cut into when its costs are sampled. The items of a stage cost much the same.
static const uint32_t cost_samples[] = {[STYLE_RUN] = 16, [STYLE_FORK] = 256, [STYLE_STAGE] = 1};

size_t team_size(uint32_t slots)
{
    return sizeof(Team) + slots * sizeof(WorkerSlot);
}

Team *team_init(void *memory, uint32_t slots, Gate *gate, uint64_t patience)
{
    Team *team = memset(memory, 0, team_size(slots));
    team->slot_count = slots;
    team->gate = gate;
    team->patience = patience;
    return team;
}

void team_set_leader_is_guest(Team *team, bool guest)
{
    team->leader_is_guest = guest;
}

void team_invite(Team *team)
{
    const uint32_t wanted = team->workers - 1 + team->leader_is_guest, out = gate_calls_out(team->gate);
    atomic_store_relaxed(&team->inviting, true);
    team->host_declined = !gate_invite(team->gate, wanted - out);
    atomic_store_relaxed(&team->inviting, false);
}

static void open_run(Team *team)
{
    atomic_store_release(&team->open_slots, team->workers);
    if (team->workers < team->last_open_slots) {
        // A helper that lingers in a slot beyond this run's must be gone before there is work to claim.
        fence_store_load(); // pairs with the fence in take_slot()
        for (uint32_t slot = team->workers; slot < team->last_open_slots; slot++)
            for (Spin spin = {0}; atomic_load_acquire(&team->slots[slot].taken);)
                spin_once(&spin);
    }
    team->last_open_slots = team->workers;
    team->host_declined = false;
    team_keep_staffed(team); // now, so that waking overlaps the serial start of the run
}

void team_lead(Team *team, uint32_t workers, const Observer *observer, void (*lead)(void *context, Team *team),
               void *context)
{
    team->workers = workers < 1 ? 1 : workers > team->slot_count ? team->slot_count : workers;
    team->observer = observer;
    team->next_ticket = 0;
    const Span run = observer ? observe_run_begin(team) : (Span){0};
    if (team->workers > 1)
        open_run(team);
    lead(context, team);
    if (team->workers > 1) {
        ranges_finish_all(team);
        atomic_store_relaxed(&team->open_slots, 0);
    }
    if (observer)
        observe_run_end(team, &run);
}

void team_phase(Team *team, const char *name)
{
    team->host_declined = false; // It may have threads to spare by now.
    if (team->observer)
        observe_phase(team, name);
}

uint32_t team_workers(const Team *team)
{
    return team->workers;
}

static void run_alone_observed(Team *team, const Job *job, JobStyle style)
{
    Record *record = observe_job(team, job, style);
    const uint32_t blocks = blocks_of(job->count, job->grain);
    const uint32_t most = team->observer->samples_costs ? cost_samples[style] : 1;
    const uint32_t pieces = blocks < most ? blocks : most;
    uint64_t now = record ? record->start : 0;
    for (uint32_t piece = 1, begin = 0; piece <= pieces; piece++) {
        const uint32_t end = piece == pieces ? job->count : block_start(job, (uint64_t)blocks * piece / pieces);
        const Span span = observe_piece_begin(team, 0, job, now);
        job->run(job->context, begin, end, 0);
        now = observe_piece_end(team, 0, &span, job, team->next_ticket, begin, end, false);
        begin = end;
    }
    if (record)
        record->end = now;
}

void team_run_alone(Team *team, const Job *job, JobStyle style)
{
    if (team->observer)
        run_alone_observed(team, job, style);
    else if (job->count)
        job->run(job->context, 0, job->count, 0);
    team->next_ticket++;
}

// The lowest free slot, or 0 if there is none.
static uint32_t take_slot(Team *team)
{
    const uint32_t open = atomic_load_acquire(&team->open_slots);
    for (uint32_t worker = 1; worker < open; worker++) {
        uint32_t *taken = &team->slots[worker].taken;
        if (!atomic_load_relaxed(taken) && atomic_replace_ordered(taken, false, true)) {
            fence_store_load(); // Take the slot before reading `open_slots` again; pairs with open_run().
            return worker;
        }
    }
    return 0;
}

static void work_until_idle(Team *team, uint32_t worker)
{
    uint64_t last_posting = 0, now = 0;
    for (Spin spin = {0}; spin.waited < team->patience;) {
        const uint32_t workers = atomic_load_acquire(&team->open_slots);
        if (worker >= workers)
            return;
        const bool staged = stage_help(team, worker, &last_posting);
        now = staged ? 0 : now;
        if (staged || ranges_work(team, worker, workers, &now))
            spin = (Spin){0};
        else if (spin.turns >= SPINS_PER_CLOCK_READ && atomic_load_relaxed(&team->inviting))
            return; // The host may be making this call on the leader's own thread, and then no more work can come.
        else
            spin_once(&spin);
    }
}

void team_help(Team *team)
{
    const uint32_t worker = take_slot(team);
    if (!worker)
        return;
    WorkerSlot *slot = &team->slots[worker];
    atomic_store_64_relaxed(&slot->arrived_at, system_now());
    atomic_add_relaxed(&team->helpers, 1);
    work_until_idle(team, worker);
    atomic_subtract_ordered(&team->helpers, 1);
    if (!atomic_load_64_relaxed(&slot->arrived_at)) // A visit that found no work counts as part of the absence.
        atomic_store_64_relaxed(&slot->left_at, system_now());
    atomic_store_release(&slot->taken, false);
}
