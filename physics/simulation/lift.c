#include "physics/simulation/lift.h"

#include "physics/base/sort.h"
#include "physics/bodies/fat_box.h"
#include "physics/collision/impact.h"
#include "physics/graph/pair_filter.h"
#include "physics/shapes/height_field/edit.h"
#include "physics/simulation/body_edits.h"
#include "physics/simulation/reshape.h"

typedef struct Lifting {
    Simulation *simulation;
    Riders *riders;
    Vec3 up;
    uint32_t below; // the ground, or a body that is being lifted
    float lift;     // m, of that body
} Lifting;

bool riders_reserve(Riders *riders, Heap *heap, const Bodies *bodies)
{
    return ARRAY_RESERVE(heap, riders->list, bodies->slots) &&
           ARRAY_RESERVE(heap, riders->order, 2 * (size_t)bodies->slots);
}

void riders_release(Riders *riders, Heap *heap)
{
    ARRAY_RELEASE(heap, riders->list);
    ARRAY_RELEASE(heap, riders->order);
}

static Lifting lifting_of(Simulation *simulation, Riders *riders, uint32_t ground)
{
    return (Lifting){simulation, riders, quat_rotate(simulation->bodies.poses[ground].rotation, (Vec3){0, 1, 0}),
                     ground, 0};
}

// `up`, or as much of it as the body's locks allow.
static Vec3 way_up(const Lifting *lifting, uint32_t body)
{
    return without_locked(lifting->up, body_flags(&lifting->simulation->bodies, body), BODY_LOCK_X);
}

// The scratch has each rider's place in the list, and anything for other bodies.
static void ask_to_rise(const Lifting *lifting, uint32_t body, float lift)
{
    if (vec_length_squared(way_up(lifting, body)) < 0.99f)
        return;
    Riders *riders = lifting->riders;
    uint32_t *place = &lifting->simulation->body_scratch.items[body];
    if (*place >= riders->list.count || riders->list.items[*place].body != body) {
        *place = riders->list.count;
        ARRAY_PUSH(riders->list, (Rider){.body = body});
    }
    riders->list.items[*place].wanted = max_float(riders->list.items[*place].wanted, lift);
}

static bool can_push(const Simulation *simulation, uint32_t a, uint32_t b)
{
    return a != b && ways_to_meet(&simulation->bodies, a, b) & PAIR_SOLID &&
           pair_is_allowed(&simulation->graph, &simulation->bodies, a, b);
}

static bool rests_on_ground(const Lifting *lifting, uint32_t body)
{
    const Simulation *simulation = lifting->simulation;
    const Graph *graph = &simulation->graph;
    const uint32_t pair = find_pair(&graph->pairs, &simulation->bodies, body, lifting->below);
    for (uint32_t id = pair == NONE ? NONE : graph->pairs.slots.items[pair].first_contact; id != NONE;
         id = contact_at(graph, id)->next_in_pair)
        if (vec_dot(simulation->manifolds.items[id].normal, lifting->up) > 0.5f)
            return true;
    return false;
}

static bool is_over_ground(const Lifting *lifting, uint32_t body)
{
    const BodyPose *poses = lifting->simulation->bodies.poses, *ground = &poses[lifting->below];
    if (ground->geometry->kind != GEOMETRY_HEIGHT_FIELD)
        return false;
    const Vec3 center = quat_unrotate(ground->rotation, position_sub(poses[body].center, body_origin(ground)));
    return center.y >= height_field_height_under(as_height_field(ground->geometry), center);
}

static bool note_rider(void *context, uint32_t body)
{
    const Lifting *lifting = context;
    if (can_push(lifting->simulation, lifting->below, body) &&
        (is_over_ground(lifting, body) || rests_on_ground(lifting, body)))
        ask_to_rise(lifting, body, 0);
    return true;
}

void find_riders(Simulation *simulation, Riders *riders, uint32_t ground, Bounds changed)
{
    Lifting lifting = lifting_of(simulation, riders, ground);
    riders->list.count = 0;
    if (body_has_proxy(&simulation->bodies, ground) && changed.lower.x <= changed.upper.x)
        broadphase_query(simulation->graph.broadphase, body_box_in_world(&simulation->bodies.poses[ground], changed),
                         LAYER_DYNAMIC, note_rider, &lifting);
}

// m of overlap that is left to the solver.
static float tolerance_of(const Bodies *bodies, uint32_t body)
{
    return LIFT_TOLERANCE * bodies->poses[body].size;
}

