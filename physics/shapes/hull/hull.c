// The convex hull of a cloud of points.
#include "physics/shapes/hull/building.h"
#include "physics/shapes/hull/polyhedron.h"
#include "physics/shapes/mass.h"
#include "physics/shapes/saving.h"

static MassData weigh_hull(const Hull *hull)
{
    Moments moments = {.origin = bounds_center(hull->geometry.core)};
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const uint8_t *corners = &hull_corners(hull)[hull_faces(hull)[f].first];
        for (uint32_t i = 2; i < hull_faces(hull)[f].count; i++)
            moments_add_cone(&moments, hull_vertices(hull)[corners[0]], hull_vertices(hull)[corners[i - 1]],
                             hull_vertices(hull)[corners[i]]);
    }
    return moments_resolve(&moments);
}

typedef struct Workshop {
    Triangulation triangulation;
    Polyhedron polyhedron;
} Workshop;

// Copies the points that the facets use into the polyhedron, in the cloud's order, and renumbers the facets' corners.
// The cloud may be the polyhedron's own vertices.
static void adopt_corners(Workshop *shop, const Cloud *cloud)
{
    Facet *facets = shop->triangulation.facets;
    uint32_t count = 0;
    for (uint32_t from = 0;; count++) {
        uint32_t lowest = NONE;
        for (uint32_t i = 0; i < 3 * shop->triangulation.count; i++)
            if (facets[i / 3].corners[i % 3] >= from)
                lowest = min_u32(lowest, facets[i / 3].corners[i % 3]);
        if (lowest == NONE)
            break;
        for (uint32_t i = 0; i < 3 * shop->triangulation.count; i++)
            if (facets[i / 3].corners[i % 3] == lowest)
                facets[i / 3].corners[i % 3] = count;
        shop->polyhedron.vertices[count] = cloud_point(cloud, lowest);
        from = lowest + 1;
    }
    shop->polyhedron.vertex_count = count;
}

// A vertex where fewer than three faces meet lies within a face or along an edge.
static void drop_false_corners(Polyhedron *polyhedron)
{
    uint32_t faces[HULL_MAX_VERTICES] = {0}, kept = 0;
    for (uint32_t i = 0; i < polyhedron->corner_count; i++)
        faces[polyhedron->corners[i]]++;
    for (uint32_t i = 0; i < polyhedron->vertex_count; i++)
        if (faces[i] >= 3)
            polyhedron->vertices[kept++] = polyhedron->vertices[i];
    polyhedron->vertex_count = kept;
}

// Builds the hull of what is left of the cloud until a pass keeps every point, so that the result depends on its own
// vertices alone.
static BuildResult shape_polyhedron(Heap *heap, Cloud cloud, uint32_t max_vertices, Workshop *shop)
{
    for (;;) {
        const BuildResult result = triangulate_hull(heap, &cloud, max_vertices, &shop->triangulation);
        if (result != BUILD_OK)
            return result;
        adopt_corners(shop, &cloud);
        merge_facets(&shop->triangulation, &shop->polyhedron);
        drop_false_corners(&shop->polyhedron);
        if (shop->polyhedron.vertex_count == cloud.count)
            return BUILD_OK;
        cloud = (Cloud){shop->polyhedron.vertices, shop->polyhedron.vertex_count, {1, 1, 1}};
    }
}

BuildResult hull_of_polyhedron(Heap *heap, const Polyhedron *polyhedron, Geometry **built)
{
    const HullSource source = {.vertex_count = polyhedron->vertex_count,
                               .face_count = polyhedron->face_count,
                               .edge_count = polyhedron->corner_count / 2,
                               .vertices = polyhedron->vertices,
                               .faces = polyhedron->faces,
                               .corners = polyhedron->corners};
    Hull *hull = complete_hull(heap, GEOMETRY_HULL, &source);
    if (!hull)
        return BUILD_NO_MEMORY;
    hull_set_mass(hull, weigh_hull(hull));
    *built = &hull->geometry;
    return BUILD_OK;
}

BuildResult hull_create(Heap *heap, Cloud cloud, uint32_t max_vertices, Geometry **hull)
{
    Workshop *shop = heap_allocate(heap, sizeof *shop);
    if (!shop)
        return BUILD_NO_MEMORY;
    BuildResult result = shape_polyhedron(heap, cloud, max_vertices, shop);
    if (result == BUILD_OK)
        result = hull_of_polyhedron(heap, &shop->polyhedron, hull);
    heap_release(heap, shop, sizeof *shop);
    return result;
}

static float vertices_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    (void)feature;
    return points_extent(hull_vertices(as_hull(geometry)), as_hull(geometry)->vertex_count, direction);
}

static void summarize_hull(const Geometry *geometry, ShapeSummary *summary)
{
    summary->vertex_count = as_hull(geometry)->vertex_count;
    summary->triangle_count = 2 * summary->vertex_count - 4;
}

static void write_hull(const Geometry *geometry, Writer *writer)
{
    write_points(writer, hull_vertices(as_hull(geometry)), as_hull(geometry)->vertex_count);
}

static uint64_t hash_hull(const Geometry *geometry, uint64_t seed)
{
    return xxh64(hull_vertices(as_hull(geometry)), as_hull(geometry)->vertex_count * sizeof(Vec3), seed);
}

const ShapeType hull_type = {.traits = SHAPE_CONVEX,
                             .form = CONVEX_HULL,
                             .extent = vertices_extent,
                             .tessellate = hull_tessellate,
                             .ray_entry = hull_ray_entry,
                             .draw_outline = hull_draw_edges,
                             .summarize = summarize_hull,
                             .write = write_hull,
                             .hash = hash_hull};
