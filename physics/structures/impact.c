// The first moment of a blow. Its force lasts for the structure's impact time, in which only the chunks near it can
// move.
#include "physics/structures/knocks.h"
#include "physics/structures/spread.h"
#include "physics/structures/stress.h"

static void add_blow(void *context, const Load *load)
{
    Site *site = context;
    if (vec_is_zero(load->blow) && vec_is_zero(load->blow_torque))
        return;
    Load blow = *load;
    const float rate = 1 / site->bearer->fabric.structure->impact_time;
    blow.force = vec_scale(load->blow, rate);
    blow.torque = vec_scale(load->blow_torque, rate);
    site_add_load(site, &blow);
}

static bool is_intact_bond(const Site *site, uint32_t spring)
{
    return site->entries[spring] != NONE && site->network.weights[spring] > 0;
}

// With this share of the blow on top of what it bore before. An overload that statics are still unsure of is left out.
static Stress stress_under(const Bond *bond, BondWrench blow, float share)
{
    const float before = bond->load <= 1 ? 1.0f : 0;
    return bond_stress(bond, (BondWrench){vec_add_scaled(vec_scale(bond->force, before), blow.force, share),
                                          vec_add_scaled(vec_scale(bond->torque, before), blow.torque, share)});
}

// The share of the blow that breaks it, by false position; HUGE_FLOAT unless it surely breaks.
static float breaking_share(const Site *site, const Bond *bond, BondWrench blow, Convergence convergence)
{
    const Stress stress = stress_under(bond, blow, 1);
    if (!site_surely_breaks(site, bond, stress, convergence))
        return HUGE_FLOAT;
    const float full = bond_load(bond, stress, 0);
    float share = 0;
    for (int i = 0; i < 3; i++)
        share += (1 - share) * share_at_failure(bond_load(bond, stress_under(bond, blow, share), 0), full);
    return share;
}

// The chunks that are nearest to one that is struck. Each such front gives way at its own share of the blow, so that a
// weak spot does not stand for all the places where a building lands.
typedef struct Front {
    float force;    // N of the blow on it
    float earliest; // share at which its next bond breaks; HUGE_FLOAT if none does
    float borne;    // the most at which one has
    bool is_loose;  // it has come away from what holds the site
} Front;

typedef struct Impact {
    Site *site;
    uint32_t struck; // the first so many nodes
    bool is_held;    // by an anchor, or by the rest of the piece
    bool trims;      // all the chunks that are not struck count as holding it
    Front *fronts;
    uint32_t front_count; // one for each struck chunk, or one for all
    uint32_t *front_of;   // by node
    float *shares;        // by spring
} Impact;

// Blows that oppose each other come from one thing that is wedged, and end together as soon as any chunk gives way.
// Those of an explosion do not.
static bool is_wedged(const Site *site, uint32_t struck)
{
    if (site->bearer->piece->flags & PIECE_KNOCKED)
        return false;
    Precise net = {0, 0, 0};
    double all = 0;
    for (uint32_t node = 0; node < struck; node++) {
        const Precise force = screw_linear(&site->loads[node]);
        net = precise_add(net, force);
        all += sqrt(precise_dot(force, force));
    }
    return sqrt(precise_dot(net, net)) < WEDGED_SHARE * all;
}

// Nodes are numbered outward from the struck ones, so each takes the front of its earliest neighbour.
static Impact open_impact(Site *site, uint32_t struck, bool trims)
{
    Impact impact = {.site = site, .struck = struck, .trims = trims, .is_held = trims};
    impact.fronts = TAKE(&site->arena, Front, struck);
    impact.front_of = TAKE(&site->arena, uint32_t, site->count);
    impact.shares = TAKE(&site->arena, float, site->network.springs);
    CLEAR(impact.fronts, struck);
    FOR_EACH_SPRING(node, spring, site)
        impact.is_held |= site->entries[spring] != NONE && site->network.other[spring] == site->count;
    impact.front_count = impact.is_held && !is_wedged(site, struck) ? struck : 1;
    for (uint32_t node = 0; node < site->count; node++) {
        uint32_t nearest = node;
        for (uint32_t i = site->network.first_spring[node]; i < site->network.first_spring[node + 1]; i++)
            nearest = min_u32(nearest, site->network.other[i]);
        impact.front_of[node] = impact.front_count == 1 ? 0 : node < struck ? node : impact.front_of[nearest];
        impact.fronts[impact.front_of[node]].force += vec_length(position_round(screw_linear(&site->loads[node])));
    }
    return impact;
}

static Front *front_at(const Impact *impact, uint32_t node)
{
    return &impact->fronts[impact->front_of[node]];
}

// Returns whether any bond is overloaded.
static bool find_breaking_shares(const Impact *impact, Convergence convergence)
{
    const Site *site = impact->site;
    bool found = false;
    for (Front *front = impact->fronts; front < impact->fronts + impact->front_count; front++)
        front->earliest = HUGE_FLOAT;
    FOR_EACH_SPRING(node, spring, site) {
        Front *front = front_at(impact, node);
        float *share = &impact->shares[spring];
        *share = HUGE_FLOAT;
        if (front->is_loose || !is_intact_bond(site, spring))
            continue;
        *share = breaking_share(site, &site->bearer->fabric.bonds[site->entries[spring] / 2],
                                site_bond_wrench(site, node, spring), convergence);
        front->earliest = min_float(front->earliest, *share);
        found |= *share <= 1;
    }
    return found;
}

