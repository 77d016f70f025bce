/* Ray casts, shape casts, overlaps and closest points. base.h has the rules on threads.
 *
 * Answers depend on the bodies alone: they are the same on every thread and CPU, and after a restore. Hits come nearest
 * first; equal distances go by body index, then greater depth, then part, then triangle.
 *
 * Convex shapes and planes are solid. A cast that starts inside one hits it at distance 0, with `started_inside` set.
 * A cast that starts on a surface hits it only if it heads in. Meshes and height fields are surfaces, with no inside;
 * rays and shapes pass through a one-sided mesh from behind. */
#ifndef CAIRN_QUERY_H
#define CAIRN_QUERY_H

#include <cairn/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a query asks. */
typedef enum cairn_query_kind {
    CAIRN_QUERY_RAY,
    CAIRN_QUERY_SHAPE_CAST,
    CAIRN_QUERY_OVERLAP,
    CAIRN_QUERY_CLOSEST_POINT
} cairn_query_kind;

/* Which of its hits are wanted. */
typedef enum cairn_query_mode {
    CAIRN_QUERY_CLOSEST, /* the nearest hit; for overlaps, the deepest */
    CAIRN_QUERY_ANY, /* the same, but needs no room: with a capacity of 0 it only counts 0 or 1, which is quickest */
    CAIRN_QUERY_EACH_BODY, /* the nearest hit on each body */
    CAIRN_QUERY_ALL        /* one hit on each convex shape, part and triangle */
} cairn_query_mode;

/* Bits of cairn_query.flags. */
enum {
    CAIRN_QUERY_SKIP_STATIC = 1 << 0,
    CAIRN_QUERY_SKIP_KINEMATIC = 1 << 1,
    CAIRN_QUERY_SKIP_DYNAMIC = 1 << 2,
    CAIRN_QUERY_SKIP_INSIDE = 1 << 3, /* a cast passes over the shapes, parts and triangles that it starts in */
    CAIRN_QUERY_SENSORS = 1 << 4,     /* sensor bodies and parts are hit too */
    CAIRN_QUERY_TRUNCATE = 1 << 5,    /* only the nearest hits that there is room for are wanted, and counted */
    /* Asks only which bodies are met, which is much quicker for an overlap. Each gets one hit, in the order of their
     * indices, with `body` and `user_data`; `part` and `triangle` are CAIRN_NONE, and the rest is zero. */
    CAIRN_QUERY_BODIES_ONLY = 1 << 6
};

/* What a primitive is. */
typedef enum cairn_primitive_kind {
    CAIRN_PRIMITIVE_NONE,
    CAIRN_PRIMITIVE_SPHERE,
    CAIRN_PRIMITIVE_CAPSULE,
    CAIRN_PRIMITIVE_BOX
} cairn_primitive_kind;

/* A shape by value, which a query can have in place of a handle. It gives the same hits, and has the same limits. */
typedef struct cairn_primitive {
    cairn_primitive_kind kind;
    float radius;            /* m, of a sphere or a capsule */
    float half_height;       /* m, of a capsule along Y, without its caps */
    cairn_vec3 half_extents; /* m, of a box */
} cairn_primitive;

/* These only fill one in. */
CAIRN_API cairn_primitive cairn_primitive_sphere(float radius);
CAIRN_API cairn_primitive cairn_primitive_capsule(float half_height, float radius);
CAIRN_API cairn_primitive cairn_primitive_box(cairn_vec3 half_extents);

/* Start from one of the functions below. */
typedef struct cairn_query {
    cairn_query_kind kind;
    cairn_query_mode mode; /* default closest; for an overlap, each body */
    cairn_position position;
    cairn_vec3 direction; /* of a cast: any length but zero */
    float max_distance;   /* m, finite and not negative: how far to cast, or to look around. 0 for a plain overlap. */
    cairn_shape shape;    /* of a shape cast or overlap: anything without a plane or height field in it */
    cairn_quat rotation;  /* of that shape */
    cairn_filter filter;  /* meets a body's or part's as another body's would. Default: every category and mask bit. */
    uint32_t flags;       /* CAIRN_QUERY_ bits */
    uint32_t ignored_count;
    const cairn_body *ignored; /* optional; null and stale handles in it match nothing */
    /* Optional: asked about bodies near the query, in no fixed order, before they are tested. It may make calls that
     * take a const world. In a batch it runs on several threads at once. */
    bool (*accept)(void *context, cairn_body body, uint64_t user_data);
    void *context;
    cairn_primitive primitive; /* optional: takes the place of `shape`, which must then be null */
} cairn_query;

