// The cylinder and the cone: the hull of two discs.
#include "physics/shapes/round/revolution.h"

Geometry *cylinder_create(Heap *heap, float half_height, float bottom_radius, float top_radius)
{
    Round *cylinder = round_create(heap, GEOMETRY_CYLINDER, half_height, bottom_radius, top_radius);
    if (!cylinder)
        return NULL;
    Geometry *geometry = &cylinder->geometry;
    const float widest = max_float(bottom_radius, top_radius);
    geometry->core = bounds_around(vec_splat(0), (Vec3){widest, half_height, widest});

    Profile profile = {0};
    profile_add(&profile, cone_slice(-half_height, bottom_radius, half_height, top_radius));
    geometry->unit_mass = profile_mass(&profile, round_is_tapered(cylinder));

    const float below = half_height + geometry->unit_mass.center.y, above = half_height - geometry->unit_mass.center.y;
    const float slope = (top_radius - bottom_radius) / (2 * half_height);
    const float to_side = (bottom_radius + slope * below) / sqrtf(1 + square(slope));
    geometry->inner_radius = min_float(min_float(below, above), to_side);
    geometry->outer_radius =
        sqrtf(max_float(square(below) + square(bottom_radius), square(above) + square(top_radius)));
    return geometry;
}

static float cylinder_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    (void)feature;
    return round_extent(as_round(geometry), direction.y, sqrtf(square(direction.x) + square(direction.z)));
}

static void tessellate_cylinder(const Geometry *geometry, TriangleSink *draw, void *context)
{
    const Round *round = as_round(geometry);
    const float h = round->half_height;
    tessellate_lathe((const Ring[]){{-h, 0}, {-h, round->bottom_radius}, {h, round->top_radius}, {h, 0}}, 4, draw,
                     context);
}

static float enter_cylinder(const Geometry *geometry, const Ray *ray, Vec3 *normal)
{
    const Round *round = as_round(geometry);
    return ray_enter_frustum(
        ray, (Frustum){-round->half_height, round->half_height, round->bottom_radius, round->top_radius}, normal);
}

static Vec3 cylinder_support(const Geometry *geometry, Vec3 direction)
{
    return farther_end(as_round(geometry), direction,
                       vec_normalize_or((Vec3){direction.x, 0, direction.z}, vec_splat(0)), 0);
}

static void draw_cylinder(const Geometry *geometry, const Pen *pen)
{
    const Round *round = as_round(geometry);
    stroke_band(pen, -round->half_height, round->bottom_radius, round->half_height, round->top_radius);
}

const ShapeType cylinder_type = {.traits = SHAPE_CONVEX,
                                 .form = CONVEX_CYLINDER,
                                 .extent = cylinder_extent,
                                 .tessellate = tessellate_cylinder,
                                 .ray_entry = enter_cylinder,
                                 .support = cylinder_support,
                                 .draw_outline = draw_cylinder,
                                 .summarize = round_summarize,
                                 .write = round_write};
