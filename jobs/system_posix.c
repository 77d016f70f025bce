// jobs/system.h on POSIX.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _DARWIN_C_SOURCE
#define _DARWIN_C_SOURCE
#endif
#include "jobs/system.h"

#if !defined(_WIN32) && !defined(SYSTEM_HAS_NO_THREADS)

#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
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

#ifdef __linux__

// Linux has an affinity for each thread and none for the process. The set is empty on a machine with more cores than it
// can hold.
static cpu_set_t cores_of_threads(void)
{
    cpu_set_t cores, more;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *entry; threads && (entry = readdir(threads));)
        if (sched_getaffinity((pid_t)strtol(entry->d_name, NULL, 10), sizeof more, &more) == 0)
            CPU_OR(&cores, &cores, &more);
    if (threads)
        closedir(threads);
    return cores;
}

// A single core is taken for a game that has pinned its only thread. Its parent still has the cores that it began with.
static cpu_set_t cores_of_process(void)
{
    cpu_set_t cores = cores_of_threads(), more;
    if (CPU_COUNT(&cores) == 1 && sched_getaffinity(getppid(), sizeof more, &more) == 0)
        CPU_OR(&cores, &cores, &more);
    return cores;
}

static uint32_t count_of(cpu_set_t cores)
{
    return CPU_COUNT(&cores) ? (uint32_t)CPU_COUNT(&cores) : system_machine_cores();
}

uint32_t system_cores(void)
{
    return count_of(cores_of_process());
}

uint32_t system_cores_in_use(void)
{
    return count_of(cores_of_threads());
}

// A thread starts with the affinity of its creator. If the system refuses another, it only runs slower.
static void unpin(ThreadHandle thread)
{
    const cpu_set_t cores = cores_of_process();
#ifdef __ANDROID__
    sched_setaffinity(pthread_gettid_np(thread), sizeof cores, &cores);
#else
    pthread_setaffinity_np(thread, sizeof cores, &cores);
#endif
}

#else

uint32_t system_cores(void)
{
    return system_machine_cores();
}

uint32_t system_cores_in_use(void)
{
    return system_cores();
}

static void unpin(ThreadHandle thread)
{
    (void)thread;
}

#endif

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
    if (started)
        unpin(thread->handle);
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
