/* Between the step and the screen: fixed steps from uneven frames, poses between two steps, and a snapshot of all poses
 * that another thread draws from while the next step runs. base.h has the rules on threads. */
#ifndef CAIRN_FRAME_H
#define CAIRN_FRAME_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Turns the time that frames take into whole steps. It is the caller's own value, and belongs to no world. */
typedef struct cairn_clock {
    float dt;           /* s per step, 1e-6 to 1; default 1/60 */
    uint32_t max_steps; /* in one frame, at least 1, so that a slow frame does not cause a slower one. Default 4. */
    float blend;        /* out, 0 to 1: the share of a step that is left over; draw this far through the last step */
    double pending;     /* out: the same in seconds */
    double dropped;     /* out: s that `max_steps` has cut off so far */
} cairn_clock;

/* A clock at 60 Hz, with no time pending. */
CAIRN_API cairn_clock cairn_clock_defaults(void);

/* Adds `elapsed` seconds (0 to 1e9), and says how many steps of `dt` are now due. One thread at a time may use
 * a clock. */
CAIRN_API cairn_status cairn_clock_advance(cairn_clock *clock, double elapsed, uint32_t *steps);

/* Where the body was, from 0 at the start of the last step to 1 now. It turns about its centre of mass. */
CAIRN_API cairn_status cairn_body_get_blended_pose(const cairn_world *world, cairn_body body, float blend,
                                                   cairn_pose *pose);

/* A body as the reader sees it. */
typedef struct cairn_snapshot_body {
    cairn_body body;   /* null where no body has this index; the rest is then zero */
    cairn_shape shape; /* null if it has none */
    uint64_t user_data;
    cairn_pose pose;
    cairn_vec3 center; /* of mass, in the body's axes */
    cairn_vec3 move;   /* m that the centre moved in the last step */
    cairn_vec3 turn;   /* that step's rotation, as axis times angle in world axes */
    uint32_t flags;    /* as in cairn_body_def */
} cairn_snapshot_body;

/* All bodies at one moment. The array is the world's. */
typedef struct cairn_snapshot {
    const cairn_snapshot_body *bodies; /* by cairn_body.index */
    uint32_t count;
    uint64_t steps; /* as cairn_stats.steps, when it was published */
} cairn_snapshot;

/* Hands the present poses to the reader, without waiting for it. Sleeping and static bodies cost next to nothing. */
CAIRN_API cairn_status cairn_world_publish_snapshot(cairn_world *world);

/* The latest snapshot; an empty one before the first. For one reading thread at a time, which may call it during a step
 * or any other call but cairn_world_destroy(), and takes no lock. The bodies stay as they are until it calls again. */
CAIRN_API cairn_status cairn_world_acquire_snapshot(cairn_world *world, cairn_snapshot *snapshot);

/* As cairn_body_get_blended_pose(), on any thread. `blend` is held to 0 to 1; a null `body` gives the identity. */
CAIRN_API cairn_pose cairn_snapshot_blend(const cairn_snapshot_body *body, float blend);

#ifdef __cplusplus
}
#endif
#endif
