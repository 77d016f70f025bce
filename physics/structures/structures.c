#include "physics/structures/structures.h"

void structures_release(Structures *structures, Heap *heap)
{
    ARRAY_RELEASE(heap, structures->slots);
    ARRAY_RELEASE(heap, structures->chunks);
    ARRAY_RELEASE(heap, structures->bonds);
    ARRAY_RELEASE(heap, structures->pieces);
    ARRAY_RELEASE(heap, structures->queue);
    ARRAY_RELEASE(heap, structures->places);
    ARRAY_RELEASE(heap, structures->slot_pages.stamps);
    ARRAY_RELEASE(heap, structures->chunk_pages.stamps);
    ARRAY_RELEASE(heap, structures->bond_pages.stamps);
    ARRAY_RELEASE(heap, structures->piece_pages.stamps);
}

bool structures_reserve_pieces(Structures *structures, Heap *heap, size_t bodies)
{
    if (!ARRAY_RESERVE(heap, structures->pieces, bodies) ||
        !ARRAY_RESERVE(heap, structures->queue, structures->pieces.capacity) ||
        !ARRAY_RESERVE(heap, structures->places, structures->chunks.capacity))
        return false;
    while (structures->places.count < structures->chunks.capacity)
        ARRAY_PUSH(structures->places, NONE);
    return true;
}

void piece_enqueue(Structures *structures, uint32_t body, uint32_t flags)
{
    RigidPiece *piece = write_piece(structures, body);
    if (!(piece->flags & PIECE_QUEUED))
        ARRAY_PUSH(structures->queue, body);
    piece->flags |= flags | PIECE_QUEUED;
}
