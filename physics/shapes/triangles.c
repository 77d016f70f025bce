#include "physics/base/precise.h"
#include "physics/shapes/block.h"

bool triangles_visit(const Geometry *geometry, Bounds box, TriangleVisitor *visit, void *context)
{
    float gap;
    return triangles_visit_near(geometry, box, visit, context, &gap);
}

bool triangles_visit_near(const Geometry *geometry, Bounds box, TriangleVisitor *visit, void *context, float *gap)
{
    *gap = 0;
    return shape_type(geometry)->triangles->visit_near(geometry, box, visit, context, gap);
}

bool triangles_have_tree(const Geometry *geometry)
{
    return geometry_has_triangles(geometry) && shape_type(geometry)->triangles->descend;
}

bool triangles_descend(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context)
{
    return shape_type(geometry)->triangles->descend(geometry, enter, visit, context);
}

bool triangles_find(const Geometry *geometry, uint32_t index, Triangle *triangle)
{
    return shape_type(geometry)->triangles->find(geometry, index, triangle);
}

Vec3 triangles_vertex(const Geometry *geometry, uint32_t vertex)
{
    return shape_type(geometry)->triangles->vertex(geometry, vertex);
}

float triangles_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    Triangle triangle;
    return triangles_find(geometry, feature.triangle, &triangle) ? points_extent(triangle.corners, 3, direction)
                                                                 : core_extent(geometry, feature, direction);
}

bool triangles_have_feature(const Geometry *geometry, Feature feature)
{
    Triangle triangle;
    return feature.triangle == NONE || triangles_find(geometry, feature.triangle, &triangle);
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
