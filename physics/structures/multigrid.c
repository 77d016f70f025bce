#include "physics/structures/multigrid.h"

#include "physics/structures/clumps.h"
#include "physics/structures/skyline.h"
#include "physics/tuning.h"

#define MOST_LEVELS 12

// The arrays of screws have one more for the ground.
typedef struct Level {
    Network network;
    Skyline skyline;    // with no nodes, unless it is solved exactly
    Block *compliance;  // by node, with its neighbours held still
    uint32_t *clumps;   // by node
    struct Level *next; // the coarser one, or null
    Screw *twists, *residual, *correction, *direction;
    Screw *response;  // the loads that `direction` takes
    Screw *pulls;     // within a sweep: of each node's later neighbours
    double curvature; // of `direction`; 0 before the first
} Level;

#define LEVEL_BYTES_PER_NODE (sizeof(Block) + 6 * sizeof(Screw) + 2 * ARENA_ALIGNMENT)

static uint64_t most_exact_blocks(uint64_t nodes)
{
    return EXACT_BLOCKS * nodes + EXACT_ALLOWANCE;
}

// Coarser levels get what is usual. One that finds no room is left out, which only slows the convergence.
uint64_t multigrid_bytes(uint64_t nodes, uint64_t springs)
{
    return (nodes + nodes / 2 + 4) * LEVEL_BYTES_PER_NODE + network_bytes(nodes / 2, springs) +
           skyline_bytes(nodes, most_exact_blocks(nodes));
}

static void invert_diagonal(Level *level)
{
    const Network *network = &level->network;
    CLEAR(level->compliance, network->nodes + 1);
    for (uint32_t node = network->nodes; node--;) {
        for (uint32_t i = network->first_spring[node]; i < network->first_spring[node + 1]; i++) {
            block_add(&level->compliance[node], &network->stiffness[i]);
            block_add(&level->compliance[network->other[i]], &network->stiffness[i]);
        }
        level->compliance[node] = block_inverse(&level->compliance[node]);
    }
}

static Screw *take_screws(Arena *arena, uint32_t nodes)
{
    Screw *screws = TAKE(arena, Screw, nodes + 1);
    screws[nodes] = (Screw){0};
    return screws;
}

static void open_level(Level *level, const Network *network, Arena *arena)
{
    *level = (Level){.network = *network};
    Screw **const arrays[] = {&level->twists,    &level->residual, &level->correction,
                              &level->direction, &level->response, &level->pulls};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        *arrays[i] = take_screws(arena, network->nodes);
}

// An exact level is visited half as often as one in its place would be that iterates.
static bool is_cheap_to_factor(const Network *network, const Arena *arena, uint32_t depth, uint32_t finest_nodes)
{
    const SkylineCost cost = skyline_cost(network);
    return cost.blocks << depth <= most_exact_blocks(finest_nodes) &&
           cost.products <= EXACT_PRODUCTS * most_exact_blocks(finest_nodes) &&
           arena_holds(arena, skyline_bytes(network->nodes, cost.blocks));
}

static void build_levels(Level levels[MOST_LEVELS], const Network *finest, Arena *arena)
{
    Network network = *finest;
    for (uint32_t depth = 0;; depth++) {
        Level *level = &levels[depth];
        open_level(level, &network, arena);
        if (is_cheap_to_factor(&network, arena, depth, finest->nodes)) {
            level->skyline = skyline_factor(&network, arena);
            return;
        }
        level->compliance = TAKE(arena, Block, network.nodes + 1);
        level->clumps = TAKE(arena, uint32_t, network.nodes + 1);
        invert_diagonal(level);
        if (depth + 1 == MOST_LEVELS ||
            !network_coarsen(&level->network, arena, LEVEL_BYTES_PER_NODE, level->clumps, &network))
            return;
        level->next = level + 1;
    }
}

// Sets `loads` to those that hold the network at these twists. Returns their energy.
static double apply_springs(const Network *network, const Screw *twists, Screw *loads)
{
    double energy = 0;
    for (uint32_t node = 0; node < network->nodes; node++) {
        Screw sum = {0};
        for (uint32_t i = network->first_spring[node]; i < network->first_spring[node + 1]; i++) {
            Screw stretch = twists[node];
            screw_add_scaled(&stretch, &twists[network->other[i]], -1);
            const Screw wrench = block_times(&network->stiffness[i], &stretch);
            energy += screw_dot(&stretch, &wrench);
            screw_add_scaled(&sum, &wrench, 1);
            screw_add_scaled(&loads[network->other[i]], &wrench, -1);
        }
        loads[node] = sum;
    }
    loads[network->nodes] = (Screw){0};
    return energy;
}

// Moves a node to where its load and its springs balance, and passes its pull on to its earlier neighbours.
static void relax(const Level *level, uint32_t node)
{
    const Network *network = &level->network;
    const uint32_t begin = network->first_spring[node], end = network->first_spring[node + 1];
    Screw load = level->residual[node];
    screw_add_scaled(&load, &level->pulls[node], 1);
    for (uint32_t i = begin; i < end; i++) {
        if (network->other[i] == network->nodes)
            continue;
        const Screw pull = block_times(&network->stiffness[i], &level->correction[network->other[i]]);
        screw_add_scaled(&load, &pull, 1);
    }
    const Screw twist = block_times(&level->compliance[node], &load);
    level->correction[node] = twist;
    for (uint32_t i = begin; i < end; i++) {
        if (network->other[i] == network->nodes)
            continue;
        const Screw pull = block_times(&network->stiffness[i], &twist);
        screw_add_scaled(&level->pulls[network->other[i]], &pull, 1);
    }
}

