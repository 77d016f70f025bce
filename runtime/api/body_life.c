// Creating, listing and destroying bodies.
#include "runtime/api/body_life.h"

#include "physics/structures/fragments.h"
#include "runtime/api/body_def.h"
#include "runtime/api/command.h"
#include "runtime/api/indices.h"
#include "runtime/edits/copies.h"
#include "runtime/edits/level.h"

typedef struct Creation {
    const cairn_body_def *defs;
    uint32_t count;
    cairn_body *bodies; // may be null
    IndexDemand demand;
} Creation;

static bool is_of_level(const cairn_body_def *def)
{
    return def->flags & CAIRN_BODY_LEVEL;
}

// Bodies whose indices are left to the world fill the gaps between the others first.
static IndexDemand demand_of(const Bodies *bodies, const Creation *creation)
{
    IndexDemand demand = {.slots = bodies->slots, .level_first = bodies_most(bodies)};
    uint32_t unplaced = 0; // level bodies
    for (const cairn_body_def *def = creation->defs; def < creation->defs + creation->count; def++) {
        demand.level_count += is_of_level(def);
        if (def->index == NONE) {
            unplaced += is_of_level(def);
        } else if (is_of_level(def)) {
            demand.level_first = min_u32(demand.level_first, def->index);
            demand.level_end = max_u32(demand.level_end, def->index + 1);
        } else {
            demand.slots = max_u32(demand.slots, def->index + 1);
        }
    }
    demand.slots = max_u32(demand.slots, bodies->live + creation->count - demand.level_count);
    if (unplaced && demand.level_first == MAX_BODIES)
        demand.level_first = first_level_index(bodies, demand.slots);
    if (unplaced)
        demand.level_end = max_u32(demand.level_end, demand.level_first + bodies->level.live + demand.level_count);
    return demand;
}

static cairn_status check_index(const Call *call, uint32_t index)
{
    if (index == NONE)
        return CAIRN_OK;
    TRY(check_index_run(call, index, 1));
    return body_is_live(&call->world->simulation.bodies, index)
               ? call_fail(call, CAIRN_ERROR_IN_USE, "index %u is taken", index)
               : CAIRN_OK;
}

static cairn_status check_creation(Call *call, const void *arguments)
{
    const Creation *creation = arguments;
    if (creation->count)
        TRY(check_pointer(call, "the definition", creation->defs));
    if (creation->count > MAX_BODIES - call->world->simulation.bodies.live)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "a world holds at most %u bodies", MAX_BODIES);
    for (uint32_t i = 0; i < creation->count; i++) {
        call->item = creation->count > 1 ? i : NONE;
        TRY(check_body_def(call, &creation->defs[i]));
        TRY(check_index(call, creation->defs[i].index));
    }
    return CAIRN_OK;
}

static cairn_status refuse_repeated_indices(const Call *call, uint32_t *first_mention, const Creation *creation)
{
    for (uint32_t i = creation->count; i--;)
        if (creation->defs[i].index != NONE)
            first_mention[creation->defs[i].index] = i;
    for (uint32_t i = 0; i < creation->count; i++) {
        const uint32_t index = creation->defs[i].index;
        if (index != NONE && first_mention[index] != i)
            return call_fail(call, CAIRN_ERROR_IN_USE, "item %u: index %u is taken by item %u", i, index,
                             first_mention[index]);
    }
    return CAIRN_OK;
}

static bool plan_waiting_edits(cairn_world *world, const cairn_body_def *def)
{
    const Level *level = &world->simulation.bodies.level;
    if (!is_of_level(def) || !level->waiting.count || !world->edits.live)
        return true;
    const BodySetup setup = body_setup_of(world, def);
    const uint32_t generation = level_rows_of(&setup).info.generation;
    for (uint32_t i = 0; i < level->waiting.count; i++)
        if (level->waiting.items[i].rows.info.generation == generation &&
            !level_plan_wake(world, &level->waiting.items[i], setup.geometry))
            return false;
    return true;
}

static cairn_status reserve_bodies(const Call *call, cairn_world *world, void *arguments)
{
    Creation *creation = arguments;
    if (!creation->count)
        return CAIRN_OK;
    creation->demand = demand_of(&world->simulation.bodies, creation);
    TRY(check_demand(call, &creation->demand));
    TRY(reserve_for_demand(call, world, &creation->demand));
    edits_begin_plan(&world->edits);
    for (uint32_t i = 0; creation->demand.level_count && i < creation->count; i++)
        if (!plan_waiting_edits(world, &creation->defs[i]))
            return call_out_of_memory(call);
    return refuse_repeated_indices(call, world->simulation.body_scratch.items, creation);
}

static uint32_t take_index(Bodies *bodies, const cairn_body_def *def)
{
    if (!is_of_level(def))
        return bodies_take_slot(bodies, def->index);
    const uint32_t body = def->index == NONE ? level_find_room(&bodies->level, 0, 1) : def->index;
    level_set_loaded(bodies, body, 1, true);
    return body;
}

