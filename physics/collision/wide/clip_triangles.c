// Clips all the triangles of one patch at once, as seen along its normal. A flat or concave edge can never be the first
// to touch, so it gives no spot, and a floor of many triangles yields the same few spots as a floor of one.
#include "physics/base/bit_set.h"
#include "physics/collision/wide/triangle_lanes.h"

#define LEAST_FACING 0.3f   // nothing stands on a triangle that is seen more nearly edge-on
#define NEAR_COSINE 0.9992f // 0.04 rad: a gentle corner counts where so slight a tilt lays the window on its triangle
#define CREASE_REACH 4.0f   // of a foot's depth: 1 / sine of the gentlest crease whose sides are in different patches

// Each foot keeps its nearest triangle, or the first of several.
typedef struct Stands {
    float gaps[MAX_FEET];
    uint32_t grounds[MAX_FEET];
    uint64_t feet; // those that have one
} Stands;

ALWAYS_INLINE void offer_grounds(Stands *stands, uint32_t foot, uint32_t first, uint32_t lanes, Wide gap)
{
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes);
        if (!(stands->feet >> foot & 1) || LANE(gap, lane) < stands->gaps[foot]) {
            stands->gaps[foot] = LANE(gap, lane);
            stands->grounds[foot] = first + lane;
            stands->feet |= (uint64_t)1 << foot;
        }
    }
}

// The planes of some triangles, and those that stand on their edges.
typedef struct Ground {
    Wide3 normal, outward[3];
    Wide level, limits[3], slack;
} Ground;

ALWAYS_INLINE Ground load_ground(const NearTriangles *near, uint32_t first)
{
    Ground ground;
    ground.normal = load_columns(&near->normal, first);
    ground.level = wide3_dot(ground.normal, load_columns(&near->corners[0], first));
    ground.slack = load_column(&near->slack, first);
    EACH_CORNER(i)
    {
        ground.outward[i] = load_columns(&near->outward[i], first);
        ground.limits[i] = wide3_dot(ground.outward[i], load_columns(&near->corners[i], first));
    }
    return ground;
}

ALWAYS_INLINE Wide height_over(const Ground *ground, Wide3 point)
{
    return wide3_dot(ground->normal, point) - ground->level;
}

ALWAYS_INLINE Wide beyond_edge(const Ground *ground, int edge, Wide3 point)
{
    return wide3_dot(ground->outward[edge], point) - ground->limits[edge];
}

ALWAYS_INLINE Mask is_over(const Ground *ground, Wide3 point)
{
    return wide_less(
        wide_max(wide_max(beyond_edge(ground, 0, point), beyond_edge(ground, 1, point)), beyond_edge(ground, 2, point)),
        ground->slack);
}

// Those of `triangles` on which feet may stand. A height over their planes, times `slant`, is a gap along `up`.
ALWAYS_INLINE uint32_t facing_lanes(const NearTriangles *near, TriangleBits triangles, uint32_t first, Wide3 up,
                                    Wide *slant)
{
    const Wide facing = wide3_dot(load_columns(&near->normal, first), up);
    *slant = 1.0f / wide_max(facing, wide_splat(LEAST_FACING));
    return lanes_of_bits(triangles, first) & mask_lanes(wide_less(wide_splat(LEAST_FACING), facing));
}

// Returns the feet that are within the margin of some triangle's plane.
static uint64_t stand_on_faces(const NearTriangles *near, const Sole *sole, Stands *stands)
{
    const Wide3 up = wide3_splat(sole->normal);
    uint64_t low_feet = 0;
    for (uint32_t first = 0; first < near->count; first += LANES) {
        Wide slant;
        const uint32_t members = facing_lanes(near, sole->triangles, first, up, &slant);
        if (!members)
            continue;
        const Ground ground = load_ground(near, first);
        for (uint32_t foot = 0; foot < sole->foot_count; foot++) {
            const Wide3 point = wide3_splat(sole->feet[foot]);
            const Wide gap = height_over(&ground, point) * slant;
            const uint32_t low = members & ~mask_lanes(wide_less(wide_splat(sole->margin), gap));
            if (!low)
                continue;
            low_feet |= (uint64_t)1 << foot;
            offer_grounds(stands, foot, first, low & mask_lanes(is_over(&ground, wide3_add_scaled(point, up, -gap))),
                          gap);
        }
    }
    return low_feet;
}

