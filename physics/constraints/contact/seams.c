#include "physics/constraints/contact/seams.h"

#include "physics/bodies/margins.h"
#include "physics/constraints/contact/manifold.h"
#include "physics/constraints/contact/wedges.h"
#include "physics/shapes/block.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/triangles.h"

#define WALL_COSINE 0.7f // a triangle that faces a contact's way to within 45 degrees is the same obstacle

// In the axes of a surface.
typedef struct Wall {
    Vec3 normal, up;
    float level; // m along `up`
} Wall;

static bool stays_low(void *context, const Triangle *triangle)
{
    const Wall *wall = context;
    return points_extent(triangle->corners, 3, wall->up) <= wall->level ||
           fabsf(vec_dot(triangle_normal(triangle), wall->normal)) < WALL_COSINE;
}

// A contact names one triangle, but stands for the flat surface that it is part of. Returns whether that goes on
// through the floor's level above `touched`, to within `reach` (m). `wall` is in the axes that `place` leads to.
static bool wall_goes_on(const Geometry *geometry, Transform place, Feature feature, Wall wall, Vec3 touched,
                         float reach)
{
    if (feature.triangle == NONE || !geometry_has_feature(geometry, feature))
        return false;
    if (feature.part != NONE) {
        const Part *part = &compound_parts(as_compound(geometry))[feature.part];
        place = transform_mul(place, part->pose);
        geometry = part->geometry;
    }
    const Vec3 top =
        transform_point_back(place, vec_add_scaled(touched, wall.up, wall.level - vec_dot(wall.up, touched)));
    const Vec3 up = quat_unrotate(place.rotation, wall.up);
    Wall own = {quat_unrotate(place.rotation, wall.normal), up, vec_dot(up, top)};
    return !triangles_visit(geometry, bounds_grow((Bounds){top, top}, reach), stays_low, &own);
}

static Vec3 touched_point(const Manifold *manifold, uint32_t index)
{
    return vec_add_scaled(manifold_point(manifold, index), manifold->normal, -manifold->separations[index]);
}

// What a body is buried in is no floor of its, and must not hide the real one.
static bool lies_beneath(const Batch *batch, uint32_t obstacle_id, uint32_t floor_id)
{
    const Manifold *obstacle = &batch->manifolds->items[obstacle_id], *floor = &batch->manifolds->items[floor_id];
    if (vec_dot(obstacle->normal, floor->normal) > SEAM_PARALLEL ||
        floor->separations[0] > 2 * contact_margin(floor->size) || floor->separations[0] < -BURIED * floor->size)
        return false;
    const float seam = SEAM_HEIGHT * floor->size;
    const float level = vec_dot(floor->normal, manifold_point(floor, 0)) - floor->separations[0] + seam;
    // Its points may be on other parts or triangles than the one that it names.
    for (uint32_t i = 0, count = manifold_point_count(obstacle); i < count; i++)
        if (vec_dot(floor->normal, touched_point(obstacle, i)) > level)
            return false;

    const Constraint *contact = contact_at(batch->graph, obstacle_id);
    const BodyPose *pose = &batch->bodies->poses[contact->a];
    const Transform transform = body_transform(pose, batch->bodies->poses[contact->b].center);
    const float top =
        geometry_feature_extent(pose->geometry, obstacle->feature_a, quat_unrotate(pose->rotation, floor->normal));
    return top + vec_dot(floor->normal, transform.position) <= level &&
           !wall_goes_on(pose->geometry, transform, obstacle->feature_a, (Wall){obstacle->normal, floor->normal, level},
                         touched_point(obstacle, 0), seam);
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
            else if (is_ground(other) && id < floor)
                release_wedge(batch, id, floor);
        }
    }
}
