// A recording that is being made. Entries gather in a block, which goes to the game or into the black box after each
// step. The first failure ends the recording; from then on these functions do nothing.
#pragma once

#include "runtime/record/arguments.h"
#include "runtime/record/black_box.h"

#define FORM_CACHE_SIZE 64

typedef struct BodyName {
    uint32_t stamp;
    char text[CAIRN_MAX_RECORDED_TEXT + 1];
} BodyName;

typedef struct Recorder {
    Listener listener; // first, so that the world's pointer to it is one to the recorder
    cairn_world *world;
    cairn_record_def def;
    cairn_record_info info;
    cairn_status failure;
    const char *cause; // of the failure

    Writer block;
    Writer opening; // the preamble and the first block, which name the revision and the forms
    BlackBox box;
    uint32_t steps_since_keyframe;
    bool changed_since_step;

    IndexArray shape_ids;         // by slot
    IndexArray shape_generations; // by slot: of the shape that was stored, or 0
    uint32_t next_shape_id;
    ARRAY(BodyName) names; // by body; a black box repeats them after each keyframe
    LoggedQuery *queries;  // the ring of the world's log, if they are recorded

    // Of the call or step that is under way.
    const Form *form;
    const cairn_character *characters;
    float dt;
    Answers answers;

    struct KnownForm {
        const char *name;
        const Form *form;
    } known_forms[FORM_CACHE_SIZE]; // by the address of the function's name
} Recorder;

static inline bool is_running(const Recorder *recorder)
{
    return recorder && recorder->info.state == CAIRN_RECORD_RUNNING;
}

void recorder_fail(Recorder *recorder, cairn_status status, const char *cause);

// Passes on whether an allocation succeeded, and ends the recording if not.
bool recorder_got_memory(Recorder *recorder, bool got);

typedef struct OpenEntry {
    EntryKind kind;
    uint64_t start; // in the block; 0 before the first try
} OpenEntry;

bool recorder_try_entry(Recorder *recorder, OpenEntry *entry);

// Runs the statement after it, which writes the entry's content to `recorder->block`. If that does not fit, the block
// grows and the statement runs again.
#define WRITE_ENTRY(recorder, kind) for (OpenEntry entry = {(kind), 0}; recorder_try_entry((recorder), &entry);)

// Sends the block on its way. It covers so many simulated seconds.
void recorder_flush(Recorder *recorder, double seconds);

void recorder_write_opening(Recorder *recorder);
void recorder_write_name(Recorder *recorder, cairn_body body, const char *text);

// Those that the game has run since the last call.
void recorder_write_queries(Recorder *recorder);

// Whether the shape that is in the slot now has been stored. The second call stores it, under a new id.
bool recorder_has_shape(const Recorder *recorder, uint32_t slot);
void recorder_store_shape(Recorder *recorder, uint32_t slot);

// With `new_shapes`, it stores the world's shapes first.
void recorder_write_keyframe(Recorder *recorder, KeyframeKind kind, bool new_shapes);

// A whole recording of what the black box holds.
bool recorder_hand_over(const Recorder *recorder, WriteBytes *write, void *context);

// Fills in all of the listener but `release`.
void recorder_listen(Recorder *recorder);
