/* The world: its settings, its memory, its step, and figures about it. base.h has the rules on threads. */
#ifndef CAIRN_WORLD_H
#define CAIRN_WORLD_H

#include <cairn/jobs.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The instruction set of the kernels. All give the same result. */
typedef enum cairn_simd {
    CAIRN_SIMD_AUTO, /* the fastest that this CPU has */
    CAIRN_SIMD_SCALAR,
    CAIRN_SIMD_SSE2,
    CAIRN_SIMD_AVX2,
    CAIRN_SIMD_AVX512,
    CAIRN_SIMD_NEON,
    CAIRN_SIMD_WASM128 /* the 128-bit SIMD of WebAssembly */
} cairn_simd;

/* "auto", "scalar", "sse2", "avx2", "avx512", "neon" or "wasm128"; null for any other value. */
CAIRN_API const char *cairn_simd_name(cairn_simd simd);

/* Whether this build and this CPU can run it. */
CAIRN_API bool cairn_simd_available(cairn_simd simd);

/* How pairs are found: by trees of boxes, the default, or by sweep-and-prune. Both find the same. */
typedef enum cairn_broadphase { CAIRN_BROADPHASE_TREE, CAIRN_BROADPHASE_SWEEP } cairn_broadphase;

/* What may change between any two steps. Start from cairn_world_get_settings(), or cairn_world_defaults(). */
typedef struct cairn_settings {
    cairn_vec3 gravity; /* m/s^2, up to 1e5 on each axis; default {0, -9.81, 0} */

    /* Each island picks its substeps from its load, within these bounds (1 to 65,536; defaults 1 and 256). It also
     * takes enough to keep a substep at 1/240 s or less, as far as the maximum allows. */
    uint32_t min_substeps, max_substeps;
    /* The most extra work for one step, in constraints times substeps, beyond twice each island's minimum. Short
     * steps count too. Default 2 million. */
    uint32_t substep_budget;
    /* 0 to 1; default 0. Toward 1, lever arms follow smaller turns and islands take more substeps, so tall stacks tip
     * exactly when they should, at a cost in speed. */
    float accuracy;

    float contact_slop;    /* m of overlap that is left alone. Default 0: it adds up per layer of a stack. */
    float push_out_speed;  /* m/s: the fastest that overlap is undone. Default 3. */
    float bounce_speed;    /* m/s: slower impacts do not bounce. Default 0.5. */
    float hit_event_speed; /* m/s: slower impacts report no hit. Default 1. */
    bool continuous;       /* sweep fast bodies, so that they do not pass through walls. Default true. */

    bool sleep;        /* default true */
    float sleep_speed; /* m/s, default 0.04: an island sleeps once all of it stays slower; less for small bodies */
    float sleep_time;  /* s for which it must; default 0.5 */

    /* The rest decides how the work is done, and never changes the result. Later releases may have other defaults
     * for the thresholds, or no use for one. Triangles and parts that have to be tested count toward them. */
    cairn_simd simd;
    cairn_broadphase broadphase;
    uint32_t thread_limit;             /* use at most this many of the world's threads; 0 for all */
    uint32_t serial_below;             /* step on the calling thread while fewer bodies than this are awake */
    uint32_t serial_below_moved;       /* likewise for finding pairs, by bodies that left their fat box */
    uint32_t serial_below_pairs;       /* likewise for the narrowphase, by pairs */
    uint32_t serial_below_constraints; /* solve an island with fewer constraints on one thread */

    /* This shapes the result again: the work that a step may spend on the stresses of structures, in chunks and bonds
     * times iterations. What does not fit goes on in later steps. Default 300,000. */
    uint32_t stress_budget;
} cairn_settings;

/* Where a world's memory comes from: give both functions, or neither for the C library's. The world calls them from one
 * thread at a time, which may be any of a step's. `alignment` is a power of two; `release` gets the size that was
 * allocated. */
typedef struct cairn_allocator {
    void *(*allocate)(void *context, size_t size, size_t alignment); /* may return null */
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} cairn_allocator;

/* Room to set aside, so that the world need not grow while it runs. */
typedef struct cairn_capacity {
    uint32_t bodies, joints;
    uint32_t pairs;    /* bodies whose bounds overlap */
    uint32_t contacts; /* patches where they touch */
} cairn_capacity;

/* What a world is created with. */
typedef struct cairn_world_def {
    cairn_settings settings;
    /* How many threads may work on a step, the caller included: 1 to 256; default 1. Without a `scheduler.request`
     * the world starts its own. It uses no more than there are cores, unless `scheduler.concurrency` says so;
     * cairn_stats.workers tells how many that leaves. */
    uint32_t threads;
    cairn_scheduler scheduler; /* optional: the host's job system, or a shared pool */
    cairn_allocator allocator; /* optional */
    size_t memory_budget;      /* bytes; 0 for no limit */
    cairn_capacity capacity;
    /* Mixed into the `stamp` of every handle, so that another world's handles are refused. The default, 0, picks a new
     * one each time. Give worlds the same tag for their handles, events and saved files to match byte for byte, as in a
     * lockstep game; they then cannot tell each other's handles from their own. It never changes the motion. */
    uint32_t tag;
} cairn_world_def;

