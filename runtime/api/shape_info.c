// What a caller may read back of a shape.
#include "physics/shapes/shape_type.h"
#include "runtime/api/shape_checks.h"
#include "runtime/world/convert.h"

const char *cairn_shape_kind_name(cairn_shape_kind kind)
{
    static const char *const names[] = {"sphere", "capsule", "box",          "cylinder", "hull",
                                        "plane",  "mesh",    "height field", "compound", "instance"};
    _Static_assert(sizeof names / sizeof *names == GEOMETRY_KIND_COUNT, "every kind has a name");
    return (unsigned)kind < GEOMETRY_KIND_COUNT ? names[kind] : NULL;
}

static cairn_shape_info describe(const Geometry *geometry)
{
    const ShapeSummary summary = geometry_summary(geometry);
    return (cairn_shape_info){.kind = (cairn_shape_kind)geometry->kind,
                              .lower = vec_to_api(summary.bounds.lower),
                              .upper = vec_to_api(summary.bounds.upper),
                              .unit_mass = mass_to_api(&geometry->unit_mass),
                              .half_height = summary.half_height,
                              .bottom_radius = summary.bottom_radius,
                              .top_radius = summary.top_radius,
                              .vertex_count = summary.vertex_count,
                              .triangle_count = summary.triangle_count,
                              .degenerate_triangles = summary.degenerate_triangles,
                              .part_count = summary.part_count,
                              .hash = geometry->hash};
}

cairn_status cairn_shape_get_info(const cairn_world *world, cairn_shape shape, cairn_shape_info *info)
{
    BEGIN_CALL(world);
    TRY(check_shape(&call, "shape", shape));
    TRY(check_pointer(&call, "info", info));
    *info = describe(geometry_of_shape(world, shape));
    return CAIRN_OK;
}

cairn_status cairn_asset_get_info(const cairn_asset *asset, cairn_shape_info *info)
{
    if (!asset || !info)
        return CAIRN_ERROR_NULL;
    const FloatMode host_mode = float_mode_enter();
    *info = describe(asset->geometry);
    float_mode_leave(host_mode);
    return CAIRN_OK;
}

static void copy_triangle(void *context, const Vec3 corners[3])
{
    cairn_vec3 **next = context;
    for (int i = 0; i < 3; i++)
        *(*next)++ = vec_to_api(corners[i]);
}

static cairn_status list_triangles(const Call *call, const Geometry *geometry, cairn_vec3 *corners, uint32_t capacity,
                                   uint32_t *count)
{
    const uint64_t needed = geometry ? 3 * tessellation_size(geometry) : 0;
    if (needed > UINT32_MAX)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "the compound has too many corners to count; draw its parts");
    TRY(check_list(call, corners, capacity, (uint32_t)needed, count));
    if (geometry)
        tessellate(geometry, copy_triangle, &corners);
    return CAIRN_OK;
}

cairn_status cairn_shape_get_triangles(const cairn_world *world, cairn_shape shape, cairn_vec3 *corners,
                                       uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_shape(&call, "shape", shape));
    return list_triangles(&call, geometry_of_shape(world, shape), corners, capacity, count);
}

cairn_status cairn_body_get_triangles(const cairn_world *world, cairn_body body, cairn_vec3 *corners, uint32_t capacity,
                                      uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    return list_triangles(&call, world->simulation.bodies.poses[body.index].geometry, corners, capacity, count);
}
