#include "physics/shapes/mesh/weld.h"

#include "physics/base/precise.h"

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
    for (int i = 0; i < 3; i++) {
        const Precise side = precise_between(corners[i], corners[(i + 1) % 3]);
        longest_squared = max_double(longest_squared, precise_dot(side, side));
    }
    return precise_length(precise_area(corners[0], corners[1], corners[2])) >
           max_double(MIN_HEIGHT * longest_squared, MIN_DOUBLE_AREA);
}

static void weld_triangles(const MeshSource *source, IndexArray *table, Welded *welded)
{
    const Vec3 scale = source->scale;
    const bool mirrored = (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0);
    for (uint32_t t = 0; t < source->triangle_count; t++) {
        Vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            const uint32_t index = source->indices[3 * (size_t)t + (mirrored ? (3 - i) % 3 : i)];
            corners[i] = vec_add(vec_mul(source->vertices[index], scale), vec_splat(0)); // -0 becomes +0
        }
        if (!has_area(corners))
            continue;
        MeshTriangle triangle = {.wings = {NONE, NONE, NONE}, .index = t};
        if (source->triangle_materials)
            triangle.material = source->triangle_materials[t];
        for (int i = 0; i < 3; i++)
            triangle.vertices[i] = weld_vertex(welded, table, corners[i]);
        ARRAY_PUSH(welded->triangles, triangle);
    }
}

// Side s is edge s % 3 of triangle s / 3. Corners 0 and 1 are its ends, and corner 2 the triangle's other vertex.
static uint32_t side_corner(const Welded *welded, uint32_t side, uint32_t corner)
{
    return welded->triangles.items[side / 3].vertices[(side + corner) % 3];
}

static uint32_t *edge_bucket(const Welded *welded, const IndexArray *table, uint32_t side)
{
    const uint32_t tail = side_corner(welded, side, 0), head = side_corner(welded, side, 1);
    uint32_t bucket = first_bucket(table, (const uint32_t[]){min_u32(tail, head), max_u32(tail, head)}, 2);
    for (; table->items[bucket] != NONE; bucket = next_bucket(table, bucket)) {
        const uint32_t a = side_corner(welded, table->items[bucket], 0),
                       b = side_corner(welded, table->items[bucket], 1);
        if ((a == tail && b == head) || (a == head && b == tail))
            break;
    }
    return &table->items[bucket];
}

// `rings` leads from each side to the next on the same edge, and round to itself.
static void choose_neighbour(Welded *welded, const uint32_t *rings, uint32_t side)
{
    const Vec3 *v = welded->vertices.items;
    const Vec3 tail = v[side_corner(welded, side, 0)], head = v[side_corner(welded, side, 1)];
    const Vec3 apex = v[side_corner(welded, side, 2)];
    MeshTriangle *triangle = &welded->triangles.items[side / 3];
    uint32_t *wing = &triangle->wings[side % 3];
    EdgeKind chosen = EDGE_BOUNDARY;
    for (uint32_t other = rings[side], seen = 0; other != side && seen < MAX_SHARERS; other = rings[other], seen++) {
        const uint32_t candidate = side_corner(welded, other, 2);
        const EdgeKind kind = edge_classify(tail, head, apex, v[candidate]);
        if (kind == EDGE_BOUNDARY)
            continue;
        if (*wing == NONE || edge_opening(tail, head, apex, v[candidate]) < edge_opening(tail, head, apex, v[*wing])) {
            *wing = candidate;
            chosen = kind;
        }
    }
    triangle->edges |= (uint16_t)(chosen << 2 * (side % 3));
}

static void link_edges(Welded *welded, const IndexArray *table, uint32_t *rings)
{
    const uint32_t side_count = 3 * welded->triangles.count;
    for (uint32_t side = 0; side < side_count; side++) {
        uint32_t *first = edge_bucket(welded, table, side);
        rings[side] = side;
        if (*first == NONE)
            *first = side;
        rings[side] = rings[*first];
        rings[*first] = side;
    }
    for (uint32_t side = 0; side < side_count; side++)
        choose_neighbour(welded, rings, side);
}

bool weld_mesh(Heap *heap, const MeshSource *source, Welded *welded)
{
    const size_t side_count = 3 * (size_t)source->triangle_count;
    const size_t vertex_count = side_count < source->vertex_count ? side_count : source->vertex_count;
    IndexArray vertex_table = {0}, edge_table = {0}, rings = {0};
    const bool room = ARRAY_RESERVE(heap, welded->vertices, vertex_count) &&
                      ARRAY_RESERVE(heap, welded->triangles, source->triangle_count) &&
                      table_create(heap, &vertex_table, vertex_count) && table_create(heap, &edge_table, side_count) &&
                      ARRAY_RESERVE(heap, rings, side_count);
    if (room) {
        weld_triangles(source, &vertex_table, welded);
        link_edges(welded, &edge_table, rings.items);
    }
    ARRAY_RELEASE(heap, vertex_table);
    ARRAY_RELEASE(heap, edge_table);
    ARRAY_RELEASE(heap, rings);
    return room;
}

void welded_release(Heap *heap, Welded *welded)
{
    ARRAY_RELEASE(heap, welded->vertices);
    ARRAY_RELEASE(heap, welded->triangles);
}
