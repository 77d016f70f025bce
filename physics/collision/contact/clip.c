// Clips one piece's outline against the other's, as seen along the axis. The outline that faces the axis more squarely
// is the window. The overlap's corners are the ends of what shows of the other's edges, and the window's own corners
// where the other covers them.
#include "physics/collision/contact/gjk.h"
#include "physics/collision/contact/lines.h"
#include "physics/collision/contact/manifold.h"
#include "physics/collision/contact/outline.h"
#include "physics/tuning.h"

// Shares of the smaller piece's size.
#define FLUSH_FACING 0.99f // 8 degrees

#define SLACK 0.0005f // the window counts as this much wider, so that rounding does not clip flush corners

#define OUTLINE_QUADS (MAX_OUTLINE / 4)

_Static_assert(3 * MAX_OUTLINE + 4 <= MAX_SPOTS, "each edge gives up to two spots, and each corner one");

// The sides of an outline. A point is within them where dot(outward, point) <= limit for all.
typedef struct Sides {
    Wide3 outward[OUTLINE_QUADS];
    Wide limit[OUTLINE_QUADS];
    uint32_t quads;
} Sides;

typedef struct Window {
    const Outline *outline;
    Sides sides;
    Vec3 toward; // unit, from the window to the other piece
    Vec3 rise;   // the gap grows by the dot product of this with a step
    bool is_a;
    float size, least_gap;
} Window;

typedef struct Spots {
    Spot at[MAX_SPOTS];
    uint32_t count;
    bool in_order;
    float shortfall; // m by which the outlines may miss the deepest point
} Spots;

// The lanes that fill up the last quad have no length, and let everything pass.
ALWAYS_INLINE void find_sides(const Outline *outline, Vec3 facing, float slack, Sides *sides)
{
    sides->quads = divide_up(outline->count, 4);
    for (uint32_t quad = 0; quad < sides->quads; quad++) {
        const Wide3 outward = wide3_cross(outline_edges(outline, quad), wide3_splat(facing));
        sides->outward[quad] = outward;
        sides->limit[quad] = wide3_dot(outward, outline->corners[quad]) + slack * wide3_length(outward);
    }
}

ALWAYS_INLINE Wide beyond_side(const Sides *sides, uint32_t quad, int lane, Wide3 points)
{
    return wide3_dot(wide3_splat(wide3_lane(&sides->outward[quad], lane)), points) - sides->limit[quad][lane];
}

ALWAYS_INLINE uint32_t lanes_within(const Sides *sides, Wide3 points)
{
    Wide beyond = wide_splat(0);
    for (uint32_t quad = 0; quad < sides->quads; quad++) {
        UNROLLED
        for (int lane = 0; lane < 4; lane++)
            beyond = wide_max(beyond, beyond_side(sides, quad, lane, points));
    }
    return mask_lanes(~wide_positive(beyond));
}

// Four spots, one to a quad, of which those with a bit in `lanes` exist.
typedef struct SpotQuad {
    Wide4 spots;
    WideInt ids;
    uint32_t lanes;
} SpotQuad;

// For points of one outline that are `height` from the other.
ALWAYS_INLINE SpotQuad spot_quad(const Window *window, bool of_window, Wide3 points, Wide height, WideInt ids,
                                 uint32_t lanes)
{
    const bool of_a = of_window == window->is_a;
    const Wide3 on_b =
        wide3_add_scaled(points, wide3_splat(window->toward), height * (float)(window->is_a - !of_window));
    return (SpotQuad){transpose_quads(on_b.x, on_b.y, on_b.z, wide_max(height, wide_splat(window->least_gap))),
                      ids | (int32_t)(of_a * ID_OF_A), lanes};
}

ALWAYS_INLINE SpotQuad spots_seen(const Window *window, Wide3 points, WideInt ids, uint32_t lanes)
{
    const Wide3 offsets = wide3_sub(points, wide3_splat(outline_corner(window->outline, 0)));
    return spot_quad(window, false, points, wide3_dot(wide3_splat(window->rise), offsets), ids, lanes);
}

// Writes the spot in any case, which is cheaper than a branch.
ALWAYS_INLINE uint32_t put_spot(Spots *spots, uint32_t count, const SpotQuad *quad, int lane)
{
    const Wide spot = lane == 0 ? quad->spots.x : lane == 1 ? quad->spots.y : lane == 2 ? quad->spots.z : quad->spots.w;
    memcpy(&spots->at[count], &spot, sizeof spot);
    spots->at[count].id = (uint32_t)quad->ids[lane];
    return count + (quad->lanes >> lane & 1);
}

ALWAYS_INLINE void put_spots(Spots *spots, const SpotQuad *quad)
{
    uint32_t count = spots->count;
    UNROLLED
    for (int lane = 0; lane < 4; lane++)
        count = put_spot(spots, count, quad, lane);
    spots->count = count;
}

// The stretch of each edge that is within the sides, from 0 at its tail to 1 at its head. Empty if `low` > `high`.
typedef struct Stretch {
    Wide low, high;
} Stretch;

