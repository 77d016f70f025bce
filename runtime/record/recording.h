// A recording that has been read: its entries in one piece, without their blocks, and an index to them. The size of
// every entry has been checked. What is in keyframes, shapes and arguments is checked when it is played.
#pragma once

#include "runtime/record/arguments.h"

typedef struct RecordEntry {
    uint32_t kind; // an EntryKind
    Reader content;
} RecordEntry;

typedef struct RecordedStep {
    cairn_recorded_step figures;
    uint32_t flags;
    uint64_t hash;
    uint64_t steps_before; // cairn_stats.steps as it began
    bool follows_restore;  // since the step before
    bool follows_load;     // likewise, of a world with another count of steps
    bool is_undone;        // by a later restore
    Reader calls;          // the entries since the step before, or since the last restore
    Reader rest;           // the entries after it
} RecordedStep;

// A world does not count the steps that take no time.
static inline uint64_t steps_after(const RecordedStep *step)
{
    return step->steps_before + (step->figures.dt > 0);
}

typedef struct Keyframe {
    uint32_t step;  // the last before it
    uint32_t kind;  // a KeyframeKind
    Reader content; // from the saved world's version on
    Reader rest;
} Keyframe;

typedef struct StoredShape {
    uint32_t id;
    Reader definition;
} StoredShape;

typedef struct RecordedName {
    cairn_body body;
    const char *text;
} RecordedName;

typedef struct Recording {
    unsigned char *bytes;
    size_t size, capacity;
    uint64_t revision, steps_before;
    bool has_end;
    FieldList query_fields;
    ARRAY(SavedForm) forms;
    ARRAY(RecordedStep) steps;
    ARRAY(Keyframe) keyframes;
    ARRAY(StoredShape) shapes; // by rising id
    ARRAY(cairn_marker) markers;
    ARRAY(RecordedName) names;
} Recording;

// Into a recording that is all zeros. It must be released even after a failure.
cairn_status recording_read(const Call *call, Heap *heap, const void *data, size_t size, Recording *recording);
void recording_release(Recording *recording, Heap *heap);

static inline RecordEntry read_entry(Reader *entries)
{
    const uint32_t kind = read_u8(entries);
    return (RecordEntry){kind, read_slice(entries, read_u32(entries))};
}

// The content of the ENTRY_ANSWERS that these entries start with; empty if they start with none.
static inline Reader answers_in(Reader entries)
{
    const RecordEntry next = read_entry(&entries);
    return next.kind == ENTRY_ANSWERS ? next.content : (Reader){entries.bytes, 0, false};
}

// A shape's definition, or null.
const Reader *recording_shape(const Recording *recording, uint32_t id);

// The last keyframe from which the end of the step can be reached.
const Keyframe *recording_keyframe_for(const Recording *recording, uint32_t step);
