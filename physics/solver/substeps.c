#include "physics/solver/substeps.h"

#include "physics/bodies/margins.h"

static float blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

// Every count up to 8, then four rungs to each doubling.
uint32_t rung_of(uint32_t substeps)
{
    if (substeps <= 8)
        return substeps;
    const uint32_t shift = highest_bit(substeps - 1) - 2;
    return 4 * shift + ((substeps - 1) >> shift) + 1;
}

static uint32_t substeps_on(uint32_t rung)
{
    return rung <= 8 ? rung : (5 + (rung - 5) % 4) << ((rung - 5) / 4);
}

uint32_t least_substeps(const Rules *rules)
{
    const uint32_t for_damper = (uint32_t)(SUBSTEP_RATE * rules->usual_dt + 0.99f);
    return min_u32(max_u32(rules->min_substeps, for_damper), rules->max_substeps);
}

// One count for each rung, so that a rung is a batch.
static uint32_t on_ladder(const Rules *rules, uint32_t substeps, uint32_t least)
{
    return rung_of(substeps) <= rung_of(least) ? least : min_u32(substeps_on(rung_of(substeps)), rules->max_substeps);
}

// The count that would hold the island's sag to its allowance.
static float substeps_for_sag(const Rules *rules, const Island *island)
{
    // A few bodies cost little, and each one's sag shows: an overhang multiplies it.
    const float strictness = sqrtf(clamp_float((float)island_constraints(island) / LENIENT_FROM, 0.125f, 1));
    const float allowance = min_float(SAG_PER_CONTACT * strictness, SAG_PER_STACK / max_float(island->height, 1));
    // Contacts need be no tighter than the joints around them.
    const float leniency = island->flags & ISLAND_LOOSE ? LOOSE_LENIENCY : 1;
    return rules->usual_dt * sqrtf(island->strain.sag / (CONTACT_STIFFNESS * allowance * leniency));
}

// The same for the gaps of its joints.
static float substeps_for_stretch(const Rules *rules, const Island *island)
{
    return rules->usual_dt * sqrtf(island->strain.stretch / (JOINT_STIFFNESS * JOINT_GAP));
}

// What a small island may take, since it costs little. Few bodies make a tumbling heap, which needs no such care,
// and neither does a heap of loose trees.
static float spare_substeps(const Rules *rules, const Island *island)
{
    const float contacts = (float)island->constraints[FAMILY_CONTACT],
                joints = (float)island->constraints[FAMILY_JOINT];
    const float unrest = island->unrest * (1 + joints / max_float(contacts, 1));
    const float tumbling =
        island->flags & ISLAND_LOOSE ? 1 : clamp_float((unrest - TUMBLING_FROM) / TUMBLING_FROM, 0, 1);
    const float small = blend(SMALL_ISLAND, SMALL_HEAP, tumbling) * blend(1, 4, rules->accuracy);
    return (float)rules->max_substeps * min_float(small / (contacts + JOINT_COST * joints), 1);
}

// What a large island may take for its contacts. Nobody sees a centimetre of sag in a heap that is still moving, so it
// gets its full count only at rest; and less of it the more joints it has, which cost far more to solve.
static float capped_substeps(const Rules *rules, const Island *island)
{
    const float calm = square(1 - min_float(3 * island->unrest, 1));
    const float resting = RESTING_RATE * (float)island->constraints[FAMILY_CONTACT] / (float)island_constraints(island);
    return rules->usual_dt * blend(blend(SUBSTEP_RATE, resting, calm), 2 * RESTING_RATE, rules->accuracy);
}

static float wish_for_joints(const Rules *rules, const Island *island, float spare)
{
    // A small mechanism is cheap, and a jolt would open its joints before its strain could ask for more.
    const bool mechanism = island->constraints[FAMILY_JOINT] && island_constraints(island) <= MECHANISM_CONSTRAINTS;
    const float tight = substeps_for_stretch(rules, island), slack = tight * sqrtf(JOINT_GAP / WIDEST_JOINT_GAP);
    const float for_stretch = clamp_float(max_float(RESTING_RATE / JOINT_COST * rules->usual_dt, spare), slack, tight);
    return max_float(blend(1, 2, rules->accuracy) * for_stretch, mechanism ? MECHANISM_RATE * rules->usual_dt : 0);
}

