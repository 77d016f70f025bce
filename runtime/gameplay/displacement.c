// Spheres by formula, and the other shapes by their triangles, each of which makes a tetrahedron with a point of the
// surface. The cut itself lies in the surface, and so adds nothing.
#include "runtime/gameplay/displacement.h"

#include "physics/base/bounds.h"
#include "runtime/world/convert.h"

#define MAX_TRIANGLES 640 // enough for any convex shape; a larger mesh floats as its bounding box does

typedef struct Tally {
    Vec3 up, apex;      // in the shape's axes; the apex is in the surface
    float whole;        // six times the volume
    Displacement under; // likewise, with the moment about the apex and 24 times as large
} Tally;

static void add_cone(Tally *tally, Vec3 a, Vec3 b, Vec3 c)
{
    const float volume = vec_dot(a, vec_cross(b, c));
    tally->under.volume += volume;
    tally->under.moment = vec_add_scaled(tally->under.moment, vec_add(vec_add(a, b), c), volume);
}

static void add_triangle(Tally *tally, const cairn_vec3 given[3])
{
    Vec3 corners[3], kept[4];
    float heights[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = vec_sub(vec_from_api(given[i]), tally->apex);
        heights[i] = vec_dot(corners[i], tally->up);
    }
    tally->whole += vec_dot(corners[0], vec_cross(corners[1], corners[2]));
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        if (heights[i] < 0)
            kept[count++] = corners[i];
        if ((heights[i] < 0) != (heights[next] < 0))
            kept[count++] = vec_add_scaled(corners[i], vec_sub(corners[next], corners[i]),
                                           heights[i] / (heights[i] - heights[next]));
    }
    for (int i = 2; i < count; i++)
        add_cone(tally, kept[0], kept[i - 1], kept[i]);
}

static uint32_t box_corners(const cairn_shape_info *info, cairn_vec3 corners[36])
{
    static const uint8_t order[36] = {1, 3, 7, 1, 7, 5, 0, 4, 6, 0, 6, 2, 2, 6, 7, 2, 7, 3,
                                      0, 1, 5, 0, 5, 4, 4, 5, 7, 4, 7, 6, 0, 2, 3, 0, 3, 1};
    for (int i = 0; i < 36; i++)
        corners[i] =
            (cairn_vec3){order[i] & 1 ? info->upper.x : info->lower.x, order[i] & 2 ? info->upper.y : info->lower.y,
                         order[i] & 4 ? info->upper.z : info->lower.z};
    return 36;
}

// Triangles fall short of a round shape, so the share that they give is taken of the true volume.
static Displacement of_triangles(const cairn_world *world, cairn_shape shape, const cairn_shape_info *info, Vec3 up,
                                 float level)
{
    cairn_vec3 corners[3 * MAX_TRIANGLES];
    uint32_t count = 0;
    if (info->triangle_count > MAX_TRIANGLES ||
        cairn_shape_get_triangles(world, shape, corners, 3 * MAX_TRIANGLES, &count) != CAIRN_OK)
        count = box_corners(info, corners);
    const Vec3 center = vec_from_api(info->unit_mass.center);
    Tally tally = {.up = up, .apex = vec_add_scaled(center, up, level - vec_dot(center, up))};
    for (uint32_t i = 0; i < count; i += 3)
        add_triangle(&tally, &corners[i]);
    if (tally.under.volume * tally.whole <= 0)
        return (Displacement){0};
    const float volume = info->unit_mass.mass * min_float(tally.under.volume / tally.whole, 1);
    return (Displacement){
        volume, vec_scale(vec_add_scaled(tally.apex, tally.under.moment, 0.25f / tally.under.volume), volume)};
}

static Displacement of_sphere(float radius, Vec3 up, float level)
{
    const float depth = clamp_float(level + radius, 0, 2 * radius);
    return (Displacement){PI * square(depth) * (radius - depth / 3),
                          vec_scale(up, -0.25f * PI * square(depth * (2 * radius - depth)))};
}

static Displacement of_parts(const cairn_world *world, cairn_shape shape, uint32_t part_count, Vec3 up, float level)
{
    Displacement sum = {0};
    for (uint32_t i = 0; i < part_count; i++) {
        cairn_part part;
        if (cairn_shape_get_part(world, shape, i, &part) != CAIRN_OK || part.sensor)
            continue;
        const Transform pose = {vec_from_api(part.position), quat_from_api(part.rotation)};
        const Displacement own = displacement_of(world, part.shape, pose, up, level);
        sum = (Displacement){sum.volume + own.volume, vec_add(sum.moment, own.moment)};
    }
    return sum;
}

static Displacement in_own_axes(const cairn_world *world, cairn_shape shape, Vec3 up, float level)
{
    cairn_shape_info info;
    if (cairn_shape_get_info(world, shape, &info) != CAIRN_OK)
        return (Displacement){0};
    const Bounds box = {vec_from_api(info.lower), vec_from_api(info.upper)};
    const float depth = level - vec_dot(bounds_center(box), up), reach = vec_dot(bounds_half(box), vec_abs(up));
    if (depth <= -reach)
        return (Displacement){0};
    if (depth >= reach)
        return (Displacement){info.unit_mass.mass, vec_scale(vec_from_api(info.unit_mass.center), info.unit_mass.mass)};
    if (info.kind == CAIRN_SHAPE_SPHERE)
        return of_sphere(info.bottom_radius, up, level);
    if (info.kind == CAIRN_SHAPE_COMPOUND)
        return of_parts(world, shape, info.part_count, up, level);
    return of_triangles(world, shape, &info, up, level);
}

Displacement displacement_of(const cairn_world *world, cairn_shape shape, Transform pose, Vec3 up, float level)
{
    const Displacement own =
        in_own_axes(world, shape, quat_unrotate(pose.rotation, up), level - vec_dot(pose.position, up));
    return (Displacement){own.volume,
                          vec_add_scaled(quat_rotate(pose.rotation, own.moment), pose.position, own.volume)};
}
