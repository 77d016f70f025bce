// Polygons from a hull's triangles. Each face grows from the largest free triangle, over those that lie in its plane.
// A face that comes out ring-shaped or dented is grown again more strictly, down to the one triangle, so this never
// fails.
#include "physics/shapes/hull/building.h"

#include <string.h>

#define ATTEMPTS 4
#define SAME_WAY 0.99 // the cosine above which two normals may belong to one face

typedef struct Merger {
    const Triangulation *triangulation;
    Polyhedron *polyhedron;
    uint32_t owners[HULL_MAX_FACES];  // each facet's face, or NONE
    uint32_t members[HULL_MAX_FACES]; // the facets of the face that is growing
    uint32_t member_count;
} Merger;

static Precise facet_area(const Merger *merger, const Facet *facet)
{
    const Vec3 *v = merger->polyhedron->vertices;
    return precise_area(v[facet->corners[0]], v[facet->corners[1]], v[facet->corners[2]]);
}

// A sliver joins whichever way it faces.
static bool lies_in_plane(const Merger *merger, const Facet *facet, Vec3 origin, Precise normal, double tolerance)
{
    const Vec3 *v = merger->polyhedron->vertices;
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        if (fabs(precise_dot(normal, precise_between(origin, v[facet->corners[i]]))) > tolerance)
            return false;
        longest =
            max_double(longest, precise_length(precise_between(v[facet->corners[i]], v[facet->corners[(i + 1) % 3]])));
    }
    return precise_dot(normal, facet->normal) > SAME_WAY ||
           precise_length(facet_area(merger, facet)) < 2 * tolerance * longest;
}

// A negative tolerance takes the seed alone.
static void grow_face(Merger *merger, uint32_t seed, double tolerance)
{
    const Facet *facets = merger->triangulation->facets;
    const Vec3 origin = merger->polyhedron->vertices[facets[seed].corners[0]];
    const Precise normal = precise_normalize(facet_area(merger, &facets[seed]));
    merger->members[0] = seed;
    merger->member_count = 1;
    merger->owners[seed] = merger->polyhedron->face_count;
    for (uint32_t i = 0; i < merger->member_count; i++)
        for (int edge = 0; edge < 3; edge++) {
            const uint32_t next = facets[merger->members[i]].neighbours[edge];
            if (merger->owners[next] == NONE && lies_in_plane(merger, &facets[next], origin, normal, tolerance)) {
                merger->owners[next] = merger->owners[seed];
                merger->members[merger->member_count++] = next;
            }
        }
}

// Lists the outline of the growing face from its lowest vertex. Returns its length, or 0 if it is not one simple loop.
static uint32_t trace_outline(const Merger *merger, uint8_t *outline)
{
    uint32_t successors[HULL_MAX_VERTICES], edge_count = 0, start = NONE;
    memset(successors, 0xFF, sizeof successors);
    for (uint32_t i = 0; i < merger->member_count; i++) {
        const Facet *facet = &merger->triangulation->facets[merger->members[i]];
        for (int edge = 0; edge < 3; edge++) {
            if (merger->owners[facet->neighbours[edge]] == merger->polyhedron->face_count)
                continue;
            if (successors[facet->corners[edge]] != NONE)
                return 0;
            successors[facet->corners[edge]] = facet->corners[(edge + 1) % 3];
            start = min_u32(start, facet->corners[edge]);
            edge_count++;
        }
    }
    uint32_t count = 0;
    for (uint32_t at = start; count < edge_count && (at != start || !count); at = successors[at])
        outline[count++] = (uint8_t)at;
    return count == edge_count ? count : 0;
}

static bool is_convex(const Vec3 *v, const uint8_t *outline, uint32_t count, Precise normal, double tolerance)
{
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 before = v[outline[i]], corner = v[outline[(i + 1) % count]], after = v[outline[(i + 2) % count]];
        if (precise_dot(normal, precise_area(before, corner, after)) <
            -tolerance * precise_length(precise_between(before, after)))
            return false;
    }
    return true;
}

// Sets the plane that touches the hull from outside, and returns how far the face's farthest corner falls short of it.
static double fit_plane(const Polyhedron *polyhedron, HullFace *face, Precise normal)
{
    face->normal = position_round(normal);
    double highest = -HUGE_FLOAT, lowest = HUGE_FLOAT;
    for (uint32_t i = 0; i < polyhedron->vertex_count; i++)
        highest = max_double(highest, precise_dot(precise(face->normal), precise(polyhedron->vertices[i])));
    for (uint32_t i = 0; i < face->count; i++)
        lowest = min_double(lowest, precise_dot(precise(face->normal),
                                                precise(polyhedron->vertices[polyhedron->corners[face->first + i]])));
    face->offset = (float)highest;
    return highest - lowest;
}

// The mean normal of the true corners is the more exact for a broad face, and the snapped one for a narrow face.
static void choose_plane(const Merger *merger, HullFace *face)
{
    const Facet *facets = merger->triangulation->facets;
    Precise area = {0, 0, 0};
    for (uint32_t i = 0; i < merger->member_count; i++)
        area = precise_add(area, facet_area(merger, &facets[merger->members[i]]));
    const Precise mean = precise_normalize(area), snapped = facets[merger->members[0]].normal;
    HullFace other = *face;
    const double snapped_gap = fit_plane(merger->polyhedron, face, snapped);
    if (precise_dot(mean, snapped) > SAME_WAY && fit_plane(merger->polyhedron, &other, mean) <= 2 * snapped_gap)
        *face = other;
}

static void add_face(Merger *merger, uint32_t seed)
{
    Polyhedron *polyhedron = merger->polyhedron;
    uint8_t *outline = &polyhedron->corners[polyhedron->corner_count];
    const Precise normal = merger->triangulation->facets[seed].normal;
    double tolerance = merger->triangulation->tolerance;
    uint32_t count;
    for (int attempt = 0;; attempt++) {
        grow_face(merger, seed, attempt < ATTEMPTS ? tolerance : -1);
        count = trace_outline(merger, outline);
        if (merger->member_count == 1 || (count && is_convex(polyhedron->vertices, outline, count, normal, tolerance)))
            break;
        for (uint32_t i = 0; i < merger->member_count; i++)
            merger->owners[merger->members[i]] = NONE;
        tolerance /= 4;
    }
    HullFace *face = &polyhedron->faces[polyhedron->face_count];
    *face = (HullFace){.first = (uint16_t)polyhedron->corner_count, .count = (uint16_t)count};
    choose_plane(merger, face);
    polyhedron->face_count++;
    polyhedron->corner_count += count;
}

void merge_facets(const Triangulation *triangulation, Polyhedron *polyhedron)
{
    Merger merger = {.triangulation = triangulation, .polyhedron = polyhedron};
    double areas[HULL_MAX_FACES];
    for (uint32_t i = 0; i < triangulation->count; i++) {
        merger.owners[i] = NONE;
        areas[i] = precise_length(facet_area(&merger, &triangulation->facets[i]));
    }
    polyhedron->face_count = polyhedron->corner_count = 0;
    for (;;) {
        uint32_t seed = NONE;
        for (uint32_t i = 0; i < triangulation->count; i++)
            if (merger.owners[i] == NONE && (seed == NONE || areas[i] > areas[seed]))
                seed = i;
        if (seed == NONE)
            return;
        add_face(&merger, seed);
    }
}
