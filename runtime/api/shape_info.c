// What a caller may read back of a shape.
#include "physics/shapes/compound.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/mesh.h"
#include "physics/shapes/round.h"
#include "physics/shapes/tessellate.h"
#include "runtime/api/shape_checks.h"
#include "runtime/world/convert.h"

static void describe_kind(const Geometry *geometry, cairn_shape_info *info)
{
    switch (geometry->kind) {
    case GEOMETRY_SPHERE:
    case GEOMETRY_CAPSULE:
    case GEOMETRY_CYLINDER:
        info->half_height = as_round(geometry)->half_height;
        info->bottom_radius = as_round(geometry)->bottom_radius;
        info->top_radius = as_round(geometry)->top_radius;
        info->upper.y = geometry_feature_extent(geometry, (Feature){NONE, NONE}, (Vec3){0, 1, 0});
        info->lower.y = -geometry_feature_extent(geometry, (Feature){NONE, NONE}, (Vec3){0, -1, 0});
        break;
    case GEOMETRY_HULL:
        info->vertex_count = as_hull(geometry)->vertex_count;
        info->triangle_count = 2 * info->vertex_count - 4;
        break;
    case GEOMETRY_MESH:
        info->vertex_count = as_mesh(geometry)->vertex_count;
        info->triangle_count = as_mesh(geometry)->triangle_count;
        info->degenerate_triangles = as_mesh(geometry)->slot_count - info->triangle_count;
        break;
    case GEOMETRY_HEIGHT_FIELD:
        info->vertex_count = as_height_field(geometry)->count_x * as_height_field(geometry)->count_z;
        info->triangle_count = as_height_field(geometry)->triangle_count;
        break;
    case GEOMETRY_COMPOUND:
        info->part_count = as_compound(geometry)->part_count;
        break;
    case GEOMETRY_BOX:
    case GEOMETRY_PLANE:
        break;
    }
}

cairn_status cairn_shape_get_info(const cairn_world *world, cairn_shape shape, cairn_shape_info *info)
{
    BEGIN_CALL(world);
    TRY(check_shape(&call, "shape", shape));
    TRY(check_pointer(&call, "info", info));
    const Geometry *geometry = world->shapes.slots.items[shape.index].geometry;
    const Bounds bounds = bounds_grow(geometry->core, geometry->rounding);
    *info = (cairn_shape_info){.kind = (cairn_shape_kind)geometry->kind,
                               .lower = vec_to_api(bounds.lower),
                               .upper = vec_to_api(bounds.upper),
                               .unit_mass = mass_to_api(&geometry->unit_mass)};
    describe_kind(geometry, info);
    return CAIRN_OK;
}

static void copy_triangle(void *context, const Vec3 corners[3])
{
    cairn_vec3 **next = context;
    for (int i = 0; i < 3; i++)
        *(*next)++ = vec_to_api(corners[i]);
}

cairn_status cairn_shape_get_triangles(const cairn_world *world, cairn_shape shape, cairn_vec3 *corners,
                                       uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_shape(&call, "shape", shape));
    const Geometry *geometry = world->shapes.slots.items[shape.index].geometry;
    const uint64_t needed = 3 * tessellation_size(geometry);
    if (needed > UINT32_MAX)
        return call_fail(&call, CAIRN_ERROR_OUT_OF_RANGE, "the compound has too many corners to count; draw its parts");
    TRY(check_list(&call, corners, capacity, (uint32_t)needed, count));
    tessellate(geometry, copy_triangle, &corners);
    return CAIRN_OK;
}
