// In the wheel's axes: X is the axle, and the centre comes down the Y axis. It rests at the greatest height that any
// point of a triangle calls for. That height is concave over the triangle, so the point is on its face or on an edge.
#include "runtime/gameplay/vehicle/wheel_drop.h"

#include "physics/shapes/quads.h"

#define EDGE_HANDICAP 2e-5f // of the radius: a face wins a tie with an edge, since its normal is exact

typedef struct Dropping {
    WheelProfile wheel;
    const Mat3 *axes;
    Vec3 mount;
    float highest;
    uint32_t facet;
    float to_beat; // m of height
    Drop best;
} Dropping;

ALWAYS_INLINE void store_quads_at(Quad *quads, Wide3 v)
{
    quads[0] = v.x, quads[1] = v.y, quads[2] = v.z;
}

void facets_add(Facets *facets, const PackedTriangle *triangles, uint32_t count, const Mat3 *axes, Vec3 position,
                bool one_sided)
{
    const WideMat3 turn = {wide3_splat(axes->x), wide3_splat(axes->y), wide3_splat(axes->z)};
    for (uint32_t first = 0; first < count; first += 4, facets->count += 4) {
        const uint32_t last = count - 1;
        const uint32_t indices[4] = {first, min_u32(first + 1, last), min_u32(first + 2, last),
                                     min_u32(first + 3, last)};
        const Records records = records_at(triangles, sizeof *triangles, indices);
        const Wide3 corners[3] = {wide3_of(wide_load(&records, offsetof(PackedTriangle, a))),
                                  wide3_of(wide_load(&records, offsetof(PackedTriangle, b))),
                                  wide3_of(wide_load(&records, offsetof(PackedTriangle, c)))};
        FacetQuad *quad = &facets->quads[facets->count / 4];
        UNROLLED for (int i = 0; i < 3; i++)
        {
            store_quads_at(quad->corners[i], wide3_add(wide3_splat(position), wide_mat_apply(&turn, corners[i])));
        }
        const Wide3 area = wide3_cross(wide3_sub(corners[1], corners[0]), wide3_sub(corners[2], corners[0]));
        store_quads_at(quad->normal,
                       wide_mat_apply(&turn, wide3_scale(area, wide_inverse_or_zero(wide3_length(area)))));
        quad->one_sided = wide_splat_int(one_sided ? -1 : 0);
        quad->lanes = (1U << min_u32(count - first, 4)) - 1;
    }
}

float facets_spread(const Facets *facets)
{
    if (!facets->count)
        return 0;
    const Wide3 first = quads_at(facets->quads->normal);
    Wide widest = wide_splat(0);
    for (uint32_t i = 0; 4 * i < facets->count; i++) {
        const Wide3 apart = wide3_sub(quads_at(facets->quads[i].normal), wide3_splat(wide3_lane(&first, 0)));
        widest = wide_max(widest, wide3_dot(apart, apart));
    }
    return sqrtf(largest_everywhere(widest)[0]);
}

static void offer(Dropping *dropping, float height, float point_height, Vec3 normal, float handicap)
{
    if (height - handicap <= dropping->to_beat || point_height > dropping->highest || normal.y < LEAST_COSINE)
        return;
    dropping->best = (Drop){dropping->facet, height, normal};
    dropping->to_beat = height - handicap;
}

// Four triangles in the wheel's axes.
typedef struct Placed {
    Wide3 corners[3];
    Wide ceiling;     // m: no point of each holds the wheel higher
    uint32_t unknown; // lanes on which it may rest on an edge
} Placed;

ALWAYS_INLINE Wide3 seen_in(const Mat3 *axes, Wide3 v)
{
    return (Wide3){wide3_dot(wide3_splat(axes->x), v), wide3_dot(wide3_splat(axes->y), v),
                   wide3_dot(wide3_splat(axes->z), v)};
}

ALWAYS_INLINE Wide least_of(Wide a, Wide b, Wide c)
{
    return wide_min(wide_min(a, b), c);
}

ALWAYS_INLINE Wide most_of(Wide a, Wide b, Wide c)
{
    return wide_max(wide_max(a, b), c);
}

