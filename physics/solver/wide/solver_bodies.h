// A bundle's view of its bodies' rows.
#pragma once

#include "physics/base/wide.h"
#include "physics/simulation/wide/tables.h"

// One bundle's sweep is a single chain of dependent operations, longer than a CPU can look ahead. So a sweep takes this
// many bundles through each of its parts in turn, and their chains overlap. Scalar bundles may share bodies.
#define SWEEP_GROUP (LANES == 1 ? 1 : 4)

// A velocity and a spin, or a move and a turn.
typedef struct Twist {
    Wide3 linear, angular;
} Twist;

typedef struct WideRow {
    Twist velocity, travel;
} WideRow;

typedef struct RowPair {
    WideRow a, b;
} RowPair;

typedef struct WideMass {
    Wide inverse_mass;
    WideSym3 inverse_inertia;
} WideMass;

ALWAYS_INLINE const uint32_t *lanes_of(const uint32_t *array, uint32_t bundle)
{
    return array + (size_t)bundle * LANES;
}

// How many of the bundle's lanes are not padding.
ALWAYS_INLINE int live_lanes(const Bucket *bucket, uint32_t bundle)
{
    return (int)min_u32(bucket->count - bundle * LANES, LANES);
}

// Whatever the caller does not use is never loaded.
ALWAYS_INLINE WideRow load_row(const Row *rows, const uint32_t *offsets)
{
    const Records records = records_at(rows, 1, offsets);
    const Wide4 velocity = wide_load(&records, offsetof(Row, velocity));
    const Wide4 mixed = wide_load(&records, offsetof(Row, mixed));
    const Wide4 travel = wide_load(&records, offsetof(Row, travel));
    return (WideRow){{wide3_of(velocity), {velocity.w, mixed.x, mixed.y}},
                     {wide3_of(travel), {travel.w, mixed.z, mixed.w}}};
}

ALWAYS_INLINE RowPair load_rows(const BundleRange *range, uint32_t bundle)
{
    return (RowPair){load_row(range->batch->rows, lanes_of(range->bucket->rows_a, bundle)),
                     load_row(range->batch->rows, lanes_of(range->bucket->rows_b, bundle))};
}

typedef enum RowPart { ROW_VELOCITY, ROW_TRAVEL } RowPart;

ALWAYS_INLINE void store_row(Row *rows, const uint32_t *offsets, const WideRow *row, RowPart part)
{
    const Records records = records_at(rows, 1, offsets);
    const Wide3 spin = row->velocity.angular, turn = row->travel.angular;
    if (part == ROW_VELOCITY)
        wide_store(&records, offsetof(Row, velocity), wide4_of(row->velocity.linear, spin.x));
    else
        wide_store(&records, offsetof(Row, travel), wide4_of(row->travel.linear, turn.x));
    wide_store(&records, offsetof(Row, mixed), (Wide4){spin.y, spin.z, turn.y, turn.z});
}

// The static row is shared and must never be written. Those lanes write A to B's row, and B then overwrites it.
ALWAYS_INLINE void store_rows(const BundleRange *range, uint32_t bundle, const RowPair *pair, RowPart part)
{
    const uint32_t *offsets_b = lanes_of(range->bucket->rows_b, bundle);
    WideInt a, b;
    memcpy(&a, lanes_of(range->bucket->rows_a, bundle), sizeof a);
    memcpy(&b, offsets_b, sizeof b);
    a |= b & AS_MASK(a == 0);
    uint32_t offsets_a[LANES];
    memcpy(offsets_a, &a, sizeof a);
    // Keeps the offsets in memory: loading one is cheaper than extracting it from a register.
    __asm__("" : "+m"(offsets_a));
    Row *const rows = range->batch->rows;
    store_row(rows, offsets_a, &pair->a, part);
    store_row(rows, offsets_b, &pair->b, part);
}

ALWAYS_INLINE WideMass load_mass(const Batch *batch, const uint32_t *offsets)
{
    const Records records = records_at(batch->masses, 1, offsets);
    const Wide4 diagonal = wide_load(&records, offsetof(RowMass, diagonal)),
                off = wide_load(&records, offsetof(RowMass, off));
    return (WideMass){diagonal.w, {diagonal.x, diagonal.y, diagonal.z, off.x, off.y, off.z}};
}

ALWAYS_INLINE Wide3 wide3_without_locked(Wide3 v, WideInt flags, int32_t lock_x)
{
    return (Wide3){wide_keep(~wide_has_bits(flags, lock_x), v.x), wide_keep(~wide_has_bits(flags, lock_x << 1), v.y),
                   wide_keep(~wide_has_bits(flags, lock_x << 2), v.z)};
}

// The inverse mass along each world axis, which locks make differ.
ALWAYS_INLINE Wide3 load_mass_by_axis(const Batch *batch, const uint32_t *offsets)
{
    const Records records = records_at(batch->masses, 1, offsets);
    const Wide mass = wide_load(&records, offsetof(RowMass, diagonal)).w;
    const WideInt flags = wide_bits(wide_load(&records, offsetof(RowMass, off)).w);
    return wide3_without_locked((Wide3){mass, mass, mass}, flags, BODY_LOCK_X);
}

// The velocity that the body came into the step with. Only valid before the first substep has ended.
ALWAYS_INLINE Twist load_first_velocity(const Batch *batch, const uint32_t *offsets)
{
    uint32_t indices[LANES];
    for (int lane = 0; lane < LANES; lane++)
        indices[lane] = offsets[lane] / sizeof(Row);
    const Records rows = records_at(batch->rows, 1, offsets),
                  rest = records_at(batch->earlier_mixed, sizeof(Quad), indices);
    const Wide4 velocity = wide_load(&rows, offsetof(Row, earlier)), mixed = wide_load(&rest, 0);
    return (Twist){wide3_of(velocity), {velocity.w, mixed.x, mixed.y}};
}

ALWAYS_INLINE Wide3 twist_at(const Twist *twist, Wide3 arm)
{
    return wide3_add(twist->linear, wide3_cross(twist->angular, arm));
}

// Denormals are slow on some CPUs, so what decays without end is cut off well above them.
ALWAYS_INLINE Wide without_dust(Wide x)
{
    return wide_keep(wide_less(wide_splat(1e-14f), wide_abs(x)), x);
}

ALWAYS_INLINE Wide3 wide3_without_dust(Wide3 v)
{
    return (Wide3){without_dust(v.x), without_dust(v.y), without_dust(v.z)};
}

ALWAYS_INLINE void prefetch_bytes(const void *start, size_t bytes)
{
    _Pragma("GCC unroll 96") for (size_t at = 0; at < bytes; at += 64) __builtin_prefetch((const char *)start + at);
}
