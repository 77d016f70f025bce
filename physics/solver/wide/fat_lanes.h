// Fat boxes for bodies that have just been through a step, by the rule of physics/bodies/fat_rule.h.
#pragma once

#include "physics/bodies/fat_rule.h"
#include "physics/solver/wide/body_lanes.h"

// What a fat box has to hold.
typedef struct Footprint {
    Wide3 place;        // the centre of mass, rounded to float
    Wide3 above, below; // m from there to the sides of the body's box
    Outlook outlook;
} Footprint;

typedef struct WideBox {
    Wide3 lower, upper;
} WideBox;

ALWAYS_INLINE Wide3 wide3_all(Wide x)
{
    return (Wide3){x, x, x};
}

ALWAYS_INLINE Wide largest_of(Wide3 v)
{
    return wide_max(v.x, wide_max(v.y, v.z));
}

ALWAYS_INLINE void measure_body(Footprint *footprint, const Records *boxes, WideQuat rotation, Wide radius)
{
    const Wide3 core = LOAD_VEC3(boxes, BodyBox, core_center);
    const WideMat3 axes = wide_quat_to_matrix(rotation);
    const WideMat3 spread = {wide3_abs(axes.x), wide3_abs(axes.y), wide3_abs(axes.z)};
    const Wide3 center = wide_mat_apply(&axes, core);
    const Wide3 half = wide3_add(wide_mat_apply(&spread, LOAD_VEC3(boxes, BodyBox, core_half)),
                                 wide3_all(LOAD_FLOAT(boxes, BodyBox, rounding)));
    footprint->above = wide3_min(wide3_add(center, half), wide3_all(radius));
    footprint->below = wide3_min(wide3_sub(half, center), wide3_all(radius));
}

// The body's box about its centre, with `room` on every side, swept along `move`.
ALWAYS_INLINE WideBox padded_box(const Footprint *footprint, Wide3 room, Wide3 move)
{
    const Wide3 zero = wide3_splat(vec_splat(0));
    return (WideBox){wide3_sub(wide3_min(move, zero), wide3_add(footprint->below, room)),
                     wide3_add(wide3_max(move, zero), wide3_add(footprint->above, room))};
}

// Where the fat box is too small, or has become far too large.
ALWAYS_INLINE Mask needs_new_box(const Footprint *footprint, const Records *boxes)
{
    const Wide3 rounding = wide3_scale(wide3_abs(footprint->place), wide_splat(0.25f * FLOAT_ROUNDING));
    const Outlook *outlook = &footprint->outlook;
    const FatRoom room = needed_room(outlook);
    const WideBox needed = padded_box(footprint, wide3_add(rounding, wide3_all(room.all_round)), room.move);
    const Wide3 upper = wide3_sub(LOAD_VEC3(boxes, BodyBox, fat_upper), footprint->place),
                lower = wide3_sub(LOAD_VEC3(boxes, BodyBox, fat_lower), footprint->place);
    const Wide3 room_above = wide3_sub(upper, needed.upper), room_below = wide3_sub(needed.lower, lower);
    const Wide shortfall = largest_of(wide3_negate(wide3_min(room_above, room_below)));
    const Wide excess = largest_of(wide3_sub(wide3_add(room_above, room_below), wide3_scale(rounding, wide_splat(12))));
    const Wide allowed =
        FAT_EXCESS * outlook->size + 4.0f * outlook->swing + 2 * FAT_STEPS * largest_of(wide3_abs(outlook->move));
    return wide_positive(shortfall) | wide_less(allowed, excess);
}

ALWAYS_INLINE WideBox new_fat_box(const Footprint *footprint)
{
    const FatRoom room = given_room(&footprint->outlook);
    const Wide3 rounded =
        wide3_add_scaled(wide3_all(room.all_round), wide3_abs(footprint->place), wide_splat(FLOAT_ROUNDING));
    const WideBox box = padded_box(footprint, rounded, room.move);
    return (WideBox){wide3_add(footprint->place, box.lower), wide3_add(footprint->place, box.upper)};
}
