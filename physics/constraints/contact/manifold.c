#include "physics/constraints/contact/manifold.h"

#include "physics/base/quad.h"
#include "physics/tuning.h"

#include <string.h>

static float combine(float a, float b, uint32_t mode_a, uint32_t mode_b)
{
    switch (min_u32(mode_a, mode_b)) {
    case COMBINE_MINIMUM:
        return min_float(a, b);
    case COMBINE_MAXIMUM:
        return max_float(a, b);
    case COMBINE_MULTIPLY:
        return a * b;
    default:
        return 0.5f * (a + b);
    }
}

Surface surface_between(const Material *a, const Material *b)
{
    const float holding_a = max_float(a->static_friction, a->friction);
    const float holding_b = max_float(b->static_friction, b->friction);
    return (Surface){
        .friction = combine(a->friction, b->friction, a->friction_combine, b->friction_combine),
        .static_friction = combine(holding_a, holding_b, a->friction_combine, b->friction_combine),
        .restitution = combine(a->restitution, b->restitution, a->restitution_combine, b->restitution_combine),
        .rolling_resistance = max_float(a->rolling_resistance, b->rolling_resistance),
    };
}

bool surface_is_plain(const Surface *surface)
{
    return surface->static_friction <= surface->friction && surface->restitution == 0 &&
           surface->rolling_resistance == 0 && vec_is_zero(surface->belt);
}

void manifold_set_surface(Manifold *manifold, const Surface *surface)
{
    manifold->friction = surface->friction;
    manifold->static_friction = max_float(surface->static_friction, surface->friction);
    manifold->restitution = surface->restitution;
    manifold->rolling_resistance = surface->rolling_resistance;
    manifold->belt[0] = vec_dot(surface->belt, manifold->tangent);
    manifold->belt[1] = vec_dot(surface->belt, vec_cross(manifold->normal, manifold->tangent));
}

// Turns the patch's axes to the new normal, and the friction with them.
ALWAYS_INLINE void set_axes(Manifold *manifold, Vec3 normal)
{
    const Vec3 tangent = vec_perpendicular(normal);
    const float c = vec_dot(manifold->tangent, tangent);
    const float s = vec_dot(manifold->tangent, vec_cross(normal, tangent));
    const Vec3 force = manifold->friction_force, mean = manifold->mean_friction;
    manifold->friction_force = (Vec3){c * force.x - s * force.y, s * force.x + c * force.y, force.z};
    manifold->mean_friction = (Vec3){c * mean.x - s * mean.y, s * mean.x + c * mean.y, mean.z};
    manifold->normal = normal;
    manifold->tangent = tangent;
}

ALWAYS_INLINE void set_center(Manifold *manifold, Vec3 center, const PairFrame *frame)
{
    manifold->arm_a = frame->a_is_static ? vec_splat(0) : vec_sub(center, frame->center_a);
    manifold->arm_b = center;
    manifold->size = frame->size;
}

void manifold_set_point(Manifold *manifold, const Patch *patch, const PairFrame *frame)
{
    if (vec_dot(manifold->normal, patch->normal) < SAME_CONTACT) {
        manifold->forces[0] = manifold->damping = 0;
        manifold->friction_force = manifold->mean_friction = vec_splat(0);
    }
    set_axes(manifold, patch->normal);
    set_center(manifold, patch->points[0], frame);
    manifold->separations[0] = patch->separations[0];
    manifold->drift_or_roll = 0;
}

static float sum_of(Quad quad)
{
    return (quad[0] + quad[1]) + (quad[2] + quad[3]);
}

// A patch's four points side by side, opposite ones together. Absent ones repeat the first, at ABSENT_POINT.
typedef struct Corners {
    Quad x, y, z, separation;
    uint32_t key;
} Corners;

static uint32_t key_of(const Patch *patch)
{
    uint64_t key = patch->count;
    for (uint32_t i = 0; i < patch->count; i++)
        key = (key ^ patch->ids[i]) * 0x9E3779B97F4A7C15U;
    return (uint32_t)(key >> 32);
}

