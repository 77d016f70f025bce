// How one structure is read and walked, and where its pieces are in the world.
#pragma once

#include "physics/shapes/compound.h"
#include "physics/structures/structures.h"

// The records of one structure, by their places in it.
typedef struct Fabric {
    Structures *store; // null where it is only read
    const Structure *structure;
    const Chunk *chunks;
    const Bond *bonds;
    const Part *parts;
    uint32_t *places;
} Fabric;

Fabric fabric_to_read(const Structures *structures, uint32_t id);
Fabric fabric_of(Structures *structures, uint32_t id);

static inline Chunk *write_chunk(const Fabric *fabric, uint32_t chunk)
{
    ASSERT(chunk < fabric->structure->chunk_count);
    pages_mark(&fabric->store->chunk_pages, fabric->structure->first_chunk + chunk);
    return (Chunk *)&fabric->chunks[chunk];
}

static inline Bond *write_bond(const Fabric *fabric, uint32_t bond)
{
    ASSERT(bond < fabric->structure->bond_count);
    pages_mark(&fabric->store->bond_pages, fabric->structure->first_bond + bond);
    return (Bond *)&fabric->bonds[bond];
}

static inline uint32_t next_bond_entry(const Fabric *fabric, uint32_t entry)
{
    return fabric->bonds[entry / 2].next[entry % 2];
}

// The first entry from this one on whose bond is intact, or NONE.
static inline uint32_t intact_entry(const Fabric *fabric, uint32_t entry)
{
    while (entry != NONE && fabric->bonds[entry / 2].health == 0)
        entry = next_bond_entry(fabric, entry);
    return entry;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are declared.
#define FOR_EACH_CHUNK(chunk, fabric, piece)                                                                           \
    for (uint32_t chunk = (piece)->first_chunk; chunk != NONE; chunk = (fabric)->chunks[chunk].next)

#define FOR_EACH_INTACT_BOND(entry, fabric, chunk)                                                                     \
    for (uint32_t entry = intact_entry(fabric, (fabric)->chunks[chunk].first_bond); entry != NONE;                     \
         entry = intact_entry(fabric, next_bond_entry(fabric, entry)))
// NOLINTEND(bugprone-macro-parentheses)

// The chunk at the entry's far end, or NONE for the world.
static inline uint32_t chunk_across(const Fabric *fabric, uint32_t entry)
{
    return fabric->bonds[entry / 2].chunks[1 - entry % 2];
}

// Where the structure's axes are in the world, as one piece carries them.
typedef struct Placing {
    Position origin;
    Quat rotation;
} Placing;

Placing piece_placing(const Structures *structures, const Bodies *bodies, uint32_t body);

static inline Position placed_point(Placing placing, Vec3 point)
{
    return position_add(placing.origin, quat_rotate(placing.rotation, point));
}

static inline Vec3 point_in_placing(Placing placing, Position point)
{
    return quat_unrotate(placing.rotation, position_sub(point, placing.origin));
}

// Works out what follows from the parts and from the bonds' definitions: the chunks' masses and lists, and the count of
// broken bonds.
void fabric_derive(const Fabric *fabric, uint32_t id);

// The largest of its bonds'.
float chunk_load(const Fabric *fabric, uint32_t chunk);

// kg/m^3.
static inline float chunk_density(const Fabric *fabric, uint32_t chunk)
{
    return fabric->parts[chunk].density > 0 ? fabric->parts[chunk].density : fabric->structure->density;
}

// A chunk's mass in the axes of its own shape.
MassData chunk_mass(const Fabric *fabric, uint32_t chunk);
