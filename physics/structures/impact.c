// The first moment of a blow. Its force lasts for the structure's impact time, in which only the chunks near it can
// move.
#include "physics/structures/multigrid.h"
#include "physics/structures/spread.h"
#include "physics/structures/stress.h"

static void add_blow(void *context, const Load *load)
{
    Site *site = context;
    if (vec_is_zero(load->blow))
        return;
    Load blow = *load;
    blow.force = vec_scale(load->blow, 1 / site->bearer->fabric.structure->impact_time);
    blow.torque = vec_splat(0);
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
static float breaking_share(const Fabric *fabric, const Bond *bond, BondWrench blow, double error)
{
    const Stress stress = stress_under(bond, blow, 1);
    const float full = bond_load(bond, stress, 0);
    if (full <= 1 || !bond_is_overloaded(bond, stress, bond_doubt(fabric, bond, error)))
        return HUGE_FLOAT;
    float share = 0;
    for (int i = 0; i < 3; i++)
        share += (1 - share) * share_at_failure(bond_load(bond, stress_under(bond, blow, share), 0), full);
    return share;
}

// Returns the least.
static float find_breaking_shares(const Site *site, double error, float *shares)
{
    const Fabric *fabric = &site->bearer->fabric;
    float earliest = HUGE_FLOAT;
    FOR_EACH_SPRING(node, spring, site) {
        shares[spring] = is_intact_bond(site, spring)
                             ? breaking_share(fabric, &fabric->bonds[site->entries[spring] / 2],
                                              site_bond_wrench(site, node, spring), error)
                             : HUGE_FLOAT;
        earliest = min_float(earliest, shares[spring]);
    }
    return earliest;
}

static void break_bonds(Site *site, const float *shares, float latest)
{
    FOR_EACH_SPRING(node, spring, site) {
        if (shares[spring] > latest)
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

// Whether a struck chunk has come away from what holds the site, or from any of it if nothing does.
static bool has_given_way(const Site *site, uint32_t struck)
{
    Arena arena = site->arena;
    uint32_t *parents = BORROW(&arena, uint32_t, site->count + 1);
    bool is_held = false;
    for (uint32_t node = 0; node <= site->count; node++)
        parents[node] = node;
    FOR_EACH_SPRING(node, spring, site) {
        const uint32_t other = site->network.other[spring];
        is_held |= site->entries[spring] != NONE && other == site->count;
        if (is_intact_bond(site, spring)) {
            const uint32_t root = root_of(parents, other);
            parents[root_of(parents, node)] = root;
        }
    }
    const uint32_t whole = root_of(parents, is_held ? site->count : 0);
    for (uint32_t node = 0; node < (is_held ? struck : site->count); node++)
        if (root_of(parents, node) != whole)
            return true;
    return false;
}

// Where the rounds run out, the blow is given back too, and comes again in the next step.
static Verdict break_through(Site *site, uint32_t struck)
{
    float *shares = TAKE(&site->arena, float, site->network.springs);
    Verdict verdict = {.borne = 0};
    for (uint32_t round = 0; round < MOST_IMPACT_ROUNDS; round++) {
        const Convergence convergence =
            network_solve(&site->network, site->arena, site->loads, site->twists, IMPACT_TOLERANCE, IMPACT_ITERATIONS);
        const float earliest = find_breaking_shares(site, convergence.error, shares);
        if (earliest > 1)
            return (Verdict){.broke = verdict.broke, .borne = 1};
        verdict = (Verdict){.broke = true, .borne = max_float(verdict.borne, earliest)};
        break_bonds(site, shares, verdict.borne * BREAKING_SPREAD);
        if (has_given_way(site, struck))
            break;
    }
    return verdict;
}

// A blow on more chunks than a window is for, as when a whole building lands, is left to statics.
Verdict solve_impact(const Bearer *bearer, Arena arena)
{
    Site site = site_open(bearer, arena);
    visit_loads(bearer, add_blow, &site);
    const uint32_t struck = site.count;
    Verdict verdict = {.borne = 1};
    if (struck && struck <= LARGEST_WINDOW / 2) {
        site_grow(&site, min_u32(SMALLEST_WINDOW + WINDOW_PER_CHUNK * struck, LARGEST_WINDOW));
        site_connect(&site, 1 / bearer->fabric.structure->impact_time);
        verdict = break_through(&site, struck);
    }
    site_close(&site);
    return verdict;
}
