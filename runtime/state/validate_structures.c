// Structures, their bonds and their pieces.
#include "runtime/api/structure_checks.h"
#include "runtime/edits/pieces.h"
#include "runtime/state/validate.h"
#include "runtime/structures/split.h"

static bool is_between(float value, float low, float high)
{
    return value >= low && value <= high;
}

static bool is_unit(Vec3 v)
{
    return fabsf(vec_length_squared(v) - 1) < 1e-3f;
}

static bool is_sound_bond(const Bond *bond)
{
    const float moduli[] = {bond->tension, bond->compression, bond->shear, bond->modulus};
    for (size_t i = 0; i < sizeof moduli / sizeof *moduli; i++)
        if (!is_between(moduli[i], LEAST_MODULUS, MOST_MODULUS))
            return false;
    return vec_length(bond->position) <= 2 * BOND_REACH && is_unit(bond->normal) && is_unit(bond->tangent) &&
           fabsf(vec_dot(bond->normal, bond->tangent)) < 1e-2f &&
           is_between(bond->width, LEAST_BOND_SIDE, MOST_BOND_SIDE) &&
           is_between(bond->height, LEAST_BOND_SIDE, MOST_BOND_SIDE) &&
           (bond->health == 0 ? bond->load == 0 : is_between(bond->health, 1e-7f, 1) && bond->load >= 0);
}

static cairn_status validate_bonds(const Validator *validator, const Fabric *fabric)
{
    const Structure *structure = fabric->structure;
    for (uint32_t i = 0; i < structure->bond_count; i++) {
        const Bond *bond = &fabric->bonds[i];
        const uint32_t a = bond->chunks[0], b = bond->chunks[1], row = structure->first_bond + i;
        REQUIRE(a < structure->chunk_count && (b < structure->chunk_count || b == NONE) && a != b, "bond", row,
                "it does not join two chunks");
        REQUIRE(is_sound_bond(bond), "bond", row, "its face, its material or its health is impossible");
        const uint32_t body = fabric->chunks[a].body;
        REQUIRE(bond->health == 0 || (body != NONE && (b == NONE || fabric->chunks[b].body == body)), "bond", row,
                "it is intact, but its chunks are not of one piece");
    }
    return CAIRN_OK;
}

// Marks a run in the tally, as the bit of its kind. False if it overlaps another, or the end.
static bool claim_run(uint32_t *tally, uint32_t bit, uint32_t first, uint32_t count, uint32_t all)
{
    if (first > all || count > all - first)
        return false;
    for (uint32_t i = first; i < first + count; i++) {
        if (tally[i] & bit)
            return false;
        tally[i] |= bit;
    }
    return true;
}

static cairn_status validate_definition(const Validator *validator, uint32_t id, uint32_t *tally)
{
    const cairn_world *world = validator->world;
    const Structures *structures = &world->structures;
    const Structure *structure = &structures->slots.items[id];
    const Call call = {.world = world, .name = validator->call->name, .item = id};
    REQUIRE(structure->geometry && structure->shape < world->shapes.slots.count &&
                structure->geometry == world->shapes.slots.items[structure->shape].geometry &&
                check_chunks(&call, structure->geometry) == CAIRN_OK &&
                as_compound(structure->geometry)->part_count == structure->chunk_count,
            "structure", id, "its shape is no compound of its chunks");
    REQUIRE(claim_run(tally, 1, structure->first_chunk, structure->chunk_count, structures->chunks.count) &&
                claim_run(tally, 2, structure->first_bond, structure->bond_count, structures->bonds.count),
            "structure", id, "its chunks or its bonds are missing, or are another's");
    REQUIRE(is_between(structure->density, 1e-6f, 1e12f) && is_between(structure->impact_time, 1e-5f, 1), "structure",
            id, "its density or its impact time is out of range");
    const Fabric fabric = fabric_to_read(structures, id);
    for (uint32_t chunk = 0; chunk < structure->chunk_count; chunk++)
        REQUIRE(fabric.chunks[chunk].body == NONE || body_is_live(&world->simulation.bodies, fabric.chunks[chunk].body),
                "chunk", structure->first_chunk + chunk, "its body does not exist");
    return validate_bonds(validator, &fabric);
}

