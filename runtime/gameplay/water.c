// Buoyancy by Archimedes' principle, and drag in proportion to the water displaced.
#include "runtime/api/body_motion.h"
#include "runtime/gameplay/displacement.h"
#include "runtime/gameplay/rigid.h"
#include "runtime/query/query.h"

#define LIFT_TO_WAKE 1.02f // times its weight

typedef struct Pool {
    const cairn_water *water;
    Position surface; // a point of it
    Vec3 up, gravity;
    float dt;
} Pool;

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

// 1/s at which drag takes speed away, such that a step never takes more than there is.
static float stable_rate(float rate, float dt)
{
    return rate / (1 + rate * dt);
}

// Returns the m^3 displaced.
static float float_body(cairn_world *world, const Pool *pool, const Rigid *body)
{
    const cairn_water *water = pool->water;
    const Transform pose = {position_sub(body->position, body->center), body->rotation};
    const float level = vec_dot(position_sub(pool->surface, body->center), pool->up);
    const Displacement under =
        is_null_shape(body->shape) ? (Displacement){0} : displacement_of(world, body->shape, pose, pool->up, level);
    const float lightness = water->density * under.volume * body->inverse_mass;
    const Vec3 current = vec_sub(vec_from_api(water->flow), body->velocity);
    // A sleeping body is afloat or sunk already, unless the water rises or runs.
    if (lightness <= 0 || pool->dt == 0 || (body->asleep && lightness < LIFT_TO_WAKE && vec_is_zero(current)))
        return under.volume;

    const Vec3 lift = vec_scale(pool->gravity, -water->density * body->gravity_factor);
    const Vec3 drag = vec_scale(current, body->mass * stable_rate(water->linear_drag * lightness, pool->dt));
    const Vec3 momentum =
        quat_rotate(body->inertia_axes, vec_mul(body->inertia, quat_unrotate(body->inertia_axes, body->spin)));
    const Vec3 torque = vec_add_scaled(vec_cross(under.moment, lift), momentum,
                                       -stable_rate(water->angular_drag * lightness, pool->dt));
    push_with_force(world, body->handle, vec_add_scaled(drag, lift, under.volume), torque);
    return under.volume;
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
    const Vec3 up = quat_rotate(quat_from_api(water->rotation), (Vec3){0, 1, 0});
    *pool = (Pool){water, position_add(position_from_api(water->position), vec_scale(up, shape.upper.y)), up,
                   gravity_of(call->world), dt};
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
    const Rigid rigid = rigid_of(world, floating->body);
    const float displaced = float_body(world, &floating->pool, &rigid);
    if (floating->volume)
        *floating->volume = displaced;
}

cairn_status cairn_body_apply_buoyancy(cairn_world *world, cairn_body body, const cairn_water *water, float dt,
                                       float *volume)
{
    static const Command command = {.prepare = find_body, .apply = float_one};
    return submit(world, __func__, &command, &(Floating){water, dt, body, .volume = volume});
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
    for (uint32_t i = 0; i < *floating->count; i++) {
        const Rigid rigid = rigid_of(world, floating->hits[i].body);
        float_body(world, &floating->pool, &rigid);
    }
}

cairn_status cairn_world_apply_buoyancy(cairn_world *world, const cairn_water *water, float dt, cairn_hit *hits,
                                        uint32_t capacity, uint32_t *count)
{
    static const Command command = {.prepare = find_bodies, .apply = float_all};
    return submit(world, __func__, &command,
                  &(Floating){water, dt, .hits = hits, .capacity = capacity, .count = count});
}
