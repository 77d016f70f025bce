#include "physics/solver/substeps.h"

#include "physics/tuning.h"

#define SUBSTEP_RATE 240.0f // Hz, at least: the friction damper needs it
#define SPRING_RATE 10.0f   // 1/s. Faster, and a compressed stack throws its top.
#define DAMPER_RATE 30.0f   // 1/s
#define DAMPER_GIVE 6.0f
#define STRUCK_LEAK_RATE 500.0f // 1/s: about critical for an impact that has the substeps it asked for
#define DAMPER_MOST_GIVE 0.4f   // per substep. From 0.5, a row that is solved exactly swings wider at each substep.

#define JOINT_RATE 20.0f // 1/s at which a joint closes
#define MECHANISM_LINKS 8
#define MECHANISM_RATE 720.0f     // Hz
#define JOINT_SUBSTEP_RATE 420.0f // Hz: what the joints of a large island may ask for

#define SAG_PER_CONTACT 0.003f // of a body's width
#define SAG_PER_STACK 0.1f
#define SMALL_ISLAND 100.0f  // links: up to this many, an island may take the most substeps
#define SMALL_HEAP 12.0f     // the same while it tumbles
#define TUMBLING_FROM 0.12f  // of Island.unrest
#define RESTING_RATE 1200.0f // Hz: the most for a large island
#define SUDDEN_STRAIN 200.0f // 1/s^2: about twenty cubes' weight
#define UNSTEADY_STEP 0.75f  // of the last one's length: less is more than a frame rate's jitter
#define SLIVER 2.5e-4f       // s: the forces of a shorter step are never trusted in full
#define CALM_STEPS 30        // before a resting island's count starts to fall

static float blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

// Every count up to 8, then four rungs to each doubling.
uint32_t rung_of(uint32_t substeps)
{
    if (substeps <= 8)
        return substeps;
    const uint32_t shift = 29 - (uint32_t)__builtin_clz(substeps - 1);
    return 4 * shift + ((substeps - 1) >> shift) + 1;
}

static uint32_t substeps_on(uint32_t rung)
{
    return rung <= 8 ? rung : (5 + (rung - 5) % 4) << ((rung - 5) / 4);
}

uint32_t least_substeps(const Space *space)
{
    const uint32_t for_damper = (uint32_t)(SUBSTEP_RATE * space->dt + 0.99f);
    return min_u32(max_u32(space->rules.min_substeps, for_damper), space->rules.max_substeps);
}

static uint32_t link_count(const Island *island)
{
    return island->links[LINK_CONTACT] + island->links[LINK_JOINT];
}

// One count for each rung, so that a rung is a batch.
static uint32_t on_ladder(const Space *space, uint32_t substeps, uint32_t least)
{
    return rung_of(substeps) <= rung_of(least) ? least
                                               : min_u32(substeps_on(rung_of(substeps)), space->rules.max_substeps);
}

// The count that would hold the island's sag to its allowance.
static float substeps_for_sag(const Space *space, const Island *island)
{
    // A few bodies cost little, and each one's sag shows: an overhang multiplies it.
    const float strictness = sqrtf(clamp_float((float)link_count(island) / 48, 0.125f, 1));
    const float allowance = min_float(SAG_PER_CONTACT * strictness, SAG_PER_STACK / max_float(island->height, 1));
    return space->dt * sqrtf(island->strain.sag / (CONTACT_STIFFNESS * allowance));
}

// The same for the gaps of its joints.
static float substeps_for_stretch(const Space *space, const Island *island)
{
    return space->dt * sqrtf(island->strain.stretch / (JOINT_STIFFNESS * JOINT_GAP));
}

// What a small island may take, since it costs little. Few bodies make a tumbling heap, which needs no such care.
static float spare_substeps(const Space *space, const Island *island)
{
    const float tumbling = clamp_float((island->unrest - TUMBLING_FROM) / TUMBLING_FROM, 0, 1);
    const float small = blend(SMALL_ISLAND, SMALL_HEAP, tumbling) * blend(1, 4, space->rules.accuracy);
    return (float)space->rules.max_substeps * min_float(small / (float)link_count(island), 1);
}

