#include "runtime/gameplay/attachments.h"

static void visit_manifold(const cairn_world *world, uint32_t body, uint32_t id, ContactPointVisitor *visit,
                           void *context)
{
    const Constraint *contact = contact_at(&world->simulation.graph, id);
    if (contact->b == NONE || contact->state & (CONTACT_MUTED | CONTACT_BLANK))
        return;
    const Manifold *manifold = &world->simulation.manifolds.items[id];
    const uint32_t count = manifold_point_count(manifold);
    const float sign = contact->b == body ? 1.0f : -1.0f;
    const Vec3 friction = vec_add_scaled(vec_scale(manifold->tangent, manifold->friction_force.x),
                                         vec_cross(manifold->normal, manifold->tangent), manifold->friction_force.y);
    ContactPoint point = {.other = body_handle(world, contact->b == body ? contact->a : contact->b),
                          .normal = vec_scale(manifold->normal, sign),
                          .friction = manifold->friction};
    for (uint32_t i = 0; i < count; i++) {
        point.position = position_add(world->simulation.bodies.poses[contact->b].center, manifold_point(manifold, i));
        point.separation = manifold->separations[i];
        point.force = vec_add_scaled(vec_scale(friction, sign / (float)count), point.normal, manifold->forces[i]);
        visit(context, &point);
    }
}

void visit_contact_points(const cairn_world *world, cairn_body body, ContactPointVisitor *visit, void *context)
{
    const Graph *graph = &world->simulation.graph;
    for (uint32_t entry = world->simulation.bodies.nodes[body.index].first_pair; entry != NONE;
         entry = next_pair_entry(&graph->pairs, entry))
        for (uint32_t id = graph->pairs.slots.items[entry / 2].first_contact; id != NONE;
             id = contact_at(graph, id)->next_in_pair)
            visit_manifold(world, body.index, id, visit, context);
}

void visit_joints(const cairn_world *world, cairn_body body, JointVisitor *visit, void *context)
{
    const Graph *graph = &world->simulation.graph;
    for (uint32_t entry = world->simulation.bodies.infos[body.index].first_joint; entry != NONE;
         entry = next_joint_entry(&graph->joints, entry)) {
        const cairn_joint joint = joint_handle(world, entry / 2);
        cairn_joint_state state;
        if (joint_constraint(graph, entry / 2)->b != NONE && cairn_joint_get_state(world, joint, &state) == CAIRN_OK)
            visit(context, joint, &state, entry % 2);
    }
}