// Seen from above, on which side of the line from `a` to `b` a point lies.
ALWAYS_INLINE Wide side_of(Wide3 a, Wide3 b, Wide3 point)
{
    return (b.x - a.x) * (point.z - a.z) - (b.z - a.z) * (point.x - a.x);
}

// From the wheel's centre to where it touches a plane with this normal.
ALWAYS_INLINE Wide3 lowest_point(WheelProfile wheel, Wide3 normal)
{
    if (wheel.half_width == 0)
        return wide3_scale(normal, wide_splat(-wheel.radius));
    const Wide scale = -wheel.radius / wide_sqrt(normal.y * normal.y + normal.z * normal.z + 1e-12f);
    const Wide rim = wide_splat(wheel.half_width);
    return (Wide3){wide_select(wide_positive(normal.x), -rim, rim), normal.y * scale, normal.z * scale};
}

static void drop_on_faces(Dropping *dropping, const FacetQuad *quad, uint32_t first, Placed *placed)
{
    const WheelProfile wheel = dropping->wheel;
    Wide3 *c = placed->corners;
    UNROLLED for (int i = 0; i < 3; i++)
    {
        c[i] = seen_in(dropping->axes, wide3_sub(quads_at(quad->corners[i]), wide3_splat(dropping->mount)));
    }
    const Wide3 front = seen_in(dropping->axes, quads_at(quad->normal));
    const Mask faces_down = front.y < 0;
    const float width = wheel.half_width > 0 ? wheel.half_width : wheel.radius;
    placed->unknown =
        quad->lanes &
        mask_lanes((least_of(c[0].x, c[1].x, c[2].x) <= width) & (most_of(c[0].x, c[1].x, c[2].x) >= -width) &
                   (least_of(c[0].z, c[1].z, c[2].z) <= wheel.radius) &
                   (most_of(c[0].z, c[1].z, c[2].z) >= -wheel.radius) & ~(faces_down & quad->one_sided));
    if (!placed->unknown)
        return;
    const Wide3 normal = wide3_scale(front, wide_select(faces_down, wide_splat(-1), wide_splat(1)));
    const Wide3 lowest = lowest_point(wheel, normal);
    const Mask sloping = normal.y > 1e-3f;
    const Wide height = wide3_dot(normal, wide3_sub(c[0], lowest)) / wide_max(normal.y, wide_splat(1e-3f));
    const Wide sides[3] = {side_of(c[0], c[1], lowest), side_of(c[1], c[2], lowest), side_of(c[2], c[0], lowest)};
    const Mask covers = (least_of(sides[0], sides[1], sides[2]) >= 0) | (most_of(sides[0], sides[1], sides[2]) <= 0);
    const uint32_t on_face = placed->unknown & mask_lanes(sloping & covers);
    placed->ceiling = wide_select(sloping, height, wide_splat(HUGE_FLOAT));
    placed->unknown &= ~on_face;
    for (uint32_t left = on_face; left; left &= left - 1) {
        const uint32_t lane = lowest_bit(left);
        dropping->facet = first + lane;
        offer(dropping, height[lane], height[lane] + lowest.y[lane], wide3_lane(&normal, (int)lane), 0);
    }
}

// The part of the edge between the rims, seen along the axle, is a segment under a circle.
static void drop_cylinder_on_edge(Dropping *dropping, Vec3 from, Vec3 edge)
{
    const float radius = dropping->wheel.radius, half_width = dropping->wheel.half_width;
    float enter = 0, leave = 1;
    if (min_float(from.x, from.x + edge.x) > half_width || max_float(from.x, from.x + edge.x) < -half_width)
        return;
    if (fabsf(edge.x) > 1e-12f) {
        const float one = (-half_width - from.x) / edge.x, other = (half_width - from.x) / edge.x;
        enter = max_float(min_float(one, other), 0);
        leave = min_float(max_float(one, other), 1);
    }
    float free =
        edge.y > 0 ? 2.0f : -1.0f; // the share of the edge at which an endless one would touch an endless wheel
    if (fabsf(edge.z) > 1e-12f)
        free = (radius * edge.y / sqrtf(square(edge.y) + square(edge.z))) / fabsf(edge.z) - from.z / edge.z;
    const float share = clamp_float(free, enter, leave);
    const Vec3 point = vec_add_scaled(from, edge, share);
    if (fabsf(point.z) >= radius)
        return;
    Vec3 normal = {0, sqrtf(square(radius) - square(point.z)), -point.z};
    const float height = point.y + normal.y;
    if (height <= dropping->to_beat)
        return;
    if (share != free && share > 0 && share < 1) // it is on a rim
        normal.x = -vec_dot(normal, edge) / edge.x;
    offer(dropping, height, point.y, vec_normalize_or(normal, normal), EDGE_HANDICAP * radius);
}

