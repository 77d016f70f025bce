#include "physics/simulation/body_edits.h"

#include "physics/bodies/body_traits.h"
#include "physics/bodies/fat_box.h"
#include "physics/graph/pair_filter.h"
#include "physics/graph/sleep.h"
#include "physics/simulation/body_life.h"
#include "physics/simulation/joint_life.h"
#include "physics/simulation/targets.h"

void body_refit(Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    if (!body_has_proxy(bodies, body) || body_fits_fat_box(bodies, body, simulation->rules.dt))
        return;
    body_refatten(bodies, body, simulation->rules.dt);
    broadphase_set_box(simulation->graph.broadphase, body, body_fat_box(&bodies->boxes[body]));
    broadphase_commit_boxes(simulation->graph.broadphase, &body, 1);
    *write_marks(bodies, body) |= MARK_BOX_MOVED;
}

void body_disturb(Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    body_wake(&simulation->graph, bodies, body);
    body_flag_pairs(&simulation->graph.pairs, bodies, body, PAIR_STALE);
    body_wake_touching(&simulation->graph, bodies, body);
    body_refresh_joints(simulation, body);
    if (body_flags(bodies, body) & BODY_BEARS)
        body_note(bodies, body);
    body_refit(simulation, body);
}

static void tear_joints(Graph *graph, const Bodies *bodies, uint32_t body)
{
    for (uint32_t entry = bodies->infos[body].first_joint; entry != NONE;
         entry = next_joint_entry(&graph->joints, entry)) {
        const uint32_t owner = graph->constraints[FAMILY_JOINT].slots.items[entry / 2].b;
        if (owner != NONE)
            write_island(&graph->islands, bodies->nodes[owner].island)->flags |= ISLAND_TORN;
    }
}

void body_has_jumped(Simulation *simulation, uint32_t body)
{
    body_disturb(simulation, body);
    tear_joints(&simulation->graph, &simulation->bodies, body);
}

void body_teleport(Simulation *simulation, uint32_t body, Position position, Quat rotation)
{
    body_drop_target(simulation, body);
    Bodies *bodies = &simulation->bodies;
    const Position before = bodies->poses[body].center;
    body_place(write_pose(bodies, body), position, rotation);
    // After more than a small correction, the last move is not the way that it came.
    BodyMotion *motion = write_motion(bodies, body);
    if (vec_length(position_sub(bodies->poses[body].center, before)) > motion->thickness)
        motion->move = motion->turn = vec_splat(0);
    body_has_jumped(simulation, body);
}

// Pairs that do not touch, and islands, expect the next step to move a body as far as the last one did.
static void foresee_motion(Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    BodyMotion *motion = write_motion(bodies, body);
    if (bodies->nodes[body].island == NONE)
        return;
    motion->swing = max_float(motion->swing, motion->lever * vec_length(motion->spin) * simulation->rules.dt);
    write_island(&simulation->graph.islands, bodies->nodes[body].island)->pace = HUGE_FLOAT;
}

void body_expect_motion(Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    body_wake(&simulation->graph, bodies, body);
    if (bodies->nodes[body].type == BODY_KINEMATIC)
        body_wake_touching(&simulation->graph, bodies, body);
    foresee_motion(simulation, body);
    body_refit(simulation, body);
}

void body_set_velocity(Simulation *simulation, uint32_t body, Vec3 velocity, Vec3 spin)
{
    Bodies *bodies = &simulation->bodies;
    body_drop_target(simulation, body);
    body_store_velocity(bodies, body, velocity, spin);
    if (!vec_is_zero(velocity) || !vec_is_zero(spin))
        body_expect_motion(simulation, body);
}

static void change_type(Simulation *simulation, uint32_t body, BodyType type, uint32_t yields)
{
    Bodies *bodies = &simulation->bodies;
    if (bodies->nodes[body].type == type && (body_flags(bodies, body) & BODY_YIELDS) == yields)
        return;
    body_step_aside(simulation, body);
    BodyDynamics *dynamics = write_dynamics(bodies, body);
    dynamics->flags = (dynamics->flags & ~(BODY_YIELDS | BODY_BRACED | BODY_STANDS_IN)) | yields;
    write_node(bodies, body)->type = type;
    body_derive_dynamics(bodies, body);
    body_store_velocity(bodies, body, bodies->motions[body].velocity, bodies->motions[body].spin);
    body_enter(simulation, body, true);
    if (bodies->nodes[body].first_pair == NONE)
        return;
    body_refilter_pairs(&simulation->graph, bodies, body);
    body_flag_pairs(&simulation->graph.pairs, bodies, body, PAIR_STALE);
    *write_marks(bodies, body) |= MARK_BOX_MOVED;
}

