#include "physics/graph/graph.h"

// With more than one record in this many in play nearly every page is, and finding the others would not pay.
#define CROWDED 3

bool graph_create(Graph *graph, Heap *heap)
{
    *graph = (Graph){.broadphase = broadphase_create(heap), .pairs.searches = 1, .islands.first_free = NONE};
    return graph->broadphase != NULL;
}

void graph_destroy(Graph *graph, Heap *heap)
{
    if (graph->broadphase)
        broadphase_destroy(graph->broadphase, heap);
    pairs_release(&graph->pairs, heap);
    for (int family = 0; family < FAMILIES; family++)
        constraints_release(&graph->constraints[family], heap);
    joints_release(&graph->joints, heap);
    islands_release(&graph->islands, heap);
    ARRAY_RELEASE(heap, graph->events.pending);
    ARRAY_RELEASE(heap, graph->events.visits);
}

void graph_summarize_sets(Graph *graph)
{
    bit_set_summarize(&graph->pairs.free);
    bit_set_summarize(&graph->pairs.active);
    for (int family = 0; family < FAMILIES; family++)
        bit_set_summarize(&graph->constraints[family].free);
}

void graph_mark_bodies_in_play(Graph *graph, Bodies *bodies)
{
    Islands *islands = &graph->islands;
    const bool crowded = islands->awake_bodies > bodies->slots / CROWDED;
    if (crowded) {
        pages_mark_run(&bodies->pages, 0, bodies->slots);
        pages_mark_all(&graph->joints.pages);
    }
    for (uint32_t i = 0; i < islands->awake.count; i++) {
        pages_mark(&islands->pages, islands->awake.items[i]);
        if (!crowded)
            island_mark_members(graph, bodies, islands->awake.items[i]);
    }
}

// Marks each page whose bits in the set differ from `idle`.
static void mark_pages_unlike(Pages *pages, const BitSet *set, uint32_t records, uint8_t idle)
{
    _Static_assert(PAGE_RECORDS == 8, "a page is a byte of the set");
    uint64_t *stamps = pages->stamps.items;
    const uint64_t *words = set->words.items;
    const uint32_t count = min_u32(divide_up(records, PAGE_RECORDS), pages->stamps.count);
    for (uint32_t page = 0; page < count; page++)
        stamps[page] &= -(uint64_t)((uint8_t)(words[page / 8] >> page % 8 * 8) == idle);
}

void graph_mark_pairs_in_play(Graph *graph)
{
    Pairs *pairs = &graph->pairs;
    if (pairs->active_count <= pairs->live / CROWDED) {
        for (uint32_t id = next_active_pair(pairs, 0); id != NONE; id = next_active_pair(pairs, id + 1))
            pair_mark_with_contacts(graph, id);
        return;
    }
    Constraints *contacts = &graph->constraints[FAMILY_CONTACT];
    mark_pages_unlike(&contacts->pages, &contacts->free, contacts->slots.count, UINT8_MAX);
    mark_pages_unlike(&pairs->pages, &pairs->active, pairs->slots.count, 0);
}
