// Fetches the bodies and triangles around a character, once for all the places that a move tries.
#pragma once

#include "runtime/gameplay/character/walker.h"

// Fills the walker's cache with what lies in a box of its frame.
void surroundings_gather(Walker *walker, Bounds box);

typedef struct PieceVisitors {
    void (*body)(void *context, const NearbyBody *body); // for all but meshes and height fields
    void (*face)(void *context, const NearbyBody *owner, const NearbyFace *face);
    void *context;
} PieceVisitors;

// Visits at least what lies in the box, in no fixed order, without the cache.
void surroundings_fetch(const Walker *walker, Bounds box, const PieceVisitors *visitors);

NearbyBody nearby_body(const Walker *walker, uint32_t body);

// Visits the bodies of `layers` whose fat boxes overlap the box, in no fixed order.
void visit_bodies_near(const Walker *walker, Bounds box, uint32_t layers, ProxyVisitor *visit, void *context);
