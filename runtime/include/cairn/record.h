/* Recordings: a world's starting state and everything that is done to it, to be played again without the game, on any
 * platform and with the same bits. base.h has the rules on threads. */
#ifndef CAIRN_RECORD_H
#define CAIRN_RECORD_H

#include <cairn/query.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CAIRN_RECORD_VERSION 1             /* of the recordings that this release writes; it reads all up to this */
#define CAIRN_RECORD_MAGIC "\211CRECD\r\n" /* the first 8 bytes of a recording */
#define CAIRN_MAX_RECORDED_TEXT 95         /* bytes of a marker or a name */

/* How to record. */
typedef struct cairn_record_def {
    /* Gets the recording in pieces, and returns false if it cannot take one. It runs on the thread that makes a call or
     * finishes a step, and must not call the world. Optional for a black box that has no trigger. */
    bool (*write)(void *context, const void *bytes, size_t size);
    void *context;
    uint32_t keyframe_steps; /* between two copies of the whole state, at least 1. Default 600. */

    /* Above 0, up to 1e6, this makes a black box. It writes nothing as it goes, and keeps at least so many simulated
     * seconds, as far as `keep_bytes` allows. Default 0. */
    float keep_seconds;
    size_t keep_bytes; /* beside its shapes; at least four keyframes. Default 64 MiB. */
    /* A black box's triggers. At the first, it hands all that it has to `write`, and the recording ends. */
    float spike_ms; /* a step takes longer than this; 0, the default, for never */
    bool on_frozen; /* a step gives CAIRN_EVENT_FROZEN. Default false. */

    /* Above 0, up to 1e6, it keeps so many of the game's queries for each step, and counts the rest. Default 0. */
    uint32_t max_queries;
} cairn_record_def;

/* A recording of everything from its start to its stop, once `write` is set. */
CAIRN_API cairn_record_def cairn_record_defaults(void);

/* Starts between any two steps. A world has one recording at a time, whose memory counts against its budget. If a write
 * or an allocation fails later, the recording ends, and the call or step that it was part of still succeeds. */
CAIRN_API cairn_status cairn_record_start(cairn_world *world, const cairn_record_def *def);

/* Writes the end, and frees the recording or the black box, if there is one. It does so even when it returns the
 * failure that ended the recording early. Destroying the world writes no end, so the recording reads as cut short. */
CAIRN_API cairn_status cairn_record_stop(cairn_world *world);

/* Both do nothing unless the world is being recorded. The text is copied. A marker belongs to the next step. */
CAIRN_API cairn_status cairn_record_mark(cairn_world *world, const char *text);
CAIRN_API cairn_status cairn_record_name_body(cairn_world *world, cairn_body body, const char *text);

/* Hands over what the black box holds, as a whole recording. The box goes on. `write` returns false to fail with
 * CAIRN_ERROR_SYSTEM. */
CAIRN_API cairn_status cairn_record_write_black_box(cairn_world *world,
                                                    bool (*write)(void *context, const void *bytes, size_t size),
                                                    void *context);

/* How a recording stands. */
typedef enum cairn_record_state {
    CAIRN_RECORD_OFF,
    CAIRN_RECORD_RUNNING,
    CAIRN_RECORD_FAILED, /* cairn_record_stop() says why */
    CAIRN_RECORD_SPIKE,  /* the black box was handed over, after a slow step */
    CAIRN_RECORD_FROZEN  /* likewise, after a step that froze a body */
} cairn_record_state;

/* The counts are since its start. */
typedef struct cairn_record_info {
    cairn_record_state state;
    uint32_t keyframes;
    uint64_t steps, bytes;
    uint64_t lost_queries; /* beyond `max_queries` */
} cairn_record_info;

/* Reads it, in constant time. */
CAIRN_API cairn_status cairn_record_get_info(const cairn_world *world, cairn_record_info *info);

/* A recording that is being played in a world. A call on it counts as one on that world, whose cairn_world_error() has
 * its messages. Its steps count from 1, also in the world's trace and profile; step 0 is the starting state. */
typedef struct cairn_replay cairn_replay;

/* Copies and checks the recording, and loads its starting state as cairn_world_load() would. The world keeps its
 * threads and the settings that do not shape the result. Any bytes are safe to pass: corrupt ones give
 * CAIRN_ERROR_BAD_DATA, and those of a later release CAIRN_ERROR_UNSUPPORTED. */
CAIRN_API cairn_status cairn_replay_open(cairn_world *world, const void *data, size_t size, cairn_replay **replay);

/* Frees the replay, and leaves the world as it is. Null is allowed, and so is a world that was destroyed first. */
CAIRN_API void cairn_replay_destroy(cairn_replay *replay);

/* Makes the calls that came before the next step, takes it, and checks its hash. One that differs is no failure: see
 * cairn_replay_info. Past the last step it gives CAIRN_ERROR_OUT_OF_RANGE. Calls made before a failure stay made. */
CAIRN_API cairn_status cairn_replay_step(cairn_replay *replay);

/* Makes only those calls, to show the world as the next step will find it. */
CAIRN_API cairn_status cairn_replay_make_calls(cairn_replay *replay);

