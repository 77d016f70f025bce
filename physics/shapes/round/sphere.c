// The sphere: a point with rounding.
#include "physics/shapes/round/revolution.h"

Geometry *sphere_create(Heap *heap, float radius)
{
    Round *sphere = round_create(heap, GEOMETRY_SPHERE, 0, radius, radius);
    if (!sphere)
        return NULL;
    sphere->geometry.rounding = radius;
    weigh_ball(&sphere->geometry, 0, radius);
    return &sphere->geometry;
}

static float enter_sphere(const Geometry *geometry, const Ray *ray, Vec3 *normal)
{
    return ray_enter_ball(ray, 0, geometry->rounding, normal);
}

static void write_sphere(const Geometry *geometry, Writer *writer)
{
    write_floats(writer, &geometry->rounding, 1);
}

const ShapeType sphere_type = {.traits = SHAPE_CONVEX,
                               .form = CONVEX_POINT,
                               .extent = balls_extent,
                               .tessellate = balls_tessellate,
                               .ray_entry = enter_sphere,
                               .draw_outline = balls_draw_outline,
                               .summarize = round_summarize,
                               .write = write_sphere};
