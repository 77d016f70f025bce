// Clips one piece's outline against the other's, as seen along the axis. The outline that faces the axis more squarely
// is the window; the other is cut down to what shows through it (Sutherland and Hodgman, 1974).
#include "physics/collision/contact/gjk.h"
#include "physics/collision/contact/manifold.h"
#include "physics/collision/contact/outline.h"
#include "physics/collision/contact/quads.h"

// Shares of the smaller piece's size.
#define SLACK 0.0005f      // the window counts as this much wider, so that rounding does not clip flush corners
#define SPARE_REACH 0.06f  // a hull's vertices up to this far behind its leading one may fill free places
#define SIDE_BY_SIDE 0.02f // two lines touch for as long as they are this near to each other sideways

#define LEAST_FACING 0.1f // a face that is seen more nearly edge-on is no window
#define MAX_CLIPPED (2 * MAX_OUTLINE + 2)

_Static_assert(MAX_CLIPPED < MAX_SPOTS, "there is room for the axis's own point");

typedef struct Window {
    const Outline *outline;
    Vec3 toward; // unit, from the window to the other piece
    Vec3 rise;   // the gap grows by the dot product of this with a step
    bool is_a;
    float size, least_gap;
} Window;

typedef struct Spots {
    Spot at[MAX_SPOTS];
    uint32_t count;
} Spots;

// One side of the window. Points inside have dot(outward, point - through) <= slack.
typedef struct Side {
    Vec3 outward, through;
    float slack;
    uint32_t id;
} Side;

ALWAYS_INLINE Side window_side(const Window *window, uint32_t tail, uint32_t head)
{
    const Corner *corners = window->outline->corners;
    const Vec3 outward = vec_cross(vec_sub(corners[head].at, corners[tail].at), window->toward);
    return (Side){outward, corners[tail].at, SLACK * window->size * vec_length(outward), corners[tail].id};
}

ALWAYS_INLINE float beyond(const Side *side, Vec3 point)
{
    return vec_dot(side->outward, vec_sub(point, side->through)) - side->slack;
}

ALWAYS_INLINE Corner crossing(const Side *side, Corner from, float from_beyond, Corner to, float to_beyond)
{
    const Vec3 at = vec_add_scaled(from.at, vec_sub(to.at, from.at), from_beyond / (from_beyond - to_beyond));
    return (Corner){at, (((from.id * 61 + to.id) * 1021 + side->id) * 1024 | ID_CROSSING) & ~ID_SPARE};
}

// A line is left open, so that it crosses a side only once.
static uint32_t clip_by_side(const Side *side, const Corner *corners, uint32_t count, bool closed, Corner *clipped)
{
    uint32_t kept = 0;
    Corner previous = corners[closed ? count - 1 : 0];
    float previous_beyond = beyond(side, previous.at);
    for (uint32_t i = 0; i < count && kept + 2 <= MAX_CLIPPED; i++) {
        const float next_beyond = beyond(side, corners[i].at);
        if ((previous_beyond > 0) != (next_beyond > 0))
            clipped[kept++] = crossing(side, previous, previous_beyond, corners[i], next_beyond);
        clipped[kept] = previous = corners[i];
        kept += !(next_beyond > 0);
        previous_beyond = next_beyond;
    }
    return kept;
}

ALWAYS_INLINE Spot spot_through(const Window *window, Corner corner)
{
    const float height = vec_dot(window->rise, vec_sub(corner.at, window->outline->corners[0].at));
    const float gap = max_float(height, window->least_gap);
    if (window->is_a)
        return (Spot){corner.at, gap, corner.id};
    return (Spot){vec_add_scaled(corner.at, window->toward, -height), gap, corner.id | ID_OF_A};
}

static void clip_outline(const Window *window, const Outline *other, Spots *spots)
{
    Corner buffers[2][MAX_CLIPPED];
    const Corner *corners = other->corners;
    uint32_t count = other->count;
    for (uint32_t head = 0, tail = window->outline->count - 1; head < window->outline->count && count; tail = head++) {
        const Side side = window_side(window, tail, head);
        count = clip_by_side(&side, corners, count, other->count > 2, buffers[head % 2]);
        corners = buffers[head % 2];
    }
    for (uint32_t i = 0; i < count; i++)
        spots->at[i] = spot_through(window, corners[i]);
    spots->count = count;
}

static bool shows_through(const Window *window, Vec3 point)
{
    for (uint32_t head = 0, tail = window->outline->count - 1; head < window->outline->count; tail = head++) {
        const Side side = window_side(window, tail, head);
        if (beyond(&side, point) > 0)
            return false;
    }
    return true;
}

static bool has_corner(const Outline *outline, uint32_t id)
{
    bool found = false;
    for (uint32_t i = 0; i < outline->count; i++)
        found |= outline->corners[i].id == id;
    return found;
}

