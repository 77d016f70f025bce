// Turns what happened in a step into the arrays that the caller reads.
#include "physics/constraints/contact/touches.h"
#include "physics/graph/sleep.h"
#include "physics/narrowphase/hit_place.h"
#include "runtime/step/phases.h"
#include "runtime/world/convert.h"

static uint32_t material_id(const Bodies *bodies, uint32_t body, Feature feature)
{
    return geometry_material(bodies->poses[body].geometry, feature, &bodies->infos[body].material)->id;
}

// A pair's contacts make one hit, placed at the one that came fastest.
static void collect_hit(cairn_world *world, const Pair *pair)
{
    const Simulation *simulation = &world->simulation;
    const Graph *graph = &world->simulation.graph;
    const Bodies *bodies = &simulation->bodies;
    const Manifold *fastest = NULL;
    float impulse = 0;
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair) {
        const Manifold *manifold = &simulation->manifolds.items[id];
        const Blow blow = contact_blow(contact_at(graph, id), manifold);
        impulse += blow.impulse;
        if (blow.impulse > 0 &&
            blow.approach_speed > (fastest ? fastest->approach_speed : simulation->rules.hit_event_speed))
            fastest = manifold;
    }
    if (!fastest)
        return;
    const HitPlace place = place_hit(bodies, pair, fastest);
    world->hits.items[world->hits.count++] = (cairn_hit_event){
        .a = body_handle(world, pair->a),
        .b = body_handle(world, pair->b),
        .user_data_a = bodies->infos[pair->a].user_data,
        .user_data_b = bodies->infos[pair->b].user_data,
        .point = position_to_api(position_add(bodies->poses[pair->b].center, place.point)),
        .normal = vec_to_api(fastest->normal),
        .approach_speed = fastest->approach_speed,
        .impulse = impulse + impulse_to_come(bodies, pair, fastest),
        .material_a = material_id(bodies, pair->a, place.feature_a),
        .material_b = material_id(bodies, pair->b, place.feature_b),
        .part_a = place.feature_a.part,
        .part_b = place.feature_b.part,
        .triangle_a = place.feature_a.triangle,
        .triangle_b = place.feature_b.triangle,
        .sliding_speed = fastest->sliding_speed,
    };
}

void collect_contact_events(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    Graph *graph = &step->world->simulation.graph;
    Bodies *bodies = &step->world->simulation.bodies;
    report_touches(graph, bodies, &simulation->manifolds);
    if (!bodies->watchers)
        return;
    for (uint32_t id = next_active_pair(&graph->pairs, 0); id != NONE; id = next_active_pair(&graph->pairs, id + 1)) {
        const Pair *pair = &graph->pairs.slots.items[id];
        if (pair_is_watched(bodies, pair, BODY_HIT_EVENTS) && bodies->marks[pair->b] & MARK_AWAKE)
            collect_hit(step->world, pair);
    }
}

static uint32_t stamp_of(const cairn_world *world, Reference reference)
{
    return reference.generation ? reference.generation + world->tag : 0;
}

void publish_events(Step *step)
{
    cairn_world *world = step->world;
    Graph *graph = &world->simulation.graph;
    Bodies *bodies = &world->simulation.bodies;
    publish_breaking(step);
    report_sleep_changes(&graph->events, bodies);
    for (uint32_t i = 0; i < graph->events.pending.count; i++) {
        const Event *event = &graph->events.pending.items[i];
        world->events.items[i] = (cairn_event){
            .kind = (cairn_event_kind)event->kind,
            .part = event->part,
            .a = {event->a.index, stamp_of(world, event->a)},
            .b = {event->b.index, stamp_of(world, event->b)},
            .joint = {event->joint.index, stamp_of(world, event->joint)},
            .user_data_a = event->user_data_a,
            .user_data_b = event->user_data_b,
            .joint_user_data = event->joint_user_data,
            .force = vec_to_api(event->force),
            .torque = vec_to_api(event->torque),
        };
    }
    world->events.count = graph->events.pending.count;
    graph->events.pending.count = 0;
}
