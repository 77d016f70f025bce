// A bundle's view of its solver bodies. Only this file and body_begin.c know how their numbers are packed.
#pragma once

#include "physics/base/lane_fields.h"
#include "physics/base/per_isa.h"
#include "physics/solver/batch.h"

// One bundle's iteration is a single chain of dependent operations, longer than a CPU can look ahead. So an iteration
// takes this many bundles through each of its parts in turn, and their chains overlap. Scalar bundles may share bodies.
#define BUNDLE_GROUP (LANES == 1 ? 1 : 4)

// A velocity and a spin, or a move and a turn.
typedef struct Twist {
    Wide3 linear, angular;
} Twist;

typedef struct WideBody {
    Twist velocity, travel;
} WideBody;

typedef struct BodyPair {
    WideBody a, b;
} BodyPair;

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
ALWAYS_INLINE WideBody load_body(const SolverBody *bodies, const uint32_t *offsets)
{
    const Records records = records_at(bodies, 1, offsets);
    const Wide4 velocity = wide_load(&records, offsetof(SolverBody, velocity));
    const Wide4 mixed = wide_load(&records, offsetof(SolverBody, mixed));
    const Wide4 travel = wide_load(&records, offsetof(SolverBody, travel));
    return (WideBody){{wide3_of(velocity), {velocity.w, mixed.x, mixed.y}},
                      {wide3_of(travel), {travel.w, mixed.z, mixed.w}}};
}

ALWAYS_INLINE WideBody load_side(const BundleRange *range, const uint32_t *side, uint32_t bundle)
{
    const uint32_t *offsets = lanes_of(side, bundle);
    FORGET(offsets);
    return load_body(range->batch->solver_bodies, offsets);
}

ALWAYS_INLINE BodyPair load_bodies(const BundleRange *range, uint32_t bundle)
{
    return (BodyPair){load_body(range->batch->solver_bodies, lanes_of(range->bucket->offsets_a, bundle)),
                      load_body(range->batch->solver_bodies, lanes_of(range->bucket->offsets_b, bundle))};
}

// As load_bodies(), for a kernel that has too few registers for both. Stored as they come, they are read back by the
// very instructions that use them; left to the compiler, they are spilled and loaded several times over.
ALWAYS_INLINE void gather_bodies(const BundleRange *range, uint32_t bundle, BodyPair *pair)
{
    pair->a = load_side(range, range->bucket->offsets_a, bundle);
    KEEP_IN_MEMORY(*pair);
    pair->b = load_side(range, range->bucket->offsets_b, bundle);
    KEEP_IN_MEMORY(*pair);
}

// The same for only their velocities, or only their travels.
ALWAYS_INLINE void gather_velocities(const BundleRange *range, uint32_t bundle, BodyPair *pair)
{
    pair->a.velocity = load_side(range, range->bucket->offsets_a, bundle).velocity;
    KEEP_IN_MEMORY(pair->a.velocity);
    pair->b.velocity = load_side(range, range->bucket->offsets_b, bundle).velocity;
    KEEP_IN_MEMORY(pair->b.velocity);
}

ALWAYS_INLINE void gather_travels(const BundleRange *range, uint32_t bundle, Twist travels[2])
{
    travels[0] = load_side(range, range->bucket->offsets_a, bundle).travel;
    KEEP_IN_MEMORY(travels[0]);
    travels[1] = load_side(range, range->bucket->offsets_b, bundle).travel;
    KEEP_IN_MEMORY(travels[1]);
}

typedef enum BodyPart { PART_VELOCITY, PART_TRAVEL } BodyPart;

