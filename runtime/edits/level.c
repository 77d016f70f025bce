#include "runtime/edits/level.h"

#include "physics/simulation/body_life.h"
#include "runtime/edits/copies.h"

static void use_shape(cairn_world *world, uint32_t shape)
{
    if (shape != NONE)
        shape_table_retain(&world->shapes, shape);
}

static void stop_using_shape(cairn_world *world, uint32_t shape)
{
    if (shape != NONE)
        shape_table_release(&world->shapes, shape);
}

// The shapes that a tile has brought go with their last use.
static void let_shape_go(cairn_world *world, uint32_t shape)
{
    stop_using_shape(world, shape);
    if (shape != NONE && !world->shapes.slots.items[shape].uses)
        shape_table_drop_unused(&world->shapes, &world->heap, shape);
}

void level_load_body(cairn_world *world, uint32_t body, const BodyRows *rows)
{
    Bodies *bodies = &world->simulation.bodies;
    staging_take_rows(&world->staging, body, body + 1, 0);
    level_fill_rows(bodies, body, rows);
    use_shape(world, rows->info.shape);
    use_shape(world, rows->info.shape);
    body_count_watcher(bodies, rows->dynamics.flags, 1);
    if (body_has_proxy(bodies, body))
        add_static_proxy(&world->simulation.graph, bodies, body);
}

static void replace_rows(cairn_world *world, uint32_t body, const BodyRows *rows)
{
    Bodies *bodies = &world->simulation.bodies;
    Broadphase *broadphase = world->simulation.graph.broadphase;
    const Bounds from = body_fat_box(&bodies->boxes[body]), to = body_fat_box(&rows->box);
    const bool had_proxy = body_has_proxy(bodies, body);
    use_shape(world, rows->info.shape);
    stop_using_shape(world, bodies->infos[body].shape);
    body_count_watcher(bodies, body_flags(bodies, body), UINT32_MAX);
    body_count_watcher(bodies, rows->dynamics.flags, 1);
    level_replace_rows(bodies, body, rows);
    const bool has_proxy = body_has_proxy(bodies, body);
    if (had_proxy && has_proxy && bounds_contain(from, to) && bounds_contain(to, from))
        return;
    if (had_proxy)
        broadphase_remove(broadphase, body);
    if (has_proxy)
        broadphase_add(broadphase, body, to, LAYER_STATIC);
}

static const Geometry *geometry_of_slot(const cairn_world *world, uint32_t shape)
{
    return shape == NONE ? NULL : world->shapes.slots.items[shape].geometry;
}

// The slot that starts its list of edits in place, or NONE.
static uint32_t head_of(const cairn_world *world, const LevelEdit *edit)
{
    return edits_find_stamped(&world->edits, edit->body, edit->rows.info.generation, EDIT_HEAD);
}

static void set_waiting(Edits *edits, uint32_t head, bool is_waiting)
{
    for (uint32_t slot = head; slot != NONE; slot = edits->records.items[slot].next)
        edits->links.items[slot].is_waiting = is_waiting;
}

// A stamp has only 31 bits, and a file can give any. So records that do not suit the body were another's after all.
static bool records_suit(const Edit *head, const Geometry *loaded, const Geometry *given)
{
    return outlines_match(head->outline, outline_of(given)) &&
           (head->shape != NONE || outlines_match(head->outline, outline_of(loaded)));
}

// The body is as it was loaded.
static const Geometry *edited_geometry(cairn_world *world, const LevelEdit *edit, const Geometry *given)
{
    Edits *edits = &world->edits;
    const uint32_t head = head_of(world, edit);
    if (head == NONE)
        return given;
    if (!records_suit(&edits->records.items[head], world->simulation.bodies.poses[edit->body].geometry, given)) {
        edits_drop_list(world, head);
        return given;
    }
    if (!edits->links.items[head].copy) {
        set_waiting(edits, head, false);
        copy_build(world, head);
    }
    return edits->links.items[head].copy;
}

bool level_plan_wake(cairn_world *world, const LevelEdit *edit, const Geometry *loaded)
{
    const uint32_t slot = head_of(world, edit);
    const Edit *head = slot == NONE ? NULL : &world->edits.records.items[slot];
    if (!head || !records_suit(head, loaded, edit->has_shape ? geometry_of_slot(world, edit->rows.info.shape) : loaded))
        return true;
    const Geometry *base = head->shape == NONE ? loaded : geometry_of_slot(world, head->shape);
    return edits_promise_block(&world->edits, &world->heap, copy_bytes(base, &head->head));
}

bool level_plan_waking(cairn_world *world)
{
    const Bodies *bodies = &world->simulation.bodies;
    edits_begin_plan(&world->edits);
    for (uint32_t i = 0; i < bodies->level.waiting.count; i++) {
        const LevelEdit *edit = &bodies->level.waiting.items[i];
        if (level_has_body(bodies, edit->body, edit->rows.info.generation) &&
            !level_plan_wake(world, edit, bodies->poses[edit->body].geometry))
            return false;
    }
    return true;
}

static void apply_edit(cairn_world *world, const LevelEdit *edit)
{
    Bodies *bodies = &world->simulation.bodies;
    BodyRows rows = level_edited_rows(bodies, edit);
    rows.pose.geometry = edited_geometry(world, edit, geometry_of_slot(world, rows.info.shape));
    if (edit->is_bare)
        level_derive_rows(&rows);
    level_keep_original(bodies, edit->body);
    replace_rows(world, edit->body, &rows);
    if (edit->is_waiting && body_has_proxy(bodies, edit->body))
        note_arrival(&world->simulation.graph.arrivals, (Arrival){.box = body_fat_box(&rows.box)});
}

