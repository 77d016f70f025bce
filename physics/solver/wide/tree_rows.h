// The algebra of one joint of a tree, in double: a light link that holds a heavy load, or a needle on a lever, has
// inverse masses too far apart for float.
//
// When a joint is reached, its child's inverse mass is already that of the child with all that hangs from it. The
// joint's rows are made independent of each other (L D L^T), and then taken out of its parent's inverse mass.
#pragma once

#include "physics/base/wide_double.h"
#include "physics/solver/ties.h"
#include "physics/solver/wide/solver_bodies.h"

// A row that keeps less than this share of its inverse mass only repeats those before it.
#define LEAST_INDEPENDENCE 1e-10f

// A velocity and a spin, or an impulse and a torque, at a centre of mass.
typedef struct Spatial {
    WideDouble at[6];
} Spatial;

// The velocity that a body gets from an impulse: a symmetric 6 x 6 matrix, by its lower triangle.
typedef struct Response {
    WideDouble at[21];
} Response;

// The solve is linear, and keeps two parts apart: what stops the joints from opening, and what meets their targets.
typedef enum Part { PART_STOPPING, PART_TARGETS, PARTS } Part;

typedef struct TreeRow {
    Spatial effect;          // on the parent, of a unit impulse on this row while the earlier ones hold
    WideDouble mass;         // zero for a row that is left out
    WideDouble speed[PARTS]; // that it has to gain; then, in the first, its impulse
    WideDouble direction[3];
    WideDouble shares[TIE_ROWS - 1]; // of the earlier rows in it
} TreeRow;

typedef enum RowKind { ROW_PIN, ROW_LINEAR, ROW_ANGULAR } RowKind;

// One row of a Jacobian, for one body. The row of a pin lies along the world's axis `index`.
typedef struct Jacobian {
    RowKind kind;
    int index;
    const WideDouble *direction, *arm;
} Jacobian;

ALWAYS_INLINE int entry_of(int row, int column)
{
    return row > column ? row * (row + 1) / 2 + column : column * (column + 1) / 2 + row;
}

ALWAYS_INLINE WideDouble dot_3(const WideDouble *a, const WideDouble *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

ALWAYS_INLINE WideDouble cross_part(const WideDouble *a, const WideDouble *b, int i)
{
    return a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

ALWAYS_INLINE void widen_3(WideDouble *to, Wide3 v)
{
    to[0] = widened(v.x);
    to[1] = widened(v.y);
    to[2] = widened(v.z);
}

ALWAYS_INLINE Wide3 narrowed_3(const WideDouble *v)
{
    return (Wide3){narrowed(v[0]), narrowed(v[1]), narrowed(v[2])};
}

ALWAYS_INLINE void clear_spatial(Spatial *v)
{
    UNROLLED
    for (int i = 0; i < 6; i++)
        v->at[i] = (WideDouble){0};
}

ALWAYS_INLINE void add_spatial(Spatial *to, const Spatial *v, WideDouble scale)
{
    UNROLLED
    for (int i = 0; i < 6; i++)
        to->at[i] += v->at[i] * scale;
}

ALWAYS_INLINE WideDouble speed_along(Jacobian row, const Spatial *velocity)
{
    const WideDouble *v = velocity->at, *w = velocity->at + 3;
    if (row.kind == ROW_PIN)
        return v[row.index] + cross_part(w, row.arm, row.index);
    if (row.kind == ROW_ANGULAR)
        return dot_3(row.direction, w);
    const WideDouble point[3] = {v[0] + cross_part(w, row.arm, 0), v[1] + cross_part(w, row.arm, 1),
                                 v[2] + cross_part(w, row.arm, 2)};
    return dot_3(row.direction, point);
}

ALWAYS_INLINE Spatial effect_along(Jacobian row, const Response *response)
{
    Spatial effect;
    UNROLLED
    for (int i = 0; i < 6; i++) {
        Spatial column;
        UNROLLED
        for (int k = 0; k < 6; k++)
            column.at[k] = response->at[entry_of(i, k)];
        effect.at[i] = speed_along(row, &column);
    }
    return effect;
}

// Takes in the inverse mass that `row` shares with each earlier one, in `shares`, and its own.
ALWAYS_INLINE void make_independent(TreeRow *rows, int index, WideDouble own, Mask used, Part first_part)
{
    TreeRow *row = &rows[index];
    WideDouble pivot = own, coupling[TIE_ROWS - 1];
    UNROLLED_UP_TO(2)
    for (int k = 0; k < index; k++) {
        coupling[k] = row->shares[k];
        for (int before = 0; before < k; before++)
            coupling[k] -= coupling[before] * rows[k].shares[before];
        const WideDouble share = row->shares[k] = coupling[k] * rows[k].mass;
        pivot -= share * coupling[k];
        add_spatial(&row->effect, &rows[k].effect, -share);
        for (Part part = first_part; part < PARTS; part++)
            row->speed[part] -= share * rows[k].speed[part];
    }
    const Mask kept = used & wide_less(LEAST_INDEPENDENCE * wide_abs(narrowed(own)) + 1e-32f, narrowed(pivot));
    const WideDouble one = widened(wide_keep(kept, wide_splat(1)));
    row->mass = one / (pivot * one + (1.0 - one));
}

// From here on the parent answers as one that this row holds.
ALWAYS_INLINE void take_row_out(Response *response, const TreeRow *row)
{
    const Spatial effect = row->effect;
    UNROLLED
    for (int i = 0; i < 6; i++) {
        const WideDouble scaled = effect.at[i] * row->mass;
        UNROLLED
        for (int k = 0; k <= i; k++)
            response->at[entry_of(i, k)] -= scaled * effect.at[k];
    }
}

// Turns an inverse inertia, as xx yy zz xy xz yz, into that of a body with `added` more inertia about every axis.
static inline void add_inertia(WideDouble m[6], WideDouble added)
{
    const WideDouble minors[6] = {m[1] * m[2] - m[5] * m[5], m[0] * m[2] - m[4] * m[4], m[0] * m[1] - m[3] * m[3],
                                  m[4] * m[5] - m[3] * m[2], m[3] * m[5] - m[4] * m[1], m[3] * m[4] - m[0] * m[5]};
    const WideDouble trace = m[0] + m[1] + m[2], pairs = minors[0] + minors[1] + minors[2],
                     determinant = m[0] * minors[0] + m[3] * minors[3] + m[4] * minors[4];
    const WideDouble scale = 1.0 / (1.0 + added * (trace + added * (pairs + added * determinant)));
    const WideDouble diagonal = added * (pairs + added * determinant);
    for (int i = 0; i < 3; i++) {
        m[i] = (m[i] + diagonal - added * minors[i]) * scale;
        m[3 + i] = (m[3 + i] - added * minors[3 + i]) * scale;
    }
}
