// The way in for a host's threads. A host may make a call at once, late, or never, so the gate counts the calls that
// are owed, and outlives what is behind it until the last of them has come.
#pragma once

#include "jobs/atomic.h"

// Asks for up to `count` calls of `work(argument)`, and returns how many the host takes on.
typedef uint32_t HostRequest(void *context, void (*work)(void *argument), void *argument, uint32_t count);

// Starts with `holders` at 1, for its owner, and `inside` at 0.
typedef struct Gate {
    uint32_t holders; // the owner, and each call that has not yet returned
    uint32_t inside;  // calls that are in `serve`, plus GATE_CLOSED
    HostRequest *request;
    void (*serve)(void *context);
    void *context;                 // of both
    void (*release)(void *memory); // frees the gate, on any thread; null if no call can outlast its memory
} Gate;

static inline uint32_t gate_calls_out(const Gate *gate)
{
    return atomic_load_relaxed(&gate->holders) - 1;
}

// Asks the host for `count` more calls. False if it took on fewer.
bool gate_invite(Gate *gate, uint32_t count);

// Waits for the calls that are inside, and turns away all later ones. The owner may not use the gate again.
void gate_close(Gate *gate);
