#include "physics/graph/forced_sleep.h"

#include "physics/graph/constraints.h"
#include "physics/graph/islands.h"
#include "physics/graph/pairs.h"

void body_put_to_sleep(Space *space, uint32_t body)
{
    const BodyNode *nodes = space->bodies.nodes;
    const Island *island = island_of(space, body);
    if (!island_is_awake(island))
        return;
    // Sleep forgets the last move, which may have been a long one that clearances and sensors have yet to see.
    for (uint32_t member = island->first_body; member != NONE; member = nodes[member].next)
        for (uint32_t entry = nodes[member].first_pair; entry != NONE; entry = next_pair_entry(space, entry))
            if (!space->pairs.items[entry / 2].link_count)
                space->pairs.items[entry / 2].flags |= PAIR_STALE;
    island_sleep(space, nodes[body].island);
}

static bool is_carried(const Space *space, uint32_t body)
{
    for (int family = 0; family < LINK_FAMILIES; family++) {
        const Link *links = space->links[family].slots.items;
        for (uint32_t id = space->bodies.nodes[body].first_link[family]; id != NONE; id = links[id].next_owned)
            if (link_is_driven(space, &links[id]))
                return true;
    }
    return false;
}

void wake_carried_sleepers(Space *space)
{
    for (uint32_t i = 0; space->kinematic_bodies && i < space->noted.count; i++) {
        const uint32_t body = space->noted.items[i];
        if (!(space->bodies.marks[body] & MARK_AWAKE) && is_carried(space, body))
            body_wake(space, body);
    }
}
