#include "physics/structures/site.h"

#include "physics/structures/seating.h"

#define FRONT_BYTES 16 // that an impact keeps for each struck chunk

uint64_t site_bytes(uint32_t chunks, uint32_t bonds)
{
    const uint64_t springs = (uint64_t)bonds + chunks, crossing = (uint64_t)bonds + min_u32(chunks, LARGEST_WINDOW);
    const uint64_t bytes = (chunks + 1ULL) * (2 * sizeof(uint32_t) + 2 * sizeof(Screw) + sizeof(Seat)) +
                           springs * 2 * sizeof(uint32_t) + FRONT_BYTES * min_u32(chunks, LARGEST_WINDOW) +
                           11 * ARENA_ALIGNMENT + network_bytes(chunks, springs) + multigrid_bytes(chunks, crossing);
    return (bytes + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
}

Site site_open(const Bearer *bearer, Arena arena)
{
    Site site = {.bearer = bearer, .arena = arena};
    site.chunks = TAKE(&site.arena, uint32_t, bearer->piece->chunk_count);
    site.loads = TAKE(&site.arena, Screw, bearer->piece->chunk_count);
    return site;
}

void site_close(const Site *site)
{
    for (uint32_t node = 0; node < site->count; node++)
        site->bearer->fabric.places[site->chunks[node]] = NONE;
}

uint32_t site_node(Site *site, uint32_t chunk)
{
    const Fabric *fabric = &site->bearer->fabric;
    ASSERT(fabric->chunks[chunk].body == site->bearer->body);
    if (fabric->places[chunk] != NONE)
        return fabric->places[chunk];
    if (!site->count)
        site->origin = fabric->chunks[chunk].center;
    site->chunks[site->count] = chunk;
    site->loads[site->count] = (Screw){0};
    return fabric->places[chunk] = site->count++;
}

static void grow_from(Site *site, uint32_t first, uint32_t most)
{
    const Fabric *fabric = &site->bearer->fabric;
    for (uint32_t node = first; node < site->count && site->count < most; node++)
        FOR_EACH_INTACT_BOND(entry, fabric, site->chunks[node])
            if (chunk_across(fabric, entry) != NONE && site->count < most)
                site_node(site, chunk_across(fabric, entry));
}

void site_grow(Site *site, uint32_t most)
{
    grow_from(site, 0, most);
}

bool site_take_bulk(Site *site)
{
    const Fabric *fabric = &site->bearer->fabric;
    const RigidPiece *piece = site->bearer->piece;
    uint32_t first = 0;
    for (uint32_t chunk = piece->first_chunk; chunk != NONE && 2 * (site->count - first) <= piece->chunk_count;
         chunk = fabric->chunks[chunk].next) {
        if (fabric->places[chunk] != NONE)
            continue;
        first = site_node(site, chunk);
        grow_from(site, first, piece->chunk_count);
    }
    const uint32_t count = 2 * (site->count - first) > piece->chunk_count ? site->count - first : 0;
    if (first || !count) {
        site_close(site);
        site->count = 0;
        for (uint32_t i = 0; i < count; i++)
            site_node(site, site->chunks[first + i]);
    }
    site->is_sealed = true;
    return count;
}

void add_chunk_inertia(const Chunk *chunk, Vec3 origin, double scale, Block *block)
{
    const Precise arm = precise_between(origin, chunk->center), zero = {0, 0, 0};
    const Precise m = precise(chunk->moments), p = precise(chunk->products);
    const Precise rows[3] = {{m.x, p.z, p.y}, {p.z, m.y, p.x}, {p.y, p.x, m.z}};
    for (int i = 0; i < 3; i++) {
        const Screw row = screw_of(zero, rows[i]);
        block_add_spring(block, wrench_at(arm, (Precise){i == 0, i == 1, i == 2}, zero), scale * (double)chunk->mass);
        screw_add_scaled(&block->rows[3 + i], &row, scale);
    }
}

// The ground, for the world and for a chunk outside.
static uint32_t node_across(const Site *site, uint32_t entry)
{
    const Fabric *fabric = &site->bearer->fabric;
    const uint32_t chunk = chunk_across(fabric, entry);
    return chunk == NONE ? site->count : min_u32(fabric->places[chunk], site->count);
}

// Returns the count of springs so far.
static uint32_t connect_node(Site *site, uint32_t node, uint32_t spring, float inertia_rate)
{
    const Fabric *fabric = &site->bearer->fabric;
    const Chunk *chunk = &fabric->chunks[site->chunks[node]];
    Network *network = &site->network;
    network->centers[node] = chunk->center;
    FOR_EACH_INTACT_BOND(entry, fabric, site->chunks[node]) {
        const uint32_t other = node_across(site, entry);
        if (other > node && other != site->count)
            continue;
        site->is_loose &= other != site->count;
        network->other[spring] = other;
        network->weights[spring] =
            bond_stiffness(fabric, &fabric->bonds[entry / 2], site->origin, &network->stiffness[spring]);
        site->entries[spring++] = entry;
    }
    if (inertia_rate == 0 && !(site->seats && site->seats[node].area > 0))
        return spring;
    network->other[spring] = site->count;
    network->weights[spring] = 1;
    network->stiffness[spring] = (Block){0};
    add_chunk_inertia(chunk, site->origin, square(inertia_rate), &network->stiffness[spring]);
    site->entries[spring] = NONE;
    return spring + 1;
}

void site_connect(Site *site, float inertia_rate)
{
    const uint32_t most = site->bearer->piece->bond_count + (inertia_rate > 0 || site->seats ? site->count : 0);
    Network *network = &site->network;
    *network = network_take(&site->arena, site->count, most);
    site->is_loose = true;
    site->entries = TAKE(&site->arena, uint32_t, most);
    site->twists = TAKE(&site->arena, Screw, site->count + 1);
    CLEAR(site->twists, site->count + 1);
    network->first_spring[0] = 0;
    for (uint32_t node = 0; node < site->count; node++)
        network->first_spring[node + 1] = connect_node(site, node, network->first_spring[node], inertia_rate);
    network->springs = network->first_spring[site->count];
    network->is_free = site->is_loose && inertia_rate == 0 && !site->seats;
}

BondWrench site_bond_wrench(const Site *site, uint32_t node, uint32_t spring)
{
    const uint32_t entry = site->entries[spring], other = site->network.other[spring];
    Screw stretch = site->twists[entry % 2 ? node : other];
    screw_add_scaled(&stretch, &site->twists[entry % 2 ? other : node], -1);
    const Screw wrench = block_times(&site->network.stiffness[spring], &stretch);
    return bond_wrench(&site->bearer->fabric.bonds[entry / 2], site->origin, &wrench);
}

// No bond holds more than all of the error. In a large network it holds far less, since the sweeps leave the error
// smooth: about an even share, and more where it also bears more.
bool site_surely_breaks(const Site *site, const Bond *bond, Stress stress, Convergence convergence)
{
    if (bond_load(bond, stress, 0) <= 1 || !(convergence.energy > 0))
        return false;
    const float whole = bond_doubt(&site->bearer->fabric, bond, convergence.error);
    const float even = whole * sqrtf(ERROR_PEAKING / (float)site->network.springs);
    const float largest = max_float(max_float(stress.tension, stress.compression), stress.shear);
    const float own = largest * (float)sqrt(min_double(convergence.error / convergence.energy, 1));
    return bond_load(bond, stress, min_float(whole, even + own)) > 1 - STRENGTH_TOLERANCE;
}
