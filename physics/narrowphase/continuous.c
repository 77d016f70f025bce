#include "physics/narrowphase/continuous.h"

#include "physics/base/shared_words.h"
#include "physics/bodies/fat_box.h"
#include "physics/bodies/margins.h"
#include "physics/bodies/rewind.h"
#include "physics/collision/impact.h"
#include "physics/graph/pair_filter.h"
#include "physics/narrowphase/patches.h"

Sweep sweep_from(const Bodies *bodies, uint32_t body, float time, Position origin)
{
    const BodyPose start = body_pose_at(bodies, body, time);
    return (Sweep){{start.geometry, &bodies->infos[body].filter, body_transform(&start, origin)},
                   position_sub(start.center, origin),
                   vec_scale(bodies->motions[body].move, 1 - time),
                   vec_scale(bodies->motions[body].turn, 1 - time)};
}

// What the editor would veto, such as a one-way platform from below, must not stop the body here.
static bool is_vetoed(const Sweeping *sweeping, uint32_t body, uint32_t other, float time)
{
    const Bodies *bodies = sweeping->bodies;
    if (!sweeping->edit || !((body_flags(bodies, body) | body_flags(bodies, other)) & BODY_EDITED))
        return false;
    const Pair pair = pair_between(bodies, body, other);
    const BodyPose a = body_pose_at(bodies, pair.a, time), b = body_pose_at(bodies, pair.b, time);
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
        if (sweeping->edit(sweeping->edit_context, &pair, &patches[i], &surface))
            return false;
    }
    return count > 0;
}

// Whether the balls around the two bodies stay apart for the whole step.
ALWAYS_INLINE bool stay_apart(const Bodies *bodies, uint32_t body, uint32_t other)
{
    const BodyMotion *own = &bodies->motions[body], *theirs = &bodies->motions[other];
    const Vec3 end = position_sub(bodies->poses[other].center, bodies->poses[body].center),
               back = vec_sub(own->move, theirs->move);
    const float share = clamp_float(-vec_dot(end, back) * inverse_or_zero(vec_length_squared(back)), 0, 1);
    return vec_length_squared(vec_add_scaled(end, back, share)) > square(1.0001f * (own->radius + theirs->radius));
}

// Contacts with a static body were made as far ahead as the smaller of the two is large.
ALWAYS_INLINE bool is_left_to_contacts(const Bodies *bodies, uint32_t body, uint32_t other)
{
    const BodyMotion *motion = &bodies->motions[body];
    return bodies->marks[body] & MARK_FORESEEN && bodies->nodes[other].type == BODY_STATIC &&
           vec_length(motion->move) + motion->swing <= LOOK_AHEAD * bodies->poses[other].size;
}

static Position start_of(const Bodies *bodies, uint32_t body)
{
    return position_add(bodies->poses[body].center, vec_negate(bodies->motions[body].move));
}

// Times are not negative, so their bits sort as they do.
static FirstHit hit_at(float time, uint32_t other)
{
    return (uint64_t)(uint32_t)wide_bits(time + 0.0f) << 32 | other;
}

static void offer_hit(FirstHit *first, FirstHit hit)
{
    for (FirstHit seen = shared_load(first); hit < seen && !shared_replace(first, &seen, hit);)
        continue;
}

static void find_hit(const Sweeping *sweeping, uint32_t body, uint32_t other, FirstHit *hit, FirstHit *other_hit)
{
    const Bodies *bodies = sweeping->bodies;
    // What the filters read arrives while the sweeps are set up.
    prefetch(&bodies->infos[body].filter), prefetch(&bodies->infos[other].filter);
    prefetch(&bodies->nodes[body]), prefetch(&bodies->nodes[other]);
    prefetch(&bodies->dynamics[body]), prefetch(&bodies->dynamics[other]);
    const Position origin = start_of(bodies, body);
    const Sweep own = sweep_from(bodies, body, 0, origin), obstacle = sweep_from(bodies, other, 0, origin);
    if (body_flags(bodies, other) & BODY_SENSOR || !pair_is_allowed(sweeping->graph, bodies, body, other))
        return;
    float thickness = bodies->motions[body].thickness;
    if (bodies->nodes[other].type == BODY_DYNAMIC)
        thickness = min_float(thickness, bodies->motions[other].thickness);
    const float time = time_of_impact(&obstacle, &own, IMPACT_DEPTH * thickness, 1);
    const bool matters =
        hit_at(time, other) < shared_load(hit) || (other_hit && hit_at(time, body) < shared_load(other_hit));
    if (time >= 1 || !matters || is_vetoed(sweeping, body, other, time))
        return;
    offer_hit(hit, hit_at(time, other));
    if (other_hit)
        offer_hit(other_hit, hit_at(time, body));
}

