#include "physics/simulation/body_life.h"

#include "physics/base/pages.h"
#include "physics/bodies/body_traits.h"
#include "physics/bodies/fat_box.h"
#include "physics/constraints/joints.h"
#include "physics/graph/islands.h"
#include "physics/graph/pairs.h"
#include "physics/simulation/targets.h"

void body_count_watcher(Space *space, uint32_t flags, uint32_t change)
{
    space->watchers += flags & (BODY_CONTACT_EVENTS | BODY_HIT_EVENTS) ? change : 0;
    space->sleep_watchers += flags & BODY_SLEEP_EVENTS ? change : 0;
}

void body_enter(Space *space, uint32_t body, bool awake)
{
    Bodies *bodies = &space->bodies;
    body_note(space, body);
    if (body_flags(bodies, body) & BODY_DISABLED)
        return;
    if (bodies->nodes[body].type != BODY_STATIC) {
        const uint32_t island = island_create(space, awake);
        island_append(space, island, body);
        space->islands.items[island].flags = bodies->nodes[body].type == BODY_KINEMATIC ? ISLAND_KINEMATIC : 0;
        bodies->marks[body] |= awake ? MARK_AWAKE : 0;
        space->awake_bodies += awake;
        space->kinematic_bodies += bodies->nodes[body].type == BODY_KINEMATIC;
    }
    if (bodies->poses[body].geometry) {
        body_refatten(space, body);
        broadphase_add(space->broadphase, body, body_fat_box(&bodies->boxes[body]), body_layer(space, body));
    }
    body_attach_joints(space, body);
}

void body_leave(Space *space, uint32_t body)
{
    Bodies *bodies = &space->bodies;
    body_drop_target(space, body);
    body_destroy_pairs(space, body);
    body_detach_joints(space, body);
    if (body_has_proxy(space, body))
        broadphase_remove(space->broadphase, body);
    if (bodies->nodes[body].island != NONE) {
        island_remove(space, body);
        space->kinematic_bodies -= bodies->nodes[body].type == BODY_KINEMATIC;
    }
    bodies->motions[body].move = bodies->motions[body].turn = vec_splat(0);
    bodies->motions[body].swing = 0;
    bodies->loads[body] = (BodyLoad){0};
    bodies->responses[body].flags &= ~(uint32_t)BODY_LOADED;
}

uint32_t body_create(Space *space, const BodySetup *setup)
{
    Bodies *bodies = &space->bodies;
    const uint32_t body = bodies_take_slot(bodies);
    const bool asleep = setup->asleep && setup->type != BODY_STATIC && !(setup->flags & BODY_DISABLED);
    bodies->poses[body] = (BodyPose){.geometry_room = 0};
    bodies->poses[body].geometry = setup->geometry;
    bodies->motions[body] = (BodyMotion){0};
    bodies->responses[body] = (BodyResponse){.linear_damping = setup->linear_damping,
                                             .angular_damping = setup->angular_damping,
                                             .flags = setup->flags | BODY_FRESH | (asleep ? BODY_REPORTED_ASLEEP : 0)};
    bodies->boxes[body] = (BodyBox){0};
    bodies->loads[body] = (BodyLoad){0};
    bodies->nodes[body] = (BodyNode){NONE, NONE, NONE, {NONE, NONE}, 0, NONE, setup->type};
    bodies->infos[body] = (BodyInfo){.generation = bodies->infos[body].generation,
                                     .shape = setup->shape,
                                     .user_data = setup->user_data,
                                     .filter = setup->filter,
                                     .material = setup->material,
                                     .gravity_factor = setup->gravity_factor,
                                     .target = NONE,
                                     .first_joint = NONE};
    bodies->marks[body] &= MARK_NOTED;

    body_store_mass(bodies, body, &setup->mass);
    body_place(&bodies->poses[body], setup->position, setup->rotation);
    body_derive_extents(bodies, body);
    body_derive_response(bodies, body);
    if (!asleep)
        body_store_velocity(bodies, body, setup->velocity, setup->spin);
    body_count_watcher(space, setup->flags, 1);
    body_enter(space, body, !asleep);
    return body;
}

void body_destroy(Space *space, uint32_t body)
{
    body_leave(space, body);
    body_destroy_joints(space, body);
    body_forget_ignored(space, body);
    body_count_watcher(space, body_flags(&space->bodies, body), UINT32_MAX);
    space->bodies.poses[body].geometry = NULL;
    space->bodies.infos[body].shape = NONE;
    bodies_free_slot(&space->bodies, body);
}
