// Boxes and hulls, from their corners to the arrays that collision reads.
#include "physics/shapes/block.h"
#include "physics/shapes/mass.h"
#include "physics/shapes/polyhedron.h"

static void fill_quads(const Hull *hull, VertexQuad *vertex_quads, PlaneQuad *plane_quads)
{
    for (uint32_t i = 0; i < 4 * divide_up(hull->vertex_count, 4); i++) {
        const Vec3 vertex = hull->vertices[i < hull->vertex_count ? i : i / 4 * 4];
        vertex_quads[i / 4].x[i % 4] = vertex.x;
        vertex_quads[i / 4].y[i % 4] = vertex.y;
        vertex_quads[i / 4].z[i % 4] = vertex.z;
    }
    for (uint32_t i = 0; i < 4 * divide_up(hull->face_count, 4); i++) {
        const HullFace *face = &hull->faces[i < hull->face_count ? i : i / 4 * 4];
        plane_quads[i / 4].x[i % 4] = face->normal.x;
        plane_quads[i / 4].y[i % 4] = face->normal.y;
        plane_quads[i / 4].z[i % 4] = face->normal.z;
        plane_quads[i / 4].offset[i % 4] = face->offset;
    }
}

static void fill_edge_quads(const Hull *hull, EdgeQuad *quads)
{
    for (uint32_t i = 0; i < 4 * divide_up(hull->edge_count, 4); i++) {
        const HullEdge edge = hull->edges[i < hull->edge_count ? i : i / 4 * 4];
        const Vec3 tail = hull->vertices[edge.tail], along = vec_sub(hull->vertices[edge.head], tail);
        EdgeQuad *quad = &quads[i / 4];
        quad->inverse_length_squared[i % 4] = inverse_or_zero(vec_length_squared(along));
        for (int axis = 0; axis < 3; axis++) {
            quad->tail[axis][i % 4] = vec_at(tail, axis);
            quad->along[axis][i % 4] = vec_at(along, axis);
            quad->left[axis][i % 4] = vec_at(hull->faces[edge.left].normal, axis);
            quad->right[axis][i % 4] = vec_at(hull->faces[edge.right].normal, axis);
        }
    }
}

// An edge is made by the first face that has it, and completed by the second.
static void fill_edges(const Hull *hull, HullEdge *edges)
{
    uint16_t count = 0;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const HullFace *face = &hull->faces[f];
        for (uint32_t i = 0; i < face->count; i++) {
            const uint16_t tail = hull->corners[face->first + i],
                           head = hull->corners[face->first + (i + 1) % face->count];
            uint16_t twin = 0;
            while (twin < count && (edges[twin].tail != head || edges[twin].head != tail))
                twin++;
            if (twin < count)
                edges[twin].right = (uint16_t)f;
            else
                edges[count++] = (HullEdge){.tail = tail, .head = head, .left = (uint16_t)f};
        }
    }
}

// Everything but the mass and the radii, from a hull whose counts, vertices, faces and corners are set.
static Hull *complete_hull(Heap *heap, GeometryKind kind, const Hull *outline)
{
    size_t bytes = sizeof(Hull);
    const size_t vertex_quads = block_append(&bytes, divide_up(outline->vertex_count, 4), sizeof(VertexQuad));
    const size_t plane_quads = block_append(&bytes, divide_up(outline->face_count, 4), sizeof(PlaneQuad));
    const size_t edge_quads = block_append(&bytes, divide_up(outline->edge_count, 4), sizeof(EdgeQuad));
    const size_t vertices = block_append(&bytes, outline->vertex_count, sizeof(Vec3));
    const size_t faces = block_append(&bytes, outline->face_count, sizeof(HullFace));
    const size_t edges = block_append(&bytes, outline->edge_count, sizeof(HullEdge));
    const size_t corners = block_append(&bytes, outline->edge_count, 2);
    Hull *hull = block_create(heap, kind, bytes);
    if (!hull)
        return NULL;
    hull->vertex_count = outline->vertex_count;
    hull->face_count = outline->face_count;
    hull->edge_count = outline->edge_count;
    hull->vertices = block_fill(hull, vertices, outline->vertices, hull->vertex_count * sizeof(Vec3));
    hull->faces = block_fill(hull, faces, outline->faces, hull->face_count * sizeof(HullFace));
    hull->corners = block_fill(hull, corners, outline->corners, 2 * hull->edge_count);
    hull->edges = block_at(hull, edges);
    hull->vertex_quads = block_at(hull, vertex_quads);
    hull->plane_quads = block_at(hull, plane_quads);
    hull->edge_quads = block_at(hull, edge_quads);
    fill_edges(hull, block_at(hull, edges));
    fill_edge_quads(hull, block_at(hull, edge_quads));
    fill_quads(hull, block_at(hull, vertex_quads), block_at(hull, plane_quads));
    hull->geometry.core = bounds_of_points(hull->vertices, hull->vertex_count);
    return hull;
}

