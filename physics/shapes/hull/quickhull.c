// Quickhull (Barber, Dobkin and Huhdanpaa, 1996) on points snapped to an integer grid. Every side test is then exact,
// so the surface is closed and convex whatever the cloud. The farthest point goes in first, so stopping early
// simplifies.
#include "physics/shapes/hull/building.h"

#include "physics/shapes/block.h"

#define GRID_SIZE 1048576.0                    // 2^20 cells along the longest side: a triple product fits in 63 bits
#define MIN_THICKNESS 2e-5                     // m
#define MAX_INSERTIONS (8 * HULL_MAX_VERTICES) // a new vertex can swallow old ones, so the budget alone is no bound
#define SLOTS (HULL_MAX_FACES + HULL_MAX_VERTICES) // old facets stay until the fan that replaces them is joined up

typedef struct GridPoint {
    int32_t x, y, z;
    uint32_t next; // in the list of points outside one facet
} GridPoint;

typedef struct Exact {
    int64_t x, y, z;
} Exact;

typedef struct Side {
    Facet facet;
    Exact area;        // the normal, before it is made unit
    double per_volume; // turns a triple product into a height in cells
    uint32_t outside, farthest;
    int64_t farthest_volume;
    bool live, lit;
} Side;

typedef struct Builder {
    Side sides[SLOTS];
    uint32_t slot_count, live_count;
    GridPoint points[];
} Builder;

static Exact exact_between(GridPoint from, GridPoint to)
{
    return (Exact){to.x - from.x, to.y - from.y, to.z - from.z};
}

