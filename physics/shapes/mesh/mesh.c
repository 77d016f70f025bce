// The mesh's entry in the table of shape types.
#include "physics/shapes/mesh/walks.h"
#include "physics/shapes/saving.h"
#include "physics/shapes/shape_type.h"

static bool find_triangle(const Geometry *geometry, uint32_t index, Triangle *triangle)
{
    const Mesh *mesh = as_mesh(geometry);
    if (index >= mesh->slot_count || mesh->slots[index] == NONE)
        return false;
    *triangle = mesh_triangle(mesh, mesh->slots[index]);
    return true;
}

static Vec3 mesh_vertex(const Geometry *geometry, uint32_t vertex)
{
    return as_mesh(geometry)->vertices[vertex];
}

static const Material *mesh_material(const Geometry *geometry, Feature feature, const Material *fallback)
{
    const Mesh *mesh = as_mesh(geometry);
    if (feature.triangle == NONE || !mesh->material_count)
        return fallback;
    return &mesh->materials[mesh->triangles[mesh->slots[feature.triangle]].material];
}

// In the caller's order.
static void tessellate_mesh(const Geometry *geometry, TriangleSink *draw, void *context)
{
    Triangle triangle;
    for (uint32_t index = 0; index < as_mesh(geometry)->slot_count; index++)
        if (find_triangle(geometry, index, &triangle))
            draw(context, triangle.corners);
}

static void summarize_mesh(const Geometry *geometry, ShapeSummary *summary)
{
    const Mesh *mesh = as_mesh(geometry);
    summary->vertex_count = mesh->vertex_count;
    summary->triangle_count = mesh->triangle_count;
    summary->degenerate_triangles = mesh->slot_count - mesh->triangle_count;
}

// One with no area keeps its place, as three times the first vertex.
static MeshTriangle given_triangle(const Mesh *mesh, uint32_t index)
{
    return mesh->slots[index] == NONE ? (MeshTriangle){0} : mesh->triangles[mesh->slots[index]];
}

static void write_mesh(const Geometry *geometry, Writer *writer)
{
    const Mesh *mesh = as_mesh(geometry);
    write_materials(writer, mesh->materials, mesh->material_count);
    write_points(writer, mesh->vertices, mesh->vertex_count);
    write_u32(writer, triangles_one_sided(geometry));
    write_u32(writer, mesh->slot_count);
    for (uint32_t i = 0; i < mesh->slot_count; i++) {
        const MeshTriangle triangle = given_triangle(mesh, i);
        write_numbers(writer, triangle.vertices, sizeof(uint32_t), 3);
    }
    for (uint32_t i = 0; i < mesh->slot_count; i++) {
        const uint16_t material = given_triangle(mesh, i).material;
        write_numbers(writer, &material, sizeof material, 1);
    }
}

static const TriangleSet mesh_triangles = {.visit_near = mesh_visit_near,
                                           .descend = mesh_descend,
                                           .find = find_triangle,
                                           .vertex = mesh_vertex,
                                           .cast_ray = mesh_cast_ray,
                                           .probe = mesh_probe};

const ShapeType mesh_type = {.traits = SHAPE_HAS_TRIANGLES,
                             .form = CONVEX_NONE,
                             .extent = triangles_extent,
                             .tessellate = tessellate_mesh,
                             .triangles = &mesh_triangles,
                             .material = mesh_material,
                             .has_feature = triangles_have_feature,
                             .summarize = summarize_mesh,
                             .write = write_mesh};
