#include "physics/constraints/joints.h"

#include "physics/base/pages.h"
#include "physics/constraints/six_axis/rig.h"
#include "physics/graph/constraints.h"
#include "physics/graph/events.h"
#include "physics/graph/islands.h"
#include "physics/graph/pairs.h"

#define MOST_EXPECTED_RATIO 1000.0f // of masses; beyond it, the light body is more likely a trinket

static uint32_t first_entry(const Space *space, uint32_t body)
{
    return space->bodies.infos[body].first_joint;
}

static uint32_t next_entry(const Space *space, uint32_t entry)
{
    return space->joints.items[entry / 2].next[entry % 2];
}

static void recount(Space *space, uint32_t body)
{
    uint32_t count = 0, *flags = &space->bodies.responses[body].flags;
    for (uint32_t entry = first_entry(space, body); entry != NONE && count < BODY_MOST_JOINTS;
         entry = next_entry(space, entry))
        count++;
    *flags = (*flags & ~((uint32_t)BODY_MOST_JOINTS << BODY_JOINTS_SHIFT)) | count << BODY_JOINTS_SHIFT;
}

static void enlist(Space *space, uint32_t entry, uint32_t body)
{
    Joint *joints = space->joints.items;
    const uint32_t first = body == NONE ? NONE : first_entry(space, body);
    joints[entry / 2].next[entry % 2] = first;
    joints[entry / 2].previous[entry % 2] = NONE;
    if (first != NONE)
        joints[first / 2].previous[first % 2] = entry;
    if (body == NONE)
        return;
    space->bodies.infos[body].first_joint = entry;
    recount(space, body);
    touch(space, PAGES_JOINTS, first / 2);
    touch_traits(space, body);
}

static void delist(Space *space, uint32_t entry, uint32_t body)
{
    if (body == NONE)
        return;
    Joint *joints = space->joints.items;
    const uint32_t next = next_entry(space, entry), previous = joints[entry / 2].previous[entry % 2];
    *(previous == NONE ? &space->bodies.infos[body].first_joint : &joints[previous / 2].next[previous % 2]) = next;
    if (next != NONE)
        joints[next / 2].previous[next % 2] = previous;
    recount(space, body);
    touch(space, PAGES_JOINTS, previous / 2);
    touch(space, PAGES_JOINTS, next / 2);
    touch_traits(space, body);
}

static bool is_dynamic(const Space *space, uint32_t body)
{
    return body != NONE && space->bodies.nodes[body].type == BODY_DYNAMIC;
}

static bool is_disabled(const Space *space, uint32_t body)
{
    return body != NONE && body_flags(&space->bodies, body) & BODY_DISABLED;
}

static void count_joint(Space *space, uint32_t id, uint32_t change)
{
    space->joints_of_kind[space->joints.items[id].kind - CONTACT_KINDS] += change;
    space->breakable_joints += space->joint_cores.items[id].flags & JOINT_BREAKABLE ? change : 0;
}

static void wake(Space *space, uint32_t id)
{
    if (joint_link(space, id)->b != NONE)
        body_wake(space, joint_link(space, id)->b);
}

static void forget_forces(Space *space, uint32_t id)
{
    JointCore *core = &space->joint_cores.items[id];
    JointRig *rig = &space->joint_rigs.items[id];
    core->force = core->mean_force = rig->torque = rig->mean_torque = vec_splat(0);
    for (int axis = 0; axis < JOINT_AXES; axis++)
        rig->axes[axis].force = 0;
    touch(space, PAGES_JOINTS, id);
}

// Bodies that were made asleep stay so while they are being joined, unless the other side is on the move.
static bool may_stay_asleep(const Space *space, const Link *link)
{
    const Bodies *bodies = &space->bodies;
    if (link->a_type == BODY_KINEMATIC &&
        !(vec_is_zero(bodies->motions[link->a].velocity) && vec_is_zero(bodies->motions[link->a].spin)))
        return false;
    return body_flags(bodies, link->b) & BODY_FRESH &&
           (link->a_type != BODY_DYNAMIC || body_flags(bodies, link->a) & BODY_FRESH);
}

// A light body may be about to carry a heavy one, and its force would take steps to build up and ask for substeps.
static void expect_load(Space *space, const Link *link)
{
    if (link->a_type != BODY_DYNAMIC)
        return;
    const float a = space->bodies.responses[link->a].inverse_mass, b = space->bodies.responses[link->b].inverse_mass;
    const float ratio = min_float(max_float(a, b) * inverse_or_zero(min_float(a, b)), MOST_EXPECTED_RATIO);
    Strain *strain = &island_of(space, link->b)->strain;
    strain->stretch = max_float(strain->stretch, 2 * ratio * vec_length(space->rules.gravity));
}

static void attach(Space *space, uint32_t id)
{
    const Joint *joint = &space->joints.items[id];
    const bool flipped = !is_dynamic(space, joint->bodies[1]);
    const uint32_t a = joint->bodies[flipped], b = joint->bodies[!flipped];
    if (!is_dynamic(space, b) || is_disabled(space, a) || is_disabled(space, b))
        return;
    link_attach(space, LINK_JOINT, id, a, b, (LinkKind)joint->kind);
    expect_load(space, joint_link(space, id));
    if (!may_stay_asleep(space, joint_link(space, id)))
        wake(space, id);
}

