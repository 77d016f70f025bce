#include "physics/dynamics/body_edits.h"

#include "physics/dynamics/fat_box.h"
#include "physics/dynamics/islands.h"
#include "physics/dynamics/joints.h"
#include "physics/dynamics/links.h"
#include "physics/dynamics/pages.h"
#include "physics/dynamics/pairs.h"
#include "physics/dynamics/tolerances.h"
#include "physics/math/trig.h"

#define SHAPELESS_RADIUS 0.1f // m

// Everything that follows from the geometry and the centre of mass.
static void derive_extents(Bodies *bodies, uint32_t body)
{
    BodyPose *pose = &bodies->poses[body];
    BodyMotion *motion = &bodies->motions[body];
    BodyBox *box = &bodies->boxes[body];
    const Geometry *geometry = pose->geometry;
    if (!geometry) {
        pose->size = motion->radius = SHAPELESS_RADIUS;
        motion->lever = box->rounding = 0;
        motion->thickness = HUGE_FLOAT;
        box->core_center = box->core_half = vec_splat(0);
        return;
    }
    motion->radius = geometry->outer_radius + vec_length(vec_sub(pose->local_center, geometry->unit_mass.center));
    motion->lever = max_float(motion->radius - geometry->rounding, 0);
    motion->thickness = geometry->inner_radius > 0 ? geometry->inner_radius : 0.1f * geometry->outer_radius;
    pose->size = max_float(geometry->inner_radius, 0.25f * geometry->outer_radius);
    box->core_center = vec_sub(bounds_center(geometry->core), pose->local_center);
    box->core_half = bounds_half(geometry->core);
    box->rounding = geometry->rounding;
}

static bool has_special_surface(const Bodies *bodies, uint32_t body)
{
    const Material *material = &bodies->infos[body].material;
    return material->static_friction > material->friction || material->restitution > 0 ||
           material->rolling_resistance > 0 || !vec_is_zero(material->surface_velocity) ||
           body_flags(bodies, body) & (BODY_HIT_EVENTS | BODY_EDIT_CONTACTS | BODY_LOCKS_MOVE);
}

// Everything that follows from the type, the mass, the material and the caller's flags.
static void derive_response(Bodies *bodies, uint32_t body)
{
    const BodyInfo *info = &bodies->infos[body];
    BodyResponse *response = &bodies->responses[body];
    const bool dynamic = bodies->nodes[body].type == BODY_DYNAMIC;
    const Vec3 moments = dynamic ? info->inertia : vec_splat(0);
    response->inverse_mass = dynamic ? inverse_or_zero(info->mass) : 0;
    response->inverse_inertia =
        (Vec3){inverse_or_zero(moments.x), inverse_or_zero(moments.y), inverse_or_zero(moments.z)};
    response->gravity_factor = response->inverse_mass > 0 ? info->gravity_factor : 0;

    const float least = min_float(moments.x, min_float(moments.y, moments.z));
    const float most = max_float(moments.x, max_float(moments.y, moments.z));
    const bool gyroscopic = least > 0 && most > 1.0001f * least && !(response->flags & BODY_LOCKS_TURN);
    response->flags &= ~(uint32_t)(BODY_GYROSCOPIC | BODY_DRIVEN | BODY_SPECIAL_SURFACE);
    response->flags |= bodies->nodes[body].type == BODY_KINEMATIC ? BODY_DRIVEN : 0;
    response->flags |=
        (gyroscopic ? BODY_GYROSCOPIC : 0) | (has_special_surface(bodies, body) ? BODY_SPECIAL_SURFACE : 0);
}

static void store_mass(Bodies *bodies, uint32_t body, const MassData *mass)
{
    bodies->infos[body].mass = mass->mass;
    bodies->infos[body].inertia = mass->inertia;
    bodies->responses[body].inertia_axes = mass->axes;
    bodies->poses[body].local_center = mass->center;
}

static void place(BodyPose *pose, Position position, Quat rotation)
{
    pose->rotation = rotation;
    pose->center = position_add(position, quat_rotate(rotation, pose->local_center));
}

static void store_velocity(Bodies *bodies, uint32_t body, Vec3 velocity, Vec3 spin)
{
    const uint32_t type = bodies->nodes[body].type;
    const uint32_t locks = type == BODY_DYNAMIC ? body_flags(bodies, body) : type == BODY_STATIC ? UINT32_MAX : 0;
    bodies->motions[body].velocity = without_locked(velocity, locks, BODY_LOCK_X);
    bodies->motions[body].spin = without_locked(spin, locks, BODY_LOCK_TURN_X);
}

static void count_watcher(Space *space, uint32_t flags, uint32_t change)
{
    space->watchers += flags & (BODY_CONTACT_EVENTS | BODY_HIT_EVENTS) ? change : 0;
    space->sleep_watchers += flags & BODY_SLEEP_EVENTS ? change : 0;
}

static void drop_target(Space *space, uint32_t body)
{
    const uint32_t index = space->bodies.infos[body].target;
    if (index == NONE)
        return;
    space->targets.items[index] = space->targets.items[--space->targets.count];
    space->bodies.infos[space->targets.items[index].body].target = index;
    space->bodies.infos[body].target = NONE;
}

