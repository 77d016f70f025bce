// Waiting for another thread without sleeping: spin at first, then give the core away, since with more threads than
// cores the one that is waited for may need it.
#pragma once

#include "jobs/atomic.h"
#include "jobs/system.h"

#define SPINS_PER_CLOCK_READ 32
#define SPIN_YIELD_AFTER 20000 // ns; longer than most stages, so that a hand-over rarely meets a system call
#define SPIN_NAP_AFTER 5000000 // ns

// Starts as all zeros.
typedef struct Spin {
    uint32_t turns;
    uint64_t since, waited; // ns
} Spin;

static inline void spin_once(Spin *spin)
{
    if (++spin->turns % SPINS_PER_CLOCK_READ && spin->waited < SPIN_YIELD_AFTER) {
        spin_pause();
        return;
    }
    const uint64_t now = system_now();
    if (!spin->since)
        spin->since = now;
    spin->waited = now - spin->since;
    if (spin->waited >= SPIN_NAP_AFTER)
        system_nap();
    else if (spin->waited >= SPIN_YIELD_AFTER)
        system_yield();
}
