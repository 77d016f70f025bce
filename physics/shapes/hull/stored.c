#include "physics/shapes/hull/stored.h"

#include "physics/shapes/block_check.h"
#include "physics/shapes/hull/building.h"

#define ROW_WORDS ((HULL_MAX_VERTICES + 63) / 64)

_Static_assert(sizeof(HullFace) == 20, "cooked shapes hold it as it is");

void write_polyhedron(Writer *writer, const Hull *hull)
{
    write_numbers(writer, (const uint32_t[]){hull->vertex_count, hull->face_count, hull->edge_count}, sizeof(uint32_t),
                  3);
    write_floats(writer, hull_vertices(hull), 3 * (size_t)hull->vertex_count);
    write_numbers(writer, hull_faces(hull), 1, hull->face_count * sizeof(HullFace));
    write_numbers(writer, hull_corners(hull), 1, 2 * (size_t)hull->edge_count);
}

static bool faces_are_sound(const Polyhedron *polyhedron)
{
    uint32_t corners = 0;
    for (const HullFace *face = polyhedron->faces; face < polyhedron->faces + polyhedron->face_count; face++) {
        if (face->first != corners || face->count < 3 || !(fabsf(vec_length_squared(face->normal) - 1) < 1e-4f) ||
            !(fabsf(face->offset) <= 2 * BLOCK_REACH))
            return false;
        corners += face->count;
    }
    return corners == polyhedron->corner_count;
}

// Each edge must run once in each direction.
static bool is_closed(const Polyhedron *polyhedron)
{
    uint64_t edges[HULL_MAX_VERTICES][ROW_WORDS]; // a bit for each head, in the row of its tail
    memset(edges, 0, polyhedron->vertex_count * sizeof *edges);
    uint32_t twins = 0;
    for (const HullFace *face = polyhedron->faces; face < polyhedron->faces + polyhedron->face_count; face++) {
        const uint8_t *corners = &polyhedron->corners[face->first];
        for (uint32_t i = 0, tail = corners[face->count - 1]; i < face->count; tail = corners[i++]) {
            const uint32_t head = corners[i];
            if (max_u32(tail, head) >= polyhedron->vertex_count || tail == head ||
                edges[tail][head / 64] >> head % 64 & 1)
                return false;
            edges[tail][head / 64] |= UINT64_C(1) << head % 64;
            twins += edges[head][tail / 64] >> tail % 64 & 1;
        }
    }
    return 2 * twins == polyhedron->corner_count;
}

static bool read_checked(Reader *reader, Polyhedron *polyhedron, Fault *fault)
{
    const uint32_t vertices = read_u32(reader), faces = read_u32(reader), edges = read_u32(reader);
    if (vertices < 4 || vertices > HULL_MAX_VERTICES || faces > HULL_MAX_FACES || edges > HULL_MAX_EDGES ||
        vertices + faces != edges + 2)
        return fault_set(fault, FAULT_INVALID, "no hull has %u vertices, %u faces and %u edges", vertices, faces,
                         edges);
    polyhedron->vertex_count = vertices;
    polyhedron->face_count = faces;
    polyhedron->corner_count = 2 * edges;
    read_numbers(reader, polyhedron->vertices, sizeof(float), 3 * (size_t)vertices);
    read_numbers(reader, polyhedron->faces, 1, faces * sizeof(HullFace));
    read_numbers(reader, polyhedron->corners, 1, polyhedron->corner_count);
    if (!floats_are_within(polyhedron->vertices, 3 * (size_t)vertices, BLOCK_REACH))
        return fault_set(fault, FAULT_INVALID, "a vertex is out of range");
    return (faces_are_sound(polyhedron) && is_closed(polyhedron)) ||
           fault_set(fault, FAULT_INVALID, "its faces do not close");
}

static bool has_volume(const Geometry *hull)
{
    const MassData *mass = &hull->unit_mass;
    return mass->mass > 0 && min_float(mass->inertia.x, min_float(mass->inertia.y, mass->inertia.z)) >= 0 &&
           bounds_contain(hull->core, (Bounds){mass->center, mass->center});
}

BuildResult read_polyhedron(Heap *heap, Reader *reader, Geometry **hull, Fault *fault)
{
    Polyhedron polyhedron;
    if (!read_checked(reader, &polyhedron, fault))
        return BUILD_DEGENERATE;
    const BuildResult result = hull_of_polyhedron(heap, &polyhedron, hull);
    if (result != BUILD_OK || has_volume(*hull))
        return result;
    geometry_free(heap, *hull);
    *hull = NULL;
    fault_set(fault, FAULT_INVALID, "its faces enclose no volume");
    return BUILD_DEGENERATE;
}
