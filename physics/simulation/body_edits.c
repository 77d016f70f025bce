#include "physics/simulation/body_edits.h"

#include "physics/bodies/body_traits.h"
#include "physics/bodies/fat_box.h"
#include "physics/constraints/joints.h"
#include "physics/graph/islands.h"
#include "physics/graph/pairs.h"
#include "physics/simulation/body_life.h"
#include "physics/simulation/targets.h"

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
    body_drop_target(space, body);
    body_place(&space->bodies.poses[body], position, rotation);
    disturb(space, body);
}

// Pairs that do not touch expect the next step to turn a body as far as the last one did.
static void foresee_swing(Space *space, uint32_t body)
{
    BodyMotion *motion = &space->bodies.motions[body];
    if (space->bodies.nodes[body].island != NONE)
        motion->swing = max_float(motion->swing, motion->lever * vec_length(motion->spin) * space->dt);
}

void body_expect_motion(Space *space, uint32_t body)
{
    body_wake(space, body);
    if (space->bodies.nodes[body].type == BODY_KINEMATIC)
        body_wake_touching(space, body);
    foresee_swing(space, body);
    refit(space, body);
}

void body_set_velocity(Space *space, uint32_t body, Vec3 velocity, Vec3 spin)
{
    body_drop_target(space, body);
    body_store_velocity(&space->bodies, body, velocity, spin);
    if (!vec_is_zero(velocity) || !vec_is_zero(spin))
        body_expect_motion(space, body);
}

void body_set_type(Space *space, uint32_t body, BodyType type)
{
    Bodies *bodies = &space->bodies;
    if (bodies->nodes[body].type == type)
        return;
    body_leave(space, body);
    bodies->nodes[body].type = type;
    body_derive_response(bodies, body);
    body_store_velocity(bodies, body, bodies->motions[body].velocity, bodies->motions[body].spin);
    body_enter(space, body, true);
}

void body_set_geometry(Space *space, uint32_t body, const Geometry *geometry, uint32_t shape)
{
    const BodyLoad load = space->bodies.loads[body];
    body_leave(space, body);
    space->bodies.poses[body].geometry = geometry;
    space->bodies.infos[body].shape = shape;
    body_derive_extents(&space->bodies, body);
    body_enter(space, body, true);
    body_add_load(space, body, load.force, load.torque);
}

void body_set_mass(Space *space, uint32_t body, const MassData *mass)
{
    Bodies *bodies = &space->bodies;
    BodyPose *pose = &bodies->poses[body];
    const Vec3 shift = quat_rotate(pose->rotation, vec_sub(mass->center, pose->local_center));
    const BodyMotion *motion = &bodies->motions[body];
    body_drop_target(space, body);
    pose->center = position_add(pose->center, shift);
    body_store_velocity(bodies, body, vec_add(motion->velocity, vec_cross(motion->spin, shift)), motion->spin);
    body_store_mass(bodies, body, mass);
    body_derive_extents(bodies, body);
    body_derive_response(bodies, body);
    disturb(space, body);
}

void body_set_gravity_factor(Space *space, uint32_t body, float factor)
{
    space->bodies.infos[body].gravity_factor = factor;
    body_derive_response(&space->bodies, body);
    body_wake(space, body);
}

// The pairs look their surfaces up at every test from now on, even if the body is plain again.
static void resurface(Space *space, uint32_t body)
{
    body_derive_response(&space->bodies, body);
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
    body_count_watcher(space, old, UINT32_MAX);
    body_count_watcher(space, caller_flags, 1);
    body_store_velocity(bodies, body, bodies->motions[body].velocity, bodies->motions[body].spin);
    if (reenters) {
        body_enter(space, body, true);
        body_add_load(space, body, load.force, load.torque);
    }
    if (changed & ~(uint32_t)(BODY_BULLET | BODY_SLEEP_EVENTS))
        resurface(space, body);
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
