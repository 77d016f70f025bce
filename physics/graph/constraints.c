#include "physics/graph/graph.h"

static const Constraint detached = {.a = NONE, .b = NONE, .next_owned = NONE, .next_in_pair = NONE};

bool constraints_reserve(Constraints *constraints, Heap *heap, size_t count)
{
    return ARRAY_RESERVE(heap, constraints->slots, count) &&
           bit_set_reserve(&constraints->free, heap, constraints->slots.capacity);
}

void constraints_release(Constraints *constraints, Heap *heap)
{
    ARRAY_RELEASE(heap, constraints->slots);
    bit_set_release(&constraints->free, heap);
    ARRAY_RELEASE(heap, constraints->pages.stamps);
}

uint32_t constraints_take_slot(Constraints *constraints)
{
    ASSERT(constraints->live < constraints->slots.capacity);
    const bool full = constraints->live == constraints->slots.count;
    const uint32_t id = full ? constraints->slots.count++ : bit_set_next(&constraints->free, 0);
    if (full)
        bit_set_extend(&constraints->free, constraints->slots.count);
    else
        bit_set_remove(&constraints->free, id);
    constraints->live++;
    *write_constraint(constraints, id) = detached;
    return id;
}

void constraints_free_slot(Constraints *constraints, uint32_t id)
{
    ASSERT(constraints->slots.items[id].b == NONE && !bit_set_has(&constraints->free, id));
    *write_constraint(constraints, id) = detached;
    bit_set_add(&constraints->free, id);
    constraints->live--;
}

ALWAYS_INLINE void toggle_color(Bodies *bodies, BodyNode *owner, const Constraint *constraint)
{
    if (constraint->color == OVERFLOW_COLOR)
        return;
    owner->colors ^= 1U << constraint->color;
    if (constraint->a_type == BODY_DYNAMIC)
        write_node(bodies, constraint->a)->colors ^= 1U << constraint->color;
}

Constraint *constraint_attach(Graph *graph, Bodies *bodies, ConstraintFamily family, uint32_t id, uint32_t a,
                              uint32_t b)
{
    Constraint *constraint = write_constraint(&graph->constraints[family], id);
    BodyNode *owner = write_node(bodies, b);
    ASSERT(constraint->b == NONE && a != b && owner->type == BODY_DYNAMIC && owner->island != NONE);
    constraint->a = a;
    constraint->b = b;
    constraint->a_type = (uint8_t)(a == NONE ? BODY_STATIC : bodies->nodes[a].type);
    constraint->color = (uint8_t)free_color(bodies, constraint);
    toggle_color(bodies, owner, constraint);

    constraint->next_owned = owner->first_constraint[family];
    owner->first_constraint[family] = id;
    if (constraint->a_type == BODY_DYNAMIC)
        islands_merge(graph, bodies, a, b);
    write_island(&graph->islands, owner->island)->constraints[family]++;
    return constraint;
}

void constraint_lower_color(Constraints *constraints, Bodies *bodies, uint32_t id)
{
    Constraint *constraint = write_constraint(constraints, id);
    BodyNode *owner = write_node(bodies, constraint->b);
    ASSERT(free_color(bodies, constraint) < constraint->color);
    toggle_color(bodies, owner, constraint);
    constraint->color = (uint8_t)free_color(bodies, constraint);
    toggle_color(bodies, owner, constraint);
}

static void leave_owner(Constraints *constraints, uint32_t *first, uint32_t id)
{
    const Constraint *slots = constraints->slots.items;
    uint32_t previous = NONE;
    for (uint32_t at = *first; at != id; at = slots[at].next_owned)
        previous = at;
    *(previous == NONE ? first : &write_constraint(constraints, previous)->next_owned) = slots[id].next_owned;
}

void constraint_detach(Graph *graph, Bodies *bodies, ConstraintFamily family, uint32_t id)
{
    Constraint *constraint = write_constraint(&graph->constraints[family], id);
    BodyNode *owner = write_node(bodies, constraint->b);
    ASSERT(constraint->color == OVERFLOW_COLOR || owner->colors >> constraint->color & 1);
    toggle_color(bodies, owner, constraint);
    leave_owner(&graph->constraints[family], &owner->first_constraint[family], id);

    Island *island = write_island(&graph->islands, owner->island);
    ASSERT(island->constraints[family] > 0);
    island->constraints[family]--;
    if (constraint->a_type == BODY_DYNAMIC)
        island_may_have_split(island);
    else if (constraint->a != NONE && body_flags(bodies, constraint->a) & BODY_BEARS)
        body_note(bodies, constraint->a);
    if (!island_is_awake(island))
        island_wake(graph, bodies, owner->island);
    constraint->a = constraint->b = constraint->next_owned = NONE;
}