static void break_bonds(const Impact *impact)
{
    Site *site = impact->site;
    for (Front *front = impact->fronts; front < impact->fronts + impact->front_count; front++)
        front->borne = front->earliest <= 1 ? max_float(front->borne, front->earliest) : front->borne;
    FOR_EACH_SPRING(node, spring, site) {
        if (impact->shares[spring] > front_at(impact, node)->borne * BREAKING_SPREAD)
            continue;
        Bond *bond = write_bond(&site->bearer->fabric, site->entries[spring] / 2);
        bond->load = bond_load(bond, stress_under(bond, site_bond_wrench(site, node, spring), 1), 0);
        bond->health = 0;
        site->network.weights[spring] = 0;
        site->network.stiffness[spring] = (Block){0};
    }
}

static uint32_t root_of(uint32_t *parents, uint32_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

static uint32_t *join_intact(const Impact *impact, Arena *arena)
{
    const Site *site = impact->site;
    uint32_t *parents = BORROW(arena, uint32_t, site->count + 1);
    for (uint32_t node = 0; node <= site->count; node++)
        parents[node] = impact->trims && node >= impact->struck ? site->count : node;
    FOR_EACH_SPRING(node, spring, site)
        if (is_intact_bond(site, spring)) {
            const uint32_t root = root_of(parents, site->network.other[spring]);
            parents[root_of(parents, node)] = root;
        }
    return parents;
}

// A front is loose once its struck chunk has come away from what holds the site, or any chunk from another if nothing
// does. One that is only carried away by others has borne what they have. Returns whether all are loose.
static bool find_loose_fronts(const Impact *impact)
{
    const Site *site = impact->site;
    Arena arena = site->arena;
    uint32_t *parents = join_intact(impact, &arena);
    float *most_borne = BORROW(&arena, float, site->count + 1); // by root
    CLEAR(most_borne, site->count + 1);
    for (uint32_t node = 0; node < site->count; node++) {
        float *most = &most_borne[root_of(parents, node)];
        *most = max_float(*most, front_at(impact, node)->borne);
    }
    const uint32_t whole = root_of(parents, impact->is_held ? site->count : 0);
    uint32_t loose = 0;
    for (uint32_t node = 0; node < (impact->is_held ? impact->struck : site->count); node++) {
        Front *front = front_at(impact, node);
        if (!front->is_loose && root_of(parents, node) != whole) {
            front->is_loose = true;
            front->borne = front->borne > 0 ? front->borne : most_borne[root_of(parents, node)];
        }
        loose += front->is_loose;
    }
    return loose >= impact->front_count;
}

// A front that is still breaking when the rounds run out gives its blow back too, which comes again in the next step.
static float borne_by(const Front *front)
{
    return front->is_loose || front->earliest <= 1 ? front->borne : 1;
}

static float borne_if_loose(const Front *front)
{
    return front->is_loose ? front->borne : 0;
}

static float share_borne(const Impact *impact, float (*share_of)(const Front *front))
{
    float all = 0, borne = 0;
    for (const Front *front = impact->fronts; front < impact->fronts + impact->front_count; front++) {
        all += front->force;
        borne += front->force * share_of(front);
    }
    return all > 0 && all < HUGE_FLOAT ? borne / all : 1;
}

// The site has the struck chunks and their loads.
static Impact surround(Site *site, bool trims)
{
    const uint32_t struck = site->count;
    site_grow(site, min_u32(SMALLEST_WINDOW + WINDOW_PER_CHUNK * struck, LARGEST_WINDOW));
    site_connect(site, 1 / site->bearer->fabric.structure->impact_time);
    return open_impact(site, struck, trims);
}

static Verdict break_through(const Impact *impact)
{
    const Site *site = impact->site;
    Verdict verdict = {.broke = false};
    for (uint32_t round = 0; round < MOST_IMPACT_ROUNDS && verdict.work < MOST_IMPACT_WORK; round++) {
        const Convergence convergence =
            network_solve(&site->network, site->arena, site->loads, site->twists, IMPACT_TOLERANCE, IMPACT_ITERATIONS);
        verdict.work += convergence.work;
        if (!find_breaking_shares(impact, convergence))
            break;
        verdict.broke = true;
        break_bonds(impact);
        if (find_loose_fronts(impact))
            break;
    }
    return verdict;
}

// A blow on more chunks than a window is for, as when a whole building lands, is left to statics.
Verdict solve_impact(const Bearer *bearer, Arena arena)
{
    Site site = site_open(bearer, arena);
    visit_loads(bearer, add_blow, &site);
    Verdict verdict = {.borne = 1};
    if (site.count && site.count <= LARGEST_WINDOW / 2) {
        const Impact impact = surround(&site, false);
        verdict = break_through(&impact);
        verdict.borne = share_borne(&impact, borne_by);
        for (uint32_t node = 0; node < impact.struck; node++)
            return_knock(&bearer->fabric, site.chunks[node], borne_by(front_at(&impact, node)));
    }
    site_close(&site);
    return verdict;
}

Verdict solve_punch(const Bearer *bearer, Arena arena, const uint32_t *chunks, uint32_t count, Vec3 impulse, bool trims)
{
    Site site = site_open(bearer, arena);
    for (const uint32_t *chunk = chunks; chunk < chunks + count; chunk++)
        add_blow(&site, &(Load){.point = bearer->fabric.chunks[*chunk].center,
                                .blow = vec_scale(impulse, 1 / (float)count),
                                .source = NONE,
                                .contact = NONE,
                                .chunk = *chunk});
    Verdict verdict = {.borne = 0};
    if (site.count) {
        const Impact impact = surround(&site, trims);
        verdict = break_through(&impact);
        verdict.borne = share_borne(&impact, borne_if_loose);
    }
    site_close(&site);
    return verdict;
}
