// The kinds of one piece, which a few numbers or a cloud describe.
#include "physics/shapes/hull.h"
#include "physics/shapes/plane.h"
#include "physics/shapes/round.h"
#include "runtime/api/shape_checks.h"
#include "runtime/api/shape_makers.h"
#include "runtime/api/shape_reader.h"
#include "runtime/world/convert.h"

#define DEFAULT_HULL_VERTICES 64

cairn_status make_sphere(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const float *radius = definition;
    TRY(check_shape_size(call, "radius", *radius));
    made->geometry = sphere_create(heap, *radius);
    return CAIRN_OK;
}

cairn_status cairn_shape_sphere(cairn_world *world, float radius, cairn_shape *shape)
{
    return shape_make(world, __func__, make_sphere, &radius, shape);
}

cairn_status cairn_asset_sphere(cairn_builder *builder, float radius, cairn_asset **asset)
{
    return asset_make(builder, __func__, make_sphere, &radius, asset);
}

cairn_status read_saved_sphere(ShapeReader *in)
{
    return shape_reader_make(in, make_sphere, &(float){read_float(in->reader)});
}

cairn_status make_box(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const cairn_vec3 *half_extents = definition;
    TRY(check_shape_size(call, "half_extents.x", half_extents->x));
    TRY(check_shape_size(call, "half_extents.y", half_extents->y));
    TRY(check_shape_size(call, "half_extents.z", half_extents->z));
    made->geometry = box_create(heap, vec_from_api(*half_extents));
    return CAIRN_OK;
}

cairn_status cairn_shape_box(cairn_world *world, cairn_vec3 half_extents, cairn_shape *shape)
{
    return shape_make(world, __func__, make_box, &half_extents, shape);
}

cairn_status cairn_asset_box(cairn_builder *builder, cairn_vec3 half_extents, cairn_asset **asset)
{
    return asset_make(builder, __func__, make_box, &half_extents, asset);
}

cairn_status read_saved_box(ShapeReader *in)
{
    const cairn_vec3 half_extents = read_shape_vec3(in->reader);
    return shape_reader_make(in, make_box, &half_extents);
}

static cairn_status check_radii(const Call *call, const RoundDef *def)
{
    if (def->bottom_radius != 0)
        TRY(check_shape_size(call, "bottom_radius", def->bottom_radius));
    if (def->top_radius != 0 || def->bottom_radius == 0)
        TRY(check_shape_size(call, "top_radius", def->top_radius));
    return CAIRN_OK;
}

cairn_status make_capsule(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const RoundDef *def = definition;
    if (def->half_height != 0)
        TRY(check_shape_size(call, "half_height", def->half_height));
    TRY(check_radii(call, def));
    made->geometry = capsule_create(heap, def->half_height, def->bottom_radius, def->top_radius);
    return CAIRN_OK;
}

cairn_status cairn_shape_capsule(cairn_world *world, float half_height, float bottom_radius, float top_radius,
                                 cairn_shape *shape)
{
    return shape_make(world, __func__, make_capsule, &(RoundDef){half_height, bottom_radius, top_radius}, shape);
}

cairn_status cairn_asset_capsule(cairn_builder *builder, float half_height, float bottom_radius, float top_radius,
                                 cairn_asset **asset)
{
    return asset_make(builder, __func__, make_capsule, &(RoundDef){half_height, bottom_radius, top_radius}, asset);
}

cairn_status read_saved_capsule(ShapeReader *in)
{
    const cairn_vec3 size = read_shape_vec3(in->reader);
    return shape_reader_make(in, make_capsule, &(RoundDef){size.x, size.y, size.z});
}

cairn_status make_cylinder(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const RoundDef *def = definition;
    TRY(check_shape_size(call, "half_height", def->half_height));
    TRY(check_radii(call, def));
    made->geometry = cylinder_create(heap, def->half_height, def->bottom_radius, def->top_radius);
    return CAIRN_OK;
}

cairn_status cairn_shape_cylinder(cairn_world *world, float half_height, float bottom_radius, float top_radius,
                                  cairn_shape *shape)
{
    return shape_make(world, __func__, make_cylinder, &(RoundDef){half_height, bottom_radius, top_radius}, shape);
}

cairn_status cairn_asset_cylinder(cairn_builder *builder, float half_height, float bottom_radius, float top_radius,
                                  cairn_asset **asset)
{
    return asset_make(builder, __func__, make_cylinder, &(RoundDef){half_height, bottom_radius, top_radius}, asset);
}

cairn_status read_saved_cylinder(ShapeReader *in)
{
    const cairn_vec3 size = read_shape_vec3(in->reader);
    return shape_reader_make(in, make_cylinder, &(RoundDef){size.x, size.y, size.z});
}

static const char no_definition = 0;

static cairn_status make_plane(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    (void)call, (void)definition;
    made->geometry = plane_create(heap);
    return CAIRN_OK;
}

cairn_status cairn_shape_plane(cairn_world *world, cairn_shape *shape)
{
    return shape_make(world, __func__, make_plane, &no_definition, shape);
}

cairn_status cairn_asset_plane(cairn_builder *builder, cairn_asset **asset)
{
    return asset_make(builder, __func__, make_plane, &no_definition, asset);
}

cairn_status read_saved_plane(ShapeReader *in)
{
    return shape_reader_make(in, make_plane, &no_definition);
}

cairn_hull_def cairn_hull_defaults(const cairn_vec3 *points, uint32_t point_count)
{
    return (cairn_hull_def){points, point_count, DEFAULT_HULL_VERTICES, {1, 1, 1}};
}

static cairn_status make_hull(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const cairn_hull_def *def = definition;
    if (def->max_vertices < 4 || def->max_vertices > HULL_MAX_VERTICES)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "max_vertices is %u, and must be from 4 to 255",
                         def->max_vertices);
    TRY(check_shape_points(call, "points", def->points, def->point_count, def->scale));
    const Cloud cloud = {vecs_from_api(def->points), def->point_count, vec_from_api(def->scale)};
    if (hull_create(heap, cloud, def->max_vertices, &made->geometry) == BUILD_DEGENERATE)
        return call_fail(call, CAIRN_ERROR_DEGENERATE,
                         "the hull's %u points span no volume: they lie in a plane, on a line or within 0.02 mm",
                         def->point_count);
    return CAIRN_OK;
}

cairn_status cairn_shape_hull(cairn_world *world, const cairn_hull_def *def, cairn_shape *shape)
{
    return shape_make(world, __func__, make_hull, def, shape);
}

cairn_status cairn_asset_hull(cairn_builder *builder, const cairn_hull_def *def, cairn_asset **asset)
{
    return asset_make(builder, __func__, make_hull, def, asset);
}

cairn_status read_saved_hull(ShapeReader *in)
{
    cairn_hull_def def = cairn_hull_defaults(NULL, 0);
    def.points = read_shape_points(in, &def.point_count);
    def.max_vertices = def.point_count;
    return shape_reader_make(in, make_hull, &def);
}
