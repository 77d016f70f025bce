// The life of a shape.
#include "runtime/api/shape_checks.h"
#include "runtime/world/convert.h"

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