ALWAYS_INLINE Stretch clip_edges(const Sides *sides, Wide3 tails, Wide3 edges)
{
    Stretch stretch = {wide_splat(0), wide_splat(1)};
    for (uint32_t quad = 0; quad < sides->quads; quad++) {
        UNROLLED
        for (int lane = 0; lane < 4; lane++) {
            const Wide beyond = beyond_side(sides, quad, lane, tails);
            const Wide rate = wide3_dot(wide3_splat(wide3_lane(&sides->outward[quad], lane)), edges);
            // An edge that stays beyond the side without nearing it enters at infinity.
            const Wide entry = beyond / wide_max(-rate, wide_splat(1e-30f));
            const Wide exit = -beyond / rate;
            stretch.low = wide_max(entry, stretch.low);
            stretch.high = wide_min(wide_select(wide_positive(rate), exit, stretch.high), stretch.high);
        }
    }
    return stretch;
}

static void add_edge_spots(const Window *window, const Outline *seen, Spots *spots)
{
    const bool is_line = seen->count == 2;
    uint32_t count = 0;
    for (uint32_t quad = 0; 4 * quad < seen->count; quad++) {
        const Wide3 tails = seen->corners[quad], edges = outline_edges(seen, quad);
        const Stretch stretch = clip_edges(&window->sides, tails, edges);
        const uint32_t shown =
            mask_lanes(lanes_below(quad, seen->count - is_line) & ~wide_less(stretch.high, stretch.low));
        const WideInt tail_ids = seen->ids[quad];
        const WideInt head_ids =
            wide_bits(shift_lanes(wide_from_bits(tail_ids), wide_from_bits(seen->ids[next_quad(seen, quad)])));
        const WideInt crossings = tail_ids | head_ids << 11 | (int32_t)ID_CROSSING;
        const Mask enters = wide_positive(stretch.low), leaves = wide_less(stretch.high, wide_splat(1));
        const SpotQuad first =
            spots_seen(window, wide3_add_scaled(tails, edges, stretch.low), tail_ids | (enters & crossings), shown);
        const SpotQuad last =
            spots_seen(window, wide3_add_scaled(tails, edges, stretch.high),
                       (leaves & (crossings | 0x400)) | (~leaves & head_ids), shown & (mask_lanes(leaves) | is_line));
        UNROLLED
        for (int lane = 0; lane < 4; lane++)
            count = put_spot(spots, put_spot(spots, count, &first, lane), &last, lane);
    }
    spots->count = count;
}

static void add_window_corners(const Window *window, const Outline *seen, Spots *spots)
{
    Sides sides;
    find_sides(seen, vec_negate(window->toward), -SLACK * window->size, &sides);
    for (uint32_t quad = 0; quad < window->sides.quads; quad++) {
        const Wide3 corners = window->outline->corners[quad];
        const uint32_t lanes = lanes_within(&sides, corners) & mask_lanes(lanes_below(quad, window->outline->count));
        if (!lanes)
            continue;
        const Wide height = wide3_dot(wide3_splat(vec_scale(seen->normal, 1 / seen->facing)),
                                      wide3_sub(corners, wide3_splat(outline_corner(seen, 0))));
        const SpotQuad found = spot_quad(window, true, corners, height, window->outline->ids[quad], lanes);
        spots->in_order &= !spots->count;
        put_spots(spots, &found);
    }
}

// A hull whose faces are nearly in one plane would rock from one to the next if it stood on the leading face alone.
static void add_spare_vertices(const Window *window, const Convex *convex, const Outline *leading, Spots *spots)
{
    const Hull *hull = as_hull(convex->geometry);
    const Wide3 up = wide3_splat(mat_apply_transposed(convex->axes, window->toward));
    const float ceiling = max_float(window->least_gap, 0) + SPARE_REACH * window->size +
                          vec_dot(window->toward, vec_sub(outline_corner(window->outline, 0), convex->position));
    const WideInt taken = leading->ids[0];
    for (uint32_t quad = 0; 4 * quad < hull->vertex_count && spots->count + 5 <= MAX_SPOTS; quad++) {
        const WideInt ids = (WideInt){0, 1, 2, 3} + (int32_t)(4 * quad);
        const Mask is_new = (ids != taken[0]) & (ids != taken[1]) & (ids != taken[2]) & (ids != taken[3]);
        const Mask is_near = wide_less(wide3_dot(vertex_quad(hull, quad), up), wide_splat(ceiling));
        const uint32_t lanes = mask_lanes(is_new & is_near & lanes_below(quad, hull->vertex_count));
        if (!lanes)
            continue;
        const WideMat3 axes = {wide3_splat(convex->axes.x), wide3_splat(convex->axes.y), wide3_splat(convex->axes.z)};
        const Wide3 points = wide3_add(wide3_splat(convex->position), wide_mat_apply(&axes, vertex_quad(hull, quad)));
        const SpotQuad found =
            spots_seen(window, points, ids | INT32_MIN, lanes & lanes_within(&window->sides, points));
        spots->in_order &= !found.lanes;
        put_spots(spots, &found);
    }
}

