// Reads a saved world's level, and writes and reads the caches of its edits and ties.
#include "runtime/edits/level.h"
#include "physics/simulation/body_life.h"
#include "runtime/api/indices.h"
#include "runtime/state/saved/descriptions.h"
#include "runtime/state/saved/parts.h"
#include "runtime/state/validate.h"

typedef struct LevelRows {
    const char *name;
    RowReader own, parts[ROW_PARTS];
} LevelRows;

static cairn_status open_level_rows(const Call *call, const SavedTables *tables, const char *name, LevelRows *rows)
{
    rows->name = name;
    TRY(open_table(call, tables, name, &saved_level_body_layout, &rows->own));
    for (int i = 0; i < ROW_PARTS; i++)
        TRY(open_rows(call, &rows->own.table, row_parts[i].layout, &rows->parts[i]));
    return check_row_size(call, &rows->own.table, sizeof(LevelEdit));
}

static cairn_status read_level_row(const Call *call, const LevelRows *rows, uint32_t row, LevelEdit *edit)
{
    SavedLevelBody saved = {.body = NONE};
    TRY(read_row(call, &rows->own, row, &saved));
    *edit = (LevelEdit){.rows.info = {.shape = NONE, .target = NONE, .first_joint = NONE},
                        .body = saved.body,
                        .has_shape = saved.has_shape,
                        .has_user_data = saved.has_user_data,
                        .is_waiting = true,
                        .is_bare = true};
    for (int i = 0; i < ROW_PARTS; i++)
        TRY(read_row(call, &rows->parts[i], row, (char *)&edit->rows + row_parts[i].offset));
    if (saved.flags & ~(uint32_t)BODY_CALLER_FLAGS)
        return call_fail(call, CAIRN_ERROR_UNSUPPORTED, "body %u has flags that this library does not have: 0x%x",
                         saved.body, saved.flags & ~(uint32_t)BODY_CALLER_FLAGS);
    edit->rows.dynamics.flags = saved.flags;
    const ShapeTable *shapes = &call->world->shapes;
    const uint32_t shape = edit->rows.info.shape;
    REQUIRE_OF_ROW(saved.body >= bodies_most(&call->world->simulation.bodies) && saved.body < MAX_BODIES, rows->name,
                   row, "its index is not the level's");
    REQUIRE_OF_ROW(shape == NONE ||
                       (saved.has_shape && shape < shapes->slots.count && shapes->slots.items[shape].geometry),
                   rows->name, row, "its shape does not exist");
    edit->rows.pose.geometry = shape == NONE ? NULL : shapes->slots.items[shape].geometry;
    return validate_level_rows(&(Validator){.call = call, .world = call->world}, edit->rows, saved.body, false);
}

static bool cover(cairn_world *draft, uint32_t count, uint32_t first, uint32_t end)
{
    if (!simulation_reserve_level(&draft->simulation, &draft->heap, count, end))
        return false;
    level_cover(&draft->simulation.bodies.level, first, end);
    return true;
}

static bool load_body(cairn_world *draft, uint32_t body, const BodyRows *rows)
{
    Bodies *bodies = &draft->simulation.bodies;
    if (!cover(draft, bodies->level.live + 1, body, body + 1))
        return false;
    level_set_loaded(bodies, body, 1, true);
    level_load_body(draft, body, rows);
    return true;
}

static cairn_status read_bodies(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    LevelRows rows;
    TRY(open_level_rows(call, tables, "level bodies", &rows));
    for (uint32_t row = 0; row < rows.own.table.count; row++) {
        LevelEdit loaded;
        TRY(read_level_row(call, &rows, row, &loaded));
        REQUIRE_OF_ROW(!body_is_live(&draft->simulation.bodies, loaded.body), rows.name, row, "its index is taken");
        level_derive_rows(&loaded.rows);
        if (!load_body(draft, loaded.body, &loaded.rows))
            return call_out_of_memory(call);
    }
    return CAIRN_OK;
}

static bool carry_body_over(void *context, uint32_t body, const BodyRows *rows)
{
    ShapeLoan *loan = context;
    BodyRows own = *rows;
    if (own.info.shape != NONE) {
        own.info.shape = shape_loan_borrow(loan, own.info.shape);
        if (own.info.shape == NONE)
            return false;
        own.pose.geometry = loan->borrower->shapes.slots.items[own.info.shape].geometry;
    }
    return load_body(loan->borrower, body, &own);
}

static cairn_status carry_level_over(const Call *call, ShapeLoan *loan, cairn_world *draft)
{
    const Bodies *own = &loan->lender->simulation.bodies;
    if (!own->level.end)
        return CAIRN_OK;
    TRY(check_demand(call, &(IndexDemand){draft->simulation.bodies.slots, 0, own->level.first, own->level.end}));
    return shape_loan_open(loan) && cover(draft, own->level.most, own->level.first, own->level.end) &&
                   level_visit_loaded(own, carry_body_over, loan)
               ? CAIRN_OK
               : call_out_of_memory(call);
}

