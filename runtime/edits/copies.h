// The private copies of edited geometries: how each follows from its shape and its records, and how a body comes to
// have one. Memory has been promised for all that is taken here.
#pragma once

#include "physics/shapes/compound.h"
#include "runtime/world/world.h"

// The geometry of the body's shape, without its edits.
static inline const Geometry *base_geometry(const cairn_world *world, uint32_t body)
{
    return world->shapes.slots.items[world->simulation.bodies.infos[body].shape].geometry;
}

static inline uint32_t patches_per_row(const HeightField *field)
{
    return divide_up(field->count_x, PATCH_SIDE);
}

// The body's, or else the one that its first edit would start from.
EditHead head_of_body(const cairn_world *world, uint32_t body);

Outline outline_of(const Geometry *geometry);

static inline bool outlines_match(Outline a, Outline b)
{
    return a.count_x == b.count_x && a.count_z == b.count_z && a.material_count == b.material_count &&
           a.part_count == b.part_count;
}

size_t copy_bytes(const Geometry *base, const EditHead *head);

// The rest take the slot of a head.
PartState part_state(const cairn_world *world, uint32_t head, uint32_t id);
Part placed_part(const cairn_world *world, const Edit *edit);

// Brings what a key stands for up to date in a copy: the head's own, or a mirror of it. Keys may come in any order.
void copy_refresh(const cairn_world *world, uint32_t head, Geometry *copy, uint32_t key);

// Notes that the head's own copy was written there.
void copy_written(Edits *edits, uint32_t head, uint32_t key);

void copy_build(cairn_world *world, uint32_t head);
void copy_discard(Edits *edits, uint32_t head);

// Promises what body_open_copy() will take, and so many records besides.
bool body_promise_copy(cairn_world *world, uint32_t body, const EditHead *wanted, size_t records);

// Gives the body a copy with this layout, unless it has one. Returns the slot of its head.
uint32_t body_open_copy(cairn_world *world, uint32_t body, const EditHead *wanted);

// Sets the shape of which a record holds a use.
void edit_hold_shape(cairn_world *world, Edit *edit, uint32_t shape);

// Frees the body's records and its copy, if it has any. The body must have let go of the copy.
void body_drop_edits(cairn_world *world, uint32_t body);

// The same for the list that starts at a head, which may be waiting or NONE.
void edits_drop_list(cairn_world *world, uint32_t head);

// Points a body whose records have come from elsewhere at its copy, if it has one.
void body_attach_edits(cairn_world *world, uint32_t body);

static inline bool heads_share_layout(const EditHead *a, const EditHead *b)
{
    return a->is_piece == b->is_piece && a->owns_parts == b->owns_parts && a->room == b->room &&
           a->signature[0] == b->signature[0] && a->signature[1] == b->signature[1];
}
