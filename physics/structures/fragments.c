#include "physics/structures/fragments.h"

#include "physics/shapes/mass.h"
#include "physics/structures/bond_law.h"
#include "physics/structures/knocks.h"
#include "physics/structures/pushes.h"

// Writes `label` in the places of all the chunks that the seed is joined to. `queue` has room for them.
static Fragment flood(const Fabric *fabric, uint32_t seed, uint32_t label, uint32_t *queue)
{
    Fragment fragment = {.parent = fabric->chunks[seed].body, .count = 1};
    queue[0] = seed;
    fabric->places[seed] = label;
    for (uint32_t i = 0; i < fragment.count; i++)
        FOR_EACH_INTACT_BOND(entry, fabric, queue[i]) {
            const uint32_t other = chunk_across(fabric, entry);
            fragment.anchored |= other == NONE;
            if (other != NONE && fabric->places[other] == NONE) {
                fabric->places[other] = label;
                queue[fragment.count++] = other;
            }
        }
    return fragment;
}

static void put_largest_first(Fragment *list, uint32_t count)
{
    Fragment *largest = list;
    for (Fragment *fragment = list; fragment < list + count; fragment++)
        largest = fragment->count > largest->count ? fragment : largest;
    const Fragment first = *list;
    *list = *largest;
    *largest = first;
}

bool find_fragments(Structures *structures, uint32_t body, Heap *heap, Fragments *fragments)
{
    const RigidPiece *piece = &structures->pieces.items[body];
    const Fabric fabric = fabric_of(structures, piece->structure);
    const uint32_t start = fragments->list.count;
    if (!ARRAY_RESERVE(heap, fragments->list, start + piece->chunk_count) ||
        !ARRAY_RESERVE(heap, fragments->chunks, fragments->chunks.count + piece->chunk_count))
        return false;
    FOR_EACH_CHUNK(chunk, &fabric, piece) {
        if (fabric.places[chunk] != NONE)
            continue;
        Fragment fragment =
            flood(&fabric, chunk, fragments->list.count, fragments->chunks.items + fragments->chunks.count);
        fragment.first = fragments->chunks.count;
        fragments->chunks.count += fragment.count;
        fragment.count = 0;
        ARRAY_PUSH(fragments->list, fragment);
    }
    FOR_EACH_CHUNK(chunk, &fabric, piece) {
        Fragment *fragment = &fragments->list.items[fabric.places[chunk]];
        fragments->chunks.items[fragment->first + fragment->count++] = chunk;
        fabric.places[chunk] = NONE;
    }
    put_largest_first(fragments->list.items + start, fragments->list.count - start);
    return true;
}

MassData mass_of_chunks(const Fabric *fabric, const uint32_t *chunks, uint32_t count)
{
    Moments moments = {.origin = fabric->chunks[chunks[0]].center};
    for (uint32_t i = 0; i < count; i++) {
        const MassData mass = chunk_mass(fabric, chunks[i]);
        moments_add_body(&moments, &mass, fabric->parts[chunks[i]].pose);
    }
    return moments_resolve(&moments);
}

static void link_chunks(const Fabric *fabric, uint32_t body, const uint32_t *chunks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t next = i + 1 < count ? chunks[i + 1] : NONE;
        if (fabric->chunks[chunks[i]].body != body || fabric->chunks[chunks[i]].next != next) {
            write_chunk(fabric, chunks[i])->body = body;
            write_chunk(fabric, chunks[i])->next = next;
        }
    }
}

static void sum_up_bonds(const Fabric *fabric, RigidPiece *piece)
{
    Bounds bounds = BOUNDS_EMPTY;
    FOR_EACH_CHUNK(chunk, fabric, piece)
        bounds = bounds_union(bounds, fabric->parts[chunk].bounds);
    const float reach = vec_length(vec_sub(bounds.upper, bounds.lower));
    FOR_EACH_CHUNK(chunk, fabric, piece)
        FOR_EACH_INTACT_BOND(entry, fabric, chunk) {
            const Bond *bond = &fabric->bonds[entry / 2];
            if (entry % 2)
                continue;
            piece->bond_count++;
            piece->flags |= bond->chunks[1] == NONE ? PIECE_ANCHORED : 0;
            piece->fragility = max_float(piece->fragility, bond_fragility(bond, reach));
            piece->peak_load = max_float(piece->peak_load, bond->load);
        }
}

void form_piece(Structures *structures, Bodies *bodies, uint32_t structure, uint32_t body, const uint32_t *chunks,
                uint32_t count, uint32_t flags)
{
    const Fabric fabric = fabric_of(structures, structure);
    while (structures->pieces.count <= body)
        *write_piece(structures, structures->pieces.count++) = (RigidPiece){0};
    write_structure(structures, structure)->pieces += !body_is_piece(structures, body);
    link_chunks(&fabric, body, chunks, count);
    RigidPiece *piece = write_piece(structures, body);
    *piece = (RigidPiece){.structure = structure,
                          .first_chunk = chunks[0],
                          .chunk_count = count,
                          .flags = flags | (piece->flags & PIECE_QUEUED)};
    sum_up_bonds(&fabric, piece);
    for (uint32_t i = 0; piece->bond_count && i < count; i++) {
        piece->flags |= chunk_is_pushed(&fabric.chunks[chunks[i]]) ? PIECE_PUSHED : 0;
        piece->flags |= chunk_is_knocked(&fabric.chunks[chunks[i]]) ? PIECE_KNOCKED : 0;
    }
    uint32_t *body_flags = &write_dynamics(bodies, body)->flags;
    *body_flags = (*body_flags & ~(uint32_t)BODY_BEARS) | (piece->bond_count ? BODY_BEARS : 0);
    if (piece->bond_count || flags & PIECE_CRACKED)
        piece_enqueue(structures, body, piece->bond_count ? PIECE_UNSETTLED : 0);
}

void retire_bond(const Fabric *fabric, uint32_t structure, uint32_t bond)
{
    Bond *broken = write_bond(fabric, bond);
    broken->health = broken->load = 0;
    broken->force = broken->torque = vec_splat(0);
    write_structure(fabric->store, structure)->broken_bonds++;
}

void forget_piece(Structures *structures, uint32_t body)
{
    RigidPiece *piece = write_piece(structures, body);
    const Fabric fabric = fabric_of(structures, piece->structure);
    FOR_EACH_CHUNK(chunk, &fabric, piece) {
        FOR_EACH_INTACT_BOND(entry, &fabric, chunk)
            retire_bond(&fabric, piece->structure, entry / 2);
        write_chunk(&fabric, chunk)->body = NONE;
    }
    write_structure(structures, piece->structure)->pieces--;
    *piece = (RigidPiece){.flags = piece->flags & PIECE_QUEUED};
}
