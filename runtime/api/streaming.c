// Adds tiles to a world and removes them, and the other calls that name a run of the level's indices.
#include "jobs/system.h"
#include "physics/simulation/body_life.h"
#include "runtime/api/command.h"
#include "runtime/api/indices.h"
#include "runtime/api/tile.h"
#include "runtime/edits/level.h"
#include "runtime/world/convert.h"

typedef struct Addition {
    const cairn_tile *tile;
    uint32_t first, *taken;
    IndexDemand demand;
    cairn_body_def *defs; // what a recording gets in place of the tile
    const void *recorded[1];
} Addition;

static IndexDemand demand_for_run(const Bodies *bodies, uint32_t first, uint32_t count)
{
    return (IndexDemand){bodies->slots, count, first, first + count};
}

// The slot of each model's shape, while the tile is being added.
static uint32_t *shapes_of_models(cairn_world *world, const Addition *addition)
{
    return world->simulation.body_scratch.items + addition->first;
}

static void describe_for_recording(cairn_world *world, const Addition *addition)
{
    const cairn_tile *tile = addition->tile;
    for (uint32_t i = 0; i < tile->count; i++) {
        const TileBody *body = &tile->bodies[i];
        const TileModel *model = &tile->models.items[body->model];
        cairn_body_def *def = &addition->defs[i];
        *def = model->def;
        def->shape = shape_handle(world, shapes_of_models(world, addition)[body->model]);
        def->position = tile->origins[i];
        def->rotation = quat_to_api(body->rotation);
        def->mass_properties = def->mass_properties ? &model->mass : NULL;
        def->flags |= CAIRN_BODY_LEVEL;
        def->user_data = body->user_data;
        def->index = addition->first + i;
    }
}

// A recording must have them before the call that uses them, so this ends the preparation: nothing can fail any more.
static void add_shapes(cairn_world *world, const Addition *addition)
{
    uint32_t *shapes = shapes_of_models(world, addition);
    for (uint32_t i = 0; i < addition->tile->models.count; i++) {
        cairn_asset *asset = addition->tile->models.items[i].asset;
        shapes[i] = asset ? shape_table_add_asset(&world->shapes, asset, true) : NONE;
        if (asset)
            atomic_store_relaxed(&world->staging.shape_hints[addition->tile->models.items[i].hint], shapes[i]);
        if (asset && world->listener)
            world->listener->brought_shape(world->listener, shapes[i]);
    }
    if (addition->defs)
        describe_for_recording(world, addition);
}

static cairn_status choose_run(const Call *call, Addition *addition)
{
    const Bodies *bodies = &call->world->simulation.bodies;
    const uint32_t count = addition->tile->count;
    if (addition->first == NONE)
        addition->first = level_find_room(&bodies->level, first_level_index(bodies, bodies->slots), count);
    TRY(check_index_run(call, addition->first, count));
    uint32_t taken = bodies_next(bodies, addition->first - 1);
    while (taken < addition->first + count && !body_is_live(bodies, taken))
        taken = bodies_next(bodies, taken);
    if (taken < addition->first + count)
        return call_fail(call, CAIRN_ERROR_IN_USE, "index %u is taken", taken);
    addition->demand = demand_for_run(bodies, addition->first, count);
    return check_demand(call, &addition->demand);
}

static bool plan_waiting_edits(cairn_world *world, const Addition *addition)
{
    const Level *level = &world->simulation.bodies.level;
    const cairn_tile *tile = addition->tile;
    edits_begin_plan(&world->edits);
    for (uint32_t i = 0; i < level->waiting.count; i++) {
        const LevelEdit *edit = &level->waiting.items[i];
        const TileBody *body =
            edit->body - addition->first < tile->count ? &tile->bodies[edit->body - addition->first] : NULL;
        if (body && body->generation == edit->rows.info.generation &&
            !level_plan_wake(world, edit, tile->models.items[body->model].rows.pose.geometry))
            return false;
    }
    return true;
}

static cairn_status prepare_addition(const Call *call, cairn_world *world, void *arguments)
{
    Addition *addition = arguments;
    const cairn_tile *tile = addition->tile;
    TRY(check_pointer(call, "tile", tile));
    TRY(choose_run(call, addition));
    TRY(reserve_for_demand(call, world, &addition->demand));
    if (!shape_table_reserve(&world->shapes, &world->heap, tile->shapes, tile->shapes) ||
        !plan_waiting_edits(world, addition))
        return call_out_of_memory(call);
    if (world->listener) {
        addition->recorded[0] = addition->defs = heap_allocate(&world->heap, tile->count * sizeof *addition->defs);
        if (!addition->defs)
            return call_out_of_memory(call);
    }
    add_shapes(world, addition);
    return CAIRN_OK;
}

static void attach_shape(cairn_world *world, const cairn_tile *tile, TileRows rows, const TileModel *model,
                         uint32_t shape)
{
    ShapeSlot *slot = &world->shapes.slots.items[shape];
    slot->uses += 2 * model->bodies;
    // The world may have had an equal shape already, from another asset.
    if (rows.infos[model->last_body].shape != shape || slot->asset != model->asset)
        tile_set_shape(tile, rows, model, shape, slot->geometry);
}

