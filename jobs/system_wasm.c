// jobs/system.h on WebAssembly, which has one thread: none can be started, and there is nobody to wait for.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#include "jobs/system.h"

#ifdef SYSTEM_HAS_NO_THREADS

#include <time.h>

uint64_t system_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

uint32_t system_machine_cores(void)
{
    return 1;
}

uint32_t system_cores(void)
{
    return 1;
}

uint32_t system_cores_in_use(void)
{
    return system_cores();
}

void system_yield(void)
{
}

void system_nap(void)
{
}

bool thread_start(Thread *thread, void (*run)(void *context), void *context)
{
    *thread = (Thread){.run = run, .context = context};
    return false;
}

void thread_join(Thread *thread)
{
    (void)thread;
}

void monitor_init(Monitor *monitor)
{
    (void)monitor;
}

void monitor_destroy(Monitor *monitor)
{
    (void)monitor;
}

void monitor_lock(Monitor *monitor)
{
    (void)monitor;
}

void monitor_unlock(Monitor *monitor)
{
    (void)monitor;
}

void monitor_wait(Monitor *monitor)
{
    (void)monitor;
}

void monitor_wake_all(Monitor *monitor)
{
    (void)monitor;
}

#endif
