// The depth of overlapping convex cores, by the expanding polytope (van den Bergen, 2001).
#include "physics/collision/contact/simplex.h"

#define MAX_CORNERS 80
#define MAX_FACETS (2 * MAX_CORNERS)
#define NEAR_SURFACE 1000 // tolerances, or about 1% of the smaller piece
#define RIDGE_PROBE 0.05f // rad: more than a full polytope can leave a normal off a ridge

typedef struct Facet {
    Precise normal;  // unit, outward
    double distance; // of its plane from the origin
    uint8_t corners[3];
} Facet;

typedef struct Polytope {
    Difference corners[MAX_CORNERS];
    Facet facets[MAX_FACETS];
    int corner_count, facet_count;
} Polytope;

// The edges of the hole that removed facets leave.
typedef struct Rim {
    uint8_t edges[3 * MAX_FACETS][2];
    int count;
} Rim;

// The part of `offset` that leaves the point, line or plane of the simplex.
static Precise away_from(const Simplex *simplex, Precise offset)
{
    if (simplex->count == 1)
        return offset;
    const Precise edge = precise_sub(simplex->corners[1].at, simplex->corners[0].at);
    if (simplex->count == 2)
        return precise_sub(offset, precise_scale(edge, precise_dot(offset, edge) / precise_dot(edge, edge)));
    const Precise normal = precise_cross(edge, precise_sub(simplex->corners[2].at, simplex->corners[0].at));
    return precise_scale(normal, precise_dot(offset, normal) / precise_dot(normal, normal));
}

