#include "physics/graph/graph.h"

bool joints_reserve(Graph *graph, Heap *heap, size_t count)
{
    Joints *joints = &graph->joints;
    return constraints_reserve(&graph->constraints[FAMILY_JOINT], heap, count) &&
           ARRAY_RESERVE(heap, joints->slots, count) && ARRAY_RESERVE(heap, joints->cores, count) &&
           ARRAY_RESERVE(heap, joints->rigs, count);
}

void joints_release(Joints *joints, Heap *heap)
{
    ARRAY_RELEASE(heap, joints->slots);
    ARRAY_RELEASE(heap, joints->cores);
    ARRAY_RELEASE(heap, joints->rigs);
    ARRAY_RELEASE(heap, joints->knots);
    ARRAY_RELEASE(heap, joints->pages.stamps);
}

static void set_first_entry(const Joints *joints, Bodies *bodies, uint32_t body, uint32_t first)
{
    uint32_t count = 0, *flags = &write_dynamics(bodies, body)->flags;
    for (uint32_t entry = first; entry != NONE && count < BODY_MOST_JOINTS; entry = next_joint_entry(joints, entry))
        count++;
    *flags = (*flags & ~((uint32_t)BODY_MOST_JOINTS << BODY_JOINTS_SHIFT)) | count << BODY_JOINTS_SHIFT;
    write_info(bodies, body)->first_joint = first;
}

static void enlist(Joints *joints, Bodies *bodies, uint32_t entry, uint32_t body)
{
    Joint *joint = write_joint(joints, entry / 2).joint;
    const uint32_t first = body == NONE ? NONE : bodies->infos[body].first_joint;
    joint->next[entry % 2] = first;
    joint->previous[entry % 2] = NONE;
    if (first != NONE)
        write_joint(joints, first / 2).joint->previous[first % 2] = entry;
    if (body != NONE)
        set_first_entry(joints, bodies, body, entry);
}

static void delist(Joints *joints, Bodies *bodies, uint32_t entry, uint32_t body)
{
    if (body == NONE)
        return;
    const uint32_t next = next_joint_entry(joints, entry),
                   previous = joints->slots.items[entry / 2].previous[entry % 2];
    if (previous != NONE)
        write_joint(joints, previous / 2).joint->next[previous % 2] = next;
    if (next != NONE)
        write_joint(joints, next / 2).joint->previous[next % 2] = previous;
    set_first_entry(joints, bodies, body, previous == NONE ? next : bodies->infos[body].first_joint);
}

void joint_enlist(Joints *joints, Bodies *bodies, uint32_t id)
{
    for (uint32_t side = 0; side < 2; side++)
        enlist(joints, bodies, 2 * id + side, joints->slots.items[id].bodies[side]);
}

void joint_relist(Joints *joints, Bodies *bodies, uint32_t entry, uint32_t body)
{
    delist(joints, bodies, entry, joints->slots.items[entry / 2].bodies[entry % 2]);
    write_joint(joints, entry / 2).joint->bodies[entry % 2] = body;
    enlist(joints, bodies, entry, body);
}

uint32_t joint_add(Graph *graph, Bodies *bodies, uint32_t a, uint32_t b, const JointSpec *spec)
{
    Joints *joints = &graph->joints;
    const uint32_t id = constraints_take_slot(&graph->constraints[FAMILY_JOINT]);
    const uint32_t generation = id < joints->slots.count ? joints->slots.items[id].generation + 1 : 1;
    joints->slots.count = joints->cores.count = joints->rigs.count = graph->constraints[FAMILY_JOINT].slots.count;
    const JointRecords records = write_joint(joints, id);
    *records.joint = (Joint){.generation = generation, .bodies = {a, b}, .spec = *spec};
    records.joint->spec.first_knot = spec->knot_count ? joints->knots.count : 0;
    joints->knots.count += spec->knot_count;
    memset(records.core, 0, sizeof(JointCore));
    memset(records.rig, 0, sizeof(JointRig));
    joint_enlist(joints, bodies, id);
    return id;
}

static void remove_knots(Joints *joints, JointSpec *spec)
{
    const uint32_t first = spec->first_knot, count = spec->knot_count;
    if (!count)
        return;
    Knot *run = joints->knots.items + first;
    joints->knots.count -= count;
    memmove(run, run + count, (joints->knots.count - first) * sizeof *run);
    spec->first_knot = spec->knot_count = 0;
    for (uint32_t id = 0; id < joints->slots.count; id++)
        if (joints->slots.items[id].spec.first_knot > first)
            write_joint(joints, id).joint->spec.first_knot -= count;
}

void joint_remove(Graph *graph, Bodies *bodies, uint32_t id)
{
    ASSERT(joint_is_live(&graph->joints, id));
    Joint *joint = write_joint(&graph->joints, id).joint;
    delist(&graph->joints, bodies, 2 * id, joint->bodies[0]);
    delist(&graph->joints, bodies, 2 * id + 1, joint->bodies[1]);
    remove_knots(&graph->joints, &joint->spec);
    joint->generation++;
    constraints_free_slot(&graph->constraints[FAMILY_JOINT], id);
}

static bool parts_from(const Joints *joints, uint32_t entry, uint32_t other)
{
    const Joint *joint = &joints->slots.items[entry / 2];
    return joint->bodies[1 - entry % 2] == other && !joint->spec.collide;
}

// Walks both lists in step, so that the shorter one sets the cost.
bool joints_keep_apart(const Joints *joints, const Bodies *bodies, uint32_t a, uint32_t b)
{
    uint32_t of_a = bodies->infos[a].first_joint, of_b = bodies->infos[b].first_joint;
    for (; of_a != NONE && of_b != NONE; of_a = next_joint_entry(joints, of_a), of_b = next_joint_entry(joints, of_b))
        if (parts_from(joints, of_a, b) || parts_from(joints, of_b, a))
            return true;
    return false;
}