// What a large island may take for its contacts. Nobody sees a centimetre of sag in a heap that is still moving, so it
// gets its full count only at rest; and less of it the more joints it has, which cost far more to sweep.
static float capped_substeps(const Space *space, const Island *island)
{
    const float calm = square(1 - min_float(3 * island->unrest, 1));
    const float resting = RESTING_RATE * (float)island->links[LINK_CONTACT] / (float)link_count(island);
    return space->dt * blend(blend(SUBSTEP_RATE, resting, calm), 2 * RESTING_RATE, space->rules.accuracy);
}

static float wish_for_joints(const Space *space, const Island *island, float spare)
{
    // A small mechanism is cheap, and a jolt would open its joints before its strain could ask for more.
    const bool mechanism = island->links[LINK_JOINT] && link_count(island) <= MECHANISM_LINKS;
    const float for_stretch =
        min_float(substeps_for_stretch(space, island), max_float(JOINT_SUBSTEP_RATE * space->dt, spare));
    return max_float(blend(1, 2, space->rules.accuracy) * for_stretch, mechanism ? MECHANISM_RATE * space->dt : 0);
}

static uint32_t wished_substeps(const Space *space, const Island *island, float for_sag)
{
    const float care = blend(1, 2, space->rules.accuracy), spare = spare_substeps(space, island);
    // A column stays upright only while its bending stiffness outweighs the load that leans on it.
    const float for_buckling = island->height * space->dt * sqrtf(island->strain.buckle / CONTACT_STIFFNESS);
    const float for_contacts = max_float(min_float(care * for_sag, max_float(capped_substeps(space, island), spare)),
                                         min_float(care * for_buckling, spare));
    const float wish = max_float(for_contacts, wish_for_joints(space, island, spare));
    return (uint32_t)(min_float(wish, (float)space->rules.max_substeps) + 0.99f);
}

static void flag_saturation(const Space *space, Island *island, float for_sag)
{
    const bool wants_more =
        max_float(for_sag, 0.5f * substeps_for_stretch(space, island)) > 1.5f * (float)island->substeps;
    const bool saturated = wants_more && (island->substeps == space->rules.max_substeps || island->unrest < 0.1f);
    island->flags = saturated ? island->flags | ISLAND_SATURATED : island->flags & ~(uint32_t)ISLAND_SATURATED;
}

// A count rises at once, and falls slowly: each change disturbs a resting stack a little.
static void choose_for_island(const Space *space, Island *island, uint32_t least)
{
    const float for_sag = substeps_for_sag(space, island);
    const uint32_t wish = on_ladder(space, max_u32(wished_substeps(space, island, for_sag), least), least);
    uint32_t substeps = on_ladder(space, max_u32(island->substeps, least), least);
    const uint32_t lower = on_ladder(space, substeps_on(rung_of(substeps) - 1), least);
    const bool too_many = wish < substeps && (wish < lower || for_sag < 0.9f * (float)lower || island->unrest > 0.1f);
    island->calm_steps = too_many ? island->calm_steps + 1 : 0;
    if (wish >= substeps) {
        substeps = wish;
    } else if (island->calm_steps >= (island->unrest > 0.1f || 4 * wish <= substeps ? 2 : CALM_STEPS)) {
        substeps = lower;
        island->calm_steps = 0;
    }
    island->substeps = substeps;
    flag_saturation(space, island, for_sag);
}

// The highest common ceiling under which the extra work fits the budget.
static uint32_t affordable_rung(const Space *space, const uint64_t links_on[EFFORT_RUNGS], uint32_t least)
{
    uint64_t links = 0, work = 0;
    for (uint32_t rung = 0; rung < EFFORT_RUNGS; rung++)
        links += links_on[rung];
    uint32_t paid = 2 * least;
    for (uint32_t rung = 0; rung < EFFORT_RUNGS && links; links -= links_on[rung++]) {
        const uint32_t substeps = on_ladder(space, substeps_on(rung), least);
        if (substeps <= paid)
            continue;
        work += links * (substeps - paid);
        paid = substeps;
        if (work > space->rules.substep_budget)
            return rung - 1;
    }
    return EFFORT_RUNGS;
}

