#include "physics/solver/applied_forces.h"

#include "physics/base/precise.h"
#include "physics/constraints/types.h"

// A taut rope shakes its light links faster than a step, and a lead would feed that. So a body that is this many times
// lighter than the heaviest of its assembly is left for its joints to bring along.
#define LIGHT_PART 8.0f

// rad that a joint's spring may swing through in a step and count as soft. From 1.7 a full lead would set it ringing.
#define SOFT_SWING 1.2f

#define LEAST_CHANGE 1e-30 // twice the energy, in J, of one that is worth a lead

// Of a velocity and a spin, over the batch's substeps.
typedef struct Change {
    Vec3 linear, angular;
} Change;

// A body, as a node of a disjoint-set forest. The root holds the totals of its assembly.
typedef struct Member {
    double along, whole;          // the change times what was asked, and times itself, both weighted by mass
    double pushed;                // as `whole`, of what the forces alone would do to their own bodies
    float heaviest;               // kg
    uint32_t parent;              // an index in Batch.body_ids
    bool joined, coupled, sprung; // of the body itself; the last is by a motor too
    bool loaded, has_soft_spring, has_stiff_spring;
} Member;

size_t assembly_scratch_bytes(BatchSize size)
{
    return size.constraints[FAMILY_JOINT] ? size.bodies * sizeof(Member) + HEAP_ALIGNMENT : 0;
}

static bool is_loaded(const Batch *batch, uint32_t index)
{
    return batch->masses[FIRST_SOLVER_BODY + index].flags & BODY_LOADED;
}

static float mass_of(const Batch *batch, uint32_t index)
{
    return inverse_or_zero(batch->masses[FIRST_SOLVER_BODY + index].inverse_mass);
}

static Change change_made(const Batch *batch, uint32_t index)
{
    const SolverBody *body = &batch->solver_bodies[FIRST_SOLVER_BODY + index];
    const BodyMotion *before = &batch->bodies->motions[batch->body_ids[index]];
    const Quad v = body->velocity;
    return (Change){vec_sub((Vec3){v[0], v[1], v[2]}, before->velocity),
                    vec_sub((Vec3){v[3], body->mixed[0], body->mixed[1]}, before->spin)};
}

// By forces and gravity.
static Change change_asked(const Batch *batch, uint32_t index)
{
    const SolverMass *mass = &batch->masses[FIRST_SOLVER_BODY + index];
    const Quad kick = mass->kick * (float)batch->substep.count, mixed = mass->kick_mixed * (float)batch->substep.count;
    return (Change){{kick[0], kick[1], kick[2]}, {kick[3], mixed[0], mixed[1]}};
}

// By forces alone.
static Change change_pushed(const Batch *batch, uint32_t body)
{
    const Bodies *bodies = batch->bodies;
    const float dt = batch->rules->dt;
    return (Change){vec_scale(bodies->loads[body].force, bodies->dynamics[body].inverse_mass * dt),
                    vec_scale(body_apply_inverse_inertia(bodies, body, bodies->loads[body].torque), dt)};
}

static void move_on(const Batch *batch, uint32_t index, Change change)
{
    SolverBody *body = &batch->solver_bodies[FIRST_SOLVER_BODY + index];
    const float lead = 0.5f * (batch->rules->dt * (float)batch->short_steps - batch->substep.h);
    body->travel += (Quad){change.linear.x, change.linear.y, change.linear.z, change.angular.x} * lead;
    body->mixed[2] += change.angular.y * lead;
    body->mixed[3] += change.angular.z * lead;
}

// The part of a change of velocity that `asked` explains: all of it along a way that is free, and none where something
// holds the body or stops it.
static Vec3 explained(Vec3 change, Vec3 asked)
{
    return vec_scale(change, clamp_float(vec_dot(change, asked) / (vec_length_squared(change) + 1e-30f), 0, 1));
}

static void lead_alone(const Batch *batch, uint32_t index)
{
    const Change made = change_made(batch, index), asked = change_asked(batch, index);
    move_on(batch, index, (Change){explained(made.linear, asked.linear), explained(made.angular, asked.angular)});
}

static bool is_among_joints(const Batch *batch, uint32_t index)
{
    const uint32_t island = batch->islands[batch->body_islands[FIRST_SOLVER_BODY + index]];
    return batch->graph->islands.slots.items[island].constraints[FAMILY_JOINT];
}

void lead_applied_forces(const Batch *batch, uint32_t begin, uint32_t end, uint32_t worker)
{
    for (uint32_t index = begin; index < end; index++) {
        if (!is_loaded(batch, index))
            continue;
        if (is_among_joints(batch, index))
            batch_notes(batch, worker)->has_load_among_joints = true;
        else
            lead_alone(batch, index);
    }
}

static Member *root_of(Member *members, uint32_t index)
{
    while (members[index].parent != index)
        index = members[index].parent = members[members[index].parent].parent;
    return &members[index];
}

