#include "physics/fracture/polygon.h"

Precise precise_perpendicular(Precise unit)
{
    return precise_normalize(fabs(unit.x) > 0.5 ? (Precise){-unit.y, unit.x, 0} : (Precise){0, -unit.z, unit.y});
}

static Precise crossing(HalfSpace plane, Precise inside, Precise outside)
{
    const double below = height_above(plane, inside), above = height_above(plane, outside);
    return precise_add(inside, precise_scale(precise_sub(outside, inside), below / (below - above)));
}

// Keeps only the run of corners around the deepest, so the count stays bounded where rounding dents the polygon.
uint32_t polygon_clip(const Precise *corners, uint32_t count, HalfSpace plane, Precise *clipped)
{
    uint32_t first = NONE, inside = 0;
    double deepest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double height = height_above(plane, corners[i]);
        clipped[i] = corners[i];
        inside += height <= 0;
        if (height < deepest) {
            deepest = height;
            first = i;
        }
    }
    if (inside == count)
        return count;
    if (first == NONE)
        return 0;
    while (height_above(plane, corners[(first + count - 1) % count]) <= 0)
        first = (first + count - 1) % count;
    uint32_t kept = 0, at = first;
    clipped[kept++] = crossing(plane, corners[first], corners[(first + count - 1) % count]);
    for (; height_above(plane, corners[at]) <= 0; at = (at + 1) % count)
        clipped[kept++] = corners[at];
    clipped[kept] = crossing(plane, clipped[kept - 1], corners[at]);
    return kept + 1;
}

static void add_outer_product(Precise rows[3], Precise v, double weight)
{
    rows[0] = precise_add(rows[0], precise_scale(v, weight * v.x));
    rows[1] = precise_add(rows[1], precise_scale(v, weight * v.y));
    rows[2] = precise_add(rows[2], precise_scale(v, weight * v.z));
}

void area_moments_add(AreaMoments *moments, const Precise *corners, uint32_t count, Precise normal)
{
    for (uint32_t i = 2; i < count; i++) {
        if (moments->area == 0)
            moments->origin = corners[0];
        const Precise a = precise_sub(corners[0], moments->origin), b = precise_sub(corners[i - 1], moments->origin),
                      c = precise_sub(corners[i], moments->origin), sum = precise_add(precise_add(a, b), c);
        const double area = 0.5 * fabs(precise_dot(normal, precise_cross(precise_sub(b, a), precise_sub(c, a))));
        moments->area += area;
        moments->normal = precise_add(moments->normal, precise_scale(normal, area));
        moments->first = precise_add(moments->first, precise_scale(sum, area / 3));
        add_outer_product(moments->second, a, area / 12);
        add_outer_product(moments->second, b, area / 12);
        add_outer_product(moments->second, c, area / 12);
        add_outer_product(moments->second, sum, area / 12);
    }
}

// The mean of dot(u, p) * dot(v, p) over the area, with p measured from the centroid.
static double covariance(const AreaMoments *moments, Precise u, Precise v)
{
    const Precise *rows = moments->second;
    const Precise turned = {precise_dot(rows[0], v), precise_dot(rows[1], v), precise_dot(rows[2], v)};
    const double area = moments->area;
    return (precise_dot(u, turned) - precise_dot(u, moments->first) * precise_dot(v, moments->first) / area) / area;
}

Section section_of(const AreaMoments *moments)
{
    const Precise normal = precise_normalize(moments->normal);
    if (moments->area <= 0 || precise_length(normal) == 0)
        return (Section){0};
    const Precise u = precise_perpendicular(normal), v = precise_cross(normal, u);
    const double uu = covariance(moments, u, u), vv = covariance(moments, v, v), uv = covariance(moments, u, v);

    // The principal axis, from whichever form of the eigenvector does not cancel. A square or a disc has none.
    const double mean = 0.5 * (uu + vv), half = 0.5 * (uu - vv), spread = sqrt(half * half + uv * uv);
    const Precise along = spread <= 1e-5 * mean ? u
                          : half > 0            ? precise_add(precise_scale(u, spread + half), precise_scale(v, uv))
                                                : precise_add(precise_scale(u, uv), precise_scale(v, spread - half));
    return (Section){.center =
                         position_round(precise_add(moments->origin, precise_scale(moments->first, 1 / moments->area))),
                     .normal = position_round(normal),
                     .along = position_round(precise_normalize(along)),
                     .area = (float)moments->area,
                     .length = (float)sqrt(12 * max_double(mean + spread, 0)),
                     .width = (float)sqrt(12 * max_double(mean - spread, 0))};
}
