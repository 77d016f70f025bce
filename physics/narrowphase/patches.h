// Turns a pair's patches into its manifolds.
#pragma once

#include "physics/narrowphase/narrowphase.h"

// A bit for each of the pair's contacts, in list order, that one of the patches continues.
uint32_t pair_match_contacts(const Narrowphase *narrowphase, const Pair *pair, const Patch *patches, uint32_t count);

// The pair has as many contacts as there are patches.
void pair_set_patches(const Narrowphase *narrowphase, const Pair *pair, const Patch *patches);

// Fills the contact that pair_add_contact() has just made, and leaves the others alone.
void pair_set_new_contact(const Narrowphase *narrowphase, const Pair *pair, const Patch *patch);

// What the materials at the patch make together, before any edit.
Surface look_up_surface(const Bodies *bodies, const Pair *pair, const Patch *patch);