static void add_tile(cairn_world *world, void *arguments)
{
    const Addition *addition = arguments;
    const cairn_tile *tile = addition->tile;
    const uint32_t *shapes = shapes_of_models(world, addition);
    Bodies *bodies = &world->simulation.bodies;
    level_cover(&bodies->level, addition->first, addition->first + tile->count);
    level_set_loaded(bodies, addition->first, tile->count, true);
    const TileRows rows = tile_rows_at(bodies, addition->first);
    if (!staging_take_rows(&world->staging, addition->first, addition->first + tile->count, tile->hash))
        tile_write_rows(tile, rows, world->staging.shape_hints);
    for (uint32_t i = 0; i < tile->models.count; i++) {
        const TileModel *model = &tile->models.items[i];
        body_count_watcher(bodies, model->rows.dynamics.flags, model->bodies);
        bodies->had_sensors |= rows_have_sensor(&model->rows);
        if (shapes[i] != NONE)
            attach_shape(world, tile, rows, model, shapes[i]);
    }
    broadphase_add_prebuilt(world->simulation.graph.broadphase, tile->tree, addition->first);
    note_arrival(&world->simulation.graph.arrivals, (Arrival){.box = tile->box, .is_tile = true, .is_due = true});
    level_wake_edits(world);
    heap_release(&world->heap, addition->defs, tile->count * sizeof *addition->defs);
    if (addition->taken)
        *addition->taken = addition->first;
}

cairn_status cairn_world_add_tile(cairn_world *world, const cairn_tile *tile, uint32_t first_index,
                                  uint32_t *taken_index)
{
    static const Command command = {.prepare = prepare_addition, .apply = add_tile, .locks_staging = true};
    Addition addition = {.tile = tile, .first = first_index};
    addition.taken = taken_index;
    return submit_call(world, &(Invocation){__func__, addition.recorded, tile ? tile->count : 0, NULL}, &command,
                       &addition);
}

static cairn_status check_stage(const Call *call, uint32_t first, uint32_t count)
{
    const Level *level = &call->world->simulation.bodies.level;
    if (first < level->first || first > level->end || count > level->end - first)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE,
                         "the %u indices from %u on are not all the level's: see cairn_world_reserve_level", count,
                         first);
    const uint32_t taken = bit_set_next(&level->loaded, first);
    return taken < first + count ? call_fail(call, CAIRN_ERROR_IN_USE, "index %u is taken", taken) : CAIRN_OK;
}

cairn_status cairn_world_stage_tile(cairn_world *world, const cairn_tile *tile, uint32_t first_index)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    const Call call = {.world = world, .name = __func__, .item = NONE};
    TRY(check_pointer(&call, "tile", tile));
    for (;; system_yield()) {
        staging_lock(&world->staging);
        const cairn_status status = check_stage(&call, first_index, tile->count);
        StagedRun *run =
            status ? NULL : staging_begin(&world->staging, first_index, first_index + tile->count, tile->hash);
        const TileRows rows = run ? tile_rows_at(&world->simulation.bodies, first_index) : (TileRows){0};
        staging_unlock(&world->staging);
        if (run) {
            tile_write_rows(tile, rows, world->staging.shape_hints);
            atomic_store_release(&run->is_writing, 0);
        }
        if (run || status != CAIRN_OK)
            return status;
    }
}

typedef struct IndexRun {
    uint32_t first, count;
} IndexRun;

static cairn_status check_level_run(Call *call, const void *arguments)
{
    const IndexRun *run = arguments;
    const Bodies *bodies = &call->world->simulation.bodies;
    TRY(check_index_run(call, run->first, run->count));
    if (run->first >= bodies->slots)
        return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "first_index is %u, and the other bodies have those below %u",
                     run->first, bodies->slots);
}

static void remove_tile(cairn_world *world, void *arguments)
{
    const IndexRun *run = arguments;
    const BitSet *loaded = &world->simulation.bodies.level.loaded;
    const uint32_t end = run->first + run->count;
    for (uint32_t first = bit_set_next(loaded, run->first); first < end; first = bit_set_next(loaded, first))
        level_unload(world, first, min_u32(bit_set_next_absent(loaded, first), end) - first);
}

cairn_status cairn_world_remove_tile(cairn_world *world, uint32_t first_index, uint32_t count)
{
    static const Command command = {
        .check = check_level_run, .apply = remove_tile, .never_allocates = true, .locks_staging = true};
    return submit_call(world, CALL_WITH(&first_index, &count), &command, &(IndexRun){first_index, count});
}

static void forget_edits(cairn_world *world, void *arguments)
{
    const IndexRun *run = arguments;
    level_forget_edits(world, run->first, run->count);
}

cairn_status cairn_world_forget_edits(cairn_world *world, uint32_t first_index, uint32_t count)
{
    static const Command command = {.check = check_level_run, .apply = forget_edits, .never_allocates = true};
    return submit_call(world, CALL_WITH(&first_index, &count), &command, &(IndexRun){first_index, count});
}

static cairn_status reserve_run(const Call *call, cairn_world *world, void *arguments)
{
    const IndexRun *run = arguments;
    const Bodies *bodies = &world->simulation.bodies;
    IndexDemand demand = demand_for_run(bodies, run->first, run->count);
    const uint32_t span = max_u32(bodies->level.end, demand.level_end) - min_u32(bodies_most(bodies), run->first);
    demand.level_count = min_u32(run->count, span - bodies->level.live);
    return run->count ? reserve_for_demand(call, world, &demand) : CAIRN_OK;
}

static void claim_run(cairn_world *world, void *arguments)
{
    const IndexRun *run = arguments;
    Bodies *bodies = &world->simulation.bodies;
    if (!run->count)
        return;
    const uint32_t span = bodies->level.end - bodies->level.first;
    level_cover(&bodies->level, run->first, run->first + run->count);
    broadphase_touch_room(world->simulation.graph.broadphase, bodies->level.end - bodies->level.first - span);
}

cairn_status cairn_world_reserve_level(cairn_world *world, uint32_t first_index, uint32_t count)
{
    static const Command command = {
        .check = check_level_run, .prepare = reserve_run, .apply = claim_run, .locks_staging = true};
    return submit_call(world, CALL_WITH(&first_index, &count), &command, &(IndexRun){first_index, count});
}