/* Goes to the end of any step, by loading the last keyframe before it and playing on from there. */
CAIRN_API cairn_status cairn_replay_seek(cairn_replay *replay, uint32_t step);

/* A note from the game. */
typedef struct cairn_marker {
    const char *text; /* as the game gave it, so it may hold any bytes */
    uint32_t step;    /* the one that followed it */
} cairn_marker;

/* What a recording holds, and how far it has been played. */
typedef struct cairn_replay_info {
    uint32_t steps, keyframes;
    uint64_t steps_before;       /* cairn_stats.steps at its start */
    const cairn_marker *markers; /* in order; they last as long as the replay */
    uint32_t marker_count;
    bool cut_short;        /* it has no end, as after a crash; `steps` counts the whole ones */
    bool other_simulation; /* its release simulates differently, so the replay loads every keyframe that it passes */

    uint32_t step; /* the last one played */
    /* The first step that gave another hash than was recorded, or one of whose calls was refused; 0 for none. After
     * such a step, the replay loads the next keyframe that it passes. */
    uint32_t first_different_step;
    float step_ms; /* that the last step took here, without its calls */
} cairn_replay_info;

/* Reads it, in constant time. */
CAIRN_API cairn_status cairn_replay_get_info(const cairn_replay *replay, cairn_replay_info *info);

/* A step as it was recorded. */
typedef struct cairn_recorded_step {
    float dt;                       /* s */
    float ms;                       /* that it took in the game */
    uint32_t calls;                 /* made since the step before */
    uint32_t queries, lost_queries; /* likewise: those that were kept, and those that there was no room for */
    uint32_t seek_steps;            /* that cairn_replay_seek() plays to reach it; 0 if it has a keyframe */
} cairn_recorded_step;

/* Reads any step from 1, without playing it. */
CAIRN_API cairn_status cairn_replay_get_step(const cairn_replay *replay, uint32_t step, cairn_recorded_step *recorded);

/* A call that the game made, for people to read. */
typedef struct cairn_recorded_call {
    const char *name; /* such as "cairn_body_apply_force"; or "a new shape", or "a new state" for a restore or load */
    /* Such as "body 3, force (0, 90, 0), torque (0, 0, 0)". It gives handles by index, and leaves out the members of a
     * struct that have their defaults. */
    char arguments[504];
} cairn_recorded_call;

/* A query that the game ran, and what it found. */
typedef struct cairn_recorded_query {
    cairn_query query; /* without `ignored` and `accept` */
    uint32_t hit_count;
    cairn_body body; /* this and the rest are those of the first cairn_hit; zeros if the game got none */
    cairn_position point;
    cairn_vec3 normal;
    float distance;
} cairn_recorded_query;

/* These list what came before any step from 1, without playing it. One past the last step gives what came after that.
 * The calls are those that have `body` among their arguments, or all of them if it is null. */
CAIRN_API cairn_status cairn_replay_get_calls(cairn_replay *replay, uint32_t step, cairn_body body,
                                              cairn_recorded_call *calls, uint32_t capacity, uint32_t *count);
CAIRN_API cairn_status cairn_replay_get_queries(const cairn_replay *replay, uint32_t step,
                                                cairn_recorded_query *queries, uint32_t capacity, uint32_t *count);

/* The last name that the game gave the body, or "". It lasts as long as the replay, and may hold any bytes. */
CAIRN_API const char *cairn_replay_get_body_name(const cairn_replay *replay, cairn_body body);

/* How two recordings part. */
typedef enum cairn_difference_kind {
    CAIRN_DIFFERENCE_NONE,
    CAIRN_DIFFERENCE_CALL,         /* the games made different calls before the step, or their callbacks disagreed */
    CAIRN_DIFFERENCE_STATE,        /* a body differs at the start, or after the step, and a replay shows the same */
    CAIRN_DIFFERENCE_UNREPRODUCED, /* the calls agree, and a replay does not give the hash that one of them has */
    CAIRN_DIFFERENCE_LENGTH        /* they agree until one ends, before the step */
} cairn_difference_kind;

/* The first thing in which two recordings differ. Its texts are for people, and are empty where they do not apply. */
typedef struct cairn_difference {
    cairn_difference_kind kind;
    uint32_t step_a, step_b;   /* one step, as each recording counts it */
    uint32_t steps_later;      /* after which the body's values were taken, at a keyframe, if it is unreproduced */
    cairn_body body_a, body_b; /* one body, by its handle in each; null if the difference is about none */
    char call[64];             /* such as "cairn_body_apply_force" */
    char field[96];            /* such as "force.y" */
    char value_a[64], value_b[64];
} cairn_difference;

/* Compares two replays in different worlds, and leaves each at any step; messages go to the world of `a`. If the
 * recordings began at different steps of their games, it starts where the later one does. It passes over steps that a
 * restore undid. */
CAIRN_API cairn_status cairn_replay_compare(cairn_replay *a, cairn_replay *b, cairn_difference *difference);

#ifdef __cplusplus
}
#endif
#endif