// m: how much of the line from the piece's centre to a foot has gone through the surface, up to a believable depth.
static float sunk_length(const SurfaceTest *test, const NearTriangles *near, Vec3 foot)
{
    const Vec3 center = test->convex->unit_mass.center, down = vec_sub(foot, center);
    float share = 0;
    for (uint32_t first = 0; first < near->count; first += LANES) {
        const Ground ground = load_ground(near, first);
        const Wide depth = -height_over(&ground, wide3_splat(foot));
        if (!mask_lanes(wide_positive(depth)))
            continue;
        const Wide sunk = depth * wide_inverse_or_zero(depth + height_over(&ground, wide3_splat(center)));
        const Mask through =
            wide_positive(depth) & is_over(&ground, wide3_add_scaled(wide3_splat(foot), wide3_splat(down), -sunk));
        for (uint32_t lanes = lanes_of_bits(near->within_margin, first) & mask_lanes(through); lanes;
             lanes &= lanes - 1)
            share = max_float(LANE(sunk, lowest_bit(lanes)), share);
    }
    return min_float(share * vec_length(down), -test->deepest);
}

// How far a point is beyond the hollow edges, at its nearest during the piece's move. Any other edge is a hard limit.
ALWAYS_INLINE Wide beyond_creases(const SurfaceTest *test, const Ground *ground, const Mask hollow[3], Wide3 point)
{
    Wide beyond = wide_splat(-HUGE_FLOAT);
    EACH_CORNER(i)
    {
        const Wide now = beyond_edge(ground, i, point) - ground->slack;
        const Wide nearest = now + wide_min(wide3_dot(ground->outward[i], wide3_splat(test->move)), wide_splat(0));
        beyond =
            wide_max(wide_select(hollow[i], nearest, wide_keep(wide_positive(now), wide_splat(HUGE_FLOAT))), beyond);
    }
    return beyond;
}

// A foot in a crease is over only one of its sides, or once it has sunk in, over neither. So a triangle's plane goes on
// under its neighbour, for a foot that is about to come over the triangle or that already presses on the surface.
static void stand_in_creases(const SurfaceTest *test, const NearTriangles *near, const Sole *sole, uint64_t feet,
                             Stands *stands)
{
    const Wide3 up = wide3_splat(sole->normal);
    const TriangleBits sides = sole->triangles & (near->hollow[0] | near->hollow[1] | near->hollow[2]);
    const Wide farthest = wide_splat(test->margin - CREASE_REACH * test->deepest);
    for (uint32_t first = 0; first < near->count; first += LANES) {
        Wide slant;
        const uint32_t members = facing_lanes(near, sides, first, up, &slant);
        if (!members)
            continue;
        const Ground ground = load_ground(near, first);
        const Mask hollow[3] = {mask_of_bits(near->hollow[0], first), mask_of_bits(near->hollow[1], first),
                                mask_of_bits(near->hollow[2], first)};
        for (uint64_t left = feet; left;) {
            const uint32_t foot = take_bit(&left);
            const Wide3 point = wide3_splat(sole->feet[foot]);
            const Wide height = height_over(&ground, point), gap = height * slant;
            const Wide beyond = beyond_creases(test, &ground, hollow, wide3_add_scaled(point, up, -gap));
            const uint32_t lanes =
                members & mask_lanes(wide_less(beyond, farthest) & ~wide_less(wide_splat(sole->margin), gap));
            if (!lanes)
                continue;
            const float sunk = sunk_length(test, near, sole->feet[foot]);
            const Mask holds = ~wide_less(wide_splat(sunk > 0 ? test->margin + CREASE_REACH * sunk : 0), beyond) &
                               wide_less(-height, sunk + ground.slack);
            offer_grounds(stands, foot, first, lanes & mask_lanes(holds), gap);
        }
    }
}

static void stand_feet(const SurfaceTest *test, const NearTriangles *near, const Sole *sole, SurfaceSpots *spots)
{
    Stands stands;
    stands.feet = 0;
    const uint64_t low_feet = stand_on_faces(near, sole, &stands);
    if (low_feet & ~stands.feet)
        stand_in_creases(test, near, sole, low_feet & ~stands.feet, &stands);
    while (stands.feet) {
        const uint32_t foot = take_bit(&stands.feet);
        add_surface_spot(spots, (Spot){sole->feet[foot], stands.gaps[foot], sole->foot_ids[foot]},
                         stands.grounds[foot]);
    }
}

// Where each edge enters the window, and where it leaves: from 0 at its tail to 1 at its head.
typedef struct Stretch {
    Wide enters, leaves;
} Stretch;

