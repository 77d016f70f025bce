#include "physics/constraints/contact/saved.h"

// clang-format off
static const Field manifold_fields[] = {
    CACHE(Manifold, normal),
    CACHE(Manifold, friction),
    CACHE(Manifold, arm_a),
    CACHE(Manifold, damping),
    CACHE(Manifold, arm_b),
    CACHE(Manifold, size),
    CACHE(Manifold, tangent),
    CACHE(Manifold, radius),
    CACHE(Manifold, separations),
    CACHE(Manifold, forces),
    CACHE(Manifold, friction_force),
    CACHE(Manifold, drift_or_roll),
    CACHE(Manifold, mean_friction),
    CACHE(Manifold, second_roll),
    CACHE(Manifold, p),
    CACHE(Manifold, q),
    CACHE(Manifold, slide),
    CACHE(Manifold, reach),
    CACHE(Manifold, tilt),
    CACHE(Manifold, approach_speed),
    CACHE(Manifold, turn),
    CACHE(Manifold, impulse),
    CACHE(Manifold, restitution),
    CACHE(Manifold, rolling_resistance),
    CACHE(Manifold, belt),
    CACHE(Manifold, static_friction),
    CACHE(Manifold, corners_key),
    CACHE(Manifold, sliding_speed),
    CACHE(Manifold, spare),
    CACHE_AS(Manifold, feature_a, FIELD_U32),
    CACHE_AS(Manifold, feature_b, FIELD_U32),
};
const Layout manifold_layout = LAYOUT(manifold_fields, Manifold);

static const Field saved_contact_fields[] = {
    LASTING("a", SavedContact, a),
    LASTING("b", SavedContact, b),
    LASTING("part_a", SavedContact, feature_a.part),
    LASTING("part_b", SavedContact, feature_b.part),
    LASTING("triangle_a", SavedContact, feature_a.triangle),
    LASTING("triangle_b", SavedContact, feature_b.triangle),
    LASTING("normal", SavedContact, normal),
    LASTING("point_count", SavedContact, point_count),
    LASTING("points", SavedContact, points),
    LASTING("separations", SavedContact, separations),
    LASTING("forces", SavedContact, forces),
    LASTING("friction_force", SavedContact, friction_force),
    LASTING("friction_torque", SavedContact, friction_torque),
    LASTING("muted", SavedContact, muted),
    LASTING("disturbed", SavedContact, disturbed),
};
const Layout saved_contact_layout = LAYOUT(saved_contact_fields, SavedContact);
// clang-format on

// Where a patch, which lists its points in order around itself, has the manifold's point. Only four points differ.
static uint32_t place_in_patch(uint32_t point, uint32_t count)
{
    return count == 4 && (point == 1 || point == 2) ? 3 - point : point;
}

static Vec3 from_patch_axes(const Manifold *manifold, Vec3 v)
{
    const Vec3 second = vec_cross(manifold->normal, manifold->tangent);
    return vec_add_scaled(vec_add_scaled(vec_scale(manifold->tangent, v.x), second, v.y), manifold->normal, v.z);
}

static Vec3 to_patch_axes(const Manifold *manifold, Vec3 v)
{
    const Vec3 second = vec_cross(manifold->normal, manifold->tangent);
    return (Vec3){vec_dot(v, manifold->tangent), vec_dot(v, second), vec_dot(v, manifold->normal)};
}

SavedContact contact_to_saved(const Pair *pair, const Constraint *contact, const Manifold *manifold)
{
    const Vec3 friction = manifold->friction_force;
    const bool rolls = contact->kernel == KERNEL_RICH;
    const Vec3 torque = {rolls ? manifold->drift_or_roll : 0, rolls ? manifold->second_roll : 0, friction.z};
    SavedContact saved = {
        .a = contact->a,
        .b = contact->b,
        .feature_a = manifold->feature_a,
        .feature_b = manifold->feature_b,
        .normal = manifold->normal,
        .point_count = manifold_point_count(manifold),
        .friction_force = from_patch_axes(manifold, (Vec3){friction.x, friction.y, 0}),
        .friction_torque = from_patch_axes(manifold, torque),
        .muted = (contact->state & CONTACT_MUTED) != 0,
        .disturbed = (pair->flags & PAIR_STALE) != 0,
    };
    for (uint32_t i = 0; i < saved.point_count; i++) {
        saved.points[i] = manifold_point(manifold, i);
        saved.separations[i] = manifold->separations[i];
        saved.forces[i] = manifold->forces[i];
    }
    return saved;
}

// No feature has these ids, so the next test hands each force to the nearest new point.
Patch patch_of_saved(const SavedContact *saved)
{
    Patch patch = {.normal = saved->normal,
                   .count = saved->point_count,
                   .ids = {NONE, NONE, NONE, NONE},
                   .feature_a = saved->feature_a,
                   .feature_b = saved->feature_b};
    for (uint32_t i = 0; i < patch.count; i++) {
        patch.points[place_in_patch(i, patch.count)] = saved->points[i];
        patch.separations[place_in_patch(i, patch.count)] = saved->separations[i];
    }
    return patch;
}

void contact_resume(Constraint *contact, Manifold *manifold, const SavedContact *saved)
{
    const Vec3 force = to_patch_axes(manifold, saved->friction_force),
               torque = to_patch_axes(manifold, saved->friction_torque);
    memcpy(manifold->forces, saved->forces, saved->point_count * sizeof *saved->forces);
    manifold->friction_force = manifold->mean_friction = (Vec3){force.x, force.y, torque.z};
    if (contact->kernel == KERNEL_RICH) {
        manifold->drift_or_roll = torque.x;
        manifold->second_roll = torque.y;
    }
    contact->state = saved->muted ? CONTACT_STALE | CONTACT_MUTED : CONTACT_STALE;
}
