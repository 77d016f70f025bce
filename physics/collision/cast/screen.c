#include "physics/collision/cast/screen.h"

// The stretch of the way on which no axis so far separates the box from the triangles.
typedef struct Passage {
    Wide enter, leave;
} Passage;

ALWAYS_INLINE void narrow_passage(Passage *passage, Shadows shadows, Wide rounding, Wide rate)
{
    // The small term lets an axis of no length exclude nothing.
    const Wide radius = shadows.radius + rounding + 1e-15f;
    const Wide pace = 1.0f / wide_select(wide_abs(rate) > 1e-25f, rate, wide_splat(1e-25f));
    const Wide one = (shadows.low - radius) * pace, other = (shadows.high + radius) * pace;
    passage->enter = wide_max(wide_min(one, other), passage->enter);
    passage->leave = wide_min(wide_max(one, other), passage->leave);
}

ALWAYS_INLINE Wide moving_entries(const FourTriangles *four, Vec3 half, Wide rounding, Vec3 direction, float reach)
{
    Passage passage = {wide_splat(0), wide_splat(reach)};
    UNROLLED for (int axis = 0; axis < 3; axis++)
        narrow_passage(&passage, box_face_shadows(four, half, axis), rounding, wide_splat(vec_at(direction, axis)));
    if (!mask_lanes(passage.enter <= passage.leave))
        return wide_splat(INFINITY);

    // A sliver's normal has few digits, so all three corners are measured along it.
    Shadows face = triangle_face_shadows(four, half);
    const Wide second = wide3_dot(face.axis, four->corners[1]), third = wide3_dot(face.axis, four->corners[2]);
    face.low = wide_min(face.low, wide_min(second, third));
    face.high = wide_max(face.high, wide_max(second, third));
    narrow_passage(&passage, face, rounding * wide3_length(face.axis), wide3_dot(face.axis, wide3_splat(direction)));
    if (!mask_lanes(passage.enter <= passage.leave))
        return wide_splat(INFINITY);

    UNROLLED for (int i = 0; i < 9; i++)
    {
        const Shadows shadows = edge_shadows(four, half, i / 3, i % 3);
        const Wide3 axis = shadows.axis;
        narrow_passage(&passage, shadows, rounding * wide_sqrt(axis.x * axis.x + axis.y * axis.y),
                       edge_rates(&shadows, direction, i / 3));
    }
    return wide_select(passage.enter <= passage.leave, passage.enter, wide_splat(INFINITY));
}

// m by which the sums over these triangles may be off.
ALWAYS_INLINE Wide rounding_errors(const FourTriangles *four)
{
    const Wide3 far =
        wide3_max(wide3_max(wide3_abs(four->corners[0]), wide3_abs(four->corners[1])), wide3_abs(four->corners[2]));
    return 8 * FLOAT_ROUNDING * (far.x + far.y + far.z);
}

void screen_triangles(const CoreBox *box, Vec3 direction, float reach, const PackedTriangle *triangles, uint32_t count,
                      Wide *entries)
{
    const Vec3 way = mat_apply_transposed(box->region.axes, direction), far = vec_abs(box->region.center);
    const float rounding = box->rounding + 4 * FLOAT_ROUNDING * (far.x + far.y + far.z);
    for (uint32_t first = 0; first < count; first += 4) {
        const FourTriangles four = load_triangles_in_box(triangles, first, count, box);
        const Wide room = rounding + rounding_errors(&four);
        const Wide least =
            !vec_is_zero(direction)
                ? moving_entries(&four, box->half, room, way, reach)
                : wide_max((vec_is_zero(box->half) ? triangle_distances(&four) : face_gaps(&four, box->half)) - room,
                           wide_splat(0));
        entries[first / 4] = wide_select(lanes_below(first / 4, count), least, wide_splat(INFINITY));
    }
}
