#include "physics/graph/graph.h"

bool islands_reserve(Islands *islands, Heap *heap, size_t bodies)
{
    return ARRAY_RESERVE(heap, islands->slots, bodies) && ARRAY_RESERVE(heap, islands->awake, bodies);
}

void islands_release(Islands *islands, Heap *heap)
{
    ARRAY_RELEASE(heap, islands->slots);
    ARRAY_RELEASE(heap, islands->awake);
    ARRAY_RELEASE(heap, islands->pages.stamps);
}

static void list_as_awake(Islands *islands, uint32_t id)
{
    write_island(islands, id)->awake_index = islands->awake.count;
    ARRAY_PUSH(islands->awake, id);
}

static void unlist(Islands *islands, Island *island)
{
    const uint32_t last = islands->awake.items[--islands->awake.count];
    islands->awake.items[island->awake_index] = last;
    island_in_play(islands, last)->awake_index = island->awake_index;
    island->awake_index = NONE;
}

uint32_t island_create(Islands *islands, bool awake)
{
    ASSERT(islands->live < islands->slots.capacity);
    uint32_t id = islands->first_free;
    if (id == NONE)
        id = islands->slots.count++;
    else
        islands->first_free = islands->slots.items[id].first_body;
    islands->live++;
    *write_island(islands, id) = (Island){.first_body = NONE, .last_body = NONE, .awake_index = NONE, .short_steps = 1};
    if (awake)
        list_as_awake(islands, id);
    return id;
}

static void island_destroy(Islands *islands, uint32_t id)
{
    Island *island = write_island(islands, id);
    if (island_is_awake(island))
        unlist(islands, island);
    *island = (Island){.first_body = islands->first_free, .last_body = NONE, .awake_index = NONE};
    islands->first_free = id;
    islands->live--;
}

void island_append(Islands *islands, Bodies *bodies, uint32_t id, uint32_t body)
{
    Island *island = write_island(islands, id);
    BodyNode *node = write_node(bodies, body);
    node->island = id;
    node->previous = island->last_body;
    node->next = NONE;
    *(island->last_body == NONE ? &island->first_body : &write_node(bodies, island->last_body)->next) = body;
    island->last_body = body;
    island->bodies++;
}

void island_remove(Islands *islands, Bodies *bodies, uint32_t body)
{
    BodyNode *node = write_node(bodies, body);
    Island *island = write_island(islands, node->island);
    ASSERT(node->first_constraint[FAMILY_CONTACT] == NONE && node->first_constraint[FAMILY_JOINT] == NONE);
    *(node->previous == NONE ? &island->first_body : &write_node(bodies, node->previous)->next) = node->next;
    *(node->next == NONE ? &island->last_body : &write_node(bodies, node->next)->previous) = node->previous;
    if (island_is_awake(island))
        islands->awake_bodies--;
    if (--island->bodies == 0)
        island_destroy(islands, node->island);
    node->island = node->next = node->previous = NONE;
    *write_marks(bodies, body) &= (uint8_t)~MARK_AWAKE;
}

static void absorb(Islands *islands, Bodies *bodies, uint32_t kept_id, uint32_t gone_id)
{
    Island *kept = write_island(islands, kept_id);
    const Island *gone = &islands->slots.items[gone_id];
    ASSERT(island_is_awake(kept) == island_is_awake(gone) && !((kept->flags | gone->flags) & ISLAND_KINEMATIC));
    for (uint32_t body = gone->first_body; body != NONE; body = bodies->nodes[body].next)
        write_node(bodies, body)->island = kept_id;
    write_node(bodies, kept->last_body)->next = gone->first_body;
    write_node(bodies, gone->first_body)->previous = kept->last_body;
    kept->last_body = gone->last_body;

    kept->bodies += gone->bodies;
    for (int family = 0; family < FAMILIES; family++)
        kept->constraints[family] += gone->constraints[family];
    kept->strain.sag = max_float(kept->strain.sag, gone->strain.sag);
    kept->strain.buckle = max_float(kept->strain.buckle, gone->strain.buckle);
    kept->strain.stretch = max_float(kept->strain.stretch, gone->strain.stretch);
    kept->height = max_float(kept->height, gone->height);
    kept->flags |= gone->flags & (ISLAND_TORN | ISLAND_HIT | ISLAND_PINNED | ISLAND_LOOSE);
    kept->pace = max_float(kept->pace, gone->pace);
    kept->spin = max_float(kept->spin, gone->spin);
    kept->short_steps = max_u32(kept->short_steps, gone->short_steps);
    kept->quiet_time = min_float(kept->quiet_time, gone->quiet_time);
    kept->tremble_time = min_float(kept->tremble_time, gone->tremble_time);
    kept->unsplit_steps = max_u32(kept->unsplit_steps, gone->unsplit_steps);
    island_may_have_split(kept);
    island_destroy(islands, gone_id);
}

void islands_merge(Graph *graph, Bodies *bodies, uint32_t body_a, uint32_t body_b)
{
    const uint32_t a = bodies->nodes[body_a].island, b = bodies->nodes[body_b].island;
    if (a == b)
        return;
    const Island *slots = graph->islands.slots.items;
    if (island_is_awake(&slots[a]) != island_is_awake(&slots[b])) {
        island_wake(graph, bodies, a);
        island_wake(graph, bodies, b);
    }
    if (slots[a].bodies >= slots[b].bodies)
        absorb(&graph->islands, bodies, a, b);
    else
        absorb(&graph->islands, bodies, b, a);
}

void island_wake(Graph *graph, Bodies *bodies, uint32_t id)
{
    Islands *islands = &graph->islands;
    if (island_is_awake(&islands->slots.items[id]))
        return;
    list_as_awake(islands, id);
    Island *island = island_in_play(islands, id);
    island->quiet_time = island->tremble_time = 0;
    island->short_steps = 1;
    islands->awake_bodies += island->bodies;
    for (uint32_t body = island->first_body; body != NONE; body = bodies->nodes[body].next) {
        *write_marks(bodies, body) |= graph->stepping ? MARK_AWAKE | MARK_ROUSED : MARK_AWAKE;
        body_note(bodies, body);
        body_activate_pairs(&graph->pairs, bodies, body);
    }
}

// Its pairs stay active for one more step, in which the narrowphase finds that nothing in them is awake.
void island_sleep(Graph *graph, Bodies *bodies, uint32_t id)
{
    Islands *islands = &graph->islands;
    if (!island_is_awake(&islands->slots.items[id]))
        return;
    Island *island = write_island(islands, id);
    island_mark_members(graph, bodies, id);
    unlist(islands, island);
    islands->awake_bodies -= island->bodies;
    for (uint32_t body = island->first_body; body != NONE; body = bodies->nodes[body].next) {
        BodyMotion *motion = write_motion(bodies, body);
        motion->velocity = motion->spin = motion->move = motion->turn = vec_splat(0);
        motion->swing = 0;
        *write_marks(bodies, body) &= (uint8_t)~MARK_AWAKE;
        body_note(bodies, body);
    }
}

void island_mark_members(Graph *graph, Bodies *bodies, uint32_t id)
{
    if (!pages_are_kept(&bodies->pages))
        return;
    for (uint32_t body = graph->islands.slots.items[id].first_body; body != NONE; body = bodies->nodes[body].next) {
        mark_body(bodies, body);
        for (uint32_t joint = bodies->nodes[body].first_constraint[FAMILY_JOINT]; joint != NONE;
             joint = joint_constraint(graph, joint)->next_owned)
            pages_mark(&graph->joints.pages, joint);
    }
}
