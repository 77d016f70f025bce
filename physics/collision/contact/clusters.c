// Only a local minimum of the distance can bear load, so only such a triangle gives a patch its normal. The plane
// through it is a shelter, as in touches.c: a triangle that lies wholly behind it cannot be reached while it holds.
#include "physics/collision/contact/clusters.h"

#include "physics/base/bit_set.h"
#include "physics/collision/contact/touches.h"
#include "physics/shapes/quads.h"

ALWAYS_INLINE Wide quad_in(const Column *column, uint32_t quad)
{
    return ((const Quad *)(const void *)column->at)[quad];
}

ALWAYS_INLINE Wide dot_in(const Column3 *column, uint32_t quad, Wide3 direction)
{
    return wide3_dot((Wide3){quad_in(&column->x, quad), quad_in(&column->y, quad), quad_in(&column->z, quad)},
                     direction);
}

// How far a triangle reaches along a direction.
static float top_of(const NearTriangles *near, uint32_t triangle, Vec3 direction)
{
    float top = -HUGE_FLOAT;
    UNROLLED
    for (int i = 0; i < 3; i++)
        top = max_float(vec_dot(column_at(&near->corners[i], triangle), direction), top);
    return top;
}

static bool shelters(const NearTriangles *near, uint32_t leader, uint32_t triangle, float tolerance)
{
    const Vec3 normal = column_at(&near->axis, leader);
    return top_of(near, triangle, normal) <= top_of(near, leader, normal) + tolerance;
}

// The side of a flush tile can seem the nearest, or the deepest. So the nearest yields to one that shelters it, unless
// it shelters that one as well.
static uint32_t choose_leader(const NearTriangles *near, TriangleBits candidates, float tolerance)
{
    uint32_t nearest = take_bit(&(TriangleBits){candidates});
    for (TriangleBits left = candidates & (candidates - 1); left;) {
        const uint32_t triangle = take_bit(&left);
        nearest = near->gap.at[triangle] < near->gap.at[nearest] ? triangle : nearest;
    }
    const Vec3 normal = column_at(&near->axis, nearest);
    for (TriangleBits left = candidates & ~((TriangleBits)1 << nearest); left;) {
        const uint32_t rival = take_bit(&left);
        if (vec_dot(column_at(&near->axis, rival), normal) < MERGE_COSINE &&
            shelters(near, rival, nearest, tolerance) && !shelters(near, nearest, rival, tolerance))
            return rival;
    }
    return nearest;
}

// How well the cluster that has each triangle suits it.
typedef struct Claims {
    Wide likeness[MAX_NEAR / 4];
} Claims;

static void clear_claims(Claims *claims)
{
    for (uint32_t quad = 0; quad < MAX_NEAR / 4; quad++)
        claims->likeness[quad] = wide_splat(0);
}

// Takes the triangles that suit it better than any cluster so far. Returns those that can no longer lead.
static TriangleBits claim_triangles(const NearTriangles *near, float shelter, Claims *claims, Cluster *cluster)
{
    const Wide3 normal = wide3_splat(cluster->normal);
    TriangleBits taken = 0, alike = 0, hidden = 0;
    Wide highest = wide_splat(-HUGE_FLOAT);
    for (uint32_t quad = 0; 4 * quad < near->count; quad++) {
        const Wide cosine = dot_in(&near->axis, quad, normal);
        const Wide top =
            wide_max(wide_max(dot_in(&near->corners[0], quad, normal), dot_in(&near->corners[1], quad, normal)),
                     dot_in(&near->corners[2], quad, normal));
        const Mask sheltered = wide_less(top, wide_splat(shelter));
        const Wide likeness = wide_max(wide_keep(wide_less(wide_splat(ALONG_COSINE), cosine), cosine),
                                       wide_keep(sheltered, wide_splat(ALONG_COSINE)));
        const Mask better = wide_less(claims->likeness[quad], likeness);
        claims->likeness[quad] = wide_max(likeness, claims->likeness[quad]);
        highest = wide_max(wide_select(better, top, highest), highest);
        taken |= (TriangleBits)mask_lanes(better) << 4 * quad;
        alike |= (TriangleBits)mask_lanes(wide_less(wide_splat(MERGE_COSINE), cosine)) << 4 * quad;
        hidden |= (TriangleBits)mask_lanes(sheltered) << 4 * quad;
    }
    const TriangleBits leader = (TriangleBits)1 << cluster->leader;
    cluster->top = largest_everywhere(highest)[0];
    cluster->triangles = taken | leader;
    cluster->exact = near->exact & cluster->triangles & (alike | leader);
    return alike | hidden | leader;
}

uint32_t cluster_exact_triangles(const NearTriangles *near, TriangleBits open, float size,
                                 Cluster clusters[MAX_CLUSTERS])
{
    Claims claims;
    clear_claims(&claims);
    uint32_t count = 0;
    TriangleBits candidates = open & near->exact;
    for (; candidates && count < MAX_CLUSTERS; count++) {
        Cluster *cluster = &clusters[count];
        cluster->leader = choose_leader(near, candidates, AXIS_BIAS * size);
        cluster->normal = column_at(&near->axis, cluster->leader);
        const float shelter = top_of(near, cluster->leader, cluster->normal) + AXIS_BIAS * size;
        candidates &= ~claim_triangles(near, shelter, &claims, cluster);
    }
    // The last claim on a triangle is the best. Those that found no room to lead wait for the next round.
    open &= ~candidates;
    for (uint32_t i = count; i--;) {
        clusters[i].triangles &= open;
        clusters[i].exact &= open;
        open &= ~clusters[i].triangles;
    }
    return count;
}

Cluster cluster_around(const NearTriangles *near, TriangleBits open, uint32_t leader)
{
    Claims claims;
    clear_claims(&claims);
    Cluster cluster = {.normal = column_at(&near->axis, leader), .leader = leader};
    claim_triangles(near, -HUGE_FLOAT, &claims, &cluster);
    cluster.triangles &= open;
    cluster.exact = 0;
    return cluster;
}
