// Moving a body: poses, velocities, forces and impulses.
#include "runtime/api/body_motion.h"

#include "physics/graph/laden_islands.h"
#include "physics/simulation/body_edits.h"
#include "physics/simulation/targets.h"
#include "physics/structures/knocks.h"
#include "physics/structures/pushes.h"
#include "runtime/api/command.h"
#include "runtime/world/convert.h"

#define MAX_LOAD 1e24f // N, N m, N s or N m s on each axis

cairn_status cairn_body_get_state(const cairn_world *world, cairn_body body, cairn_body_state *state)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "state", state));
    const Bodies *bodies = &world->simulation.bodies;
    const BodyPose *pose = &bodies->poses[body.index];
    *state = (cairn_body_state){
        .position = position_to_api(body_origin(pose)),
        .rotation = quat_to_api(pose->rotation),
        .center_of_mass = position_to_api(pose->center),
        .velocity = vec_to_api(bodies->motions[body.index].velocity),
        .angular_velocity = vec_to_api(bodies->motions[body.index].spin),
        .asleep = body_is_asleep(bodies, body.index),
    };
    return CAIRN_OK;
}

static cairn_status check_type(const Call *call, cairn_body body, BodyType least, BodyType most)
{
    static const char names[][10] = {"static", "kinematic", "dynamic"};
    TRY(check_body(call, "body", body));
    const uint32_t type = body_outward_type(&call->world->simulation.bodies, body.index);
    return type >= least && type <= most
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_INVALID, "body %u is %s", body.index, names[type]);
}

static cairn_status check_enabled(const Call *call, cairn_body body)
{
    return body_is_disabled(&call->world->simulation.bodies, body.index)
               ? call_fail(call, CAIRN_ERROR_INVALID, "body %u is disabled", body.index)
               : CAIRN_OK;
}

typedef struct PoseEdit {
    cairn_body body;
    cairn_position position;
    cairn_quat rotation;
} PoseEdit;

static cairn_status check_set_pose(Call *call, const void *arguments)
{
    const PoseEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    TRY(check_position(call, "position", edit->position));
    return check_rotation(call, "rotation", edit->rotation);
}

static void set_pose(cairn_world *world, void *arguments)
{
    const PoseEdit *edit = arguments;
    body_teleport(&world->simulation, edit->body.index, position_from_api(edit->position),
                  quat_from_api(edit->rotation));
}

cairn_status cairn_body_set_pose(cairn_world *world, cairn_body body, cairn_position position, cairn_quat rotation)
{
    static const Command command = {.check = check_set_pose, .apply = set_pose};
    return submit_call(world, CALL_WITH(&body, &position, &rotation), &command, &(PoseEdit){body, position, rotation});
}

static cairn_status check_set_target(Call *call, const void *arguments)
{
    const PoseEdit *edit = arguments;
    TRY(check_type(call, edit->body, BODY_KINEMATIC, BODY_KINEMATIC));
    TRY(check_set_pose(call, arguments));
    return check_enabled(call, edit->body);
}

static cairn_status prepare_set_target(const Call *call, cairn_world *world, void *arguments)
{
    (void)arguments;
    Simulation *simulation = &world->simulation;
    return ARRAY_RESERVE(&world->heap, simulation->targets, simulation->targets.count + 1) ? CAIRN_OK
                                                                                           : call_out_of_memory(call);
}

static void set_target(cairn_world *world, void *arguments)
{
    const PoseEdit *edit = arguments;
    body_set_yielding(&world->simulation, edit->body.index, false);
    body_set_target(&world->simulation, edit->body.index, position_from_api(edit->position),
                    quat_from_api(edit->rotation));
}

cairn_status cairn_body_set_target(cairn_world *world, cairn_body body, cairn_position position, cairn_quat rotation)
{
    static const Command command = {.check = check_set_target, .prepare = prepare_set_target, .apply = set_target};
    return submit_call(world, CALL_WITH(&body, &position, &rotation), &command, &(PoseEdit){body, position, rotation});
}

// A velocity, a force or an impulse, with its angular part or else the point at which it acts.
typedef struct Push {
    cairn_body body;
    cairn_vec3 linear, angular;
    const cairn_position *point;
} Push;