static bool is_soft(const Batch *batch, uint32_t id, uint32_t index, uint32_t other)
{
    const SolverMass *b = &batch->masses[FIRST_SOLVER_BODY + index],
                     *a = &batch->masses[other == index ? 0 : FIRST_SOLVER_BODY + other];
    const Vec3 turning = vec_add(a->diagonal, b->diagonal);
    const JointView joint = joint_view(&batch->graph->joints, id);
    const float rate = joint_type(joint.joint)
                           ->stiffest_spring(joint, a->inverse_mass + b->inverse_mass,
                                             max_float(turning.x, max_float(turning.y, turning.z)));
    return rate * square(batch->rules->dt * (float)batch->short_steps) < square(SOFT_SWING);
}

static void add_joint(const Batch *batch, Member *members, uint32_t index, uint32_t id)
{
    const Constraint *joint = &batch->graph->constraints[FAMILY_JOINT].slots.items[id];
    const uint32_t other = joint->a_type == BODY_DYNAMIC
                               ? batch->offsets[joint->a] / (uint32_t)sizeof(SolverBody) - FIRST_SOLVER_BODY
                               : index;
    members[index].joined = members[other].joined = true;
    if (joint->kernel == FIRST_COUPLING_KERNEL)
        members[index].coupled = members[other].coupled = true;
    if (joint_is_powered(&batch->graph->joints, id)) {
        members[index].sprung = members[other].sprung = true;
        *(is_soft(batch, id, index, other) ? &members[index].has_soft_spring : &members[index].has_stiff_spring) = true;
    }
    const uint32_t root = root_of(members, other)->parent;
    root_of(members, index)->parent = root;
}

static void find_assemblies(const Batch *batch, Member *members)
{
    const Constraint *joints = batch->graph->constraints[FAMILY_JOINT].slots.items;
    for (uint32_t index = 0; index < batch->body_count; index++)
        members[index] = (Member){.parent = index};
    for (uint32_t index = 0; index < batch->body_count; index++)
        for (uint32_t id = batch->bodies->nodes[batch->body_ids[index]].first_constraint[FAMILY_JOINT]; id != NONE;
             id = joints[id].next_owned)
            add_joint(batch, members, index, id);
    for (uint32_t index = 0; index < batch->body_count; index++) {
        Member *root = root_of(members, index);
        root->loaded |= is_loaded(batch, index) && is_among_joints(batch, index);
        root->has_soft_spring |= members[index].has_soft_spring;
        root->has_stiff_spring |= members[index].has_stiff_spring;
    }
}

static double weighted_dot(const Bodies *bodies, uint32_t body, Change a, Change b)
{
    const BodyDynamics *dynamics = &bodies->dynamics[body];
    const Quat axes = quat_mul(bodies->poses[body].rotation, dynamics->inertia_axes);
    const Vec3 spins = vec_mul(quat_unrotate(axes, a.angular), quat_unrotate(axes, b.angular));
    return (double)inverse_or_zero(dynamics->inverse_mass) * (double)vec_dot(a.linear, b.linear) +
           precise_dot(precise(bodies->infos[body].inertia), precise(spins));
}

static void add_to_totals(const Batch *batch, uint32_t index, Member *root)
{
    const uint32_t body = batch->body_ids[index];
    const Change made = change_made(batch, index), asked = change_asked(batch, index);
    root->along += weighted_dot(batch->bodies, body, made, asked);
    root->whole += weighted_dot(batch->bodies, body, made, made);
    root->heaviest = max_float(mass_of(batch, index), root->heaviest);
    if (!is_loaded(batch, index))
        return;
    const Change pushed = change_pushed(batch, body);
    root->pushed += weighted_dot(batch->bodies, body, pushed, pushed);
}

// Joints do no work, so weighted by mass, the forces explain the whole of a change that they make through them. But
// gravity does not lag, and leading it damps a swing, so no more is led than the forces alone would have done.
//
// A soft spring changes the velocities too, and may hold the forces in balance, so there all of the change is led.
static float share_to_lead(const Member *root)
{
    if (!(root->whole > LEAST_CHANGE))
        return 0;
    const float most = min_float((float)sqrt(root->pushed / root->whole), 1);
    if (root->has_soft_spring && !root->has_stiff_spring)
        return most;
    return clamp_float((float)(root->along / root->whole), 0, most);
}

static void lead_member(const Batch *batch, uint32_t index, const Member *member, const Member *root)
{
    const bool is_light = LIGHT_PART * mass_of(batch, index) < root->heaviest && !member->coupled && !member->sprung;
    if (member->joined && !is_light) {
        const Change made = change_made(batch, index);
        const float share = share_to_lead(root);
        move_on(batch, index, (Change){vec_scale(made.linear, share), vec_scale(made.angular, share)});
    } else if (is_loaded(batch, index)) {
        lead_alone(batch, index);
    }
}

static bool has_load_among_joints(const Batch *batch)
{
    bool any = false;
    for (uint32_t worker = 0; worker < batch->note_count; worker++)
        any |= batch->notes[worker].has_load_among_joints;
    return any;
}

void lead_assemblies(Batch *batch)
{
    if (!has_load_among_joints(batch))
        return;
    Member *members = batch_carve(batch, batch->body_count * sizeof(Member));
    find_assemblies(batch, members);
    for (uint32_t index = 0; index < batch->body_count; index++)
        if (root_of(members, index)->loaded)
            add_to_totals(batch, index, root_of(members, index));
    for (uint32_t index = 0; index < batch->body_count; index++)
        if (root_of(members, index)->loaded)
            lead_member(batch, index, &members[index], root_of(members, index));
}
