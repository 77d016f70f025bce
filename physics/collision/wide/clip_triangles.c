// Clips all the triangles of one patch at once, as seen along its normal. A flat or concave edge can never be the first
// to touch, so it gives no spot, and a floor of many triangles yields the same few spots as a floor of one.
#include "physics/base/bit_set.h"
#include "physics/collision/wide/triangle_lanes.h"

#define LEAST_FACING 0.3f   // nothing stands on a triangle that is seen more nearly edge-on
#define NEAR_COSINE 0.9992f // 0.04 rad: a gentle corner counts where so slight a tilt lays the window on its triangle

// Each foot keeps its nearest triangle, or the first of several.
static void stand_feet(const NearTriangles *near, const Sole *sole, SurfaceSpots *spots)
{
    const Wide3 up = wide3_splat(sole->normal);
    float gaps[MAX_FEET];
    uint32_t grounds[MAX_FEET];
    uint64_t standing = 0;
    for (uint32_t first = 0; first < near->count; first += LANES) {
        const Wide3 normal = load_columns(&near->normal, first);
        const Wide facing = wide3_dot(normal, up), slant = 1.0f / wide_max(facing, wide_splat(LEAST_FACING));
        const uint32_t members =
            lanes_of_bits(sole->triangles, first) & mask_lanes(wide_less(wide_splat(LEAST_FACING), facing));
        if (!members)
            continue;
        const Wide level = wide3_dot(normal, load_columns(&near->corners[0], first));
        Wide3 outward[3];
        Wide limits[3];
        EACH_CORNER(i)
        {
            outward[i] = load_columns(&near->outward[i], first);
            limits[i] = wide3_dot(outward[i], load_columns(&near->corners[i], first));
        }
        for (uint32_t foot = 0; foot < sole->foot_count; foot++) {
            const Wide3 point = wide3_splat(sole->feet[foot]);
            const Wide gap = (wide3_dot(normal, point) - level) * slant;
            const Wide3 ground = wide3_add_scaled(point, up, -gap);
            const Wide outside =
                wide_max(wide_max(wide3_dot(outward[0], ground) - limits[0], wide3_dot(outward[1], ground) - limits[1]),
                         wide3_dot(outward[2], ground) - limits[2]);
            const Mask stands =
                wide_less(outside, load_column(&near->slack, first)) & ~wide_less(wide_splat(sole->margin), gap);
            for (uint32_t lanes = members & mask_lanes(stands); lanes; lanes &= lanes - 1) {
                const uint32_t lane = lowest_bit(lanes);
                if (!(standing >> foot & 1) || LANE(gap, lane) < gaps[foot]) {
                    gaps[foot] = LANE(gap, lane);
                    grounds[foot] = first + lane;
                    standing |= (uint64_t)1 << foot;
                }
            }
        }
    }
    while (standing) {
        const uint32_t foot = take_bit(&standing);
        add_surface_spot(spots, (Spot){sole->feet[foot], gaps[foot], sole->foot_ids[foot]}, grounds[foot]);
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
    stand_feet(near, sole, spots);
    if (sole->side_count)
        press_edges(test, near, sole, spots);
}
