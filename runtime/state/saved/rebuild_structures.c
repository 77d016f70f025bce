// Gives structures their shapes, and forms their pieces again from the body that each chunk names.
#include "physics/base/sort.h"
#include "physics/structures/fragments.h"
#include "runtime/state/saved/parts.h"
#include "runtime/state/validate.h"

cairn_status attach_structure_shapes(const Call *call, cairn_world *draft)
{
    Structures *structures = &draft->structures;
    for (uint32_t id = 0; id < structures->slots.count; id++) {
        if (!structure_is_live(structures, id))
            continue;
        const uint32_t shape = structures->slots.items[id].shape;
        REQUIRE_OF_ROW(shape < draft->shapes.slots.count && draft->shapes.slots.items[shape].geometry, "structures", id,
                       "its shape does not exist");
        write_structure(structures, id)->geometry = draft->shapes.slots.items[shape].geometry;
        shape_table_retain(&draft->shapes, shape);
    }
    return CAIRN_OK;
}

// Each counts as cracked, so the next step looks whether it has come apart, and solves it.
static cairn_status form_pieces(const Call *call, cairn_world *draft, uint32_t id)
{
    Structures *structures = &draft->structures;
    Bodies *bodies = &draft->simulation.bodies;
    const Fabric fabric = fabric_of(structures, id);
    uint64_t *keys = draft->step.keys.items;
    uint32_t *chunks = draft->breakage.fragments.chunks.items, count = 0;
    fabric_derive(&fabric, id);
    for (uint32_t chunk = 0; chunk < fabric.structure->chunk_count; chunk++)
        if (fabric.chunks[chunk].body != NONE)
            keys[count++] = (uint64_t)fabric.chunks[chunk].body << 32 | chunk;
    sort_keys(keys, keys + count, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const uint32_t body = (uint32_t)(keys[first] >> 32);
        for (; end < count && keys[end] >> 32 == body; end++)
            chunks[end - first] = (uint32_t)keys[end];
        REQUIRE_OF_ROW(!body_is_piece(structures, body), "bodies", body, "it is a piece of two structures");
        const bool single = bodies->infos[body].shape != fabric.structure->shape;
        form_piece(structures, bodies, id, body, chunks, end - first, PIECE_CRACKED | (single ? PIECE_SINGLE : 0));
    }
    return CAIRN_OK;
}

cairn_status rebuild_structures(const Call *call, cairn_world *draft)
{
    Structures *structures = &draft->structures;
    Heap *heap = &draft->heap;
    if (!structures->slots.count)
        return CAIRN_OK;
    if (!structures_reserve_pieces(structures, heap, draft->simulation.bodies.slots) ||
        !ARRAY_RESERVE(heap, draft->step.keys, 2 * (size_t)structures->chunks.count + structures->bonds.count + 1) ||
        !ARRAY_RESERVE(heap, draft->breakage.fragments.chunks, structures->chunks.count))
        return call_out_of_memory(call);
    TRY(validate_structure_definitions(&(Validator){call, draft, (uint32_t *)(void *)draft->step.keys.items,
                                                    max_u32(structures->chunks.count, structures->bonds.count)}));
    for (uint32_t id = 0; id < structures->slots.count; id++) {
        if (!structure_is_live(structures, id))
            continue;
        TRY(form_pieces(call, draft, id));
        structures->live++;
    }
    return CAIRN_OK;
}