// What the world had reserved stays so, since its loader threads go on staging tiles there. Where the level starts
// shapes the result, so that is the file's to say.
static bool keep_reserved(const Level *own, cairn_world *draft)
{
    const Level *level = &draft->simulation.bodies.level;
    return !level->end || own->end <= level->first ||
           cover(draft, max_u32(own->most, level->live), level->first, max_u32(own->end, level->end));
}

static cairn_status read_edits(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    Level *level = &draft->simulation.bodies.level;
    LevelRows rows;
    TRY(open_level_rows(call, tables, "level edits", &rows));
    if (!level_reserve_edits(level, &draft->heap, rows.own.table.count))
        return call_out_of_memory(call);
    for (uint32_t row = 0; row < rows.own.table.count; row++) {
        LevelEdit edit;
        TRY(read_level_row(call, &rows, row, &edit));
        if (!cover(draft, level->live, edit.body, edit.body + 1))
            return call_out_of_memory(call);
        level_keep_waiting(draft, edit);
    }
    return CAIRN_OK;
}

static cairn_status check_ties(const Call *call, const SavedTables *tables, const Bodies *bodies, bool is_left_out)
{
    RowReader rows;
    TRY(open_table(call, tables, "level ties", &level_tie_layout, &rows));
    for (uint32_t row = 0; row < rows.table.count; row++) {
        LevelTie tie = {.body = NONE};
        TRY(read_row(call, &rows, row, &tie));
        if (level_has_body(bodies, tie.body, tie.generation))
            continue;
        REQUIRE_OF_ROW(is_left_out, "level ties", row, "its body does not exist");
        return call_fail(call, CAIRN_ERROR_MISSING,
                         "the saved bodies have reached level body %u, and this world has %s", tie.body,
                         body_is_live(bodies, tie.body) ? "another at that index" : "not loaded it");
    }
    return CAIRN_OK;
}

cairn_status read_level(const Call *call, const SavedTables *tables, ShapeLoan *loan, cairn_world *draft)
{
    RowReader rows;
    SavedLevel saved = {.first_index = NONE};
    TRY(open_table(call, tables, "level", &saved_level_layout, &rows));
    TRY(read_row(call, &rows, 0, &saved));
    if (saved.first_index != NONE) {
        REQUIRE_OF_ROW(saved.first_index >= draft->simulation.bodies.slots && saved.first_index < MAX_BODIES, "level",
                       0U, "its first index is impossible");
        if (!cover(draft, 0, saved.first_index, saved.first_index + 1))
            return call_out_of_memory(call);
    }
    TRY(saved.is_left_out ? carry_level_over(call, loan, draft) : read_bodies(call, tables, draft));
    TRY(read_edits(call, tables, draft));
    if (!keep_reserved(&loan->lender->simulation.bodies.level, draft) || !level_plan_waking(draft))
        return call_out_of_memory(call);
    return check_ties(call, tables, &draft->simulation.bodies, saved.is_left_out);
}

void write_level_caches(Writer *writer, const Bodies *bodies)
{
    write_u32(writer, bodies->level.watchers);
    for (uint32_t i = 0; i < level_edit_count(&bodies->level); i++) {
        const LevelEdit edit = level_edit_at(bodies, i);
        write_u32(writer, edit.is_bare);
        for (const RowPart *part = row_parts; part < row_parts + ROW_PARTS; part++)
            write_record(writer, part->layout, ROLE_CACHE, (const char *)&edit.rows + part->offset);
    }
    for (uint32_t body = level_next_tied(bodies, 0); body != NONE; body = level_next_tied(bodies, body + 1)) {
        const LevelTie tie = level_tie_of(bodies, body);
        write_record(writer, &level_tie_layout, ROLE_CACHE, &tie);
    }
}

static cairn_status read_edit_caches(const Call *call, Reader *reader, LevelEdit *edit)
{
    edit->is_bare = read_u32(reader) != 0;
    for (const RowPart *part = row_parts; part < row_parts + ROW_PARTS; part++)
        read_record(reader, part->layout, ROLE_CACHE, (char *)&edit->rows + part->offset);
    edit->rows.dynamics.flags &= ~BODY_TIES;
    edit->rows.info.first_joint = NONE;
    return validate_level_rows(&(Validator){.call = call, .world = call->world}, edit->rows, edit->body,
                               !edit->is_bare);
}

cairn_status read_level_caches(const Call *call, Reader *reader, const SavedTables *tables, cairn_world *draft)
{
    Bodies *bodies = &draft->simulation.bodies;
    bodies->watchers += bodies->level.watchers - read_u32(reader);
    for (uint32_t i = 0; i < bodies->level.waiting.count; i++)
        TRY(read_edit_caches(call, reader, &bodies->level.waiting.items[i]));
    level_wake_edits(draft);
    RowReader rows;
    TRY(open_table(call, tables, "level ties", &level_tie_layout, &rows));
    for (uint32_t row = 0; row < rows.table.count; row++) {
        LevelTie tie = {0};
        copy_row(&rows, row, &tie);
        read_record(reader, &level_tie_layout, ROLE_CACHE, &tie);
        level_set_tie(bodies, &tie);
    }
    return CAIRN_OK;
}
