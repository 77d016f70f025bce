// Contacts between geometries of which at least one has many pieces.
#pragma once

#include "physics/collision/contact/touches.h"
#include "physics/collision/part_lists.h"

// `list` may be null.
uint32_t gather_patches(PairTest *test, const PartList *list, Patch patches[MAX_PATCHES]);
void gather_slice(PairTest *test, Slice *slice);

// Tests two pieces by themselves, and adds their touch if they have one.
void gather_pieces(Touches *touches, const Piece *a, const Piece *b, float margin);