static cairn_status check_set_velocity(Call *call, const void *arguments)
{
    const Push *edit = arguments;
    TRY(check_type(call, edit->body, BODY_KINEMATIC, BODY_DYNAMIC));
    TRY(check_vec(call, "velocity", edit->linear, CAIRN_MAX_SPEED));
    return check_vec(call, "angular_velocity", edit->angular, CAIRN_MAX_SPEED);
}

static void set_velocity(cairn_world *world, void *arguments)
{
    const Push *edit = arguments;
    body_set_velocity(&world->simulation, edit->body.index, vec_from_api(edit->linear), vec_from_api(edit->angular));
}

cairn_status cairn_body_set_velocity(cairn_world *world, cairn_body body, cairn_vec3 velocity,
                                     cairn_vec3 angular_velocity)
{
    static const Command command = {.check = check_set_velocity, .apply = set_velocity};
    return submit_call(world, CALL_WITH(&body, &velocity, &angular_velocity), &command,
                       &(Push){body, velocity, angular_velocity, NULL});
}

static cairn_status check_push(const Call *call, const Push *push, const char *linear, const char *angular)
{
    TRY(check_body(call, "body", push->body));
    if (!push->point || !body_has_bonds(&call->world->structures, push->body.index))
        TRY(check_type(call, push->body, BODY_DYNAMIC, BODY_DYNAMIC));
    TRY(check_enabled(call, push->body));
    TRY(check_vec(call, linear, push->linear, MAX_LOAD));
    return push->point ? check_position(call, "point", *push->point)
                       : check_vec(call, angular, push->angular, MAX_LOAD);
}

static Vec3 moment_about_center(const Bodies *bodies, cairn_body body, Vec3 load, Position point)
{
    return vec_cross(position_sub(point, bodies->poses[body.index].center), load);
}

static Vec3 moment_of(const Bodies *bodies, const Push *push)
{
    if (!push->point)
        return vec_from_api(push->angular);
    return moment_about_center(bodies, push->body, vec_from_api(push->linear), position_from_api(*push->point));
}

static cairn_status check_force(Call *call, const void *arguments)
{
    const Push *push = arguments;
    TRY(check_push(call, push, "force", "torque"));
    const Bodies *bodies = &call->world->simulation.bodies;
    const BodyLoad *load = &bodies->loads[push->body.index];
    const Vec3 force = vec_add(load->force, vec_from_api(push->linear));
    TRY(check_vec(call, "the body's total force", vec_to_api(force), MAX_LOAD));
    return check_vec(call, "the body's total torque", vec_to_api(vec_add(load->torque, moment_of(bodies, push))),
                     MAX_LOAD);
}

static void apply_force(cairn_world *world, void *arguments)
{
    const Push *push = arguments;
    if (body_is_dynamic(&world->simulation.bodies, push->body.index))
        body_add_load(&world->simulation, push->body.index, vec_from_api(push->linear),
                      moment_of(&world->simulation.bodies, push));
    if (push->point)
        push_on_bonds(world, push->body, vec_from_api(push->linear), position_from_api(*push->point));
}

static const Command force_command = {.check = check_force, .apply = apply_force};

cairn_status cairn_body_apply_force(cairn_world *world, cairn_body body, cairn_vec3 force, cairn_vec3 torque)
{
    return submit_call(world, CALL_WITH(&body, &force, &torque), &force_command, &(Push){body, force, torque, NULL});
}

cairn_status cairn_body_apply_force_at(cairn_world *world, cairn_body body, cairn_vec3 force, cairn_position point)
{
    return submit_call(world, CALL_WITH(&body, &force, &point), &force_command, &(Push){body, force, .point = &point});
}

typedef struct Velocities {
    Vec3 linear, angular;
} Velocities;

static Velocities after_impulse(const Bodies *bodies, uint32_t body, Vec3 impulse, Vec3 angular_impulse)
{
    return (Velocities){vec_add_scaled(bodies->motions[body].velocity, impulse, bodies->dynamics[body].inverse_mass),
                        vec_add(bodies->motions[body].spin, body_apply_inverse_inertia(bodies, body, angular_impulse))};
}

static Velocities after_push(const Bodies *bodies, const Push *push)
{
    return after_impulse(bodies, push->body.index, vec_from_api(push->linear), moment_of(bodies, push));
}