void sweep_pair(const Sweeping *sweeping, uint32_t body, uint32_t other, FirstHit *hit, FirstHit *other_hit)
{
    // Two bullets may come in either order, and must give the same bits.
    const bool exchange = other_hit && other < body;
    const uint32_t first = exchange ? other : body, second = exchange ? body : other;
    if (!stay_apart(sweeping->bodies, first, second))
        find_hit(sweeping, first, second, exchange ? other_hit : hit, exchange ? hit : other_hit);
}

typedef struct Sweeper {
    const Sweeping *sweeping;
    uint32_t body;
    FirstHit *hit;
} Sweeper;

// To be carried along by what pins it, a body would have to go through the floor.
static bool may_be_pinned_by(const Sweeping *sweeping, uint32_t body, uint32_t other)
{
    const BodyNode *nodes = sweeping->bodies->nodes;
    return nodes[other].type == BODY_KINEMATIC &&
           sweeping->graph->islands.slots.items[nodes[body].island].flags & ISLAND_PINNED;
}

static bool sweep_against(void *context, uint32_t other)
{
    const Sweeper *sweeper = context;
    const Bodies *bodies = sweeper->sweeping->bodies;
    if (!is_fast_bullet(bodies, other) && !is_left_to_contacts(bodies, sweeper->body, other) &&
        !may_be_pinned_by(sweeper->sweeping, sweeper->body, other))
        sweep_pair(sweeper->sweeping, sweeper->body, other, sweeper->hit, NULL);
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the visitor writes through it
void sweep_through_layers(const Sweeping *sweeping, uint32_t body, uint32_t layers, FirstHit *hit)
{
    broadphase_query(sweeping->graph->broadphase, path_bounds(sweeping->bodies, body), layers, sweep_against,
                     &(Sweeper){sweeping, body, hit});
}

// Whether the rest of the obstacle's step runs into the body where it was stopped.
static bool is_overtaken(const Bodies *bodies, uint32_t body, uint32_t other, float time)
{
    const Position origin = start_of(bodies, body);
    const Sweep obstacle = sweep_from(bodies, other, time, origin);
    Sweep still = sweep_from(bodies, body, time, origin);
    still.move = still.turn = vec_splat(0);
    return time_of_impact(&obstacle, &still, IMPACT_DEPTH * bodies->motions[body].thickness, 1) < 1;
}

// How far the body goes if it keeps its place on the obstacle for the rest of the step.
static Vec3 ride(const Bodies *bodies, uint32_t body, uint32_t other, float time)
{
    const BodyMotion *motion = &bodies->motions[other];
    const Vec3 arm = position_sub(body_pose_at(bodies, body, time).center, body_pose_at(bodies, other, time).center);
    const Vec3 turned = quat_rotate(quat_normalize(quat_from_turn(vec_scale(motion->turn, 1 - time))), arm);
    return vec_add_scaled(vec_sub(turned, arm), motion->move, 1 - time);
}

// What was hit has finished its step. If it came toward the body, the body has to go along, or it would be overtaken.
static Vec3 carry_from(const Bodies *bodies, uint32_t body, uint32_t other, float time)
{
    const Vec3 move = bodies->motions[other].move;
    if (bodies->nodes[other].type == BODY_KINEMATIC && is_overtaken(bodies, body, other, time))
        return ride(bodies, body, other, time);
    if (is_fast_bullet(bodies, other) || vec_dot(move, bodies->motions[body].move) >= 0) // a bullet stops too
        return vec_splat(0);
    return vec_scale(move, 1 - time);
}

Impact impact_of(const Bodies *bodies, uint32_t body, FirstHit hit)
{
    const float time = wide_from_bits((int32_t)(hit >> 32));
    return (Impact){body, time, carry_from(bodies, body, (uint32_t)hit, time)};
}

void rewind_to_impact(Bodies *bodies, const Rules *rules, const Impact *impact)
{
    const uint32_t body = impact->body;
    BodyMotion *motion = write_motion(bodies, body);
    BodyPose *pose = write_pose(bodies, body);
    body_rewind(bodies, body, impact->time);
    pose->center = position_add(pose->center, impact->carry);
    motion->move = vec_add(motion->move, impact->carry);

    // It gives back the speed that it gained over the part of the step that it did not fall. One that contacts
    // held up gained none, and must not be sent upward.
    const float unspent = (1 - impact->time) * rules->dt * bodies->dynamics[body].gravity_factor;
    const Vec3 gained = without_locked(vec_scale(rules->gravity, unspent), body_flags(bodies, body), BODY_LOCK_X);
    const float share = vec_dot(motion->velocity, gained) * inverse_or_zero(vec_length_squared(gained));
    motion->velocity = vec_add_scaled(motion->velocity, gained, -clamp_float(share, 0, 1));
    *write_marks(bodies, body) |= MARK_JUMPED | MARK_BOX_MOVED;
    body_refatten(bodies, body, rules->dt);
}
