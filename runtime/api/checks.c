// Checks of the kinds of argument that calls of every sort take.
#include "runtime/api/checks.h"

#include "jobs/atomic.h"

#include <float.h>

cairn_status call_busy(const Call *call)
{
    return call_fail(call, CAIRN_ERROR_BUSY, "the world is in the middle of a step");
}

cairn_status check_idle(const Call *call)
{
    if (!call->world)
        return CAIRN_ERROR_NULL;
    return atomic_load_acquire(&call->world->stepping) ? call_busy(call) : CAIRN_OK;
}

cairn_status check_pointer(const Call *call, const char *what, const void *pointer)
{
    return pointer ? CAIRN_OK : call_fail(call, CAIRN_ERROR_NULL, "%s is null", what);
}

cairn_status call_bad_handle(const Call *call, const char *what, uint32_t index, uint32_t stamp)
{
    if (!index && !stamp)
        return call_fail(call, CAIRN_ERROR_BAD_HANDLE, "%s is the null handle", what);
    return call_fail(call, CAIRN_ERROR_BAD_HANDLE, "%s (index %u) has been destroyed, or is from another world", what,
                     index);
}

cairn_status check_body(const Call *call, const char *what, cairn_body body)
{
    if (!body_handle_is_live(call->world, body))
        return call_bad_handle(call, what, body.index, body.stamp);
    return CAIRN_OK;
}

cairn_status check_shape(const Call *call, const char *what, cairn_shape shape)
{
    return geometry_of_shape(call->world, shape) ? CAIRN_OK : call_bad_handle(call, what, shape.index, shape.stamp);
}

static cairn_status check_range(const Call *call, const char *what, double value, double low, double high)
{
    Fault fault;
    return is_in_range(&fault, what, NULL, value, low, high) ? CAIRN_OK : call_fault(call, &fault);
}

cairn_status check_number(const Call *call, const char *what, float value, float low, float high)
{
    return check_range(call, what, (double)value, (double)low, (double)high);
}

cairn_status check_vec(const Call *call, const char *what, cairn_vec3 v, float limit)
{
    TRY(check_number(call, what, v.x, -limit, limit));
    TRY(check_number(call, what, v.y, -limit, limit));
    return check_number(call, what, v.z, -limit, limit);
}

cairn_status check_direction(const Call *call, const char *what, cairn_vec3 v)
{
    TRY(check_vec(call, what, v, FLT_MAX));
    return v.x != 0 || v.y != 0 || v.z != 0 ? CAIRN_OK : call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "%s is zero", what);
}

cairn_status check_step_length(const Call *call, float dt)
{
    return dt == 0 ? CAIRN_OK : check_number(call, "dt", dt, 1e-6f, 1);
}

cairn_status check_position(const Call *call, const char *what, cairn_position position)
{
    TRY(check_range(call, what, position.x, -CAIRN_MAX_POSITION, CAIRN_MAX_POSITION));
    TRY(check_range(call, what, position.y, -CAIRN_MAX_POSITION, CAIRN_MAX_POSITION));
    return check_range(call, what, position.z, -CAIRN_MAX_POSITION, CAIRN_MAX_POSITION);
}

cairn_status check_rotation(const Call *call, const char *what, cairn_quat rotation)
{
    const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w,
                 length = sqrt(x * x + y * y + z * z + w * w);
    if (!isfinite(length))
        return call_fail(call, CAIRN_ERROR_NOT_FINITE, "%s is not finite", what);
    if (length < 0.5 || length > 2)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "%s has length %g, so it is no unit quaternion", what, length);
    return CAIRN_OK;
}

cairn_status check_list(const Call *call, const void *items, uint32_t capacity, uint32_t needed, uint32_t *count)
{
    TRY(check_pointer(call, "count", count));
    if (capacity)
        TRY(check_pointer(call, "the array", items));
    *count = needed;
    if (needed > capacity)
        return call_fail(call, CAIRN_ERROR_TOO_SMALL, "there are %u items, and room for %u", needed, capacity);
    return CAIRN_OK;
}

cairn_status check_buffer(const Call *call, const void *buffer, size_t capacity, uint64_t needed, size_t *size)
{
    TRY(check_pointer(call, "size", size));
    if (capacity)
        TRY(check_pointer(call, "buffer", buffer));
    *size = needed < SIZE_MAX ? (size_t)needed : SIZE_MAX;
    if (needed > capacity)
        return call_fail(call, CAIRN_ERROR_TOO_SMALL, "it takes %.0f bytes, and there is room for %.0f", (double)needed,
                         (double)capacity);
    return CAIRN_OK;
}
