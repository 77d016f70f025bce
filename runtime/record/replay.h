// A recording that is being played.
#pragma once

#include "runtime/record/recording.h"

struct cairn_replay {
    Heap heap;
    cairn_world *world;
    Recording recording;

    Reader rest; // the entries that have not been played
    uint32_t step, first_different_step;
    bool other_simulation;
    bool adrift; // it has differed from the recording since it last loaded a keyframe
    float step_ms;

    // Of the call or step that is being played.
    ByteArray values[MAX_COLUMNS];
    Answers answers;
    ARRAY(Asker) askers;
    ARRAY(cairn_hit) hits;
};

#define BEGIN_REPLAY_CALL(replay) BEGIN_CALL((replay) ? (replay)->world : NULL)

typedef struct RecordedCall {
    const Form *form;
    uint32_t flags;
    Arguments arguments; // its values last until the next call is read
} RecordedCall;

// From the content of an ENTRY_CALL.
cairn_status replay_read_call(const Call *call, cairn_replay *replay, Reader content, RecordedCall *recorded);

// The work of the public functions, whose arguments have been checked.
cairn_status replay_make_calls(const Call *call, cairn_replay *replay);
cairn_status replay_seek(const Call *call, cairn_replay *replay, uint32_t step);
cairn_status replay_take_step(const Call *call, cairn_replay *replay);