static Corners corners_of(const Patch *patch)
{
    static const uint8_t orders[4][4] = {{0, 0, 0, 0}, {0, 1, 0, 0}, {0, 1, 2, 0}, {0, 2, 1, 3}};
    const uint32_t count = patch->count;
    const uint8_t *at = orders[count - 1];
    const Vec3 a = patch->points[0], b = patch->points[at[1]], c = patch->points[at[2]], d = patch->points[at[3]];
    const float *s = patch->separations;
    return (Corners){{a.x, b.x, c.x, d.x},
                     {a.y, b.y, c.y, d.y},
                     {a.z, b.z, c.z, d.z},
                     {s[0], count > 1 ? s[at[1]] : ABSENT_POINT, count > 2 ? s[at[2]] : ABSENT_POINT,
                      count > 3 ? s[3] : ABSENT_POINT},
                     key_of(patch)};
}

static Quad carry_forces(const Manifold *manifold, const Corners *corners, uint32_t count)
{
    Quad forces = {0};
    for (uint32_t i = 0; i < 4; i++) {
        if (manifold->forces[i] == 0)
            continue;
        const Vec3 old = manifold_point(manifold, i);
        const Quad dx = corners->x - old.x, dy = corners->y - old.y, dz = corners->z - old.z;
        const Quad distance = dx * dx + dy * dy + dz * dz;
        uint32_t nearest = 0;
        for (uint32_t k = 1; k < count; k++)
            nearest = distance[k] < distance[nearest] ? k : nearest;
        forces[nearest] += manifold->forces[i];
    }
    return forces;
}

// Friction acts at one place, so that place must be among the points that may touch before the next test.
static Quad friction_weights(const Corners *corners, float nearest, float size)
{
    const Quad height = (corners->separation - nearest) * (0.5f / (CONTACT_MARGIN * size));
    const Quad weights = 1 / (1 + (height * height) * (height * height));
    return weights / sum_of(weights);
}

void manifold_set_patch(Manifold *manifold, const Patch *patch, const PairFrame *frame, bool carry)
{
    const Corners corners = corners_of(patch);

    if (!carry || vec_dot(manifold->normal, patch->normal) < SAME_CONTACT) {
        memset(manifold->forces, 0, sizeof manifold->forces);
        manifold->damping = 0;
        manifold->tangent = manifold->friction_force = manifold->mean_friction = vec_splat(0);
    } else if (corners.key != manifold->corners_key) {
        const Quad forces = carry_forces(manifold, &corners, patch->count);
        memcpy(manifold->forces, &forces, sizeof forces);
    }
    set_axes(manifold, patch->normal);

    const Quad weights = friction_weights(&corners, patch_separation(patch), frame->size);
    const Vec3 center = patch->count == 1 ? patch->points[0]
                                          : (Vec3){sum_of(weights * corners.x), sum_of(weights * corners.y),
                                                   sum_of(weights * corners.z)};
    set_center(manifold, center, frame);

    const Vec3 t1 = manifold->tangent, t2 = vec_cross(patch->normal, t1);
    const Quad dx = corners.x - center.x, dy = corners.y - center.y, dz = corners.z - center.z;
    const Quad p = dx * t2.x + dy * t2.y + dz * t2.z, q = -(dx * t1.x + dy * t1.y + dz * t1.z);
    memcpy(manifold->p, &p, sizeof p);
    memcpy(manifold->q, &q, sizeof q);
    memcpy(manifold->separations, &corners.separation, sizeof corners.separation);
    manifold->corners_key = corners.key;
    manifold->sliding_speed = 0;
    manifold->spare = 0;
    const Quad squares = p * p + q * q;
    manifold->radius = patch->count == 1 ? 0 : sqrtf(sum_of(weights * squares));

    manifold->slide = manifold->tilt = manifold->turn = vec_splat(0);
    manifold->drift_or_roll = manifold->second_roll = manifold->approach_speed = manifold->impulse = 0;
    manifold->reach = frame->reach;
    manifold->feature_a = patch->feature_a;
    manifold->feature_b = patch->feature_b;
}

uint32_t manifold_point_count(const Manifold *manifold)
{
    uint32_t count = 1;
    while (count < 4 && manifold->separations[count] < 0.5f * ABSENT_POINT)
        count++;
    return count;
}

Vec3 manifold_point(const Manifold *manifold, uint32_t index)
{
    const Vec3 second = vec_cross(manifold->normal, manifold->tangent);
    return vec_add_scaled(vec_add_scaled(manifold->arm_b, second, manifold->p[index]), manifold->tangent,
                          -manifold->q[index]);
}
