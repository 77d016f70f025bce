#include "physics/shapes/mesh/weld.h"

#include "physics/base/precise.h"
#include "physics/base/sort.h"

#include <string.h>

#define MIN_HEIGHT 1e-6       // of a triangle, as a share of its longest side: below it float finds no normal
#define MIN_DOUBLE_AREA 1e-14 // m^2: its square is still a normal float
#define MAX_SHARERS 32        // of one edge that are compared, so that a fan of thousands costs no more than others

// Open addressing over indices; NONE marks a free bucket. It is never more than half full.
static bool table_create(Heap *heap, IndexArray *table, size_t entries)
{
    if (!ARRAY_RESERVE(heap, *table, 2 * entries + 1))
        return false;
    table->count = (uint32_t)(2 * entries + 1);
    memset(table->items, 0xFF, table->count * sizeof *table->items);
    return true;
}

static uint32_t first_bucket(const IndexArray *table, const uint32_t *words, int count)
{
    uint64_t hash = 0;
    for (int i = 0; i < count; i++) {
        hash = (hash + words[i]) * 0x9E3779B97F4A7C15U;
        hash = (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9U;
    }
    return (uint32_t)((hash >> 32) * table->count >> 32);
}

static uint32_t next_bucket(const IndexArray *table, uint32_t bucket)
{
    return bucket + 1 < table->count ? bucket + 1 : 0;
}

static uint32_t weld_vertex(Welded *welded, IndexArray *table, Vec3 vertex)
{
    uint32_t words[3];
    memcpy(words, &vertex, sizeof words);
    uint32_t bucket = first_bucket(table, words, 3);
    for (; table->items[bucket] != NONE; bucket = next_bucket(table, bucket)) {
        const Vec3 other = welded->vertices.items[table->items[bucket]];
        if (other.x == vertex.x && other.y == vertex.y && other.z == vertex.z)
            return table->items[bucket];
    }
    table->items[bucket] = welded->vertices.count;
    ARRAY_PUSH(welded->vertices, vertex);
    return table->items[bucket];
}

static bool has_area(const Vec3 corners[3])
{
    double longest_squared = 0;
    UNROLLED for (int i = 0; i < 3; i++)
    {
        const Precise side = precise_between(corners[i], corners[(i + 1) % 3]);
        longest_squared = max_double(longest_squared, precise_dot(side, side));
    }
    const Precise area = precise_area(corners[0], corners[1], corners[2]);
    const double least = max_double(MIN_HEIGHT * longest_squared, MIN_DOUBLE_AREA);
    return precise_dot(area, area) > least * least;
}

// `numbers` has the welded vertex for each of the caller's, or NONE until it is first used.
static void weld_triangles(const MeshSource *source, IndexArray *table, uint32_t *numbers, Welded *welded)
{
    const Vec3 scale = source->scale;
    const bool mirrored = (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0);
    for (uint32_t t = 0; t < source->triangle_count; t++) {
        const uint32_t *given = &source->indices[3 * (size_t)t];
        const uint32_t indices[3] = {given[0], given[mirrored ? 2 : 1], given[mirrored ? 1 : 2]};
        Vec3 corners[3];
        UNROLLED for (int i = 0; i < 3; i++) corners[i] =
            vec_add(vec_mul(source->vertices[indices[i]], scale), vec_splat(0)); // -0 becomes +0
        if (!has_area(corners))
            continue;
        WeldedTriangle *triangle = &welded->triangles.items[welded->triangles.count++];
        *triangle = (WeldedTriangle){.index = t};
        for (int i = 0; i < 3; i++) {
            if (numbers[indices[i]] == NONE)
                numbers[indices[i]] = weld_vertex(welded, table, corners[i]);
            triangle->vertices[i] = numbers[indices[i]];
        }
    }
}

// Side s is edge s % 4 of triangle s / 4. Corners 0 and 1 are its ends, and corner 2 the triangle's other vertex.
ALWAYS_INLINE uint32_t side_corner(const Welded *welded, uint32_t side, uint32_t corner)
{
    static const uint8_t around[5] = {0, 1, 2, 0, 1};
    return welded->triangles.items[side / 4].vertices[around[side % 4 + corner]];
}

// Where a neighbour lies, as seen along the edge from the triangle; both numbers have the same scale.
typedef struct Opening {
    double ahead, below; // beyond the edge in the triangle's plane, and behind that plane
} Opening;

static Opening edge_opening(const Welded *welded, uint32_t side, uint32_t neighbour)
{
    const Vec3 *v = welded->vertices.items, tail = v[side_corner(welded, side, 0)];
    const Precise edge = precise_between(tail, v[side_corner(welded, side, 1)]);
    const Precise normal = precise_cross(edge, precise_between(tail, v[side_corner(welded, side, 2)]));
    const Precise reach = precise_between(tail, v[side_corner(welded, neighbour, 2)]);
    return (Opening){precise_dot(reach, precise_cross(edge, normal)),
                     -precise_dot(reach, normal) * precise_length(edge)};
}

// Rises with the angle, from -2 for a neighbour that is folded onto the front to 2 for one on the back.
static double opening_order(Opening opening)
{
    const double turn = 1 - opening.ahead / (fabs(opening.ahead) + fabs(opening.below));
    return opening.below < 0 ? -turn : turn;
}

// A neighbour that is folded back onto the triangle leaves the edge a boundary.
static int bend_of(Opening opening)
{
    const double rise = fabs(opening.below), run = opening.ahead;
    if (rise <= EDGE_FLAT_SINE * fabs(run))
        return run > 0 ? 0 : BEND_BOUNDARY;
    const int bend = bend_size(run, rise);
    return opening.below > 0 ? bend : -bend;
}

static void set_bend(Welded *welded, uint32_t side, int bend)
{
    welded->triangles.items[side / 4].bends |= ((uint32_t)bend & 255) << 8 * (side % 4);
}

// A key is the higher of an edge's vertices, then its side. These are all those of one edge.
static void bend_edge(Welded *welded, const uint64_t *keys, uint32_t count)
{
    const uint32_t first = (uint32_t)keys[0], last = (uint32_t)keys[count - 1];
    if (count == 2 && side_corner(welded, first, 0) == side_corner(welded, last, 1)) {
        const int bend = bend_of(edge_opening(welded, first, last));
        set_bend(welded, first, bend);
        set_bend(welded, last, bend);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Opening nearest = {-1, 0};
        double least = HUGE_FLOAT;
        for (uint32_t step = 1; step < count && step <= MAX_SHARERS; step++) {
            const Opening opening = edge_opening(welded, (uint32_t)keys[i], (uint32_t)keys[(i + step) % count]);
            if (bend_of(opening) != BEND_BOUNDARY && opening_order(opening) < least) {
                nearest = opening;
                least = opening_order(opening);
            }
        }
        set_bend(welded, (uint32_t)keys[i], bend_of(nearest));
    }
}

// Sorts the sides by their lower vertex. Those of vertex v then end at ends[v].
static void sort_sides(const Welded *welded, uint32_t *ends, uint64_t *keys)
{
    const WeldedTriangle *triangles = welded->triangles.items;
    memset(ends, 0, ((size_t)welded->vertices.count + 1) * sizeof *ends);
    for (uint32_t t = 0; t < welded->triangles.count; t++)
        UNROLLED for (int i = 0; i < 3; i++)
            ends[min_u32(triangles[t].vertices[i], triangles[t].vertices[(i + 1) % 3]) + 1]++;
    for (uint32_t v = 0; v < welded->vertices.count; v++)
        ends[v + 1] += ends[v];
    for (uint32_t t = 0; t < welded->triangles.count; t++) {
        UNROLLED for (uint32_t i = 0; i < 3; i++)
        {
            const uint32_t tail = triangles[t].vertices[i], head = triangles[t].vertices[(i + 1) % 3];
            keys[ends[min_u32(tail, head)]++] = (uint64_t)max_u32(tail, head) << 32 | (4 * t + i);
        }
    }
}

static void bend_edges(Welded *welded, uint32_t *ends, uint64_t *keys, uint64_t *scratch)
{
    sort_sides(welded, ends, keys);
    for (uint32_t v = 0, begin = 0; v < welded->vertices.count; v++) {
        sort_keys_by_high_half(keys + begin, scratch, ends[v] - begin);
        for (uint32_t end = begin; begin < ends[v]; begin = end) {
            while (end < ends[v] && keys[end] >> 32 == keys[begin] >> 32)
                end++;
            bend_edge(welded, keys + begin, end - begin);
        }
    }
}

bool weld_mesh(Heap *heap, const MeshSource *source, Welded *welded)
{
    const size_t side_count = 3 * (size_t)source->triangle_count;
    const size_t vertex_count = side_count < source->vertex_count ? side_count : source->vertex_count;
    IndexArray table = {0}, by_vertex = {0};
    KeyArray keys = {0};
    // A vertex has two sides in each triangle, so that many are room to sort them.
    const bool room = ARRAY_RESERVE(heap, welded->vertices, vertex_count) &&
                      ARRAY_RESERVE(heap, welded->triangles, source->triangle_count) &&
                      table_create(heap, &table, vertex_count) &&
                      ARRAY_RESERVE(heap, by_vertex, (size_t)source->vertex_count + 1) &&
                      ARRAY_RESERVE(heap, keys, side_count + 2 * (size_t)source->triangle_count + 1);
    if (room) {
        memset(by_vertex.items, 0xFF, source->vertex_count * sizeof *by_vertex.items);
        weld_triangles(source, &table, by_vertex.items, welded);
        bend_edges(welded, by_vertex.items, keys.items, keys.items + side_count);
    }
    ARRAY_RELEASE(heap, table);
    ARRAY_RELEASE(heap, by_vertex);
    ARRAY_RELEASE(heap, keys);
    return room;
}

void welded_release(Heap *heap, Welded *welded)
{
    ARRAY_RELEASE(heap, welded->vertices);
    ARRAY_RELEASE(heap, welded->triangles);
}
