// Node transforms in double precision. A placement stretches, then turns, then moves: a body takes the turn and the
// move, and its shapes take the stretch.
#pragma once

#include <cairn/base.h>

typedef struct Triple {
    double x, y, z;
} Triple;

typedef struct Turn {
    Triple v;
    double w;
} Turn;

typedef struct Matrix {
    Triple x, y, z; // columns
} Matrix;

typedef struct Placement {
    Triple position;
    Turn turn;
    Matrix stretch; // may mirror or shear, but keeps the XZ plane where it is
} Placement;

#define PLACEMENT_IDENTITY ((Placement){{0, 0, 0}, {{0, 0, 0}, 1}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

static inline Triple triple_add(Triple a, Triple b)
{
    return (Triple){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Triple triple_sub(Triple a, Triple b)
{
    return (Triple){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Triple triple_scale(Triple a, double s)
{
    return (Triple){a.x * s, a.y * s, a.z * s};
}

static inline double triple_dot(Triple a, Triple b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Triple triple_cross(Triple a, Triple b)
{
    return (Triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline cairn_vec3 triple_round(Triple a)
{
    return (cairn_vec3){(float)a.x, (float)a.y, (float)a.z};
}

static inline Triple turn_apply(Turn q, Triple a)
{
    const Triple t = triple_scale(triple_cross(q.v, a), 2);
    return triple_add(triple_add(a, triple_scale(t, q.w)), triple_cross(q.v, t));
}

// Turns by b, then by a.
static inline Turn turn_mul(Turn a, Turn b)
{
    const Triple v = triple_add(triple_add(triple_scale(b.v, a.w), triple_scale(a.v, b.w)), triple_cross(a.v, b.v));
    return (Turn){v, a.w * b.w - triple_dot(a.v, b.v)};
}

static inline Turn turn_back(Turn q)
{
    return (Turn){triple_scale(q.v, -1), q.w};
}

static inline cairn_quat turn_round(Turn q)
{
    return (cairn_quat){(float)q.v.x, (float)q.v.y, (float)q.v.z, (float)q.w};
}

static inline Triple matrix_apply(Matrix m, Triple a)
{
    return triple_add(triple_add(triple_scale(m.x, a.x), triple_scale(m.y, a.y)), triple_scale(m.z, a.z));
}

static inline double matrix_determinant(Matrix m)
{
    return triple_dot(m.x, triple_cross(m.y, m.z));
}

static inline Triple matrix_diagonal(Matrix m)
{
    return (Triple){m.x.x, m.y.y, m.z.z};
}

static inline Triple placement_apply(const Placement *placement, Triple point)
{
    return triple_add(placement->position, turn_apply(placement->turn, matrix_apply(placement->stretch, point)));
}

// Not finite if the stretch flattens.
Triple gltf_placement_undo(const Placement *placement, Triple point);

Placement gltf_placement_from_matrix(Matrix linear, Triple position);
Placement gltf_placement_compose(const Placement *outer, const Placement *inner);

// The move and turn of `placement` in the axes of `frame`, without the stretch of either.
cairn_pose gltf_relative_pose(const Placement *frame, const Placement *placement);

// -1 for each axis that the stretch mirrors, and otherwise 1.
Triple gltf_mirrored_axes(Matrix stretch);

// The same map, with the signs of its stretch moved into its turn as far as a turn can take them: two mirrored axes are
// a half turn about the third. One that mirrors is left mirroring all three axes.
Placement gltf_signs_into_turn(const Placement *placement);

bool gltf_mirrors(Matrix stretch);

// These allow for files whose numbers were rounded to a few digits.
bool gltf_is_unsheared(Matrix stretch);
bool gltf_nearly_equal(double a, double b);

// Whether it scales all directions alike, so that it commutes with turns.
bool gltf_is_uniform(Matrix stretch);
