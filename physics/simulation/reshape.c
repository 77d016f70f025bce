#include "physics/simulation/reshape.h"

#include "physics/base/sort.h"
#include "physics/bodies/body_traits.h"
#include "physics/graph/pair_filter.h"
#include "physics/graph/sleep.h"
#include "physics/simulation/body_edits.h"
#include "physics/simulation/body_life.h"
#include "physics/simulation/joint_life.h"

#define NEAR_BATCH 256

// The broadphase finds bodies in no fixed order, and the order in which they wake is part of the result.
typedef struct Neighbours {
    uint64_t keys[2 * NEAR_BATCH]; // half is for the sort
    uint32_t count;
} Neighbours;

typedef struct Disturbance {
    const Reshaping *change;
    uint32_t body;
    Bounds box; // of the change, in the world's axes
} Disturbance;

Bounds body_box_in_world(const BodyPose *pose, Bounds box)
{
    return bounds_at(bounds_transform(box, (Transform){vec_splat(0), pose->rotation}), body_origin(pose));
}

static bool list_neighbour(void *context, uint32_t body)
{
    Neighbours *near = context;
    near->keys[near->count++] = body;
    return near->count < NEAR_BATCH;
}

static bool change_reaches(const Reshaping *change, const BodyPose *pose, Bounds box)
{
    if (!change->reaches)
        return true;
    const Position origin = body_origin(pose);
    const Bounds relative = bounds_at(box, (Position){-origin.x, -origin.y, -origin.z});
    return change->reaches(change->context,
                           bounds_transform(relative, (Transform){vec_splat(0), quat_conjugate(pose->rotation)}));
}

// The pair is tested in the next step, which wakes a sleeper that something new has come to overlap. One that may have
// lost its support wakes now.
static void disturb_pair(Simulation *simulation, uint32_t id, uint32_t other, const Disturbance *disturbance)
{
    Graph *graph = &simulation->graph;
    const Bounds box = body_fat_box(&simulation->bodies.boxes[other]);
    if (!bounds_overlap(box, bounds_grow(disturbance->box, EDIT_REACH)))
        return;
    const Pair *pair = pair_flag(&graph->pairs, id, PAIR_STALE);
    if (pair->contact_count && bounds_overlap(box, disturbance->box) &&
        change_reaches(disturbance->change, &simulation->bodies.poses[disturbance->body], box))
        body_wake(graph, &simulation->bodies, pair->b);
}

static void disturb_listed_pairs(Simulation *simulation, const Disturbance *disturbance)
{
    const uint32_t body = disturbance->body;
    const Pairs *pairs = &simulation->graph.pairs;
    for (uint32_t entry = simulation->bodies.nodes[body].first_pair; entry != NONE;
         entry = next_pair_entry(pairs, entry)) {
        const Pair *pair = &pairs->slots.items[entry / 2];
        disturb_pair(simulation, entry / 2, pair->a ^ pair->b ^ body, disturbance);
    }
}

// The ground may have thousands of pairs, so the broadphase is asked for the few that matter. If they are not few, the
// body's own list is as quick.
static void disturb_near(Simulation *simulation, const Disturbance *disturbance)
{
    Neighbours near;
    near.count = 0;
    broadphase_query(simulation->graph.broadphase, bounds_grow(disturbance->box, EDIT_REACH),
                     LAYER_KINEMATIC | LAYER_DYNAMIC, list_neighbour, &near);
    if (near.count == NEAR_BATCH) {
        disturb_listed_pairs(simulation, disturbance);
        return;
    }
    sort_keys(near.keys, near.keys + NEAR_BATCH, near.count);
    for (uint32_t i = 0; i < near.count; i++) {
        const uint32_t other = (uint32_t)near.keys[i],
                       id = find_pair(&simulation->graph.pairs, &simulation->bodies, other, disturbance->body);
        if (id != NONE)
            disturb_pair(simulation, id, other, disturbance);
    }
}

void body_disturb_within(Simulation *simulation, uint32_t body, const Reshaping *change)
{
    Bodies *bodies = &simulation->bodies;
    if (!body_has_proxy(bodies, body) || change->box.lower.x > change->box.upper.x)
        return;
    const Disturbance disturbance = {change, body, body_box_in_world(&bodies->poses[body], change->box)};
    if (bodies->nodes[body].type == BODY_STATIC) {
        disturb_near(simulation, &disturbance);
        return;
    }
    body_wake(&simulation->graph, bodies, body);
    body_flag_pairs(&simulation->graph.pairs, bodies, body, PAIR_STALE);
    disturb_listed_pairs(simulation, &disturbance);
}

