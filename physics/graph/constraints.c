#include "physics/graph/constraints.h"

#include "physics/base/pages.h"
#include "physics/graph/islands.h"

uint32_t link_take_slot(LinkPool *pool)
{
    const bool full = pool->live == pool->slots.count;
    const uint32_t link = full ? pool->slots.count++ : bit_set_next(&pool->free, 0);
    if (full)
        bit_set_extend(&pool->free, pool->slots.count);
    else
        bit_set_remove(&pool->free, link);
    pool->live++;
    pool->slots.items[link] = (Link){.a = NONE, .b = NONE, .next_owned = NONE, .next_in_pair = NONE};
    return link;
}

void link_free_slot(LinkPool *pool, uint32_t link)
{
    pool->slots.items[link] = (Link){.a = NONE, .b = NONE, .next_owned = NONE, .next_in_pair = NONE};
    bit_set_add(&pool->free, link);
    pool->live--;
}

static void toggle_color(BodyNode *nodes, const Link *link)
{
    if (link->color == OVERFLOW_COLOR)
        return;
    nodes[link->b].colors ^= 1U << link->color;
    if (link->a_type == BODY_DYNAMIC)
        nodes[link->a].colors ^= 1U << link->color;
}

void link_attach(Space *space, LinkFamily family, uint32_t id, uint32_t a, uint32_t b, LinkKind kind)
{
    BodyNode *nodes = space->bodies.nodes;
    Link *link = &space->links[family].slots.items[id];
    link->a = a;
    link->b = b;
    link->a_type = (uint8_t)(a == NONE ? BODY_STATIC : nodes[a].type);
    link->kind = (uint8_t)kind;
    const uint32_t taken = nodes[b].colors | (link->a_type == BODY_DYNAMIC ? nodes[a].colors : 0);
    link->color = (uint8_t)__builtin_ctz(~taken);
    toggle_color(nodes, link);

    link->next_owned = nodes[b].first_link[family];
    nodes[b].first_link[family] = id;
    if (link->a_type == BODY_DYNAMIC)
        islands_merge(space, a, b);
    island_of(space, b)->links[family]++;
    touch_link(space, family, id);
    touch(space, PAGES_BODIES, a);
    touch(space, PAGES_BODIES, b);
    touch(space, PAGES_ISLANDS, nodes[b].island);
}

void link_detach(Space *space, LinkFamily family, uint32_t id)
{
    BodyNode *nodes = space->bodies.nodes;
    Link *links = space->links[family].slots.items, *link = &links[id];
    toggle_color(nodes, link);

    uint32_t *from = &nodes[link->b].first_link[family];
    while (*from != id)
        from = &links[*from].next_owned;
    *from = link->next_owned;

    Island *island = island_of(space, link->b);
    island->links[family]--;
    if (link->a_type == BODY_DYNAMIC)
        island_mark_untidy(island);
    island_wake(space, nodes[link->b].island);
    link->a = link->b = link->next_owned = NONE;
    touch_link(space, family, id);
}