// The upright plane through the edge cuts a circle out of the sphere.
static void drop_sphere_on_edge(Dropping *dropping, Vec3 from, Vec3 edge)
{
    const float radius = dropping->wheel.radius, run = square(edge.x) + square(edge.z);
    float share = edge.y > 0 ? 1.0f : 0;
    if (run > 1e-20f) {
        const float circle = square(radius) - square(from.x * edge.z - from.z * edge.x) / run;
        if (circle <= 0)
            return;
        const float ahead = edge.y * sqrtf(circle * run / (run + square(edge.y)));
        share = clamp_float((ahead - from.x * edge.x - from.z * edge.z) / run, 0, 1);
    }
    const Vec3 point = vec_add_scaled(from, edge, share);
    const float rise = sqrtf(max_float(square(radius) - square(point.x) - square(point.z), 0));
    offer(dropping, point.y + rise, point.y, vec_scale((Vec3){-point.x, rise, -point.z}, 1 / radius),
          EDGE_HANDICAP * radius);
}

// Lanes in which the edge is wholly to one side of the wheel, as seen from above.
ALWAYS_INLINE uint32_t edges_beside(WheelProfile wheel, Wide3 from, Wide3 to)
{
    const float width = wheel.half_width > 0 ? wheel.half_width : wheel.radius;
    const Wide across = wide_abs(to.x - from.x) * wheel.radius + wide_abs(to.z - from.z) * width;
    return mask_lanes((wide_min(from.x, to.x) > width) | (wide_max(from.x, to.x) < -width) |
                      (wide_min(from.z, to.z) > wheel.radius) | (wide_max(from.z, to.z) < -wheel.radius) |
                      (wide_abs(from.x * to.z - from.z * to.x) > 1.01f * across));
}

static void drop_on_edges(Dropping *dropping, const Placed *placed, uint32_t first)
{
    const WheelProfile wheel = dropping->wheel;
    for (int i = 0; i < 3 && placed->unknown; i++) {
        const Wide3 *from = &placed->corners[i], *to = &placed->corners[(i + 1) % 3];
        const uint32_t higher = mask_lanes(placed->ceiling - EDGE_HANDICAP * wheel.radius > dropping->to_beat);
        for (uint32_t left = placed->unknown & higher & ~edges_beside(wheel, *from, *to); left; left &= left - 1) {
            const int lane = (int)lowest_bit(left);
            const Vec3 start = wide3_lane(from, lane), edge = vec_sub(wide3_lane(to, lane), start);
            dropping->facet = first + (uint32_t)lane;
            (wheel.half_width > 0 ? drop_cylinder_on_edge : drop_sphere_on_edge)(dropping, start, edge);
        }
    }
}

// Faces go first, since they rule out most edges.
Drop drop_wheel(WheelProfile wheel, const Mat3 *axes, Vec3 mount, float lowest, float highest, const Facets *facets)
{
    Dropping dropping = {wheel, axes, mount, highest, .to_beat = lowest, .best.facet = NONE};
    Placed placed[MAX_FACETS / 4];
    for (uint32_t first = 0; first < facets->count; first += 4)
        drop_on_faces(&dropping, &facets->quads[first / 4], first, &placed[first / 4]);
    for (uint32_t first = 0; first < facets->count; first += 4)
        drop_on_edges(&dropping, &placed[first / 4], first);
    dropping.best.normal = mat_apply(*axes, dropping.best.normal);
    return dropping.best;
}
