#include "runtime/edits/rollback.h"

#include "physics/bodies/level.h"
#include "runtime/edits/copies.h"

static bool is_of_same_place(const Edit *a, const Edit *b)
{
    return a->body == b->body && a->key == b->key && a->stamp == b->stamp;
}

static bool keeps_copy(const Edit *old, const Edit *now)
{
    return is_of_same_place(now, old) && now->shape == old->shape && heads_share_layout(&now->head, &old->head) &&
           outlines_match(now->outline, old->outline);
}

static bool must_wait(const cairn_world *world, const Edit *edit)
{
    return edit->stamp && !level_has_body(&world->simulation.bodies, edit->body, edit->stamp);
}

static bool promise_copy(cairn_world *world, const Edit *head)
{
    const uint32_t shape =
        head->shape == NONE ? level_loaded_shape(&world->simulation.bodies, head->body) : head->shape;
    const Geometry *base = shape == NONE ? NULL : world->shapes.slots.items[shape].geometry;
    return (head->stamp && !outlines_match(head->outline, outline_of(base))) ||
           edits_promise_block(&world->edits, &world->heap, copy_bytes(base, &head->head));
}

bool edits_plan_restore(cairn_world *world, const unsigned char *records, uint32_t count)
{
    Edits *edits = &world->edits;
    edits_begin_plan(edits);
    for (uint32_t slot = 0; slot < edits->records.count; slot++)
        if (edits->links.items[slot].copy)
            edits_expect_block(edits, (size_t)edits->links.items[slot].copy->bytes);
    for (uint32_t slot = 0; slot < count; slot++) {
        Edit edit;
        memcpy(&edit, records + slot * sizeof edit, offsetof(Edit, next));
        if (edit.body == NONE || edit.key != EDIT_HEAD)
            continue;
        memcpy(&edit, records + slot * sizeof edit, sizeof edit);
        if (!must_wait(world, &edit) && !promise_copy(world, &edit))
            return false;
    }
    return true;
}

void edits_restore_slot(cairn_world *world, uint32_t slot, const void *record)
{
    Edits *edits = &world->edits;
    Edit *edit = (Edit *)&edits->records.items[slot];
    const Edit vacant = {NONE, 0, NONE, NONE, .words = {0}};
    Edit old = slot < edits->records.count ? *edit : vacant, now = vacant;
    if (record)
        memcpy(&now, record, sizeof now);
    if (is_of_same_place(&now, &old) && now.shape == old.shape && memcmp(now.words, old.words, sizeof now.words) == 0)
        return;
    if (old.body != NONE) {
        if (!keeps_copy(&old, &now))
            copy_discard(edits, slot);
        edits_unlink(edits, slot);
        if (!edits->links.items[slot].is_waiting)
            ARRAY_PUSH(edits->restored, ((EditName){old.body, old.key}));
    }
    if (now.shape != NONE)
        shape_table_retain(&world->shapes, now.shape);
    if (old.shape != NONE) // it stays, even if it is implicit, since another slot may be about to name it
        shape_table_release(&world->shapes, old.shape);
    *edit = now;
    if (now.body == NONE)
        return;
    edits_link(edits, slot);
    edits->links.items[slot].is_waiting = must_wait(world, &now);
    if (!is_of_same_place(&now, &old) && !edits->links.items[slot].is_waiting)
        ARRAY_PUSH(edits->restored, ((EditName){now.body, now.key}));
}

void edits_finish_restore(cairn_world *world)
{
    Edits *edits = &world->edits;
    for (; edits->restored.count; edits->restored.count--) {
        const EditName name = edits->restored.items[edits->restored.count - 1];
        const uint32_t head = edits_find(edits, name.body, EDIT_HEAD);
        if (head == NONE || !edits->links.items[head].copy)
            continue;
        copy_refresh(world, head, edits->links.items[head].copy, name.key);
        copy_written(edits, head, name.key);
        edits->links.items[head].lowest_vacancy = 0;
    }
    // A body's record has the address that its copy had then. The level sees to its own.
    for (uint32_t slot = 0; slot < edits->records.count; slot++) {
        const Edit *edit = &edits->records.items[slot];
        if (edit->body == NONE || edit->key != EDIT_HEAD || edit->stamp)
            continue;
        if (!edits->links.items[slot].copy)
            copy_build(world, slot);
        body_attach_edits(world, edit->body);
    }
}
