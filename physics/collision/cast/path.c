#include "physics/collision/cast/path.h"

_Static_assert(offsetof(Convex, position) == offsetof(Convex, corners) + 3 * sizeof(Vec3) &&
                   offsetof(Convex, normal) == offsetof(Convex, position),
               "four vectors in a row");

// Lane i of the vectors is floats 3i to 3i + 2.
ALWAYS_INLINE void interleave(Wide3 vectors, Quad quads[PLACE_QUADS])
{
    const Wide xy_low = SHUFFLE(vectors.x, vectors.y, 0, 4, 1, 5), xy_high = SHUFFLE(vectors.x, vectors.y, 2, 6, 3, 7);
    quads[0] = SHUFFLE(xy_low, SHUFFLE(vectors.z, xy_low, 0, 0, 6, 6), 0, 1, 4, 6);
    quads[1] = SHUFFLE(SHUFFLE(xy_low, vectors.z, 3, 3, 5, 5), xy_high, 0, 2, 4, 5);
    quads[2] = SHUFFLE(SHUFFLE(vectors.z, xy_high, 2, 2, 6, 6), SHUFFLE(xy_high, vectors.z, 3, 3, 7, 7), 0, 2, 4, 6);
}

static void measure_turning(Path *path)
{
    const Convex *piece = path->mover.start;
    const Sweep *sweep = path->mover.sweep;
    path->turn = path->axis_turn = vec_length(sweep->turn);
    if (piece->kind == CONVEX_TRIANGLE) {
        for (int i = 0; i < 3; i++)
            path->lever = max_float(path->lever, vec_length(vec_sub(piece->corners[i], sweep->center)));
        return;
    }
    path->offset = vec_length(vec_sub(convex_center(piece), sweep->center));
    path->lever = path->offset + (piece->geometry ? max_float(piece->geometry->outer_radius - piece->rounding, 0) : 0);
    if (piece->kind != CONVEX_HULL && piece->kind != CONVEX_GENERAL)
        path->axis_turn = vec_length(vec_cross(sweep->turn, piece->axes.y));
}

void path_begin(Path *path, Mover mover, Vec3 move)
{
    const Convex *piece = mover.start;
    const Mask points = piece->kind == CONVEX_TRIANGLE ? (Mask){-1, -1, -1, 0} : (Mask){0, 0, 0, -1}; // or directions
    const Wide3 vectors = quad_of_points(piece->corners[0], piece->corners[1], piece->corners[2], piece->normal);
    path->mover = mover;
    path->move = move;
    path->lever = path->offset = path->axis_turn = path->turn = 0;
    interleave(vectors, path->start);
    interleave(wide3_keep(points, wide3_splat(move)), path->drift);
    if (vec_length_squared(mover.sweep->turn) > 1e-24f)
        measure_turning(path);
    if (path->lever == 0)
        return;
    const Wide3 axis = wide3_splat(vec_scale(mover.sweep->turn, 1 / path->turn));
    const Wide3 once = wide3_cross(axis, wide3_sub(vectors, wide3_keep(points, wide3_splat(mover.sweep->center))));
    interleave(once, path->once);
    interleave(wide3_cross(axis, once), path->twice);
}