/* One thread, Earth's gravity along -Y, and memory from the C library. */
CAIRN_API cairn_world_def cairn_world_defaults(void);

/* Why cairn_world_create() would refuse this definition, as a string literal; null if nothing is wrong with it. */
CAIRN_API const char *cairn_world_def_error(const cairn_world_def *def);

/* Makes an empty world. Any number may be created at once, on any threads. */
CAIRN_API cairn_status cairn_world_create(const cairn_world_def *def, cairn_world **world);

/* Frees everything in the world, after finishing a step that was begun. Null is allowed. */
CAIRN_API void cairn_world_destroy(cairn_world *world);

/* The message of the last call that failed, on any thread, or "". It lasts until the next failure. Safe during a step.
 * It names the function and the argument; its wording may change between releases. */
CAIRN_API const char *cairn_world_error(const cairn_world *world);

/* Reads or replaces the settings. A change of gravity wakes every body, and so does switching sleep off. */
CAIRN_API cairn_status cairn_world_get_settings(const cairn_world *world, cairn_settings *settings);
CAIRN_API cairn_status cairn_world_set_settings(cairn_world *world, const cairn_settings *settings);

/* Advances by `dt` seconds: 0, which moves nothing, or 1e-6 to 1. Out of memory, it moves nothing, and can be called
 * again once there is room. */
CAIRN_API cairn_status cairn_world_step(cairn_world *world, float dt);

/* A hash of the pose, velocity and sleep state of every body but the level's: equal on every thread count, CPU and
 * platform. */
CAIRN_API cairn_status cairn_world_get_hash(const cairn_world *world, uint64_t *hash);

/* Lists the bodies by index. */
CAIRN_API cairn_status cairn_world_get_bodies(const cairn_world *world, cairn_body *bodies, uint32_t capacity,
                                              uint32_t *count);

/* The handle of the body that has this index; CAIRN_ERROR_OUT_OF_RANGE if there is none. */
CAIRN_API cairn_status cairn_world_get_body(const cairn_world *world, uint32_t index, cairn_body *body);

/* How much is in a world. */
typedef struct cairn_stats {
    uint64_t steps; /* taken so far, but for those with a `dt` of 0 */
    uint32_t bodies, awake_bodies, joints, islands, awake_islands;
    uint32_t pairs;             /* bodies whose bounds overlap */
    uint32_t contacts;          /* patches where they touch, or are about to */
    uint32_t max_substeps;      /* of any island in the last step */
    uint32_t saturated_islands; /* see cairn_island.saturated */
    uint32_t threads;           /* cairn_world_def.threads */
    uint32_t workers;           /* how many of them a step may use, given the cores and `thread_limit` */
    cairn_simd simd;            /* never CAIRN_SIMD_AUTO */
} cairn_stats;

/* Reads them, in constant time. */
CAIRN_API cairn_status cairn_world_get_stats(const cairn_world *world, cairn_stats *stats);

/* Dynamic bodies that are linked by contacts or joints, as of their last step. */
typedef struct cairn_island {
    uint32_t id; /* as in traces; reused once the island is gone */
    uint32_t bodies, contacts, joints, substeps;
    float deepest_overlap; /* m */
    bool asleep;
    /* Its load asks for more substeps than it may have, so it is softer than it should be; or its speed asks for more
     * short steps, so it is followed less truly. */
    bool saturated;
    uint32_t short_steps; /* into which its step was cut, collision included, because it moved fast; usually 1 */
} cairn_island;

/* Lists the islands by id. */
CAIRN_API cairn_status cairn_world_get_islands(const cairn_world *world, cairn_island *islands, uint32_t capacity,
                                               uint32_t *count);

/* The island of a body that is neither static nor disabled. A kinematic body is an island of its own. */
CAIRN_API cairn_status cairn_body_get_island(const cairn_world *world, cairn_body body, cairn_island *island);

/* What a world holds. */
typedef struct cairn_memory {
    size_t used_bytes, peak_bytes; /* held from the allocator */
    size_t budget_bytes;           /* 0 for no limit */
    size_t needed_bytes;           /* the total that the last refused allocation would have taken */
    uint64_t allocations;          /* calls to the allocator so far */
} cairn_memory;

/* Reads it, in constant time. */
CAIRN_API cairn_status cairn_world_get_memory(const cairn_world *world, cairn_memory *memory);

/* 0 for no limit. A budget below what the world holds frees nothing, and refuses all growth. */
CAIRN_API cairn_status cairn_world_set_memory_budget(cairn_world *world, size_t bytes);

/* Makes room for so many in all. A world never gives room back. */
CAIRN_API cairn_status cairn_world_reserve(cairn_world *world, const cairn_capacity *capacity);

#ifdef __cplusplus
}
#endif
#endif