static void create_body(cairn_world *world, uint32_t body, const cairn_body_def *def)
{
    const BodySetup setup = body_setup_of(world, def);
    if (is_of_level(def)) {
        const BodyRows rows = level_rows_of(&setup);
        level_load_body(world, body, &rows);
        return;
    }
    if (setup.geometry)
        shape_table_retain(&world->shapes, setup.info.shape);
    body_create_in(&world->simulation, body, &setup);
}

static void create_bodies(cairn_world *world, void *arguments)
{
    const Creation *creation = arguments;
    Bodies *bodies = &world->simulation.bodies;
    if (creation->demand.level_count)
        level_cover(&bodies->level, creation->demand.level_first, creation->demand.level_end);
    for (uint32_t i = 0; i < creation->count; i++)
        if (creation->defs[i].index != NONE)
            take_index(bodies, &creation->defs[i]);
    for (uint32_t i = 0; i < creation->count; i++) {
        const cairn_body_def *def = &creation->defs[i];
        const uint32_t body = def->index == NONE ? take_index(bodies, def) : def->index;
        create_body(world, body, def);
        if (creation->bodies)
            creation->bodies[i] = body_handle(world, body);
    }
    if (creation->demand.level_count)
        level_wake_edits(world);
}

static const Command create_command = {
    .check = check_creation, .prepare = reserve_bodies, .apply = create_bodies, .locks_staging = true};

cairn_status cairn_body_create(cairn_world *world, const cairn_body_def *def, cairn_body *body)
{
    return submit_call(world, CALL_WITH(def), &create_command, &(Creation){def, 1, .bodies = body});
}

cairn_status cairn_bodies_create(cairn_world *world, const cairn_body_def *defs, uint32_t count, cairn_body *bodies)
{
    return submit_call(world, CALL_WITH_ARRAYS(count, defs), &create_command,
                       &(Creation){defs, count, .bodies = bodies});
}

typedef struct Destruction {
    const cairn_body *bodies;
    uint32_t count;
} Destruction;

static cairn_status check_destruction(Call *call, const void *arguments)
{
    const Destruction *destruction = arguments;
    if (destruction->count)
        TRY(check_pointer(call, "bodies", destruction->bodies));
    for (uint32_t i = 0; i < destruction->count; i++) {
        call->item = destruction->count > 1 ? i : NONE;
        TRY(check_body(call, "body", destruction->bodies[i]));
    }
    return CAIRN_OK;
}

static cairn_status refuse_repeats(const Call *call, cairn_world *world, void *arguments)
{
    const Destruction *destruction = arguments;
    uint32_t *first_mention = world->simulation.body_scratch.items;
    for (uint32_t i = 0; i < destruction->count; i++)
        first_mention[destruction->bodies[i].index] = NONE;
    for (uint32_t i = 0; i < destruction->count; i++) {
        uint32_t *mention = &first_mention[destruction->bodies[i].index];
        if (*mention != NONE)
            return call_fail(call, CAIRN_ERROR_INVALID, "item %u: the body is also item %u", i, *mention);
        *mention = i;
    }
    return CAIRN_OK;
}

void world_destroy_body(cairn_world *world, uint32_t body)
{
    const uint32_t shape = world->simulation.bodies.infos[body].shape;
    if (body_is_piece(&world->structures, body))
        forget_piece(&world->structures, body);
    body_destroy(&world->simulation, body);
    body_drop_edits(world, body);
    if (shape != NONE)
        shape_table_let_go(&world->shapes, &world->heap, shape);
}

static void destroy_bodies(cairn_world *world, void *arguments)
{
    const Destruction *destruction = arguments;
    for (uint32_t i = 0; i < destruction->count; i++) {
        const uint32_t body = destruction->bodies[i].index;
        if (body < world->simulation.bodies.slots)
            world_destroy_body(world, body);
        else
            level_unload(world, body, 1);
    }
}

static const Command destroy_command = {
    .check = check_destruction, .prepare = refuse_repeats, .apply = destroy_bodies, .locks_staging = true};

cairn_status cairn_body_destroy(cairn_world *world, cairn_body body)
{
    return submit_call(world, CALL_WITH(&body), &destroy_command, &(Destruction){&body, 1});
}

cairn_status cairn_bodies_destroy(cairn_world *world, const cairn_body *bodies, uint32_t count)
{
    return submit_call(world, CALL_WITH_ARRAYS(count, bodies), &destroy_command, &(Destruction){bodies, count});
}

bool cairn_body_exists(const cairn_world *world, cairn_body body)
{
    return world && body_handle_is_live(world, body);
}

cairn_status cairn_world_get_bodies(const cairn_world *world, cairn_body *bodies, uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    const Bodies *store = &world->simulation.bodies;
    TRY(check_list(&call, bodies, capacity, store->live + store->level.live, count));
    for (uint32_t body = bodies_next(store, NONE); body != NONE; body = bodies_next(store, body))
        if (body_is_live(store, body))
            *bodies++ = body_handle(world, body);
    return CAIRN_OK;
}

cairn_status cairn_world_get_body(const cairn_world *world, uint32_t index, cairn_body *body)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "body", body));
    if (!body_is_live(&world->simulation.bodies, index))
        return call_fail(&call, CAIRN_ERROR_OUT_OF_RANGE, "no body has the index %u", index);
    *body = body_handle(world, index);
    return CAIRN_OK;
}
