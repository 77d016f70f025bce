// A compound whose parts come and go, at a cost that grows only with the depth of its tree.
//
// The tree is a radix tree over the Morton codes of the parts' centres (Karras, 2012), two bits to a node. Its shape
// follows from the set of parts alone, whatever order they came in. So the order of a walk, and with it every contact,
// is the same after a rollback or a load, and the tree is no part of the state.
#pragma once

#include "physics/shapes/compound.h"

typedef struct CompoundCopy {
    Compound compound;
    BlockOffset branches_at; // one for each node
    uint32_t node_count, first_free;
} CompoundCopy;

// For up to `room` parts in the tree. A copy that has its own parts has that many ids, and any other borrows the
// base's.
size_t compound_copy_bytes(uint32_t room, bool owns_parts);

// The copy has the base's parts, but none of them is in its tree yet.
CompoundCopy *compound_copy_begin(void *block, const Compound *base, uint32_t room, bool owns_parts);

// Inserts the first so many ids into an empty tree.
void compound_copy_fill(CompoundCopy *copy, uint32_t count);

bool compound_copy_holds(const CompoundCopy *copy, uint32_t id);
void compound_copy_insert(CompoundCopy *copy, uint32_t id); // one that it does not hold
void compound_copy_remove(CompoundCopy *copy, uint32_t id); // any

// For a copy that has its own parts, and an id that is not in its tree.
void compound_copy_set_part(CompoundCopy *copy, uint32_t id, const Part *part);
