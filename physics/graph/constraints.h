// Links and their colours. No two links of one colour share a dynamic body, so a colour can be solved in any order, on
// any number of lanes or threads, with the same result. A link keeps its colour for life.
#pragma once

#include "physics/simulation/simulation.h"

// A slot of the pool, which must have room.
uint32_t link_take_slot(LinkPool *pool);
void link_free_slot(LinkPool *pool, uint32_t link);

// Colours the link, and joins the islands of its bodies. b is dynamic; a may be NONE, for the world.
void link_attach(Space *space, LinkFamily family, uint32_t link_id, uint32_t a, uint32_t b, LinkKind kind);

// Wakes what the link held.
void link_detach(Space *space, LinkFamily family, uint32_t link_id);

// Whether it is to a kinematic body that is moving.
static inline bool link_is_driven(const Space *space, const Link *link)
{
    const BodyMotion *motions = space->bodies.motions;
    return link->a_type == BODY_KINEMATIC &&
           !(vec_is_zero(motions[link->a].velocity) && vec_is_zero(motions[link->a].spin));
}
