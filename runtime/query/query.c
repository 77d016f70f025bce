// The public queries: their defaults, their checks, and batches on the job system.
#include "runtime/query/query.h"

#include "runtime/query/answer.h"
#include "runtime/query/primitive.h"

#include <float.h>

#define ALL_FLAGS (2 * CAIRN_QUERY_BODIES_ONLY - 1)
#define BATCH_GRAIN 64 // queries; a few tens of microseconds of rays

static cairn_query query_defaults(cairn_query_kind kind, cairn_position position, float max_distance)
{
    return (cairn_query){.kind = kind,
                         .position = position,
                         .max_distance = max_distance,
                         .rotation = {0, 0, 0, 1},
                         .filter = {UINT64_MAX, UINT64_MAX, 0}};
}

cairn_query cairn_query_ray(cairn_position origin, cairn_vec3 direction, float max_distance)
{
    cairn_query query = query_defaults(CAIRN_QUERY_RAY, origin, max_distance);
    query.direction = direction;
    return query;
}

cairn_query cairn_query_shape_cast(cairn_shape shape, cairn_position position, cairn_quat rotation,
                                   cairn_vec3 direction, float max_distance)
{
    cairn_query query = query_defaults(CAIRN_QUERY_SHAPE_CAST, position, max_distance);
    query.shape = shape;
    query.rotation = rotation;
    query.direction = direction;
    return query;
}

cairn_query cairn_query_overlap(cairn_shape shape, cairn_position position, cairn_quat rotation)
{
    cairn_query query = query_defaults(CAIRN_QUERY_OVERLAP, position, 0);
    query.mode = CAIRN_QUERY_EACH_BODY;
    query.shape = shape;
    query.rotation = rotation;
    return query;
}

cairn_query cairn_query_closest_point(cairn_position point, float max_distance)
{
    return query_defaults(CAIRN_QUERY_CLOSEST_POINT, point, max_distance);
}

cairn_query cairn_query_primitive_cast(cairn_primitive primitive, cairn_position position, cairn_quat rotation,
                                       cairn_vec3 direction, float max_distance)
{
    cairn_query query = cairn_query_shape_cast((cairn_shape){0, 0}, position, rotation, direction, max_distance);
    query.primitive = primitive;
    return query;
}

cairn_query cairn_query_primitive_overlap(cairn_primitive primitive, cairn_position position, cairn_quat rotation)
{
    cairn_query query = cairn_query_overlap((cairn_shape){0, 0}, position, rotation);
    query.primitive = primitive;
    return query;
}

static cairn_status check_query_shape(const Call *call, QueryScene scene, const cairn_query *query)
{
    const Geometry *geometry = scene_geometry(scene, query->shape);
    if (query->primitive.kind && !is_null_shape(query->shape))
        return call_fail(call, CAIRN_ERROR_INVALID, "the query has both a shape and a primitive");
    if (query->primitive.kind)
        TRY(check_primitive(call, &query->primitive));
    else if (!geometry && scene.view && !is_null_shape(query->shape))
        return call_fail(call, CAIRN_ERROR_BAD_HANDLE,
                         "the world had no such shape (index %u) when it published the view", query->shape.index);
    else if (!geometry)
        return call_bad_handle(call, "shape", query->shape.index, query->shape.stamp);
    else if (geometry->only_static)
        return call_fail(call, CAIRN_ERROR_INVALID, "shape holds a plane or a height field");
    return check_rotation(call, "rotation", query->rotation);
}

static cairn_status check_query(const Call *call, QueryScene scene, const cairn_query *query)
{
    if ((uint32_t)query->kind > CAIRN_QUERY_CLOSEST_POINT)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "kind %u is no cairn_query_kind", (unsigned)query->kind);
    if ((uint32_t)query->mode > CAIRN_QUERY_ALL)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "mode %u is no cairn_query_mode", (unsigned)query->mode);
    if (query->flags > ALL_FLAGS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "flags 0x%x has unknown bits", (unsigned)query->flags);
    TRY(check_position(call, "position", query->position));
    TRY(check_number(call, "max_distance", query->max_distance, 0, FLT_MAX));
    if (query->kind == CAIRN_QUERY_RAY || query->kind == CAIRN_QUERY_SHAPE_CAST)
        TRY(check_direction(call, "direction", query->direction));
    if (query->kind == CAIRN_QUERY_SHAPE_CAST || query->kind == CAIRN_QUERY_OVERLAP)
        TRY(check_query_shape(call, scene, query));
    return query->ignored_count ? check_pointer(call, "ignored", query->ignored) : CAIRN_OK;
}

