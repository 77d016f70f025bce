// Turns what happened in a step into the arrays that the caller reads.
#include "physics/graph/events.h"
#include "physics/graph/pairs.h"
#include "runtime/world/convert.h"
#include "runtime/world/world.h"

bool reserve_events(Step *step)
{
    cairn_world *world = step->world;
    Space *space = &world->space;
    const size_t contacts = count_watched_contacts(space),
                 most = contacts + space->sleep_watchers + space->breakable_joints + MOST_FROZEN_PER_STEP;
    if (!notices_reserve(space, &world->heap, most) || !ARRAY_RESERVE(&world->heap, world->hits, contacts) ||
        !ARRAY_RESERVE(&world->heap, world->events, space->notices.capacity))
        return step_lacks_memory(step);
    return true;
}

static uint32_t material_id(const Bodies *bodies, uint32_t body, Feature feature)
{
    return geometry_material(bodies->poses[body].geometry, feature, &bodies->infos[body].material)->id;
}

// A pair's contacts make one hit, placed at the one that came fastest.
static void collect_hit(cairn_world *world, const Pair *pair)
{
    const Space *space = &world->space;
    const Manifold *fastest = NULL;
    float impulse = 0;
    for (uint32_t id = pair->first_link; id != NONE; id = contact_link(space, id)->next_in_pair) {
        const Manifold *manifold = &space->manifolds.items[id];
        if (contact_link(space, id)->kind != KIND_RICH || contact_link(space, id)->state & LINK_MUTED)
            continue;
        impulse += manifold->impulse;
        if (manifold->approach_speed > (fastest ? fastest->approach_speed : space->rules.hit_event_speed))
            fastest = manifold;
    }
    if (!fastest)
        return;
    const Bodies *bodies = &space->bodies;
    world->hits.items[world->hits.count++] = (cairn_hit_event){
        .a = body_handle(world, pair->a),
        .b = body_handle(world, pair->b),
        .user_data_a = bodies->infos[pair->a].user_data,
        .user_data_b = bodies->infos[pair->b].user_data,
        .point = position_to_api(position_add(bodies->poses[pair->b].center, fastest->arm_b)),
        .normal = vec_to_api(fastest->normal),
        .approach_speed = fastest->approach_speed,
        .impulse = impulse,
        .material_a = material_id(bodies, pair->a, fastest->feature_a),
        .material_b = material_id(bodies, pair->b, fastest->feature_b),
        .part_a = fastest->feature_a.part,
        .part_b = fastest->feature_b.part,
    };
}

void collect_contact_events(Step *step)
{
    Space *space = &step->world->space;
    const Bodies *bodies = &space->bodies;
    notice_touches(space);
    if (!space->watchers)
        return;
    for (uint32_t id = next_active_pair(space, 0); id != NONE; id = next_active_pair(space, id + 1)) {
        const Pair *pair = &space->pairs.items[id];
        if (pair->link_count && (body_flags(bodies, pair->a) | body_flags(bodies, pair->b)) & BODY_HIT_EVENTS &&
            bodies->marks[pair->b] & MARK_AWAKE)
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
    Space *space = &world->space;
    notice_sleep_changes(space);
    for (uint32_t i = 0; i < space->notices.count; i++) {
        const Notice *notice = &space->notices.items[i];
        world->events.items[i] = (cairn_event){
            .kind = (cairn_event_kind)notice->kind,
            .part = notice->part,
            .a = {notice->a.index, stamp_of(world, notice->a)},
            .b = {notice->b.index, stamp_of(world, notice->b)},
            .joint = {notice->joint.index, stamp_of(world, notice->joint)},
            .user_data_a = notice->user_data_a,
            .user_data_b = notice->user_data_b,
        };
    }
    world->events.count = space->notices.count;
    space->notices.count = 0;
}
