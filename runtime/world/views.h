// Copies of what queries read, for threads that ask while the world goes on. A view is written only while it is not the
// latest and no reader holds it, and none is freed before its world. So a reader needs only to count itself in, and to
// see that the view is still the latest.
#pragma once

#include "physics/bodies/bodies.h"
#include "physics/collision/broadphase.h"
#include "runtime/world/asset.h"

#include <cairn/query.h>

typedef struct SeenBody {
    BodyPose pose;
    BodyInfo info;
    float radius;
    uint32_t flags;
} SeenBody;

typedef struct SeenShape {
    cairn_asset *asset; // it holds a reference; null unless the slot was live
    uint32_t generation;
} SeenShape;

// A view's own copy of an edited geometry.
typedef struct Mirror {
    Geometry *copy; // may be null
    uint64_t clock; // of the edits, when it was last brought up to date
} Mirror;

struct cairn_view {
    uint32_t readers;                          // atomic
    char apart[CACHE_LINE - sizeof(uint32_t)]; // from what they read
    const cairn_world *world;                  // for its messages and its log of queries, and nothing else
    uint32_t tag;
    uint64_t steps;
    Broadphase *trees;
    ARRAY(SeenBody) bodies; // only those in the trees mean anything
    ARRAY(SeenShape) shapes;

    // The rest is the writer's: what the copies are of.
    KeyArray stamps;       // of the world's pages
    ARRAY(Mirror) mirrors; // by the slot of the body's head among the edits
    uint64_t shape_clock;
    uint32_t live_shapes;
    uint64_t loads, published; // by the counts in Views
    cairn_view *next;
};

typedef struct Views {
    void *latest; // atomic; a cairn_view, or null
    cairn_view *first;
    uint64_t loads;     // of saved worlds, each of which brings new trees and shapes
    uint64_t published; // so far
} Views;

void mirror_release(Mirror *mirror, Heap *heap);

// Its mirrors too.
void view_release_shapes(cairn_view *view, Heap *heap);
void views_release(Views *views, Heap *heap);