static uint32_t wished_substeps(const Rules *rules, const Island *island, float for_sag)
{
    const float care = blend(1, 2, rules->accuracy), spare = spare_substeps(rules, island);
    // A column stays upright only while its bending stiffness outweighs the load that leans on it.
    const float for_buckling = island->height * rules->usual_dt * sqrtf(island->strain.buckle / CONTACT_STIFFNESS);
    const float for_contacts = max_float(min_float(care * for_sag, max_float(capped_substeps(rules, island), spare)),
                                         min_float(care * for_buckling, spare));
    const float wish = max_float(for_contacts, wish_for_joints(rules, island, spare));
    return (uint32_t)(min_float(wish, (float)rules->max_substeps) + 0.99f);
}

static void flag_saturation(const Rules *rules, Island *island, float for_sag)
{
    const bool wants_more =
        max_float(for_sag, 0.5f * substeps_for_stretch(rules, island)) > SATURATION * (float)island->substeps;
    const bool saturated = wants_more && (island->substeps == rules->max_substeps || island->unrest < RESTLESS_FROM);
    island->flags = saturated ? island->flags | ISLAND_SATURATED : island->flags & ~(uint32_t)ISLAND_SATURATED;
}

// A few bodies that crash need very many substeps, for a step or two. Each count would be a batch of its own, with
// nearly all lanes empty, so they share a few counts.
static bool shares_count(const Rules *rules, const Island *island, uint32_t substeps)
{
    return substeps > CRASH_SUBSTEPS && island->bodies <= CRASH_BODIES && !island->constraints[FAMILY_JOINT] &&
           island->pace * rules->dt > BRISK_TRAVEL;
}

static uint32_t shared_count(const Rules *rules, const Island *island, uint32_t substeps)
{
    return shares_count(rules, island, substeps) ? min_u32(2U << highest_bit(substeps - 1), rules->max_substeps)
                                                 : substeps;
}

// A count rises at once, and falls slowly: each change disturbs a resting stack a little.
static void choose_for_island(const Rules *rules, Island *island, uint32_t least)
{
    const float for_sag = substeps_for_sag(rules, island);
    const uint32_t wish = on_ladder(rules, max_u32(wished_substeps(rules, island, for_sag), least), least);
    uint32_t substeps = on_ladder(rules, max_u32(island->substeps, least), least);
    const uint32_t lower = on_ladder(rules, substeps_on(rung_of(substeps) - 1), least);
    const bool too_many =
        wish < substeps && (wish < lower || for_sag < 0.9f * (float)lower || island->unrest > RESTLESS_FROM);
    island->calm_steps = too_many ? island->calm_steps + 1 : 0;
    if (wish >= substeps) {
        substeps = wish;
    } else if (island->calm_steps >= (island->unrest > RESTLESS_FROM || 4 * wish <= substeps ? 2 : CALM_STEPS)) {
        // A shared count falls by half, since the rung below would be rounded up to it again.
        substeps = shares_count(rules, island, lower) ? max_u32(on_ladder(rules, substeps / 2, least), wish) : lower;
        island->calm_steps = 0;
    }
    island->substeps = shared_count(rules, island, substeps);
    flag_saturation(rules, island, for_sag);
}

void propose_substeps(Islands *islands, const Rules *rules, uint32_t begin, uint32_t end)
{
    const uint32_t least = least_substeps(rules);
    for (uint32_t i = begin; i < end; i++) {
        Island *island = island_in_play(islands, islands->awake.items[i]);
        if (island_constraints(island)) {
            choose_for_island(rules, island, least);
        } else {
            island->substeps = least;
            island->flags &= ~(uint32_t)ISLAND_SATURATED;
        }
    }
}

