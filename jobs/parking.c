// Parking: Concurrency Kit's event count over a futex on Linux, and a condition variable elsewhere.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "jobs/parking.h"

#include "jobs/atomic.h"

void parking_init(Parking *parking)
{
    parking->count = 0;
    monitor_init(&parking->monitor);
}

void parking_destroy(Parking *parking)
{
    monitor_destroy(&parking->monitor);
}

#if defined(JOBS_USE_CK) && defined(__linux__)

#include <ck_ec.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(struct ck_ec32) == sizeof(uint32_t), "Parking.count is the event count");

static int read_clock(const struct ck_ec_ops *ops, struct timespec *now)
{
    (void)ops;
    return clock_gettime(CLOCK_MONOTONIC, now);
}

// The deadline only serves single-producer mode, which can lose a waiter's flag. Ignoring it spares idle wake-ups.
static void wait_on_futex(const struct ck_ec_wait_state *state, const uint32_t *word, uint32_t expected,
                          const struct timespec *deadline)
{
    (void)state;
    (void)deadline;
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

static void wake_futex(const struct ck_ec_ops *ops, const uint32_t *word)
{
    (void)ops;
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static const struct ck_ec_ops futex_operations = {
    .gettime = read_clock, .wait32 = wait_on_futex, .wake32 = wake_futex, .busy_loop_iter = 1};
static const struct ck_ec_mode many_producers = {.ops = &futex_operations, .single_producer = false};

uint32_t parking_ticket(const Parking *parking)
{
    return ck_ec32_value((const struct ck_ec32 *)&parking->count);
}

void parking_wait(Parking *parking, uint32_t ticket)
{
    ck_ec32_wait((struct ck_ec32 *)&parking->count, &many_producers, ticket, NULL);
}

void parking_wake_all(Parking *parking)
{
    ck_ec32_inc((struct ck_ec32 *)&parking->count, &many_producers);
}

#else

uint32_t parking_ticket(const Parking *parking)
{
    return atomic_load_acquire(&parking->count);
}

void parking_wait(Parking *parking, uint32_t ticket)
{
    monitor_lock(&parking->monitor);
    while (atomic_load_acquire(&parking->count) == ticket)
        monitor_wait(&parking->monitor);
    monitor_unlock(&parking->monitor);
}

void parking_wake_all(Parking *parking)
{
    monitor_lock(&parking->monitor);
    atomic_add_ordered(&parking->count, 1);
    monitor_unlock(&parking->monitor);
    monitor_wake_all(&parking->monitor);
}

#endif
