// Overlap tests for sensors. A sensor that is a closed mesh senses its whole volume, and any other mesh its surface.
#include "physics/collision/contact/axis.h"
#include "physics/collision/contact/gjk.h"
#include "physics/collision/contact/pieces.h"

static bool pieces_are_apart(void *context, const Piece *a, const Piece *b)
{
    const Convex *one = &a->convex, *other = &b->convex;
    bool apart;
    if (one->kind == CONVEX_PLANE || other->kind == CONVEX_PLANE) {
        uint32_t cache = 0;
        apart = convex_axis(one, other, 0, &cache).gap > 0;
    } else {
        Separation separation;
        apart = gjk_distance(one, other, vec_splat(0), 0, &separation) && separation.gap > 0;
    }
    if (!apart)
        *(uint32_t *)context = a->member->part;
    return apart;
}

// Counts the triangles that a ray along +Y crosses.
typedef struct UpwardRay {
    Vec3 start;
    uint32_t crossings;
} UpwardRay;

// Which side of an edge the ray passes. Both triangles of an edge work it out from the same end, so the ray meets
// exactly one of them even if it runs through the edge.
static bool passes_left(const Triangle *triangle, int tail, int head, Vec3 start)
{
    const Vec3 *c = triangle->corners;
    const bool reversed = c[tail].x != c[head].x ? c[tail].x > c[head].x : c[tail].z > c[head].z;
    const Vec3 p = c[reversed ? head : tail], q = c[reversed ? tail : head];
    const double dx = (double)q.x - p.x, dz = (double)q.z - p.z;
    const double side = dz * ((double)start.x - p.x) - dx * ((double)start.z - p.z);
    return ((side != 0 ? side : dz != 0 ? dz : -dx) > 0) != reversed;
}

static bool count_crossing(void *context, const Triangle *triangle)
{
    UpwardRay *ray = context;
    const bool left = passes_left(triangle, 0, 1, ray->start);
    if (left == passes_left(triangle, 1, 2, ray->start) && left == passes_left(triangle, 2, 0, ray->start)) {
        const Vec3 normal = triangle_normal(triangle);
        ray->crossings += vec_dot(normal, vec_sub(triangle->corners[0], ray->start)) * normal.y > 0;
    }
    return true;
}

static bool encloses(const Member *outer, const Member *inner)
{
    const Geometry *geometry = outer->geometry;
    if (!(geometry->traits & SHAPE_CLOSED) || inner->geometry->only_static)
        return false;
    const Vec3 sample = geometry_has_triangles(inner->geometry) ? triangles_any_corner(inner->geometry)
                                                                : inner->geometry->unit_mass.center;
    UpwardRay ray = {transform_point_back(outer->pose, transform_point(inner->pose, sample)), 0};
    const Vec3 end = {ray.start.x, max_float(ray.start.y, geometry->core.upper.y), ray.start.z};
    triangles_visit(geometry, (Bounds){ray.start, end}, count_crossing, &ray);
    return ray.crossings % 2;
}

static MemberVerdict visitor_is_outside(void *context, const Member *sensor, const Member *visitor)
{
    if (!encloses(sensor, visitor))
        return MEMBERS_GO_ON;
    *(uint32_t *)context = sensor->part;
    return MEMBERS_END_SEARCH;
}

bool sensor_overlaps(const Collider *sensor, bool whole, const Collider *visitor, uint32_t *part)
{
    float clearance = 0;
    *part = NONE;
    return !piece_pairs_visit(&(PieceSearch){sensor, visitor, whole ? ALL_PARTS : SENSOR_PARTS, 0, &clearance,
                                             pieces_are_apart, part, visitor_is_outside});
}

typedef struct PartSearch {
    PartListener *listen;
    void *context;
    uint32_t last; // that was found
} PartSearch;

static bool note_part_by_pieces(void *context, const Piece *a, const Piece *b)
{
    PartSearch *search = context;
    if (a->member->part != search->last && !pieces_are_apart(&search->last, a, b))
        search->listen(search->context, search->last);
    return true;
}

static MemberVerdict note_enclosing_part(void *context, const Member *sensor, const Member *visitor)
{
    PartSearch *search = context;
    if (sensor->part != search->last && visitor_is_outside(&search->last, sensor, visitor) != MEMBERS_GO_ON)
        search->listen(search->context, search->last);
    return sensor->part == search->last ? MEMBERS_DONE : MEMBERS_GO_ON;
}

void sensor_find_parts(const Collider *sensor, bool whole, const Collider *visitor, PartListener *listen, void *context)
{
    float clearance = 0;
    piece_pairs_visit(&(PieceSearch){sensor, visitor, whole ? ALL_PARTS : SENSOR_PARTS, 0, &clearance,
                                     note_part_by_pieces, &(PartSearch){listen, context, NONE}, note_enclosing_part});
}
