// The edges of the graph, and their colours. No two constraints of one colour share a dynamic body, so a colour can be
// solved in any order, on any number of lanes or threads, with the same result.
#pragma once

#include "physics/base/bit_set.h"
#include "physics/bodies/bodies.h"

typedef struct Graph Graph;

#define COLORS 32
#define OVERFLOW_COLOR (COLORS - 1) // constraints that found no colour free; those in no fan are solved one by one

// Bits of a contact's state.
enum {
    CONTACT_STALE = 1,        // its manifold has drifted too far to be recycled
    CONTACT_MUTED = 2,        // left out of this step: vetoed, or on a seam
    CONTACT_BLANK = 4,        // its manifold has not been filled yet
    CONTACT_LANDING = 8,      // its face comes down flat and hard
    CONTACT_LANDED = 16,      // it did so in the last step
    CONTACT_RUN_THROUGH = 32, // it touches, but bears nothing: see pinning.h
    CONTACT_UNSOLVED = CONTACT_MUTED | CONTACT_RUN_THROUGH
};

// b is dynamic, and owns it; b is NONE while it is not in the graph.
typedef struct Constraint {
    uint32_t a, b;         // a is NONE for a joint to the world
    uint32_t next_owned;   // in b's list
    uint32_t next_in_pair; // of a contact
    uint8_t color;
    uint8_t kernel; // which solves it: see physics/constraint_table.h
    uint8_t a_type; // a BodyType
    uint8_t state;
} Constraint;

// Those of one family. They take the lowest free slot, which keeps those in use close together.
typedef struct Constraints {
    ARRAY(const Constraint) slots;
    BitSet free;
    uint32_t live;
    Pages pages;
} Constraints;

static inline Constraint *write_constraint(Constraints *constraints, uint32_t id)
{
    ASSERT(id < constraints->slots.count);
    pages_mark(&constraints->pages, id);
    return (Constraint *)&constraints->slots.items[id];
}

// Room for this many in all.
bool constraints_reserve(Constraints *constraints, Heap *heap, size_t count);
void constraints_release(Constraints *constraints, Heap *heap);

// There must be room.
uint32_t constraints_take_slot(Constraints *constraints);
void constraints_free_slot(Constraints *constraints, uint32_t id);

// Colours the constraint, and joins the islands of its bodies. b is dynamic; a may be NONE, for the world.
Constraint *constraint_attach(Graph *graph, Bodies *bodies, ConstraintFamily family, uint32_t id, uint32_t a,
                              uint32_t b);

// The lowest colour that neither of its bodies has.
static inline uint32_t free_color(const Bodies *bodies, const Constraint *constraint)
{
    const uint32_t of_a = constraint->a_type == BODY_DYNAMIC ? bodies->nodes[constraint->a].colors : 0;
    return lowest_bit(~(bodies->nodes[constraint->b].colors | of_a));
}

// Gives it free_color(), which must be lower than its own.
void constraint_lower_color(Constraints *constraints, Bodies *bodies, uint32_t id);

// Wakes what the constraint held.
void constraint_detach(Graph *graph, Bodies *bodies, ConstraintFamily family, uint32_t id);

// Whether it is to a kinematic body that is moving.
static inline bool constraint_is_driven(const Bodies *bodies, const Constraint *constraint)
{
    return constraint->a_type == BODY_KINEMATIC && !body_is_still(bodies, constraint->a);
}