void choose_substeps(Space *space)
{
    const uint32_t least = least_substeps(space);
    uint64_t links_on[EFFORT_RUNGS] = {0};
    for (uint32_t i = 0; i < space->awake_islands.count; i++) {
        Island *island = &space->islands.items[space->awake_islands.items[i]];
        if (!link_count(island)) {
            island->substeps = least;
            island->flags &= ~(uint32_t)ISLAND_SATURATED;
            continue;
        }
        choose_for_island(space, island, least);
        links_on[rung_of(island->substeps)] += link_count(island);
    }
    const uint32_t ceiling = affordable_rung(space, links_on, least);
    for (uint32_t i = 0; ceiling < EFFORT_RUNGS && i < space->awake_islands.count; i++) {
        Island *island = &space->islands.items[space->awake_islands.items[i]];
        if (rung_of(island->substeps) <= ceiling)
            continue;
        island->substeps = on_ladder(space, substeps_on(ceiling), least);
        if (substeps_for_sag(space, island) > 1.5f * (float)island->substeps)
            island->flags |= ISLAND_SATURATED;
    }
}

float shorten_step(Space *space, float dt)
{
    const float share = dt / space->dt;
    if (share > UNSTEADY_STEP)
        return 1;
    for (uint32_t i = 0; i < space->awake_islands.count; i++) {
        Island *island = &space->islands.items[space->awake_islands.items[i]];
        island->substeps = max_u32((uint32_t)((float)island->substeps * share + 0.5f), 1);
    }
    return dt < 1 / SUBSTEP_RATE ? share : 1;
}

Substep substep_constants(const Space *space, uint32_t count, bool struck)
{
    const float h = space->dt / (float)count, accuracy = space->rules.accuracy;
    // Where the maximum forces a long substep, the rates slow down with it, to stay stable.
    const float rate_step = min_float(h, 1 / SUBSTEP_RATE);
    return (Substep){
        .h = h,
        .inverse_h = 1 / h,
        .rate = SPRING_RATE * rate_step / h,
        .leak = struck ? min_float(STRUCK_LEAK_RATE * h, 0.15f) : SPRING_RATE * rate_step / CONTACT_STIFFNESS,
        .joint_rate = JOINT_RATE * rate_step / h,
        .joint_leak = JOINT_RATE * rate_step / JOINT_STIFFNESS,
        .follow = DAMPER_RATE * rate_step,
        .give = min_float(DAMPER_GIVE * DAMPER_RATE * rate_step, DAMPER_MOST_GIVE),
        .freeze_angle = blend(0.03f, 0.001f, accuracy),
        .recycle_drift = RECYCLE_DRIFT * blend(1, 0.1f, accuracy),
        .trust = min_float(space->dt / SLIVER, 1),
        .count = count,
    };
}

// Being slow is not enough: a column that has begun to topple is slow too. It must also have slowed down since.
static bool has_come_to_rest(const Space *space, Island *island, float speed)
{
    if (speed >= 1) {
        island->quiet_time = 0;
        return false;
    }
    island->quiet_speed = island->quiet_time < 0.5f * space->rules.sleep_time
                              ? max_float(speed, island->quiet_time > 0 ? island->quiet_speed : 0)
                              : island->quiet_speed;
    island->quiet_time += space->dt;
    if (island->quiet_time < space->rules.sleep_time)
        return false;
    if (speed < 0.05f || speed < 0.9f * island->quiet_speed)
        return true;
    island->quiet_time = 0;
    return false;
}

// The spike of a blow is gone by the time that substeps could answer it, so only a load that lasts is believed in full.
static float limit_rise(float measured, float before)
{
    return min_float(min_float(measured, max_float(4 * before, SUDDEN_STRAIN)), 1e30f);
}

bool island_take_tally(const Space *space, Island *island, const Tally *tally, float trust)
{
    const Strain old = island->strain;
    island->strain =
        (Strain){limit_rise(tally->strain.sag, island->strain.sag),
                 limit_rise(tally->strain.buckle, island->strain.buckle), min_float(tally->strain.stretch, 1e30f)};
    if (trust < 1)
        island->strain =
            (Strain){blend(old.sag, island->strain.sag, trust), blend(old.buckle, island->strain.buckle, trust),
                     blend(old.stretch, island->strain.stretch, trust)};
    island->struck_steps -= island->struck_steps > 0;
    island->deepest = min_float(tally->deepest, HUGE_FLOAT);
    island->height = clamp_float(1 + (tally->top + tally->bottom) * tally->smallness, 1, (float)island->bodies);
    const float unrest = (float)tally->stale_links / (float)max_u32(link_count(island), 1);
    island->unrest = unrest + 0.875f * (island->unrest - unrest);
    island->unrest = island->unrest > 1e-6f ? island->unrest : 0;
    return has_come_to_rest(space, island, tally->speed) && space->rules.sleep;
}
