#include "physics/structures/knocks.h"

#include "physics/simulation/body_edits.h"
#include "physics/structures/pushes.h"
#include "physics/structures/spread.h"

void knock_chunk(const Fabric *fabric, uint32_t chunk, Vec3 impulse, Vec3 point)
{
    Chunk *knocked = write_chunk(fabric, chunk);
    const Vec3 knock = bounded_push(impulse), arm = vec_sub(bounded_push(point), knocked->center);
    knocked->knock = bounded_push(vec_add(knocked->knock, knock));
    knocked->knock_torque = bounded_push(vec_add(knocked->knock_torque, vec_cross(arm, knock)));
    piece_enqueue(fabric->store, knocked->body, PIECE_KNOCKED);
}

void knock_piece(Structures *structures, const Bodies *bodies, uint32_t body, Vec3 impulse, Position point)
{
    if (!body_has_bonds(structures, body) || vec_is_zero(impulse))
        return;
    const RigidPiece *piece = &structures->pieces.items[body];
    const Fabric fabric = fabric_of(structures, piece->structure);
    const Placing placing = piece_placing(structures, bodies, body);
    const Vec3 at = point_in_placing(placing, point);
    knock_chunk(&fabric, nearest_chunk(&fabric, piece, bodies->poses[body].geometry, at),
                quat_unrotate(placing.rotation, impulse), at);
}

void return_knock(const Fabric *fabric, uint32_t chunk, float borne)
{
    if (borne < 1 && chunk_is_knocked(&fabric->chunks[chunk]))
        write_chunk(fabric, chunk)->unborne = 1 - (1 - fabric->chunks[chunk].unborne) * borne;
}

void return_knocks(Structures *structures, uint32_t body, float borne)
{
    const RigidPiece *piece = &structures->pieces.items[body];
    if (!(piece->flags & PIECE_KNOCKED))
        return;
    const Fabric fabric = fabric_of(structures, piece->structure);
    FOR_EACH_CHUNK(chunk, &fabric, piece)
        return_knock(&fabric, chunk, borne);
}

static void spend_knocks_of(Structures *structures, uint32_t body)
{
    RigidPiece *piece = write_piece(structures, body);
    const Fabric fabric = fabric_of(structures, piece->structure);
    piece->flags &= ~(uint32_t)PIECE_KNOCKED;
    FOR_EACH_CHUNK(index, &fabric, piece) {
        if (!chunk_is_knocked(&fabric.chunks[index]))
            continue;
        Chunk *chunk = write_chunk(&fabric, index);
        chunk->knock = vec_scale(chunk->knock, chunk->unborne);
        chunk->knock_torque = vec_scale(chunk->knock_torque, chunk->unborne);
        chunk->unborne = 0;
        piece->flags |= chunk_is_knocked(chunk) ? PIECE_KNOCKED : 0;
    }
}

void spend_knocks(Structures *structures)
{
    for (uint32_t i = 0; i < structures->queue.count; i++)
        if (structures->pieces.items[structures->queue.items[i]].flags & PIECE_KNOCKED)
            spend_knocks_of(structures, structures->queue.items[i]);
}

Recoil recoil_of(const Structures *structures, const Bodies *bodies, uint32_t body)
{
    const Position center = bodies->poses[body].center;
    if (!body_is_dynamic(bodies, body))
        return (Recoil){.center = center};
    const RigidPiece *piece = &structures->pieces.items[body];
    const Fabric fabric = fabric_to_read(structures, piece->structure);
    const Placing placing = piece_placing(structures, bodies, body);
    const Vec3 pivot = point_in_placing(placing, center);
    Vec3 linear = vec_splat(0), angular = vec_splat(0);
    FOR_EACH_CHUNK(index, &fabric, piece) {
        const Chunk *chunk = &fabric.chunks[index];
        linear = vec_add(linear, chunk->knock);
        angular =
            vec_add(angular, vec_add(chunk->knock_torque, vec_cross(vec_sub(chunk->center, pivot), chunk->knock)));
    }
    const Vec3 velocity = vec_scale(quat_rotate(placing.rotation, linear), bodies->dynamics[body].inverse_mass);
    const Vec3 spin = body_apply_inverse_inertia(bodies, body, quat_rotate(placing.rotation, angular));
    return (Recoil){center, bounded_push(velocity), bounded_push(spin)};
}

void take_own_knocks(Structures *structures, Simulation *simulation, uint32_t body, Recoil parent)
{
    const Bodies *bodies = &simulation->bodies;
    const Recoil own = recoil_of(structures, bodies, body);
    const Vec3 carried = vec_add(parent.velocity, vec_cross(parent.spin, position_sub(own.center, parent.center)));
    const BodyMotion *motion = &bodies->motions[body];
    if (body_is_dynamic(bodies, body))
        body_set_velocity(simulation, body,
                          vec_limit(vec_add(motion->velocity, vec_sub(own.velocity, carried)), MAX_SPEED),
                          vec_limit(vec_add(motion->spin, vec_sub(own.spin, parent.spin)), MAX_SPEED));
    if (!body_has_bonds(structures, body))
        spend_knocks_of(structures, body);
}
