#include "runtime/edits/copies.h"

#include "physics/bodies/level.h"
#include "physics/shapes/compound_copy.h"
#include "physics/simulation/reshape.h"

static const Geometry *base_of(const cairn_world *world, uint32_t head)
{
    const Edit *edit = &world->edits.records.items[head];
    return edit->shape == NONE ? base_geometry(world, edit->body) : world->shapes.slots.items[edit->shape].geometry;
}

static const Edit *record_of(const cairn_world *world, uint32_t head, EditKind kind, uint32_t index)
{
    return edits_get(&world->edits, world->edits.records.items[head].body, edit_key(kind, index));
}

EditHead head_of_body(const cairn_world *world, uint32_t body)
{
    const Edit *head = edits_get(&world->edits, body, EDIT_HEAD);
    if (head)
        return head->head;
    const Geometry *base = base_geometry(world, body);
    const uint32_t count = geometry_has_parts(base) ? as_compound(base)->part_count : 0;
    return (EditHead){.room = count, .id_count = count};
}

Outline outline_of(const Geometry *geometry)
{
    if (geometry && geometry_has_parts(geometry))
        return (Outline){.part_count = as_compound(geometry)->part_count};
    if (!geometry || geometry->kind != GEOMETRY_HEIGHT_FIELD)
        return (Outline){0};
    const HeightField *field = as_height_field(geometry);
    return (Outline){field->count_x, field->count_z, field->material_count, 0};
}

size_t copy_bytes(const Geometry *base, const EditHead *head)
{
    return geometry_has_parts(base) ? compound_copy_bytes(head->room, head->owns_parts)
                                    : height_field_copy_bytes(as_height_field(base));
}

static PartState state_in(const cairn_world *world, uint32_t head, const Edit *span, uint32_t id)
{
    if (span)
        return (PartState)span->states[id % SPAN_PARTS];
    const bool inherited =
        !world->edits.records.items[head].head.is_piece && id < as_compound(base_of(world, head))->part_count;
    return inherited ? PART_ENABLED : PART_GONE;
}

PartState part_state(const cairn_world *world, uint32_t head, uint32_t id)
{
    return state_in(world, head, record_of(world, head, EDIT_SPAN, id / SPAN_PARTS), id);
}

Part placed_part(const cairn_world *world, const Edit *edit)
{
    const PlacedPart *placed = &edit->part;
    Part part = {.geometry = world->shapes.slots.items[edit->shape].geometry,
                 .pose = placed->pose,
                 .material = placed->material,
                 .filter = {placed->category, placed->mask, placed->group, 0},
                 .user_data = placed->user_data,
                 .density = placed->density,
                 .has_material = placed->flags & SAVED_PART_MATERIAL,
                 .has_filter = placed->flags & SAVED_PART_FILTER,
                 .sensor = placed->flags & SAVED_PART_SENSOR};
    part.bounds = part_bounds(&part);
    return part;
}

static void refresh_part(const cairn_world *world, uint32_t head, CompoundCopy *copy, uint32_t id)
{
    compound_copy_remove(copy, id);
    if (!copy->compound.borrowed_parts) {
        const Compound *base = as_compound(base_of(world, head));
        const Edit *edit = record_of(world, head, EDIT_PART, id);
        const Part part = edit && edit->shape != NONE ? placed_part(world, edit)
                          : id < base->part_count     ? compound_parts(base)[id]
                                                      : (Part){0};
        compound_copy_set_part(copy, id, &part);
    }
    if (part_state(world, head, id) == PART_ENABLED)
        compound_copy_insert(copy, id);
}

static void refresh_span(const cairn_world *world, uint32_t head, CompoundCopy *copy, uint32_t index)
{
    const Edit *span = record_of(world, head, EDIT_SPAN, index);
    for (uint32_t id = index * SPAN_PARTS; id < min_u32((index + 1) * SPAN_PARTS, copy->compound.part_count); id++)
        if (compound_copy_holds(copy, id) != (state_in(world, head, span, id) == PART_ENABLED))
            refresh_part(world, head, copy, id);
}

static void refresh_patch(const cairn_world *world, uint32_t head, HeightField *copy, uint32_t index)
{
    const uint32_t x = index % patches_per_row(copy), z = index / patches_per_row(copy);
    const Edit *edit = record_of(world, head, EDIT_PATCH, index);
    const HeightPatch patch = edit ? edit->patch : height_field_patch(as_height_field(base_of(world, head)), x, z);
    height_field_set_patch(copy, x, z, &patch);
    height_field_refit(
        copy, (SampleRange){PATCH_SIDE * x, PATCH_SIDE * z, PATCH_SIDE * (x + 1) - 1, PATCH_SIDE * (z + 1) - 1});
}

void copy_refresh(const cairn_world *world, uint32_t head, Geometry *copy, uint32_t key)
{
    if (key_kind(key) == EDIT_PATCH)
        refresh_patch(world, head, (HeightField *)copy, key_index(key));
    else if (key_kind(key) == EDIT_SPAN)
        refresh_span(world, head, (CompoundCopy *)copy, key_index(key));
    else if (key_kind(key) == EDIT_PART)
        refresh_part(world, head, (CompoundCopy *)copy, key_index(key));
}

