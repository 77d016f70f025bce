#include "physics/bodies/level.h"

#include "physics/base/hash.h"

bool level_reserve(Bodies *bodies, Heap *heap, uint32_t end)
{
    Level *level = &bodies->level;
    return bodies_reserve_rows(bodies, heap, end) && bit_set_reserve(&level->loaded, heap, end) &&
           bit_set_reserve(&level->edited, heap, end) && bit_set_reserve(&level->tied, heap, end);
}

void level_cover(Level *level, uint32_t first, uint32_t end)
{
    if (!level->end || first < level->first)
        level->first = level->full_end = first;
    level->end = max_u32(level->end, end);
    bit_set_extend(&level->loaded, end);
    bit_set_extend(&level->edited, end);
    bit_set_extend(&level->tied, end);
}

bool level_reserve_edits(Level *level, Heap *heap, uint32_t more)
{
    const size_t wanted = (size_t)level_edit_count(level) + more;
    return ARRAY_RESERVE(heap, level->originals, wanted) && ARRAY_RESERVE(heap, level->waiting, wanted);
}

uint32_t level_find_room(const Level *level, uint32_t from, uint32_t count)
{
    uint32_t start = max_u32(from, level->full_end);
    for (uint32_t taken; (taken = bit_set_next(&level->loaded, start)) != NONE && taken - start < count;)
        start = bit_set_next_absent(&level->loaded, taken);
    return start;
}

void level_set_loaded(Bodies *bodies, uint32_t first, uint32_t count, bool loaded)
{
    Level *level = &bodies->level;
    ASSERT(first >= level->first && first + count <= level->end);
    bit_set_assign_run(&level->loaded, first, count, loaded);
    level->live += loaded ? count : 0 - count;
    level->full_end = bit_set_next_absent(&level->loaded, min_u32(level->full_end, first));
    pages_mark_run(&bodies->pages, first, count);
}

uint32_t level_generation_of(const BodyRows *rows)
{
    uint64_t hash = rows->pose.geometry ? rows->pose.geometry->hash : 0;
    hash = xxh64(&rows->pose.center, sizeof(Position), hash);
    hash = xxh64(&rows->pose.rotation, sizeof(Quat), hash);
    hash = xxh64(&rows->info.filter, sizeof(Filter), hash);
    hash = xxh64(&rows->info.material, sizeof(Material), hash);
    return (uint32_t)xxh64(&(uint32_t){rows->dynamics.flags & BODY_CALLER_FLAGS}, sizeof(uint32_t), hash) | 1;
}

BodyRows body_rows(const Bodies *bodies, uint32_t body)
{
    return (BodyRows){bodies->poses[body], bodies->motions[body], bodies->boxes[body], bodies->dynamics[body],
                      bodies->infos[body]};
}

Bodies *open_lone_body(LoneBody *lone, BodyRows *rows)
{
    *lone = (LoneBody){.node = UNLINKED_NODE(BODY_STATIC),
                       .store = {&rows->pose, &rows->motion, &rows->dynamics, &rows->box, &lone->load, &lone->node,
                                 &rows->info, &lone->marks, .slots = 1}};
    return &lone->store;
}

void level_replace_rows(Bodies *bodies, uint32_t body, const BodyRows *rows)
{
    mark_body(bodies, body);
    *(BodyPose *)&bodies->poses[body] = rows->pose;
    *(BodyMotion *)&bodies->motions[body] = rows->motion;
    *(BodyBox *)&bodies->boxes[body] = rows->box;
    *(BodyDynamics *)&bodies->dynamics[body] = rows->dynamics;
    *(BodyInfo *)&bodies->infos[body] = rows->info;
    bodies->had_sensors |= rows_have_sensor(rows);
}

void level_fill_rows(Bodies *bodies, uint32_t body, const BodyRows *rows)
{
    level_replace_rows(bodies, body, rows);
    *(BodyLoad *)&bodies->loads[body] = (BodyLoad){0};
    *write_node(bodies, body) = UNLINKED_NODE(BODY_STATIC);
    *write_marks(bodies, body) = 0;
}

static BodyRows untied_rows(const Bodies *bodies, uint32_t body)
{
    BodyRows rows = body_rows(bodies, body);
    rows.dynamics.flags &= ~BODY_TIES;
    rows.info.first_joint = NONE;
    return rows;
}

void level_keep_original(Bodies *bodies, uint32_t body)
{
    Level *level = &bodies->level;
    if (bit_set_has(&level->edited, body))
        return;
    ASSERT(level->originals.count < level->originals.capacity);
    ARRAY_PUSH(level->originals, ((Original){untied_rows(bodies, body), body}));
    bit_set_add(&level->edited, body);
    bit_set_add(&level->tied, body);
}

bool level_visit_loaded(const Bodies *bodies, LoadedVisitor *visit, void *context)
{
    const Level *level = &bodies->level;
    for (uint32_t body = bit_set_next(&level->loaded, 0); body != NONE; body = bit_set_next(&level->loaded, body + 1)) {
        const BodyRows rows = body_rows(bodies, body);
        if (!bit_set_has(&level->edited, body) && !visit(context, body, &rows))
            return false;
    }
    for (uint32_t i = 0; i < level->originals.count; i++)
        if (!visit(context, level->originals.items[i].body, &level->originals.items[i].rows))
            return false;
    return true;
}

