// What one pair of pieces has to say about a contact between geometries that have many.
#pragma once

#include "physics/collision/contact/axis.h"
#include "physics/collision/contact/pieces.h"

typedef enum TouchKind {
    TOUCH_NONE,
    TOUCH_TRUE,   // along the best axis of the two pieces
    TOUCH_INNER,  // the best axis belongs to an inner edge, so a triangle's own normal stands in for it
    TOUCH_SUNK,   // the same, where the depth along that normal was out of all proportion and has been cut short
    TOUCH_PASSING // the same, for pieces that are known to be apart: any depth along that normal is not real
} TouchKind;

// Each sets `axis` unless it returns TOUCH_NONE, and lowers `clearance` to what it knows of the pieces' distance.

// `piece` is a triangle.
TouchKind triangle_touch(const Piece *piece, const Convex *convex, float margin, Axis *axis, float *clearance);

// A belongs to the larger surface.
TouchKind triangle_pair_touch(const Piece *a, const Piece *b, float margin, Axis *axis, float *clearance);

// Whether a unit direction is the normal of a flat face of the piece. `face` is as Axis.face_a.
bool is_along_face(const Convex *convex, uint32_t face, Vec3 direction);

// Whether the surface around a triangle, and not only the triangle itself, can be touched from a unit direction.
bool surface_faces(const Piece *piece, Vec3 direction);