static cairn_status check_room(const Call *call, const cairn_query *query, uint32_t count, uint32_t capacity)
{
    if (count <= capacity || query->mode == CAIRN_QUERY_ANY)
        return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_TOO_SMALL, "there are %u hits, and room for %u", count, capacity);
}

static cairn_status run_in_scene(const Call *call, QueryScene scene, const cairn_query *query, cairn_hit *hits,
                                 uint32_t capacity, uint32_t *count)
{
    TRY(check_pointer(call, "query", query));
    TRY(check_pointer(call, "count", count));
    if (capacity)
        TRY(check_pointer(call, "hits", hits));
    TRY(check_query(call, scene, query));
    *count = answer_in_scene(scene, query, hits, capacity);
    return check_room(call, query, *count, capacity);
}

cairn_status run_query(const Call *call, const cairn_query *query, cairn_hit *hits, uint32_t capacity, uint32_t *count)
{
    return run_in_scene(call, (QueryScene){call->world, NULL}, query, hits, capacity, count);
}

static cairn_status run_and_log(const Call *call, QueryScene scene, const cairn_query *query, cairn_hit *hits,
                                uint32_t capacity, uint32_t *count)
{
    const cairn_status status = run_in_scene(call, scene, query, hits, capacity, count);
    if (status == CAIRN_OK || status == CAIRN_ERROR_TOO_SMALL)
        query_log_add(&scene.world->query_log, query, hits, capacity, *count);
    return status;
}

cairn_status cairn_view_query(const cairn_view *view, const cairn_query *query, cairn_hit *hits, uint32_t capacity,
                              uint32_t *count)
{
    if (!view)
        return CAIRN_ERROR_NULL;
    Call call ON_SCOPE_EXIT(call_end) = {view->world, __func__, NONE, float_mode_enter(), NULL};
    return run_and_log(&call, (QueryScene){view->world, view}, query, hits, capacity, count);
}

cairn_status cairn_world_query(const cairn_world *world, const cairn_query *query, cairn_hit *hits, uint32_t capacity,
                               uint32_t *count)
{
    BEGIN_CALL(world);
    return run_and_log(&call, (QueryScene){world, NULL}, query, hits, capacity, count);
}

typedef struct QueryBatch {
    const cairn_world *world;
    const cairn_query *queries;
    cairn_hit *hits;
    uint32_t *counts;
    uint32_t count, capacity_each;
} QueryBatch;

static void answer_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const QueryBatch *batch = context;
    for (uint32_t i = begin; i < end; i++) {
        cairn_hit *hits = batch->capacity_each ? batch->hits + (size_t)i * batch->capacity_each : NULL;
        batch->counts[i] = answer_query(batch->world, &batch->queries[i], hits, batch->capacity_each);
    }
}

static void lead_batch(void *context, Team *team)
{
    const QueryBatch *batch = context;
    team_run(team, &(Job){"queries", answer_range, context, batch->count, BATCH_GRAIN, JOB_NO_ID, JOB_NO_ID});
}

cairn_status cairn_world_query_batch(cairn_world *world, const cairn_query *queries, uint32_t query_count,
                                     cairn_hit *hits, uint32_t capacity_each, uint32_t *counts)
{
    BEGIN_CALL(world);
    if (!query_count)
        return CAIRN_OK;
    TRY(check_pointer(&call, "queries", queries));
    TRY(check_pointer(&call, "counts", counts));
    if (capacity_each)
        TRY(check_pointer(&call, "hits", hits));
    for (call.item = 0; call.item < query_count; call.item++)
        TRY(check_query(&call, (QueryScene){world, NULL}, &queries[call.item]));

    const uint32_t workers = min_u32(world_workers(world), divide_up(query_count, 2 * BATCH_GRAIN));
    QueryBatch batch = {world, queries, hits, counts, query_count, capacity_each};
    workers_run_unwatched(world->workers, workers, lead_batch, &batch);
    for (size_t i = 0; i < query_count; i++)
        query_log_add(&world->query_log, &queries[i], capacity_each ? hits + i * capacity_each : NULL, capacity_each,
                      counts[i]);
    for (call.item = 0; call.item < query_count; call.item++)
        TRY(check_room(&call, &queries[call.item], counts[call.item], capacity_each));
    return CAIRN_OK;
}
