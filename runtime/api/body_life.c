// Creating, listing and destroying bodies.
#include "runtime/api/body_life.h"

#include "physics/structures/fragments.h"
#include "runtime/api/body_def.h"
#include "runtime/api/command.h"
#include "runtime/edits/copies.h"

typedef struct Creation {
    const cairn_body_def *defs;
    uint32_t count;
    cairn_body *bodies; // may be null
} Creation;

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
    }
    return CAIRN_OK;
}

static cairn_status reserve_bodies(const Call *call, cairn_world *world, void *arguments)
{
    const uint32_t count = world->simulation.bodies.live + ((const Creation *)arguments)->count;
    return simulation_reserve_bodies(&world->simulation, &world->heap, count) ? CAIRN_OK : call_out_of_memory(call);
}

static void create_bodies(cairn_world *world, void *arguments)
{
    const Creation *creation = arguments;
    for (uint32_t i = 0; i < creation->count; i++) {
        const BodySetup setup = body_setup_of(world, &creation->defs[i]);
        if (setup.geometry)
            shape_table_retain(&world->shapes, setup.info.shape);
        const uint32_t body = body_create(&world->simulation, &setup);
        if (creation->bodies)
            creation->bodies[i] = body_handle(world, body);
    }
}

static const Command create_command = {.check = check_creation, .prepare = reserve_bodies, .apply = create_bodies};

cairn_status cairn_body_create(cairn_world *world, const cairn_body_def *def, cairn_body *body)
{
    return submit_call(world, CALL_WITH(def), &create_command, &(Creation){def, 1, body});
}

cairn_status cairn_bodies_create(cairn_world *world, const cairn_body_def *defs, uint32_t count, cairn_body *bodies)
{
    return submit_call(world, CALL_WITH_ARRAYS(count, defs), &create_command, &(Creation){defs, count, bodies});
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
        shape_table_release(&world->shapes, shape);
}

static void destroy_bodies(cairn_world *world, void *arguments)
{
    const Destruction *destruction = arguments;
    for (uint32_t i = 0; i < destruction->count; i++)
        world_destroy_body(world, destruction->bodies[i].index);
}

static const Command destroy_command = {.check = check_destruction, .prepare = refuse_repeats, .apply = destroy_bodies};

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
    TRY(check_list(&call, bodies, capacity, world->simulation.bodies.live, count));
    for (uint32_t body = 0; body < world->simulation.bodies.slots; body++)
        if (body_is_live(&world->simulation.bodies, body))
            *bodies++ = body_handle(world, body);
    return CAIRN_OK;
}