// Adds a corner. If the differences have no further dimension, returns false and a direction in which they are flat.
static bool grow_simplex(const Convex *a, const Convex *b, Simplex *simplex, Vec3 guess, Vec3 *flat)
{
    const Vec3 tries[4] = {guess, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double tolerance = search_tolerance(a, b);
    for (int i = 7; i >= 0; i--) {
        const Precise away = away_from(simplex, precise(i & 1 ? vec_negate(tries[i / 2]) : tries[i / 2]));
        const double length = precise_length(away);
        if (!(length > 0.01))
            continue;
        const Precise direction = precise_scale(away, 1 / length);
        *flat = position_round(direction);
        const Difference next = farthest_difference(a, b, *flat);
        if (precise_dot(direction, precise_sub(next.at, simplex->corners[0].at)) > tolerance) {
            simplex->corners[simplex->count++] = next;
            return true;
        }
    }
    return false;
}

static bool add_facet(Polytope *polytope, int i, int j, int k)
{
    const Precise base = polytope->corners[i].at;
    const Precise cross =
        precise_cross(precise_sub(polytope->corners[j].at, base), precise_sub(polytope->corners[k].at, base));
    const double length = precise_length(cross);
    if (!(length > 0) || polytope->facet_count == MAX_FACETS)
        return false;
    const Precise normal = precise_scale(cross, 1 / length);
    polytope->facets[polytope->facet_count++] =
        (Facet){normal, precise_dot(normal, base), {(uint8_t)i, (uint8_t)j, (uint8_t)k}};
    return true;
}

static bool start_polytope(Polytope *polytope, const Simplex *simplex)
{
    const Difference *c = simplex->corners;
    const Precise base = precise_cross(precise_sub(c[1].at, c[0].at), precise_sub(c[2].at, c[0].at));
    const bool mirrored = precise_dot(base, precise_sub(c[3].at, c[0].at)) > 0;
    for (int i = 0; i < 4; i++)
        polytope->corners[i] = c[mirrored && i < 2 ? 1 - i : i];
    polytope->corner_count = 4;
    polytope->facet_count = 0;
    return add_facet(polytope, 0, 1, 2) && add_facet(polytope, 0, 3, 1) && add_facet(polytope, 1, 3, 2) &&
           add_facet(polytope, 2, 3, 0);
}

// An edge that two removed facets share lies within the hole.
static void toggle_edge(Rim *rim, uint8_t tail, uint8_t head)
{
    for (int i = 0; i < rim->count; i++) {
        if (rim->edges[i][0] == head && rim->edges[i][1] == tail) {
            rim->count--;
            rim->edges[i][0] = rim->edges[rim->count][0];
            rim->edges[i][1] = rim->edges[rim->count][1];
            return;
        }
    }
    rim->edges[rim->count][0] = tail;
    rim->edges[rim->count++][1] = head;
}

static bool expand(Polytope *polytope, Difference corner, double tolerance)
{
    if (polytope->corner_count == MAX_CORNERS)
        return false;
    Rim rim;
    rim.count = 0;
    for (int i = polytope->facet_count - 1; i >= 0; i--) {
        Facet *facet = &polytope->facets[i];
        if (precise_dot(facet->normal, corner.at) - facet->distance > 1e-4 * tolerance) {
            for (int k = 0; k < 3; k++)
                toggle_edge(&rim, facet->corners[k], facet->corners[(k + 1) % 3]);
            *facet = polytope->facets[--polytope->facet_count];
        }
    }
    const int apex = polytope->corner_count++;
    polytope->corners[apex] = corner;
    for (int i = 0; i < rim.count; i++)
        if (!add_facet(polytope, rim.edges[i][0], rim.edges[i][1], apex))
            return false;
    return rim.count > 0;
}

static const Facet *nearest_facet(const Polytope *polytope)
{
    const Facet *nearest = polytope->facets;
    for (int i = 1; i < polytope->facet_count; i++)
        if (polytope->facets[i].distance < nearest->distance)
            nearest = &polytope->facets[i];
    return nearest;
}

// The point of B that belongs to `target`, a point in the facet's plane. Returns the least of its
// three weights, which is negative if it misses the facet itself.
static double pierce(const Polytope *polytope, const Facet *facet, Precise target, Vec3 *on_b)
{
    double weights[3];
    for (int k = 0; k < 3; k++) {
        const Precise one = precise_sub(polytope->corners[facet->corners[(k + 1) % 3]].at, target);
        const Precise other = precise_sub(polytope->corners[facet->corners[(k + 2) % 3]].at, target);
        weights[k] = precise_dot(facet->normal, precise_cross(one, other));
    }
    const double sum = weights[0] + weights[1] + weights[2];
    if (!(sum > 0))
        return -HUGE_FLOAT;
    Precise point = {0, 0, 0};
    double least = 1;
    for (int k = 0; k < 3; k++) {
        const double weight = weights[k] / sum;
        point = precise_sub(point, precise_scale(precise(polytope->corners[facet->corners[k]].on_b), -weight));
        least = weight < least ? weight : least;
    }
    *on_b = position_round(point);
    return least;
}

// A flat side is cut into several facets, and the origin's foot may lie in any of them.
static Vec3 witness(const Polytope *polytope, const Facet *nearest, double tolerance)
{
    const Precise foot = precise_scale(nearest->normal, nearest->distance);
    Vec3 best = polytope->corners[nearest->corners[0]].on_b;
    double best_weight = pierce(polytope, nearest, foot, &best);
    for (int i = 0; i < polytope->facet_count && best_weight < 0; i++) {
        const Facet *facet = &polytope->facets[i];
        if (facet->distance - precise_dot(facet->normal, foot) > 16 * tolerance)
            continue;
        Vec3 point = best;
        const double weight = pierce(polytope, facet, foot, &point);
        if (weight > best_weight) {
            best_weight = weight;
            best = point;
        }
    }
    return best;
}

// Stands in for the witness until a facet is near the surface: any other would give a point from deep inside. It is the
// smaller piece's leading point, moved onto B if that is A.
static Vec3 leading_point(const Convex *a, const Convex *b, Difference farthest, Vec3 normal)
{
    if (convex_size(b) <= convex_size(a))
        return farthest.on_b;
    const Vec3 overlap = position_round(farthest.at);
    return vec_add(farthest.on_b, vec_add_scaled(overlap, normal, -vec_dot(overlap, normal)));
}

// Deep inside a curved piece the polytope is full before it fits, and leaves the normal aslant to a straight flank. The
// flank's far end then counts as depth. Its two ends lead on either side of the true normal, which is square to them.
static Separation square_to_ridge(const Convex *a, const Convex *b, Separation found)
{
    const Vec3 normal = found.normal, end = position_round(farthest_difference(a, b, normal).at);
    const Vec3 uphill = vec_normalize_or(vec_add_scaled(end, normal, -vec_dot(end, normal)), vec_splat(0));
    const Difference across = farthest_difference(a, b, vec_add_scaled(normal, uphill, -RIDGE_PROBE));
    const Vec3 ridge = vec_normalize_or(vec_sub(position_round(across.at), end), vec_splat(0));
    const Vec3 squared = vec_normalize_or(vec_add_scaled(normal, ridge, -vec_dot(normal, ridge)), normal);
    const Difference farthest = farthest_difference(a, b, squared);
    const float gap = -(float)precise_dot(precise(squared), farthest.at);
    return gap > found.gap ? (Separation){squared, gap, leading_point(a, b, farthest, squared)} : found;
}

Separation epa_depth(const Convex *a, const Convex *b, Simplex simplex, Vec3 guess)
{
    Vec3 flat = guess;
    while (simplex.count < 4 && grow_simplex(a, b, &simplex, guess, &flat))
        continue;
    Polytope polytope;
    if (simplex.count < 4 || !start_polytope(&polytope, &simplex)) {
        const Difference farthest = farthest_difference(a, b, flat);
        const Vec3 center = convex_size(a) < convex_size(b) ? convex_center(a) : convex_center(b);
        return (Separation){flat, -(float)precise_dot(precise(flat), farthest.at), center};
    }

    const double tolerance = 4 * search_tolerance(a, b);
    Separation best = {guess, -HUGE_FLOAT, simplex.corners[0].on_b};
    for (bool has_witness = false;;) {
        const Facet *facet = nearest_facet(&polytope);
        const Difference next = farthest_difference(a, b, position_round(facet->normal));
        const double depth = precise_dot(facet->normal, next.at);
        const Vec3 normal = position_round(facet->normal);
        const bool converged = depth - facet->distance <= tolerance;
        const bool is_near = depth - facet->distance <= NEAR_SURFACE * tolerance;
        if (-depth > best.gap || converged) {
            has_witness = is_near;
            best = (Separation){normal, -(float)depth,
                                is_near ? witness(&polytope, facet, tolerance) : leading_point(a, b, next, normal)};
        }
        if (converged || !expand(&polytope, next, tolerance))
            return has_witness ? best : square_to_ridge(a, b, best);
    }
}
