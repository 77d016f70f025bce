#include "physics/structures/clumps.h"

#include "physics/tuning.h"

#define MOST_CANDIDATES 48 // neighbours of a growing clump that are looked at

typedef struct Link {
    uint32_t node;
    float weight;
} Link;

// Each node's neighbours, earlier and later.
typedef struct Neighbours {
    uint32_t *first;
    Link *links;
    float *firmest; // by node
} Neighbours;

static bool joins_nodes(const Network *network, uint32_t spring)
{
    return network->other[spring] != network->nodes && network->weights[spring] > 0;
}

// Turns counts into where each run ends. Filling the runs from their ends then leaves where they start.
static void accumulate(uint32_t *counts, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        counts[i] += counts[i - 1];
}

static void add_link(Neighbours *neighbours, uint32_t from, Link link)
{
    neighbours->links[--neighbours->first[from]] = link;
    neighbours->firmest[from] = max_float(neighbours->firmest[from], link.weight);
}

static Neighbours list_neighbours(const Network *network, Arena *arena)
{
    Neighbours neighbours;
    neighbours.first = BORROW(arena, uint32_t, network->nodes + 1);
    neighbours.links = BORROW(arena, Link, 2 * (size_t)network->springs);
    neighbours.firmest = BORROW(arena, float, network->nodes);
    CLEAR(neighbours.first, network->nodes + 1);
    CLEAR(neighbours.firmest, network->nodes);
    for (uint32_t node = 0; node < network->nodes; node++)
        for (uint32_t i = network->first_spring[node]; i < network->first_spring[node + 1]; i++) {
            neighbours.first[node] += joins_nodes(network, i);
            neighbours.first[network->other[i]] += joins_nodes(network, i);
        }
    accumulate(neighbours.first, network->nodes + 1);
    for (uint32_t node = network->nodes; node--;)
        for (uint32_t i = network->first_spring[node]; i < network->first_spring[node + 1]; i++)
            if (joins_nodes(network, i)) {
                add_link(&neighbours, node, (Link){network->other[i], network->weights[i]});
                add_link(&neighbours, network->other[i], (Link){node, network->weights[i]});
            }
    return neighbours;
}

typedef struct Candidates {
    Link links[MOST_CANDIDATES]; // with the sum of their weights to the clump
    uint32_t count;
} Candidates;

// A spring that is weak for both of its nodes is where the network bends, so no clump may span it.
static void add_candidates(Candidates *candidates, const Neighbours *neighbours, const uint32_t *clumps, uint32_t node)
{
    for (uint32_t i = neighbours->first[node]; i < neighbours->first[node + 1]; i++) {
        const Link link = neighbours->links[i];
        if (clumps[link.node] != NONE ||
            link.weight < WEAK_SPRING * min_float(neighbours->firmest[node], neighbours->firmest[link.node]))
            continue;
        uint32_t place = 0;
        while (place < candidates->count && candidates->links[place].node != link.node)
            place++;
        if (place < candidates->count)
            candidates->links[place].weight += link.weight;
        else if (place < MOST_CANDIDATES)
            candidates->links[candidates->count++] = link;
    }
}

// The firmest for its distance, which keeps the clump round.
static uint32_t take_candidate(Candidates *candidates, const Vec3 *centers, Vec3 middle)
{
    uint32_t best = 0;
    float best_merit = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const Link link = candidates->links[i];
        const float merit = link.weight / (vec_length_squared(vec_sub(centers[link.node], middle)) + 1e-12f);
        if (merit > 1.01f * best_merit) {
            best = i;
            best_merit = merit;
        }
    }
    const uint32_t node = candidates->links[best].node;
    candidates->links[best] = candidates->links[--candidates->count];
    return node;
}

// False if no neighbour is left to join the seed.
static bool grow_clump(const Network *network, const Neighbours *neighbours, uint32_t *clumps, uint32_t seed,
                       uint32_t clump)
{
    Candidates candidates;
    candidates.count = 0;
    add_candidates(&candidates, neighbours, clumps, seed);
    if (!candidates.count)
        return false;
    clumps[seed] = clump;
    Vec3 sum = network->centers[seed];
    for (uint32_t size = 1; size < CLUMP_SIZE && candidates.count; size++) {
        const uint32_t node = take_candidate(&candidates, network->centers, vec_scale(sum, 1 / (float)size));
        clumps[node] = clump;
        sum = vec_add(sum, network->centers[node]);
        if (size + 1 < CLUMP_SIZE)
            add_candidates(&candidates, neighbours, clumps, node);
    }
    return true;
}

static uint32_t firmest_clump_beside(const Neighbours *neighbours, const uint32_t *clumps, uint32_t node)
{
    for (uint32_t i = neighbours->first[node]; i < neighbours->first[node + 1]; i++)
        if (neighbours->links[i].weight == neighbours->firmest[node])
            return clumps[neighbours->links[i].node];
    return NONE;
}

