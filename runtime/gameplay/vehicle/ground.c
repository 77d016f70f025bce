#include "runtime/gameplay/vehicle/ground.h"

// A body's contacts and joints are only as stiff as its own mass calls for, so it would be pressed through them by the
// whole weight of a vehicle that is more than this many times as heavy.
#define BEARABLE_MASS_RATIO 20.0f
#define BEARABLE_ACCELERATION 10.0f // m/s^2 of the vehicle; of a harder blow, a light body gets no more than of this
#define TUMBLING_SPEED 0.3f         // m/s at the wheel
#define SPRING_SPEED 2.0f           // m/s at which a wheel that is let go may come down

static float bearable_share(float mass, const Motion *chassis)
{
    return min_float(BEARABLE_MASS_RATIO * mass / chassis->mass, 1);
}

// On the ground, about its centre of mass.
static Spatial push_of_axis(const Axis *axis, Vec3 ground_to_chassis)
{
    const Spatial push = axis->push;
    return (Spatial){push.linear, vec_add(push.angular, vec_cross(ground_to_chassis, push.linear))};
}

static Spatial push_of_wheels(const Ground *ground, const Motion *chassis, const Corner *corners)
{
    const Vec3 offset = position_sub(chassis->center, ground->motion.center);
    Spatial push = {0};
    for (uint32_t i = 0; i < CAIRN_MAX_WHEELS; i++)
        for (uint32_t k = 0; ground->wheels >> i & 1 && k < corners[i].axis_count; k++)
            push = spatial_add_scaled(push, push_of_axis(&corners[i].axes[k], offset), -corners[i].axes[k].impulse);
    return push;
}

static void couple_corner(Ground *ground, const Motion *chassis, Corner *corner, float warm_time)
{
    const Vec3 offset = position_sub(chassis->center, ground->motion.center);
    for (uint32_t k = 0; k < corner->axis_count; k++) {
        Axis *axis = &corner->axes[k];
        set_impulse(corner, (AxisName)k, k < AXIS_STOP ? corner->memory.forces[k] * warm_time : 0);
        axis->ground_push = push_of_axis(axis, offset);
        axis->ground_response = yield_response(&ground->yield, axis->ground_push);
        axis->mobility += max_float(spatial_dot(axis->ground_push, axis->ground_response), 0);
        axis->ground_speed -= spatial_dot(ground->motion.start, axis->ground_push);
        ground->motion.velocity = spatial_add_scaled(ground->motion.velocity, axis->ground_response, -axis->impulse);
    }
    corner->ground = &ground->motion.velocity;
}

// A light body that gives way would be flung by the last update's forces, faster than the iterations could take back.
// From zero, each of them only takes energy away.
static void release_ground(Ground *ground, const Motion *chassis, Corner *corners, float dt)
{
    const bool afresh = ground->yield.gives && bearable_share(ground->yield.firmness, chassis) < 1;
    ground->braking = yield_response(&ground->yield, ground->yield.friction);
    ground->friction_share = afresh ? 0 : 1;
    ground->motion.velocity = spatial_add_scaled(spatial_add_scaled(ground->yield.velocity, ground->unforeseen, 1),
                                                 ground->braking, ground->friction_share);
    for (uint32_t i = 0; i < CAIRN_MAX_WHEELS; i++)
        if (ground->wheels >> i & 1)
            couple_corner(ground, chassis, &corners[i], afresh ? 0 : dt);
}

// Debris that tumbles can swing up into a wheel between two steps. Taken for a rigid prop, it would vault the vehicle.
static bool tumbles(const Ground *ground, const Motion *chassis)
{
    const Motion *motion = &ground->motion;
    const Vec3 arm = vec_add(position_sub(chassis->center, motion->center), ground->first->arm);
    return bearable_share(motion->mass, chassis) < 1 &&
           vec_length(vec_cross(motion->start.angular, arm)) > TUMBLING_SPEED;
}

void list_grounds(Grounds *grounds, const cairn_world *world, Corner *corners, uint32_t count, float dt)
{
    grounds->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const cairn_body body = corners[i].touch.body;
        const Forecast forecast = corners[i].memory.ground;
        corners[i].memory.ground = (Forecast){0};
        corners[i].memory.reaction = (Reaction){0};
        if (!corners[i].axis_count || !is_dynamic_body(world, body))
            continue;
        Ground *ground = grounds->items;
        while (ground < grounds->items + grounds->count && ground->motion.handle.index != body.index)
            ground++;
        if (ground == grounds->items + grounds->count) {
            grounds->items[grounds->count++] = (Ground){.motion = motion_of(world, body, dt), .first = &corners[i]};
            corners[i].memory.ground = forecast;
        }
        ground->wheels |= 1U << i;
    }
}