cairn_status validate_structure_definitions(const Validator *validator)
{
    const Structures *structures = &validator->world->structures;
    uint32_t *tally = fresh_tally(validator);
    REQUIRE(structures->chunks.count <= MAX_CHUNKS && structures->bonds.count <= MAX_BONDS, "structure", 0U,
            "there are too many chunks or bonds");
    for (uint32_t id = 0; id < structures->slots.count; id++)
        if (structure_is_live(structures, id))
            TRY(validate_definition(validator, id, tally));
    return CAIRN_OK;
}

// Entries ascend along a list, so it has an end; and with the count, each is on the list of its own chunk.
static cairn_status validate_lists(const Validator *validator, const Fabric *fabric, uint32_t id)
{
    const Structure *structure = fabric->structure;
    uint32_t unlisted = 0, broken = 0;
    for (uint32_t i = 0; i < structure->bond_count; i++) {
        unlisted += 1 + (fabric->bonds[i].chunks[1] != NONE);
        broken += fabric->bonds[i].health == 0;
    }
    for (uint32_t chunk = 0; chunk < structure->chunk_count; chunk++)
        for (uint32_t entry = fabric->chunks[chunk].first_bond; entry != NONE; entry = next_bond_entry(fabric, entry)) {
            REQUIRE(entry / 2 < structure->bond_count && fabric->bonds[entry / 2].chunks[entry % 2] == chunk &&
                        next_bond_entry(fabric, entry) > entry,
                    "chunk", structure->first_chunk + chunk, "its list of bonds is wrong");
            unlisted--;
        }
    REQUIRE(!unlisted && broken == structure->broken_bonds, "structure", id, "its counts of bonds are wrong");
    return CAIRN_OK;
}

// How many chunks intact bonds lead to from the first.
static uint32_t count_connected(const Fabric *fabric, const RigidPiece *piece, uint32_t *next_seen)
{
    uint32_t count = 1, last = piece->first_chunk;
    next_seen[last] = NONE;
    for (uint32_t at = last + 1; at != NONE; at = next_seen[at - 1])
        FOR_EACH_INTACT_BOND(entry, fabric, at - 1) {
            const uint32_t other = chunk_across(fabric, entry);
            if (other == NONE || next_seen[other])
                continue;
            next_seen[last] = other + 1;
            next_seen[last = other] = NONE;
            count++;
        }
    return count;
}

static cairn_status validate_body_of_piece(const Validator *validator, const Fabric *fabric, uint32_t body)
{
    const cairn_world *world = validator->world;
    const Bodies *bodies = &world->simulation.bodies;
    const RigidPiece *piece = &world->structures.pieces.items[body];
    const bool single = piece->flags & PIECE_SINGLE;
    const uint32_t shape =
        single ? shape_of_leaf(world, fabric->structure->shape, piece->first_chunk) : fabric->structure->shape;
    REQUIRE(bodies->infos[body].shape == shape && (!single || piece->chunk_count == 1), "piece", body,
            "its body has another shape");
    REQUIRE(bodies->nodes[body].type == (piece->flags & PIECE_ANCHORED ? BODY_STATIC : BODY_DYNAMIC) ||
                (piece->flags & PIECE_CRACKED && bodies->nodes[body].type == BODY_STATIC),
            "piece", body, "its body is of the wrong type");
    if (single)
        return CAIRN_OK;
    const EditHead head = head_of_body(world, body);
    REQUIRE(!head.owns_parts && as_compound(bodies->poses[body].geometry)->present_count == piece->chunk_count, "piece",
            body, "its body has other parts");
    FOR_EACH_CHUNK(chunk, fabric, piece)
        REQUIRE(body_has_part(world, body, chunk), "piece", body, "its body lacks a chunk");
    return CAIRN_OK;
}

static cairn_status validate_piece(const Validator *validator, const Fabric *fabric, uint32_t body, uint32_t *tally)
{
    const RigidPiece *piece = &validator->world->structures.pieces.items[body];
    uint32_t chunks = 0, bonds = 0;
    bool anchored = false;
    FOR_EACH_CHUNK(chunk, fabric, piece) {
        REQUIRE(chunk < fabric->structure->chunk_count && fabric->chunks[chunk].body == body &&
                    fabric->chunks[chunk].next > chunk,
                "piece", body, "its list of chunks is wrong");
        chunks++;
        FOR_EACH_INTACT_BOND(entry, fabric, chunk) {
            bonds += entry % 2 == 0;
            anchored |= chunk_across(fabric, entry) == NONE;
        }
    }
    const bool cracked = piece->flags & PIECE_CRACKED;
    REQUIRE(!(piece->flags & (PIECE_PUSHED | PIECE_KNOCKED)) || piece->flags & PIECE_QUEUED, "piece", body,
            "its pushes are not queued");
    REQUIRE(chunks == piece->chunk_count && bonds <= piece->bond_count &&
                piece->bond_count <= fabric->structure->bond_count,
            "piece", body, "its counts are wrong");
    REQUIRE(cracked
                ? piece->flags & PIECE_QUEUED
                : anchored == ((piece->flags & PIECE_ANCHORED) != 0) && count_connected(fabric, piece, tally) == chunks,
            "piece", body, "it has come apart, and is not about to be split");
    return validate_body_of_piece(validator, fabric, body);
}

