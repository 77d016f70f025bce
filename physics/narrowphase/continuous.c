#include "physics/narrowphase/continuous.h"

#include "physics/bodies/fat_box.h"
#include "physics/bodies/margins.h"
#include "physics/collision/impact.h"
#include "physics/graph/pair_filter.h"
#include "physics/narrowphase/patches.h"

typedef struct Sweeper {
    const Graph *graph;
    const Bodies *bodies;
    ContactEditor *edit;
    void *edit_context;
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

// What is left of the last step from this share of it on.
static Sweep sweep_from(const Bodies *bodies, uint32_t body, float time, Position origin)
{
    const BodyPose start = pose_at(bodies, body, time);
    return (Sweep){{start.geometry, &bodies->infos[body].filter, body_transform(&start, origin)},
                   position_sub(start.center, origin),
                   vec_scale(bodies->motions[body].move, 1 - time),
                   vec_scale(bodies->motions[body].turn, 1 - time)};
}

static bool is_bullet(const Bodies *bodies, uint32_t body)
{
    return body_flags(bodies, body) & BODY_BULLET;
}

// What the editor would veto, such as a one-way platform from below, must not stop the body here.
static bool is_vetoed(const Sweeper *sweeper, uint32_t other, float time)
{
    const Bodies *bodies = sweeper->bodies;
    const uint32_t body = sweeper->impact.body;
    if (!sweeper->edit || !((body_flags(bodies, body) | body_flags(bodies, other)) & BODY_EDIT_CONTACTS))
        return false;
    const Pair pair = pair_between(bodies, body, other);
    const BodyPose a = pose_at(bodies, pair.a, time), b = pose_at(bodies, pair.b, time);
    PairTest test = {.a = {a.geometry, &bodies->infos[pair.a].filter, body_transform(&a, b.center)},
                     .b = {b.geometry, &bodies->infos[pair.b].filter, body_transform(&b, b.center)},
                     .margin = contact_margin(min_float(a.size, b.size))};
    Patch patches[MAX_PATCHES];
    const uint32_t count = collide(&test, patches);
    const Vec3 back = position_sub(b.center, bodies->poses[pair.b].center);
    for (uint32_t i = 0; i < count; i++) {
        // The editor is shown the moment of touching, before the overlap that the sweep allows.
        const float overlap = min_float(patch_separation(&patches[i]), 0);
        const float allowed = min_float(-overlap, 2 * IMPACT_DEPTH * bodies->motions[body].thickness);
        for (uint32_t k = 0; k < patches[i].count; k++) {
            patches[i].points[k] = vec_add(patches[i].points[k], back);
            patches[i].separations[k] += allowed;
        }
        Surface surface = look_up_surface(bodies, &pair, &patches[i]);
        if (sweeper->edit(sweeper->edit_context, &pair, &patches[i], &surface))
            return false;
    }
    return count > 0;
}

// Every obstacle is swept over the whole step and ties go to the lower index, so the order of visits does not matter.
static bool sweep_against(void *context, uint32_t other)
{
    Sweeper *sweeper = context;
    const Bodies *bodies = sweeper->bodies;
    const uint32_t body = sweeper->impact.body;
    if (other == body || body_flags(bodies, other) & BODY_SENSOR ||
        !pair_is_allowed(sweeper->graph, bodies, body, other))
        return true;
    if (!sweeper->sweep.start.geometry) // most fast bodies have nothing near them, and never get here
        sweeper->sweep = sweep_from(bodies, body, 0, sweeper->origin);
    const Sweep obstacle = sweep_from(bodies, other, 0, sweeper->origin);
    float thickness = bodies->motions[body].thickness;
    if (bodies->nodes[other].type == BODY_DYNAMIC)
        thickness = min_float(thickness, bodies->motions[other].thickness);
    const float time = time_of_impact(&obstacle, &sweeper->sweep, IMPACT_DEPTH * thickness, 1);
    const bool first =
        time < sweeper->impact.time || (time < 1 && time == sweeper->impact.time && other < sweeper->hit);
    if (first && !is_vetoed(sweeper, other, time)) {
        sweeper->impact.time = time;
        sweeper->hit = other;
    }
    return true;
}

// Whether the rest of the obstacle's step runs into the body where it was stopped.
static bool is_overtaken(const Sweeper *sweeper)
{
    const Bodies *bodies = sweeper->bodies;
    const uint32_t body = sweeper->impact.body;
    const Sweep obstacle = sweep_from(bodies, sweeper->hit, sweeper->impact.time, sweeper->origin);
    Sweep still = sweep_from(bodies, body, sweeper->impact.time, sweeper->origin);
    still.move = still.turn = vec_splat(0);
    return time_of_impact(&obstacle, &still, IMPACT_DEPTH * bodies->motions[body].thickness, 1) < 1;
}

// How far the body goes if it keeps its place on the obstacle for the rest of the step.
static Vec3 ride(const Sweeper *sweeper)
{
    const Bodies *bodies = sweeper->bodies;
    const BodyMotion *motion = &bodies->motions[sweeper->hit];
    const float time = sweeper->impact.time;
    const Vec3 arm =
        position_sub(pose_at(bodies, sweeper->impact.body, time).center, pose_at(bodies, sweeper->hit, time).center);
    const Vec3 turned = quat_rotate(quat_normalize(quat_from_turn(vec_scale(motion->turn, 1 - time))), arm);
    return vec_add_scaled(vec_sub(turned, arm), motion->move, 1 - time);
}

// What was hit has finished its step. If it came toward the body, the body has to go along, or it would be overtaken.
static Vec3 carry_from(const Sweeper *sweeper)
{
    const Bodies *bodies = sweeper->bodies;
    const BodyMotion *motion = &bodies->motions[sweeper->hit];
    if (bodies->nodes[sweeper->hit].type == BODY_KINEMATIC && is_overtaken(sweeper))
        return ride(sweeper);
    const bool stops_too = bodies->nodes[sweeper->hit].type == BODY_DYNAMIC && is_bullet(bodies, sweeper->hit) &&
                           vec_length(motion->move) + motion->swing > FAST_TRAVEL * motion->thickness;
    if (stops_too || vec_dot(motion->move, sweeper->sweep.move) >= 0)
        return vec_splat(0);
    return vec_scale(motion->move, 1 - sweeper->impact.time);
}

Impact find_impact(const Graph *graph, const Bodies *bodies, uint32_t body, ContactEditor *edit, void *edit_context)
{
    const BodyMotion *motion = &bodies->motions[body];
    Sweeper sweeper; // large, and most of it is seldom needed, so it is not cleared
    sweeper.graph = graph;
    sweeper.bodies = bodies;
    sweeper.edit = edit;
    sweeper.edit_context = edit_context;
    sweeper.origin = position_add(bodies->poses[body].center, vec_negate(motion->move));
    sweeper.sweep.start.geometry = NULL;
    sweeper.impact = (Impact){.body = body, .time = 1};
    sweeper.hit = NONE;
    const Bounds near = bounds_around(vec_splat(0), vec_splat(motion->radius));
    const Bounds path = bounds_at(bounds_sweep(near, vec_negate(motion->move)), bodies->poses[body].center);
    const uint32_t layers = is_bullet(bodies, body) ? LAYER_ALL : LAYER_STATIC | LAYER_KINEMATIC;
    broadphase_query(graph->broadphase, path, layers, sweep_against, &sweeper);
    if (sweeper.hit != NONE)
        sweeper.impact.carry = carry_from(&sweeper);
    return sweeper.impact;
}

void rewind_to_impact(Bodies *bodies, const Rules *rules, const Impact *impact)
{
    const uint32_t body = impact->body;
    BodyMotion *motion = write_motion(bodies, body);
    BodyPose *pose = write_pose(bodies, body);
    *pose = pose_at(bodies, body, impact->time);
    pose->center = position_add(pose->center, impact->carry);

    // It gives back the speed that it gained over the part of the step that it did not fall.
    const float unspent = (1 - impact->time) * rules->dt * bodies->dynamics[body].gravity_factor;
    const Vec3 gained = without_locked(vec_scale(rules->gravity, unspent), body_flags(bodies, body), BODY_LOCK_X);
    motion->velocity = vec_sub(motion->velocity, gained);
    *write_marks(bodies, body) |= MARK_JUMPED | MARK_BOX_MOVED;
    body_refatten(bodies, body, rules->dt);
}