// Brings the body into the simulation, unless it is disabled.
static void body_enter(Space *space, uint32_t body, bool awake)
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

static void body_leave(Space *space, uint32_t body)
{
    Bodies *bodies = &space->bodies;
    drop_target(space, body);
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

    store_mass(bodies, body, &setup->mass);
    place(&bodies->poses[body], setup->position, setup->rotation);
    derive_extents(bodies, body);
    derive_response(bodies, body);
    if (!asleep)
        store_velocity(bodies, body, setup->velocity, setup->spin);
    count_watcher(space, setup->flags, 1);
    body_enter(space, body, !asleep);
    return body;
}

void body_destroy(Space *space, uint32_t body)
{
    body_leave(space, body);
    body_destroy_joints(space, body);
    body_forget_ignored(space, body);
    count_watcher(space, body_flags(&space->bodies, body), UINT32_MAX);
    space->bodies.poses[body].geometry = NULL;
    space->bodies.infos[body].shape = NONE;
    bodies_free_slot(&space->bodies, body);
}

static void refit(Space *space, uint32_t body)
{
    if (!body_has_proxy(space, body) || body_fits_fat_box(space, body))
        return;
    body_refatten(space, body);
    broadphase_set_box(space->broadphase, body, body_fat_box(&space->bodies.boxes[body]));
    broadphase_commit_boxes(space->broadphase, &body, 1);
    space->bodies.marks[body] |= MARK_BOX_MOVED;
}

// For a change that the body's manifolds do not yet know of.
static void disturb(Space *space, uint32_t body)
{
    body_wake(space, body);
    body_disturb_pairs(space, body);
    body_refresh_joints(space, body);
    refit(space, body);
}

void body_teleport(Space *space, uint32_t body, Position position, Quat rotation)
{
    drop_target(space, body);
    place(&space->bodies.poses[body], position, rotation);
    disturb(space, body);
}

// Pairs that do not touch expect the next step to turn a body as far as the last one did.
static void foresee_swing(Space *space, uint32_t body)
{
    BodyMotion *motion = &space->bodies.motions[body];
    if (space->bodies.nodes[body].island != NONE)
        motion->swing = max_float(motion->swing, motion->lever * vec_length(motion->spin) * space->dt);
}

void body_set_velocity(Space *space, uint32_t body, Vec3 velocity, Vec3 spin)
{
    drop_target(space, body);
    store_velocity(&space->bodies, body, velocity, spin);
    if (vec_is_zero(velocity) && vec_is_zero(spin))
        return;
    body_wake(space, body);
    if (space->bodies.nodes[body].type == BODY_KINEMATIC)
        body_wake_touching(space, body);
    foresee_swing(space, body);
    refit(space, body);
}

void body_set_type(Space *space, uint32_t body, BodyType type)
{
    Bodies *bodies = &space->bodies;
    if (bodies->nodes[body].type == type)
        return;
    body_leave(space, body);
    bodies->nodes[body].type = type;
    derive_response(bodies, body);
    store_velocity(bodies, body, bodies->motions[body].velocity, bodies->motions[body].spin);
    body_enter(space, body, true);
}

void body_set_geometry(Space *space, uint32_t body, const Geometry *geometry, uint32_t shape)
{
    const BodyLoad load = space->bodies.loads[body];
    body_leave(space, body);
    space->bodies.poses[body].geometry = geometry;
    space->bodies.infos[body].shape = shape;
    derive_extents(&space->bodies, body);
    body_enter(space, body, true);
    body_add_load(space, body, load.force, load.torque);
}

void body_set_mass(Space *space, uint32_t body, const MassData *mass)
{
    Bodies *bodies = &space->bodies;
    BodyPose *pose = &bodies->poses[body];
    const Vec3 shift = quat_rotate(pose->rotation, vec_sub(mass->center, pose->local_center));
    const BodyMotion *motion = &bodies->motions[body];
    drop_target(space, body);
    pose->center = position_add(pose->center, shift);
    store_velocity(bodies, body, vec_add(motion->velocity, vec_cross(motion->spin, shift)), motion->spin);
    store_mass(bodies, body, mass);
    derive_extents(bodies, body);
    derive_response(bodies, body);
    disturb(space, body);
}

void body_set_gravity_factor(Space *space, uint32_t body, float factor)
{
    space->bodies.infos[body].gravity_factor = factor;
    derive_response(&space->bodies, body);
    body_wake(space, body);
}

// The pairs look their surfaces up at every test from now on, even if the body is plain again.
static void resurface(Space *space, uint32_t body)
{
    derive_response(&space->bodies, body);
    for (uint32_t entry = space->bodies.nodes[body].first_pair; entry != NONE; entry = next_pair_entry(space, entry))
        space->pairs.items[entry / 2].flags |= PAIR_SPECIAL;
    disturb(space, body);
}

void body_set_material(Space *space, uint32_t body, const Material *material)
{
    space->bodies.infos[body].material = *material;
    resurface(space, body);
}

