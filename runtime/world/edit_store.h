// What has been changed in the shapes of single bodies. An edited body keeps its shape, which is never written. Its
// edits are records, and they alone are state: checkpoints and saves hold them, and nothing else of what is here.
// Collision sees a private copy of the geometry, which follows from the shape and the records.
//
// The records of a level body *wait* while it is not loaded. They then have no copy, and hold no use of the shape that
// it was loaded with. Other level bodies may meanwhile have its index, and records of their own.
#pragma once

#include "physics/shapes/height_field/edit.h"
#include "physics/simulation/lift.h"

#define EDIT_WORDS 26
#define SPAN_PARTS 64
#define EDIT_INDEX_BITS 28
#define JOURNAL_LENGTH 1024

// These values, and the layouts of the four kinds, are those of a saved world.
typedef enum EditKind { EDIT_HEAD, EDIT_PATCH, EDIT_SPAN, EDIT_PART } EditKind;
typedef enum PartState { PART_GONE, PART_DISABLED, PART_ENABLED } PartState;

// An edited body has one. All of it but `next` and `shape` is zero for a height field.
typedef struct EditHead {
    uint32_t is_piece;     // 1 if it has only the parts that its spans name
    uint32_t owns_parts;   // 1 once a part was added or moved
    uint32_t room;         // parts that its copy can hold
    uint32_t signature[2]; // of the parts that a piece began with, which are all that it has room for
    uint32_t id_count;     // ids that were ever given out
    uint32_t vacancies;    // ids of added parts that were removed again
} EditHead;

// All that a body's records rely on in its shape, so that they can be checked while they wait. The rest is zeros.
typedef struct Outline {
    uint32_t count_x, count_z, material_count; // of a height field
    uint32_t part_count;                       // of a compound
} Outline;

// A part that was added or moved.
typedef struct PlacedPart {
    uint64_t user_data, category, mask;
    int32_t group;
    uint32_t flags; // SAVED_PART_ bits
    Transform pose;
    Material material;
    float density;
} PlacedPart;

typedef struct Edit {
    uint32_t body;  // NONE in a free slot
    uint32_t key;   // its kind, and which patch, span or part it is
    uint32_t next;  // in the body's list, which starts at its head
    uint32_t shape; // of which it holds a use. A part with NONE is as in the base, and a head as its body was loaded.
    uint32_t stamp; // the generation of a level body, and 0 for any other
    uint32_t unused;
    union {
        uint32_t words[EDIT_WORDS];
        struct {
            EditHead head;
            Outline outline;
        };
        HeightPatch patch;
        uint8_t states[SPAN_PARTS]; // a PartState each
        PlacedPart part;
    };
} Edit;

_Static_assert(sizeof(Edit) == 128 && sizeof(PlacedPart) == 104, "the layout is that of a saved world");

// What a slot has beside its record. The last four belong to a head.
typedef struct EditLink {
    uint32_t next_in_bucket;
    bool is_waiting;
    uint32_t lowest_vacancy; // no id below it is vacant
    Geometry *copy;
    uint64_t built, changed; // Edits.clock when the copy was made, and when it was last written
} EditLink;

typedef struct EditName {
    uint32_t body, key;
} EditName;

// Blocks of one size that no copy has at present. None is given back, so a restore finds all that it needs.
typedef struct Shelf {
    void *first; // each starts with a pointer to the next
    uint32_t count, promised;
    uint32_t expected; // back from copies, before any is taken
} Shelf;

typedef struct Edits {
    ARRAY(const Edit) records; // they take the lowest free slot
    Pages pages;

    ARRAY(EditLink) links;
    IndexArray buckets;
    uint32_t live, lowest_free; // no slot below that is free
    ARRAY(Shelf) shelves;
    size_t promised;          // records
    uint32_t widest_source;   // in spans, of the bodies that are planned to lose pieces
    ARRAY(EditName) journal;  // a ring of what was last written to copies, for their mirrors
    uint64_t clock;           // entries so far
    ARRAY(EditName) restored; // during a restore
    Riders riders;
} Edits;

static inline uint32_t edit_key(EditKind kind, uint32_t index)
{
    return (uint32_t)kind << EDIT_INDEX_BITS | index;
}

static inline uint32_t key_kind(uint32_t key)
{
    return key >> EDIT_INDEX_BITS;
}

static inline uint32_t key_index(uint32_t key)
{
    return key & ((1U << EDIT_INDEX_BITS) - 1);
}

static inline Edit *write_edit(Edits *edits, uint32_t slot)
{
    pages_mark(&edits->pages, slot);
    return (Edit *)&edits->records.items[slot];
}

// The record's slot, or NONE. The second also finds one that waits.
uint32_t edits_find(const Edits *edits, uint32_t body, uint32_t key);
uint32_t edits_find_stamped(const Edits *edits, uint32_t body, uint32_t stamp, uint32_t key);

static inline const Edit *edits_get(const Edits *edits, uint32_t body, uint32_t key)
{
    const uint32_t slot = edits_find(edits, body, key);
    return slot == NONE ? NULL : &edits->records.items[slot];
}

// Memory is promised piece by piece, from a call of the first on. What was promised can then be taken without failing.
void edits_begin_plan(Edits *edits);
bool edits_promise_records(Edits *edits, Heap *heap, size_t count);
bool edits_promise_block(Edits *edits, Heap *heap, size_t bytes);
void edits_expect_block(Edits *edits, size_t bytes);

void *edits_take_block(Edits *edits, size_t bytes);
void edits_shelve_block(Edits *edits, void *block, size_t bytes);

// Adds a record of zeros with no shape. The body has its head already, whose stamp it gets, unless this is it.
uint32_t edits_add(Edits *edits, uint32_t body, uint32_t key);

// Enter the record of a slot in the index, and take it out.
void edits_link(Edits *edits, uint32_t slot);
void edits_unlink(Edits *edits, uint32_t slot);

// Makes the index for records that were read from a file.
bool edits_index_all(Edits *edits, Heap *heap);

void edits_release(Edits *edits, Heap *heap);
