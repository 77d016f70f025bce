// One heavy pair, tested by several workers. Each takes a slice: a share of the pairs of parts, whose touches it only
// writes down. They are then merged in the order in which collide() meets them, so the result has the same bits as its.
#pragma once

#include "physics/collision/collide.h"

#define MOST_SLICES 8

// A turn is one pair of parts, or several that are tested in lanes. The slice takes those whose number leaves `index`
// when divided by `of`.
typedef struct Slice {
    _Alignas(64) char *room; // for its touches, aligned as the heap's blocks are
    size_t room_bytes;
    uint32_t index, of;

    size_t used_bytes; // more than the room, if some touches found none
    uint32_t turns;    // so far, of all slices
    uint32_t pieces_tested, triangles_tested;
    float clearance; // m
    bool has_triangle_pairs;
} Slice;

// At least one of the geometries has parts. The first four fields of the slice are set.
void collide_slice(PairTest *test, Slice *slice);

// As collide(), from all the slices of the same test. If one of them lacked room, it does their work again.
uint32_t collide_from_slices(PairTest *test, const Slice *slices, Patch patches[MAX_PATCHES]);
