// The stresses of a whole piece. One that is free bears only what keeps its chunks moving as one body.
#include "physics/structures/multigrid.h"
#include "physics/structures/spread.h"
#include "physics/structures/stress.h"

static Precise times_inertia(const Chunk *chunk, Precise v)
{
    const Precise m = precise(chunk->moments), p = precise(chunk->products);
    return (Precise){m.x * v.x + p.z * v.y + p.y * v.z, p.z * v.x + m.y * v.y + p.x * v.z,
                     p.y * v.x + p.x * v.y + m.z * v.z};
}

static const Chunk *chunk_at(const Site *site, uint32_t node)
{
    return &site->bearer->fabric.chunks[site->chunks[node]];
}

// Weight, and the centrifugal and gyroscopic loads of a steady spin.
static void add_body_forces(Site *site)
{
    const Bearer *bearer = site->bearer;
    const Precise gravity = precise(gravity_on(bearer)), spin = precise(spin_of(bearer));
    const Vec3 pivot = point_in_placing(bearer->placing, bearer->simulation->bodies.poses[bearer->body].center);
    for (uint32_t node = 0; node < site->count; node++) {
        const Chunk *chunk = chunk_at(site, node);
        const Precise inward = precise_cross(spin, precise_cross(spin, precise_between(pivot, chunk->center)));
        site->loads[node] = wrench_at(precise_between(site->origin, chunk->center),
                                      precise_scale(precise_sub(gravity, inward), chunk->mass),
                                      precise_cross(times_inertia(chunk, spin), spin));
    }
}

// Takes from each chunk what it needs to keep up with the acceleration that the loads give the whole.
static void relieve_by_inertia(Site *site)
{
    Block inertia = {0};
    Screw net = {0};
    for (uint32_t node = 0; node < site->count; node++) {
        add_chunk_inertia(chunk_at(site, node), site->origin, 1, &inertia);
        screw_add_scaled(&net, &site->loads[node], 1);
    }
    const Block inverse = block_inverse(&inertia);
    const Screw acceleration = block_times(&inverse, &net);
    const Precise angular = screw_angular(&acceleration);
    for (uint32_t node = 0; node < site->count; node++) {
        const Chunk *chunk = chunk_at(site, node);
        const Precise arm = precise_between(site->origin, chunk->center);
        const Precise linear = precise_add(screw_linear(&acceleration), precise_cross(angular, arm));
        const Screw need = wrench_at(arm, precise_scale(linear, chunk->mass), times_inertia(chunk, angular));
        screw_add_scaled(&site->loads[node], &need, -1);
    }
}

static void add_load(void *site, const Load *load)
{
    site_add_load(site, load);
}

static void recall_twists(Site *site)
{
    for (uint32_t node = 0; node < site->count; node++) {
        const Chunk *chunk = chunk_at(site, node);
        const Precise turn = precise(chunk->turn), arm = precise_between(site->origin, chunk->center);
        site->twists[node] = screw_of(precise_sub(precise(chunk->shift), precise_cross(turn, arm)), turn);
    }
}

static Vec3 to_keep(Precise v)
{
    return precise_dot(v, v) < 1e60 ? position_round(v) : vec_splat(0);
}

// A free piece's twists hold any motion of the whole, which would grow from solve to solve and cost digits.
static void keep_twists(const Site *site)
{
    const Screw whole = site->twists[site->network.is_free ? 0 : site->count];
    for (uint32_t node = 0; node < site->count; node++) {
        Chunk *chunk = write_chunk(&site->bearer->fabric, site->chunks[node]);
        Screw twist = site->twists[node];
        screw_add_scaled(&twist, &whole, -1);
        const Precise turn = screw_angular(&twist), arm = precise_between(site->origin, chunk->center);
        chunk->shift = to_keep(precise_add(screw_linear(&twist), precise_cross(turn, arm)));
        chunk->turn = to_keep(turn);
    }
}