static double iterate(Level *level);

// After a forward sweep from zero, the pulls are all that is out of balance.
static void correct_coarsely(const Level *level)
{
    Level *coarse = level->next;
    const uint32_t nodes = level->network.nodes, clumps = coarse->network.nodes;
    CLEAR(coarse->residual, clumps + 1);
    for (uint32_t node = 0; node < nodes; node++)
        screw_add_scaled(&coarse->residual[level->clumps[node]], &level->pulls[node], 1);
    if (coarse->skyline.nodes) {
        skyline_solve(&coarse->skyline, coarse->residual, coarse->twists);
    } else {
        CLEAR(coarse->twists, clumps);
        coarse->curvature = 0;
        iterate(coarse);
        iterate(coarse);
    }
    for (uint32_t node = 0; node < nodes; node++)
        screw_add_scaled(&level->correction[node], &coarse->twists[level->clumps[node]], 1);
}

static void precondition(const Level *level)
{
    const uint32_t nodes = level->network.nodes;
    if (level->skyline.nodes) {
        skyline_solve(&level->skyline, level->residual, level->correction);
        return;
    }
    CLEAR(level->pulls, nodes + 1);
    for (uint32_t node = 0; node < nodes; node++)
        relax(level, node);
    if (level->next)
        correct_coarsely(level);
    CLEAR(level->pulls, nodes + 1);
    for (uint32_t node = nodes; node--;)
        relax(level, node);
}

static double dot_of_all(const Screw *a, const Screw *b, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += screw_dot(&a[i], &b[i]);
    return sum;
}

// Nothing resists the motion of a free network as a whole. Where its loads all but cancel, what rounding leaves of
// their sum would drive that without bound.
static void balance_residual(const Level *level)
{
    if (!level->network.is_free)
        return;
    level->residual[0] = (Screw){0};
    for (uint32_t node = 1; node < level->network.nodes; node++)
        screw_add_scaled(&level->residual[0], &level->residual[node], -1);
}

// Goes as far along `direction` as helps. Returns the energy that this takes off the error.
static double descend(Level *level)
{
    const uint32_t nodes = level->network.nodes;
    level->curvature = apply_springs(&level->network, level->direction, level->response);
    if (!(level->curvature > 0))
        return 0;
    const double slope = dot_of_all(level->direction, level->residual, nodes), length = slope / level->curvature;
    for (uint32_t node = 0; node < nodes; node++) {
        screw_add_scaled(&level->twists[node], &level->direction[node], length);
        screw_add_scaled(&level->residual[node], &level->response[node], -length);
    }
    return slope * length;
}

// One iteration of flexible conjugate gradients.
static double iterate(Level *level)
{
    const uint32_t nodes = level->network.nodes;
    balance_residual(level);
    precondition(level);
    if (level->curvature > 0) {
        const double overlap = dot_of_all(level->correction, level->response, nodes) / level->curvature;
        for (uint32_t node = 0; node < nodes; node++)
            screw_add_scaled(&level->correction[node], &level->direction[node], -overlap);
    }
    Screw *direction = level->correction;
    level->correction = level->direction;
    level->direction = direction;
    return descend(level);
}

// The guess counts as the first direction, so one that has gone stale is scaled down, or away.
static double start_from_guess(Level *level, const Screw *loads, const Screw *guess)
{
    const uint32_t nodes = level->network.nodes;
    memcpy(level->residual, loads, nodes * sizeof *loads);
    memcpy(level->direction, guess, nodes * sizeof *guess);
    CLEAR(level->twists, nodes);
    balance_residual(level);
    const double energy = descend(level);
    level->curvature = 0;
    return energy;
}

// The error's energy is the sum of all the gains to come (Hestenes and Stiefel, 1952), which the last two foretell.
Convergence network_solve(const Network *network, Arena arena, const Screw *loads, Screw *twists, double tolerance,
                          uint32_t iterations)
{
    Level levels[MOST_LEVELS];
    build_levels(levels, network, &arena);
    const uint64_t size = (uint64_t)network->nodes + network->springs;
    Convergence convergence = {start_from_guess(levels, loads, twists), 0, SETUP_ITERATIONS * size};
    double last_gain = 0;
    for (uint32_t i = 0; i < iterations; i++) {
        const double gain = iterate(levels);
        convergence.energy += gain;
        convergence.error = GAINS_TO_COME * (gain + (levels->skyline.nodes ? 0 : last_gain));
        convergence.work += size;
        last_gain = gain;
        if ((i || levels->skyline.nodes) && is_within(convergence, tolerance))
            break;
    }
    memcpy(twists, levels->twists, network->nodes * sizeof *twists);
    return convergence;
}