void body_set_type(Simulation *simulation, uint32_t body, BodyType type)
{
    change_type(simulation, body, type, 0);
}

void body_set_yielding(Simulation *simulation, uint32_t body, bool yields)
{
    change_type(simulation, body, yields ? BODY_DYNAMIC : BODY_KINEMATIC, yields ? BODY_YIELDS : 0);
}

void body_set_mass(Simulation *simulation, uint32_t body, const MassData *mass)
{
    Bodies *bodies = &simulation->bodies;
    BodyPose *pose = write_pose(bodies, body);
    const Vec3 shift = quat_rotate(pose->rotation, vec_sub(mass->center, pose->local_center));
    const BodyMotion *motion = &bodies->motions[body];
    body_drop_target(simulation, body);
    pose->center = position_add(pose->center, shift);
    body_store_velocity(bodies, body, vec_add(motion->velocity, vec_cross(motion->spin, shift)), motion->spin);
    body_store_mass(bodies, body, mass);
    body_derive_extents(bodies, body);
    body_derive_dynamics(bodies, body);
    body_disturb(simulation, body);
}

void body_set_gravity_factor(Simulation *simulation, uint32_t body, float factor)
{
    Bodies *bodies = &simulation->bodies;
    write_info(bodies, body)->gravity_factor = factor;
    if (body_flags(bodies, body) & BODY_BEARS)
        body_note(bodies, body);
    body_derive_dynamics(bodies, body);
    body_wake(&simulation->graph, bodies, body);
}

void body_set_damping(Simulation *simulation, uint32_t body, float linear, float angular)
{
    Bodies *bodies = &simulation->bodies;
    BodyDynamics *dynamics = write_dynamics(bodies, body);
    dynamics->linear_damping = linear;
    dynamics->angular_damping = angular;
    body_wake(&simulation->graph, bodies, body);
}

// The pairs look their surfaces up at every test from now on, even if the body is plain again.
static void resurface(Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    body_derive_dynamics(bodies, body);
    body_flag_pairs(&simulation->graph.pairs, bodies, body, PAIR_SPECIAL);
    body_disturb(simulation, body);
}

void body_set_material(Simulation *simulation, uint32_t body, const Material *material)
{
    Bodies *bodies = &simulation->bodies;
    write_info(bodies, body)->material = *material;
    resurface(simulation, body);
}

void body_set_filter(Simulation *simulation, uint32_t body, const Filter *filter)
{
    Bodies *bodies = &simulation->bodies;
    write_info(bodies, body)->filter = *filter;
    body_refilter_pairs(&simulation->graph, bodies, body);
    body_disturb(simulation, body);
}

void body_set_flags(Simulation *simulation, uint32_t body, uint32_t caller_flags)
{
    Bodies *bodies = &simulation->bodies;
    const uint32_t old = body_flags(bodies, body), changed = (old ^ caller_flags) & BODY_CALLER_FLAGS;
    const bool reenters = changed & (BODY_DISABLED | BODY_SENSOR);
    const BodyLoad load = bodies->loads[body];
    if (!changed)
        return;
    if (reenters)
        body_leave(simulation, body);
    write_dynamics(bodies, body)->flags ^= changed;
    body_count_watcher(bodies, old, UINT32_MAX);
    body_count_watcher(bodies, caller_flags, 1);
    body_store_velocity(bodies, body, bodies->motions[body].velocity, bodies->motions[body].spin);
    if (reenters) {
        body_enter(simulation, body, true);
        body_add_load(simulation, body, load.force, load.torque);
    }
    if (changed & ~(uint32_t)(BODY_BULLET | BODY_EVENTS))
        resurface(simulation, body);
    else if (changed & BODY_CONTACT_EVENTS) // so that contacts begin even where it sleeps
        body_activate_pairs(&simulation->graph.pairs, bodies, body);
}

bool body_store_load(Bodies *bodies, uint32_t body, Vec3 force, Vec3 torque)
{
    if (bodies->nodes[body].island == NONE || (vec_is_zero(force) && vec_is_zero(torque)))
        return false;
    BodyLoad *load = write_load(bodies, body);
    load->force = vec_add(load->force, force);
    load->torque = vec_add(load->torque, torque);
    write_dynamics(bodies, body)->flags |= BODY_LOADED;
    return true;
}

void body_add_load(Simulation *simulation, uint32_t body, Vec3 force, Vec3 torque)
{
    if (body_store_load(&simulation->bodies, body, force, torque))
        body_wake(&simulation->graph, &simulation->bodies, body);
}
