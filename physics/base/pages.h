// Which records have changed, so that a checkpoint need not copy what sleeps. Records are grouped into pages, and each
// page has a stamp that names its contents; writing to a record clears the stamp of its page.
//
// The step's own work needs no such care, because everything in play counts as changed: awake islands with their bodies
// and joints, active pairs with their contacts, and bodies that are noted or have a target. So a record must be touched
// only when it leaves play, or is changed while out of it. Pair nodes are never in play, nor are the traits of a body
// that is merely awake. A world that keeps no stamps pays one comparison.
#pragma once

#include "physics/simulation/simulation.h"

// Jobs may clear one stamp at once, and a relaxed store is a plain one that says so.
static inline void touch(Space *space, PageKind kind, uint32_t record)
{
    if (record / PAGE_RECORDS < space->stamps[kind].count)
        __atomic_store_n(&space->stamps[kind].items[record / PAGE_RECORDS], 0, __ATOMIC_RELAXED);
}

static inline void touch_link(Space *space, LinkFamily family, uint32_t link)
{
    touch(space, family == LINK_CONTACT ? PAGES_CONTACTS : PAGES_JOINTS, link);
}

// With its contacts.
static inline void touch_pair(Space *space, uint32_t pair)
{
    touch(space, PAGES_PAIRS, pair);
    if (space->stamps[PAGES_CONTACTS].count)
        for (uint32_t id = space->pairs.items[pair].first_link; id != NONE; id = contact_link(space, id)->next_in_pair)
            touch(space, PAGES_CONTACTS, id);
}

// Traits are never touched without their body, so a restore need look only among the bodies that differ.
static inline void touch_traits(Space *space, uint32_t body)
{
    touch(space, PAGES_BODIES, body);
    touch(space, PAGES_TRAITS, body);
}

// What a step changes of an awake body: it, its island and the joints that it owns.
static inline void touch_moving_body(Space *space, uint32_t body)
{
    if (!space->stamps[PAGES_BODIES].count)
        return;
    const BodyNode *node = &space->bodies.nodes[body];
    touch(space, PAGES_BODIES, body);
    touch(space, PAGES_ISLANDS, node->island);
    for (uint32_t id = node->first_link[LINK_JOINT]; id != NONE;
         id = space->links[LINK_JOINT].slots.items[id].next_owned)
        touch(space, PAGES_JOINTS, id);
}

static inline void touch_body(Space *space, uint32_t body)
{
    touch_moving_body(space, body);
    touch(space, PAGES_TRAITS, body);
}
