// A saved world that leaves the level out names the level's shapes by their content hashes. The draft that it is read
// into borrows them from the world that it is to replace.
#pragma once

#include "runtime/world/world.h"

// How a shape is saved. The last two stand in the file in place of its kind, before its hash.
#define SHAPE_HELD 0U
#define SHAPE_OF_LEVEL 0xFFFFFFFEU // only the level has it, so the world that loads the file may lack it
#define SHAPE_NEEDED 0xFFFFFFFFU   // the level has it, and so does something in the file

// Gives each slot its role. `roles` is zeros, with room for twice the slots.
void find_shape_roles(const cairn_world *world, uint32_t *roles);

// Zeros, but for the two worlds.
typedef struct ShapeLoan {
    const cairn_world *lender;
    cairn_world *borrower;
    IndexArray places; // a hash table: the first of the lender's slots with each content hash, plus one
    IndexArray copies; // for each of those, the borrower's slot plus one
} ShapeLoan;

// These two may be called any number of times. Those that return a bool or a slot fail only for want of memory.
bool shape_loan_open(ShapeLoan *loan);
void shape_loan_close(ShapeLoan *loan);

// The lender's slot, or NONE.
uint32_t shape_loan_find(const ShapeLoan *loan, uint64_t hash);

// Whether the borrower has all that the lender's shape is made of. shape_loan_copy() then puts it in the borrower's
// first free slot.
bool shape_loan_has_children(const ShapeLoan *loan, uint32_t shape);
uint32_t shape_loan_copy(ShapeLoan *loan, uint32_t shape);

// The borrower's slot for the lender's. If there is none yet it gets one, which goes with its last use.
uint32_t shape_loan_borrow(ShapeLoan *loan, uint32_t shape);

// Destroys the borrowed shapes that were there only for the other world's level.
void shape_loan_drop_unused(ShapeLoan *loan);
