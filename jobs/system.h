// What the scheduler needs from the operating system: a clock, threads, and a way to sleep.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined(_WIN32)
typedef void *ThreadHandle;
typedef struct Monitor {
    void *lock, *changed; // an SRWLOCK and a CONDITION_VARIABLE, without <windows.h>
} Monitor;
#elif defined(__wasm__)
#define SYSTEM_HAS_NO_THREADS
typedef int ThreadHandle;
typedef struct Monitor {
    int unused;
} Monitor;
#else
#include <pthread.h>
typedef pthread_t ThreadHandle;
typedef struct Monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} Monitor;
#endif

// Nanoseconds on a clock that never goes back and that all threads share.
uint64_t system_now(void);

// How many cores the machine has, and how many of them the process may run on, however this thread is pinned; at
// least 1.
uint32_t system_machine_cores(void);
uint32_t system_cores(void);

// The same, but 1 where the only core of all its threads may be a pin or a limit on the process.
uint32_t system_cores_in_use(void);

// Offers this core to another thread. A nap does so even to threads of lower priority.
void system_yield(void);
void system_nap(void);

typedef struct Thread {
    ThreadHandle handle;
    void (*run)(void *context);
    void *context;
} Thread;

// The thread may run on all of system_cores(). `thread` stays where it is until it is joined.
bool thread_start(Thread *thread, void (*run)(void *context), void *context);
void thread_join(Thread *thread);

// A lock with a condition variable.
void monitor_init(Monitor *monitor);
void monitor_destroy(Monitor *monitor);
void monitor_lock(Monitor *monitor);
void monitor_unlock(Monitor *monitor);
void monitor_wait(Monitor *monitor);
void monitor_wake_all(Monitor *monitor);
