// The last seconds of a recording, in a ring of fixed size. They are kept and dropped by the segment: a keyframe, and
// the blocks up to the next. Shapes are kept beside the ring, for as long as a segment needs them.
#pragma once

#include "physics/base/heap.h"

typedef bool WriteBytes(void *context, const void *bytes, size_t size);

typedef struct Segment {
    size_t size;
    double seconds;
} Segment;

typedef struct KeptShape {
    unsigned char *block;
    size_t size;
    uint32_t id;
    uint64_t last_segment; // that needs it, counted from the start of the recording
} KeptShape;

typedef struct BlackBox {
    unsigned char *ring; // null unless the recording is a black box
    size_t capacity, start, used;
    double keep_seconds;
    ARRAY(Segment) segments;
    uint64_t dropped;        // segments
    ARRAY(KeptShape) shapes; // by rising id
} BlackBox;

// These two are false for want of memory. A keyframe's block is the first that is added to its segment.
bool black_box_begin_segment(BlackBox *box, Heap *heap);
bool black_box_keep_shape(BlackBox *box, Heap *heap, uint32_t id, const unsigned char *block, size_t size);

// The newest segment needs the shape.
void black_box_use_shape(BlackBox *box, uint32_t id);

// Adds a block that covers so many seconds. False if it does not fit beside the rest of its segment.
bool black_box_add(BlackBox *box, Heap *heap, const unsigned char *block, size_t size, double seconds);

// The newest segment fills half of the ring, so it is time for the next.
bool black_box_wants_keyframe(const BlackBox *box);

bool black_box_write(const BlackBox *box, WriteBytes *write, void *context);
void black_box_release(BlackBox *box, Heap *heap);
