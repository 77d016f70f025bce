// A geometry with its owner's books: who still needs it, what it is made of, and whose memory it is in. Every shape of
// a world is one. Those that a world has built are in its heap, and never leave it.
#pragma once

#include "jobs/atomic.h"
#include "physics/shapes/geometry.h"

#include <cairn/asset.h>

// What the caller gave a compound's part.
typedef struct PartRecord {
    cairn_material material;
    cairn_filter filter;
} PartRecord;

// The caller's bytes, in which the geometries of some assets lie.
typedef struct Loan {
    uint32_t references; // atomic
    cairn_cooked_done *done;
    void *context;
    cairn_allocator allocator; // of this record
} Loan;

struct cairn_asset {
    uint32_t references; // atomic; all else is constant
    uint32_t child_count;
    uint32_t depth;  // 0 without children, or else one more than the deepest's
    uint32_t family; // no fewer than the different assets in it, itself included
    const Geometry *geometry;
    Loan *loan;          // null if the geometry is its own
    PartRecord *records; // of a compound
    uint32_t record_count;
    cairn_allocator allocator; // zeros for a world's heap
    cairn_asset *children[];   // the different shapes that it is made of; it holds a reference to each
};

static inline size_t asset_bytes(uint32_t child_count)
{
    return sizeof(cairn_asset) + child_count * sizeof(cairn_asset *);
}

static inline cairn_asset *asset_retain(cairn_asset *asset)
{
    atomic_add_relaxed(&asset->references, 1);
    return asset;
}

// `heap` is that of the world that built it, which this thread must then have to itself. For a caller's asset it is
// not used.
void asset_release(cairn_asset *asset, Heap *heap);

typedef ARRAY(cairn_asset *) AssetArray;

// Gives up a reference to each, and frees the array.
void assets_release(AssetArray *assets, Heap *heap);

void loan_release(Loan *loan);