static void set_mass(Hull *hull, MassData mass)
{
    Geometry *geometry = &hull->geometry;
    geometry->unit_mass = mass;
    geometry->outer_radius = farthest_distance(hull->vertices, hull->vertex_count, mass.center);
    double inner = geometry->outer_radius;
    for (uint32_t i = 0; i < hull->face_count; i++)
        inner = min_double(inner,
                           hull->faces[i].offset - precise_dot(precise(hull->faces[i].normal), precise(mass.center)));
    geometry->inner_radius = (float)max_double(inner, 0);
}

Geometry *box_create(Heap *heap, Vec3 half_extents)
{
    static const uint8_t corners[24] = {1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3, 0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1};
    const Vec3 h = half_extents;
    const HullFace faces[6] = {{{1, 0, 0}, h.x, 0, 4},   {{-1, 0, 0}, h.x, 4, 4}, {{0, 1, 0}, h.y, 8, 4},
                               {{0, -1, 0}, h.y, 12, 4}, {{0, 0, 1}, h.z, 16, 4}, {{0, 0, -1}, h.z, 20, 4}};
    Vec3 vertices[8];
    for (int i = 0; i < 8; i++)
        vertices[i] = (Vec3){i & 1 ? h.x : -h.x, i & 2 ? h.y : -h.y, i & 4 ? h.z : -h.z};
    const Hull outline = {
        .vertex_count = 8, .face_count = 6, .edge_count = 12, .vertices = vertices, .faces = faces, .corners = corners};
    Hull *box = complete_hull(heap, GEOMETRY_BOX, &outline);
    if (!box)
        return NULL;
    const Precise p = precise(h);
    const double volume = 8 * p.x * p.y * p.z, xx = p.x * p.x, yy = p.y * p.y, zz = p.z * p.z;
    const Vec3 inertia = position_round(precise_scale((Precise){yy + zz, xx + zz, xx + yy}, volume / 3));
    set_mass(box, (MassData){(float)volume, {0, 0, 0}, inertia, QUAT_IDENTITY});
    return &box->geometry;
}

static MassData weigh_hull(const Hull *hull)
{
    Moments moments = {.origin = bounds_center(hull->geometry.core)};
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const uint8_t *corners = &hull->corners[hull->faces[f].first];
        for (uint32_t i = 2; i < hull->faces[f].count; i++)
            moments_add_cone(&moments, hull->vertices[corners[0]], hull->vertices[corners[i - 1]],
                             hull->vertices[corners[i]]);
    }
    return moments_resolve(&moments);
}

typedef struct Workshop {
    Wrapping wrapping;
    Polyhedron polyhedron;
} Workshop;

// Copies the points that the facets use into the polyhedron, in the cloud's order, and renumbers the facets' corners.
// The cloud may be the polyhedron's own vertices.
static void adopt_corners(Workshop *shop, const Cloud *cloud)
{
    Facet *facets = shop->wrapping.facets;
    uint32_t count = 0;
    for (uint32_t from = 0;; count++) {
        uint32_t lowest = NONE;
        for (uint32_t i = 0; i < 3 * shop->wrapping.count; i++)
            if (facets[i / 3].corners[i % 3] >= from)
                lowest = min_u32(lowest, facets[i / 3].corners[i % 3]);
        if (lowest == NONE)
            break;
        for (uint32_t i = 0; i < 3 * shop->wrapping.count; i++)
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

// Wraps what is left of the cloud until a pass keeps every point, so that the result depends on its own vertices alone.
static BuildResult shape_polyhedron(Heap *heap, Cloud cloud, uint32_t max_vertices, Workshop *shop)
{
    for (;;) {
        const BuildResult result = wrap_cloud(heap, &cloud, max_vertices, &shop->wrapping);
        if (result != BUILD_OK)
            return result;
        adopt_corners(shop, &cloud);
        merge_facets(&shop->wrapping, &shop->polyhedron);
        drop_false_corners(&shop->polyhedron);
        if (shop->polyhedron.vertex_count == cloud.count)
            return BUILD_OK;
        cloud = (Cloud){shop->polyhedron.vertices, shop->polyhedron.vertex_count, {1, 1, 1}};
    }
}

static BuildResult build_hull(Heap *heap, const Polyhedron *polyhedron, Geometry **built)
{
    const Hull outline = {.vertex_count = polyhedron->vertex_count,
                          .face_count = polyhedron->face_count,
                          .edge_count = polyhedron->corner_count / 2,
                          .vertices = polyhedron->vertices,
                          .faces = polyhedron->faces,
                          .corners = polyhedron->corners};
    Hull *hull = complete_hull(heap, GEOMETRY_HULL, &outline);
    if (!hull)
        return BUILD_NO_MEMORY;
    set_mass(hull, weigh_hull(hull));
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
        result = build_hull(heap, &shop->polyhedron, hull);
    heap_release(heap, shop, sizeof *shop);
    return result;
}