void body_set_filter(Space *space, uint32_t body, const Filter *filter)
{
    space->bodies.infos[body].filter = *filter;
    body_refilter_pairs(space, body);
    disturb(space, body);
}

void body_set_flags(Space *space, uint32_t body, uint32_t caller_flags)
{
    Bodies *bodies = &space->bodies;
    const uint32_t old = body_flags(bodies, body), changed = (old ^ caller_flags) & BODY_CALLER_FLAGS;
    const bool reenters = changed & (BODY_DISABLED | BODY_SENSOR);
    const BodyLoad load = bodies->loads[body];
    if (!changed)
        return;
    if (reenters)
        body_leave(space, body);
    bodies->responses[body].flags ^= changed;
    count_watcher(space, old, UINT32_MAX);
    count_watcher(space, caller_flags, 1);
    store_velocity(bodies, body, bodies->motions[body].velocity, bodies->motions[body].spin);
    if (reenters) {
        body_enter(space, body, true);
        body_add_load(space, body, load.force, load.torque);
    }
    if (changed & ~(uint32_t)(BODY_BULLET | BODY_SLEEP_EVENTS))
        resurface(space, body);
}

void body_put_to_sleep(Space *space, uint32_t body)
{
    const BodyNode *nodes = space->bodies.nodes;
    const Island *island = island_of(space, body);
    if (!island_is_awake(island))
        return;
    // Sleep forgets the last move, which may have been a long one that clearances and sensors have yet to see.
    for (uint32_t member = island->first_body; member != NONE; member = nodes[member].next)
        for (uint32_t entry = nodes[member].first_pair; entry != NONE; entry = next_pair_entry(space, entry))
            if (!space->pairs.items[entry / 2].link_count)
                space->pairs.items[entry / 2].flags |= PAIR_STALE;
    island_sleep(space, nodes[body].island);
}

static bool is_carried(const Space *space, uint32_t body)
{
    for (int family = 0; family < LINK_FAMILIES; family++) {
        const Link *links = space->links[family].slots.items;
        for (uint32_t id = space->bodies.nodes[body].first_link[family]; id != NONE; id = links[id].next_owned)
            if (link_is_driven(space, &links[id]))
                return true;
    }
    return false;
}

void wake_carried_sleepers(Space *space)
{
    for (uint32_t i = 0; space->kinematic_bodies && i < space->noted.count; i++) {
        const uint32_t body = space->noted.items[i];
        if (!(space->bodies.marks[body] & MARK_AWAKE) && is_carried(space, body))
            body_wake(space, body);
    }
}

void body_add_load(Space *space, uint32_t body, Vec3 force, Vec3 torque)
{
    if (space->bodies.nodes[body].island == NONE || (vec_is_zero(force) && vec_is_zero(torque)))
        return;
    BodyLoad *load = &space->bodies.loads[body];
    load->force = vec_add(load->force, force);
    load->torque = vec_add(load->torque, torque);
    space->bodies.responses[body].flags |= BODY_LOADED;
    body_wake(space, body);
}

void body_set_target(Space *space, uint32_t body, Position position, Quat rotation)
{
    BodyInfo *info = &space->bodies.infos[body];
    if (info->target == NONE)
        info->target = space->targets.count++;
    BodyPose pose = space->bodies.poses[body];
    place(&pose, position, rotation);
    space->targets.items[info->target] = (Target){.center = pose.center, .rotation = rotation, .body = body};
}

void targets_begin(Space *space)
{
    const Vec3 limit = vec_splat(MAX_SPEED);
    for (uint32_t i = 0; i < space->targets.count; i++) {
        Target *target = &space->targets.items[i];
        const BodyPose *pose = &space->bodies.poses[target->body];
        BodyMotion *motion = &space->bodies.motions[target->body];
        target->velocity = motion->velocity;
        target->spin = motion->spin;
        const Vec3 velocity = vec_scale(position_sub(target->center, pose->center), 1 / space->dt);
        const Vec3 turn = quat_to_turn(quat_mul(target->rotation, quat_conjugate(pose->rotation)));
        motion->velocity = vec_min(vec_max(velocity, vec_negate(limit)), limit);
        motion->spin = vec_length_squared(turn) > 1e-13f ? vec_scale(turn, 1 / space->dt) : vec_splat(0);
        if (vec_is_zero(motion->velocity) && vec_is_zero(motion->spin))
            continue;
        body_wake(space, target->body);
        body_wake_touching(space, target->body);
        foresee_swing(space, target->body);
        refit(space, target->body);
    }
}

void targets_end(Space *space, bool stepped)
{
    for (uint32_t i = 0; i < space->targets.count; i++) {
        const Target *target = &space->targets.items[i];
        BodyMotion *motion = &space->bodies.motions[target->body];
        motion->velocity = stepped ? vec_splat(0) : target->velocity;
        motion->spin = stepped ? vec_splat(0) : target->spin;
        if (!stepped)
            continue;
        space->bodies.poses[target->body].center = target->center;
        space->bodies.poses[target->body].rotation = target->rotation;
        space->bodies.infos[target->body].target = NONE;
        touch_body(space, target->body);
    }
    if (stepped)
        space->targets.count = 0;
}
