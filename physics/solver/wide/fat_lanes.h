// The wide form of physics/bodies/fat_box.c, for bodies that have just been through a step.
#pragma once

#include "physics/solver/wide/body_lanes.h"
#include "physics/tuning.h"

// What a fat box has to hold.
typedef struct Footprint {
    Wide3 place;        // the centre of mass, rounded to float
    Wide3 above, below; // m from there to the sides of the body's box
    Wide3 move;         // of the next step, as far as contacts look ahead
    Wide swing;         // m that turning may add to that
    Wide size, margin;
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
    const Wide4 core = wide_load(boxes, offsetof(BodyBox, core_center));
    const WideMat3 axes = wide_quat_to_matrix(rotation);
    const WideMat3 spread = {wide3_abs(axes.x), wide3_abs(axes.y), wide3_abs(axes.z)};
    const Wide3 center = wide_mat_apply(&axes, wide3_of(core));
    const Wide3 half =
        wide3_add(wide_mat_apply(&spread, wide3_of(wide_load(boxes, offsetof(BodyBox, core_half)))), wide3_all(core.w));
    footprint->above = wide3_min(wide3_add(center, half), wide3_all(radius));
    footprint->below = wide3_min(wide3_sub(half, center), wide3_all(radius));

    const Wide size = wide_min(footprint->size, wide_splat(FAT_SIZE_LIMIT));
    footprint->margin = 0.5f * wide_max(CONTACT_MARGIN * size, wide_min(wide_splat(SMALLEST_MARGIN), 0.5f * size));
}

// `move` and `angle` are those of a step at the present speeds.
ALWAYS_INLINE void look_ahead(Footprint *footprint, WideInt flags, Wide3 move, Wide angle, Wide lever)
{
    const Mask driven = wide_has_bits(flags, BODY_DRIVEN);
    const Wide ahead =
        wide_select(wide_has_bits(flags, BODY_JOINED), wide_splat(LOOK_AHEAD_JOINED), wide_splat(LOOK_AHEAD));
    footprint->move = wide3_limit(move, wide_select(driven, wide_splat(HUGE_FLOAT), ahead * footprint->size));
    footprint->swing =
        lever * wide_min(angle, wide_select(driven, wide_splat(DRIVEN_TURN_AHEAD), wide_splat(TURN_AHEAD)));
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
    const WideBox needed =
        padded_box(footprint, wide3_add(rounding, wide3_all(footprint->margin + footprint->swing)), footprint->move);
    const Wide3 upper = wide3_sub(wide3_of(wide_load(boxes, offsetof(BodyBox, fat_upper))), footprint->place),
                lower = wide3_sub(wide3_of(wide_load(boxes, offsetof(BodyBox, fat_lower))), footprint->place);
    const Wide3 room_above = wide3_sub(upper, needed.upper), room_below = wide3_sub(needed.lower, lower);
    const Wide shortfall = largest_of(wide3_negate(wide3_min(room_above, room_below)));
    const Wide excess = largest_of(wide3_sub(wide3_add(room_above, room_below), wide3_scale(rounding, wide_splat(12))));
    const Wide allowed =
        0.4f * footprint->size + 4.0f * footprint->swing + 2 * FAT_STEPS * largest_of(wide3_abs(footprint->move));
    return wide_positive(shortfall) | wide_less(allowed, excess);
}

ALWAYS_INLINE WideBox new_fat_box(const Footprint *footprint)
{
    const Wide spare = (FAT_MARGIN - 0.5f * CONTACT_MARGIN) * wide_min(footprint->size, wide_splat(FAT_SIZE_LIMIT));
    const Wide3 room = wide3_add_scaled(wide3_all(footprint->margin + spare + 2.0f * footprint->swing),
                                        wide3_abs(footprint->place), wide_splat(FLOAT_ROUNDING));
    const Wide3 beyond = wide3_limit(wide3_scale(footprint->move, wide_splat(FAT_STEPS - 1)), footprint->size);
    const WideBox box = padded_box(footprint, room, wide3_add(footprint->move, beyond));
    return (WideBox){wide3_add(footprint->place, box.lower), wide3_add(footprint->place, box.upper)};
}
