/* Running a step on the host's threads. */
#ifndef CAIRN_JOBS_H
#define CAIRN_JOBS_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The one hook into a job system. */
typedef struct cairn_scheduler {
    /* Asks for `work(argument)` to be called on up to `count` threads, when the host can. */
    void (*request)(void *context, void (*work)(void *argument), void *argument, uint32_t count);
    void *context;
} cairn_scheduler;

#ifdef __cplusplus
}
#endif
#endif
