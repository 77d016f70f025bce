// Finds the bodies whose fat boxes have come to overlap, and answers spatial queries. It is only a cache: what it
// reports depends on the boxes alone, never on the shape of its trees or on the order of calls.
#pragma once

#include "physics/base/bounds.h"
#include "physics/base/heap.h"

typedef struct Broadphase Broadphase;

typedef enum ProxyLayer { LAYER_STATIC = 1, LAYER_KINEMATIC = 2, LAYER_DYNAMIC = 4, LAYER_ALL = 7 } ProxyLayer;

Broadphase *broadphase_create(Heap *heap);
void broadphase_destroy(Broadphase *broadphase, Heap *heap);

// Room for proxy ids below `count`. Nothing else here allocates, but the two calls that take a heap.
bool broadphase_reserve(Broadphase *broadphase, Heap *heap, uint32_t count);

// Room for `count` proxies in all, with ids below `end`. Those that broadphase_reserve() has not covered may be named
// only while they are present.
bool broadphase_reserve_sparse(Broadphase *broadphase, Heap *heap, uint32_t count, uint32_t end);

// Writes to the room that so many static proxies will take, so that the system maps it now.
void broadphase_touch_room(Broadphase *broadphase, uint32_t count);

// Chooses between the trees and sweep-and-prune for finding pairs.
bool broadphase_use_sweep(Broadphase *broadphase, Heap *heap, bool sweep);

// Queries see the effect of these at once. A proxy that was just added overlapped nothing before.
void broadphase_add(Broadphase *broadphase, uint32_t id, Bounds box, ProxyLayer layer);
void broadphase_remove(Broadphase *broadphase, uint32_t id);

// Whether so many static proxies have been added since the last upkeep that it would be quicker for all others to look
// for them. One that is added quietly does not count as moved, so a search need not report what it overlaps.
bool broadphase_is_flooded(const Broadphase *broadphase);
void broadphase_add_quietly(Broadphase *broadphase, uint32_t id, Bounds box);

// Whether a proxy counts as added since moves were last forgotten.
bool broadphase_is_new(const Broadphase *broadphase, uint32_t id);

// A tree of static boxes that is laid out apart from any broadphase, on any thread. Its ids count from 0.
typedef struct PrebuiltTree PrebuiltTree;

// Null for want of memory. Empty boxes are left out.
PrebuiltTree *prebuilt_tree_create(Heap *heap, const Bounds *boxes, uint32_t count);
void prebuilt_tree_destroy(PrebuiltTree *tree, Heap *heap);

// Adds a copy of the tree's proxies, with `first_id` added to their ids. They come quietly.
void broadphase_add_prebuilt(Broadphase *broadphase, const PrebuiltTree *tree, uint32_t first_id);

// Removes the proxies of so many ids in a row, all of which are present. Whole subtrees go at once.
void broadphase_remove_run(Broadphase *broadphase, uint32_t first_id, uint32_t count);

// Brings a copy up to date that is good only for queries and casts, by copying the nodes that have changed. The copy
// must be empty, or have been made from this broadphase. False for want of memory.
bool broadphase_mirror(Broadphase *copy, const Broadphase *broadphase, Heap *heap);

// Moving takes two calls. The first may be made for different ids at once, and leaves queries undefined until the
// second, which is serial and cheap, has been told of every such id.
void broadphase_set_box(Broadphase *broadphase, uint32_t id, Bounds box);
void broadphase_commit_boxes(Broadphase *broadphase, const uint32_t *ids, uint32_t count);

// Fetches what broadphase_set_box() will touch. Called for several ids in a row, it lets their cache misses overlap.
void broadphase_prefetch_box(const Broadphase *broadphase, uint32_t id);

// Upkeep before a search: plan, then run tasks 0 to the returned count in any order or at once, then finish.
uint32_t broadphase_plan_upkeep(Broadphase *broadphase);
void broadphase_run_upkeep(Broadphase *broadphase, uint32_t task);
void broadphase_finish_upkeep(Broadphase *broadphase);

// Takes pairs in bunches, each as (lower id << 32 | higher id).
typedef void PairSink(void *context, uint64_t *pairs, uint32_t count);

// The search: every pair that overlaps now and did not at the last broadphase_forget_moves(), once, unless both are
// static. Ranges of the items below broadphase_search_size() may be searched at once, and searched again.
uint32_t broadphase_search_size(const Broadphase *broadphase);
void broadphase_search(const Broadphase *broadphase, uint32_t begin, uint32_t end, PairSink *sink, void *context);
void broadphase_forget_moves(Broadphase *broadphase);

// Visits the proxies that have moved since then, with the box that each had; BOUNDS_EMPTY for one that was added.
typedef void MoveVisitor(void *context, uint32_t id, Bounds before);
void broadphase_visit_moves(const Broadphase *broadphase, MoveVisitor *visit, void *context);

// Visits the proxies of `layers` that overlap `box`, in no fixed order, until the visitor returns false.
typedef bool ProxyVisitor(void *context, uint32_t id);
void broadphase_query(const Broadphase *broadphase, Bounds box, uint32_t layers, ProxyVisitor *visit, void *context);

// A box, or a point if `half` is zero, that moves from `origin` to `origin + reach * direction`. With no direction it
// spreads instead, to everything within `reach`.
typedef struct ProxyCast {
    Position origin;
    Vec3 direction, half;
    float reach;
} ProxyCast;

// Visits at least the proxies of `layers` that the cast touches, roughly nearest first. The visitor returns the reach
// that is still of interest; a negative one ends the cast.
typedef float CastVisitor(void *context, uint32_t id);
void broadphase_cast(const Broadphase *broadphase, const ProxyCast *cast, uint32_t layers, CastVisitor *visit,
                     void *context);
