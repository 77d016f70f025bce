#include "runtime/state/tables.h"

const Table *table_of_pages(PageKind kind)
{
    const Table *table = state_tables;
    while (table->pages != kind)
        table++;
    return table;
}

bool table_row_is_used(const Table *table, const cairn_world *world, uint32_t row)
{
    return !table_is_of_manifolds(table) || contact_at(&world->simulation.graph, row)->b != NONE;
}

Pages *pages_of(cairn_world *world, PageKind kind)
{
    Simulation *simulation = &world->simulation;
    Graph *graph = &simulation->graph;
    Pages *const pages[PAGE_KINDS] = {[PAGES_BODIES] = &simulation->bodies.pages,
                                      [PAGES_TRAITS] = &simulation->bodies.trait_pages,
                                      [PAGES_PAIRS] = &graph->pairs.pages,
                                      [PAGES_PAIR_NODES] = &graph->pairs.node_pages,
                                      [PAGES_CONTACTS] = &graph->constraints[FAMILY_CONTACT].pages,
                                      [PAGES_JOINT_CONSTRAINTS] = &graph->constraints[FAMILY_JOINT].pages,
                                      [PAGES_JOINTS] = &graph->joints.pages,
                                      [PAGES_ISLANDS] = &graph->islands.pages,
                                      [PAGES_EDITS] = &world->edits.pages,
                                      [PAGES_STRUCTURES] = &world->structures.slot_pages,
                                      [PAGES_CHUNKS] = &world->structures.chunk_pages,
                                      [PAGES_BONDS] = &world->structures.bond_pages,
                                      [PAGES_PIECES] = &world->structures.piece_pages};
    return pages[kind];
}

bool table_fill_with_zeros(const Table *table, cairn_world *world, uint32_t count)
{
    if (!count)
        return true;
    const bool has_room = table_is_of_bodies(table)
                              ? bodies_reserve(&world->simulation.bodies, &world->heap, count)
                              : heap_grow_array(&world->heap, (char *)world + table->items,
                                                (uint32_t *)((char *)world + table->capacity), 0, count, table->stride);
    if (!has_room)
        return false;
    table_set_count(table, world, count);
    memset(table_items(table, world), 0, (size_t)count * table->stride);
    return true;
}