/* These only fill in a query, which is checked when it is run. */
CAIRN_API cairn_query cairn_query_ray(cairn_position origin, cairn_vec3 direction, float max_distance);
CAIRN_API cairn_query cairn_query_shape_cast(cairn_shape shape, cairn_position position, cairn_quat rotation,
                                             cairn_vec3 direction, float max_distance);
CAIRN_API cairn_query cairn_query_overlap(cairn_shape shape, cairn_position position, cairn_quat rotation);
CAIRN_API cairn_query cairn_query_closest_point(cairn_position point, float max_distance);
CAIRN_API cairn_query cairn_query_primitive_cast(cairn_primitive primitive, cairn_position position,
                                                 cairn_quat rotation, cairn_vec3 direction, float max_distance);
CAIRN_API cairn_query cairn_query_primitive_overlap(cairn_primitive primitive, cairn_position position,
                                                    cairn_quat rotation);

/* Where a query met a body. */
typedef struct cairn_hit {
    cairn_body body;
    uint64_t user_data;
    cairn_position point; /* on the body's surface; for a ray that started inside, its origin */
    cairn_vec3 normal;    /* unit, out of the body; for a ray that started inside, against the ray */
    /* m along a cast; a shape stops about 0.1 mm per metre of its radius short of touching. For the other kinds, the
     * distance from that convex shape, part or triangle, which is negative where they overlap. */
    float distance;
    /* m that a shape or point which started inside must move along the normal to get out. The way out of a mesh or a
     * height field never leads into the next triangle, so it may be longer than the overlap with this one. */
    float depth;
    uint32_t part, triangle; /* or CAIRN_NONE */
    cairn_material material; /* of that triangle, part or body */
    bool started_inside;
} cairn_hit;

/* Lists the hits; to find none is no error. With too little room it fails with CAIRN_ERROR_TOO_SMALL, but still writes
 * the nearest that fit. It allocates nothing. */
CAIRN_API cairn_status cairn_world_query(const cairn_world *world, const cairn_query *query, cairn_hit *hits,
                                         uint32_t capacity, uint32_t *count);

/* Runs many queries on the world's threads. Query i gets counts[i], and up to `capacity_each` hits from
 * hits[i * capacity_each] on. If one of them is bad, none is run. If one lacks room, all are run, and the call fails
 * with CAIRN_ERROR_TOO_SMALL. */
CAIRN_API cairn_status cairn_world_query_batch(cairn_world *world, const cairn_query *queries, uint32_t query_count,
                                               cairn_hit *hits, uint32_t capacity_each, uint32_t *counts);

/* The world as it was when it was published, for queries on any thread at any time: during a step, a restore or an
 * edit too. Neither side takes a lock or waits. A world that publishes none pays nothing. */
typedef struct cairn_view cairn_view;

/* Call it after the step that readers are to see. It copies what has changed, and keeps the shapes that the view
 * needs. The world has two views, and makes another whenever readers hold all the earlier ones. */
CAIRN_API cairn_status cairn_world_publish_view(cairn_world *world);

/* The latest view, which stays as it is until it is released; CAIRN_ERROR_INVALID if none has been published. Safe at
 * any time. Threads may share a view. Release it once for each time that it was acquired, before the world is
 * destroyed; null is allowed. */
CAIRN_API cairn_status cairn_world_acquire_view(const cairn_world *world, cairn_view **view);
CAIRN_API void cairn_view_release(cairn_view *view);

/* As cairn_world_query() would have answered then, with the shapes of that time. `accept` may make no calls on the
 * world. The message of a failure goes to cairn_world_error(). */
CAIRN_API cairn_status cairn_view_query(const cairn_view *view, const cairn_query *query, cairn_hit *hits,
                                        uint32_t capacity, uint32_t *count);

/* How many steps the world had taken; 0 for null. */
CAIRN_API uint64_t cairn_view_get_steps(const cairn_view *view);

#ifdef __cplusplus
}
#endif
#endif