ALWAYS_INLINE void store_body(SolverBody *bodies, const uint32_t *offsets, const WideBody *body, BodyPart part)
{
    const Records records = records_at(bodies, 1, offsets);
    const Wide3 spin = body->velocity.angular, turn = body->travel.angular;
    if (part == PART_VELOCITY) {
        wide_store(&records, offsetof(SolverBody, velocity), wide4_of(body->velocity.linear, spin.x));
        wide_store_two(&records, offsetof(SolverBody, mixed), spin.y, spin.z);
    } else {
        wide_store(&records, offsetof(SolverBody, travel), wide4_of(body->travel.linear, turn.x));
        wide_store_two(&records, offsetof(SolverBody, mixed) + 2 * sizeof(float), turn.y, turn.z);
    }
}

// The static solver body is shared and must never be written. Those lanes write A to B's place, and B then overwrites
// it.
ALWAYS_INLINE void store_bodies(const BundleRange *range, uint32_t bundle, const BodyPair *pair, BodyPart part)
{
    const uint32_t *offsets_b = lanes_of(range->bucket->offsets_b, bundle);
    union {
        WideInt wide;
        uint32_t lanes[LANES];
    } written;
    WideInt a, b;
    memcpy(&a, lanes_of(range->bucket->offsets_a, bundle), sizeof a);
    memcpy(&b, offsets_b, sizeof b);
    written.wide = a | (b & AS_MASK(a == 0));
    KEEP_IN_MEMORY(written); // loading an offset is cheaper than extracting it from a register
    const uint32_t *offsets_a = written.lanes;
    FORGET(offsets_a);
    SolverBody *const bodies = range->batch->solver_bodies;
    store_body(bodies, offsets_a, &pair->a, part);
    FORGET(offsets_b);
    store_body(bodies, offsets_b, &pair->b, part);
}

ALWAYS_INLINE WideMass load_mass(const Batch *batch, const uint32_t *offsets)
{
    const Records records = records_at(batch->masses, 1, offsets);
    const Wide3 diagonal = LOAD_VEC3(&records, SolverMass, diagonal),
                off = LOAD_VEC3(&records, SolverMass, off_diagonal);
    return (WideMass){LOAD_FLOAT(&records, SolverMass, inverse_mass),
                      {diagonal.x, diagonal.y, diagonal.z, off.x, off.y, off.z}};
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
    const Wide mass = LOAD_FLOAT(&records, SolverMass, inverse_mass);
    const WideInt flags = LOAD_BITS(&records, SolverMass, flags);
    return wide3_without_locked((Wide3){mass, mass, mass}, flags, BODY_LOCK_X);
}

// The velocity that the body came into the step with or, once a substep has ended, at which that one moved it.
ALWAYS_INLINE Twist load_first_velocity(const Batch *batch, const uint32_t *offsets)
{
    uint32_t indices[LANES];
    for (int lane = 0; lane < LANES; lane++)
        indices[lane] = offsets[lane] / sizeof(SolverBody);
    const Records bodies = records_at(batch->solver_bodies, 1, offsets),
                  rest = records_at(batch->earlier_mixed, sizeof(Quad), indices);
    const Wide4 velocity = wide_load(&bodies, offsetof(SolverBody, earlier)), mixed = wide_load(&rest, 0);
    return (Twist){wide3_of(velocity), {velocity.w, mixed.x, mixed.y}};
}

// What gravity and forces add to the body's velocity in a substep.
ALWAYS_INLINE Wide3 load_kick(const Batch *batch, const uint32_t *offsets)
{
    const Records masses = records_at(batch->masses, 1, offsets);
    return wide3_of(LOAD_FOUR(&masses, SolverMass, kick));
}

// What the first half of a body's free rotation leaves for the second: see gyroscope.h. Zeros if it had none.
typedef struct Precession {
    Wide half_step; // s
    Wide lent;      // twice the energy that the first half took out of the spin
} Precession;

ALWAYS_INLINE Precession load_precession(const Batch *batch, const uint32_t *offsets)
{
    const Records masses = records_at(batch->masses, 1, offsets);
    const Wide4 quad = LOAD_FOUR(&masses, SolverMass, kick_mixed);
    return (Precession){quad.z, quad.w};
}