static void finish_change(Simulation *simulation, uint32_t body, const Reshaping *change)
{
    body_refresh_joints(simulation, body);
    body_refit(simulation, body);
    body_disturb_within(simulation, body, change);
}

static void forget_clearances(Simulation *simulation, uint32_t body)
{
    Pairs *pairs = &simulation->graph.pairs;
    for (uint32_t entry = simulation->bodies.nodes[body].first_pair; entry != NONE;
         entry = next_pair_entry(pairs, entry))
        if (!pairs->slots.items[entry / 2].contact_count)
            write_pair(pairs, entry / 2)->clearance = (Clearance){vec_splat(0), -1};
}

// The manifolds stay, to warm the solver, but name nothing that the geometry lacks.
static void forget_features(Simulation *simulation, uint32_t id, uint32_t body)
{
    Graph *graph = &simulation->graph;
    const Pair *pair = &graph->pairs.slots.items[id];
    pair_mark_with_contacts(graph, id);
    write_pair_node(&graph->pairs, id)->cache = 0;
    for (uint32_t contact = pair->first_contact; contact != NONE; contact = contact_at(graph, contact)->next_in_pair) {
        Manifold *manifold = &manifolds_in_play(&simulation->manifolds)[contact];
        Feature *feature = pair->a == body ? &manifold->feature_a : &manifold->feature_b;
        const Geometry *geometry = simulation->bodies.poses[body].geometry;
        if (!geometry_has_feature(geometry, *feature) || (feature->part != NONE && !geometry_has_parts(geometry)))
            *feature = (Feature){NONE, NONE};
    }
}

void body_swap_geometry(Simulation *simulation, uint32_t body, const Geometry *geometry, uint32_t shape,
                        const Reshaping *change)
{
    Bodies *bodies = &simulation->bodies;
    Pairs *pairs = &simulation->graph.pairs;
    // A contact keeps its surface while its part has the same number.
    const bool had_parts = geometry_has_parts(bodies->poses[body].geometry) || geometry_has_parts(geometry) ||
                           geometry_has_triangles(bodies->poses[body].geometry) != geometry_has_triangles(geometry);
    write_pose(bodies, body)->geometry = geometry;
    write_info(bodies, body)->shape = shape;
    body_derive_extents(bodies, body);
    body_refilter_pairs(&simulation->graph, bodies, body);
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE; entry = next_pair_entry(pairs, entry)) {
        forget_features(simulation, entry / 2, body);
        write_pair(pairs, entry / 2)->flags |=
            had_parts && pairs->slots.items[entry / 2].contact_count ? PAIR_SPECIAL : 0;
    }
    forget_clearances(simulation, body);
    finish_change(simulation, body, change);
}

void body_set_geometry(Simulation *simulation, uint32_t body, const Geometry *geometry, uint32_t shape)
{
    Bodies *bodies = &simulation->bodies;
    if (geometry && bodies->poses[body].geometry) {
        body_swap_geometry(simulation, body, geometry, shape, &(Reshaping){.box = BOUNDS_EMPTY});
        body_disturb(simulation, body);
        return;
    }
    const BodyLoad load = bodies->loads[body];
    body_leave(simulation, body);
    write_pose(bodies, body)->geometry = geometry;
    write_info(bodies, body)->shape = shape;
    body_derive_extents(bodies, body);
    body_enter(simulation, body, true);
    body_add_load(simulation, body, load.force, load.torque);
}

// From now on its pairs keep no clearance beyond EDIT_REACH, so an edit need not look at those that are farther.
void body_adopt_copy(Simulation *simulation, uint32_t body, const Geometry *copy)
{
    write_pose(&simulation->bodies, body)->geometry = copy;
    body_derive_extents(&simulation->bodies, body);
    forget_clearances(simulation, body);
}

void body_copy_changed(Simulation *simulation, uint32_t body, Bounds changed, uint32_t old_traits)
{
    Bodies *bodies = &simulation->bodies;
    body_derive_extents(bodies, body);
    if (meeting_traits(bodies->poses[body].geometry) != old_traits)
        body_refilter_pairs(&simulation->graph, bodies, body);
    finish_change(simulation, body, &(Reshaping){.box = changed});
}