// How far `body`, once raised by `height`, stays above its place when it is lowered on to the other.
static float landing_height(const Lifting *lifting, uint32_t body, float height, float rise_of_other)
{
    const Bodies *bodies = &lifting->simulation->bodies;
    const BodyPose *pose = &bodies->poses[body], *other = &bodies->poses[lifting->below];
    const Position start = position_add(pose->center, vec_scale(lifting->up, height - rise_of_other));
    const Sweep still = {
        .start = {other->geometry, &bodies->infos[lifting->below].filter, body_transform(other, start)}};
    const Sweep falling = {.start = {pose->geometry, &bodies->infos[body].filter, body_transform(pose, pose->center)},
                           .move = vec_scale(lifting->up, -height)};
    const float depth = tolerance_of(bodies, body), time = time_of_impact(&still, &falling, depth, 1);
    return time < 1 ? min_float(height * (1 - time) + depth, height) : 0;
}

static bool push_neighbour(void *context, uint32_t body)
{
    const Lifting *lifting = context;
    const float lift = can_push(lifting->simulation, lifting->below, body)
                           ? landing_height(lifting, body, lifting->lift, lifting->lift)
                           : 0;
    if (lift > 0)
        ask_to_rise(lifting, body, lift);
    return true;
}

static void pass_on(Lifting *lifting, const Rider *rider)
{
    const Simulation *simulation = lifting->simulation;
    const Bodies *bodies = &simulation->bodies;
    const Joints *joints = &simulation->graph.joints;
    lifting->below = rider->body;
    lifting->lift = rider->lift;
    for (uint32_t entry = bodies->infos[rider->body].first_joint; entry != NONE;
         entry = next_joint_entry(joints, entry)) {
        const Constraint *joint = joint_constraint(&simulation->graph, entry / 2);
        if (joint->b != NONE && joint->a_type == BODY_DYNAMIC)
            ask_to_rise(lifting, joint->a ^ joint->b ^ rider->body, rider->lift);
    }
    if (body_has_proxy(bodies, rider->body))
        broadphase_query(simulation->graph.broadphase,
                         bounds_sweep(body_fat_box(&bodies->boxes[rider->body]), vec_scale(lifting->up, rider->lift)),
                         LAYER_DYNAMIC, push_neighbour, lifting);
}

// Each round passes on what the one before it asked for, so the order of the list does not matter.
static bool pass_on_round(Lifting *lifting)
{
    Riders *riders = lifting->riders;
    riders->order.count = 0;
    for (uint32_t i = 0; i < riders->list.count; i++) {
        Rider *rider = &riders->list.items[i];
        if (rider->wanted > rider->lift + 2 * tolerance_of(&lifting->simulation->bodies, rider->body)) {
            rider->lift = rider->wanted;
            ARRAY_PUSH(riders->order, i);
        }
    }
    for (uint32_t i = 0; i < riders->order.count; i++)
        pass_on(lifting, &riders->list.items[riders->order.items[i]]);
    return riders->order.count;
}

static void move_riders(const Lifting *lifting)
{
    Riders *riders = lifting->riders;
    for (uint32_t i = 0; i < riders->list.count; i++)
        if (riders->list.items[i].lift > 0)
            ARRAY_PUSH(riders->order, (uint64_t)riders->list.items[i].body << 32 | i);
    sort_keys(riders->order.items, riders->order.items + riders->order.count, riders->order.count);
    for (uint32_t i = 0; i < riders->order.count; i++) {
        const Rider *rider = &riders->list.items[(uint32_t)riders->order.items[i]];
        BodyPose *pose = write_pose(&lifting->simulation->bodies, rider->body);
        pose->center = position_add(pose->center, vec_scale(way_up(lifting, rider->body), rider->lift));
        body_has_jumped(lifting->simulation, rider->body);
    }
}

void lift_riders(Simulation *simulation, Riders *riders, uint32_t ground, Bounds changed)
{
    if (!riders->list.count)
        return;
    Lifting lifting = lifting_of(simulation, riders, ground);
    const Bodies *bodies = &simulation->bodies;
    const Position origin = body_origin(&bodies->poses[ground]);
    for (Rider *rider = riders->list.items; rider < riders->list.items + riders->list.count; rider++) {
        const float level = vec_dot(position_sub(bodies->poses[rider->body].center, origin), lifting.up);
        const float clear = changed.upper.y - level + 1.1f * bodies->motions[rider->body].radius;
        rider->wanted = clear > 0 ? landing_height(&lifting, rider->body, clear, 0) : 0;
    }
    while (pass_on_round(&lifting))
        continue;
    move_riders(&lifting);
}
