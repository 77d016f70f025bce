// Job systems that treat a world's requests as badly as the contract allows.
#pragma once

#include <cairn/jobs.h>

typedef enum HostKind {
    HOST_OWN_POOL,   // no scheduler at all
    HOST_THREADS,    // a real thread for every worker, however few cores there are
    HOST_JITTERY,    // the same, but calls start after random delays and give up at once when idle
    HOST_FLOAT_MODE, // the same, on threads that round upward and flush denormals
    HOST_INLINE,     // makes each call inside the request, and leaves the thread rounding upward
    HOST_REVERSED,   // makes earlier calls inside the next request, the newest first
    HOST_LATE,       // makes no call until host_catch_up() or host_destroy()
    HOST_NEVER,      // takes nothing on
    HOST_KINDS
} HostKind;

typedef struct Host Host;

Host *host_create(HostKind kind, uint32_t threads);
cairn_scheduler host_scheduler(Host *host);

// Makes the calls that are waiting.
void host_catch_up(Host *host);

// How many calls it has taken on so far.
uint32_t host_calls(const Host *host);

void host_destroy(Host *host);

// Puts this thread into the default floating-point mode, or one that differs from it in every way but traps.
void use_odd_float_mode(bool odd);
bool float_mode_is_odd(void);

// Holds this thread up, now and then, for up to 100 microseconds. `seed` picks whether and for how long.
void delay_at_random(uint64_t seed);
