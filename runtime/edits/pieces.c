#include "runtime/edits/pieces.h"

#include "physics/shapes/compound_copy.h"
#include "physics/simulation/reshape.h"

void pieces_begin_plan(cairn_world *world)
{
    edits_begin_plan(&world->edits);
}

// A piece has a span for each of its parts already.
bool pieces_plan_source(cairn_world *world, uint32_t body)
{
    const EditHead head = head_of_body(world, body);
    const uint32_t spans = divide_up(head.id_count, SPAN_PARTS);
    world->edits.widest_source = max_u32(world->edits.widest_source, spans);
    return body_promise_copy(world, body, &head, head.is_piece ? 0 : spans);
}

bool pieces_plan_piece(cairn_world *world, uint32_t part_count)
{
    Edits *edits = &world->edits;
    return edits_promise_records(edits, &world->heap, 1 + min_u32(part_count, edits->widest_source)) &&
           edits_promise_block(edits, &world->heap, compound_copy_bytes(part_count, false));
}

static uint64_t signature_of(const uint32_t *ids, uint32_t count)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t mixed = (ids[i] + UINT64_C(1)) * 0x9E3779B97F4A7C15U;
        sum += (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9U ^ mixed >> 31;
    }
    return sum;
}

static void make_piece(cairn_world *world, uint32_t source, uint32_t body, const uint32_t *ids, uint32_t count)
{
    Edits *edits = &world->edits;
    const uint32_t shape = world->simulation.bodies.infos[edits->records.items[source].body].shape,
                   head = edits_add(edits, body, EDIT_HEAD);
    const uint64_t signature = signature_of(ids, count);
    Edit *edit = write_edit(edits, head);
    edit_hold_shape(world, edit, shape);
    edit->head = (EditHead){.is_piece = 1,
                            .room = count,
                            .signature = {(uint32_t)signature, (uint32_t)(signature >> 32)},
                            .id_count = edits->records.items[source].head.id_count};
    copy_build(world, head);
    for (uint32_t i = 0; i < count; i++)
        copy_set_state(world, head, ids[i], PART_ENABLED);
    shape_table_retain(&world->shapes, shape);
    body_set_geometry(&world->simulation, body, edits->links.items[head].copy, shape);
}

void piece_split_off(cairn_world *world, uint32_t from, uint32_t to, const uint32_t *ids, uint32_t count)
{
    const EditHead layout = head_of_body(world, from);
    ASSERT(!layout.owns_parts);
    const uint32_t head = body_open_copy(world, from, &layout);
    const Geometry *copy = world->edits.links.items[head].copy;
    const uint32_t old_traits = meeting_traits(copy);
    Bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        ASSERT(body_has_part(world, from, ids[i]));
        box = bounds_union(box, compound_parts(as_compound(copy))[ids[i]].bounds);
        copy_set_state(world, head, ids[i], PART_GONE);
    }
    body_copy_changed(&world->simulation, from, box, old_traits);
    if (to != NONE)
        make_piece(world, head, to, ids, count);
}

bool body_has_part(const cairn_world *world, uint32_t body, uint32_t id)
{
    return body_part_state(world, body, id) != PART_GONE;
}