static Exact exact_cross(Exact a, Exact b)
{
    return (Exact){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static int64_t exact_dot(Exact a, Exact b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Precise inexact(Exact a)
{
    return (Precise){(double)a.x, (double)a.y, (double)a.z};
}

// Breaks ties. Of points that are equally far, the last in this order is a true corner.
static bool comes_after(GridPoint a, GridPoint b)
{
    return a.x != b.x ? a.x > b.x : a.y != b.y ? a.y > b.y : a.z > b.z;
}

static int64_t volume_above(const Builder *builder, const Side *side, uint32_t point)
{
    return exact_dot(side->area, exact_between(builder->points[side->facet.corners[0]], builder->points[point]));
}

static uint32_t add_side(Builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t slot = 0;
    while (slot < builder->slot_count && builder->sides[slot].live)
        slot++;
    builder->slot_count = max_u32(builder->slot_count, slot + 1);
    builder->live_count++;
    const GridPoint *p = builder->points;
    const Exact area = exact_cross(exact_between(p[a], p[b]), exact_between(p[a], p[c]));
    builder->sides[slot] = (Side){.facet = {{a, b, c}, {0}, precise_normalize(inexact(area))},
                                  .area = area,
                                  .per_volume = 1 / precise_length(inexact(area)),
                                  .outside = NONE,
                                  .live = true};
    return slot;
}

// Files a point under the side that it is highest above, or forgets it if it is inside them all.
static void file_point(Builder *builder, uint32_t point, const uint32_t *slots, uint32_t count)
{
    Side *best = NULL;
    double best_height = 0;
    for (uint32_t i = 0; i < count; i++) {
        Side *side = &builder->sides[slots[i]];
        const double height = (double)volume_above(builder, side, point) * side->per_volume;
        if (height > best_height) {
            best = side;
            best_height = height;
        }
    }
    if (!best)
        return;
    builder->points[point].next = best->outside;
    best->outside = point;
    const int64_t volume = volume_above(builder, best, point);
    if (volume > best->farthest_volume ||
        (volume == best->farthest_volume && comes_after(builder->points[point], builder->points[best->farthest]))) {
        best->farthest = point;
        best->farthest_volume = volume;
    }
}

// How far a point is from the span of the first `rank` corners, in some unit that grows with the distance.
static double remoteness(const GridPoint *points, const uint32_t corners[4], int rank, uint32_t point)
{
    if (rank == 0)
        return 0;
    const Exact offset = exact_between(points[corners[0]], points[point]);
    if (rank == 1)
        return (double)exact_dot(offset, offset);
    const Exact line = exact_between(points[corners[0]], points[corners[1]]);
    if (rank == 2)
        return precise_dot(inexact(exact_cross(line, offset)), inexact(exact_cross(line, offset)));
    return fabs((double)exact_dot(exact_cross(line, exact_between(points[corners[0]], points[corners[2]])), offset));
}

static double choose_corner(const GridPoint *points, uint32_t count, uint32_t corners[4], int rank)
{
    uint32_t chosen = 0;
    double best = -1;
    for (uint32_t i = 0; i < count; i++) {
        const double distance = remoteness(points, corners, rank, i);
        if (distance > best || (distance == best && comes_after(points[i], points[chosen]))) {
            best = distance;
            chosen = i;
        }
    }
    corners[rank] = chosen;
    return best;
}

// Starts with a large tetrahedron, and returns its height in cells: 0 if the points span no volume.
static double begin(Builder *builder, uint32_t count)
{
    const GridPoint *p = builder->points;
    uint32_t c[4];
    choose_corner(p, count, c, 0);
    choose_corner(p, count, c, 1);
    c[0] = c[1]; // an end of a long chord, which makes the first triangle large
    for (int rank = 1; rank < 4; rank++)
        if (choose_corner(p, count, c, rank) == 0)
            return 0;

    const Exact area = exact_cross(exact_between(p[c[0]], p[c[1]]), exact_between(p[c[0]], p[c[2]]));
    const int64_t volume = exact_dot(area, exact_between(p[c[0]], p[c[3]]));
    const uint32_t base[3] = {c[0], c[volume > 0 ? 2 : 1], c[volume > 0 ? 1 : 2]};
    add_side(builder, base[0], base[1], base[2]);
    for (uint32_t i = 0; i < 3; i++) {
        Facet *wall = &builder->sides[add_side(builder, base[(i + 1) % 3], base[i], c[3])].facet;
        wall->neighbours[1] = 1 + (i + 2) % 3;
        wall->neighbours[2] = 1 + (i + 1) % 3;
        builder->sides[0].facet.neighbours[i] = 1 + i;
    }
    for (uint32_t i = 0; i < count; i++)
        file_point(builder, i, (const uint32_t[]){0, 1, 2, 3}, 4);
    return fabs((double)volume) * builder->sides[0].per_volume;
}

// Covers the edge of a lit side with a new one that reaches up to the apex.
static uint32_t raise_side(Builder *builder, const Facet *lit, int edge, uint32_t apex)
{
    const uint32_t head = lit->corners[(edge + 1) % 3];
    const uint32_t slot = add_side(builder, lit->corners[edge], head, apex);
    builder->sides[slot].facet.neighbours[0] = lit->neighbours[edge];
    Facet *beyond = &builder->sides[lit->neighbours[edge]].facet;
    for (int i = 0; i < 3; i++)
        if (beyond->corners[i] == head)
            beyond->neighbours[i] = slot;
    return slot;
}

static void join_fan(Builder *builder, const uint32_t *fan, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < count; j++) {
            Facet *first = &builder->sides[fan[i]].facet, *second = &builder->sides[fan[j]].facet;
            if (first->corners[1] == second->corners[0]) {
                first->neighbours[1] = fan[j];
                second->neighbours[2] = fan[i];
            }
        }
}

// Replaces the sides that the apex lights with a fan from their outline.
static void insert(Builder *builder, uint32_t apex)
{
    Side *sides = builder->sides;
    const uint32_t old_count = builder->slot_count;
    for (uint32_t i = 0; i < old_count; i++)
        sides[i].lit = sides[i].live && volume_above(builder, &sides[i], apex) > 0;

    uint32_t fan[HULL_MAX_VERTICES], fan_count = 0;
    for (uint32_t i = 0; i < old_count; i++)
        for (int edge = 0; sides[i].lit && edge < 3; edge++)
            if (!sides[sides[i].facet.neighbours[edge]].lit)
                fan[fan_count++] = raise_side(builder, &sides[i].facet, edge, apex);
    join_fan(builder, fan, fan_count);

    for (uint32_t i = 0; i < old_count; i++) {
        if (!sides[i].lit)
            continue;
        sides[i].live = false;
        builder->live_count--;
        for (uint32_t point = sides[i].outside, next; point != NONE; point = next) {
            next = builder->points[point].next;
            file_point(builder, point, fan, fan_count);
        }
    }
}

// NONE if no point is more than `tolerance` cells outside.
static uint32_t farthest_point(const Builder *builder, double tolerance)
{
    uint32_t point = NONE;
    double best = tolerance;
    for (uint32_t i = 0; i < builder->slot_count; i++) {
        const Side *side = &builder->sides[i];
        const double height = (double)side->farthest_volume * side->per_volume;
        if (side->live && height > best) {
            best = height;
            point = side->farthest;
        }
    }
    return point;
}

static void copy_out(const Builder *builder, Triangulation *triangulation)
{
    uint32_t places[SLOTS];
    triangulation->count = 0;
    for (uint32_t i = 0; i < builder->slot_count; i++)
        if (builder->sides[i].live) {
            places[i] = triangulation->count;
            triangulation->facets[triangulation->count++] = builder->sides[i].facet;
        }
    for (uint32_t i = 0; i < triangulation->count; i++)
        for (int edge = 0; edge < 3; edge++)
            triangulation->facets[i].neighbours[edge] = places[triangulation->facets[i].neighbours[edge]];
}

static bool run_quickhull(Builder *builder, const Cloud *cloud, uint32_t max_vertices, Triangulation *triangulation)
{
    Bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < cloud->count; i++)
        box = bounds_union(box, (Bounds){cloud_point(cloud, i), cloud_point(cloud, i)});
    const Precise sides = precise_between(box.lower, box.upper);
    const double size = max_double(sides.x, max_double(sides.y, sides.z)), cell = size / GRID_SIZE;
    if (size < MIN_THICKNESS)
        return false;
    for (uint32_t i = 0; i < cloud->count; i++) {
        const Precise at = precise_scale(precise_between(box.lower, cloud_point(cloud, i)), 1 / cell);
        builder->points[i] =
            (GridPoint){(int32_t)floor(at.x + 0.5), (int32_t)floor(at.y + 0.5), (int32_t)floor(at.z + 0.5), NONE};
    }

    // The grid blurs a point, and so did rounding it to float.
    const double blur = cell + 6e-8 * precise_length(precise(vec_max(vec_abs(box.lower), vec_abs(box.upper))));
    const double thickness = begin(builder, cloud->count) * cell;
    if (thickness < max_double(MIN_THICKNESS, 6 * blur))
        return false;
    // A ten-thousandth of the size, but under a millimetre and a small share of the thickness where the blur allows.
    const double wanted = min_double(min_double(1e-4 * size, 1e-3), thickness / 200);
    triangulation->tolerance = min_double(max_double(wanted, 2 * blur), thickness / 20);

    // By Euler's formula, V vertices have 2V - 4 triangles.
    for (int i = 0; i < MAX_INSERTIONS && builder->live_count < 2 * max_vertices - 4; i++) {
        const uint32_t apex = farthest_point(builder, triangulation->tolerance / cell);
        if (apex == NONE)
            break;
        insert(builder, apex);
    }
    copy_out(builder, triangulation);
    return true;
}

BuildResult triangulate_hull(Heap *heap, const Cloud *cloud, uint32_t max_vertices, Triangulation *triangulation)
{
    if (cloud->count < 4)
        return BUILD_DEGENERATE;
    size_t bytes = sizeof(Builder);
    block_append(&bytes, cloud->count, sizeof(GridPoint));
    Builder *builder = heap_allocate(heap, bytes);
    if (!builder)
        return BUILD_NO_MEMORY;
    builder->slot_count = builder->live_count = 0;
    const bool solid = run_quickhull(builder, cloud, max_vertices, triangulation);
    heap_release(heap, builder, bytes);
    return solid ? BUILD_OK : BUILD_DEGENERATE;
}
