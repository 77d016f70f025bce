#include "physics/graph/islands.h"

#include "physics/base/pages.h"
#include "physics/graph/pairs.h"

static void list_as_awake(Space *space, uint32_t id)
{
    space->islands.items[id].awake_index = space->awake_islands.count;
    ARRAY_PUSH(space->awake_islands, id);
}

static void unlist(Space *space, Island *island)
{
    touch(space, PAGES_ISLANDS, space->awake_islands.items[island->awake_index]);
    const uint32_t last = space->awake_islands.items[--space->awake_islands.count];
    space->awake_islands.items[island->awake_index] = last;
    space->islands.items[last].awake_index = island->awake_index;
    island->awake_index = NONE;
}

uint32_t island_create(Space *space, bool awake)
{
    uint32_t id = space->first_free_island;
    if (id == NONE)
        id = space->islands.count++;
    else
        space->first_free_island = space->islands.items[id].first_body;
    space->live_islands++;
    space->islands.items[id] = (Island){.first_body = NONE, .last_body = NONE, .awake_index = NONE};
    if (awake)
        list_as_awake(space, id);
    return id;
}

static void island_destroy(Space *space, uint32_t id)
{
    Island *island = &space->islands.items[id];
    if (island_is_awake(island))
        unlist(space, island);
    *island = (Island){.first_body = space->first_free_island, .last_body = NONE, .awake_index = NONE};
    space->first_free_island = id;
    space->live_islands--;
    touch(space, PAGES_ISLANDS, id);
}

void island_append(Space *space, uint32_t id, uint32_t body)
{
    Island *island = &space->islands.items[id];
    BodyNode *nodes = space->bodies.nodes;
    nodes[body].island = id;
    nodes[body].previous = island->last_body;
    nodes[body].next = NONE;
    if (island->last_body == NONE)
        island->first_body = body;
    else
        nodes[island->last_body].next = body;
    island->last_body = body;
    island->bodies++;
}

void island_remove(Space *space, uint32_t body)
{
    BodyNode *nodes = space->bodies.nodes, *node = &nodes[body];
    Island *island = &space->islands.items[node->island];
    touch(space, PAGES_ISLANDS, node->island);
    touch(space, PAGES_BODIES, node->previous);
    touch(space, PAGES_BODIES, node->next);
    *(node->previous == NONE ? &island->first_body : &nodes[node->previous].next) = node->next;
    *(node->next == NONE ? &island->last_body : &nodes[node->next].previous) = node->previous;
    if (island_is_awake(island))
        space->awake_bodies--;
    if (--island->bodies == 0)
        island_destroy(space, node->island);
    node->island = node->next = node->previous = NONE;
    space->bodies.marks[body] &= (uint8_t)~MARK_AWAKE;
}

static void absorb(Space *space, uint32_t kept_id, uint32_t gone_id)
{
    Island *kept = &space->islands.items[kept_id];
    const Island *gone = &space->islands.items[gone_id];
    BodyNode *nodes = space->bodies.nodes;
    for (uint32_t body = gone->first_body; body != NONE; body = nodes[body].next) {
        nodes[body].island = kept_id;
        touch(space, PAGES_BODIES, body);
    }
    touch_body(space, kept->last_body);
    nodes[kept->last_body].next = gone->first_body;
    nodes[gone->first_body].previous = kept->last_body;
    kept->last_body = gone->last_body;

    kept->bodies += gone->bodies;
    for (int family = 0; family < LINK_FAMILIES; family++)
        kept->links[family] += gone->links[family];
    kept->strain.sag = max_float(kept->strain.sag, gone->strain.sag);
    kept->strain.buckle = max_float(kept->strain.buckle, gone->strain.buckle);
    kept->strain.stretch = max_float(kept->strain.stretch, gone->strain.stretch);
    kept->height = max_float(kept->height, gone->height);
    kept->quiet_time = min_float(kept->quiet_time, gone->quiet_time);
    kept->struck_steps = max_u32(kept->struck_steps, gone->struck_steps);
    kept->untidy = max_u32(kept->untidy, gone->untidy);
    island_mark_untidy(kept);
    island_destroy(space, gone_id);
}

void islands_merge(Space *space, uint32_t body_a, uint32_t body_b)
{
    const uint32_t a = space->bodies.nodes[body_a].island, b = space->bodies.nodes[body_b].island;
    if (a == b)
        return;
    const Island *islands = space->islands.items;
    if (island_is_awake(&islands[a]) != island_is_awake(&islands[b])) {
        island_wake(space, a);
        island_wake(space, b);
    }
    if (islands[a].bodies >= islands[b].bodies)
        absorb(space, a, b);
    else
        absorb(space, b, a);
}

void body_note(Space *space, uint32_t body)
{
    if (space->bodies.marks[body] & MARK_NOTED)
        return;
    space->bodies.marks[body] |= MARK_NOTED;
    ARRAY_PUSH(space->noted, body);
}

void island_wake(Space *space, uint32_t id)
{
    Island *island = &space->islands.items[id];
    if (island_is_awake(island))
        return;
    list_as_awake(space, id);
    island->quiet_time = 0;
    space->awake_bodies += island->bodies;
    for (uint32_t body = island->first_body; body != NONE; body = space->bodies.nodes[body].next) {
        space->bodies.marks[body] |= space->stepping ? MARK_AWAKE | MARK_ROUSED : MARK_AWAKE;
        body_note(space, body);
        body_activate_pairs(space, body);
    }
}

// Its pairs stay active for one more step, in which the narrowphase finds that nothing in them is awake.
void island_sleep(Space *space, uint32_t id)
{
    Island *island = &space->islands.items[id];
    if (!island_is_awake(island))
        return;
    unlist(space, island);
    space->awake_bodies -= island->bodies;
    for (uint32_t body = island->first_body; body != NONE; body = space->bodies.nodes[body].next) {
        BodyMotion *motion = &space->bodies.motions[body];
        motion->velocity = motion->spin = motion->move = motion->turn = vec_splat(0);
        motion->swing = 0;
        space->bodies.marks[body] &= (uint8_t)~MARK_AWAKE;
        body_note(space, body);
    }
}

void body_wake(Space *space, uint32_t body)
{
    const uint32_t id = space->bodies.nodes[body].island;
    if (id == NONE)
        return;
    island_wake(space, id);
    space->islands.items[id].quiet_time = 0;
}
