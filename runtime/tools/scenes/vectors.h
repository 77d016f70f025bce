// The API's numbers as the maths headers have them, and back, for the scenes and the viewer.
#pragma once

#include "physics/base/bounds.h"

#include <cairn/base.h>

static inline Vec3 to_vec(cairn_vec3 v)
{
    return (Vec3){v.x, v.y, v.z};
}

static inline cairn_vec3 from_vec(Vec3 v)
{
    return (cairn_vec3){v.x, v.y, v.z};
}

static inline Quat to_quat(cairn_quat q)
{
    return (Quat){{q.x, q.y, q.z}, q.w};
}

static inline cairn_quat from_quat(Quat q)
{
    return (cairn_quat){q.v.x, q.v.y, q.v.z, q.w};
}

static inline cairn_position moved_by(cairn_position p, Vec3 offset)
{
    return (cairn_position){p.x + offset.x, p.y + offset.y, p.z + offset.z};
}

static inline Vec3 offset_between(cairn_position from, cairn_position to)
{
    return (Vec3){(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
}
