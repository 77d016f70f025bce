#include "runtime/state/structure_fields.h"

#include "runtime/world/world.h"

// clang-format off
static const Field structure_fields[] = {
    LASTING("generation", Structure, generation),
    LASTING("shape", Structure, shape),
    LASTING("first_chunk", Structure, first_chunk),
    LASTING("chunk_count", Structure, chunk_count),
    LASTING("first_bond", Structure, first_bond),
    LASTING("bond_count", Structure, bond_count),
    LASTING("density", Structure, density),
    LASTING("impact_time", Structure, impact_time),
    LASTING("user_data", Structure, user_data),
    CACHE(Structure, broken_bonds),
    CACHE(Structure, pieces),
    UNSAVED(Structure, geometry_room),
};
const Layout structure_layout = LAYOUT(structure_fields, Structure);

static const Field chunk_fields[] = {
    LASTING("body", Chunk, body),
    CACHE(Chunk, next),
    CACHE(Chunk, first_bond),
    CACHE(Chunk, mass),
    CACHE(Chunk, center),
    CACHE(Chunk, moments),
    CACHE(Chunk, products),
    LASTING("shift", Chunk, shift),
    LASTING("turn", Chunk, turn),
    CACHE(Chunk, push),
    CACHE(Chunk, push_torque),
    CACHE(Chunk, knock),
    CACHE(Chunk, knock_torque),
    CACHE(Chunk, unborne),
    CACHE(Chunk, way_out),
    CACHE(Chunk, ejection),
};
const Layout chunk_layout = LAYOUT(chunk_fields, Chunk);

static const Field bond_fields[] = {
    LASTING("chunk_a", Bond, chunks[0]),
    LASTING("chunk_b", Bond, chunks[1]),
    CACHE(Bond, next),
    LASTING("position", Bond, position),
    LASTING("normal", Bond, normal),
    LASTING("tangent", Bond, tangent),
    LASTING("width", Bond, width),
    LASTING("height", Bond, height),
    LASTING("tension", Bond, tension),
    LASTING("compression", Bond, compression),
    LASTING("shear", Bond, shear),
    LASTING("stiffness", Bond, modulus),
    LASTING("health", Bond, health),
    LASTING("force", Bond, force),
    LASTING("torque", Bond, torque),
    LASTING("load", Bond, load),
};
const Layout bond_layout = LAYOUT(bond_fields, Bond);

static const Field piece_fields[] = {
    CACHE(RigidPiece, structure),
    CACHE(RigidPiece, first_chunk),
    CACHE(RigidPiece, chunk_count),
    CACHE(RigidPiece, bond_count),
    CACHE(RigidPiece, flags),
    CACHE(RigidPiece, solved_at),
    CACHE(RigidPiece, fragility),
    CACHE(RigidPiece, peak_load),
    CACHE(RigidPiece, print.at),
    CACHE(RigidPiece, print.burden),
};
const Layout piece_layout = LAYOUT(piece_fields, RigidPiece);

static const Field bond_event_fields[] = {
    LASTING_AS("structure", cairn_bond_event, structure, FIELD_U32),
    LASTING("bond", cairn_bond_event, bond),
    LASTING("load", cairn_bond_event, load),
    LASTING_AS("position", cairn_bond_event, position, FIELD_F64),
};
const Layout bond_event_layout = LAYOUT(bond_event_fields, cairn_bond_event);

static const Field piece_event_fields[] = {
    LASTING_AS("structure", cairn_piece_event, structure, FIELD_U32),
    LASTING_AS("body", cairn_piece_event, body, FIELD_U32),
    LASTING_AS("parent", cairn_piece_event, parent, FIELD_U32),
    LASTING("first_chunk", cairn_piece_event, first_chunk),
    LASTING("chunk_count", cairn_piece_event, chunk_count),
};
const Layout piece_event_layout = LAYOUT(piece_event_fields, cairn_piece_event);

static const Field event_chunk_fields[] = {{"chunk", 0, 4, FIELD_U32, ROLE_LASTING, NULL}};
const Layout event_chunk_layout = LAYOUT(event_chunk_fields, uint32_t);
// clang-format on