void level_keep_waiting(cairn_world *world, LevelEdit edit)
{
    Level *level = &world->simulation.bodies.level;
    ASSERT(level->waiting.count < level->waiting.capacity);
    edit.is_waiting = true;
    use_shape(world, edit.rows.info.shape);
    ARRAY_PUSH(level->waiting, edit);
}

void level_wake_edits(cairn_world *world)
{
    Bodies *bodies = &world->simulation.bodies;
    Level *level = &bodies->level;
    for (uint32_t i = level->waiting.count; i--;) {
        LevelEdit *edit = &level->waiting.items[i];
        if (!level_has_body(bodies, edit->body, edit->rows.info.generation))
            continue;
        apply_edit(world, edit);
        stop_using_shape(world, edit->rows.info.shape);
        *edit = level->waiting.items[--level->waiting.count];
    }
}

// Leaves the body as it was loaded.
static void set_edit_aside(cairn_world *world, const Original *original)
{
    Bodies *bodies = &world->simulation.bodies;
    const LevelEdit edit = level_edit_of(bodies, original);
    const uint32_t head = head_of(world, &edit);
    if (head != NONE || level_edit_changes_anything(&edit, original))
        level_keep_waiting(world, edit);
    replace_rows(world, original->body, &original->rows);
    set_waiting(&world->edits, head, true);
    if (head != NONE)
        copy_discard(&world->edits, head);
    bit_set_remove(&bodies->level.edited, original->body);
}

static void untie_run(cairn_world *world, uint32_t first, uint32_t count)
{
    Level *level = &world->simulation.bodies.level;
    for (uint32_t body = bit_set_next(&level->tied, first); body < first + count;
         body = bit_set_next(&level->tied, body + 1))
        body_cut_ties(&world->simulation, body);
    bit_set_assign_run(&level->tied, first, count, false);
    if (bit_set_next(&level->edited, first) >= first + count)
        return;
    for (uint32_t i = level->originals.count; i--;) {
        Original *original = &level->originals.items[i];
        if (original->body - first >= count)
            continue;
        set_edit_aside(world, original);
        *original = level->originals.items[--level->originals.count];
    }
}

void level_unload(cairn_world *world, uint32_t first, uint32_t count)
{
    Bodies *bodies = &world->simulation.bodies;
    Broadphase *broadphase = world->simulation.graph.broadphase;
    untie_run(world, first, count);
    uint32_t run = first; // of proxies
    for (uint32_t body = first; body < first + count; body++) {
        const uint32_t shape = bodies->infos[body].shape, flags = body_flags(bodies, body);
        if (shape == NONE || flags & BODY_DISABLED) {
            broadphase_remove_run(broadphase, run, body - run);
            run = body + 1;
        }
        body_count_watcher(bodies, flags, UINT32_MAX);
        stop_using_shape(world, shape);
        let_shape_go(world, shape);
    }
    broadphase_remove_run(broadphase, run, first + count - run);
    level_set_loaded(bodies, first, count, false);
}

void level_forget_edits(cairn_world *world, uint32_t first, uint32_t count)
{
    Level *level = &world->simulation.bodies.level;
    for (uint32_t i = level->waiting.count; i--;) {
        LevelEdit *edit = &level->waiting.items[i];
        if (edit->body - first >= count)
            continue;
        edits_drop_list(world, head_of(world, edit));
        let_shape_go(world, edit->rows.info.shape);
        *edit = level->waiting.items[--level->waiting.count];
    }
}

void level_revert_edits(cairn_world *world)
{
    Level *level = &world->simulation.bodies.level;
    while (level->waiting.count)
        stop_using_shape(world, level->waiting.items[--level->waiting.count].rows.info.shape);
    while (level->originals.count) {
        const Original *original = &level->originals.items[--level->originals.count];
        replace_rows(world, original->body, &original->rows);
        bit_set_remove(&level->edited, original->body);
    }
}

void level_adopt_edit(cairn_world *world, const LevelEdit *edit)
{
    if (level_has_body(&world->simulation.bodies, edit->body, edit->rows.info.generation))
        apply_edit(world, edit);
    else
        level_keep_waiting(world, *edit);
}

// The lost body borrows its row back, from whatever has it now. As it counts as edited, no original is kept of it.
void level_cut_lost_tie(cairn_world *world, const LevelTie *tie)
{
    Bodies *bodies = &world->simulation.bodies;
    Level *level = &bodies->level;
    const uint32_t body = tie->body;
    staging_take_rows(&world->staging, body, body + 1, 0);
    const bool is_taken = bit_set_has(&level->loaded, body), is_edited = bit_set_has(&level->edited, body);
    const BodyRows owner = is_taken ? body_rows(bodies, body) : (BodyRows){0};
    level_fill_rows(bodies, body, &(BodyRows){.info = {.generation = tie->generation, .user_data = tie->user_data}});
    level_set_tie(bodies, tie);
    bit_set_add(&level->edited, body);
    body_cut_ties(&world->simulation, body);
    level_fill_rows(bodies, body, &owner);
    bit_set_assign_run(&level->edited, body, 1, is_edited);
    bit_set_assign_run(&level->tied, body, 1, is_edited);
}
