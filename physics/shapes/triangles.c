#include "physics/base/precise.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/mesh.h"

static bool mesh_visit(const Mesh *mesh, Bounds box, TriangleVisitor *visit, void *context)
{
    BvhWalk walk;
    bvh_walk_begin(&walk, &mesh->tree, box);
    for (uint32_t first, count; (count = bvh_walk_next(&walk, &first)) != 0;)
        for (uint32_t slot = first; slot < first + count; slot++) {
            const Triangle triangle = mesh_triangle(mesh, slot);
            if (bounds_overlap(triangle_bounds(&triangle), box) && !visit(context, &triangle))
                return false;
        }
    return true;
}

bool triangles_visit(const Geometry *geometry, Bounds box, TriangleVisitor *visit, void *context)
{
    return geometry->kind == GEOMETRY_MESH ? mesh_visit(as_mesh(geometry), box, visit, context)
                                           : height_field_visit(as_height_field(geometry), box, visit, context);
}

bool triangles_find(const Geometry *geometry, uint32_t index, Triangle *triangle)
{
    if (geometry->kind == GEOMETRY_MESH) {
        const Mesh *mesh = as_mesh(geometry);
        if (index >= mesh->slot_count || mesh->slots[index] == NONE)
            return false;
        *triangle = mesh_triangle(mesh, mesh->slots[index]);
        return true;
    }
    const HeightField *field = as_height_field(geometry);
    const uint32_t cell = index / 2, row = field->count_x - 1;
    if (cell >= row * (field->count_z - 1) || field->cells[cell].material == HOLE)
        return false;
    *triangle = height_field_triangle(field, cell % row, cell / row, index % 2);
    return true;
}

Vec3 triangles_vertex(const Geometry *geometry, uint32_t vertex)
{
    if (geometry->kind == GEOMETRY_MESH)
        return as_mesh(geometry)->vertices[vertex];
    const HeightField *field = as_height_field(geometry);
    return height_field_sample(field, vertex % field->count_x, vertex / field->count_x);
}

bool triangles_one_sided(const Geometry *geometry)
{
    return geometry->kind == GEOMETRY_MESH && as_mesh(geometry)->one_sided;
}

double edge_opening(Vec3 tail, Vec3 head, Vec3 apex, Vec3 wing)
{
    const Precise normal = precise_normalize(precise_area(tail, head, apex));
    const Precise inward = precise_normalize(precise_cross(normal, precise_between(tail, head)));
    const Precise reach = precise_between(tail, wing);
    const double along = precise_dot(reach, inward), above = precise_dot(reach, normal);
    const double size = fabs(along) + fabs(above);
    if (size == 0)
        return 0;
    return above < 0 ? 3 + along / size : 1 - along / size;
}

EdgeKind edge_classify(Vec3 tail, Vec3 head, Vec3 apex, Vec3 wing)
{
    const double bend = edge_opening(tail, head, apex, wing) - 2;
    if (fabs(bend) <= EDGE_FLAT_SINE)
        return EDGE_FLAT;
    if (fabs(bend) >= 2 - EDGE_FLAT_SINE)
        return EDGE_BOUNDARY;
    return bend > 0 ? EDGE_CONVEX : EDGE_CONCAVE;
}