// The highest common ceiling under which the extra work fits the budget.
static uint32_t affordable_rung(const Rules *rules, const uint64_t constraints_on[SUBSTEP_RUNGS], uint32_t least,
                                uint64_t work)
{
    uint64_t constraints = 0;
    for (uint32_t rung = 0; rung < SUBSTEP_RUNGS; rung++)
        constraints += constraints_on[rung];
    uint32_t paid = 2 * least;
    for (uint32_t rung = 0; rung < SUBSTEP_RUNGS && constraints; constraints -= constraints_on[rung++]) {
        const uint32_t substeps = on_ladder(rules, substeps_on(rung), least);
        if (substeps <= paid)
            continue;
        work += constraints * (substeps - paid);
        paid = substeps;
        if (work > rules->substep_budget)
            return rung - 1;
    }
    return SUBSTEP_RUNGS;
}

void choose_substeps(Islands *islands, const Rules *rules, uint64_t spent)
{
    const uint32_t least = least_substeps(rules);
    uint64_t constraints_on[SUBSTEP_RUNGS] = {0};
    for (uint32_t i = 0; i < islands->awake.count; i++) {
        const Island *island = &islands->slots.items[islands->awake.items[i]];
        constraints_on[rung_of(island->substeps)] += island_constraints(island);
    }
    const uint32_t ceiling = affordable_rung(rules, constraints_on, least, spent);
    for (uint32_t i = 0; ceiling < SUBSTEP_RUNGS && i < islands->awake.count; i++) {
        Island *island = island_in_play(islands, islands->awake.items[i]);
        if (rung_of(island->substeps) <= ceiling)
            continue;
        island->substeps = on_ladder(rules, substeps_on(ceiling), least);
        if (substeps_for_sag(rules, island) > SATURATION * (float)island->substeps)
            island->flags |= ISLAND_SATURATED;
    }
}

static void adopt_step(Islands *islands, Rules *rules, float dt)
{
    const float share = dt < rules->usual_dt ? dt / rules->usual_dt : 1;
    for (uint32_t i = 0; share < 1 && i < islands->awake.count; i++) {
        Island *island = island_in_play(islands, islands->awake.items[i]);
        island->substeps = max_u32((uint32_t)((float)island->substeps * share + 0.5f), 1);
    }
    rules->usual_dt = dt;
}

float set_step_length(Islands *islands, Rules *rules, float dt)
{
    const float share = dt / rules->dt, usual = rules->usual_dt;
    if (dt == rules->dt || dt > UNUSUAL_STEP * usual || usual > UNUSUAL_STEP * dt)
        adopt_step(islands, rules, dt);
    rules->dt = dt;
    return dt < 1 / SUBSTEP_RATE && share < UNSTEADY_STEP ? share : 1;
}

uint32_t substeps_taken(const Rules *rules, uint32_t usual)
{
    if (rules->dt == rules->usual_dt || rules->usual_dt == 0)
        return usual;
    const uint32_t count = (uint32_t)((float)usual * (rules->dt / rules->usual_dt) + 0.99f);
    return min_u32(max_u32(count, min_u32(usual, rules->min_substeps)), rules->max_substeps);
}

Substep substep_constants(const Rules *rules, uint32_t usual)
{
    const uint32_t count = substeps_taken(rules, usual);
    const float h = rules->dt / (float)count, accuracy = rules->accuracy;
    // A substep that is shorter than usual is made softer, to be as stiff.
    const float stiffness = CONTACT_STIFFNESS * square(clamp_float(h / (rules->usual_dt / (float)usual), 0.5f, 1));
    // Where the maximum forces a long substep, the rates slow down with it, to stay stable.
    const float rate_step = min_float(h, 1 / SUBSTEP_RATE);
    return (Substep){
        .h = h,
        .inverse_h = 1 / h,
        .rate = SPRING_RATE * rate_step / h,
        .softness = SPRING_RATE * rate_step / stiffness,
        .give = h / stiffness,
        .joint_rate = JOINT_RATE * rate_step / h,
        .joint_softness = JOINT_RATE * rate_step / JOINT_STIFFNESS,
        .follow = DAMPER_RATE * rate_step,
        .friction_softness =
            clamp_float(DAMPER_SOFTNESS * DAMPER_RATE * rate_step, DAMPER_LEAST_SOFTNESS, DAMPER_MOST_SOFTNESS),
        .recycle_angle = recycle_angle(accuracy),
        .recycle_drift = recycle_drift(accuracy),
        .trust = min_float(rules->dt / SLIVER_STEP, 1),
        .count = count,
    };
}

