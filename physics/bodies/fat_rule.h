// How much room a fat box leaves around a body: its contact margin, and where its next step may take it, with some to
// spare. Edits apply it to one body in fat_box.c, and the solver to a register of them.
#pragma once

#include "physics/base/wide.h"
#include "physics/bodies/bodies.h"
#include "physics/bodies/margins.h"

// m on every side of the body's box, and a move to sweep that along.
typedef struct FatRoom {
    Wide all_round;
    Wide3 move;
} FatRoom;

// The next step, as far as contacts look ahead.
typedef struct Outlook {
    Wide3 move;
    Wide swing; // m that turning may add
    Wide size, margin;
    Mask outruns; // it moves so much farther that it would leave a roomier box too within the step
} Outlook;

// `move` and `angle` are those of a step at the present speeds. No sweep could stop a kinematic body, so its contacts
// look all the way.
ALWAYS_INLINE Outlook look_ahead(WideInt flags, Wide size, Wide lever, Wide3 move, Wide angle)
{
    const Mask driven = wide_has_bits(flags, BODY_DRIVEN);
    const Wide ahead = wide_select(wide_has_bits(flags, BODY_BULLET) & ~wide_has_bits(flags, BODY_JOINED),
                                   wide_splat(LOOK_AHEAD), wide_splat(LOOK_AHEAD_DYNAMIC));
    const Wide farthest = wide_select(driven, wide_splat(HUGE_FLOAT), ahead * size);
    const Wide3 span = wide3_abs(move);
    return (Outlook){
        .move = wide3_limit(move, farthest),
        .outruns = wide_less(farthest + size, wide_max(span.x, wide_max(span.y, span.z))),
        .swing = lever * wide_min(angle, wide_select(driven, wide_splat(DRIVEN_TURN_AHEAD), wide_splat(TURN_AHEAD))),
        .size = size,
        .margin = 0.5f * contact_margin(wide_min(size, wide_splat(FAT_SIZE_LIMIT))),
    };
}

ALWAYS_INLINE FatRoom needed_room(const Outlook *outlook)
{
    return (FatRoom){outlook->margin + outlook->swing, outlook->move};
}

// Reaching far ahead saves searches but makes pairs, so a fast body gets fewer steps of room than a slow one.
ALWAYS_INLINE FatRoom given_room(const Outlook *outlook)
{
    const Wide spare = (FAT_MARGIN - 0.5f * CONTACT_MARGIN) * wide_min(outlook->size, wide_splat(FAT_SIZE_LIMIT));
    const Wide3 beyond = wide3_limit(wide3_scale(outlook->move, wide_splat(FAT_STEPS - 1)), outlook->size);
    return (FatRoom){outlook->margin + spare + outlook->swing + wide_keep(~outlook->outruns, outlook->swing),
                     wide3_add(outlook->move, wide3_keep(~outlook->outruns, beyond))};
}
