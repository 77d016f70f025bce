#include "physics/simulation/joint_life.h"

#include "physics/constraints/joint_frames.h"
#include "physics/constraints/types.h"
#include "physics/graph/pair_filter.h"
#include "physics/graph/sleep.h"
#include "physics/tuning.h"

static const Joint *joint_at(const Simulation *simulation, uint32_t id)
{
    return &simulation->graph.joints.slots.items[id];
}

static void derive(Simulation *simulation, uint32_t id)
{
    joint_type(joint_at(simulation, id))->derive(&simulation->bodies, write_joint(&simulation->graph.joints, id));
}

static void forget_forces(Simulation *simulation, uint32_t id)
{
    joint_type(joint_at(simulation, id))->forget_forces(write_joint(&simulation->graph.joints, id));
}

// `change` is 1, or UINT32_MAX to undo that.
static void count_joint(Joints *joints, uint32_t id, uint32_t change)
{
    const Joint *joint = &joints->slots.items[id];
    joints->by_kernel[joint->kernel] += change;
    joints->breakable += joint_is_breakable(&joint->spec) ? change : 0;
}

// Bodies that were made asleep stay so while they are being joined, unless the other side is on the move.
static bool may_stay_asleep(const Bodies *bodies, const Constraint *constraint)
{
    return !constraint_is_driven(bodies, constraint) && body_flags(bodies, constraint->b) & BODY_FRESH &&
           (constraint->a_type != BODY_DYNAMIC || body_flags(bodies, constraint->a) & BODY_FRESH);
}

// A light body may be about to carry a heavy one, and its force would take steps to build up and ask for substeps.
static void expect_load(Simulation *simulation, const Constraint *constraint)
{
    if (constraint->a_type != BODY_DYNAMIC)
        return;
    const Bodies *bodies = &simulation->bodies;
    const float a = bodies->dynamics[constraint->a].inverse_mass, b = bodies->dynamics[constraint->b].inverse_mass;
    const float ratio = min_float(max_float(a, b) * inverse_or_zero(min_float(a, b)), MOST_EXPECTED_RATIO);
    Strain *strain = &write_island(&simulation->graph.islands, bodies->nodes[constraint->b].island)->strain;
    strain->stretch = max_float(strain->stretch, 2 * ratio * vec_length(simulation->rules.gravity));
}

// Null if it has no effect.
static const Constraint *enter_graph(Simulation *simulation, uint32_t id)
{
    Bodies *bodies = &simulation->bodies;
    const Joint *joint = joint_at(simulation, id);
    if (!joint_has_effect(bodies, joint))
        return NULL;
    const bool flipped = joint_is_flipped(bodies, joint);
    Constraint *constraint = constraint_attach(&simulation->graph, bodies, FAMILY_JOINT, id, joint->bodies[flipped],
                                               joint->bodies[!flipped]);
    constraint->kernel = (uint8_t)joint->kernel;
    return constraint;
}

static void attach(Simulation *simulation, uint32_t id)
{
    Bodies *bodies = &simulation->bodies;
    const Constraint *constraint = enter_graph(simulation, id);
    if (!constraint)
        return;
    expect_load(simulation, constraint);
    if (!may_stay_asleep(bodies, constraint))
        joint_wake(&simulation->graph, bodies, id);
}

static void detach(Simulation *simulation, uint32_t id)
{
    if (joint_constraint(&simulation->graph, id)->b != NONE)
        constraint_detach(&simulation->graph, &simulation->bodies, FAMILY_JOINT, id);
    forget_forces(simulation, id);
}

static void refilter(Simulation *simulation, const Joint *joint)
{
    bodies_refilter_pair(&simulation->graph, &simulation->bodies, joint->bodies[0], joint->bodies[1]);
}

uint32_t joint_create(Simulation *simulation, uint32_t a, uint32_t b, const JointSpec *spec)
{
    const uint32_t id = joint_add(&simulation->graph, &simulation->bodies, a, b, spec);
    derive(simulation, id);
    count_joint(&simulation->graph.joints, id, 1);
    attach(simulation, id);
    if (!spec->collide)
        refilter(simulation, joint_at(simulation, id));
    return id;
}