// What becomes of the bonds.
typedef struct Survey {
    float *peaks;  // by node, and for the ground: the largest load of its bonds
    float *shares; // by spring: of the rise of its load at which it failed; HUGE_FLOAT unless it surely has
    float peak;    // of all
} Survey;

static Survey survey_bonds(Site *site, double error)
{
    const Fabric *fabric = &site->bearer->fabric;
    Survey survey = {.peak = 0};
    survey.peaks = TAKE(&site->arena, float, site->count + 1);
    survey.shares = TAKE(&site->arena, float, site->network.springs);
    CLEAR(survey.peaks, site->count + 1);
    FOR_EACH_SPRING(node, spring, site) {
        Bond *bond = write_bond(fabric, site->entries[spring] / 2);
        const BondWrench wrench = site_bond_wrench(site, node, spring);
        const Stress stress = bond_stress(bond, wrench);
        const float load = bond_load(bond, stress, 0);
        const bool fails = load > 1 && bond_is_overloaded(bond, stress, bond_doubt(fabric, bond, error));
        survey.shares[spring] = fails ? share_at_failure(bond->load, load) : HUGE_FLOAT;
        survey.peak = max_float(survey.peak, load);
        survey.peaks[node] = max_float(survey.peaks[node], load);
        survey.peaks[site->network.other[spring]] = max_float(survey.peaks[site->network.other[spring]], load);
        bond->force = wrench.force;
        bond->torque = wrench.torque;
        bond->load = load;
    }
    survey.peaks[site->count] = 0;
    return survey;
}

// Of bonds in a row, the worst breaks and relieves the others. Those that it does not relieve break in a later step.
// Under a blow, so do those that would hold for much longer than the first. Returns the share at which that one broke.
static float break_worst_bonds(const Site *site, const Survey *survey, bool struck)
{
    const Fabric *fabric = &site->bearer->fabric;
    float earliest = HUGE_FLOAT;
    FOR_EACH_SPRING(node, spring, site) {
        const float worst = max_float(survey->peaks[node], survey->peaks[site->network.other[spring]]);
        if (fabric->bonds[site->entries[spring] / 2].load < WORST_BOND_SHARE * worst)
            survey->shares[spring] = HUGE_FLOAT;
        earliest = min_float(earliest, survey->shares[spring]);
    }
    const float latest = struck ? min_float(earliest, 1) * BREAKING_SPREAD : 1;
    for (uint32_t spring = 0; spring < site->network.springs; spring++)
        if (survey->shares[spring] <= latest)
            write_bond(fabric, site->entries[spring] / 2)->health = 0;
    return earliest;
}

Verdict solve_statics(const Bearer *bearer, Arena arena, uint32_t iterations, bool struck)
{
    Site site = site_open(bearer, arena);
    site_node(&site, bearer->piece->first_chunk);
    site_grow(&site, bearer->piece->chunk_count);
    add_body_forces(&site);
    visit_loads(bearer, add_load, &site);
    site_connect(&site, 0);
    if (site.network.is_free)
        relieve_by_inertia(&site);
    recall_twists(&site);
    const bool is_in_doubt = bearer->piece->flags & PIECE_IN_DOUBT;
    const Convergence convergence = network_solve(&site.network, site.arena, site.loads, site.twists,
                                                  is_in_doubt ? 0 : STRESS_TOLERANCE, iterations);
    keep_twists(&site);
    const Survey survey = survey_bonds(&site, convergence.error);
    const float earliest = survey.peak > 1 ? break_worst_bonds(&site, &survey, struck) : HUGE_FLOAT;
    site_close(&site);

    const bool broke = earliest <= 1, converged = is_within(convergence, STRESS_TOLERANCE);
    RigidPiece *piece = write_piece(bearer->fabric.store, bearer->body);
    piece->peak_load = survey.peak;
    piece->flags &= ~(uint32_t)PIECE_IN_DOUBT;
    piece->flags |= converged && survey.peak > 1 && !broke ? PIECE_IN_DOUBT : 0;
    return (Verdict){broke, converged && survey.peak <= 1, struck && broke ? earliest : 1};
}
