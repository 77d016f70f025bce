// jobs/system.h on Windows.
#include "jobs/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(void *) && sizeof(CONDITION_VARIABLE) == sizeof(void *), "see Monitor");

uint64_t system_now(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)now.QuadPart, per_second = (uint64_t)frequency.QuadPart;
    return ticks / per_second * 1000000000U + ticks % per_second * 1000000000U / per_second;
}

uint32_t system_machine_cores(void)
{
    const DWORD cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return cores ? cores : 1;
}

uint32_t system_cores(void)
{
    DWORD_PTR allowed, present;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed != present && allowed)
        return (uint32_t)__builtin_popcountll(allowed);
    return system_machine_cores();
}

uint32_t system_cores_in_use(void)
{
    return system_cores();
}

void system_yield(void)
{
    SwitchToThread();
}

// Sleep(1) can last a whole frame, and SwitchToThread() already gives way to lower priorities.
void system_nap(void)
{
    SwitchToThread();
}

static DWORD WINAPI run_thread(void *argument)
{
    Thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

bool thread_start(Thread *thread, void (*run)(void *context), void *context)
{
    thread->run = run;
    thread->context = context;
    thread->handle = CreateThread(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void thread_join(Thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void monitor_init(Monitor *monitor)
{
    InitializeSRWLock((SRWLOCK *)&monitor->lock);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}

void monitor_destroy(Monitor *monitor)
{
    (void)monitor;
}

void monitor_lock(Monitor *monitor)
{
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void monitor_unlock(Monitor *monitor)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void monitor_wait(Monitor *monitor)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->changed, (SRWLOCK *)&monitor->lock, INFINITE, 0);
}

void monitor_wake_all(Monitor *monitor)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}

#endif
