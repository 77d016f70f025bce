#include "runtime/api/joint_life.h"

#include "physics/constraints/joint_frames.h"
#include "physics/simulation/joint_life.h"

bool cairn_joint_exists(const cairn_world *world, cairn_joint joint)
{
    return world && joint_is_live(&world->simulation.graph.joints, joint.index) &&
           joint_handle(world, joint.index).stamp == joint.stamp;
}

cairn_status check_joint(const Call *call, cairn_joint joint)
{
    if (cairn_joint_exists(call->world, joint))
        return CAIRN_OK;
    if (!joint.index && !joint.stamp)
        return call_fail(call, CAIRN_ERROR_BAD_HANDLE, "joint is the null handle");
    return call_fail(call, CAIRN_ERROR_BAD_HANDLE,
                     "joint (index %u) has been destroyed, has broken, or is from another world", joint.index);
}

cairn_status check_joint_of_type(const Call *call, cairn_joint joint, ConstraintTypeId type)
{
    TRY(check_joint(call, joint));
    const Joint *record = joint_of(call->world, joint);
    return record->spec.type == type ? CAIRN_OK
                                     : call_fail(call, CAIRN_ERROR_INVALID, "joint %u is a %s joint, not a %s joint",
                                                 joint.index, joint_type(record)->name, constraint_types[type]->name);
}

cairn_status check_joined_bodies(const Call *call, cairn_body a, cairn_body b)
{
    if (!is_null_body(a))
        TRY(check_body(call, "body_a", a));
    if (!is_null_body(b))
        TRY(check_body(call, "body_b", b));
    const uint32_t slots = call->world->simulation.bodies.slots;
    if (!is_null_body(a) && !is_null_body(b) && a.index >= slots && b.index >= slots)
        return call_fail(call, CAIRN_ERROR_INVALID, "body_a and body_b are both level bodies, which never move");
    if (body_or_world(a) != body_or_world(b))
        return CAIRN_OK;
    return body_or_world(a) == NONE
               ? call_fail(call, CAIRN_ERROR_INVALID, "body_a and body_b are both null, so there is nothing to join")
               : call_fail(call, CAIRN_ERROR_INVALID, "body %u cannot be joined to itself", a.index);
}

cairn_status read_frames(const Call *call, cairn_pose a, cairn_pose b, JointSpec *spec)
{
    TRY(check_rotation(call, "frame_a.rotation", a.rotation));
    TRY(check_rotation(call, "frame_b.rotation", b.rotation));
    spec->frames[0] = frame_from_api(a);
    spec->frames[1] = frame_from_api(b);
    return CAIRN_OK;
}

cairn_status read_joint_edit(const Call *call, JointEdit *edit)
{
    TRY(check_pointer(call, "the definition", edit->def));
    TRY(edit->read(call, edit->def, edit));
    TRY(check_joined_bodies(call, edit->bodies[0], edit->bodies[1]));
    Fault fault;
    return joint_spec_is_sound(&edit->spec, &fault) ? CAIRN_OK : call_fault(call, &fault);
}

static cairn_status prepare_creation(const Call *call, cairn_world *world, void *arguments)
{
    TRY(read_joint_edit(call, arguments));
    const uint32_t live = world->simulation.graph.constraints[FAMILY_JOINT].live;
    if (live == MAX_JOINTS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "a world holds at most %u joints", MAX_JOINTS);
    return joints_reserve(&world->simulation.graph, &world->heap, live + 1) ? CAIRN_OK : call_out_of_memory(call);
}

static void create_joint(cairn_world *world, void *arguments)
{
    const JointEdit *edit = arguments;
    const uint32_t id =
        joint_create(&world->simulation, body_or_world(edit->bodies[0]), body_or_world(edit->bodies[1]), &edit->spec);
    if (edit->created)
        *edit->created = joint_handle(world, id);
}

const Command create_joint_command = {.prepare = prepare_creation, .apply = create_joint};

static cairn_status check_change(Call *call, const void *arguments)
{
    return check_joint(call, ((const JointEdit *)arguments)->joint);
}

