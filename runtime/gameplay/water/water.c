// The public calls on water.
#include "physics/graph/laden_islands.h"
#include "physics/graph/sleep.h"
#include "runtime/api/body_motion.h"
#include "runtime/gameplay/rigid.h"
#include "runtime/gameplay/water/buoyancy.h"
#include "runtime/query/query.h"

cairn_water cairn_water_defaults(cairn_shape shape, cairn_position position)
{
    return (cairn_water){.shape = shape,
                         .position = position,
                         .rotation = {0, 0, 0, 1},
                         .density = 1000,
                         .linear_drag = 1,
                         .angular_drag = 1,
                         .filter = cairn_filter_defaults()};
}

// Returns the m^3 displaced. A settled body in still water is left to fall asleep, or to sleep on.
static float float_body(cairn_world *world, const Pool *pool, cairn_body body)
{
    Simulation *simulation = &world->simulation;
    const Buoyancy buoyancy = buoyancy_of(world, pool, body);
    const bool flows = pool->dt > 0 && buoyancy.volume > 0 && !vec_is_zero(vec_from_api(pool->water->flow));
    if (flows || !buoyancy.settled)
        body_wake(&simulation->graph, &simulation->bodies, body.index);
    if (!body_is_asleep(&simulation->bodies, body.index))
        push_without_waking(world, body, buoyancy.load.linear, buoyancy.load.angular);
    if (buoyancy.volume > 0)
        note_laden_body(&simulation->graph.islands, &simulation->bodies, body.index);
    return buoyancy.volume;
}

static cairn_status open_pool(const Call *call, const cairn_water *water, float dt, Pool *pool)
{
    TRY(check_pointer(call, "water", water));
    cairn_shape_info shape = {0};
    if (!is_null_shape(water->shape))
        TRY(read_shape(call, water->shape, &shape));
    TRY(check_position(call, "position", water->position));
    TRY(check_rotation(call, "rotation", water->rotation));
    TRY(check_number(call, "density", water->density, 0, 1e6f));
    TRY(check_number(call, "linear_drag", water->linear_drag, 0, 1e6f));
    TRY(check_number(call, "angular_drag", water->angular_drag, 0, 1e6f));
    TRY(check_vec(call, "flow", water->flow, CAIRN_MAX_SPEED));
    TRY(check_step_length(call, dt));
    const Quat rotation = quat_from_api(water->rotation);
    const Vec3 to_top = quat_rotate(rotation, (Vec3){0, shape.upper.y, 0});
    *pool = (Pool){water, position_add(position_from_api(water->position), to_top), rotation, dt};
    return CAIRN_OK;
}

// For one body, or for all that the water overlaps.
typedef struct Floating {
    const cairn_water *water;
    float dt;
    cairn_body body;
    float *volume;
    cairn_hit *hits;
    uint32_t capacity, *count;
    Pool pool;
} Floating;

static cairn_status find_body(const Call *call, cairn_world *world, void *arguments)
{
    Floating *floating = arguments;
    TRY(open_pool(call, floating->water, floating->dt, &floating->pool));
    TRY(check_body(call, "body", floating->body));
    if (!rigid_of(world, floating->body).dynamic)
        return call_fail(call, CAIRN_ERROR_INVALID, "body is not dynamic, or is disabled");
    return CAIRN_OK;
}

static void float_one(cairn_world *world, void *arguments)
{
    const Floating *floating = arguments;
    const float displaced = float_body(world, &floating->pool, floating->body);
    if (floating->volume)
        *floating->volume = displaced;
}

cairn_status cairn_body_apply_buoyancy(cairn_world *world, cairn_body body, const cairn_water *water, float dt,
                                       float *volume)
{
    static const Command command = {.prepare = find_body, .apply = float_one};
    return submit_call(world, CALL_WITH(&body, water, &dt), &command, &(Floating){water, dt, body, .volume = volume});
}

static cairn_status find_bodies(const Call *call, cairn_world *world, void *arguments)
{
    (void)world;
    Floating *floating = arguments;
    const cairn_water *water = floating->water;
    TRY(open_pool(call, water, floating->dt, &floating->pool));
    cairn_query query = cairn_query_overlap(water->shape, water->position, water->rotation);
    query.flags = CAIRN_QUERY_SKIP_STATIC | CAIRN_QUERY_SKIP_KINEMATIC;
    query.filter = water->filter;
    return run_query(call, &query, floating->hits, floating->capacity, floating->count);
}

static void float_all(cairn_world *world, void *arguments)
{
    const Floating *floating = arguments;
    for (uint32_t i = 0; i < *floating->count; i++)
        float_body(world, &floating->pool, floating->hits[i].body);
}

cairn_status cairn_world_apply_buoyancy(cairn_world *world, const cairn_water *water, float dt, cairn_hit *hits,
                                        uint32_t capacity, uint32_t *count)
{
    static const Command command = {.prepare = find_bodies, .apply = float_all};
    return submit_call(world, CALL_WITH(water, &dt), &command,
                       &(Floating){water, dt, .hits = hits, .capacity = capacity, .count = count});
}