// A hull whose faces are nearly in one plane would rock from one to the next if it stood on the leading face alone.
static void add_spare_vertices(const Window *window, const Convex *convex, const Outline *leading, Spots *spots)
{
    const Hull *hull = as_hull(convex->geometry);
    const Wide3 up = wide3_splat(mat_apply_transposed(convex->axes, window->toward));
    const float ceiling = window->least_gap + SPARE_REACH * window->size +
                          vec_dot(window->toward, vec_sub(window->outline->corners[0].at, convex->position));
    for (uint32_t quad = 0; 4 * quad < hull->vertex_count; quad++) {
        uint32_t lanes = mask_lanes(wide_less(wide3_dot(vertex_quad(hull, quad), up), wide_splat(ceiling)));
        for (; lanes && spots->count < MAX_CLIPPED; lanes &= lanes - 1) {
            const uint32_t vertex = 4 * quad + (uint32_t)__builtin_ctz(lanes);
            if (vertex >= hull->vertex_count || has_corner(leading, vertex))
                continue;
            const Vec3 at = convex_place(convex, hull->vertices[vertex]);
            if (shows_through(window, at))
                spots->at[spots->count++] = spot_through(window, (Corner){at, vertex | ID_SPARE});
        }
    }
}

// The edge of an outline that reaches farthest in a direction with both its ends.
static void leading_edge(const Outline *outline, Vec3 direction, Corner ends[2])
{
    float best = -HUGE_FLOAT;
    ends[0] = ends[1] = outline->corners[0];
    for (uint32_t head = 0, tail = outline->count - 1; head < outline->count; tail = head++) {
        const float reach = vec_dot(direction, vec_add(outline->corners[tail].at, outline->corners[head].at));
        if (reach > best) {
            best = reach;
            ends[0] = outline->corners[tail];
            ends[1] = outline->corners[head];
        }
    }
}

// Where neither outline is a face: the stretch of B's line that runs beside A's.
static void clip_lines(const Outline *of_a, const Outline *of_b, const Axis *axis, float size, Spots *spots)
{
    Corner a[2], b[2], cut[3], stretch[3];
    leading_edge(of_a, axis->normal, a);
    leading_edge(of_b, vec_negate(axis->normal), b);
    const Vec3 along = vec_sub(a[1].at, a[0].at), sideways = vec_cross(along, axis->normal);
    const Vec3 forward = vec_cross(axis->normal, sideways);
    const float length_squared = vec_dot(forward, along);
    if (!(length_squared > 0.5f * vec_length_squared(along)))
        return;
    uint32_t count = clip_by_side(&(Side){forward, a[1].at, 0, a[1].id}, b, 2, false, cut);
    if (count)
        count = clip_by_side(&(Side){vec_negate(forward), a[0].at, 0, a[0].id}, cut, count, false, stretch);
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 offset = vec_sub(stretch[i].at, a[0].at);
        const float aside_squared = square(vec_dot(offset, sideways)) / length_squared;
        if (aside_squared > square(SIDE_BY_SIDE * size))
            continue;
        const Vec3 above = vec_add_scaled(offset, along, -vec_dot(offset, forward) / length_squared);
        const float gap = vec_dot(above, axis->normal) + aside_squared / (4 * size); // round sides fall away
        spots->at[spots->count++] = (Spot){stretch[i].at, max_float(gap, axis->gap), stretch[i].id};
    }
}

static void find_spots(const Convex *a, const Convex *b, const Axis *axis, float size, Spots *spots)
{
    Outline of_a, of_b;
    outline_toward(a, axis->normal, axis->face_a, &of_a);
    outline_toward(b, vec_negate(axis->normal), axis->face_b, &of_b);
    spots->count = 0;
    if (max_float(of_a.facing, of_b.facing) < LEAST_FACING) {
        clip_lines(&of_a, &of_b, axis, size, spots);
        return;
    }
    const bool is_a = of_a.facing + 1e-4f >= of_b.facing;
    const Outline *face = is_a ? &of_a : &of_b, *other = is_a ? &of_b : &of_a;
    const Vec3 toward = is_a ? axis->normal : vec_negate(axis->normal);
    const Window window = {face, toward, vec_scale(face->normal, 1 / vec_dot(face->normal, toward)),
                           is_a, size,   axis->gap};
    clip_outline(&window, other, spots);
    const Convex *seen = is_a ? b : a;
    if (spots->count < 4 && face->facing > 0.999f && seen->kind == CONVEX_HULL && seen->geometry->kind != GEOMETRY_BOX)
        add_spare_vertices(&window, seen, other, spots);
}

// Whether clipping has left a few well-spaced points, which are then in order already.
static bool is_patch_as_it_stands(const Spots *spots, float size)
{
    if (spots->count > 4 || spots->at[spots->count - 1].id & ID_SPARE)
        return false;
    float nearest = HUGE_FLOAT;
    for (uint32_t i = 0, previous = spots->count - 1; i < spots->count; previous = i++)
        nearest = min_float(nearest, vec_length_squared(vec_sub(spots->at[i].point, spots->at[previous].point)));
    return spots->count == 1 || nearest > square(0.01f * size);
}

float clip_pieces(const Convex *a, const Convex *b, const Axis *axis, Patch *patch)
{
    const Spot own = {axis->point, axis->gap, ID_CROSSING};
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
    const bool needs_own = axis->has_point && least > axis->gap + AXIS_BIAS * size;
    if (needs_own) {
        spots.at[spots.count++] = own;
        least = axis->gap;
    }
    if (!spots.count)
        return HUGE_FLOAT;
    if ((needs_own && spots.count > 2) || !is_patch_as_it_stands(&spots, size)) {
        choose_spots(spots.at, spots.count, size, patch);
        return least;
    }
    for (uint32_t i = 0; i < spots.count; i++)
        append_spot(patch, spots.at[i]);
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