static cairn_status prepare_change(const Call *call, cairn_world *world, void *arguments)
{
    JointEdit *edit = arguments;
    TRY(read_joint_edit(call, edit));
    TRY(check_joint_of_type(call, edit->joint, (ConstraintTypeId)edit->spec.type));
    const uint32_t *bodies = joint_of(world, edit->joint)->bodies;
    if (body_or_world(edit->bodies[0]) != bodies[0] || body_or_world(edit->bodies[1]) != bodies[1])
        return call_fail(call, CAIRN_ERROR_INVALID, "a joint's bodies cannot change; create another joint");
    return CAIRN_OK;
}

static void change_joint(cairn_world *world, void *arguments)
{
    const JointEdit *edit = arguments;
    joint_change(&world->simulation, edit->joint.index, &edit->spec);
}

const Command change_joint_command = {.check = check_change, .prepare = prepare_change, .apply = change_joint};

static cairn_status check_destruction(Call *call, const void *joint)
{
    return check_joint(call, *(const cairn_joint *)joint);
}

static void destroy_joint(cairn_world *world, void *joint)
{
    joint_destroy(&world->simulation, ((const cairn_joint *)joint)->index);
}

cairn_status cairn_joint_destroy(cairn_world *world, cairn_joint joint)
{
    static const Command command = {.check = check_destruction, .apply = destroy_joint};
    return submit_call(world, CALL_WITH(&joint), &command, &joint);
}

typedef struct Retargeting {
    cairn_joint joint;
    cairn_position target;
} Retargeting;

static cairn_status check_target(Call *call, const void *arguments)
{
    const Retargeting *edit = arguments;
    TRY(check_joint(call, edit->joint));
    TRY(check_position(call, "target", edit->target));
    if (joint_of(call->world, edit->joint)->bodies[0] != NONE)
        return call_fail(call, CAIRN_ERROR_INVALID, "body A of joint %u is not the world", edit->joint.index);
    return CAIRN_OK;
}

static void set_target(cairn_world *world, void *arguments)
{
    const Retargeting *edit = arguments;
    JointSpec spec = joint_of(world, edit->joint)->spec;
    spec.frames[0].position = position_from_api(edit->target);
    joint_change(&world->simulation, edit->joint.index, &spec);
}

cairn_status cairn_joint_set_target(cairn_world *world, cairn_joint joint, cairn_position target)
{
    static const Command command = {.check = check_target, .apply = set_target};
    return submit_call(world, CALL_WITH(&joint, &target), &command, &(Retargeting){joint, target});
}

cairn_status cairn_joint_get_state(const cairn_world *world, cairn_joint joint, cairn_joint_state *state)
{
    BEGIN_CALL(world);
    TRY(check_joint(&call, joint));
    TRY(check_pointer(&call, "state", state));
    const Bodies *bodies = &world->simulation.bodies;
    const JointView view = joint_view(&world->simulation.graph.joints, joint.index);
    const JointFrame frames[2] = {joint_frame(bodies, view.joint, 0), joint_frame(bodies, view.joint, 1)};
    const JointState measured = joint_type(view.joint)->measure(view, frames);
    *state = (cairn_joint_state){
        .frame_a = frame_to_api(frames[0]),
        .frame_b = frame_to_api(frames[1]),
        .offset = vec_to_api(measured.offset),
        .angles = vec_to_api(measured.angles),
        .force = vec_to_api(measured.force),
        .torque = vec_to_api(measured.torque),
        .gap = measured.gap,
    };
    return CAIRN_OK;
}

cairn_status cairn_world_get_joints(const cairn_world *world, cairn_joint *joints, uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    const Graph *graph = &world->simulation.graph;
    TRY(check_list(&call, joints, capacity, graph->constraints[FAMILY_JOINT].live, count));
    for (uint32_t index = 0; index < graph->joints.slots.count; index++)
        if (joint_is_live(&graph->joints, index))
            *joints++ = joint_handle(world, index);
    return CAIRN_OK;
}
