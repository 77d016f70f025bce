/* Running a step on the host's threads, or on a pool that worlds share. */
#ifndef CAIRN_JOBS_H
#define CAIRN_JOBS_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CAIRN_MAX_THREADS 256 /* of a world or a pool */

/* The one hook into a job system. A world that has a `request` starts no thread of its own. */
typedef struct cairn_scheduler {
    /* Asks for `count` calls of `work(argument)`, each on any thread, when the host can. Returns how many it takes on:
     * `count`, or fewer if it has no room. It is called from the thread that runs the step, with no lock held.
     *
     * A call helps with whichever step is running, and returns when that has no work for it. It may be made at once,
     * inside `request`, or at any later time, even after the world is destroyed: neither a step nor
     * cairn_world_destroy() waits for a call that has not begun. A call that is taken on is made at most once. If one
     * is never made, the world asks for one fewer from then on, and 40 bytes from malloc() are never freed. */
    uint32_t (*request)(void *context, void (*work)(void *argument), void *argument, uint32_t count);
    void *context;
    /* How long a call looks for more work before it gives its thread back; 0 for the default, 50. */
    uint32_t spin_microseconds;
    /* How many threads can run at the same moment; 0 for the machine's cores. A step uses no more than this, whatever
     * cairn_world_def.threads is, since threads that take turns on a core only hold each other up. It holds without a
     * `request` too, for the world's own threads. */
    uint32_t concurrency;
} cairn_scheduler;

/* How many cores this process may keep busy, held to 1 to CAIRN_MAX_THREADS: a value for cairn_world_def.threads. A
 * limit on the process counts, such as `taskset` or a Linux container's CPU quota. On Linux, ask before you pin
 * your only thread. It asks the system each time, so keep the answer. */
CAIRN_API uint32_t cairn_core_count(void);

/* Threads that any number of worlds can share. They use no CPU while no world steps. */
typedef struct cairn_pool cairn_pool;

/* Starts exactly `threads`, from 0 to CAIRN_MAX_THREADS. The thread that calls a step works too, so
 * cairn_core_count() - 1 fills the machine. The pool's memory comes from malloc(). */
CAIRN_API cairn_status cairn_pool_create(uint32_t threads, cairn_pool **pool);

/* Ends the threads. No world that uses the pool may be stepping, or step again. Null is allowed. */
CAIRN_API void cairn_pool_destroy(cairn_pool *pool);

/* The value for cairn_world_def.scheduler; all zeros for a null pool. Safe on any thread. */
CAIRN_API cairn_scheduler cairn_pool_scheduler(cairn_pool *pool);

/* A step that does not block: begin it, let threads help, ask whether it is done, finish it. The result is that of
 * cairn_world_step(), and the world is busy from begin to finish. */

/* Checks `dt`, asks the scheduler or the world's own threads to run the step, and returns. */
CAIRN_API cairn_status cairn_world_begin_step(cairn_world *world, float dt);

/* Lends this thread to the step. The first thread to come runs it to its end; later ones return when it has no work for
 * them. Any number of threads may call this at any time, until the world is destroyed; between steps it does nothing.
 */
CAIRN_API cairn_status cairn_world_help_step(cairn_world *world);

/* Whether cairn_world_finish_step() would return at once. Safe on any thread. It does no work, so in a world that has
 * no thread to run the step it stays false until some thread helps. */
CAIRN_API cairn_status cairn_world_is_step_done(const cairn_world *world, bool *done);

/* Does what is left of the step, alone if need be, and returns its status; CAIRN_ERROR_INVALID if none was begun. */
CAIRN_API cairn_status cairn_world_finish_step(cairn_world *world);

#ifdef __cplusplus
}
#endif
#endif
