#include "runtime/record/black_box.h"

#include <stdlib.h>
#include <string.h>

static uint64_t newest_segment(const BlackBox *box)
{
    return box->dropped + box->segments.count - 1;
}

bool black_box_begin_segment(BlackBox *box, Heap *heap)
{
    if (!ARRAY_RESERVE(heap, box->segments, box->segments.count + 1))
        return false;
    ARRAY_PUSH(box->segments, ((Segment){0, 0}));
    return true;
}

bool black_box_keep_shape(BlackBox *box, Heap *heap, uint32_t id, const unsigned char *block, size_t size)
{
    unsigned char *copy = ARRAY_RESERVE(heap, box->shapes, box->shapes.count + 1) ? heap_allocate(heap, size) : NULL;
    if (!copy)
        return false;
    memcpy(copy, block, size);
    ARRAY_PUSH(box->shapes, ((KeptShape){copy, size, id, newest_segment(box)}));
    return true;
}

static int compare_id(const void *id, const void *shape)
{
    const uint32_t wanted = *(const uint32_t *)id, own = ((const KeptShape *)shape)->id;
    return (wanted > own) - (wanted < own);
}

void black_box_use_shape(BlackBox *box, uint32_t id)
{
    KeptShape *shape = bsearch(&id, box->shapes.items, box->shapes.count, sizeof *shape, compare_id);
    shape->last_segment = newest_segment(box);
}

static void drop_oldest(BlackBox *box, Heap *heap)
{
    Segment *segments = box->segments.items;
    box->start = (box->start + segments->size) % box->capacity;
    box->used -= segments->size;
    memmove(segments, segments + 1, --box->segments.count * sizeof *segments);
    box->dropped++;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < box->shapes.count; i++) {
        const KeptShape shape = box->shapes.items[i];
        if (shape.last_segment < box->dropped)
            heap_release(heap, shape.block, shape.size);
        else
            box->shapes.items[kept++] = shape;
    }
    box->shapes.count = kept;
}

static double seconds_after_oldest(const BlackBox *box)
{
    double seconds = 0;
    for (uint32_t i = 1; i < box->segments.count; i++)
        seconds += box->segments.items[i].seconds;
    return seconds;
}

// How many of `size` bytes from `at` on lie before the ring's end.
static size_t before_end(const BlackBox *box, size_t at, size_t size)
{
    return size < box->capacity - at ? size : box->capacity - at;
}

bool black_box_add(BlackBox *box, Heap *heap, const unsigned char *block, size_t size, double seconds)
{
    Segment *newest = &box->segments.items[box->segments.count - 1];
    if (size > box->capacity - newest->size)
        return false;
    newest->size += size;
    newest->seconds += seconds;
    while (size > box->capacity - box->used || seconds_after_oldest(box) >= box->keep_seconds)
        drop_oldest(box, heap);
    const size_t at = (box->start + box->used) % box->capacity, first = before_end(box, at, size);
    memcpy(box->ring + at, block, first);
    memcpy(box->ring, block + first, size - first);
    box->used += size;
    return true;
}

bool black_box_wants_keyframe(const BlackBox *box)
{
    return box->ring && box->segments.items[box->segments.count - 1].size > box->capacity / 2;
}

bool black_box_write(const BlackBox *box, WriteBytes *write, void *context)
{
    for (uint32_t i = 0; i < box->shapes.count; i++)
        if (!write(context, box->shapes.items[i].block, box->shapes.items[i].size))
            return false;
    const size_t first = before_end(box, box->start, box->used);
    return write(context, box->ring + box->start, first) &&
           (first == box->used || write(context, box->ring, box->used - first));
}

void black_box_release(BlackBox *box, Heap *heap)
{
    for (uint32_t i = 0; i < box->shapes.count; i++)
        heap_release(heap, box->shapes.items[i].block, box->shapes.items[i].size);
    ARRAY_RELEASE(heap, box->shapes);
    ARRAY_RELEASE(heap, box->segments);
    heap_release(heap, box->ring, box->capacity);
}
