#include "physics/narrowphase/assemblies.h"

#define LARGEST_ASSEMBLY 64 // bodies. A net would stand still while any knot of it hit something.
#define MOST_HALVINGS 5     // of the time of its impact

typedef struct Member {
    uint32_t body;
    uint32_t parent, entry; // the member that it was reached from, and the entry in that one's list of joints
} Member;

typedef struct Assembly {
    uint32_t count; // 0 if the body is in none
    Member members[LARGEST_ASSEMBLY];
} Assembly;

// Returns false if that makes it no assembly.
static bool take_in(Assembly *assembly, const Bodies *bodies, Member member)
{
    for (uint32_t i = 0; i < assembly->count; i++)
        if (assembly->members[i].body == member.body)
            return true;
    if (!body_is_dynamic(bodies, member.body) || assembly->count == LARGEST_ASSEMBLY)
        return false;
    assembly->members[assembly->count++] = member;
    return true;
}

static void find_assembly(const Joints *joints, const Bodies *bodies, uint32_t body, Assembly *assembly)
{
    assembly->count = (body_flags(bodies, body) & BODY_JOINED) != 0;
    assembly->members[0].body = body;
    for (uint32_t i = 0; i < assembly->count; i++)
        for (uint32_t entry = bodies->infos[assembly->members[i].body].first_joint; entry != NONE;
             entry = next_joint_entry(joints, entry)) {
            const Joint *joint = &joints->slots.items[entry / 2];
            const Member other = {joint->bodies[1 - entry % 2], i, entry};
            if (joint_has_effect(bodies, joint) && !take_in(assembly, bodies, other)) {
                assembly->count = 0;
                return;
            }
        }
}

typedef struct ImpactList {
    Impact *items;
    uint32_t count;
    uint32_t *places; // by body: its index, if the item there agrees
} ImpactList;

static Impact *impact_on(const ImpactList *list, uint32_t body)
{
    const uint32_t place = list->places[body];
    return place < list->count && list->items[place].body == body ? &list->items[place] : NULL;
}

// The first of its impacts, or null if there is none to share. An obstacle that goes on to push one of its bodies would
// push the rest along paths that were not swept.
static const Impact *first_impact(const ImpactList *list, const Assembly *assembly)
{
    const Impact *first = NULL;
    for (uint32_t i = 0; i < assembly->count; i++) {
        const Impact *impact = impact_on(list, assembly->members[i].body);
        if (impact && !vec_is_zero(impact->carry))
            return NULL;
        if (impact &&
            (!first || impact->time < first->time || (impact->time == first->time && impact->body < first->body)))
            first = impact;
    }
    return first;
}

static Vec3 turned_by(Vec3 turn, float share, Vec3 arm)
{
    return quat_rotate(quat_normalize(quat_from_turn(vec_scale(turn, share))), arm);
}

// How far the anchor of one side is, at this share of the last step, from the straight line between its ends.
static Vec3 bulge_of(const Bodies *bodies, const Joint *joint, uint32_t side, float time)
{
    const BodyPose *pose = &bodies->poses[joint->bodies[side]];
    const Vec3 turn = bodies->motions[joint->bodies[side]].turn;
    const Vec3 end =
        quat_rotate(pose->rotation, vec_sub(position_round(joint->spec.frames[side].position), pose->local_center));
    const Vec3 start = turned_by(turn, -1, end);
    return vec_sub(turned_by(turn, time - 1, end), vec_add_scaled(start, vec_sub(end, start), time));
}

// Shifts add up from step to step, so none may lead into something static that the body overlaps.
static Vec3 safe_shift(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, uint32_t body, Vec3 shift)
{
    const float most = SWEPT_ROOM * bodies->motions[body].thickness;
    shift = vec_scale(shift, min_float(most * inverse_or_zero(vec_length(shift)), 1));
    for (uint32_t id = bodies->nodes[body].first_constraint[FAMILY_CONTACT]; id != NONE;
         id = contact_at(graph, id)->next_owned) {
        const Manifold *manifold = &manifolds->items[id];
        if (contact_at(graph, id)->a_type == BODY_STATIC && manifold_separation(manifold) < 0)
            shift = vec_add_scaled(shift, manifold->normal, max_float(-vec_dot(shift, manifold->normal), 0));
    }
    return shift;
}

// Bodies go back in straight lines and their anchors in arcs, so each is shifted to stay with its parent, as far as is
// safe without a sweep. Returns whether that is far enough for all.
static bool find_shifts(const Assembly *assembly, const Graph *graph, const Bodies *bodies, const Manifolds *manifolds,
                        float time, Vec3 *shifts)
{
    bool closed = true;
    shifts[0] = vec_splat(0);
    for (uint32_t i = 1; i < assembly->count; i++) {
        const Member *member = &assembly->members[i];
        const Joint *joint = &graph->joints.slots.items[member->entry / 2];
        const Vec3 parting = vec_sub(bulge_of(bodies, joint, member->entry % 2, time),
                                     bulge_of(bodies, joint, 1 - member->entry % 2, time));
        const Vec3 shift = vec_add(shifts[member->parent], parting);
        shifts[i] = safe_shift(graph, bodies, manifolds, member->body, shift);
        closed &= vec_length(vec_sub(shifts[i], shift)) <= JOINT_GAP;
    }
    return closed;
}

// The arcs leave the lines less early in the step, so an assembly that would be torn open goes back farther.
static void share_within(ImpactList *list, const Graph *graph, const Bodies *bodies, const Manifolds *manifolds,
                         Impact first)
{
    Assembly assembly;
    Vec3 shifts[LARGEST_ASSEMBLY];
    find_assembly(&graph->joints, bodies, first.body, &assembly);
    int halvings = 0;
    while (!find_shifts(&assembly, graph, bodies, manifolds, first.time, shifts) && halvings++ < MOST_HALVINGS)
        first.time *= 0.5f;
    for (uint32_t i = 0; i < assembly.count; i++) {
        const uint32_t body = assembly.members[i].body;
        if (!impact_on(list, body))
            list->places[body] = list->count++;
        list->items[list->places[body]] = (Impact){body, first.time, shifts[i]};
    }
}

// NOLINTBEGIN(readability-non-const-parameter): the list writes through both
uint32_t share_impacts(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, Impact *impacts,
                       uint32_t count, uint32_t *places)
{
    ImpactList list = {impacts, count, places};
    for (uint32_t i = 0; i < count; i++)
        places[impacts[i].body] = i;
    for (uint32_t i = 0; i < count; i++) {
        Assembly assembly;
        find_assembly(&graph->joints, bodies, impacts[i].body, &assembly);
        const Impact *first = first_impact(&list, &assembly);
        if (first && first == &impacts[i])
            share_within(&list, graph, bodies, manifolds, *first);
    }
    return list.count;
}
// NOLINTEND(readability-non-const-parameter)
