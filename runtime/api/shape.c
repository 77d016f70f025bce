// The life of a shape, and of an asset.
#include "runtime/api/command.h"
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

typedef struct ShapeOrder {
    ShapeMaker *maker;
    const void *def;
    cairn_shape *shape;
    cairn_asset *asset;
    uint32_t *children;
} ShapeOrder;

static cairn_status check_order(Call *call, const void *arguments)
{
    const ShapeOrder *order = arguments;
    TRY(check_pointer(call, "def", order->def));
    return check_pointer(call, "shape", order->shape);
}

static bool has_implicit_children(const ShapeOrder *order)
{
    return order->asset->child_count && !order->children;
}

static cairn_status build_shape(const Call *call, cairn_world *world, void *arguments)
{
    ShapeOrder *order = arguments;
    if (!shape_table_reserve(&world->shapes, &world->heap, 1, 0))
        return call_out_of_memory(call);
    TRY(build_asset(call, &world->heap, order->maker, order->def, &order->asset, &order->children));
    if (!has_implicit_children(order) || shape_table_reserve_asset(&world->shapes, &world->heap, order->asset, false))
        return CAIRN_OK;
    asset_release(order->asset, &world->heap);
    return call_out_of_memory(call);
}

static void add_shape(cairn_world *world, void *arguments)
{
    const ShapeOrder *order = arguments;
    for (uint32_t i = 0; has_implicit_children(order) && i < order->asset->child_count; i++)
        shape_table_add_asset(&world->shapes, order->asset->children[i], true);
    *order->shape = shape_handle(world, shape_table_add(&world->shapes, order->asset, order->children));
}

cairn_status shape_make(cairn_world *world, const char *caller, ShapeMaker *maker, const void *def, cairn_shape *shape)
{
    static const Command command = {check_order, build_shape, add_shape, .keeps_progress = true};
    return submit_call(world, &(Invocation){.name = caller, .made = shape}, &command,
                       &(ShapeOrder){maker, def, .shape = shape});
}

static cairn_status check_asset(Call *call, const void *arguments)
{
    const ShapeOrder *order = arguments;
    TRY(check_pointer(call, "asset", order->asset));
    return check_pointer(call, "shape", order->shape);
}

static cairn_status make_room(const Call *call, cairn_world *world, void *arguments)
{
    const cairn_asset *asset = ((const ShapeOrder *)arguments)->asset;
    return shape_table_reserve_asset(&world->shapes, &world->heap, asset, false) ? CAIRN_OK : call_out_of_memory(call);
}

static void add_asset(cairn_world *world, void *arguments)
{
    const ShapeOrder *order = arguments;
    *order->shape = shape_handle(world, shape_table_add_asset(&world->shapes, order->asset, false));
}

cairn_status cairn_shape_from_asset(cairn_world *world, cairn_asset *asset, cairn_shape *shape)
{
    static const Command command = {check_asset, make_room, add_asset, .keeps_progress = true};
    return submit_call(world, &(Invocation){.name = __func__, .made = shape}, &command,
                       &(ShapeOrder){.shape = shape, .asset = asset});
}

void cairn_asset_retain(cairn_asset *asset)
{
    if (asset)
        asset_retain(asset);
}

void cairn_asset_release(cairn_asset *asset)
{
    if (asset)
        asset_release(asset, NULL);
}

static cairn_status check_unused(Call *call, const void *arguments)
{
    const cairn_shape *shape = arguments;
    TRY(check_shape(call, "shape", *shape));
    const uint32_t uses = call->world->shapes.slots.items[shape->index].uses;
    if (uses)
        return call_fail(call, CAIRN_ERROR_IN_USE, "shape %u is still used by %u bodies or shapes", shape->index, uses);
    return CAIRN_OK;
}

static void remove_shape(cairn_world *world, void *shape)
{
    shape_table_remove(&world->shapes, &world->heap, ((const cairn_shape *)shape)->index);
}

cairn_status cairn_shape_destroy(cairn_world *world, cairn_shape shape)
{
    static const Command command = {.check = check_unused, .apply = remove_shape, .keeps_progress = true};
    return submit_call(world, CALL_WITH(&shape), &command, &shape);
}
