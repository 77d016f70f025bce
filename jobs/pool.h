// Threads that make the calls they are asked to, spin briefly for more, and then park. To a team it is one more host.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Pool Pool;

// Its threads have nothing better to do, and waking one costs tens of microseconds, so they outwait serial stretches.
#define POOL_PATIENCE_MICROSECONDS 400

// `capacity`, the most calls that can be waiting, is a power of two from 2.
size_t pool_size(uint32_t threads, uint32_t capacity);

// Starts a pool in pool_size() bytes, aligned to a cache line. Null if the system refuses a thread.
Pool *pool_start(void *memory, uint32_t threads, uint32_t capacity);

// Makes the calls that are still waiting, and ends the threads.
void pool_stop(Pool *pool);

// A HostRequest whose context is a Pool. Any thread may call it.
uint32_t pool_request(void *context, void (*work)(void *argument), void *argument, uint32_t count);
