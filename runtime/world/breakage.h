// What the runtime keeps beside the store of structures: the events of their breaking, and scratch.
#pragma once

#include "physics/structures/worklists.h"

#include <cairn/structure.h>

typedef struct BreakEvents {
    ARRAY(cairn_bond_event) bonds;
    ARRAY(cairn_piece_event) pieces;
    IndexArray chunks;
} BreakEvents;

// Damage to one bond, with what it takes to undo it.
typedef struct Wound {
    uint32_t structure, bond;
    float damage, old_health;
} Wound;

// Tasks that one worker solves in turn, in one stretch of the scratch.
typedef struct StressBatch {
    uint32_t first_task, end_task;
    size_t offset, bytes;
} StressBatch;

typedef struct Breakage {
    BreakEvents pending, published; // since the last step ended, and as it left them

    bool is_due; // this step has made ready to look at the pieces' loads
    Fragments fragments;
    ARRAY(Wound) wounds;
    Approaches approaches;
    StressTasks tasks;
    ARRAY(StressBatch) batches;
    char *scratch; // for the stress solves; it holds that of any one piece
    size_t scratch_bytes;
} Breakage;

void breakage_release(Breakage *breakage, Heap *heap);
