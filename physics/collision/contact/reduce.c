// Chooses the four points that stand for a contact area.
#include "physics/collision/contact/manifold.h"
#include "physics/shapes/quads.h"
#include "physics/tuning.h"

#define FAR_WEIGHT 1e-4f
#define SPARE_WEIGHT 1e-5f

// The spots as seen along the normal, from the first of them. The last quad is filled up with that one.
typedef struct Plan {
    Wide x[MAX_SPOTS / 4], y[MAX_SPOTS / 4], gap[MAX_SPOTS / 4], weight[MAX_SPOTS / 4];
    uint32_t quads;
} Plan;

static void draw_plan(const Spot *spots, uint32_t count, Vec3 normal, Plan *plan)
{
    const Vec3 u = vec_perpendicular(normal), v = vec_cross(normal, u);
    plan->quads = divide_up(count, 4);
    for (uint32_t quad = 0; quad < plan->quads; quad++) {
        Records records;
        WideInt ids;
        UNROLLED
        for (uint32_t lane = 0; lane < 4; lane++) {
            const Spot *spot = &spots[4 * quad + lane < count ? 4 * quad + lane : 0];
            records.at[lane] = (char *)spot;
            ids[lane] = (int32_t)spot->id;
        }
        const Wide4 loaded = wide_load(&records, 0);
        const Wide3 offset = wide3_sub(wide3_of(loaded), wide3_splat(spots[0].point));
        plan->x[quad] = wide3_dot(offset, wide3_splat(u));
        plan->y[quad] = wide3_dot(offset, wide3_splat(v));
        plan->gap[quad] = loaded.w;
        plan->weight[quad] =
            wide_select(ids < 0, wide_splat(SPARE_WEIGHT),
                        wide_select(wide_has_bits(ids, ID_CROSSING), wide_splat(CROSSING_WEIGHT), wide_splat(1)));
    }
}

typedef struct Mark {
    float x, y;
    uint32_t index;
    bool found;
} Mark;

static Mark mark_of(const Plan *plan, Leader leader)
{
    const Winner winner = leader_winner(leader);
    const uint32_t quad = winner.index / 4, lane = winner.index % 4;
    return (Mark){plan->x[quad][lane], plan->y[quad][lane], winner.index, winner.score > 0};
}

// Twice the area by which points lie to the right of the line from p to q.
ALWAYS_INLINE Wide right_of(Mark p, Mark q, Wide x, Wide y)
{
    return (q.y - p.y) * (x - p.x) - (q.x - p.x) * (y - p.y);
}

static float mark_right_of(Mark p, Mark q, Mark mark)
{
    return (q.y - p.y) * (mark.x - p.x) - (q.x - p.x) * (mark.y - p.y);
}

// A slight tilt settles which corner is deepest when the faces are flush.
static Mark deepest_mark(const Plan *plan)
{
    Leader leader = leader_none();
    for (uint32_t i = 0; i < plan->quads; i++)
        leader_offer(&leader, 0.0005f * plan->x[i] + 0.0004f * plan->y[i] - plan->gap[i], i);
    return mark_of(plan, leader);
}

// How much a spot counts that touches after a tilt of `share` times the one that is planned for, given as share^4.
ALWAYS_INLINE Wide nearness(Wide share_to_the_fourth)
{
    return wide_max(1.0f / (1.0f + share_to_the_fourth), wide_splat(FAR_WEIGHT));
}

// Also weighs the spots by how near they are to touching, for the choice of the other two.
static Mark farthest_mark(Plan *plan, Mark first, float level, float size, float tilt)
{
    const float least = square(PATCH_SLIVER * size);
    Leader leader = leader_none();
    for (uint32_t i = 0; i < plan->quads; i++) {
        const Wide excess = wide_max(plan->gap[i] - level, wide_splat(0)) * (1 / tilt);
        const Wide dx = plan->x[i] - first.x, dy = plan->y[i] - first.y;
        const Wide distance_squared = dx * dx + dy * dy, tilt_squared = excess * excess / (distance_squared + least);
        const Wide far = tilt_squared * tilt_squared;
        leader_offer(&leader, (distance_squared - least) * plan->weight[i] * nearness(far), i);
        plan->weight[i] *= nearness(far * square(square(tilt / ROCKING_TILT)));
    }
    return mark_of(plan, leader);
}

static Mark widest_mark(const Plan *plan, Mark p, Mark q, float least)
{
    Leader leader = leader_none();
    for (uint32_t i = 0; i < plan->quads; i++)
        leader_offer(&leader, (wide_abs(right_of(p, q, plan->x[i], plan->y[i])) - least) * plan->weight[i], i);
    return mark_of(plan, leader);
}