void release_grounds(Grounds *grounds, const cairn_world *world, const Motion *chassis, Corner *corners, float dt)
{
    for (Ground *ground = grounds->items; ground < grounds->items + grounds->count; ground++) {
        const Motion *motion = &ground->motion;
        const Spatial push = push_of_wheels(ground, chassis, corners);
        const Spatial steady = steady_push(&ground->first->memory.ground, motion->start, dt);
        ground->yield = yield_of(world, motion, chassis->handle, push, tumbles(ground, chassis), dt);
        // A spring's own force is such a push. Rigid props leave only what is along the body's freedoms.
        const bool sprung = ground->yield.firmness > motion->mass;
        ground->unforeseen =
            sprung ? steady : yield_response(&ground->yield, impulse_for(world, motion->handle, steady));
        release_ground(ground, chassis, corners, dt);
    }
}

float solve_grounds(Grounds *grounds)
{
    float largest = 0;
    for (Ground *ground = grounds->items; ground < grounds->items + grounds->count; ground++) {
        const float work = spatial_dot(ground->yield.friction, ground->motion.velocity) - ground->yield.friction_work;
        const float fall = work * inverse_or_zero(spatial_dot(ground->yield.friction, ground->braking) + 1e-20f);
        const float change = clamp_float(ground->friction_share - fall, 0, 1) - ground->friction_share;
        ground->friction_share += change;
        ground->motion.velocity = spatial_add_scaled(ground->motion.velocity, ground->braking, change);
        largest = max_float(largest, fabsf(change) * vec_length(ground->braking.linear));
    }
    return largest;
}

// The change of a light body's velocity that is due to the wheels. Pinched at a lever's short end, a rigid one would
// be flicked away at many times their speed, which the give of a real tyre does not allow.
static Spatial kick_of(const Ground *ground, const Motion *chassis)
{
    const Motion *motion = &ground->motion;
    const Corner *corner = ground->first;
    const Spatial kick =
        spatial_add_scaled(spatial_add_scaled(motion->velocity, ground->yield.velocity, -1), ground->unforeseen, -1);
    const Vec3 arm = vec_add(position_sub(chassis->center, motion->center), corner->arm);
    const float passing = vec_length(vec_sub(velocity_at(chassis->start, corner->arm), motion->start.linear));
    const float most = max_float(passing, fabsf(corner->wheel->spin) * corner->radius) + SPRING_SPEED;
    const float speed = max_float(vec_length(kick.linear), vec_length(kick.angular) * vec_length(arm));
    return spatial_scale(kick, most / max_float(speed, most));
}

// A body gets in full the part of the push that moves it. Of the part that its props take it gets what it can bear,
// and the rest goes straight to the body under it.
static Reaction reaction_of(const Ground *ground, const cairn_world *world, const Motion *chassis, Spatial push,
                            float dt)
{
    const Motion *motion = &ground->motion;
    const Yield *yield = &ground->yield;
    if (yield->is_free || bearable_share(yield->firmness, chassis) == 1)
        return (Reaction){.on_ground = spatial_scale(push, 1 / dt)};
    const float blow = vec_length(push.linear) / (BEARABLE_ACCELERATION * chassis->mass * dt);
    const float share = bearable_share(yield->firmness, chassis) / max_float(blow, 1), excess = 1 - share;
    Spatial moving = {0};
    if (yield->gives)
        moving = impulse_for(world, motion->handle, kick_of(ground, chassis));
    const Spatial passed = spatial_scale(spatial_add_scaled(push, moving, -1), excess / dt);
    Reaction reaction = {.on_ground = spatial_add_scaled(spatial_scale(moving, excess / dt), push, share / dt),
                         .support = yield->support};
    if (is_null_body(yield->support))
        return reaction;
    const Motion support = motion_of(world, yield->support, dt);
    const Vec3 moment = vec_cross(position_sub(motion->center, support.center), passed.linear);
    reaction.on_support =
        spatial_scale((Spatial){passed.linear, vec_add(passed.angular, moment)}, bearable_share(support.mass, chassis));
    return reaction;
}

void finish_grounds(const Grounds *grounds, const cairn_world *world, const Motion *chassis, const Corner *corners,
                    float dt)
{
    for (const Ground *ground = grounds->items; ground < grounds->items + grounds->count; ground++) {
        WheelMemory *memory = &ground->first->memory;
        const Motion *motion = &ground->motion;
        memory->ground.expected = spatial_add_scaled(motion->velocity, ground->unforeseen, -1);
        memory->reaction = reaction_of(ground, world, chassis, push_of_wheels(ground, chassis, corners), dt);
    }
}
