// The store of breakable structures. Each has a run of chunks and a run of bonds, which name each other by their places
// in those runs, and lie in its own axes. A piece is a body, and the chunks that intact bonds hold together in it.
#pragma once

#include "physics/bodies/bodies.h"

#define MAX_CHUNKS (1U << 24) // in a world
#define MAX_BONDS (1U << 26)

typedef struct Structure {
    uint32_t generation; // odd while live
    uint32_t shape;      // the caller's index of the compound whose parts are the chunks
    uint32_t first_chunk, chunk_count;
    uint32_t first_bond, bond_count;
    float density, impact_time; // as in cairn_structure_def
    uint64_t user_data;
    uint32_t broken_bonds, pieces;
    union {
        const Geometry *geometry;
        uint64_t geometry_room;
    };
} Structure;

typedef struct Chunk {
    uint32_t body;       // NONE once its piece has been destroyed
    uint32_t next;       // in its piece, by index
    uint32_t first_bond; // an entry of its list; see Bond
    float mass;
    Vec3 center;
    Vec3 moments, products;   // of inertia about the centre: xx, yy and zz; yz, zx and xy
    Vec3 shift, turn;         // m and rad that its load moved it in the last solve, from which the next starts
    Vec3 push, push_torque;   // N and N m about the centre, for the next step: see pushes.h
    Vec3 knock, knock_torque; // N s and N m s about the centre: see knocks.h
    float unborne;            // the share of them that this step has left over; 0 between steps
    Vec3 way_out;             // m in world axes, and
    float ejection;           // s for which it may yet pass through the rim of its hole: see ejecta.h
} Chunk;

// Each chunk keeps a list of its bonds, broken ones too. An entry is the bond's index times two, plus one for B.
typedef struct Bond {
    uint32_t chunks[2]; // A and B; B is NONE for an anchor
    uint32_t next[2];
    Vec3 position;
    Vec3 normal, tangent;                       // of unit length; the normal is from A to B
    float width, height;                        // m: of its face, along the tangent and across it
    float tension, compression, shear, modulus; // Pa, as in cairn_bond_material
    float health;                               // 0 once it is broken
    Vec3 force, torque; // on A, about `position`: along the normal, the tangent, and normal x tangent
    float load;         // as a share of its strength. A broken bond has one only until its event is raised.
} Bond;

enum {
    PIECE_ANCHORED = 1,
    PIECE_SINGLE = 2,    // its body has the shape and the axes of its one chunk
    PIECE_CRACKED = 4,   // it has lost bonds, and may have come apart
    PIECE_UNSETTLED = 8, // its stresses do not answer to its loads
    PIECE_IN_DOUBT = 16, // a bond is so near its strength that the usual tolerance cannot tell if it holds
    PIECE_PUSHED = 32,   // some of its chunks have a push
    PIECE_KNOCKED = 64,  // or a knock
    PIECE_SEATED = 128,  // the twists of its chunks tell which feet have lifted: see seating.h
    PIECE_QUEUED = 256   // its slot is in Structures.queue; this outlasts the body
};

// A few numbers that move when any load of a piece does: see loads.h.
typedef struct LoadPrint {
    float at[10];
    float burden; // N: the sum of their sizes
} LoadPrint;

typedef struct RigidPiece {
    uint32_t structure;
    uint32_t first_chunk, chunk_count; // none if the body is no piece
    uint32_t bond_count;               // that were intact when it was formed
    uint32_t flags;
    uint32_t solved_at; // the low bits of the step in which it last settled; 0 if it has not since it changed
    float fragility;    // 1/N: no force on it loads any bond by more than this share of its strength
    float peak_load;    // of any bond
    LoadPrint print;    // of the loads that it was last solved for
} RigidPiece;

typedef struct Structures {
    ARRAY(const Structure) slots;
    ARRAY(const Chunk) chunks;
    ARRAY(const Bond) bonds;
    ARRAY(const RigidPiece) pieces; // by body, up to the last that ever was one
    IndexArray queue;               // bodies of pieces that are unsettled or cracked, the longest waiting first
    uint32_t live;
    Vec3 gravity; // that the anchored pieces have been told of
    Pages slot_pages, chunk_pages, bond_pages, piece_pages;

    IndexArray places; // by chunk, lent to whatever works on its piece; NONE in between
} Structures;

void structures_release(Structures *structures, Heap *heap);

// Room for the pieces of this many body slots, and for the places of all chunks that there is room for.
bool structures_reserve_pieces(Structures *structures, Heap *heap, size_t bodies);

static inline bool structure_is_live(const Structures *structures, uint32_t id)
{
    return id < structures->slots.count && structures->slots.items[id].generation % 2;
}

static inline bool body_is_piece(const Structures *structures, uint32_t body)
{
    return body < structures->pieces.count && structures->pieces.items[body].chunk_count;
}

static inline bool body_has_bonds(const Structures *structures, uint32_t body)
{
    return body_is_piece(structures, body) && structures->pieces.items[body].bond_count;
}

static inline Structure *write_structure(Structures *structures, uint32_t id)
{
    ASSERT(id < structures->slots.count);
    pages_mark(&structures->slot_pages, id);
    return (Structure *)&structures->slots.items[id];
}

static inline RigidPiece *write_piece(Structures *structures, uint32_t body)
{
    ASSERT(body < structures->pieces.count);
    pages_mark(&structures->piece_pages, body);
    return (RigidPiece *)&structures->pieces.items[body];
}

// Puts the piece at the end of the queue, unless it is in it, and gives it these flags.
void piece_enqueue(Structures *structures, uint32_t body, uint32_t flags);
