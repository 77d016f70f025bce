#include "physics/constraints/contact/seams.h"

#include "physics/tuning.h"

#define FLUSH 0.01f        // of the moving body's size: a step lower than this counts as a seam
#define PARALLEL 0.999999f // contacts whose normals agree this well are one surface

static bool lies_beneath(const Space *space, uint32_t obstacle_id, uint32_t floor_id)
{
    const Manifold *obstacle = &space->manifolds.items[obstacle_id], *floor = &space->manifolds.items[floor_id];
    if (vec_dot(obstacle->normal, floor->normal) > PARALLEL || floor->separations[0] > 2 * contact_margin(floor->size))
        return false;
    const float level = vec_dot(floor->normal, manifold_point(floor, 0)) - floor->separations[0] + FLUSH * floor->size;
    const Vec3 touched = vec_add_scaled(manifold_point(obstacle, 0), obstacle->normal, -obstacle->separations[0]);
    if (vec_dot(floor->normal, touched) > level)
        return false;

    const Link *link = contact_link(space, obstacle_id);
    const BodyPose *pose = &space->bodies.poses[link->a];
    const Transform transform = body_transform(pose, space->bodies.poses[link->b].center);
    const float top =
        geometry_feature_extent(pose->geometry, obstacle->feature_a, quat_unrotate(pose->rotation, floor->normal));
    return top + vec_dot(floor->normal, transform.position) <= level;
}

static bool is_ground(const Link *link)
{
    return link->a_type != BODY_DYNAMIC && !(link->state & LINK_MUTED);
}

void body_mute_seams(const Space *space, uint32_t body)
{
    const uint32_t first = space->bodies.nodes[body].first_link[LINK_CONTACT];
    for (uint32_t id = first; id != NONE; id = contact_link(space, id)->next_owned) {
        Link *link = contact_link(space, id);
        for (uint32_t floor = first; floor != NONE && is_ground(link); floor = contact_link(space, floor)->next_owned) {
            const Link *other = contact_link(space, floor);
            if (is_ground(other) && other->a != link->a && lies_beneath(space, id, floor))
                link->state |= LINK_MUTED | LINK_STALE;
        }
    }
}
