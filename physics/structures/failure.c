#include "physics/structures/failure.h"

#include "physics/structures/stress.h"

// The most loaded bond of a chunk.
typedef struct Worst {
    float load;
    Vec3 outward;
} Worst;

typedef struct Survey {
    Worst *worst;  // by node, and for the ground
    float *shares; // by spring: of the rise of its load at which it fails; HUGE_FLOAT unless it surely does
    float peak;
    float first_share; // of any bond, sure or not
} Survey;

static const Bond *bond_of(const Site *site, uint32_t spring)
{
    return &site->bearer->fabric.bonds[site->entries[spring] / 2];
}

// From the node that lists it.
static Vec3 outward_of(const Site *site, uint32_t spring)
{
    return vec_scale(bond_of(site, spring)->normal, site->entries[spring] % 2 ? -1.0f : 1.0f);
}

static void note_load(Worst *worst, float load, Vec3 outward)
{
    if (load > worst->load)
        *worst = (Worst){load, outward};
}

// An overload, or any load of a free piece, may be left from the last blow.
static float standing_load(const Site *site, const Bond *bond)
{
    return site->is_loose || bond->load >= 1 ? 0 : bond->load;
}

static Survey survey_bonds(Site *site, Convergence convergence)
{
    Survey survey = {.first_share = 1};
    survey.worst = TAKE(&site->arena, Worst, site->count + 1);
    survey.shares = TAKE(&site->arena, float, site->network.springs);
    CLEAR(survey.worst, site->count + 1);
    FOR_EACH_SPRING(node, spring, site) {
        survey.shares[spring] = HUGE_FLOAT;
        if (site->entries[spring] == NONE)
            continue;
        Bond *bond = write_bond(&site->bearer->fabric, site->entries[spring] / 2);
        const BondWrench wrench = site_bond_wrench(site, node, spring);
        const Stress stress = bond_stress(bond, wrench);
        const float load = bond_load(bond, stress, 0);
        const float share = load > 1 ? share_at_failure(standing_load(site, bond), load) : 1;
        survey.shares[spring] = load > 1 && site_surely_breaks(site, bond, stress, convergence) ? share : HUGE_FLOAT;
        survey.first_share = min_float(survey.first_share, share);
        survey.peak = max_float(survey.peak, load);
        note_load(&survey.worst[node], load, outward_of(site, spring));
        note_load(&survey.worst[site->network.other[spring]], load, vec_negate(outward_of(site, spring)));
        bond->force = wrench.force;
        bond->torque = wrench.torque;
        bond->load = load;
    }
    survey.worst[site->count].load = 0;
    return survey;
}

// A load passes through a chunk from one side to another. So the worst bond's breaking relieves those on other sides,
// and leaves more to those beside it.
static bool is_relieved(const Worst *worst, float load, Vec3 outward)
{
    return load < WORST_BOND_SHARE * worst->load && vec_dot(outward, worst->outward) < SAME_SIDE_COSINE;
}

// Returns the least share that is left.
static float spare_relieved_bonds(const Site *site, const Survey *survey)
{
    float earliest = HUGE_FLOAT;
    FOR_EACH_SPRING(node, spring, site) {
        if (survey->shares[spring] > 1)
            continue;
        const float load = bond_of(site, spring)->load;
        const Vec3 outward = outward_of(site, spring);
        if (is_relieved(&survey->worst[node], load, outward) ||
            is_relieved(&survey->worst[site->network.other[spring]], load, vec_negate(outward)))
            survey->shares[spring] = HUGE_FLOAT;
        earliest = min_float(earliest, survey->shares[spring]);
    }
    return earliest;
}

static uint32_t count_up_to(const float *shares, uint32_t count, float latest)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += shares[i] <= latest;
    return found;
}

// A large piece that lands is not solved again for each crack, so its few weakest bonds must not hold up the rest.
static float latest_share_of_blow(const Site *site, const Survey *survey, float earliest)
{
    const uint32_t springs = site->network.springs;
    float latest = max_float(earliest, 1e-6f) * BREAKING_SPREAD;
    while (site->is_loose && latest < 1 && count_up_to(survey->shares, springs, latest) < springs / BONDS_PER_BREAK)
        latest *= BREAKING_SPREAD;
    return latest;
}

Failure break_overloaded_bonds(Site *site, Convergence convergence, bool struck)
{
    const Survey survey = survey_bonds(site, convergence);
    Failure failure = {.peak = survey.peak, .share = survey.first_share};
    const float earliest = survey.peak > 1 ? spare_relieved_bonds(site, &survey) : HUGE_FLOAT;
    if (earliest > 1)
        return failure;
    const float latest = struck ? latest_share_of_blow(site, &survey, earliest) : 1;
    float sum = 0;
    for (uint32_t spring = 0; spring < site->network.springs; spring++)
        if (survey.shares[spring] <= latest) {
            write_bond(&site->bearer->fabric, site->entries[spring] / 2)->health = 0;
            sum += survey.shares[spring];
            failure.bonds++;
        }
    failure.share = sum / (float)failure.bonds;
    return failure;
}
