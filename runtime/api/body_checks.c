#include "runtime/api/body_checks.h"

#include "runtime/world/surfaces.h"

static cairn_status check_positive_or_zero(const Call *call, const char *what, float value, float low, float high)
{
    return value == 0 ? CAIRN_OK : check_number(call, what, value, low, high);
}

cairn_status check_mass(const Call *call, const cairn_mass *mass)
{
    TRY(check_positive_or_zero(call, "mass", mass->mass, 1e-9f, 1e15f));
    TRY(check_vec(call, "the centre of mass", mass->center, 1e6f));
    TRY(check_positive_or_zero(call, "inertia", mass->inertia.x, 1e-20f, 1e28f));
    TRY(check_positive_or_zero(call, "inertia", mass->inertia.y, 1e-20f, 1e28f));
    TRY(check_positive_or_zero(call, "inertia", mass->inertia.z, 1e-20f, 1e28f));
    return check_rotation(call, "inertia_axes", mass->inertia_axes);
}

cairn_status check_material(const Call *call, const cairn_material *material)
{
    cairn_status status;
    const char *error = material_error(material, &status);
    return error ? call_fail(call, status, "material: %s", error) : CAIRN_OK;
}

cairn_status check_flags(const Call *call, uint32_t flags)
{
    return flags & ~(uint32_t)BODY_CALLER_FLAGS
               ? call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "flags has unknown bits: 0x%x", flags)
               : CAIRN_OK;
}

cairn_status check_type_for(const Call *call, cairn_body_type type, const Geometry *geometry)
{
    if ((unsigned)type > CAIRN_BODY_DYNAMIC)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "type is no cairn_body_type");
    if (type == CAIRN_BODY_DYNAMIC && geometry && geometry->only_static)
        return call_fail(call, CAIRN_ERROR_INVALID, "a dynamic body cannot have a plane or a height field");
    return CAIRN_OK;
}

cairn_status check_shape_for(const Call *call, cairn_shape shape, cairn_body_type type, const Geometry **geometry)
{
    *geometry = geometry_of_shape(call->world, shape);
    if (!is_null_shape(shape))
        TRY(check_shape(call, "shape", shape));
    return check_type_for(call, type, *geometry);
}
