#include "physics/constraints/contact/wedges.h"

#include "physics/collision/contact/gjk.h"
#include "physics/collision/contact/outline.h"
#include "physics/constraints/contact/manifold.h"
#include "physics/shapes/compound.h"
#include "physics/tuning.h"

// The convex pieces that meet, about the centre of mass of the one that is caught.
typedef struct Wedge {
    Convex jaws[2], blade;
    Vec3 up;     // the normal of the jaws' common face
    float level; // m along it
} Wedge;

// False if the feature is no convex solid.
static bool find_piece(const BodyPose *pose, Feature feature, Position origin, Convex *piece)
{
    const Geometry *geometry = pose->geometry;
    if (!geometry_has_feature(geometry, feature) || feature.triangle != NONE)
        return false;
    Transform place = body_transform(pose, origin);
    if (feature.part != NONE) {
        if (!geometry_has_parts(geometry) || feature.part >= as_compound(geometry)->part_count)
            return false;
        const Part *part = &compound_parts(as_compound(geometry))[feature.part];
        place = transform_mul(place, part->pose);
        geometry = part->geometry;
    }
    if (!geometry || !geometry_is_convex(geometry))
        return false;
    *piece = convex_of(geometry, place);
    return true;
}

static bool find_pieces(const Batch *batch, const uint32_t ids[2], Wedge *wedge)
{
    const BodyPose *poses = batch->bodies->poses, *caught = &poses[contact_at(batch->graph, ids[0])->b];
    const Manifold *manifolds = batch->manifolds->items;
    for (int i = 0; i < 2; i++) {
        const Constraint *contact = contact_at(batch->graph, ids[i]);
        if (contact->kernel == KERNEL_POINT ||
            !find_piece(&poses[contact->a], manifolds[ids[i]].feature_a, caught->center, &wedge->jaws[i]))
            return false;
    }
    return manifolds[ids[0]].feature_b.part == manifolds[ids[1]].feature_b.part &&
           find_piece(caught, manifolds[ids[0]].feature_b, caught->center, &wedge->blade);
}

static bool find_common_face(Wedge *wedge, Vec3 outward, float seam)
{
    Outline faces[2];
    for (int i = 0; i < 2; i++)
        outline_toward(&wedge->jaws[i], outward, NONE, &faces[i]);
    wedge->up = faces[0].normal;
    wedge->level = convex_extent(&wedge->jaws[0], wedge->up);
    return faces[0].count > 2 && faces[1].count > 2 && vec_dot(faces[0].normal, faces[1].normal) > MERGE_COSINE &&
           fabsf(convex_extent(&wedge->jaws[1], wedge->up) - wedge->level) < seam;
}

// m from a jaw to the place on the common face that is over a point.
static float distance_from_jaw(const Wedge *wedge, int jaw, Vec3 point)
{
    const Convex place = convex_of_ball(vec_add_scaled(point, wedge->up, wedge->level - vec_dot(wedge->up, point)), 0);
    Separation apart;
    return gjk_distance(&wedge->jaws[jaw], &place, wedge->up, HUGE_FLOAT, &apart) ? apart.gap : 0;
}

// Where A is touched deepest.
static Vec3 bite_of(const Manifold *manifold)
{
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < 4; i++)
        deepest = manifold->separations[i] < manifold->separations[deepest] ? i : deepest;
    return vec_add_scaled(manifold_point(manifold, deepest), manifold->normal, -manifold->separations[deepest]);
}

static void stand_on_face(const Batch *batch, uint32_t id, const Wedge *wedge, Vec3 tip)
{
    Constraint *contact = contact_in_play(batch->graph, id);
    Manifold *manifold = &manifolds_in_play(batch->manifolds)[id];
    const BodyPose *poses = batch->bodies->poses;
    const Patch patch = {.normal = wedge->up,
                         .count = 1,
                         .points = {tip},
                         .separations = {vec_dot(wedge->up, tip) - wedge->level},
                         .feature_a = manifold->feature_a,
                         .feature_b = manifold->feature_b};
    const PairFrame frame = {position_sub(poses[contact->a].center, poses[contact->b].center),
                             contact->a_type == BODY_STATIC, manifold->size, manifold->reach};
    manifold_set_patch(manifold, &patch, &frame, false);
    contact->state |= CONTACT_STALE;
}

void release_wedge(const Batch *batch, uint32_t first, uint32_t second)
{
    const Manifold *one = &batch->manifolds->items[first], *other = &batch->manifolds->items[second];
    if (vec_dot(one->normal, other->normal) >= 0)
        return;
    const float seam = SEAM_HEIGHT * one->size;
    const Vec3 outward = vec_normalize_or(vec_add(one->normal, other->normal), one->normal);
    Wedge wedge;
    if (manifold_separation(one) + manifold_separation(other) > seam ||
        !find_pieces(batch, (uint32_t[]){first, second}, &wedge) || !find_common_face(&wedge, outward, seam))
        return;
    // The sides of a real slot or groove are apart at the top.
    const Vec3 between = vec_scale(vec_add(bite_of(one), bite_of(other)), 0.5f), down = vec_negate(wedge.up);
    const Vec3 tip = vec_add_scaled(convex_support(&wedge.blade, down), down, wedge.blade.rounding);
    if (max_float(distance_from_jaw(&wedge, 0, between), distance_from_jaw(&wedge, 1, between)) > seam ||
        min_float(distance_from_jaw(&wedge, 0, tip), distance_from_jaw(&wedge, 1, tip)) > seam)
        return;
    stand_on_face(batch, first, &wedge, tip);
    contact_in_play(batch->graph, second)->state |= CONTACT_MUTED | CONTACT_STALE;
}
