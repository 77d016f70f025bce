// Turns a pair's patches into its manifolds.
#pragma once

#include "physics/narrowphase/narrowphase.h"
#include "physics/shapes/compound.h"
#include "physics/tuning.h"

// A bit for each of the pair's contacts, in list order, that one of the patches continues.
uint32_t pair_match_contacts(const Narrowphase *narrowphase, const Pair *pair, const Patch *patches, uint32_t count);

// The pair has as many contacts as there are patches.
void pair_set_patches(const Narrowphase *narrowphase, const Pair *pair, const Patch *patches);

// Fills the contact that pair_add_contact() has just made, and leaves the others alone.
void pair_set_new_contact(const Narrowphase *narrowphase, const Pair *pair, const Patch *patch);

// A compound is judged by its parts, so that a tree is not given a margin of a hand's breadth.
static inline float contact_size_of(const BodyPose *pose)
{
    if (!geometry_has_parts(pose->geometry))
        return pose->size;
    return clamp_float(PART_SIZES * as_compound(pose->geometry)->part_size, LEAST_PART_SHARE * pose->size, pose->size);
}

// m: what the pair's margin, and the drift of its manifolds, scale with.
static inline float pair_contact_size(const Bodies *bodies, const Pair *pair)
{
    if (pair->test_class != PAIR_GENERAL)
        return pair_size(bodies, pair);
    return min_float(contact_size_of(&bodies->poses[pair->a]), contact_size_of(&bodies->poses[pair->b]));
}

// The same for any number. Contacts that are left over are muted; of patches that are, the farthest go.
void pair_reuse_contacts(const Narrowphase *narrowphase, const Pair *pair, Patch *patches, uint32_t count);

// What the materials at the patch make together, before any edit.
Surface look_up_surface(const Bodies *bodies, const Pair *pair, const Patch *patch);
