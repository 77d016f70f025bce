// jobs/system.h on POSIX.
#define _GNU_SOURCE
#include "jobs/system.h"

#if !defined(_WIN32) && !defined(SYSTEM_HAS_NO_THREADS)

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

uint64_t system_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

uint32_t system_machine_cores(void)
{
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (uint32_t)online : 1;
}

uint32_t system_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    return system_machine_cores();
}

void system_yield(void)
{
    sched_yield();
}

void system_nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
}

static void *run_thread(void *argument)
{
    Thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

bool thread_start(Thread *thread, void (*run)(void *context), void *context)
{
    thread->run = run;
    thread->context = context;

    // A thread inherits its signal mask. Signals sent to the process are the host's business; faults and the ticks of
    // a sampling profiler belong to the thread that they happen on.
    static const int own_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof own_signals / sizeof *own_signals; i++)
        sigdelset(&blocked, own_signals[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const bool started = pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void thread_join(Thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void monitor_init(Monitor *monitor)
{
    *monitor = (Monitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
}

void monitor_destroy(Monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

void monitor_lock(Monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void monitor_unlock(Monitor *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}

void monitor_wait(Monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->lock);
}

void monitor_wake_all(Monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}

#endif
