#include "physics/collision/slices.h"

#include "physics/collision/contact/gather.h"
#include "physics/collision/contact/manifold.h"
#include "physics/collision/contact/turns.h"

typedef struct SlicedTouch {
    Touch touch;
    uint32_t turn;
} SlicedTouch;

static SlicedTouch *touch_at(const Slice *slice, size_t bytes)
{
    return (SlicedTouch *)(void *)(slice->room + bytes);
}

void slice_add_touch(Slice *slice, const Touch *touch)
{
    if (slice->used_bytes + sizeof(SlicedTouch) <= slice->room_bytes)
        *touch_at(slice, slice->used_bytes) = (SlicedTouch){*touch, slice->turns - 1};
    slice->used_bytes += sizeof(SlicedTouch);
}

void collide_slice(PairTest *test, Slice *slice)
{
    test->pieces_tested = test->triangles_tested = slice->turns = 0;
    slice->used_bytes = 0;
    gather_slice(test, slice);
    slice->pieces_tested = test->pieces_tested;
    slice->triangles_tested = test->triangles_tested;
}

static void commit_in_turn(Touches *touches, const Slice *slices)
{
    size_t next[MOST_SLICES] = {0};
    for (uint32_t turn = 0; turn < slices->turns; turn++) {
        const Slice *slice = &slices[turn % slices->of];
        size_t *at = &next[slice->index];
        for (; *at < slice->used_bytes && touch_at(slice, *at)->turn == turn; *at += sizeof(SlicedTouch)) {
            *touches_next(touches) = touch_at(slice, *at)->touch;
            touches_commit(touches);
        }
    }
}

static uint32_t merge_slices(PairTest *test, const Slice *slices, Patch patches[MAX_PATCHES])
{
    Touches touches;
    touches_begin(&touches, test, patches);
    test->pieces_tested = test->triangles_tested = 0;
    for (const Slice *slice = slices; slice < slices + slices->of; slice++) {
        test->pieces_tested += slice->pieces_tested;
        test->triangles_tested += slice->triangles_tested;
        touches.clearance = min_float(touches.clearance, slice->clearance);
        touches.has_triangle_pairs |= slice->has_triangle_pairs;
    }
    commit_in_turn(&touches, slices);
    return touches_finish(&touches);
}

uint32_t collide_from_slices(PairTest *test, const Slice *slices, Patch patches[MAX_PATCHES])
{
    for (const Slice *slice = slices; slice < slices + slices->of; slice++)
        if (slice->used_bytes > slice->room_bytes)
            return collide(test, patches);
    const uint32_t count = merge_slices(test, slices, patches);
    clear_spare_marks(patches, count);
    return count;
}
