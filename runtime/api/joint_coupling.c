// The joint that cairn_coupling_def describes.
#include "physics/constraints/coupling/coupling.h"
#include "physics/constraints/joint_frames.h"
#include "runtime/api/joint_life.h"

static cairn_status read_def(const Call *call, const void *definition, JointEdit *edit)
{
    const cairn_coupling_def *def = definition;
    edit->bodies[0] = def->body_a;
    edit->bodies[1] = def->body_b;
    edit->spec = (JointSpec){.type = CONSTRAINT_COUPLING,
                             .collide = def->collide,
                             .break_force = def->break_force,
                             .break_torque = def->break_torque,
                             .user_data = def->user_data};
    const Coupling own = {{position_from_api(def->wheel_a), position_from_api(def->wheel_b)},
                          def->kind,
                          def->grounded,
                          def->ratio,
                          def->length};
    memcpy(edit->spec.definition, &own, sizeof own);
    return read_frames(call, def->frame_a, def->frame_b, &edit->spec);
}

cairn_status cairn_coupling_create(cairn_world *world, const cairn_coupling_def *def, cairn_joint *joint)
{
    return submit_call(world, CALL_WITH(def), &create_joint_command, &(JointEdit){read_def, def, .created = joint});
}

cairn_status cairn_coupling_set_def(cairn_world *world, cairn_joint joint, const cairn_coupling_def *def)
{
    return submit_call(world, CALL_WITH(&joint, def), &change_joint_command,
                       &(JointEdit){read_def, def, .joint = joint});
}

cairn_status cairn_coupling_get_def(const cairn_world *world, cairn_joint joint, cairn_coupling_def *def)
{
    BEGIN_CALL(world);
    TRY(check_joint_of_type(&call, joint, CONSTRAINT_COUPLING));
    TRY(check_pointer(&call, "the definition", def));
    const Joint *record = joint_of(world, joint);
    const JointSpec *spec = &record->spec;
    const Coupling *own = coupling_of(spec);
    *def = (cairn_coupling_def){.kind = (cairn_coupling_kind)own->kind,
                                .body_a = body_handle(world, record->bodies[0]),
                                .body_b = body_handle(world, record->bodies[1]),
                                .frame_a = frame_to_api(spec->frames[0]),
                                .frame_b = frame_to_api(spec->frames[1]),
                                .ratio = own->ratio,
                                .grounded = own->grounded,
                                .wheel_a = position_to_api(own->wheels[0]),
                                .wheel_b = position_to_api(own->wheels[1]),
                                .length = own->length,
                                .break_force = spec->break_force,
                                .break_torque = spec->break_torque,
                                .collide = spec->collide,
                                .user_data = spec->user_data};
    return CAIRN_OK;
}

// Hands the definition over only if it could be created.
static cairn_status deliver(const Call *call, cairn_coupling_def filled, cairn_coupling_def *def)
{
    TRY(check_pointer(call, "the definition", def));
    filled.break_force = filled.break_torque = CAIRN_UNLIMITED;
    TRY(read_joint_edit(call, &(JointEdit){read_def, &filled, .created = NULL}));
    *def = filled;
    return CAIRN_OK;
}

static bool stands_still(const cairn_world *world, uint32_t body)
{
    return body == NONE || world->simulation.bodies.nodes[body].type == BODY_STATIC;
}

// What a hinge or a slider lets move. Returns whether the other side stands still.
static bool take_moving_side(const cairn_world *world, cairn_joint joint, cairn_body *body, cairn_pose *frame)
{
    const Joint *record = joint_of(world, joint);
    const int side = !stands_still(world, record->bodies[1]);
    *body = body_handle(world, record->bodies[side]);
    *frame = frame_to_api(record->spec.frames[side]);
    return stands_still(world, record->bodies[1 - side]);
}

static cairn_status couple(const Call *call, cairn_coupling_kind kind, cairn_joint a, cairn_joint b, float ratio,
                           cairn_coupling_def *def)
{
    TRY(check_joint_of_type(call, a, CONSTRAINT_SIX_AXIS));
    TRY(check_joint_of_type(call, b, CONSTRAINT_SIX_AXIS));
    cairn_coupling_def filled = {.kind = kind, .ratio = ratio};
    const bool grounded_a = take_moving_side(call->world, a, &filled.body_a, &filled.frame_a);
    const bool grounded_b = take_moving_side(call->world, b, &filled.body_b, &filled.frame_b);
    filled.grounded = kind == CAIRN_COUPLING_GEAR && grounded_a && grounded_b;
    return deliver(call, filled, def);
}

cairn_status cairn_coupling_def_gear(const cairn_world *world, cairn_joint hinge_a, cairn_joint hinge_b, float ratio,
                                     cairn_coupling_def *def)
{
    BEGIN_CALL(world);
    return couple(&call, CAIRN_COUPLING_GEAR, hinge_a, hinge_b, ratio, def);
}

cairn_status cairn_coupling_def_rack(const cairn_world *world, cairn_joint hinge, cairn_joint slider, float radius,
                                     cairn_coupling_def *def)
{
    BEGIN_CALL(world);
    return couple(&call, CAIRN_COUPLING_RACK, hinge, slider, radius, def);
}

cairn_status cairn_coupling_def_pulley(const cairn_world *world, cairn_body a, cairn_body b, cairn_position on_a,
                                       cairn_position on_b, cairn_position wheel_a, cairn_position wheel_b, float ratio,
                                       cairn_coupling_def *def)
{
    BEGIN_CALL(world);
    TRY(check_joined_bodies(&call, a, b));
    TRY(check_position(&call, "on_a", on_a));
    TRY(check_position(&call, "on_b", on_b));
    const Bodies *bodies = &world->simulation.bodies;
    const JointFrame ends[2] = {{position_from_api(on_a), QUAT_IDENTITY}, {position_from_api(on_b), QUAT_IDENTITY}};
    const Coupling rope = {{position_from_api(wheel_a), position_from_api(wheel_b)}, .ratio = ratio};
    return deliver(&call,
                   (cairn_coupling_def){.kind = CAIRN_COUPLING_PULLEY,
                                        .body_a = a,
                                        .body_b = b,
                                        .frame_a = frame_to_api(frame_in_body(bodies, body_or_world(a), ends[0])),
                                        .frame_b = frame_to_api(frame_in_body(bodies, body_or_world(b), ends[1])),
                                        .ratio = ratio,
                                        .wheel_a = wheel_a,
                                        .wheel_b = wheel_b,
                                        .length = rope_in_use(&rope, ends),
                                        .collide = true},
                   def);
}
