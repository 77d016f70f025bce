#include "physics/graph/laden_islands.h"

// Islands go in blocks, and every 64th block shares a bit of Bodies.laden_blocks. A clear bit skips them.
#define BLOCK 32U

static uint64_t block_bit(uint32_t island)
{
    return (uint64_t)1 << island / BLOCK % 64;
}

static bool is_or_was_laden(const Island *island)
{
    return island->bodies && island->flags & (ISLAND_LADEN | ISLAND_WAS_LADEN);
}

void note_laden_body(Islands *islands, Bodies *bodies, uint32_t body)
{
    const uint32_t id = bodies->nodes[body].island;
    write_island(islands, id)->flags |= ISLAND_LADEN;
    bodies->laden_blocks |= block_bit(id);
}

static void review_island(Graph *graph, Bodies *bodies, uint32_t id)
{
    Island *island = write_island(&graph->islands, id);
    const bool laden = island->flags & ISLAND_LADEN;
    island->flags = (island->flags & ~(uint32_t)(ISLAND_LADEN | ISLAND_WAS_LADEN)) | (laden ? ISLAND_WAS_LADEN : 0);
    if (!laden)
        island_wake(graph, bodies, id);
}

void wake_unladen_islands(Graph *graph, Bodies *bodies)
{
    const Islands *islands = &graph->islands;
    for (uint32_t first = 0; bodies->laden_blocks && first < islands->slots.count; first += BLOCK) {
        const uint32_t end =
            bodies->laden_blocks & block_bit(first) ? min_u32(first + BLOCK, islands->slots.count) : first;
        for (uint32_t id = first; id < end; id++)
            if (is_or_was_laden(&islands->slots.items[id]))
                review_island(graph, bodies, id);
    }
}

void find_laden_islands(const Islands *islands, Bodies *bodies)
{
    for (uint32_t id = 0; id < islands->slots.count; id++)
        bodies->laden_blocks |= is_or_was_laden(&islands->slots.items[id]) ? block_bit(id) : 0;
}
