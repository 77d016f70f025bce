// Keeps the bodies' lists of pairs. A job's items are shares of the bodies, and each run of it reads all the listings,
// so there are no more shares than workers could use.
#include "physics/graph/pair_lists.h"
#include "runtime/step/phases.h"

#define LISTINGS_PER_SHARE 128

static uint32_t shares_for(const Step *step, const PairListings *listings)
{
    return min_u32(divide_up(listings->count, LISTINGS_PER_SHARE), max_u32(step->workers, 4));
}

// The last share has the level too.
static uint32_t first_body_of(const Step *step, const PairListings *listings, uint32_t share)
{
    const uint32_t shares = shares_for(step, listings);
    return share == shares ? MAX_BODIES : (uint32_t)((uint64_t)step->world->simulation.bodies.slots * share / shares);
}

static void enlist_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Step *step = context;
    const PairListings *listings = &step->new_pairs;
    pairs_enlist(&step->world->simulation.graph.pairs, &step->world->simulation.bodies, listings,
                 first_body_of(step, listings, begin), first_body_of(step, listings, end));
}

static void drop_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Step *step = context;
    const PairListings *listings = &step->changes.parted;
    pairs_delist(&step->world->simulation.graph.pairs, &step->world->simulation.bodies, listings,
                 first_body_of(step, listings, begin), first_body_of(step, listings, end));
}

static uint32_t start(Step *step, const char *name, JobFunction *run, const PairListings *listings)
{
    const Job job = step_job(name, run, step, shares_for(step, listings),
                             listings->count >= step->world->settings.serial_below_moved, 0);
    return team_fork(step->team, &job);
}

uint32_t start_listing_pairs(Step *step)
{
    return start(step, "list pairs", enlist_job, &step->new_pairs);
}

uint32_t start_dropping_pairs(Step *step)
{
    const uint32_t ticket = start(step, "drop pairs", drop_job, &step->changes.parted);
    pairs_free_slots(&step->world->simulation.graph.pairs, &step->changes.parted);
    return ticket;
}