uint32_t level_loaded_shape(const Bodies *bodies, uint32_t body)
{
    const Level *level = &bodies->level;
    for (uint32_t i = bit_set_has(&level->edited, body) ? level->originals.count : 0; i--;)
        if (level->originals.items[i].body == body)
            return level->originals.items[i].rows.info.shape;
    return bodies->infos[body].shape;
}

static bool count_shape(void *counts, uint32_t body, const BodyRows *rows)
{
    (void)body;
    if (rows->info.shape != NONE)
        ((uint32_t *)counts)[rows->info.shape]++;
    return true;
}

void count_loaded_shapes(const Bodies *bodies, uint32_t *counts)
{
    level_visit_loaded(bodies, count_shape, counts);
}

static void leave_out_the_loaders(LevelEdit *edit)
{
    if (!edit->has_shape) {
        edit->rows.pose.geometry = NULL;
        edit->rows.info.shape = NONE;
    }
    if (!edit->has_user_data)
        edit->rows.info.user_data = 0;
}

LevelEdit level_edit_of(const Bodies *bodies, const Original *original)
{
    const BodyInfo *info = &bodies->infos[original->body];
    LevelEdit edit = {.rows = untied_rows(bodies, original->body),
                      .body = original->body,
                      .has_shape = info->shape != original->rows.info.shape,
                      .has_user_data = info->user_data != original->rows.info.user_data};
    leave_out_the_loaders(&edit);
    return edit;
}

bool level_edit_changes_anything(const LevelEdit *edit, const Original *original)
{
    LevelEdit none = {.rows = original->rows};
    leave_out_the_loaders(&none);
    none.rows.info.requeried_at = edit->rows.info.requeried_at;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): any other bit is a change.
    return edit->has_shape || edit->has_user_data || memcmp(&none.rows, &edit->rows, sizeof none.rows) != 0;
}

BodyRows level_edited_rows(const Bodies *bodies, const LevelEdit *edit)
{
    BodyRows rows = edit->rows;
    if (!edit->has_shape) {
        rows.pose.geometry = bodies->poses[edit->body].geometry;
        rows.info.shape = bodies->infos[edit->body].shape;
    }
    if (!edit->has_user_data)
        rows.info.user_data = bodies->infos[edit->body].user_data;
    return rows;
}

LevelEdit level_edit_at(const Bodies *bodies, uint32_t index)
{
    const Level *level = &bodies->level;
    return index < level->originals.count ? level_edit_of(bodies, &level->originals.items[index])
                                          : level->waiting.items[index - level->originals.count];
}

uint32_t level_next_tied(const Bodies *bodies, uint32_t from)
{
    uint32_t body = bit_set_next(&bodies->level.tied, from);
    while (body != NONE && !body_has_ties(bodies, body))
        body = bit_set_next(&bodies->level.tied, body + 1);
    return body;
}

LevelTie level_tie_of(const Bodies *bodies, uint32_t body)
{
    const BodyInfo *info = &bodies->infos[body];
    return (LevelTie){body,
                      info->generation,
                      info->user_data,
                      bodies->nodes[body].first_pair,
                      info->first_joint,
                      body_flags(bodies, body) & BODY_TIES,
                      bodies->marks[body]};
}

// It marks no page, since nothing that follows the level's pages has any use for ties.
void level_set_tie(Bodies *bodies, const LevelTie *tie)
{
    BodyDynamics *dynamics = (BodyDynamics *)&bodies->dynamics[tie->body];
    dynamics->flags = (dynamics->flags & ~BODY_TIES) | (tie->flags & BODY_TIES);
    ((BodyInfo *)&bodies->infos[tie->body])->first_joint = tie->first_joint;
    ((BodyNode *)&bodies->nodes[tie->body])->first_pair = tie->first_pair;
    *(uint8_t *)&bodies->marks[tie->body] = tie->marks & MARK_BOX_MOVED;
    bit_set_add(&bodies->level.tied, tie->body);
}

void level_stop_ignoring(Bodies *bodies, uint32_t body)
{
    ((BodyDynamics *)&bodies->dynamics[body])->flags &= ~(uint32_t)BODY_IGNORES;
}

void level_clear_ties(Bodies *bodies)
{
    BitSet *tied = &bodies->level.tied;
    for (uint32_t body = bit_set_next(tied, 0); body != NONE; body = bit_set_next(tied, body + 1)) {
        level_set_tie(bodies, &(LevelTie){.body = body, .first_pair = NONE, .first_joint = NONE});
        bit_set_remove(tied, body);
    }
}

void level_note_pairs(Bodies *bodies, const uint64_t *keys, uint32_t count)
{
    for (uint32_t i = 0; bodies->level.live && i < count; i++)
        if ((uint32_t)keys[i] >= bodies->slots)
            bit_set_add(&bodies->level.tied, (uint32_t)keys[i]);
}
