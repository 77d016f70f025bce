#include "physics/dynamics/continuous.h"

#include "physics/collision/impact.h"
#include "physics/dynamics/fat_box.h"
#include "physics/dynamics/pairs.h"

#define IMPACT_DEPTH 0.1f // of the body's thickness: overlap that the solver can be trusted with

typedef struct Sweeper {
    const Space *space;
    Position origin;
    Sweep sweep;
    Impact impact;
    uint32_t hit;
} Sweeper;

// The pose that the body had at this share of the last step.
static BodyPose pose_at(const Bodies *bodies, uint32_t body, float time)
{
    const BodyMotion *motion = &bodies->motions[body];
    BodyPose pose = bodies->poses[body];
    pose.center = position_add(pose.center, vec_scale(motion->move, time - 1));
    if (!vec_is_zero(motion->turn))
        pose.rotation = quat_normalize(quat_mul(quat_from_turn(vec_scale(motion->turn, time - 1)), pose.rotation));
    return pose;
}

static Sweep sweep_of(const Bodies *bodies, uint32_t body, Position origin)
{
    const BodyPose start = pose_at(bodies, body, 0);
    return (Sweep){{start.geometry, &bodies->infos[body].filter, body_transform(&start, origin)},
                   position_sub(start.center, origin),
                   bodies->motions[body].move,
                   bodies->motions[body].turn};
}

static bool is_bullet(const Bodies *bodies, uint32_t body)
{
    return body_flags(bodies, body) & BODY_BULLET;
}

// Every obstacle is swept over the whole step and ties go to the lower index, so the order of visits does not matter.
static bool sweep_against(void *context, uint32_t other)
{
    Sweeper *sweeper = context;
    const Space *space = sweeper->space;
    const Bodies *bodies = &space->bodies;
    const uint32_t body = sweeper->impact.body;
    // What an editor may veto, such as a one-way platform, must not stop the body here.
    const bool vetoable = body_flags(bodies, other) & BODY_EDIT_CONTACTS;
    if (other == body || vetoable || body_flags(bodies, other) & BODY_SENSOR || !pair_is_allowed(space, body, other))
        return true;
    const Sweep obstacle = sweep_of(bodies, other, sweeper->origin);
    float thickness = bodies->motions[body].thickness;
    if (bodies->nodes[other].type == BODY_DYNAMIC)
        thickness = min_float(thickness, bodies->motions[other].thickness);
    const float time = time_of_impact(&obstacle, &sweeper->sweep, IMPACT_DEPTH * thickness, 1);
    if (time < sweeper->impact.time || (time < 1 && time == sweeper->impact.time && other < sweeper->hit)) {
        sweeper->impact.time = time;
        sweeper->hit = other;
    }
    return true;
}

// What was hit has finished its step. If it came toward the body, the body has to go along, or it would be overtaken.
static Vec3 carry_from(const Sweeper *sweeper)
{
    const Bodies *bodies = &sweeper->space->bodies;
    const BodyMotion *motion = &bodies->motions[sweeper->hit];
    const bool stops_too = bodies->nodes[sweeper->hit].type == BODY_DYNAMIC && is_bullet(bodies, sweeper->hit) &&
                           vec_length(motion->move) + motion->swing > 0.5f * motion->thickness;
    if (stops_too || vec_dot(motion->move, sweeper->sweep.move) >= 0)
        return vec_splat(0);
    return vec_scale(motion->move, 1 - sweeper->impact.time);
}

Impact find_impact(const Space *space, uint32_t body)
{
    const Bodies *bodies = &space->bodies;
    const BodyMotion *motion = &bodies->motions[body];
    Sweeper sweeper = {
        .space = space, .origin = pose_at(bodies, body, 0).center, .impact = {.body = body, .time = 1}, .hit = NONE};
    sweeper.sweep = sweep_of(bodies, body, sweeper.origin);
    const Bounds near = bounds_grow(body_local_bounds(space, body), min_float(motion->swing, motion->lever));
    const Bounds path = bounds_at(bounds_sweep(near, vec_negate(motion->move)), bodies->poses[body].center);
    const uint32_t layers = is_bullet(bodies, body) ? LAYER_ALL : LAYER_STATIC | LAYER_KINEMATIC;
    broadphase_query(space->broadphase, path, layers, sweep_against, &sweeper);
    if (sweeper.hit != NONE)
        sweeper.impact.carry = carry_from(&sweeper);
    return sweeper.impact;
}

void rewind_to_impact(Space *space, const Impact *impact)
{
    Bodies *bodies = &space->bodies;
    const uint32_t body = impact->body;
    BodyMotion *motion = &bodies->motions[body];
    bodies->poses[body] = pose_at(bodies, body, impact->time);
    bodies->poses[body].center = position_add(bodies->poses[body].center, impact->carry);

    // It gives back the speed that it gained over the part of the step that it did not fall.
    const float unspent = (1 - impact->time) * space->dt * bodies->responses[body].gravity_factor;
    const Vec3 gained = without_locked(vec_scale(space->rules.gravity, unspent), body_flags(bodies, body), BODY_LOCK_X);
    motion->velocity = vec_sub(motion->velocity, gained);
    bodies->marks[body] |= MARK_JUMPED | MARK_BOX_MOVED;
    body_refatten(space, body);
}