void copy_written(Edits *edits, uint32_t head, uint32_t key)
{
    edits->journal.items[edits->clock++ % JOURNAL_LENGTH] = (EditName){edits->records.items[head].body, key};
    edits->links.items[head].changed = edits->clock;
}

static Geometry *begin_compound(const cairn_world *world, uint32_t head, void *block)
{
    const EditHead *layout = &world->edits.records.items[head].head;
    const Compound *base = as_compound(base_of(world, head));
    CompoundCopy *copy = compound_copy_begin(block, base, layout->room, layout->owns_parts);
    if (!layout->is_piece)
        compound_copy_fill(copy, base->part_count);
    return &copy->compound.geometry;
}

void copy_build(cairn_world *world, uint32_t head)
{
    Edits *edits = &world->edits;
    const Geometry *base = base_of(world, head);
    void *block = edits_take_block(edits, copy_bytes(base, &edits->records.items[head].head));
    Geometry *copy = geometry_has_parts(base) ? begin_compound(world, head, block)
                                              : &height_field_copy(block, as_height_field(base))->geometry;
    for (uint32_t slot = edits->records.items[head].next; slot != NONE; slot = edits->records.items[slot].next)
        copy_refresh(world, head, copy, edits->records.items[slot].key);
    copy_written(edits, head, EDIT_HEAD);
    EditLink *link = &edits->links.items[head];
    link->copy = copy;
    link->built = edits->clock;
    link->lowest_vacancy = 0;
}

void copy_discard(Edits *edits, uint32_t head)
{
    EditLink *link = &edits->links.items[head];
    if (!link->copy)
        return;
    edits_shelve_block(edits, link->copy, (size_t)link->copy->bytes);
    link->copy = NULL;
    copy_written(edits, head, EDIT_HEAD);
}

bool body_promise_copy(cairn_world *world, uint32_t body, const EditHead *wanted, size_t records)
{
    const Edit *head = edits_get(&world->edits, body, EDIT_HEAD);
    const bool has_copy = head && heads_share_layout(&head->head, wanted);
    return edits_promise_records(&world->edits, &world->heap, records + !head) &&
           (has_copy ||
            edits_promise_block(&world->edits, &world->heap, copy_bytes(base_geometry(world, body), wanted)));
}

void edit_hold_shape(cairn_world *world, Edit *edit, uint32_t shape)
{
    if (shape != NONE)
        shape_table_retain(&world->shapes, shape);
    if (edit->shape != NONE)
        shape_table_let_go(&world->shapes, &world->heap, edit->shape);
    edit->shape = shape;
}

static uint32_t add_head(cairn_world *world, uint32_t body)
{
    const Bodies *bodies = &world->simulation.bodies;
    const uint32_t head = edits_add(&world->edits, body, EDIT_HEAD), shape = bodies->infos[body].shape;
    Edit *edit = write_edit(&world->edits, head);
    edit->stamp = body < bodies->slots ? 0 : bodies->infos[body].generation;
    if (edit->stamp)
        edit->outline = outline_of(base_geometry(world, body));
    if (!edit->stamp || shape != level_loaded_shape(bodies, body))
        edit_hold_shape(world, edit, shape);
    return head;
}

uint32_t body_open_copy(cairn_world *world, uint32_t body, const EditHead *wanted)
{
    Edits *edits = &world->edits;
    uint32_t head = edits_find(edits, body, EDIT_HEAD);
    if (head != NONE && heads_share_layout(&edits->records.items[head].head, wanted))
        return head;
    if (head == NONE)
        head = add_head(world, body);
    write_edit(edits, head)->head = *wanted;
    copy_discard(edits, head);
    copy_build(world, head);
    body_adopt_copy(&world->simulation, body, edits->links.items[head].copy);
    return head;
}

void body_drop_edits(cairn_world *world, uint32_t body)
{
    edits_drop_list(world, edits_find(&world->edits, body, EDIT_HEAD));
}

void edits_drop_list(cairn_world *world, uint32_t head)
{
    Edits *edits = &world->edits;
    for (uint32_t slot = head, next; slot != NONE; slot = next) {
        Edit *edit = write_edit(edits, slot);
        next = edit->next;
        copy_discard(edits, slot);
        edits_unlink(edits, slot);
        edit_hold_shape(world, edit, NONE);
        *edit = (Edit){NONE, 0, NONE, NONE, .words = {0}};
    }
}

void body_attach_edits(cairn_world *world, uint32_t body)
{
    const uint32_t head = edits_find(&world->edits, body, EDIT_HEAD);
    Bodies *bodies = &world->simulation.bodies;
    if (head != NONE && body_is_live(bodies, body) &&
        bodies->poses[body].geometry != world->edits.links.items[head].copy)
        write_pose(bodies, body)->geometry = world->edits.links.items[head].copy;
}
