// Takes two geometries of any kinds apart into the pairs of convex pieces that may be near each other.
#pragma once

#include "physics/collision/collide.h"
#include "physics/collision/contact/convex.h"
#include "physics/shapes/triangles.h"

// A geometry that is no compound, or one part of a compound.
typedef struct Member {
    const Geometry *geometry;
    Transform pose;
    Mat3 axes;
    uint32_t part; // NONE outside a compound
} Member;

ALWAYS_INLINE Member member_of(const Geometry *geometry, Transform pose, uint32_t part)
{
    return (Member){geometry, pose, quat_to_matrix(pose.rotation), part};
}

typedef struct Piece {
    Convex convex;
    const Member *member;
    const Triangle *triangle; // in the member's axes; null unless the piece is one
} Piece;

ALWAYS_INLINE Feature piece_feature(const Piece *piece)
{
    return (Feature){piece->member->part, piece->triangle ? piece->triangle->index : NONE};
}

typedef enum PartChoice { SOLID_PARTS, SENSOR_PARTS, ALL_PARTS } PartChoice;

// Returns false to end the search.
typedef bool PieceVisitor(void *context, const Piece *a, const Piece *b);

typedef enum MemberVerdict { MEMBERS_GO_ON, MEMBERS_DONE, MEMBERS_END_SEARCH } MemberVerdict;

// MEMBERS_DONE passes over their pieces.
typedef MemberVerdict MemberVisitor(void *context, const Member *a, const Member *b);

typedef struct PieceSearch {
    const Collider *a, *b;
    PartChoice parts_of_a; // B's are always the solid ones
    float margin;          // m
    float *clearance;      // lowered to a distance that the pairs which are not visited keep
    PieceVisitor *visit;
    void *context;
    MemberVisitor *visit_members; // optional; comes before their pieces
} PieceSearch;

// Visits at least the pairs within `margin` that the parts' filters allow, in a fixed order. False if it was ended.
bool piece_pairs_visit(const PieceSearch *search);

// The same for one member of each geometry.
bool member_pieces_visit(const PieceSearch *search, const Member *a, const Member *b);