static Mark outermost_mark(const Plan *plan, Mark p, Mark q, Mark r, float least)
{
    Leader leader = leader_none();
    for (uint32_t i = 0; i < plan->quads; i++) {
        const Wide x = plan->x[i], y = plan->y[i];
        const Wide area = wide_max(wide_max(right_of(p, q, x, y), right_of(q, r, x, y)), right_of(r, p, x, y));
        leader_offer(&leader, (area - least) * plan->weight[i], i);
    }
    return mark_of(plan, leader);
}

ALWAYS_INLINE float gap_at(const Plan *plan, Mark mark)
{
    return plan->gap[mark.index / 4][mark.index % 4];
}

// Where the spots are not in one plane, one that stands out beside a corner touches before the corner does. Left out,
// it would sink in at each rock and be pushed out again, so it takes the corner's place.
static void prefer_bumps(const Plan *plan, Mark p, Mark corners[3], float least)
{
    const Mark q = corners[0], r = corners[1];
    const float scale = 1 / mark_right_of(p, q, r), level = gap_at(plan, p);
    const float by_r = (gap_at(plan, r) - level) * scale, by_q = (gap_at(plan, q) - level) * scale;
    Wide heights[MAX_SPOTS / 4], lowest = wide_splat(0);
    for (uint32_t i = 0; i < plan->quads; i++) {
        heights[i] = plan->gap[i] - level - by_r * right_of(p, q, plan->x[i], plan->y[i]) -
                     by_q * right_of(r, p, plan->x[i], plan->y[i]);
        lowest = wide_min(heights[i], lowest);
    }
    const float deepest = -largest_everywhere(-lowest)[0];
    for (Mark *corner = corners; corner < corners + 3; corner++) {
        const float ceiling = heights[corner->index / 4][corner->index % 4] - least;
        if (deepest >= ceiling)
            continue;
        const float near = square(BUMP_REACH) * (square(corner->x - p.x) + square(corner->y - p.y));
        Leader leader = leader_none();
        for (uint32_t i = 0; i < plan->quads; i++) {
            const Wide dx = plan->x[i] - corner->x, dy = plan->y[i] - corner->y;
            leader_offer(&leader, wide_keep(wide_less(dx * dx + dy * dy, wide_splat(near)), ceiling - heights[i]), i);
        }
        const Mark bump = mark_of(plan, leader);
        const bool is_taken =
            bump.index == corners[0].index || bump.index == corners[1].index || bump.index == corners[2].index;
        *corner = bump.found && !is_taken ? bump : *corner;
    }
}

void choose_spots(const Spot *spots, uint32_t count, float size, float tilt, Patch *patch)
{
    Plan plan;
    draw_plan(spots, count, patch->normal, &plan);
    const Mark p = deepest_mark(&plan);
    patch->count = 0;
    append_spot(patch, spots[p.index]);
    // In a deep overlap, all that overlaps touches already.
    const Mark second = farthest_mark(&plan, p, max_float(spots[p.index].gap, -SHALLOW * size), size, tilt);
    if (!second.found)
        return;

    const float least = PATCH_SLIVER * size * sqrtf(square(second.x - p.x) + square(second.y - p.y));
    const Mark third = widest_mark(&plan, p, second, least);
    if (!third.found) {
        // All in a line: its two ends hold it, unless the deepest is clearly below them.
        const Mark end = farthest_mark(&plan, second, HUGE_FLOAT, size, tilt);
        if (end.found && spots[end.index].gap <= spots[p.index].gap + 0.25f * AXIS_BIAS * size) {
            patch->count = 0;
            append_spot(patch, spots[end.index]);
        }
        append_spot(patch, spots[second.index]);
        return;
    }

    const bool clockwise = mark_right_of(p, second, third) > 0;
    Mark corners[3] = {clockwise ? third : second, clockwise ? second : third};
    corners[2] = outermost_mark(&plan, p, corners[0], corners[1], least);
    if (count > 4 && corners[2].found)
        prefer_bumps(&plan, p, corners, 0.5f * AXIS_BIAS * size);
    const Mark q = corners[0], r = corners[1], fourth = corners[2];
    const float past_pq = mark_right_of(p, q, fourth), past_qr = mark_right_of(q, r, fourth);
    const uint32_t place = !fourth.found || mark_right_of(r, p, fourth) >= max_float(past_pq, past_qr) ? 3
                           : past_pq > past_qr                                                         ? 1
                                                                                                       : 2;
    append_spot(patch, spots[place == 1 ? fourth.index : q.index]);
    append_spot(patch, spots[place == 1 ? q.index : place == 2 ? fourth.index : r.index]);
    append_spot(patch, spots[place == 3 ? fourth.index : r.index]);
    patch->count = 3 + fourth.found;
}