static cairn_status check_impulse(Call *call, const void *arguments)
{
    TRY(check_push(call, arguments, "impulse", "angular_impulse"));
    const Velocities after = after_push(&call->world->simulation.bodies, arguments);
    TRY(check_vec(call, "the velocity that it would give", vec_to_api(after.linear), CAIRN_MAX_SPEED));
    return check_vec(call, "the angular velocity that it would give", vec_to_api(after.angular), CAIRN_MAX_SPEED);
}

static void apply_impulse(cairn_world *world, void *arguments)
{
    const Push *push = arguments;
    const Velocities after = after_push(&world->simulation.bodies, push);
    if (body_is_dynamic(&world->simulation.bodies, push->body.index))
        body_set_velocity(&world->simulation, push->body.index, after.linear, after.angular);
    if (push->point)
        knock_piece(&world->structures, &world->simulation.bodies, push->body.index, vec_from_api(push->linear),
                    position_from_api(*push->point));
}

static const Command impulse_command = {.check = check_impulse, .apply = apply_impulse};

cairn_status cairn_body_apply_impulse(cairn_world *world, cairn_body body, cairn_vec3 impulse,
                                      cairn_vec3 angular_impulse)
{
    return submit_call(world, CALL_WITH(&body, &impulse, &angular_impulse), &impulse_command,
                       &(Push){body, impulse, angular_impulse, NULL});
}

cairn_status cairn_body_apply_impulse_at(cairn_world *world, cairn_body body, cairn_vec3 impulse, cairn_position point)
{
    return submit_call(world, CALL_WITH(&body, &impulse, &point), &impulse_command,
                       &(Push){body, impulse, .point = &point});
}

// A vector that has overflowed has lost its direction, and becomes zero.
static Vec3 cut_off(Vec3 v, float limit)
{
    return isnan(v.x + v.y + v.z) ? vec_splat(0) : vec_limit(v, limit);
}

// The part of `more` that keeps a total within the limit.
static Vec3 bearable(Vec3 total, Vec3 more)
{
    const Vec3 most = vec_sub(vec_splat(MAX_LOAD), total), least = vec_sub(vec_splat(-MAX_LOAD), total);
    return vec_max(vec_min(cut_off(more, MAX_LOAD), most), least);
}

void push_with_force(cairn_world *world, cairn_body body, Vec3 force, Vec3 torque)
{
    const BodyLoad *load = &world->simulation.bodies.loads[body.index];
    body_add_load(&world->simulation, body.index, bearable(load->force, force), bearable(load->torque, torque));
}

void push_without_waking(cairn_world *world, cairn_body body, Vec3 force, Vec3 torque)
{
    Bodies *bodies = &world->simulation.bodies;
    const BodyLoad *load = &bodies->loads[body.index];
    body_store_load(bodies, body.index, bearable(load->force, force), bearable(load->torque, torque));
    if (body_is_asleep(bodies, body.index))
        body_note(bodies, body.index); // so that the step clears the load
}

void weigh_on_body(cairn_world *world, cairn_body body, Vec3 force, Vec3 torque)
{
    Simulation *simulation = &world->simulation;
    push_without_waking(world, body, force, torque);
    note_laden_body(&simulation->graph.islands, &simulation->bodies, body.index);
}

void push_with_force_at(cairn_world *world, cairn_body body, Vec3 force, Position point)
{
    push_with_force(world, body, force, moment_about_center(&world->simulation.bodies, body, force, point));
}

void push_with_impulse_at(cairn_world *world, cairn_body body, Vec3 impulse, Position point)
{
    const Velocities after = after_impulse(&world->simulation.bodies, body.index, impulse,
                                           moment_about_center(&world->simulation.bodies, body, impulse, point));
    body_set_velocity(&world->simulation, body.index, cut_off(after.linear, CAIRN_MAX_SPEED),
                      cut_off(after.angular, CAIRN_MAX_SPEED));
}

void push_on_bonds(cairn_world *world, cairn_body body, Vec3 force, Position point)
{
    if (body_is_piece(&world->structures, body.index) && body_handle_is_live(world, body))
        push_piece(&world->structures, &world->simulation.bodies, body.index, force, point);
}