void joint_resume(Simulation *simulation, uint32_t id, Vec3 force, Vec3 torque)
{
    Joints *joints = &simulation->graph.joints;
    Bodies *bodies = &simulation->bodies;
    joint_enlist(joints, bodies, id);
    derive(simulation, id);
    count_joint(joints, id, 1);
    if (!enter_graph(simulation, id))
        return;
    const Joint *joint = joint_at(simulation, id);
    const JointFrame frames[2] = {joint_frame(bodies, joint, 0), joint_frame(bodies, joint, 1)};
    joint_type(joint)->resume(write_joint(joints, id), frames, force, torque);
}

void joint_change(Simulation *simulation, uint32_t id, const JointSpec *spec)
{
    Graph *graph = &simulation->graph;
    Joint *joint = write_joint(&graph->joints, id).joint;
    const uint32_t old_kernel = joint->kernel, old_collide = joint->spec.collide;
    ASSERT(spec->type == joint->spec.type);
    count_joint(&graph->joints, id, UINT32_MAX);
    joint->spec = *spec;
    derive(simulation, id);
    count_joint(&graph->joints, id, 1);
    if (joint->kernel != old_kernel)
        forget_forces(simulation, id);
    write_constraint(&graph->constraints[FAMILY_JOINT], id)->kernel = (uint8_t)joint->kernel;
    joint_wake(graph, &simulation->bodies, id);
    if (spec->collide != old_collide)
        refilter(simulation, joint);
}

void joint_move_end(Simulation *simulation, uint32_t entry, uint32_t body, JointFrame frame)
{
    const uint32_t id = entry / 2;
    const Joint before = *joint_at(simulation, id);
    detach(simulation, id);
    joint_relist(&simulation->graph.joints, &simulation->bodies, entry, body);
    write_joint(&simulation->graph.joints, id).joint->spec.frames[entry % 2] = frame;
    derive(simulation, id);
    attach(simulation, id);
    if (!before.spec.collide) {
        refilter(simulation, &before);
        refilter(simulation, joint_at(simulation, id));
    }
}

static void remove_joint(Simulation *simulation, uint32_t id)
{
    detach(simulation, id);
    count_joint(&simulation->graph.joints, id, UINT32_MAX);
    joint_remove(&simulation->graph, &simulation->bodies, id);
}

void joint_destroy(Simulation *simulation, uint32_t id)
{
    remove_joint(simulation, id);
    if (!joint_at(simulation, id)->spec.collide)
        refilter(simulation, joint_at(simulation, id));
}

void joint_break(Simulation *simulation, uint32_t id)
{
    const Joint *joint = joint_at(simulation, id);
    const Bodies *bodies = &simulation->bodies;
    const JointFrame frames[2] = {joint_frame(bodies, joint, 0), joint_frame(bodies, joint, 1)};
    const JointState state = joint_type(joint)->measure(joint_view(&simulation->graph.joints, id), frames);
    Event *event =
        event_raise(&simulation->graph.events, bodies, EVENT_JOINT_BREAK, joint->bodies[0], joint->bodies[1]);
    event->joint = (Reference){id, joint->generation};
    event->joint_user_data = joint->spec.user_data;
    event->force = state.force;
    event->torque = state.torque;
    joint_destroy(simulation, id);
}

static void for_each_joint(Simulation *simulation, uint32_t body, void (*act)(Simulation *simulation, uint32_t id))
{
    for (uint32_t entry = simulation->bodies.infos[body].first_joint; entry != NONE;
         entry = next_joint_entry(&simulation->graph.joints, entry))
        act(simulation, entry / 2);
}

void body_attach_joints(Simulation *simulation, uint32_t body)
{
    for_each_joint(simulation, body, derive);
    for_each_joint(simulation, body, attach);
}

void body_detach_joints(Simulation *simulation, uint32_t body)
{
    for_each_joint(simulation, body, detach);
}

void body_refresh_joints(Simulation *simulation, uint32_t body)
{
    for_each_joint(simulation, body, derive);
}

void body_destroy_joints(Simulation *simulation, uint32_t body)
{
    while (simulation->bodies.infos[body].first_joint != NONE)
        remove_joint(simulation, simulation->bodies.infos[body].first_joint / 2);
}
