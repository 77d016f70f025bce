// The piece's outline along the patch's normal is found once, and all of the patch's triangles are clipped by it.
#include "physics/collision/contact/sole.h"

#include "physics/base/bit_set.h"
#include "physics/collision/contact/manifold.h"
#include "physics/collision/contact/outline.h"

// Shares of the piece's size.
#define WINDOW_SLACK 0.0005f // a face counts as this much wider, so that rounding does not clip flush corners
#define LINE_WIDTH 0.005f    // on each side of a round flank's line

_Static_assert(MAX_OUTLINE <= MAX_WINDOW_CORNERS && MAX_OUTLINE < MAX_FEET, "an outline fits a sole");

static void add_foot(Sole *sole, Vec3 point, uint32_t id, float ceiling)
{
    sole->feet[sole->foot_count] = point;
    sole->foot_ids[sole->foot_count] = id;
    sole->foot_count += vec_dot(point, sole->normal) <= ceiling;
}

// A hull whose faces are nearly in one plane would rock from one to the next if it stood on the leading face alone.
static void add_spare_feet(Sole *sole, const Hull *hull, const Outline *leading, float ground, float size)
{
    const Wide3 up = wide3_splat(sole->normal);
    const float ceiling =
        SPARE_REACH * size + max_float(-largest_everywhere(-wide3_dot(leading->corners[0], up))[0], ground);
    const WideInt taken = leading->ids[0];
    for (uint32_t quad = 0; 4 * quad < hull->vertex_count && sole->foot_count + 4 <= MAX_FEET; quad++) {
        const WideInt ids = (WideInt){0, 1, 2, 3} + (int32_t)(4 * quad);
        const Mask is_new = (ids != taken[0]) & (ids != taken[1]) & (ids != taken[2]);
        const Mask is_near = wide_less(wide3_dot(vertex_quad(hull, quad), up), wide_splat(ceiling));
        for (uint64_t lanes = mask_lanes(is_new & is_near & lanes_below(quad, hull->vertex_count)); lanes;) {
            const uint32_t vertex = 4 * quad + take_bit(&lanes);
            add_foot(sole, hull_vertices(hull)[vertex], vertex | ID_SPARE, HUGE_FLOAT);
        }
    }
}

static void set_window_plane(Sole *sole, Vec3 facing, float cosine, Vec3 point)
{
    sole->facing = facing;
    sole->rise = vec_scale(facing, 1 / cosine);
    sole->offset = vec_dot(sole->rise, point);
}

static void add_side(Sole *sole, Vec3 outward, float limit)
{
    sole->sides[sole->side_count] = outward;
    sole->limits[sole->side_count++] = limit;
}

static void open_face_window(Sole *sole, const Outline *face, float size)
{
    set_window_plane(sole, vec_negate(face->normal), face->facing, outline_corner(face, 0));
    for (uint32_t quad = 0; 4 * quad < face->count; quad++) {
        const Wide3 outward = wide3_cross(wide3_splat(sole->normal), outline_edges(face, quad));
        const Wide limits = wide3_dot(outward, face->corners[quad]) + WINDOW_SLACK * size * wide3_length(outward);
        UNROLLED
        for (int lane = 0; lane < 4; lane++)
            add_side(sole, wide3_lane(&outward, lane), limits[lane]);
    }
    sole->side_count = face->count;
}

// A narrow strip, so that an edge along the line touches it at both ends.
static void open_line_window(Sole *sole, Vec3 start, Vec3 end, float size)
{
    const Vec3 along = vec_normalize_or(vec_sub(end, start), sole->normal);
    const Vec3 across = vec_cross(along, sole->normal);
    const float cosine = vec_length(across);
    if (cosine < LEAST_FACING)
        return;
    const Vec3 side = vec_scale(across, 1 / cosine), ahead = vec_cross(sole->normal, side);
    set_window_plane(sole, vec_cross(side, along), cosine, start);
    add_side(sole, side, vec_dot(side, start) + LINE_WIDTH * size);
    add_side(sole, vec_negate(side), LINE_WIDTH * size - vec_dot(side, start));
    add_side(sole, ahead, vec_dot(ahead, end));
    add_side(sole, vec_negate(ahead), -vec_dot(ahead, start));
}

// Returns by how much the outline may miss the piece's lowest point, and still stand for it.
static float draw_sole(const SurfaceTest *test, float ground, Sole *sole)
{
    const Convex convex = {
        test->convex->form, test->rounding, test->convex, {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}}}};
    Outline outline;
    outline_toward(&convex, vec_negate(sole->normal), NONE, &outline);
    sole->foot_count = sole->side_count = 0;
    for (uint32_t i = 0; i < outline.count; i++)
        add_foot(sole, outline_corner(&outline, i), (uint32_t)outline.ids[i / 4][i % 4], ground + sole->margin);
    if (outline.count == 3)
        add_spare_feet(sole, as_hull(test->convex), &outline, ground, test->size);
    if (outline.count == 2)
        open_line_window(sole, outline_corner(&outline, 0), outline_corner(&outline, 1), test->size);
    else if (outline.facing >= LEAST_FACING)
        open_face_window(sole, &outline, test->size);
    if (outline.shortfall == 0)
        return -HUGE_FLOAT;
    return max_float(AXIS_BIAS * test->size, min_float(outline.shortfall, MOST_SHORTFALL * test->convex->outer_radius));
}

void find_cluster_spots(const TriangleKernels *kernels, const SurfaceTest *test, const NearTriangles *near,
                        const Cluster *cluster, SurfaceSpots *spots)
{
    spots->count = 0;
    spots->least_gap = HUGE_FLOAT;
    spots->nearest_triangle = cluster->leader;
    float allowance = -HUGE_FLOAT;
    if (test->convex->form != CONVEX_POINT || !cluster->exact) {
        Sole sole;
        sole.normal = cluster->normal;
        sole.margin = test->margin + max_float(-vec_dot(cluster->normal, test->move), 0);
        sole.triangles = cluster->triangles;
        allowance = draw_sole(test, cluster->top, &sole);
        kernels->clip(test, near, &sole, spots);
    }
    const float clipped_gap = spots->least_gap;
    for (TriangleBits left = cluster->exact; left;) {
        const uint32_t triangle = take_bit(&left);
        const Spot spot = {column_at(&near->point, triangle), near->gap.at[triangle], ID_CROSSING};
        if (spot.gap + allowance < clipped_gap)
            add_surface_spot(spots, spot, triangle);
    }
}

void reduce_surface_spots(SurfaceSpots *spots, float size, Patch *patch)
{
    patch->count = 0;
    if (spots->count == 1) {
        append_spot(patch, spots->at[0]);
        return;
    }
    for (uint32_t first = 0;;) {
        const uint32_t count = min_u32(spots->count - first, MAX_SPOTS);
        choose_spots(&spots->at[first], count, size, FACE_TILT, patch);
        if (first + count == spots->count)
            return;
        first += count - patch->count;
        for (uint32_t i = 0; i < patch->count; i++)
            spots->at[first + i] = (Spot){patch->points[i], patch->separations[i], patch->ids[i]};
    }
}
