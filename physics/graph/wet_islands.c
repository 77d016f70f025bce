#include "physics/graph/wet_islands.h"

// Islands go in blocks, and every 64th block shares a bit of Bodies.wet_blocks. Dry ones need not be looked at.
#define BLOCK 32U

static uint64_t block_bit(uint32_t island)
{
    return (uint64_t)1 << island / BLOCK % 64;
}

static bool is_or_was_wet(const Island *island)
{
    return island->bodies && island->flags & (ISLAND_WET | ISLAND_WAS_WET);
}

void note_wet_body(Islands *islands, Bodies *bodies, uint32_t body)
{
    const uint32_t id = bodies->nodes[body].island;
    write_island(islands, id)->flags |= ISLAND_WET;
    bodies->wet_blocks |= block_bit(id);
}

static void review_island(Graph *graph, Bodies *bodies, uint32_t id)
{
    Island *island = write_island(&graph->islands, id);
    const bool wet = island->flags & ISLAND_WET;
    island->flags = (island->flags & ~(uint32_t)(ISLAND_WET | ISLAND_WAS_WET)) | (wet ? ISLAND_WAS_WET : 0);
    if (!wet)
        island_wake(graph, bodies, id);
}

void wake_drained_islands(Graph *graph, Bodies *bodies)
{
    const Islands *islands = &graph->islands;
    for (uint32_t first = 0; bodies->wet_blocks && first < islands->slots.count; first += BLOCK) {
        const uint32_t end =
            bodies->wet_blocks & block_bit(first) ? min_u32(first + BLOCK, islands->slots.count) : first;
        for (uint32_t id = first; id < end; id++)
            if (is_or_was_wet(&islands->slots.items[id]))
                review_island(graph, bodies, id);
    }
}

void find_wet_islands(const Islands *islands, Bodies *bodies)
{
    for (uint32_t id = 0; id < islands->slots.count; id++)
        bodies->wet_blocks |= is_or_was_wet(&islands->slots.items[id]) ? block_bit(id) : 0;
}
