// The stresses of a whole piece. One that is free bears only what keeps its chunks moving as one body.
#include "physics/structures/failure.h"
#include "physics/structures/seating.h"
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

// Solves again while feet lift or come down, and iterations are left. A piece that is solved exactly takes one.
static Convergence solve_seated(Site *site, double tolerance, uint32_t iterations, Misfit *misfit)
{
    const uint64_t size = (uint64_t)site->count + site->network.springs;
    uint64_t work = 0;
    for (int round = 1;; round++) {
        Convergence convergence =
            network_solve(&site->network, site->arena, site->loads, site->twists, tolerance, iterations);
        iterations -= (uint32_t)(convergence.work / size) - SETUP_ITERATIONS;
        convergence.work = work += convergence.work;
        *misfit = fit_seats(site);
        if (round == MOST_SEATINGS)
            *misfit = (Misfit){0, 0};
        if (misfit->pull + misfit->press <= SEAT_TOLERANCE || !iterations)
            return convergence;
    }
}

// A blow that seems too much, to a solve that is not yet sure, is given back as well, and so is tried again.
Verdict solve_statics(const Bearer *bearer, Arena arena, uint32_t iterations, bool struck)
{
    Site site = site_open(bearer, arena);
    if (!site_take_bulk(&site))
        return (Verdict){.borne = 1};
    add_body_forces(&site);
    open_seats(&site);
    visit_loads(bearer, add_load, &site);
    close_seats(&site);
    site_connect(&site, 0);
    if (site.is_loose)
        relieve_by_inertia(&site);
    RigidPiece *piece = write_piece(bearer->fabric.store, bearer->body);
    if (!site.seats || piece->flags & PIECE_SEATED) // other twists would lift the wrong feet
        recall_twists(&site);
    Misfit misfit = fit_seats(&site);
    const double tolerance = piece->flags & PIECE_IN_DOUBT ? CLOSE_TOLERANCE : STRESS_TOLERANCE;
    Convergence convergence = solve_seated(&site, tolerance, iterations, &misfit);
    if (misfit.press > SEAT_TOLERANCE && !struck) // it lacks support that it has, so nothing is sure
        convergence.error = HUGE_FLOAT;
    keep_twists(&site);
    const Failure failure = break_overloaded_bonds(&site, convergence, struck);
    site_close(&site);

    const bool converged = is_within(convergence, STRESS_TOLERANCE) && misfit.pull + misfit.press <= SEAT_TOLERANCE;
    piece->peak_load = failure.peak;
    piece->flags &= ~(uint32_t)(PIECE_IN_DOUBT | PIECE_SEATED);
    piece->flags |= site.seats ? PIECE_SEATED : 0;
    piece->flags |= converged && failure.peak > 1 && !failure.bonds ? PIECE_IN_DOUBT : 0;
    const bool gives_back = struck && (failure.bonds || !converged);
    return (Verdict){failure.bonds > 0, converged && failure.peak <= 1, gives_back ? failure.share : 1,
                     convergence.work};
}