ALWAYS_INLINE Wide3 twist_at(const Twist *twist, Wide3 arm)
{
    return wide3_add(twist->linear, wide3_cross(twist->angular, arm));
}

#define NEGLIGIBLE 1e-14f
#define UNBEARABLE 1e30f

// Denormals are slow on some CPUs, so what decays without end is cut off well above them.
ALWAYS_INLINE Wide without_denormals(Wide x)
{
    return wide_keep(wide_less(wide_splat(NEGLIGIBLE), wide_abs(x)), x);
}

ALWAYS_INLINE Wide3 wide3_without_denormals(Wide3 v)
{
    return (Wide3){without_denormals(v.x), without_denormals(v.y), without_denormals(v.z)};
}

ALWAYS_INLINE void select_twist(Mask mask, Twist *twist, const Twist *changed)
{
    twist->linear = wide3_select(mask, changed->linear, twist->linear);
    twist->angular = wide3_select(mask, changed->angular, twist->angular);
}

// What a lost body leaves in a constraint must not outlive the step.
ALWAYS_INLINE Wide bearable(Wide x)
{
    return wide_keep(wide_less(wide_abs(x), wide_splat(UNBEARABLE)), x);
}

// Both bearable and without denormals.
ALWAYS_INLINE Wide as_force(Wide impulse, const Substep *substep)
{
    const Wide force = impulse * substep->inverse_h, size = wide_abs(force);
    return wide_keep(wide_less(wide_splat(NEGLIGIBLE), size) & wide_less(size, wide_splat(UNBEARABLE)), force);
}

ALWAYS_INLINE Wide3 wide3_as_force(Wide3 impulse, const Substep *substep)
{
    return (Wide3){as_force(impulse.x, substep), as_force(impulse.y, substep), as_force(impulse.z, substep)};
}

// The mean force since the step began, from the sum of the substeps' impulses and the mean of the earlier short steps.
ALWAYS_INLINE Wide3 mean_over_step(const Batch *batch, Wide3 impulse_sum, Wide3 earlier)
{
    const Wide3 mean =
        wide3_as_force(wide3_scale(impulse_sum, wide_splat(1 / (float)batch->substep.count)), &batch->substep);
    if (batch->short_step == 1)
        return mean;
    return wide3_add_scaled(earlier, wide3_sub(mean, earlier), wide_splat(1 / (float)batch->short_step));
}

ALWAYS_INLINE void prefetch_bytes(const void *start, size_t bytes)
{
    UNROLLED_UP_TO(96)
    for (size_t at = 0; at < bytes; at += 64)
        prefetch((const char *)start + at);
}

// Fetches the part of a bundle from `from` to `to` percent. A burst of fetches would stall, so a kernel spreads them
// over its work. A batch of small islands is in the cache anyway.
ALWAYS_INLINE void prefetch_bundle(const BundleRange *range, const void *bundle, size_t bytes, size_t from, size_t to)
{
    const size_t lines = (bytes + 63) / 64, first = lines * from / 100;
    if (range->batch->outgrows_cache)
        prefetch_bytes((const char *)bundle + 64 * first, 64 * (lines * to / 100 - first));
}

ALWAYS_INLINE void prefetch_lanes(const void *records, const uint32_t *offsets)
{
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        prefetch((const char *)records + offsets[lane]);
}

// Fetches the solver bodies and the masses of a bundle that is about to be built, if the range has it.
ALWAYS_INLINE void prefetch_solver_bodies(const BundleRange *range, uint32_t bundle)
{
    const Batch *batch = range->batch;
    if (!batch->outgrows_cache || bundle >= range->end)
        return;
    prefetch_lanes(batch->masses, lanes_of(range->bucket->offsets_a, bundle));
    prefetch_lanes(batch->masses, lanes_of(range->bucket->offsets_b, bundle));
    prefetch_lanes(batch->solver_bodies, lanes_of(range->bucket->offsets_a, bundle));
    prefetch_lanes(batch->solver_bodies, lanes_of(range->bucket->offsets_b, bundle));
}
