// Two small compounds seldom have more than two pairs of boxes that are near, which would leave most lanes of the box
// kernel empty. So the parts of several tests are listed first, and their boxes are tested together. The patches are
// those that collide() gives.
#pragma once

#include "physics/collision/part_pairs.h"

#define MOST_LISTED_TESTS 32
#define MOST_LISTED_PARTS 40

// What was found ahead for one test.
typedef struct PartList {
    const PartPair *pairs; // null if nothing was
    uint32_t count;
    float others;          // m that all other pairs keep
    const PairTest *boxes; // the results of those that are two boxes, in order
    const Patch *box_patches;
} PartList;

typedef struct PartLists {
    PartList of_test[MOST_LISTED_TESTS];
    uint32_t count, box_count;
    PartPair pairs[MOST_LISTED_PARTS];
    PairTest boxes[MOST_LISTED_PARTS];
    Patch box_patches[MOST_LISTED_PARTS];
} PartLists;

// Makes the lists of the first few tests, of any kinds, and returns how many those are: at least one.
uint32_t list_part_pairs(const CollideKernels *kernels, const PairTest *tests, uint32_t count, PartLists *lists);

// As collide().
uint32_t collide_listed(PairTest *test, const PartList *list, Patch patches[MAX_PATCHES]);
