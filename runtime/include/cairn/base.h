/* Numbers, handles and errors, and the rules that every call follows.
 *
 * Units     Metres, kilograms, seconds and radians. Axes are right-handed.
 * Pointers  None may be null unless its comment says so, or it is an array of no items. The library keeps none past the
 *           call, but for callbacks and their contexts.
 * Errors    A call that fails returns a status other than CAIRN_OK and leaves the world as it was. It writes no result,
 *           except that a `create` call sets its object pointer to null. cairn_world_error() says what was wrong.
 * Lists     A call with `capacity` and `count` sets the count to the number of items. If they do not fit, it still
 *           does, and fails with CAIRN_ERROR_TOO_SMALL; so a null array and a capacity of 0 ask for the count.
 * Threads   Any number of threads may make calls that take a `const cairn_world *` at once. A call that takes a
 *           `cairn_world *` needs that world to itself. During a step both kinds fail with CAIRN_ERROR_BUSY, unless
 *           their comment says otherwise. Worlds share nothing, and may pass from thread to thread. A call that takes
 *           no world or other object is safe on any thread, at any time.
 * Growth    A minor release may add fields at the end of a struct, and enumerators at the end of an enum. So start a
 *           struct from its *_defaults() function or, if it has none, from zeros; give a switch a default; and compile
 *           against the minor version that you link. The structs in this header never change. */
#ifndef CAIRN_BASE_H
#define CAIRN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(CAIRN_BUILDING_DLL)
#define CAIRN_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CAIRN_API __attribute__((visibility("default")))
#else
#define CAIRN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The version of these headers. */
#define CAIRN_VERSION_MAJOR 1
#define CAIRN_VERSION_MINOR 1
#define CAIRN_VERSION_PATCH 0
#define CAIRN_VERSION (CAIRN_VERSION_MAJOR * 10000U + CAIRN_VERSION_MINOR * 100U + CAIRN_VERSION_PATCH)

#define CAIRN_MAX_POSITION 1e7 /* m from the origin, on each axis */
#define CAIRN_MAX_SPEED 1e5f   /* m/s or rad/s, on each axis */
#define CAIRN_NONE 0xFFFFFFFFU /* in place of a part or triangle index */

/* What a call returns. Only CAIRN_OK is 0. */
typedef enum cairn_status {
    CAIRN_OK = 0,
    CAIRN_ERROR_NULL,          /* a required pointer is null */
    CAIRN_ERROR_BAD_HANDLE,    /* a handle is null, destroyed, or from another world */
    CAIRN_ERROR_NOT_FINITE,    /* a NaN or an infinity */
    CAIRN_ERROR_OUT_OF_RANGE,  /* a number or index outside what its comment allows */
    CAIRN_ERROR_INVALID,       /* arguments that do not go together, such as a joint from a body to itself */
    CAIRN_ERROR_DEGENERATE,    /* geometry with no volume or area */
    CAIRN_ERROR_IN_USE,        /* a shape that a body or a compound still has, or an index that is taken */
    CAIRN_ERROR_BUSY,          /* the world is in the middle of a step */
    CAIRN_ERROR_OUT_OF_MEMORY, /* the allocator or the budget refused; see cairn_memory.needed_bytes */
    CAIRN_ERROR_TOO_SMALL,     /* a result buffer is too small; the count says what it takes */
    CAIRN_ERROR_UNSUPPORTED,   /* an instruction set, a file version or a feature that this build or CPU lacks */
    CAIRN_ERROR_BAD_DATA,      /* a truncated or corrupt file or checkpoint */
    CAIRN_ERROR_SYSTEM,        /* the operating system refused a thread, a read or a write */
    CAIRN_ERROR_MISSING        /* a saved world needs a level shape or body that this world lacks */
} cairn_status;

/* An offset, a direction or a rate. */
typedef struct cairn_vec3 {
    float x, y, z;
} cairn_vec3;

/* A place in the world, in m. Doubles keep it exact far from the origin. */
typedef struct cairn_position {
    double x, y, z;
} cairn_position;

/* A rotation. Any length from 0.5 to 2 is accepted and normalised; the identity is {0, 0, 0, 1}. */
typedef struct cairn_quat {
    float x, y, z, w;
} cairn_quat;

/* A frame: what is in it is turned, then moved. */
typedef struct cairn_pose {
    cairn_position position;
    cairn_quat rotation;
} cairn_pose;

/* Shapes, bodies and joints that are simulated together: see world.h. */
typedef struct cairn_world cairn_world;

/* Handles are values; all zeros is the null handle. `index` is small, dense and the same on every run, so it can
 * index the caller's arrays. `stamp` tells a live handle from a stale or foreign one. It differs from world to world
 * and from run to run unless cairn_world_def.tag is set, so do not sort by it, hash it or send it otherwise. */
typedef struct cairn_body {
    uint32_t index, stamp;
} cairn_body;

/* A handle too: see shape.h. */
typedef struct cairn_shape {
    uint32_t index, stamp;
} cairn_shape;

/* A handle too: see joint.h. */
typedef struct cairn_joint {
    uint32_t index, stamp;
} cairn_joint;

/* The linked library's CAIRN_VERSION. It fits these headers if the two are equal once divided by 100. */
CAIRN_API uint32_t cairn_version(void);

/* The enumerator's own name, such as "CAIRN_ERROR_NULL". Never null. */
CAIRN_API const char *cairn_status_name(cairn_status status);

#ifdef __cplusplus
}
#endif
#endif
