// Where two rounded convex outlines touch, or soon may: separating axes, then clipping one edge to the other.
#include "physics/pebble/world.h"

static void place(const pebble_world *world, const Body *body, vec centre, Outline *outline)
{
    const Shape *shape = shape_of(world, body);
    Corner *placed = outline->corners;
    outline->radius = shape->radius;
    outline->count = shape->count;
    placed->point = centre;
    if (shape->count) {
        const vec turn = turn_of(body->angle);
        const Corner *corner = world->corners + shape->first;
        for (uint32_t left = shape->count; left; left--, corner++, placed++) {
            placed->point = plus(centre, rotate(corner->point, turn));
            placed->normal = rotate(corner->normal, turn);
        }
    } else {
        placed++;
    }
    placed->point = outline->corners[0].point;
}

// The widest gap from an edge of `a` to the corners of `b`. Notes which edge has it.
HOT num widest_gap(Outline *a, const Outline *b)
{
    num widest = NUM(-1000);
    const Corner *const end = b->corners + b->count;
    for (const Corner *edge = a->corners; edge < a->corners + a->count; edge++) {
        const Corner *corner = b->corners;
        num gap = NUM(1000);
        do
            gap = lesser(gap, dot(corner->point, edge->normal));
        while (++corner < end);
        gap = sub(gap, dot(edge->point, edge->normal));
        if (gap > widest) {
            widest = gap;
            a->edge = edge;
        }
    }
    return widest;
}

static const Corner *facing_edge(const Outline *outline, vec normal)
{
    const Corner *best = outline->corners;
    for (const Corner *edge = best + 1; edge < outline->corners + outline->count; edge++)
        if (positive(height(best->normal, edge->normal, normal)))
            best = edge;
    return best;
}

// Two round corners. The normal is taken where they meet or pass closest in this step: the one of the present
// positions would trip a ball on a corner that it is about to clear.
static int touch_corners(Search *search, vec on_a, vec on_b, num radii)
{
    const vec apart = minus(on_b, on_a), travel = relative_motion(search->a, search->b), heading = direction(travel);
    const num miss = cross(apart, heading), sunk = sub(radii, 2 * search->world->def.slop);
    const num ahead = sub(-dot(apart, heading), root(sunk, miss, -miss));
    vec normal = direction(plus_times(apart, heading, lesser(at_least_zero(ahead), from_fine(length(travel)))));
    search->contact.apart = apart;
    if (search->impact)
        normal = search->impact->axis; // They rebound along the line on which they met.
    else
        search->contact.radii = sunk;
    search->normal = normal;
    search->centre = plus_times(minus(search->centre, apart), normal, radii);
    search->points[0] = plus_times(on_a, normal, search->outlines[0].radius);
    search->gaps[0] = search->gaps[1] = sub(dot(apart, normal), radii);
    return 1;
}

SHARED int collide(Search *search)
{
    Outline *a = &search->outlines[0], *b = &search->outlines[1];
    const Shape *shape_b = shape_of(search->world, search->b);
    const vec centre = search->centre = between(search->a, search->b);
    const num radii = add(a->radius, shape_b->radius), slop = search->world->def.slop;
    place(search->world, search->b, centre, b);
    if (!(a->count | b->count))
        return touch_corners(search, zero_vec(), centre, radii);
    const num gap_a = widest_gap(a, b), limit = add(radii, search->margin);
    if (!FOR_SIZE && gap_a > limit)
        return 0;
    const num gap_b = widest_gap(b, a);
    if (greater(gap_a, gap_b) > limit)
        return 0;

    const bool flip = gap_b > add(gap_a, slop / 8); // Near a tie, stay with a's edge.
    const Outline *incident = flip ? a : b;
    const Corner *edge = flip ? b->edge : a->edge;
    const vec normal = edge->normal, tangent = left_of(normal), start = edge->point;
    const Corner *facing = facing_edge(incident, normal);
    const num span = height(edge[1].point, start, tangent);
    vec point = facing[1].point, other = facing->point;
    // Sharp corners that barely overlap slip past each other, as a crate must over the seam between two tiles.
    if (!positive(radii) && lesser(height(other, start, tangent), sub(span, height(point, start, tangent))) < 2 * slop)
        return 0;
    for (int i = flip, left = 2; left; left--, i ^= 1) {
        const num along = height(point, start, tangent), beyond = sub(lesser(at_least_zero(along), span), along);
        const vec nearest = plus_times(start, tangent, add(along, beyond)), run = minus(other, point);
        if (positive(radii) && magnitude(beyond) > slop && !positive(height(nearest, point, run)))
            return touch_corners(search, flip ? point : nearest, flip ? nearest : point, radii);
        const vec clipped = plus_times(point, run, within(divide(beyond, dot(run, tangent)), ONE));
        search->gaps[i] = sub(height(clipped, start, normal), radii);
        search->points[i] = plus_times(clipped, normal, -incident->radius);
        if (!FOR_SIZE && !incident->count) {
            search->gaps[i ^ 1] = search->gaps[i];
            search->points[i ^ 1] = search->points[i];
            break;
        }
        other = point;
        point = facing->point;
    }
    search->normal = flip ? opposite(normal) : normal;
    return incident->count ? 2 : 1;
}
