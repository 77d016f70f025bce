#include "runtime/trace/pair_costs.h"

#include <string.h>

#define SLOTS_PER_SET 4

static cairn_profile_pair pair_of_sample(const StepLog *log, const PairSample *sample)
{
    // A clock may be too coarse to see a test, which still costs something.
    cairn_profile_pair pair = {
        .ms = 1e-6 * (sample->ns ? sample->ns : 1), .triangles = sample->triangles, .parts = sample->parts};
    log->pair_namer.name(log->pair_namer.context, sample->a, sample->b, &pair);
    return pair;
}

static bool is_dear_enough(const cairn_profile_pair list[CAIRN_PROFILE_PAIRS], uint32_t count, double ms)
{
    return count < CAIRN_PROFILE_PAIRS || ms > list[count - 1].ms;
}

static void insert_by_cost(cairn_profile_pair list[CAIRN_PROFILE_PAIRS], uint32_t *count, cairn_profile_pair pair)
{
    *count += *count < CAIRN_PROFILE_PAIRS;
    uint32_t place = *count - 1;
    for (; place > 0 && list[place - 1].ms < pair.ms; place--)
        list[place] = list[place - 1];
    list[place] = pair;
}

uint32_t dearest_pairs_of_step(const StepLog *log, cairn_profile_pair pairs[CAIRN_PROFILE_PAIRS])
{
    uint32_t count = 0;
    for (const PairLog *own = log->pair_logs; own && own < log->pair_logs + log->workers; own++)
        for (const PairSample *sample = own->samples; sample < own->samples + own->count; sample++)
            if (is_dear_enough(pairs, count, 1e-6 * sample->ns))
                insert_by_cost(pairs, &count, pair_of_sample(log, sample));
    return count;
}

// A pair that is not in its set takes the place of the cheapest there, so the dear ones stay.
static void charge_pair(PairSums *sums, const cairn_profile_pair *pair)
{
    const uint32_t hash = (pair->bodies[0].index * 0x85EBCA77U + pair->bodies[1].index) * 0x9E3779B1U;
    cairn_profile_pair *set = &sums->slots[(hash >> 16) * SLOTS_PER_SET % PAIR_SLOTS], *cheapest = set;
    for (cairn_profile_pair *slot = set; slot < set + SLOTS_PER_SET; slot++) {
        if (memcmp(slot->bodies, pair->bodies, sizeof pair->bodies) == 0) {
            slot->ms += pair->ms;
            slot->triangles += pair->triangles;
            slot->parts += pair->parts;
            return;
        }
        cheapest = slot->ms < cheapest->ms ? slot : cheapest;
    }
    *cheapest = *pair;
}

void pair_sums_add_step(PairSums *sums, const StepLog *log)
{
    for (const PairLog *own = log->pair_logs; own && own < log->pair_logs + log->workers; own++)
        for (const PairSample *sample = own->samples; sample < own->samples + own->count; sample++) {
            const cairn_profile_pair pair = pair_of_sample(log, sample);
            charge_pair(sums, &pair);
        }
}

void pair_sums_report(const PairSums *sums, uint64_t steps, cairn_profile *profile)
{
    for (const cairn_profile_pair *sum = sums->slots; sum < sums->slots + PAIR_SLOTS; sum++)
        if (sum->ms > 0 && is_dear_enough(profile->pairs, profile->pair_count, sum->ms))
            insert_by_cost(profile->pairs, &profile->pair_count, *sum);
    for (cairn_profile_pair *pair = profile->pairs; pair < profile->pairs + profile->pair_count; pair++) {
        pair->ms /= (double)steps;
        pair->triangles /= (double)steps;
        pair->parts /= (double)steps;
    }
}