// Returns their count.
static uint32_t form_clumps(const Network *network, Arena arena, uint32_t *clumps)
{
    const Neighbours neighbours = list_neighbours(network, &arena);
    uint32_t count = 0;
    memset(clumps, 0xFF, network->nodes * sizeof *clumps);
    for (uint32_t node = 0; node < network->nodes; node++) {
        if (clumps[node] != NONE)
            continue;
        if (grow_clump(network, &neighbours, clumps, node, count))
            count++;
        else
            clumps[node] = firmest_clump_beside(&neighbours, clumps, node);
    }
    for (uint32_t node = 0; node < network->nodes; node++)
        clumps[node] = min_u32(clumps[node], count);
    clumps[network->nodes] = count;
    return count;
}

// A fine spring between two clumps.
typedef struct Crossing {
    uint32_t spring, other;
    uint32_t sum; // the coarse spring that it is part of
} Crossing;

// By the clump that they are listed with.
typedef struct Crossings {
    uint32_t *first;
    Crossing *items;
} Crossings;

// It counts them, or else fills them in.
static void sort_crossings(const Network *fine, const uint32_t *clumps, Crossings *crossings, bool counts)
{
    const uint32_t ground = clumps[fine->nodes];
    for (uint32_t node = 0; node < fine->nodes; node++)
        for (uint32_t i = fine->first_spring[node]; i < fine->first_spring[node + 1]; i++) {
            const uint32_t low = min_u32(clumps[node], clumps[fine->other[i]]),
                           high = max_u32(clumps[node], clumps[fine->other[i]]);
            if (low == high || fine->weights[i] == 0)
                continue;
            uint32_t *first = &crossings->first[high == ground ? low : high];
            if (counts)
                ++*first;
            else
                crossings->items[--*first] = (Crossing){i, high == ground ? ground : low, NONE};
        }
}

// Returns how many coarse springs there are.
static uint32_t merge_crossings(const Crossings *crossings, uint32_t clump_count, Arena arena)
{
    uint32_t *latest = BORROW(&arena, uint32_t, clump_count + 1), count = 0; // by other clump: its spring, plus one
    CLEAR(latest, clump_count + 1);
    for (uint32_t clump = 0; clump < clump_count; clump++) {
        const uint32_t start = count;
        for (uint32_t i = crossings->first[clump]; i < crossings->first[clump + 1]; i++) {
            Crossing *crossing = &crossings->items[i];
            if (latest[crossing->other] <= start)
                latest[crossing->other] = ++count;
            crossing->sum = latest[crossing->other] - 1;
        }
    }
    return count;
}

static void sum_springs(const Network *fine, const Crossings *crossings, Network *coarse)
{
    uint32_t count = 0;
    for (uint32_t clump = 0; clump < coarse->nodes; clump++) {
        coarse->first_spring[clump] = count;
        for (uint32_t i = crossings->first[clump]; i < crossings->first[clump + 1]; i++) {
            const Crossing *crossing = &crossings->items[i];
            if (crossing->sum == count) {
                coarse->other[count] = crossing->other;
                coarse->weights[count] = fine->weights[crossing->spring];
                coarse->stiffness[count++] = fine->stiffness[crossing->spring];
            } else {
                coarse->weights[crossing->sum] += fine->weights[crossing->spring];
                block_add(&coarse->stiffness[crossing->sum], &fine->stiffness[crossing->spring]);
            }
        }
    }
    coarse->first_spring[coarse->nodes] = count;
}

static void find_centers(const Network *fine, const uint32_t *clumps, uint32_t *sizes, Network *coarse)
{
    CLEAR(sizes, coarse->nodes);
    CLEAR(coarse->centers, coarse->nodes);
    for (uint32_t node = 0; node < fine->nodes; node++) {
        const uint32_t clump = clumps[node];
        if (clump < coarse->nodes)
            coarse->centers[clump] =
                vec_add_scaled(coarse->centers[clump], vec_sub(fine->centers[node], coarse->centers[clump]),
                               1 / (float)++sizes[clump]);
    }
}

bool network_coarsen(const Network *fine, Arena *arena, size_t bytes_per_clump, uint32_t *clumps, Network *coarse)
{
    if (!arena_holds(arena, 8 * (uint64_t)fine->nodes + 2 * sizeof(Link) * fine->springs + 8 * ARENA_ALIGNMENT))
        return false;
    const uint32_t count = form_clumps(fine, *arena, clumps);
    Arena rest = *arena;
    Crossings crossings;
    crossings.first = BORROW(&rest, uint32_t, count + 1);
    crossings.items = BORROW(&rest, Crossing, fine->springs);
    CLEAR(crossings.first, count + 1);
    sort_crossings(fine, clumps, &crossings, true);
    accumulate(crossings.first, count + 1);
    sort_crossings(fine, clumps, &crossings, false);
    const uint32_t springs = merge_crossings(&crossings, count, rest);
    if (!count || !arena_holds(&rest, network_bytes(count, springs) + (count + 1ULL) * bytes_per_clump))
        return false;
    *coarse = network_take(arena, count, springs);
    coarse->is_free = fine->is_free;
    sum_springs(fine, &crossings, coarse);
    find_centers(fine, clumps, crossings.first, coarse);
    return true;
}
