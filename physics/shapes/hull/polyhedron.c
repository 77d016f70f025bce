#include "physics/shapes/hull/polyhedron.h"

#include "physics/base/precise.h"
#include "physics/shapes/quads.h"

static void fill_quads(const Hull *hull, VertexQuad *vertex_quads, PlaneQuad *plane_quads)
{
    for (uint32_t i = 0; i < 4 * divide_up(hull->vertex_count, 4); i++) {
        const Vec3 vertex = hull_vertices(hull)[i < hull->vertex_count ? i : i / 4 * 4];
        vertex_quads[i / 4].x[i % 4] = vertex.x;
        vertex_quads[i / 4].y[i % 4] = vertex.y;
        vertex_quads[i / 4].z[i % 4] = vertex.z;
    }
    for (uint32_t i = 0; i < 4 * divide_up(hull->face_count, 4); i++) {
        const HullFace *face = &hull_faces(hull)[i < hull->face_count ? i : i / 4 * 4];
        plane_quads[i / 4].x[i % 4] = face->normal.x;
        plane_quads[i / 4].y[i % 4] = face->normal.y;
        plane_quads[i / 4].z[i % 4] = face->normal.z;
        plane_quads[i / 4].offset[i % 4] = face->offset;
    }
}

static void fill_edge_quads(const Hull *hull, EdgeQuad *quads)
{
    for (uint32_t i = 0; i < 4 * divide_up(hull->edge_count, 4); i++) {
        const HullEdge edge = hull_edges(hull)[i < hull->edge_count ? i : i / 4 * 4];
        const Vec3 tail = hull_vertices(hull)[edge.tail], along = vec_sub(hull_vertices(hull)[edge.head], tail);
        EdgeQuad *quad = &quads[i / 4];
        quad->inverse_length_squared[i % 4] = inverse_or_zero(vec_length_squared(along));
        for (int axis = 0; axis < 3; axis++) {
            quad->tail[axis][i % 4] = vec_at(tail, axis);
            quad->along[axis][i % 4] = vec_at(along, axis);
            quad->left[axis][i % 4] = vec_at(hull_faces(hull)[edge.left].normal, axis);
            quad->right[axis][i % 4] = vec_at(hull_faces(hull)[edge.right].normal, axis);
        }
    }
}

// An edge is made by the first face that has it, and completed by the second.
static void fill_edges(const Hull *hull, HullEdge *edges)
{
    uint16_t count = 0;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const HullFace *face = &hull_faces(hull)[f];
        for (uint32_t i = 0; i < face->count; i++) {
            const uint16_t tail = hull_corners(hull)[face->first + i],
                           head = hull_corners(hull)[face->first + (i + 1) % face->count];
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

Hull *complete_hull(Heap *heap, GeometryKind kind, const HullSource *source)
{
    size_t bytes = sizeof(Hull);
    const size_t vertex_quads = block_append(&bytes, divide_up(source->vertex_count, 4), sizeof(VertexQuad));
    const size_t plane_quads = block_append(&bytes, divide_up(source->face_count, 4), sizeof(PlaneQuad));
    const size_t edge_quads = block_append(&bytes, divide_up(source->edge_count, 4), sizeof(EdgeQuad));
    const size_t vertices = block_append(&bytes, source->vertex_count, sizeof(Vec3));
    const size_t faces = block_append(&bytes, source->face_count, sizeof(HullFace));
    const size_t edges = block_append(&bytes, source->edge_count, sizeof(HullEdge));
    const size_t corners = block_append(&bytes, source->edge_count, 2);
    Hull *hull = block_create(heap, kind, bytes);
    if (!hull)
        return NULL;
    hull->vertex_count = source->vertex_count;
    hull->face_count = source->face_count;
    hull->edge_count = source->edge_count;
    hull->vertices_at = vertices;
    hull->faces_at = faces;
    hull->corners_at = corners;
    hull->edges_at = edges;
    hull->vertex_quads_at = vertex_quads;
    hull->plane_quads_at = plane_quads;
    hull->edge_quads_at = edge_quads;
    block_fill(hull, vertices, source->vertices, hull->vertex_count * sizeof(Vec3));
    block_fill(hull, faces, source->faces, hull->face_count * sizeof(HullFace));
    block_fill(hull, corners, source->corners, 2 * hull->edge_count);
    fill_edges(hull, block_at(hull, edges));
    fill_edge_quads(hull, block_at(hull, edge_quads));
    fill_quads(hull, block_at(hull, vertex_quads), block_at(hull, plane_quads));
    hull->geometry.core = bounds_of_points(hull_vertices(hull), hull->vertex_count);
    return hull;
}

void hull_set_mass(Hull *hull, MassData mass)
{
    Geometry *geometry = &hull->geometry;
    geometry->unit_mass = mass;
    geometry->outer_radius = farthest_distance(hull_vertices(hull), hull->vertex_count, mass.center);
    double inner = geometry->outer_radius;
    for (uint32_t i = 0; i < hull->face_count; i++)
        inner = min_double(inner, hull_faces(hull)[i].offset -
                                      precise_dot(precise(hull_faces(hull)[i].normal), precise(mass.center)));
    geometry->inner_radius = (float)max_double(inner, 0);
}

float hull_ray_entry(const Geometry *geometry, const Ray *ray, Vec3 *normal)
{
    const Hull *hull = as_hull(geometry);
    const Wide3 origin = wide3_splat(ray->origin), direction = wide3_splat(ray->direction);
    const Wide never = wide_splat(-HUGE_FLOAT);
    Leader last_entry = leader_none();
    Wide first_exit = never; // negated
    Mask outside = wide_splat_int(0);
    for (uint32_t quad = 0; 4 * quad < hull->face_count; quad++) {
        const Wide3 normals = plane_normals(&hull_plane_quads(hull)[quad]);
        const Wide height = wide3_dot(normals, origin) - hull_plane_quads(hull)[quad].offset;
        const Wide rise = wide3_dot(normals, direction), back = height / rise;
        outside |= wide_positive(height) & (rise >= 0.0f);
        leader_offer(&last_entry, wide_select(rise < 0.0f, -back, never), quad);
        first_exit = wide_max(first_exit, wide_select(wide_positive(rise), back, never));
    }
    const Winner entry = leader_winner(last_entry);
    const float leave = -largest_everywhere(first_exit)[0];
    if (mask_lanes(outside) || entry.score > leave || leave <= 0)
        return RAY_MISSES;
    *normal = hull_faces(hull)[entry.index].normal;
    return entry.score < 0 ? RAY_INSIDE : entry.score + 0.0f;
}

void hull_tessellate(const Geometry *geometry, TriangleSink *draw, void *context)
{
    const Hull *hull = as_hull(geometry);
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const uint8_t *corners = &hull_corners(hull)[hull_faces(hull)[f].first];
        for (uint32_t i = 2; i < hull_faces(hull)[f].count; i++)
            draw(context, (const Vec3[]){hull_vertices(hull)[corners[0]], hull_vertices(hull)[corners[i - 1]],
                                         hull_vertices(hull)[corners[i]]});
    }
}

void hull_draw_edges(const Geometry *geometry, const Pen *pen)
{
    const Hull *hull = as_hull(geometry);
    for (uint32_t i = 0; i < hull->edge_count; i++)
        pen_line(pen, hull_vertices(hull)[hull_edges(hull)[i].tail], hull_vertices(hull)[hull_edges(hull)[i].head]);
}
