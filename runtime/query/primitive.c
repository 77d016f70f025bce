#include "runtime/query/primitive.h"

#include "physics/shapes/hull.h"
#include "physics/shapes/round.h"
#include "runtime/api/shape_checks.h"
#include "runtime/world/convert.h"

cairn_primitive cairn_primitive_sphere(float radius)
{
    return (cairn_primitive){.kind = CAIRN_PRIMITIVE_SPHERE, .radius = radius};
}

cairn_primitive cairn_primitive_capsule(float half_height, float radius)
{
    return (cairn_primitive){.kind = CAIRN_PRIMITIVE_CAPSULE, .radius = radius, .half_height = half_height};
}

cairn_primitive cairn_primitive_box(cairn_vec3 half_extents)
{
    return (cairn_primitive){.kind = CAIRN_PRIMITIVE_BOX, .half_extents = half_extents};
}

cairn_status check_primitive(const Call *call, const cairn_primitive *primitive)
{
    if ((uint32_t)primitive->kind > CAIRN_PRIMITIVE_BOX)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "primitive.kind %u is no cairn_primitive_kind",
                         (unsigned)primitive->kind);
    if (primitive->kind == CAIRN_PRIMITIVE_BOX) {
        TRY(check_shape_size(call, "primitive.half_extents.x", primitive->half_extents.x));
        TRY(check_shape_size(call, "primitive.half_extents.y", primitive->half_extents.y));
        return check_shape_size(call, "primitive.half_extents.z", primitive->half_extents.z);
    }
    if (primitive->kind == CAIRN_PRIMITIVE_CAPSULE && primitive->half_height != 0)
        TRY(check_shape_size(call, "primitive.half_height", primitive->half_height));
    return check_shape_size(call, "primitive.radius", primitive->radius);
}

static void *take_room(void *context, size_t size, size_t alignment)
{
    PrimitiveRoom *room = context;
    void *memory = room->bytes + room->used;
    room->used += (size + alignment - 1) / alignment * alignment;
    return room->used <= sizeof room->bytes ? memory : NULL;
}

static void leave_room(void *context, void *memory, size_t size)
{
    (void)context, (void)memory, (void)size;
}

const Geometry *build_primitive(PrimitiveRoom *room, const cairn_primitive *primitive)
{
    Heap heap = {.allocate = take_room, .release = leave_room, .context = room};
    room->used = 0;
    if (primitive->kind == CAIRN_PRIMITIVE_SPHERE)
        return sphere_create(&heap, primitive->radius);
    if (primitive->kind == CAIRN_PRIMITIVE_CAPSULE)
        return capsule_create(&heap, primitive->half_height, primitive->radius, primitive->radius);
    return box_create(&heap, vec_from_api(primitive->half_extents));
}
