// The distance between convex cores (Gilbert, Johnson and Keerthi, 1988).
#include "physics/collision/contact/simplex.h"

#define MAX_ROUNDS 48

// The point of a simplex that is nearest to the origin. Corners that it does not need have weight 0.
typedef struct Nearest {
    Precise at;
    double distance_squared;
    double weights[4];
} Nearest;

static Nearest nearest_on_segment(const Difference *c, int i, int j)
{
    const Precise back = precise_sub(c[i].at, c[j].at);
    const double reach = precise_dot(c[i].at, back), length_squared = precise_dot(back, back);
    const double share = reach <= 0 ? 0 : reach >= length_squared ? 1 : reach / length_squared;
    Nearest nearest = {.at = precise_sub(c[i].at, precise_scale(back, share))};
    nearest.distance_squared = precise_dot(nearest.at, nearest.at);
    nearest.weights[i] = 1 - share;
    nearest.weights[j] = share;
    return nearest;
}

static Nearest nearer(Nearest a, Nearest b)
{
    return b.distance_squared < a.distance_squared ? b : a;
}

// Corner k is the newest. It brought the simplex nearer, so the edge across from it need not be tried.
static Nearest nearest_on_triangle(const Difference *c, int i, int j, int k)
{
    const Precise ki = precise_sub(c[i].at, c[k].at), kj = precise_sub(c[j].at, c[k].at);
    const Precise normal = precise_cross(ki, kj), around = precise_cross(normal, c[k].at);
    const double area = precise_dot(normal, normal);
    const double of_i = -precise_dot(around, kj), of_j = precise_dot(around, ki);
    if (!(of_i > 0 && of_j > 0 && of_i + of_j < area))
        return nearer(nearest_on_segment(c, k, i), nearest_on_segment(c, k, j));

    const double inverse = 1 / area;
    Nearest nearest = {.at = precise_scale(normal, precise_dot(normal, c[k].at) * inverse)};
    nearest.distance_squared = precise_dot(nearest.at, nearest.at);
    nearest.weights[i] = of_i * inverse;
    nearest.weights[j] = of_j * inverse;
    nearest.weights[k] = (area - (of_i + of_j)) * inverse;
    return nearest;
}

static Nearest nearest_on_tetrahedron(const Difference *c)
{
    Nearest best = {.distance_squared = 0, .weights = {0.25, 0.25, 0.25, 0.25}};
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, across = (i + 2) % 3;
        const Precise normal = precise_cross(precise_sub(c[i].at, c[3].at), precise_sub(c[j].at, c[3].at));
        if (precise_dot(normal, c[3].at) * precise_dot(normal, precise_sub(c[across].at, c[3].at)) < 0)
            continue;
        const Nearest on_face = nearest_on_triangle(c, i, j, 3);
        best = inside ? on_face : nearer(best, on_face);
        inside = false;
    }
    return best;
}

// Drops the corners that are not needed, and returns B's share of the nearest point.
static Vec3 shrink(Simplex *simplex, const Nearest *nearest)
{
    Precise on_b = {0, 0, 0};
    int kept = 0;
    for (int i = 0; i < simplex->count; i++) {
        if (nearest->weights[i] > 0) {
            on_b = precise_sub(on_b, precise_scale(precise(simplex->corners[i].on_b), -nearest->weights[i]));
            simplex->corners[kept++] = simplex->corners[i];
        }
    }
    simplex->count = kept;
    return position_round(on_b);
}

// Leaves out the rounding. On false, the simplex holds or touches the origin.
static bool core_distance(const Convex *a, const Convex *b, Vec3 guess, float limit, Simplex *simplex, Separation *best)
{
    const double tolerance = search_tolerance(a, b);
    const Difference first = farthest_difference(a, b, guess);
    Nearest nearest = {.at = first.at, .distance_squared = precise_dot(first.at, first.at)};
    *simplex = (Simplex){{first}, 1};
    *best = (Separation){guess, -(float)precise_dot(precise(guess), first.at), first.on_b};
    for (int round = 0; round < MAX_ROUNDS && best->gap <= limit; round++) {
        const double distance = sqrt(nearest.distance_squared);
        if (distance <= tolerance)
            return false;
        const Precise direction = precise_scale(nearest.at, -1 / distance);
        const Difference next = farthest_difference(a, b, position_round(direction));
        const double gap = -precise_dot(direction, next.at);
        const bool converged = distance - gap <= tolerance;
        if (gap > best->gap || converged) {
            best->normal = position_round(direction);
            best->gap = (float)gap;
        }
        if (converged)
            break;

        simplex->corners[simplex->count++] = next;
        const Nearest closer = simplex->count == 2   ? nearest_on_segment(simplex->corners, 1, 0)
                               : simplex->count == 3 ? nearest_on_triangle(simplex->corners, 0, 1, 2)
                                                     : nearest_on_tetrahedron(simplex->corners);
        if (!(closer.distance_squared < nearest.distance_squared)) {
            simplex->count--;
            break;
        }
        nearest = closer;
        best->point = shrink(simplex, &nearest);
    }
    return best->gap > 0;
}

static Vec3 first_direction(const Convex *a, const Convex *b, Vec3 guess)
{
    return vec_normalize_or(vec_is_zero(guess) ? vec_sub(convex_center(b), convex_center(a)) : guess, (Vec3){0, 1, 0});
}

static Separation add_rounding(const Convex *a, const Convex *b, Separation cores)
{
    return (Separation){cores.normal, cores.gap - (a->rounding + b->rounding),
                        vec_add_scaled(cores.point, cores.normal, -b->rounding)};
}

bool gjk_distance(const Convex *a, const Convex *b, Vec3 guess, float limit, Separation *result)
{
    Simplex simplex;
    Separation cores;
    const float core_limit = max_float(limit + (a->rounding + b->rounding), 0);
    if (!core_distance(a, b, first_direction(a, b, guess), core_limit, &simplex, &cores))
        return false;
    *result = add_rounding(a, b, cores);
    return true;
}

Separation convex_separation(const Convex *a, const Convex *b, Vec3 guess, float limit)
{
    Simplex simplex;
    Separation cores;
    const Vec3 direction = first_direction(a, b, guess);
    if (!core_distance(a, b, direction, max_float(limit + (a->rounding + b->rounding), 0), &simplex, &cores))
        cores = epa_depth(a, b, simplex, direction);
    return add_rounding(a, b, cores);
}
