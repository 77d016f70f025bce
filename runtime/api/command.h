// The one way in for every change to a world. A public function packs its arguments and submits them with its command,
// which is checked in full before anything is applied. So a call that fails leaves the world as it was, and whatever
// must know of every change can listen in submit_call().
#pragma once

#include "runtime/api/checks.h"

// Each function is optional.
typedef struct Command {
    // Sees the world only as const. It may set `call->item`, to name an item of a bulk call in its message.
    cairn_status (*check)(Call *call, const void *arguments);

    // Takes the memory that `apply` needs, or works out what it will do. The caller can see no change.
    cairn_status (*prepare)(const Call *call, cairn_world *world, void *arguments);

    // Cannot fail. It writes the call's results through the arguments.
    void (*apply)(cairn_world *world, void *arguments);

    // It changes nothing that a step reads, so a step that ran out of memory can still go on where it stopped.
    bool keeps_progress;

    // It has no bearing on any later result. For example, it only changes how much memory the world may take.
    bool is_unrecorded;

    // It needs no room for more edits to level bodies.
    bool never_allocates;

    // It may load or unload level bodies, or use their rows: see runtime/world/staging.h.
    bool locks_staging;
} Command;

// The present function and its arguments, for a recording: pointers, in the order of its form in
// runtime/record/forms.c.
#define CALL_WITH(...) CALL_WITH_ARRAYS(1, __VA_ARGS__)
#define CALL_WITH_ARRAYS(count, ...) (&(Invocation){__func__, (const void *const[]){__VA_ARGS__}, (count), NULL})

cairn_status submit_call(cairn_world *world, const Invocation *invocation, const Command *command, void *arguments);

// For a function that has no form. A recording gets the whole state that it leaves. `caller` is its name, for messages.
cairn_status submit(cairn_world *world, const char *caller, const Command *command, void *arguments);
