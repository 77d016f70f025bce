// Reading structures: their chunks, bonds, pieces and events.
#include "physics/structures/bond_law.h"
#include "runtime/api/structure_checks.h"
#include "runtime/edits/pieces.h"
#include "runtime/structures/split.h"
#include "runtime/world/convert.h"

static bool is_settled(const Structures *structures, uint32_t id)
{
    for (uint32_t i = 0; i < structures->queue.count; i++) {
        const RigidPiece *piece = &structures->pieces.items[structures->queue.items[i]];
        if (piece->chunk_count && piece->structure == id && piece->flags & (PIECE_UNSETTLED | PIECE_CRACKED))
            return false;
    }
    return true;
}

cairn_status cairn_structure_get_info(const cairn_world *world, cairn_structure structure, cairn_structure_info *info)
{
    BEGIN_CALL(world);
    TRY(check_structure(&call, structure));
    TRY(check_pointer(&call, "info", info));
    const Structure *record = &world->structures.slots.items[structure.index];
    *info = (cairn_structure_info){.shape = shape_handle(world, record->shape),
                                   .chunk_count = record->chunk_count,
                                   .bond_count = record->bond_count,
                                   .broken_bonds = record->broken_bonds,
                                   .piece_count = record->pieces,
                                   .settled = is_settled(&world->structures, structure.index),
                                   .user_data = record->user_data};
    return CAIRN_OK;
}

static cairn_status check_range(const Call *call, const char *what, uint32_t first, uint32_t count, uint32_t all,
                                const void *items)
{
    if (first > all || count > all - first)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "there are no %u %s from %u on: it has %u", count, what, first,
                         all);
    return count ? check_pointer(call, what, items) : CAIRN_OK;
}

static cairn_chunk_state describe_chunk(const cairn_world *world, const Fabric *fabric, uint32_t chunk)
{
    const uint32_t body = fabric->chunks[chunk].body;
    cairn_chunk_state state = {.body = body_handle(world, body),
                               .shape = shape_handle(world, shape_of_leaf(world, fabric->structure->shape, chunk)),
                               .pose.rotation.w = 1,
                               .local_rotation.w = 1};
    if (body == NONE)
        return state;
    const BodyPose *pose = &world->simulation.bodies.poses[body];
    const bool single = world->structures.pieces.items[body].flags & PIECE_SINGLE;
    const Transform local = single ? (Transform){.rotation = QUAT_IDENTITY} : fabric->parts[chunk].pose;
    state.pose.position = position_to_api(position_add(body_origin(pose), quat_rotate(pose->rotation, local.position)));
    state.pose.rotation = quat_to_api(quat_mul(pose->rotation, local.rotation));
    state.local_position = vec_to_api(local.position);
    state.local_rotation = quat_to_api(local.rotation);
    state.load = chunk_load(fabric, chunk);
    return state;
}

cairn_status cairn_structure_get_chunks(const cairn_world *world, cairn_structure structure, uint32_t first,
                                        uint32_t count, cairn_chunk_state *chunks)
{
    BEGIN_CALL(world);
    TRY(check_structure(&call, structure));
    const Fabric fabric = fabric_to_read(&world->structures, structure.index);
    TRY(check_range(&call, "chunks", first, count, fabric.structure->chunk_count, chunks));
    for (uint32_t i = 0; i < count; i++)
        chunks[i] = describe_chunk(world, &fabric, first + i);
    return CAIRN_OK;
}

static cairn_bond_state describe_bond(const cairn_world *world, const Fabric *fabric, const Bond *bond)
{
    const uint32_t body = fabric->chunks[bond->chunks[0]].body;
    if (body == NONE)
        return (cairn_bond_state){.a = bond->chunks[0], .b = bond->chunks[1]};
    const Placing placing = piece_placing(&world->structures, &world->simulation.bodies, body);
    const Stress stress = bond_stress(bond, (BondWrench){bond->force, bond->torque});
    return (cairn_bond_state){.a = bond->chunks[0],
                              .b = bond->chunks[1],
                              .position = position_to_api(placed_point(placing, bond->position)),
                              .normal = vec_to_api(quat_rotate(placing.rotation, bond->normal)),
                              .force = vec_to_api(quat_rotate(placing.rotation, from_bond_axes(bond, bond->force))),
                              .torque = vec_to_api(quat_rotate(placing.rotation, from_bond_axes(bond, bond->torque))),
                              .tension = max_float(stress.tension, 0),
                              .compression = max_float(stress.compression, 0),
                              .shear = stress.shear,
                              .load = bond->load,
                              .health = bond->health};
}

cairn_status cairn_structure_get_bonds(const cairn_world *world, cairn_structure structure, uint32_t first,
                                       uint32_t count, cairn_bond_state *bonds)
{
    BEGIN_CALL(world);
    TRY(check_structure(&call, structure));
    const Fabric fabric = fabric_to_read(&world->structures, structure.index);
    TRY(check_range(&call, "bonds", first, count, fabric.structure->bond_count, bonds));
    for (uint32_t i = 0; i < count; i++)
        bonds[i] = describe_bond(world, &fabric, &fabric.bonds[first + i]);
    return CAIRN_OK;
}

cairn_status cairn_structure_get_pieces(const cairn_world *world, cairn_structure structure, cairn_body *bodies,
                                        uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_structure(&call, structure));
    const Fabric fabric = fabric_to_read(&world->structures, structure.index);
    TRY(check_list(&call, bodies, capacity, fabric.structure->pieces, count));
    for (uint32_t chunk = 0; chunk < fabric.structure->chunk_count; chunk++) {
        const uint32_t body = fabric.chunks[chunk].body;
        if (body != NONE && world->structures.pieces.items[body].first_chunk == chunk)
            *bodies++ = body_handle(world, body);
    }
    return CAIRN_OK;
}

cairn_status cairn_body_get_structure(const cairn_world *world, cairn_body body, cairn_structure *structure)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "structure", structure));
    *structure = body_is_piece(&world->structures, body.index)
                     ? structure_handle(world, world->structures.pieces.items[body.index].structure)
                     : (cairn_structure){0, 0};
    return CAIRN_OK;
}

cairn_status cairn_body_get_chunks(const cairn_world *world, cairn_body body, uint32_t *chunks, uint32_t capacity,
                                   uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    if (!body_is_piece(&world->structures, body.index))
        return check_list(&call, chunks, capacity, 0, count);
    const RigidPiece *piece = &world->structures.pieces.items[body.index];
    const Fabric fabric = fabric_to_read(&world->structures, piece->structure);
    TRY(check_list(&call, chunks, capacity, piece->chunk_count, count));
    FOR_EACH_CHUNK(chunk, &fabric, piece)
        *chunks++ = chunk;
    return CAIRN_OK;
}

cairn_status cairn_world_get_structure_events(const cairn_world *world, cairn_structure_events *events)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "events", events));
    const BreakEvents *own = &world->breakage.published;
    *events = (cairn_structure_events){own->bonds.items,  own->bonds.count,  own->pieces.items,
                                       own->pieces.count, own->chunks.items, own->chunks.count};
    return CAIRN_OK;
}