static void detach(Space *space, uint32_t id)
{
    if (joint_link(space, id)->b != NONE)
        link_detach(space, LINK_JOINT, id);
    forget_forces(space, id);
}

// After a change of whether the joint lets its bodies collide.
static void refilter(Space *space, const Joint *joint)
{
    const uint32_t a = joint->bodies[0], b = joint->bodies[1];
    if (a == NONE || b == NONE || !body_has_proxy(space, a) || !body_has_proxy(space, b))
        return;
    const uint32_t mover = is_dynamic(space, b) ? b : a, other = a ^ b ^ mover;
    if (pair_is_allowed(space, a, b)) {
        body_refilter_pairs(space, mover);
        return;
    }
    for (uint32_t entry = space->bodies.nodes[mover].first_pair; entry != NONE; entry = next_pair_entry(space, entry))
        if (space->pairs.items[entry / 2].a == other || space->pairs.items[entry / 2].b == other) {
            pair_destroy(space, entry / 2);
            return;
        }
}

uint32_t joint_create(Space *space, uint32_t a, uint32_t b, const JointSpec *spec)
{
    const uint32_t id = link_take_slot(&space->links[LINK_JOINT]);
    Joint *joint = &space->joints.items[id];
    const uint32_t generation = id < space->joints.count ? joint->generation + 1 : 1;
    space->joints.count = space->joint_cores.count = space->joint_rigs.count = space->links[LINK_JOINT].slots.count;
    *joint = (Joint){.generation = generation, .bodies = {a, b}, .spec = *spec};
    enlist(space, 2 * id, a);
    enlist(space, 2 * id + 1, b);
    forget_forces(space, id);
    joint_derive_rig(space, id);
    count_joint(space, id, 1);
    attach(space, id);
    if (!spec->collide)
        refilter(space, joint);
    return id;
}

void joint_change(Space *space, uint32_t id, const JointSpec *spec)
{
    Joint *joint = &space->joints.items[id];
    const uint32_t old_kind = joint->kind, old_collide = joint->spec.collide;
    count_joint(space, id, UINT32_MAX);
    joint->spec = *spec;
    joint_derive_rig(space, id);
    count_joint(space, id, 1);
    if (joint->kind != old_kind)
        forget_forces(space, id);
    joint_link(space, id)->kind = (uint8_t)joint->kind;
    wake(space, id);
    if (spec->collide != old_collide)
        refilter(space, joint);
}

static void remove_joint(Space *space, uint32_t id)
{
    Joint *joint = &space->joints.items[id];
    detach(space, id);
    count_joint(space, id, UINT32_MAX);
    delist(space, 2 * id, joint->bodies[0]);
    delist(space, 2 * id + 1, joint->bodies[1]);
    joint->generation++;
    link_free_slot(&space->links[LINK_JOINT], id);
}

void joint_destroy(Space *space, uint32_t id)
{
    remove_joint(space, id);
    if (!space->joints.items[id].spec.collide)
        refilter(space, &space->joints.items[id]);
}

void joint_break(Space *space, uint32_t id)
{
    const Joint *joint = &space->joints.items[id];
    notice_raise(space, NOTICE_JOINT_BREAK, joint->bodies[0], joint->bodies[1])->joint =
        (Reference){id, joint->generation};
    joint_destroy(space, id);
}

bool joint_is_overloaded(const Space *space, uint32_t id)
{
    const JointSpec *spec = &space->joints.items[id].spec;
    return vec_length(space->joint_cores.items[id].mean_force) > spec->break_force ||
           vec_length(space->joint_rigs.items[id].mean_torque) > spec->break_torque;
}

static bool parts_from(const Space *space, uint32_t entry, uint32_t other)
{
    const Joint *joint = &space->joints.items[entry / 2];
    return joint->bodies[1 - entry % 2] == other && !joint->spec.collide;
}

// Walks both lists in step, so that the shorter one sets the cost.
bool joints_keep_apart(const Space *space, uint32_t a, uint32_t b)
{
    uint32_t of_a = first_entry(space, a), of_b = first_entry(space, b);
    for (; of_a != NONE && of_b != NONE; of_a = next_entry(space, of_a), of_b = next_entry(space, of_b))
        if (parts_from(space, of_a, b) || parts_from(space, of_b, a))
            return true;
    return false;
}

void body_attach_joints(Space *space, uint32_t body)
{
    for (uint32_t entry = first_entry(space, body); entry != NONE; entry = next_entry(space, entry)) {
        joint_derive_rig(space, entry / 2);
        attach(space, entry / 2);
    }
}

void body_detach_joints(Space *space, uint32_t body)
{
    for (uint32_t entry = first_entry(space, body); entry != NONE; entry = next_entry(space, entry))
        detach(space, entry / 2);
}

void body_destroy_joints(Space *space, uint32_t body)
{
    while (first_entry(space, body) != NONE)
        remove_joint(space, first_entry(space, body) / 2);
}

void body_refresh_joints(Space *space, uint32_t body)
{
    for (uint32_t entry = first_entry(space, body); entry != NONE; entry = next_entry(space, entry))
        joint_derive_rig(space, entry / 2);
}

void body_wake_joined(Space *space, uint32_t body)
{
    for (uint32_t entry = first_entry(space, body); entry != NONE; entry = next_entry(space, entry))
        wake(space, entry / 2);
}
