// What a checkpoint holds of the level: its edits, and the ties of the bodies that the state refers to.
#include "runtime/api/checks.h"
#include "runtime/edits/level.h"
#include "runtime/state/checkpoint.h"

void checkpoint_size_level(const cairn_world *world, CheckpointLevel *header)
{
    const Level *level = &world->simulation.bodies.level;
    header->edit_room = level->originals.capacity;
    header->tie_room = level->end ? world->simulation.graph.pairs.slots.capacity + header->edit_room : 0;
}

void checkpoint_write_level(cairn_world *world, unsigned char *buffer, const CheckpointMap *map,
                            CheckpointLevel *header)
{
    Bodies *bodies = &world->simulation.bodies;
    Level *level = &bodies->level;
    header->watchers = level->watchers;
    for (; header->edits < level_edit_count(level); header->edits++) {
        const LevelEdit edit = level_edit_at(bodies, header->edits);
        memcpy(buffer + map->level_edits + header->edits * sizeof edit, &edit, sizeof edit);
    }
    for (uint32_t body = bit_set_next(&level->tied, 0); body != NONE; body = bit_set_next(&level->tied, body + 1)) {
        if (body_has_ties(bodies, body)) {
            const LevelTie tie = level_tie_of(bodies, body);
            memcpy(buffer + map->level_ties + header->ties++ * sizeof tie, &tie, sizeof tie);
        } else if (!bit_set_has(&level->edited, body)) {
            bit_set_remove(&level->tied, body);
        }
    }
}

static LevelEdit edit_at(const OpenCheckpoint *checkpoint, uint32_t index)
{
    LevelEdit edit;
    memcpy(&edit, checkpoint->bytes + checkpoint->map.level_edits + index * sizeof edit, sizeof edit);
    return edit;
}

static LevelTie tie_at(const OpenCheckpoint *checkpoint, uint32_t index)
{
    LevelTie tie;
    memcpy(&tie, checkpoint->bytes + checkpoint->map.level_ties + index * sizeof tie, sizeof tie);
    return tie;
}

cairn_status check_level_restorable(const Call *call, const OpenCheckpoint *checkpoint)
{
    const uint32_t slots = checkpoint_records(&checkpoint->header, PAGES_BODIES);
    const uint32_t most = bodies_most(&call->world->simulation.bodies);
    if (slots > most)
        return call_fail(call, CAIRN_ERROR_INVALID,
                         "the checkpoint's bodies have indices up to %u, and the level has since taken those from %u",
                         slots - 1, most);
    for (uint32_t i = 0; i < checkpoint->header.level.edits; i++) {
        const LevelEdit edit = edit_at(checkpoint, i);
        TRY(check_shape_restorable(call, &checkpoint->header, edit.body, edit.rows.info.shape));
    }
    return CAIRN_OK;
}

void restore_level(cairn_world *world, const OpenCheckpoint *checkpoint)
{
    Bodies *bodies = &world->simulation.bodies;
    const CheckpointLevel *header = &checkpoint->header.level;
    bodies->watchers += bodies->level.watchers - (uint32_t)header->watchers;
    level_clear_ties(bodies);
    level_revert_edits(world);
    for (uint32_t i = 0; i < header->edits; i++) {
        const LevelEdit edit = edit_at(checkpoint, i);
        level_adopt_edit(world, &edit);
    }
    for (uint32_t i = 0; i < header->ties; i++) {
        const LevelTie tie = tie_at(checkpoint, i);
        if (level_has_body(bodies, tie.body, tie.generation))
            level_set_tie(bodies, &tie);
    }
}

void cut_lost_level_ties(cairn_world *world, const OpenCheckpoint *checkpoint)
{
    for (uint32_t i = 0; i < checkpoint->header.level.ties; i++) {
        const LevelTie tie = tie_at(checkpoint, i);
        if (level_has_body(&world->simulation.bodies, tie.body, tie.generation))
            continue;
        level_cut_lost_tie(world, &tie);
        world->step.resume_at = 0;
    }
}

// `missing` may be null.
static uint32_t list_missing(const cairn_world *world, const OpenCheckpoint *checkpoint, cairn_body *missing)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < checkpoint->header.level.ties; i++) {
        const LevelTie tie = tie_at(checkpoint, i);
        if (level_has_body(&world->simulation.bodies, tie.body, tie.generation))
            continue;
        if (missing)
            missing[count] = (cairn_body){tie.body, tie.generation + world->tag};
        count++;
    }
    return count;
}

cairn_status cairn_world_get_missing_bodies(const cairn_world *world, const void *checkpoint, size_t size,
                                            cairn_body *bodies, uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    OpenCheckpoint opened = {.bytes = checkpoint};
    TRY(checkpoint_open(&call, &opened, size));
    TRY(check_list(&call, bodies, capacity, list_missing(world, &opened, NULL), count));
    list_missing(world, &opened, bodies);
    return CAIRN_OK;
}