// Each chunk names a piece of this structure, and their counts add up, so their lists hold them all.
static cairn_status validate_pieces_of(const Validator *validator, uint32_t id, uint32_t *tally)
{
    const Structures *structures = &validator->world->structures;
    const Fabric fabric = fabric_to_read(structures, id);
    TRY(validate_lists(validator, &fabric, id));
    uint32_t pieces = 0, unlisted = 0;
    for (uint32_t chunk = 0; chunk < fabric.structure->chunk_count; chunk++) {
        const uint32_t body = fabric.chunks[chunk].body;
        if (body == NONE)
            continue;
        REQUIRE(body_is_piece(structures, body) && structures->pieces.items[body].structure == id, "chunk",
                fabric.structure->first_chunk + chunk, "its body is no piece of its structure");
        unlisted++;
        if (structures->pieces.items[body].first_chunk != chunk)
            continue;
        TRY(validate_piece(validator, &fabric, body, tally + fabric.structure->first_chunk));
        unlisted -= structures->pieces.items[body].chunk_count;
        pieces++;
    }
    REQUIRE(!unlisted && pieces == fabric.structure->pieces, "structure", id, "its count of pieces is wrong");
    return CAIRN_OK;
}

static cairn_status validate_queue(const Validator *validator, uint32_t pieces)
{
    const Structures *structures = &validator->world->structures;
    const Bodies *bodies = &validator->world->simulation.bodies;
    uint32_t *queued = fresh_tally(validator);
    REQUIRE(structures->pieces.count <= bodies->slots, "piece", structures->pieces.count, "it has no body");
    for (uint32_t i = 0; i < structures->queue.count; i++) {
        REQUIRE(structures->queue.items[i] < structures->pieces.count, "queued piece", i, "it does not exist");
        queued[structures->queue.items[i]]++;
    }
    for (uint32_t body = 0; body < bodies->slots; body++) {
        const RigidPiece piece = body < structures->pieces.count ? structures->pieces.items[body] : (RigidPiece){0};
        const bool bears = body_is_live(bodies, body) && body_flags(bodies, body) & BODY_BEARS;
        REQUIRE(queued[body] == ((piece.flags & PIECE_QUEUED) != 0) && bears == (piece.bond_count > 0) &&
                    (piece.chunk_count ||
                     (!piece.bond_count && piece.flags <= PIECE_QUEUED && !(piece.flags % PIECE_QUEUED))),
                "piece", body, "its flags are wrong");
        pieces -= piece.chunk_count > 0;
    }
    REQUIRE(!pieces, "piece", bodies->slots, "some are of no structure");
    return CAIRN_OK;
}

static cairn_status validate_break_events(const Validator *validator, const BreakEvents *events)
{
    for (uint32_t i = 0; i < events->pieces.count; i++)
        REQUIRE((uint64_t)events->pieces.items[i].first_chunk + events->pieces.items[i].chunk_count <=
                    events->chunks.count,
                "piece event", i, "its chunks are missing");
    return CAIRN_OK;
}

cairn_status validate_structures(const Validator *validator)
{
    const Structures *structures = &validator->world->structures;
    uint32_t *tally = fresh_tally(validator), live = 0, pieces = 0;
    for (uint32_t id = 0; id < structures->slots.count; id++) {
        if (!structure_is_live(structures, id))
            continue;
        TRY(validate_pieces_of(validator, id, tally));
        live++;
        pieces += structures->slots.items[id].pieces;
    }
    REQUIRE(live == structures->live, "structure", live, "the count of live slots is wrong");
    TRY(validate_queue(validator, pieces));
    TRY(validate_break_events(validator, &validator->world->breakage.pending));
    return validate_break_events(validator, &validator->world->breakage.published);
}
