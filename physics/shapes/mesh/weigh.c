// Whether a mesh is closed, and what it weighs.
#include "physics/shapes/block.h"
#include "physics/shapes/mass.h"
#include "physics/shapes/mesh/weld.h"
#include "physics/tuning.h"

// Over a closed surface the normals sum to nothing, and the flux of each coordinate along its own axis is the volume,
// and along the others zero. Unlike a count of shared edges, this is not put off by T-junctions and hairline cracks.
static bool encloses(const Welded *welded, Vec3 origin, double diagonal)
{
    const Vec3 *v = welded->vertices.items;
    Precise total = {0, 0, 0}, flux[3] = {{0, 0, 0}}; // times 2, and times 6
    for (uint32_t t = 0; t < welded->triangles.count; t++) {
        const uint32_t *c = welded->triangles.items[t].vertices;
        const Precise area = precise_area(v[c[0]], v[c[1]], v[c[2]]);
        const Precise sum = precise_add(precise_add(precise_between(origin, v[c[0]]), precise_between(origin, v[c[1]])),
                                        precise_between(origin, v[c[2]]));
        total = precise_add(total, area);
        flux[0] = precise_add(flux[0], precise_scale(area, sum.x));
        flux[1] = precise_add(flux[1], precise_scale(area, sum.y));
        flux[2] = precise_add(flux[2], precise_scale(area, sum.z));
    }
    const double volume = (flux[0].x + flux[1].y + flux[2].z) / 18;
    flux[0].x -= 6 * volume, flux[1].y -= 6 * volume, flux[2].z -= 6 * volume;
    double leak = precise_length(total) * diagonal / 4;
    for (int axis = 0; axis < 3; axis++)
        leak = max_double(leak, precise_length(flux[axis]) / 6);
    return fabs(volume) > 1e-9 * diagonal * diagonal * diagonal && leak < LEAK_SHARE * fabs(volume);
}

// Pieces that are wound against each other can sum to moments that no real body has.
static bool is_possible(const MassData *mass, Bounds bounds)
{
    const Vec3 i = mass->inertia;
    const float least = min_float(i.x, min_float(i.y, i.z)), most = max_float(i.x, max_float(i.y, i.z));
    return least > 0 && 2 * most <= 1.001f * (i.x + i.y + i.z) &&
           bounds_contain(bounds, (Bounds){mass->center, mass->center});
}

// As plates of that thickness, or with none as the solid.
static Moments sum_moments(const Welded *welded, Vec3 origin, double thickness)
{
    const Vec3 *v = welded->vertices.items;
    Moments moments = {.origin = origin};
    for (uint32_t t = 0; t < welded->triangles.count; t++) {
        const uint32_t *c = welded->triangles.items[t].vertices;
        if (thickness > 0)
            moments_add_plate(&moments, v[c[0]], v[c[1]], v[c[2]], thickness);
        else
            moments_add_cone(&moments, v[c[0]], v[c[1]], v[c[2]]);
    }
    return moments;
}

void weigh_mesh(const Welded *welded, Geometry *geometry)
{
    geometry->core = bounds_of_points(welded->vertices.items, welded->vertices.count);
    const Vec3 origin = bounds_center(geometry->core);
    const double diagonal = precise_length(precise_between(geometry->core.lower, geometry->core.upper));
    if (encloses(welded, origin, diagonal)) {
        const Moments solid = sum_moments(welded, origin, 0);
        geometry->unit_mass = moments_resolve(&solid);
        if (is_possible(&geometry->unit_mass, geometry->core))
            geometry->traits |= SHAPE_CLOSED | (solid.mass < 0 ? SHAPE_INSIDE_OUT : 0);
    }
    if (!(geometry->traits & SHAPE_CLOSED)) {
        const Moments shell = sum_moments(welded, origin, SHELL_SHARE * diagonal);
        geometry->unit_mass = moments_resolve(&shell);
    }
    geometry->outer_radius =
        farthest_distance(welded->vertices.items, welded->vertices.count, geometry->unit_mass.center);
}
