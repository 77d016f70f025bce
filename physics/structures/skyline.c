#include "physics/structures/skyline.h"

static uint32_t earliest_neighbour(const Network *network, uint32_t node)
{
    uint32_t first = node;
    for (uint32_t i = network->first_spring[node]; i < network->first_spring[node + 1]; i++)
        first = min_u32(first, network->other[i]);
    return first;
}

SkylineCost skyline_cost(const Network *network)
{
    SkylineCost cost = {0, 0};
    for (uint32_t node = 0; node < network->nodes; node++) {
        const uint64_t width = node - earliest_neighbour(network, node) + 1;
        cost.blocks += width;
        cost.products += width * width / 2;
    }
    return cost;
}

// Row `i` of a node, from the block of the node `from` on.
ALWAYS_INLINE Screw *row_of(const Skyline *skyline, uint32_t node, uint32_t i, uint32_t from)
{
    const uint32_t first = skyline->first[node];
    return (Screw *)(void *)skyline->rows[node] + (size_t)i * (node - first + 1) + (from - first);
}

static void add_to_block(const Skyline *skyline, uint32_t node, uint32_t column, const Block *block, double sign)
{
    for (uint32_t i = 0; i < 6; i++)
        screw_add_scaled(row_of(skyline, node, i, column), &block->rows[i], sign);
}

static Skyline assemble(const Network *network, Arena *arena)
{
    Skyline skyline = {.nodes = network->nodes};
    skyline.first = TAKE(arena, uint32_t, network->nodes);
    skyline.rows = TAKE(arena, double *, network->nodes);
    for (uint32_t node = 0; node < network->nodes; node++) {
        skyline.first[node] = earliest_neighbour(network, node);
        const size_t entries = 36 * (size_t)(node - skyline.first[node] + 1);
        skyline.rows[node] = TAKE(arena, double, entries);
        CLEAR(skyline.rows[node], entries);
        for (uint32_t i = network->first_spring[node]; i < network->first_spring[node + 1]; i++) {
            add_to_block(&skyline, node, node, &network->stiffness[i], 1);
            if (network->other[i] == network->nodes)
                continue;
            add_to_block(&skyline, node, network->other[i], &network->stiffness[i], -1);
            add_to_block(&skyline, network->other[i], network->other[i], &network->stiffness[i], 1);
        }
    }
    // One spring to the ground makes a free network solvable, and bears nothing, since the loads balance.
    for (uint32_t i = 0; network->is_free && i < 6; i++)
        for (uint32_t j = 0; j < 6; j++)
            row_of(&skyline, 0, i, 0)->at[j] *= 2;
    return skyline;
}

ALWAYS_INLINE double dot_of_rows(const Screw *a, const Screw *b, uint32_t count)
{
    Duo sum = {0, 0};
    for (uint32_t k = 0; k < count; k++)
        sum += a[k].duos[0] * b[k].duos[0] + a[k].duos[1] * b[k].duos[1] + a[k].duos[2] * b[k].duos[2];
    return sum[0] + sum[1];
}

// Substitutes forward through the first `columns` rows of `node`, in a row that starts at the block of `from`.
ALWAYS_INLINE void eliminate(const Skyline *skyline, Screw *row, uint32_t from, uint32_t node, uint32_t columns)
{
    const uint32_t shared = max_u32(from, skyline->first[node]), count = node - shared;
    Screw *block = &row[node - from];
    UNROLLED
    for (uint32_t j = 0; j < columns; j++) {
        const Screw *earlier = row_of(skyline, node, j, shared);
        double entry = block->at[j] - dot_of_rows(&row[shared - from], earlier, count);
        for (uint32_t k = 0; k < j; k++)
            entry -= block->at[k] * earlier[count].at[k];
        block->at[j] = entry * earlier[count].at[j];
    }
}

static void eliminate_block(const Skyline *skyline, Screw *row, uint32_t from, uint32_t node)
{
    eliminate(skyline, row, from, node, 6);
}

static void factor_row(const Skyline *skyline, uint32_t node, uint32_t i)
{
    const uint32_t first = skyline->first[node];
    Screw *row = row_of(skyline, node, i, first), *own = &row[node - first];
    for (uint32_t column = first; column < node; column++)
        eliminate_block(skyline, row, first, column);
    eliminate(skyline, row, first, node, i);
    double pivot = own->at[i] - dot_of_rows(row, row, node - first);
    for (uint32_t k = 0; k < i; k++)
        pivot -= own->at[k] * own->at[k];
    own->at[i] = inverse_root_of_pivot(pivot, own->at[i]);
}

Skyline skyline_factor(const Network *network, Arena *arena)
{
    const Skyline skyline = assemble(network, arena);
    for (uint32_t node = 0; node < network->nodes; node++)
        for (uint32_t i = 0; i < 6; i++)
            factor_row(&skyline, node, i);
    return skyline;
}

void skyline_solve(const Skyline *skyline, const Screw *loads, Screw *twists)
{
    memcpy(twists, loads, skyline->nodes * sizeof *twists);
    for (uint32_t node = 0; node < skyline->nodes; node++)
        eliminate_block(skyline, twists, 0, node);
    for (uint32_t node = skyline->nodes; node--;) {
        const uint32_t first = skyline->first[node];
        for (uint32_t i = 6; i--;) {
            const Screw *row = row_of(skyline, node, i, first), *own = &row[node - first];
            const double value = twists[node].at[i] *= own->at[i];
            for (uint32_t k = 0; k < i; k++)
                twists[node].at[k] -= own->at[k] * value;
            for (uint32_t column = first; column < node; column++)
                screw_add_scaled(&twists[column], &row[column - first], -value);
        }
    }
}
