#include "physics/graph/trembling.h"

#include "physics/bodies/margins.h"
#include "physics/collision/reach.h"

// Each lasts TREMBLE_SLEEP_TIMES. They take turns because a body has room for one sum. Moves come last, since they show
// best that a column has begun to topple.
typedef enum Watch { WATCH_NOTHING, WATCH_TURNS, WATCH_MOVES, WATCH_OVER } Watch;

static Watch watch_at(float time, float span)
{
    return time >= 3 * span ? WATCH_OVER : time >= 2 * span ? WATCH_MOVES : time >= span ? WATCH_TURNS : WATCH_NOTHING;
}

// Adds the last step to the body's sum, and returns the m by which that has moved any point of it.
static float add_creep(Bodies *bodies, uint32_t body, Watch watch, bool afresh)
{
    BodyBox *box = &bodies_in_play(bodies).boxes[body];
    const Vec3 step = watch == WATCH_TURNS ? bodies->motions[body].turn : bodies->motions[body].move;
    const Vec3 creep = afresh ? step : vec_add(step, (Vec3){box->creep_x, box->creep_y, box->creep_z});
    box->creep_x = creep.x;
    box->creep_y = creep.y;
    box->creep_z = creep.z;
    if (watch != WATCH_TURNS)
        return vec_length(creep);
    const float rounding = bodies->poses[body].geometry ? box->rounding : SHAPELESS_RADIUS;
    return swing_of_box(vec_add(vec_add(vec_abs(box->core_center), box->core_half), vec_splat(rounding)),
                        quat_unrotate(bodies->poses[body].rotation, creep));
}

// `allowed` is in m, for a body a metre wide.
static bool stays_in_place(Bodies *bodies, const Island *island, Watch watch, bool afresh, float allowed)
{
    for (uint32_t body = island->first_body; body != NONE; body = bodies->nodes[body].next)
        if (!(add_creep(bodies, body, watch, afresh) < allowed * judged_width(bodies->poses[body].size)))
            return false;
    return true;
}

bool island_only_trembles(const Rules *rules, Bodies *bodies, Island *island, bool may_sleep)
{
    const float span = TREMBLE_SLEEP_TIMES * rules->sleep_time;
    const Watch before = watch_at(island->tremble_time, span);
    island->tremble_time = may_sleep && rules->sleep ? island->tremble_time + rules->dt : 0;
    const Watch watch = watch_at(island->tremble_time, span);
    if (watch == WATCH_NOTHING || span == 0)
        return false;
    const bool afresh = watch != before && before != WATCH_MOVES;
    if (stays_in_place(bodies, island, watch, afresh, SLEEP_STILL * rules->sleep_speed * span))
        return watch == WATCH_OVER;
    island->tremble_time = 0;
    return false;
}
