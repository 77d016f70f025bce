// Islands: they merge at once when a constraint joins them, and wake and sleep as a whole. Splitting is in split.h.
#pragma once

#include "physics/graph/constraints.h"

enum {
    ISLAND_KINEMATIC = 1,
    ISLAND_SATURATED = 2,
    ISLAND_TOO_FAST = 4,   // for the short steps that it may have
    ISLAND_CRUSHED = 8,    // a contact of it may bear far more than its bodies weigh
    ISLAND_TORN = 16,      // a teleport or a jolt may have opened its joints
    ISLAND_HIT = 32,       // a contact of it was made at speed in this step
    ISLAND_PINNED = 64,    // a kinematic body presses it against something immovable
    ISLAND_LOOSE = 128,    // most of its bodies are in trees of joints that are left to the iterations
    ISLAND_LADEN = 256,    // it has had a force since the last step that laden_islands.h watches
    ISLAND_WAS_LADEN = 512 // and before that step
};

// How hard an island's most loaded constraints are pressed, in 1/s^2; see physics/solver/substeps.h.
typedef struct Strain {
    float sag, buckle, stretch;
} Strain;

// Dynamic bodies that constraints hold together, or once did; or one kinematic body.
typedef struct Island {
    uint32_t first_body, last_body; // first_body also chains the free slots
    uint32_t bodies;                // 0 for a free slot
    uint32_t constraints[FAMILIES];
    uint32_t awake_index;   // in Islands.awake, or NONE while it sleeps
    uint32_t unsplit_steps; // since it first gained bodies or lost a constraint; 0 while it has not
    uint32_t flags;
    uint32_t substeps;    // in the whole step
    uint32_t short_steps; // into which the step is cut for it; 1 unless it moves too fast for that
    uint32_t calm_steps;  // in a row for which fewer substeps would have done
    Strain strain;
    float height;  // along gravity, in widths of its smallest body
    float unrest;  // the share of its contacts that had to be tested again after its last step
    float pace;    // 1/s: the most sizes that a body of it moves in a second; HUGE_FLOAT if it is edited or may bounce
    float spin;    // rad/s, of its fastest body that is not a ball
    float deepest; // m of overlap
    float quiet_time;   // s for which it has been slow enough to sleep
    float quiet_speed;  // its speed when that time began, as a share of the sleep speed
    float tremble_time; // s since it was last seen to get anywhere
} Island;

typedef struct Islands {
    ARRAY(const Island) slots;
    uint32_t first_free, live;
    IndexArray awake;
    uint32_t awake_bodies;
    Pages pages;
} Islands;

static inline Island *write_island(Islands *islands, uint32_t id)
{
    ASSERT(id < islands->slots.count);
    pages_mark(&islands->pages, id);
    return (Island *)&islands->slots.items[id];
}

static inline bool island_is_awake(const Island *island)
{
    return island->awake_index != NONE;
}

static inline Island *island_in_play(Islands *islands, uint32_t id)
{
    ASSERT(island_is_awake(&islands->slots.items[id]));
    return (Island *)&islands->slots.items[id];
}

static inline uint32_t island_constraints(const Island *island)
{
    return island->constraints[FAMILY_CONTACT] + island->constraints[FAMILY_JOINT];
}

static inline bool island_is_saturated(const Island *island)
{
    return island->flags & (ISLAND_SATURATED | ISLAND_TOO_FAST);
}

static inline void island_may_have_split(Island *island)
{
    island->unsplit_steps = max_u32(island->unsplit_steps, 1);
}

// Every body may become an island of its own, and that must never fail.
bool islands_reserve(Islands *islands, Heap *heap, size_t bodies);
void islands_release(Islands *islands, Heap *heap);

// An empty island; it must be given a body at once.
uint32_t island_create(Islands *islands, bool awake);
void island_append(Islands *islands, Bodies *bodies, uint32_t id, uint32_t body);

// The body must own no constraints. The island goes with its last body.
void island_remove(Islands *islands, Bodies *bodies, uint32_t body);

// Joins the islands of two dynamic bodies. If either is awake, the whole is.
void islands_merge(Graph *graph, Bodies *bodies, uint32_t body_a, uint32_t body_b);

void island_wake(Graph *graph, Bodies *bodies, uint32_t id);
void island_sleep(Graph *graph, Bodies *bodies, uint32_t id);

// Marks the pages of its bodies, and of the joints that they own.
void island_mark_members(Graph *graph, Bodies *bodies, uint32_t id);