ALWAYS_INLINE void clip_edges(const Sole *sole, const Wide3 corners[3], Stretch stretches[3])
{
    EACH_CORNER(i)
    {
        stretches[i] = (Stretch){wide_splat(0), wide_splat(1)};
    }
    for (uint32_t side = 0; side < sole->side_count; side++) {
        Wide beyond[3];
        EACH_CORNER(i)
        {
            beyond[i] = wide3_dot(wide3_splat(sole->sides[side]), corners[i]) - sole->limits[side];
        }
        EACH_CORNER(i)
        {
            const Mask tail_out = wide_positive(beyond[i]), head_out = wide_positive(beyond[(i + 1) % 3]);
            const Wide share =
                beyond[i] / wide_select(tail_out ^ head_out, beyond[i] - beyond[(i + 1) % 3], wide_splat(1));
            stretches[i].enters = wide_max(wide_keep(tail_out, share), stretches[i].enters);
            const Wide exit = wide_select(tail_out, wide_splat(-1), share);
            stretches[i].leaves = wide_min(wide_select(head_out, exit, stretches[i].leaves), stretches[i].leaves);
        }
    }
}

// The two ends of what shows of each edge.
typedef struct EdgeEnds {
    Column3 points[3][2];
    Column gaps[3][2];
    TriangleBits found[3][2];
} EdgeEnds;

ALWAYS_INLINE void find_edge_ends(const SurfaceTest *test, const NearTriangles *near, const Sole *sole,
                                  TriangleBits members, uint32_t first, EdgeEnds *ends)
{
    Wide3 corners[3];
    Wide heights[3];
    EACH_CORNER(i)
    {
        corners[i] = load_columns(&near->corners[i], first);
        heights[i] = sole->offset - wide3_dot(wide3_splat(sole->rise), corners[i]);
    }
    Stretch stretches[3];
    clip_edges(sole, corners, stretches);
    const Wide nearest = wide_min(wide_min(heights[0], heights[1]), heights[2]);
    const Wide facing = wide3_dot(load_columns(&near->normal, first), wide3_splat(sole->facing));
    const TriangleBits level = bits_of(wide_less(wide_splat(NEAR_COSINE), facing), first);
    const TriangleBits all = test->has_materials ? ~(TriangleBits)0 : 0;
    EACH_CORNER(i)
    {
        const Stretch stretch = stretches[i];
        const Wide3 side = wide3_sub(corners[(i + 1) % 3], corners[i]);
        const TriangleBits shown = members & bits_of(~wide_less(stretch.leaves, stretch.enters), first);
        const TriangleBits enters = bits_of(wide_positive(stretch.enters), first);
        const TriangleBits peak = near->exposed[i] & level & bits_of(wide_equal(heights[i], nearest), first);
        UNROLLED
        for (int end = 0; end < 2; end++) {
            const Wide share = end ? stretch.leaves : stretch.enters;
            const Wide gap = heights[i] + share * (heights[(i + 1) % 3] - heights[i]);
            const TriangleBits crosses = end ? bits_of(wide_less(share, wide_splat(1)), first) : enters;
            const TriangleBits wanted = (crosses & (near->exposed[i] | all)) | (end ? 0 : near->sharp[i] | peak) |
                                        bits_of(wide_less(gap, wide_splat(test->deepest)), first);
            ends->found[i][end] |= shown & wanted & bits_of(~wide_less(wide_splat(sole->margin), gap), first);
            store_column(&ends->gaps[i][end], first, gap);
            store_columns(&ends->points[i][end], first,
                          wide3_add_scaled(wide3_add_scaled(corners[i], side, share), wide3_splat(sole->normal), gap));
        }
    }
}

static void press_edges(const SurfaceTest *test, const NearTriangles *near, const Sole *sole, SurfaceSpots *spots)
{
    const TriangleBits exposed = near->exposed[0] | near->exposed[1] | near->exposed[2];
    EdgeEnds ends;
    memset(ends.found, 0, sizeof ends.found);
    for (uint32_t first = 0; first < near->count; first += LANES) {
        // Only a triangle that the piece may have sunk through needs its flat edges, to show that it has.
        const TriangleBits sunk = bits_of(wide_less(load_column(&near->gap, first), wide_splat(test->deepest)), first);
        const TriangleBits wanted = sole->triangles & (test->has_materials ? ~(TriangleBits)0 : exposed | sunk);
        if (lanes_of_bits(wanted, first))
            find_edge_ends(test, near, sole, wanted, first, &ends);
    }
    for (uint32_t i = 0; i < 6; i++) {
        for (TriangleBits left = ends.found[i / 2][i % 2]; left;) {
            const uint32_t triangle = take_bit(&left), id = (near->packed[triangle].index * 8 + i) << 10 | ID_CROSSING;
            const Spot spot = {column_at(&ends.points[i / 2][i % 2], triangle), ends.gaps[i / 2][i % 2].at[triangle],
                               id & ~ID_SPARE};
            add_surface_spot(spots, spot, triangle);
        }
    }
}

void PER_ISA(clip_triangles)(const SurfaceTest *test, const NearTriangles *near, const Sole *sole, SurfaceSpots *spots)
{
    stand_feet(test, near, sole, spots);
    if (sole->side_count)
        press_edges(test, near, sole, spots);
}
