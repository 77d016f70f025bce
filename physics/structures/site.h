// The chunks that one stress solve is about: a whole piece, or those around a blow. It numbers them as nodes, and turns
// their bonds into springs. Screws are about `origin`.
#pragma once

#include "physics/structures/bond_law.h"
#include "physics/structures/loads.h"
#include "physics/structures/multigrid.h"

typedef struct Seat Seat;

typedef struct Site {
    const Bearer *bearer;
    Arena arena;
    Vec3 origin;
    uint32_t count;
    bool is_sealed;   // it takes no more chunks, so loads on others are passed over
    uint32_t *chunks; // by node; Fabric.places is the way back
    Screw *loads;     // by node
    Screw *twists;    // by node, and the ground's
    Network network;
    uint32_t *entries; // by spring: its bond's entry with the node that lists it; NONE for a chunk's inertia or seat
    bool is_loose;     // no bond holds it to the ground

    // See seating.h.
    Seat *seats;      // by node, or null
    uint32_t support; // the body that they are on
    double bedding;   // N/m^3: their stiffness by area
} Site;

// The scratch that a site takes, with its solve, at most.
uint64_t site_bytes(uint32_t chunks, uint32_t bonds);

Site site_open(const Bearer *bearer, Arena arena);
void site_close(const Site *site);

// The chunk's node; it gets the next one if it has none.
uint32_t site_node(Site *site, uint32_t chunk);

// Takes in the chunks that intact bonds lead to, nearest first, until it has `most`.
void site_grow(Site *site, uint32_t most);

// Takes in and seals the fragment that has most of the piece. False, and it has none, if a crack has left no such one.
bool site_take_bulk(Site *site);

// Makes the network, with twists of zero. Bonds to chunks outside hold like anchors. With an `inertia_rate`, in 1/s,
// each chunk's mass resists its moving that suddenly. The spring of a seat is its node's last, and fit_seats() fills
// it.
void site_connect(Site *site, float inertia_rate);

// What the spring's bond bears at the present twists.
BondWrench site_bond_wrench(const Site *site, uint32_t node, uint32_t spring);

// Whether the stress breaks the bond even with what the solve may be off by taken off it.
bool site_surely_breaks(const Site *site, const Bond *bond, Stress stress, Convergence convergence);

// Adds the chunk's mass and inertia, times `scale`.
void add_chunk_inertia(const Chunk *chunk, Vec3 origin, double scale, Block *block);

// NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are declared.
#define FOR_EACH_SPRING(node, spring, site)                                                                            \
    for (uint32_t node = 0; node < (site)->count; node++)                                                              \
        for (uint32_t spring = (site)->network.first_spring[node]; spring < (site)->network.first_spring[node + 1];    \
             spring++)
// NOLINTEND(bugprone-macro-parentheses)
