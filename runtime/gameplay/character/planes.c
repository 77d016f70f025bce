// One plane at a time (Seidel, 1991): if the best point so far is behind the next plane, the new best lies on it.
#include "runtime/gameplay/character/planes.h"

#define BEHIND 1e-6   // a point must be this far behind a plane to count
#define PARALLEL 1e-4 // the sine of the angle below which two directions are one
#define SAME_PLANE 0.9999f

bool planes_add(Planes *planes, Plane plane, const Touch *touch)
{
    if (planes->count == MAX_PLANES)
        return false;
    planes->planes[planes->count] = plane;
    planes->touches[planes->count++] = *touch;
    return true;
}

static double shortfall(Plane plane, Precise x)
{
    return plane.offset - precise_dot(precise(plane.normal), x);
}

// Moves `x` along a unit direction onto the plane. A plane that is parallel to the direction can only be missed.
static bool move_onto(Plane plane, Precise direction, Precise *x)
{
    const double rate = precise_dot(precise(plane.normal), direction), missing = shortfall(plane, *x);
    if (fabs(rate) < PARALLEL)
        return missing < PARALLEL * (0.1 + precise_length(*x));
    *x = precise_add(*x, precise_scale(direction, missing / rate));
    return true;
}

// From the best point of a line, to the best that is also in front of the planes.
static bool fit_on_line(const Plane *planes, uint32_t count, Precise direction, Precise *x)
{
    double sense = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (shortfall(planes[i], *x) <= BEHIND)
            continue;
        const double rate = precise_dot(precise(planes[i].normal), direction);
        if (fabs(rate) >= PARALLEL) {
            if (rate * sense < 0)
                return false;
            sense = rate;
        }
        if (!move_onto(planes[i], direction, x))
            return false;
    }
    // A later plane may have pushed it behind an earlier one.
    for (uint32_t i = 0; i < count; i++)
        if (precise_dot(precise(planes[i].normal), direction) * sense < 0 && shortfall(planes[i], *x) > 10 * BEHIND &&
            fabs(precise_dot(precise(planes[i].normal), direction)) >= PARALLEL)
            return false;
    return true;
}

// The best point that is on planes[last] and in front of those before it.
static bool fit_on_plane(const Plane *planes, uint32_t last, Precise wish, Precise *x)
{
    const Precise normal = precise(planes[last].normal);
    const Precise foot = precise_add(wish, precise_scale(normal, shortfall(planes[last], wish)));
    *x = foot;
    for (uint32_t i = 0; i < last; i++) {
        if (shortfall(planes[i], *x) <= BEHIND)
            continue;
        const Precise crease = precise_cross(normal, precise(planes[i].normal));
        if (precise_length(crease) < PARALLEL) {
            if (!move_onto(planes[i], (Precise){0, 0, 0}, x))
                return false;
            continue;
        }
        const Precise along = precise_normalize(crease);
        *x = foot;
        if (!move_onto(planes[i], precise_cross(along, normal), x) || !fit_on_line(planes, i, along, x))
            return false;
    }
    return true;
}

bool planes_nearest(const Plane *planes, uint32_t count, Vec3 wish, Vec3 *nearest)
{
    Precise x = precise(wish);
    for (uint32_t i = 0; i < count; i++)
        if (shortfall(planes[i], x) > BEHIND && !fit_on_plane(planes, i, precise(wish), &x))
            return false;
    *nearest = position_round(x);
    return true;
}

void planes_keep_tight(Planes *planes, Vec3 x, float tolerance)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < planes->count; i++) {
        if (vec_dot(planes->planes[i].normal, x) - planes->planes[i].offset > tolerance)
            continue;
        planes->planes[kept] = planes->planes[i];
        planes->touches[kept++] = planes->touches[i];
    }
    planes->count = kept;
}

bool is_new_overlap(const Walker *walker, const Planes *planes, const Touch *touch)
{
    if (touch->gap >= -walker->noise)
        return false;
    if (touch->gap < -walker->slack - walker->noise)
        return true;
    for (uint32_t i = 0; i < planes->count; i++)
        if (vec_dot(planes->touches[i].normal, touch->normal) > SAME_PLANE)
            return false;
    return true;
}