// Being slow is not enough: a column that has begun to topple is slow too. It must also have slowed down since.
static bool has_come_to_rest(const Rules *rules, Island *island, float speed)
{
    if (speed >= 1) {
        island->quiet_time = 0;
        return false;
    }
    island->quiet_speed = island->quiet_time < 0.5f * rules->sleep_time
                              ? max_float(speed, island->quiet_time > 0 ? island->quiet_speed : 0)
                              : island->quiet_speed;
    island->quiet_time += rules->dt;
    if (island->quiet_time < rules->sleep_time)
        return false;
    if (speed < SLEEP_STILL || speed < SLEEP_SLOWING * island->quiet_speed)
        return true;
    island->quiet_time = 0;
    return false;
}

// The spike of a blow is gone by the time that substeps could answer it, so only a load that lasts is believed in full.
static float limit_rise(float measured, float before)
{
    return min_float(min_float(measured, max_float(4 * before, SUDDEN_STRAIN)), 1e30f);
}

// A cheap sign, by the smallest body and as if all weighed the same. relieve_crushed_contacts() then looks closer.
static void note_crushing(const Rules *rules, Island *island, const Tally *tally)
{
    const float weights = CRUSHING_WEIGHTS * vec_length(rules->gravity) * (float)island->bodies;
    const bool crushed = tally->strain.buckle > weights * tally->smallness * 0.25f;
    island->flags = crushed ? island->flags | ISLAND_CRUSHED : island->flags & ~(uint32_t)ISLAND_CRUSHED;
}

// The share of its measured sag that an island has to answer for: less than all if it is rubble.
static float share_of_sag(const Island *island, const Tally *tally)
{
    const float contacts = (float)island->constraints[FAMILY_CONTACT];
    if (contacts <= RUBBLE_FROM || island->flags & ISLAND_LOOSE) // which has a leniency of its own
        return 1;
    const float corners = (float)tally->corner_contacts / contacts;
    const float rubble =
        min_float(contacts / RUBBLE_FROM - 1, 1) * clamp_float(2 * (corners - RUBBLE_SHARE) / (1 - RUBBLE_SHARE), 0, 1);
    const float of_layer = SAG_PER_STACK / max_float(island->height, 1);
    return min_float(SAG_PER_CONTACT, of_layer) / min_float(blend(SAG_PER_CONTACT, SAG_IN_RUBBLE, rubble), of_layer);
}

bool island_take_tally(const Rules *rules, Island *island, const Tally *tally, float trust)
{
    const Strain old = island->strain;
    island->strain =
        (Strain){limit_rise(share_of_sag(island, tally) * tally->strain.sag, island->strain.sag),
                 limit_rise(tally->strain.buckle, island->strain.buckle), min_float(tally->strain.stretch, 1e30f)};
    if (trust < 1)
        island->strain =
            (Strain){blend(old.sag, island->strain.sag, trust), blend(old.buckle, island->strain.buckle, trust),
                     blend(old.stretch, island->strain.stretch, trust)};
    note_crushing(rules, island, tally);
    const bool loose = 2 * tally->loose_bodies > island->bodies;
    island->flags = loose ? island->flags | ISLAND_LOOSE : island->flags & ~(uint32_t)ISLAND_LOOSE;
    island->pace = min_float(tally->pace, HUGE_FLOAT);
    island->spin = min_float(tally->spin, HUGE_FLOAT);
    island->deepest = min_float(tally->deepest, HUGE_FLOAT);
    island->height = clamp_float(1 + (tally->top + tally->bottom) * tally->smallness, 1, (float)island->bodies);
    const float unrest = (float)tally->stale_contacts / (float)max_u32(island_constraints(island), 1);
    island->unrest = unrest + 0.875f * (island->unrest - unrest);
    island->unrest = island->unrest > 1e-6f ? island->unrest : 0;
    return has_come_to_rest(rules, island, tally->speed) && rules->sleep;
}
