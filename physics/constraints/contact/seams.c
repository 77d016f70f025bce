#include "physics/constraints/contact/seams.h"

#include "physics/bodies/margins.h"
#include "physics/constraints/contact/manifold.h"

// What a body is buried in is no floor of its, and must not hide the real one.
static bool lies_beneath(const Batch *batch, uint32_t obstacle_id, uint32_t floor_id)
{
    const Manifold *obstacle = &batch->manifolds->items[obstacle_id], *floor = &batch->manifolds->items[floor_id];
    if (vec_dot(obstacle->normal, floor->normal) > SEAM_PARALLEL ||
        floor->separations[0] > 2 * contact_margin(floor->size) || floor->separations[0] < -BURIED * floor->size)
        return false;
    const float level =
        vec_dot(floor->normal, manifold_point(floor, 0)) - floor->separations[0] + SEAM_HEIGHT * floor->size;
    const Vec3 touched = vec_add_scaled(manifold_point(obstacle, 0), obstacle->normal, -obstacle->separations[0]);
    if (vec_dot(floor->normal, touched) > level)
        return false;

    const Constraint *contact = contact_at(batch->graph, obstacle_id);
    const BodyPose *pose = &batch->bodies->poses[contact->a];
    const Transform transform = body_transform(pose, batch->bodies->poses[contact->b].center);
    const float top =
        geometry_feature_extent(pose->geometry, obstacle->feature_a, quat_unrotate(pose->rotation, floor->normal));
    return top + vec_dot(floor->normal, transform.position) <= level;
}

static bool is_ground(const Constraint *contact)
{
    return contact->a_type != BODY_DYNAMIC && !(contact->state & CONTACT_UNSOLVED);
}

void mute_seams(const Batch *batch, uint32_t body)
{
    const uint32_t first = batch->bodies->nodes[body].first_constraint[FAMILY_CONTACT];
    for (uint32_t id = first; id != NONE; id = contact_at(batch->graph, id)->next_owned) {
        Constraint *contact = contact_in_play(batch->graph, id);
        for (uint32_t floor = first; floor != NONE && is_ground(contact);
             floor = contact_at(batch->graph, floor)->next_owned) {
            const Constraint *other = contact_at(batch->graph, floor);
            if (is_ground(other) && other->a != contact->a && lies_beneath(batch, id, floor))
                contact->state |= CONTACT_MUTED | CONTACT_STALE;
        }
    }
}
