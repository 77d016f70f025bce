// Playing, seeking and searching a recording, and drawing its queries.
#include "runtime/tools/viewer/playback.h"
#include "runtime/tools/scenes/vectors.h"
#include "runtime/tools/viewer/list.h"

#define LONGEST_QUERY 1000.0f // m that are drawn of a cast that hits nothing
#define QUERY_SHAPE_ALPHA 70

static const cairn_debug_color hit_color = {255, 214, 64, 255}, miss_color = {90, 200, 255, 255},
                               normal_color = {255, 255, 255, 255};

static cairn_status look_around(Playback *playback)
{
    cairn_replay_get_info(playback->replay, &playback->info);
    const uint32_t next = playback->info.step + 1;
    uint32_t count = 0;
    cairn_replay_get_queries(playback->replay, next, NULL, 0, &count);
    MAKE_ROOM(playback->queries, playback->query_capacity, count);
    playback->query_count = 0;
    return cairn_replay_get_queries(playback->replay, next, playback->queries, count, &playback->query_count);
}

// A game that is recorded from its start has an empty world at step 0, until its first calls have built the level.
static cairn_status arrive(Playback *playback, cairn_status status)
{
    cairn_replay_get_info(playback->replay, &playback->info);
    if (status == CAIRN_OK && playback->info.step == 0)
        status = cairn_replay_make_calls(playback->replay);
    if (status == CAIRN_OK)
        status = look_around(playback);
    if (status != CAIRN_OK || playback->goal < playback->info.step)
        playback->goal = playback->info.step;
    return status;
}

cairn_status playback_open(Playback *playback, cairn_replay *replay)
{
    *playback = (Playback){.replay = replay};
    cairn_replay_get_info(replay, &playback->info);
    playback->steps = resize_or_exit(NULL, (size_t)playback->info.steps + 1, sizeof *playback->steps);
    playback->steps[0] = (cairn_recorded_step){0};
    for (uint32_t step = 1; step <= playback->info.steps; step++) {
        cairn_replay_get_step(replay, step, &playback->steps[step]);
        if (playback->steps[step].ms > playback->steps[playback->slowest_step].ms)
            playback->slowest_step = step;
    }
    return arrive(playback, CAIRN_OK);
}

void playback_close(Playback *playback)
{
    free(playback->steps);
    free(playback->queries);
    free(playback->call_steps);
}

cairn_status playback_step(Playback *playback)
{
    return arrive(playback, cairn_replay_step(playback->replay));
}

cairn_status playback_head_for(Playback *playback, uint32_t step, bool *jumped)
{
    const uint32_t goal = playback->goal = min_u32(step, playback->info.steps), present = playback->info.step;
    uint32_t start = goal ? goal - 1 : 0;
    while (playback->steps[start].seek_steps > 1)
        start--;
    *jumped = present < start || present > goal;
    return *jumped ? arrive(playback, cairn_replay_seek(playback->replay, start)) : CAIRN_OK;
}

const cairn_marker *playback_next_marker(const Playback *playback)
{
    const cairn_replay_info *info = &playback->info;
    for (const cairn_marker *marker = info->markers; marker < info->markers + info->marker_count; marker++)
        if (min_u32(marker->step, info->steps) > playback->goal)
            return marker;
    return info->markers;
}

void playback_watch(Playback *playback, cairn_body body, uint32_t most_calls)
{
    if (body.index != playback->watched.index || body.stamp != playback->watched.stamp) {
        playback->watched = body;
        playback->searched = playback->call_step_count = 0;
    }
    for (uint64_t calls = 0; body.stamp && calls < most_calls && playback->searched <= playback->info.steps;) {
        const uint32_t step = ++playback->searched;
        uint32_t count = 0;
        cairn_replay_get_calls(playback->replay, step, body, NULL, 0, &count);
        calls += step <= playback->info.steps ? playback->steps[step].calls : 0;
        if (!count)
            continue;
        MAKE_ROOM(playback->call_steps, playback->call_step_capacity, playback->call_step_count + 1);
        playback->call_steps[playback->call_step_count++] = step;
    }
}

static void add_line(cairn_debug_drawing *drawing, Vec3 from, Vec3 to, cairn_debug_color color)
{
    drawing->lines[drawing->line_count++] = (cairn_debug_line){from_vec(from), from_vec(to), color};
}

// A line to where a cast stopped, or to the closest point; the shape there; and the hit with its normal.
static void draw_query(const cairn_recorded_query *recorded, const cairn_world *world, const cairn_debug_def *def,
                       cairn_debug_drawing *drawing)
{
    const cairn_query *query = &recorded->query;
    const bool is_cast = query->kind == CAIRN_QUERY_RAY || query->kind == CAIRN_QUERY_SHAPE_CAST;
    const bool has_point = recorded->body.stamp && !(query->flags & CAIRN_QUERY_BODIES_ONLY);
    const float length = has_point ? recorded->distance : fminf(query->max_distance, LONGEST_QUERY);
    const Vec3 start = offset_between(def->origin, query->position),
               point = offset_between(def->origin, recorded->point);
    const Vec3 direction = vec_normalize_or(to_vec(query->direction), vec_splat(0));
    const Vec3 end = is_cast ? vec_add_scaled(start, direction, length) : start;
    cairn_debug_color color = recorded->hit_count ? hit_color : miss_color;
    if (is_cast || has_point)
        add_line(drawing, start, is_cast ? end : point, color);
    if (has_point)
        add_line(drawing, point, vec_add_scaled(point, to_vec(recorded->normal), def->mark_size), normal_color);
    drawing->points[drawing->point_count++] = (cairn_debug_point){from_vec(has_point ? point : start), color};

    cairn_shape_info info;
    color.a = QUERY_SHAPE_ALPHA;
    if ((query->kind == CAIRN_QUERY_SHAPE_CAST || query->kind == CAIRN_QUERY_OVERLAP) &&
        cairn_shape_get_info(world, query->shape, &info) == CAIRN_OK)
        drawing->shapes[drawing->shape_count++] = (cairn_debug_shape){
            from_vec(end), from_quat(quat_normalize(to_quat(query->rotation))), color, query->shape, .body = {0, 0}};
}

void playback_draw_queries(const Playback *playback, const cairn_world *world, const cairn_debug_def *def,
                           cairn_debug_drawing *drawing)
{
    for (uint32_t i = 0; i < playback->query_count; i++)
        draw_query(&playback->queries[i], world, def, drawing);
}
