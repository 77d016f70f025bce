#include "physics/shapes/plane.h"

#include "physics/shapes/block.h"

#define UPRIGHT_COSINE 0.9999f // from here on a direction counts as the plane's normal
#define DRAWN_REACH 100.0f     // m from the origin to each side of the square that is drawn for a plane
#define DRAWN_CELLS 20         // along each side

Geometry *plane_create(Heap *heap)
{
    Geometry *plane = block_create(heap, GEOMETRY_PLANE, sizeof *plane);
    if (!plane)
        return NULL;
    plane->core = (Bounds){vec_splat(-PLANE_REACH), {PLANE_REACH, 0, PLANE_REACH}};
    plane->outer_radius = vec_length(plane->core.lower);
    plane->inner_radius = PLANE_REACH / 2;
    plane->only_static = true;
    return plane;
}

static float plane_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    (void)geometry, (void)feature;
    return direction.y >= UPRIGHT_COSINE ? 0 : PLANE_REACH;
}

static float enter_plane(const Geometry *geometry, const Ray *ray, Vec3 *normal)
{
    (void)geometry;
    *normal = (Vec3){0, 1, 0};
    return ray->origin.y < 0 ? RAY_INSIDE : ray->direction.y < 0 ? ray->origin.y / -ray->direction.y : RAY_MISSES;
}

static void tessellate_plane(const Geometry *geometry, TriangleSink *draw, void *context)
{
    (void)geometry;
    const float r = DRAWN_REACH;
    draw(context, (const Vec3[]){{-r, 0, -r}, {-r, 0, r}, {r, 0, r}});
    draw(context, (const Vec3[]){{-r, 0, -r}, {r, 0, r}, {r, 0, -r}});
}

static void draw_grid(const Geometry *geometry, const Pen *pen)
{
    (void)geometry;
    const float reach = DRAWN_REACH;
    for (int i = 0; i <= DRAWN_CELLS; i++) {
        const float offset = reach * (2 * (float)i / DRAWN_CELLS - 1);
        pen_line(pen, (Vec3){offset, 0, -reach}, (Vec3){offset, 0, reach});
        pen_line(pen, (Vec3){-reach, 0, offset}, (Vec3){reach, 0, offset});
    }
}

const ShapeType plane_type = {.form = CONVEX_PLANE,
                              .extent = plane_extent,
                              .tessellate = tessellate_plane,
                              .ray_entry = enter_plane,
                              .draw_outline = draw_grid};
