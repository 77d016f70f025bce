#include "runtime/edits/rollback.h"

#include "runtime/edits/copies.h"

static bool keeps_copy(const Edit *old, const Edit *now)
{
    return now->body == old->body && now->key == old->key && now->shape == old->shape &&
           heads_share_layout(&now->head, &old->head);
}

void edits_restore_slot(cairn_world *world, uint32_t slot, const void *record)
{
    Edits *edits = &world->edits;
    Edit *edit = (Edit *)&edits->records.items[slot];
    const Edit vacant = {NONE, 0, NONE, NONE, .words = {0}};
    Edit old = slot < edits->records.count ? *edit : vacant, now = vacant;
    if (record)
        memcpy(&now, record, sizeof now);
    if (now.body == old.body && now.key == old.key && now.shape == old.shape &&
        memcmp(now.words, old.words, sizeof now.words) == 0)
        return;
    if (old.body != NONE) {
        if (!keeps_copy(&old, &now))
            copy_discard(edits, slot);
        edits_unlink(edits, slot);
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
    if (now.body != old.body || now.key != old.key)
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
    // A body's record has the address that its copy had then.
    for (uint32_t slot = 0; slot < edits->records.count; slot++) {
        const Edit *edit = &edits->records.items[slot];
        if (edit->body == NONE || edit->key != EDIT_HEAD)
            continue;
        if (!edits->links.items[slot].copy)
            copy_build(world, slot);
        body_attach_edits(world, edit->body);
    }
}
