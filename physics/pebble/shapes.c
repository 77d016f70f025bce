// Checking a shape, and working out its normals, its reach and how it resists turning.
#include "physics/pebble/world.h"

#define LEAST_GYRATION NUM(0.006) // m. The inverse square of a smaller radius leaves the fixed-point range.

_Static_assert(offsetof(Shape, reach) == offsetof(pebble_shape_def, points), "a shape starts as its definition");

int pebble_shape_add(pebble_world *world, const pebble_shape_def *def)
{
    const uint32_t count = def->count;
    if (count > PEBBLE_MAX_POINTS || count == 1 || !in_range(&def->radius, 1, 0, 100) ||
        !in_range(&def->static_friction, 2, 0, 2) || !in_range(&def->restitution, 2, 0, 1) ||
        !in_range(&def->points[0].x, 2 * (int)count, -100, 100) || def->kinetic_friction > def->static_friction)
        return PEBBLE_OUT_OF_RANGE;

    Corner corners[PEBBLE_MAX_POINTS];
    num extent = 0, spread = 0;
    vec point = from_public(def->points);
    for (uint32_t i = count; i--;) {
        const vec next = point;
        point = from_public(&def->points[i]);
        const vec normal = left_of(direction(minus(point, next)));
        // Every other point must lie strictly inside every edge, which also refuses stars.
        for (uint32_t j = i + 2; j < i + count; j++)
            if (!positive(height(point, from_public(&def->points[j % count]), normal)))
                return PEBBLE_CONCAVE;
        corners[i] = (Corner){point, normal};
        // Moments add as squares. The triangles from the centre to the edges count as equally heavy, which is exact
        // for rectangles, regular polygons and triangles.
        const num corner = length(point), middle = length(plus(point, next));
        extent = greater(extent, corner);
        spread = root(root(spread, corner, corner), middle, middle / 2);
    }
    const num gyration =
        root(mul(def->radius, NUM(0.70710678)), spread, divide(spread, from_int(count == 2 ? 6 : 6 * (int)count)));
    if (gyration < LEAST_GYRATION)
        return PEBBLE_OUT_OF_RANGE;
    if (world->shape_count == world->def.shapes || world->corner_count + count > world->def.points)
        return PEBBLE_FULL;

    Shape *shape = &world->shapes[++world->shape_count];
    copy(shape, def, offsetof(Shape, reach));
#ifdef PEBBLE_FIXED
    shape->static_friction = to_coefficient(def->static_friction);
    shape->kinetic_friction = to_coefficient(def->kinetic_friction);
    shape->restitution = to_coefficient(def->restitution);
#endif
    shape->reach = add(extent, def->radius);
    shape->inverse_gyration = divide(divide(ONE, gyration), gyration);
    shape->first = world->corner_count;
    copy(world->corners + shape->first, corners, count * sizeof(Corner));
    world->corner_count += count;
    return (int)world->shape_count;
}
