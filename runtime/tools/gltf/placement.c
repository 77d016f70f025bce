// Splitting a linear map into a turn and a stretch, by Gram-Schmidt over its X and Z columns.
#include "runtime/tools/gltf/placement.h"
#include "physics/base/exact_math.h"

#include <math.h>

static const double rounding_in_files = 2e-3; // relative
static const double rounding_in_floats = 1e-6;

static double length(Triple a)
{
    return sqrt(triple_dot(a, a));
}

// Shepperd's method: divide by the largest of the four components.
static Turn turn_from_axes(Triple x, Triple y, Triple z)
{
    const Turn candidates[4] = {{{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z},
                                {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y},
                                {{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z},
                                {{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x}};
    const double sizes[4] = {candidates[0].w, candidates[1].v.x, candidates[2].v.y, candidates[3].v.z};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = sizes[i] > sizes[best] ? i : best;
    const Turn q = candidates[best];
    const double scale = (q.w < 0 ? -1 : 1) / sqrt(triple_dot(q.v, q.v) + q.w * q.w);
    return (Turn){triple_scale(q.v, scale), q.w * scale};
}

// The turn that points X along `x` and puts `z` into the XZ plane; `fallback` if they span no plane.
static Turn turn_toward(Triple x, Triple z, Turn fallback)
{
    const Triple y = triple_cross(z, x);
    if (!(length(y) > 1e-12 * length(x) * length(z)))
        return fallback;
    const Triple unit_x = triple_scale(x, 1 / length(x)), unit_y = triple_scale(y, 1 / length(y));
    return turn_from_axes(unit_x, unit_y, triple_cross(unit_x, unit_y));
}

// A matrix of floats leaves a little noise on what was 0 or 1, which would keep equal shapes from being shared.
static double clean(double value, double column_length)
{
    if (fabs(value) < rounding_in_floats * column_length)
        return 0;
    return fabs(fabs(value) - 1) < rounding_in_floats ? copysign(1, value) : value;
}

static Triple column_after(Turn turn, Triple column)
{
    const Triple a = turn_apply(turn_back(turn), column);
    const double size = length(a);
    return (Triple){clean(a.x, size), clean(a.y, size), clean(a.z, size)};
}

static Matrix stretch_after(Turn turn, Matrix linear)
{
    return (Matrix){column_after(turn, linear.x), column_after(turn, linear.y), column_after(turn, linear.z)};
}

// A matrix does not say which axis it mirrors; like other readers, take X.
Placement gltf_placement_from_matrix(Matrix linear, Triple position)
{
    const Triple x = triple_scale(linear.x, matrix_determinant(linear) < 0 ? -1 : 1);
    const Turn turn = turn_toward(x, linear.z, PLACEMENT_IDENTITY.turn);
    return (Placement){position, turn, stretch_after(turn, linear)};
}

static Matrix matrix_mul(Matrix a, Matrix b)
{
    return (Matrix){matrix_apply(a, b.x), matrix_apply(a, b.y), matrix_apply(a, b.z)};
}

static bool is_exactly_uniform(Matrix m)
{
    return m.x.x == m.y.y && m.x.x == m.z.z && m.x.y == 0 && m.x.z == 0 && m.y.x == 0 && m.y.z == 0 && m.z.x == 0 &&
           m.z.y == 0;
}

Placement gltf_placement_compose(const Placement *outer, const Placement *inner)
{
    const Triple position = placement_apply(outer, inner->position);
    if (is_exactly_uniform(outer->stretch))
        return (Placement){position, turn_mul(outer->turn, inner->turn), matrix_mul(outer->stretch, inner->stretch)};

    const Turn q = inner->turn;
    const Matrix axes = {turn_apply(q, (Triple){1, 0, 0}), turn_apply(q, (Triple){0, 1, 0}),
                         turn_apply(q, (Triple){0, 0, 1})};
    const Matrix stretched = matrix_mul(outer->stretch, axes);
    const Triple signs = gltf_mirrored_axes(outer->stretch);
    const Turn turn = turn_toward(triple_scale(stretched.x, signs.x), triple_scale(stretched.z, signs.z), q);
    return (Placement){position, turn_mul(outer->turn, turn),
                       stretch_after(turn, matrix_mul(stretched, inner->stretch))};
}

Triple gltf_placement_undo(const Placement *placement, Triple point)
{
    const Matrix m = placement->stretch;
    const Triple a = turn_apply(turn_back(placement->turn), triple_sub(point, placement->position));
    const Triple cofactors = {triple_dot(triple_cross(m.y, m.z), a), triple_dot(triple_cross(m.z, m.x), a),
                              triple_dot(triple_cross(m.x, m.y), a)};
    return triple_scale(cofactors, 1 / matrix_determinant(m));
}

cairn_pose gltf_relative_pose(const Placement *frame, const Placement *placement)
{
    const Turn back = turn_back(frame->turn);
    const Triple p = turn_apply(back, triple_sub(placement->position, frame->position));
    return (cairn_pose){{p.x, p.y, p.z}, turn_round(turn_mul(back, placement->turn))};
}

Triple gltf_mirrored_axes(Matrix stretch)
{
    return (Triple){stretch.x.x < 0 ? -1 : 1, stretch.y.y < 0 ? -1 : 1, stretch.z.z < 0 ? -1 : 1};
}

bool gltf_mirrors(Matrix stretch)
{
    const Triple signs = gltf_mirrored_axes(stretch);
    return signs.x * signs.y * signs.z < 0;
}

Placement gltf_signs_into_turn(const Placement *placement)
{
    const Triple s = triple_scale(gltf_mirrored_axes(placement->stretch), gltf_mirrors(placement->stretch) ? -1 : 1);
    if (s.x > 0 && s.y > 0)
        return *placement;
    const Turn half_turn = {{s.x > 0, s.y > 0, s.z > 0}, 0};
    const Matrix as_matrix = {{s.x, 0, 0}, {0, s.y, 0}, {0, 0, s.z}};
    return (Placement){placement->position, turn_mul(placement->turn, half_turn),
                       matrix_mul(as_matrix, placement->stretch)};
}

bool gltf_is_unsheared(Matrix stretch)
{
    const Triple x = stretch.x, y = stretch.y, z = stretch.z;
    return fmax(fabs(x.y), fabs(x.z)) <= rounding_in_files * fabs(x.x) &&
           fmax(fabs(y.x), fabs(y.z)) <= rounding_in_files * fabs(y.y) &&
           fmax(fabs(z.x), fabs(z.y)) <= rounding_in_files * fabs(z.z);
}

bool gltf_nearly_equal(double a, double b)
{
    return fabs(a - b) <= rounding_in_files * fabs(a);
}

bool gltf_is_uniform(Matrix stretch)
{
    return gltf_is_unsheared(stretch) && gltf_nearly_equal(stretch.x.x, stretch.y.y) &&
           gltf_nearly_equal(stretch.x.x, stretch.z.z);
}
