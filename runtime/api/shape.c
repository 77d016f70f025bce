// The life of a shape, and the kinds that a few numbers or a cloud describe.
#include "physics/shapes/hull.h"
#include "physics/shapes/plane.h"
#include "physics/shapes/round.h"
#include "runtime/api/shape_checks.h"
#include "runtime/world/convert.h"

#define DEFAULT_HULL_VERTICES 64

static bool is_finite(cairn_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

cairn_status check_shape_points(const Call *call, const char *name, const cairn_vec3 *points, uint32_t count,
                                cairn_vec3 scale)
{
    TRY(check_pointer(call, name, points));
    if (count > MAX_SHAPE_ITEMS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "there are %u %s, and the limit is %u", count, name,
                         MAX_SHAPE_ITEMS);
    if (!is_finite(scale))
        return call_fail(call, CAIRN_ERROR_NOT_FINITE, "scale is not finite");
    for (uint32_t i = 0; i < count; i++) {
        if (!is_finite(points[i]))
            return call_fail(call, CAIRN_ERROR_NOT_FINITE, "%s[%u] is not finite", name, i);
        const Vec3 reach = vec_abs(vec_mul(vec_from_api(points[i]), vec_from_api(scale)));
        if (max_float(reach.x, max_float(reach.y, reach.z)) > MAX_SHAPE_SIZE)
            return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE,
                             "%s[%u], once scaled, is more than 1e+06 m from the origin", name, i);
    }
    return CAIRN_OK;
}

cairn_status shape_make(cairn_world *world, const char *caller, ShapeMaker *maker, const void *def, cairn_shape *shape)
{
    BEGIN_CALL_AS(world, caller);
    TRY(check_pointer(&call, "def", def));
    TRY(check_pointer(&call, "shape", shape));
    if (!shape_table_reserve(&world->shapes, &world->heap))
        return call_out_of_memory(&call);
    MadeShape made = {0};
    TRY(maker(&call, &world->heap, def, &made));
    if (!made.geometry)
        return call_out_of_memory(&call);
    *shape = shape_handle(world, shape_table_add(&world->shapes, made.geometry, made.parts));
    return CAIRN_OK;
}

cairn_status cairn_shape_destroy(cairn_world *world, cairn_shape shape)
{
    BEGIN_CALL(world);
    TRY(check_shape(&call, "shape", shape));
    const uint32_t uses = world->shapes.slots.items[shape.index].uses;
    if (uses)
        return call_fail(&call, CAIRN_ERROR_IN_USE, "shape %u is still used by %u bodies or parts", shape.index, uses);
    shape_table_remove(&world->shapes, &world->heap, shape.index);
    return CAIRN_OK;
}

typedef struct SimpleDef {
    GeometryKind kind;
    cairn_vec3 half_extents;
    float half_height, bottom_radius, top_radius;
} SimpleDef;

static cairn_status check_round(const Call *call, const SimpleDef *def)
{
    if (def->half_height != 0 || def->kind != GEOMETRY_CAPSULE)
        TRY(check_shape_size(call, "half_height", def->half_height));
    if (def->bottom_radius != 0)
        TRY(check_shape_size(call, "bottom_radius", def->bottom_radius));
    if (def->top_radius != 0 || def->bottom_radius == 0)
        TRY(check_shape_size(call, "top_radius", def->top_radius));
    return CAIRN_OK;
}

static cairn_status make_simple(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const SimpleDef *def = definition;
    switch (def->kind) {
    case GEOMETRY_SPHERE:
        TRY(check_shape_size(call, "radius", def->top_radius));
        made->geometry = sphere_create(heap, def->top_radius);
        break;
    case GEOMETRY_BOX:
        TRY(check_shape_size(call, "half_extents.x", def->half_extents.x));
        TRY(check_shape_size(call, "half_extents.y", def->half_extents.y));
        TRY(check_shape_size(call, "half_extents.z", def->half_extents.z));
        made->geometry = box_create(heap, vec_from_api(def->half_extents));
        break;
    case GEOMETRY_CAPSULE:
        TRY(check_round(call, def));
        made->geometry = capsule_create(heap, def->half_height, def->bottom_radius, def->top_radius);
        break;
    case GEOMETRY_CYLINDER:
        TRY(check_round(call, def));
        made->geometry = cylinder_create(heap, def->half_height, def->bottom_radius, def->top_radius);
        break;
    default:
        made->geometry = plane_create(heap);
    }
    return CAIRN_OK;
}

cairn_status cairn_shape_sphere(cairn_world *world, float radius, cairn_shape *shape)
{
    return shape_make(world, __func__, make_simple, &(SimpleDef){GEOMETRY_SPHERE, .top_radius = radius}, shape);
}

cairn_status cairn_shape_box(cairn_world *world, cairn_vec3 half_extents, cairn_shape *shape)
{
    return shape_make(world, __func__, make_simple, &(SimpleDef){GEOMETRY_BOX, .half_extents = half_extents}, shape);
}

cairn_status cairn_shape_capsule(cairn_world *world, float half_height, float bottom_radius, float top_radius,
                                 cairn_shape *shape)
{
    const SimpleDef def = {GEOMETRY_CAPSULE, {0, 0, 0}, half_height, bottom_radius, top_radius};
    return shape_make(world, __func__, make_simple, &def, shape);
}

cairn_status cairn_shape_cylinder(cairn_world *world, float half_height, float bottom_radius, float top_radius,
                                  cairn_shape *shape)
{
    const SimpleDef def = {GEOMETRY_CYLINDER, {0, 0, 0}, half_height, bottom_radius, top_radius};
    return shape_make(world, __func__, make_simple, &def, shape);
}

cairn_status cairn_shape_plane(cairn_world *world, cairn_shape *shape)
{
    return shape_make(world, __func__, make_simple, &(SimpleDef){.kind = GEOMETRY_PLANE}, shape);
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