static void find_spots(const Convex *a, const Convex *b, const Axis *axis, float size, Spots *spots)
{
    Outline outlines[2];
    outline_toward(a, axis->normal, axis->face_a, &outlines[0]);
    outline_toward(b, vec_negate(axis->normal), axis->face_b, &outlines[1]);
    spots->count = 0;
    spots->in_order = true;
    spots->shortfall = outlines[0].shortfall + outlines[1].shortfall;
    // A round flank beside a hull's edge hardly shows in the window of the face behind that edge.
    const bool has_flank =
        (outlines[0].count == 2 && b->kind == CONVEX_HULL) || (outlines[1].count == 2 && a->kind == CONVEX_HULL);
    if (max_float(outlines[0].facing, outlines[1].facing) <
        (has_flank && axis->has_point ? FLUSH_FACING : LEAST_FACING)) {
        spots->count = clip_lines(a, b, outlines, axis, spots->at);
        return;
    }
    Window window;
    window.is_a = outlines[0].facing + 1e-4f >= outlines[1].facing;
    const Outline *face = &outlines[!window.is_a], *seen = &outlines[window.is_a];
    window.outline = face;
    window.toward = vec_scale(axis->normal, (float)(2 * window.is_a - 1));
    window.rise = vec_scale(face->normal, 1 / min_float(face->facing, 1));
    window.size = size;
    window.least_gap = axis->gap;
    find_sides(face, window.toward, SLACK * size, &window.sides);
    add_edge_spots(&window, seen, spots);
    if (seen->facing > 0.01f)
        add_window_corners(&window, seen, spots);
    const Convex *piece = window.is_a ? b : a;
    if (face->facing > 0.999f && seen->count == 3 && spots->count < 4 && piece->kind == CONVEX_HULL)
        add_spare_vertices(&window, piece, seen, spots);
}

// Whether clipping has left a few well-spaced points that are in order already.
static bool is_patch_as_it_stands(const Spots *spots, float size)
{
    const uint32_t count = spots->count;
    if (count > 4 || (count == 4 && !spots->in_order))
        return false;
    const Records records =
        records_at(spots->at, sizeof(Spot), (uint32_t[4]){0, count > 1, 2 * (count > 2), 3 * (count > 3)});
    const Wide3 points = wide3_of(wide_load(&records, 0)), steps = wide3_sub(shift_points(&points, &points), points);
    const Mask crowded = wide_less(wide3_dot(steps, steps), wide_splat(square(0.01f * size))) & lanes_below(0, count);
    return count == 1 || !mask_lanes(crowded);
}

static float radius_of(const Convex *convex)
{
    return convex->geometry && convex->kind != CONVEX_PLANE ? convex->geometry->outer_radius : convex_size(convex);
}

// Whether spots that are all `miss` above the deepest point may stand for it.
static bool is_near_enough(const Convex *a, const Convex *b, const Spots *spots, float miss)
{
    return miss <= spots->shortfall && miss <= MOST_SHORTFALL * min_float(radius_of(a), radius_of(b));
}

float clip_pieces(const Convex *a, const Convex *b, const Axis *axis, Patch *patch)
{
    patch->normal = axis->normal;
    patch->count = 0;
    if (axis->has_point && (a->kind == CONVEX_POINT || b->kind == CONVEX_POINT)) {
        append_spot(patch, (Spot){axis->point, axis->gap, 0});
        return axis->gap;
    }

    const float size = pair_size(a, b);
    Spots spots;
    find_spots(a, b, axis, size, &spots);
    float least = HUGE_FLOAT;
    for (uint32_t i = 0; i < spots.count; i++)
        least = min_float(least, spots.at[i].gap);
    if (axis->has_point && least > axis->gap + AXIS_BIAS * size && !is_near_enough(a, b, &spots, least - axis->gap)) {
        spots.at[spots.count++] = (Spot){axis->point, axis->gap, ID_CROSSING};
        spots.in_order = false;
        least = axis->gap;
    }
    if (!spots.count)
        return HUGE_FLOAT;
    if (!is_patch_as_it_stands(&spots, size)) {
        choose_spots(spots.at, spots.count, size, FACE_TILT, patch);
        return least;
    }
    UNROLLED
    for (uint32_t i = 0; i < 4; i++)
        append_spot(patch, spots.at[i * (i < spots.count)]);
    patch->count = spots.count;
    return least;
}

float touch_pieces(const Convex *a, const Convex *b, const Axis *axis, Patch *patch)
{
    const float least = clip_pieces(a, b, axis, patch);
    if (axis->gap >= 0 || least <= 0.5f * axis->gap || least <= axis->gap + 2 * AXIS_BIAS * pair_size(a, b) ||
        a->kind == CONVEX_PLANE || b->kind == CONVEX_PLANE)
        return least;
    // The bias toward faces has picked one that the overlap only grazes.
    const Separation exact = convex_separation(a, b, axis->normal, HUGE_FLOAT);
    return clip_pieces(a, b, &(Axis){exact.normal, exact.gap, NONE, NONE, exact.point, true}, patch);
}
