#include "physics/structures/pushes.h"

#include "physics/structures/spread.h"

#define MOST_PUSH 1e15f // N or N m, and m from the structure's origin

Vec3 bounded_push(Vec3 v)
{
    return isnan(v.x + v.y + v.z) ? vec_splat(0) : vec_min(vec_max(v, vec_splat(-MOST_PUSH)), vec_splat(MOST_PUSH));
}

void push_piece(Structures *structures, const Bodies *bodies, uint32_t body, Vec3 force, Position point)
{
    if (!body_has_bonds(structures, body) || vec_is_zero(force))
        return;
    const RigidPiece *piece = &structures->pieces.items[body];
    const Fabric fabric = fabric_of(structures, piece->structure);
    const Placing placing = piece_placing(structures, bodies, body);
    const Vec3 at = bounded_push(point_in_placing(placing, point)),
               push = quat_unrotate(placing.rotation, bounded_push(force));
    Chunk *chunk = write_chunk(&fabric, nearest_chunk(&fabric, piece, bodies->poses[body].geometry, at));
    chunk->push = bounded_push(vec_add(chunk->push, push));
    chunk->push_torque = bounded_push(vec_add(chunk->push_torque, vec_cross(vec_sub(at, chunk->center), push)));
    piece_enqueue(structures, body, PIECE_PUSHED);
}

void clear_pushes(Structures *structures)
{
    for (uint32_t i = 0; i < structures->queue.count; i++) {
        const RigidPiece *piece = &structures->pieces.items[structures->queue.items[i]];
        if (!(piece->flags & PIECE_PUSHED))
            continue;
        const Fabric fabric = fabric_of(structures, piece->structure);
        FOR_EACH_CHUNK(index, &fabric, piece)
            if (chunk_is_pushed(&fabric.chunks[index])) {
                Chunk *chunk = write_chunk(&fabric, index);
                chunk->push = chunk->push_torque = vec_splat(0);
            }
        write_piece(structures, structures->queue.items[i])->flags &= ~(uint32_t)PIECE_PUSHED;
    }
}
