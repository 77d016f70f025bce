// Fills the solver bodies from the store, and moves them on from substep to substep.
#include "physics/solver/wide/body_lanes.h"
#include "physics/solver/wide/gyroscope.h"
#include "physics/tuning.h"

ALWAYS_INLINE WideSym3 world_inverse_inertia(const WideMat3 *axes, Wide3 moments)
{
    const Wide3 x = {axes->x.x, axes->y.x, axes->z.x}, y = {axes->x.y, axes->y.y, axes->z.y},
                z = {axes->x.z, axes->y.z, axes->z.z};
    const Wide3 scaled_x = wide3_mul(x, moments), scaled_y = wide3_mul(y, moments);
    return (WideSym3){wide3_dot(scaled_x, x), wide3_dot(scaled_y, y), wide3_dot(wide3_mul(z, moments), z),
                      wide3_dot(scaled_x, y), wide3_dot(scaled_x, z), wide3_dot(scaled_y, z)};
}

// A lock is a reaction that cancels the spin about its axis, i, and that reaction turns the body about j and k.
static void lock_axis(Mask locked, Wide *ii, Wide *ij, Wide *ik, Wide *jj, Wide *jk, Wide *kk)
{
    const Wide inverse = wide_inverse_or_zero(*ii);
    *jj = wide_select(locked, *jj - *ij * *ij * inverse, *jj);
    *jk = wide_select(locked, *jk - *ij * *ik * inverse, *jk);
    *kk = wide_select(locked, *kk - *ik * *ik * inverse, *kk);
    *ii = wide_keep(~locked, *ii);
    *ij = wide_keep(~locked, *ij);
    *ik = wide_keep(~locked, *ik);
}

static WideSym3 lock_turns(WideSym3 m, WideInt flags)
{
    lock_axis(wide_has_bits(flags, BODY_LOCK_TURN_X), &m.xx, &m.xy, &m.xz, &m.yy, &m.yz, &m.zz);
    lock_axis(wide_has_bits(flags, BODY_LOCK_TURN_Y), &m.yy, &m.xy, &m.yz, &m.xx, &m.xz, &m.zz);
    lock_axis(wide_has_bits(flags, BODY_LOCK_TURN_Z), &m.zz, &m.xz, &m.yz, &m.xx, &m.xy, &m.yy);
    return m;
}

// What a body's BodyDynamics say besides its mass.
typedef struct WideDrag {
    Wide gravity_factor, linear_damping, angular_damping;
    WideInt flags;
} WideDrag;

ALWAYS_INLINE WideDrag load_drag(const Records *dynamics)
{
    return (WideDrag){LOAD_FLOAT(dynamics, BodyDynamics, gravity_factor),
                      LOAD_FLOAT(dynamics, BodyDynamics, linear_damping),
                      LOAD_FLOAT(dynamics, BodyDynamics, angular_damping), LOAD_BITS(dynamics, BodyDynamics, flags)};
}

// Damping is taken as steady over the step, at the implicit rate, so that it never reverses a body.
ALWAYS_INLINE Twist accelerations(const Batch *batch, const BodyLanes *lanes, const Twist *velocity,
                                  const WideMass *mass, const WideDrag *body)
{
    const float dt = batch->rules->dt;
    const WideInt flags = body->flags;
    const Mask dynamic = ~wide_has_bits(flags, BODY_DRIVEN);
    const Wide drag = wide_keep(dynamic, -body->linear_damping / (1.0f + body->linear_damping * dt));
    const Wide spin_drag = wide_keep(dynamic, -body->angular_damping / (1.0f + body->angular_damping * dt));
    Twist result = {
        wide3_add_scaled(wide3_scale(wide3_splat(batch->rules->gravity), body->gravity_factor), velocity->linear, drag),
        wide3_scale(velocity->angular, spin_drag)};
    const Mask loaded = wide_has_bits(flags, BODY_LOADED);
    if (mask_lanes(loaded)) {
        const Records loads = BODY_RECORDS(batch->bodies->loads, lanes);
        const Wide3 linear = wide3_add_scaled(result.linear, LOAD_VEC3(&loads, BodyLoad, force), mass->inverse_mass);
        const Wide3 angular =
            wide3_add(result.angular, wide_sym_apply(&mass->inverse_inertia, LOAD_VEC3(&loads, BodyLoad, torque)));
        const Wide limit = wide_splat(MAX_SPEED / dt);
        result.linear = wide3_select(loaded, wide3_limit(linear, limit), result.linear);
        result.angular = wide3_select(loaded, wide3_limit(angular, limit), result.angular);
    }
    result.linear = wide3_without_locked(result.linear, flags, BODY_LOCK_X);
    return result;
}

ALWAYS_INLINE Precession begin_precession(Wide3 *spin, const WideMat3 *axes, Wide3 inverse_inertia, WideInt flags,
                                          float dt)
{
    const Mask precesses =
        wide_has_bits(flags, BODY_GYROSCOPIC) & wide_less(wide_splat(1e-6f), wide3_dot(*spin, *spin));
    if (!mask_lanes(precesses))
        return (Precession){wide_splat(0), wide_splat(0)};
    const Wide3 moments = moments_from(inverse_inertia), c = euler_coefficients(moments, inverse_inertia);
    const Wide3 local = wide_mat_apply_transposed(axes, *spin);
    const Wide half_step = gyroscopic_half_step(c, local, dt);
    const Wide3 midway = implicit_half_step(c, local, half_step);
    *spin = wide3_select(precesses, wide3_add(*spin, wide_mat_apply(axes, wide3_sub(midway, local))), *spin);
    const Wide lent = spin_energy(moments, local) - spin_energy(moments, midway);
    return (Precession){wide_keep(precesses, half_step), wide_keep(precesses, lent)};
}

ALWAYS_INLINE void write_solver_bodies(const Batch *batch, const BodyLanes *lanes, const Twist *velocity,
                                       const Twist *kick, Precession precession)
{
    const Wide zero = wide_splat(0);
    const Records masses = SOLVER_RECORDS(batch->masses, lanes);
    wide_store(&masses, offsetof(SolverMass, kick), wide4_of(kick->linear, kick->angular.x));
    wide_store(&masses, offsetof(SolverMass, kick_mixed),
               (Wide4){kick->angular.y, kick->angular.z, precession.half_step, precession.lent});
    Quad linear[LANES], mixed[LANES];
    wide_store_quads(linear, wide4_of(velocity->linear, velocity->angular.x));
    wide_store_quads(mixed, (Wide4){velocity->angular.y, velocity->angular.z, zero, zero});
    const uint32_t first = lanes->offsets[0] / sizeof(SolverBody);
    SolverBody *bodies = &batch->solver_bodies[first];
    const SolverMass *kicks = &batch->masses[first];
    Quad *earlier_mixed = &batch->earlier_mixed[first];
    for (int lane = 0, count = lanes->count; lane < count; lane++) {
        earlier_mixed[lane] = mixed[lane];
        bodies[lane] = (SolverBody){.velocity = linear[lane] + kicks[lane].kick,
                                    .mixed = mixed[lane] + SHUFFLE(kicks[lane].kick_mixed, (Quad){0}, 0, 1, 4, 5),
                                    .earlier = linear[lane]};
    }
}

ALWAYS_INLINE void note_energies(const Batch *batch, const BodyLanes *lanes, const Twist *velocity, Wide inverse_mass,
                                 const WideMat3 *axes, Wide3 inverse_inertia)
{
    const Wide twice = wide3_dot(velocity->linear, velocity->linear) * wide_inverse_or_zero(inverse_mass) +
                       spin_energy(moments_from(inverse_inertia), wide_mat_apply_transposed(axes, velocity->angular));
    for (int lane = 0; lane < lanes->count; lane++)
        batch->energies[lanes->offsets[lane] / sizeof(SolverBody)] = 0.5f * LANE(twice, lane);
}

ALWAYS_INLINE void begin_lanes(const Batch *batch, const BodyLanes *lanes)
{
    const Records poses = BODY_RECORDS(batch->bodies->poses, lanes);
    const WideQuat rotation = LOAD_QUAT(&poses, BodyPose, rotation);
    const Records dynamics = BODY_RECORDS(batch->bodies->dynamics, lanes);
    const Wide3 moments = LOAD_VEC3(&dynamics, BodyDynamics, inverse_inertia);
    const Wide inverse_mass = LOAD_FLOAT(&dynamics, BodyDynamics, inverse_mass);
    const WideDrag drag = load_drag(&dynamics);
    const WideInt flags = drag.flags;
    const WideMat3 axes = principal_axes(rotation, &dynamics);

    WideMass mass = {inverse_mass, world_inverse_inertia(&axes, moments)};
    if (mask_lanes(wide_has_bits(flags, BODY_LOCKS_TURN)))
        mass.inverse_inertia = lock_turns(mass.inverse_inertia, flags);
    const WideSym3 *m = &mass.inverse_inertia;
    const Records masses = SOLVER_RECORDS(batch->masses, lanes);
    STORE_VEC3_AND(&masses, SolverMass, diagonal, ((Wide3){m->xx, m->yy, m->zz}), inverse_mass, inverse_mass);
    STORE_VEC3_AND(&masses, SolverMass, off_diagonal, ((Wide3){m->xy, m->xz, m->yz}), flags, wide_from_bits(flags));

    const Records motions = BODY_RECORDS(batch->bodies->motions, lanes);
    Twist velocity = {LOAD_VEC3(&motions, BodyMotion, velocity), LOAD_VEC3(&motions, BodyMotion, spin)};
    if (batch->energies)
        note_energies(batch, lanes, &velocity, inverse_mass, &axes, moments);
    const Twist acceleration = accelerations(batch, lanes, &velocity, &mass, &drag);
    const Precession precession = begin_precession(&velocity.angular, &axes, moments, flags, batch->rules->dt);
    const Wide h = wide_splat(batch->substep.h);
    const Twist kick = {wide3_scale(acceleration.linear, h), wide3_scale(acceleration.angular, h)};
    write_solver_bodies(batch, lanes, &velocity, &kick, precession);
}

void PER_ISA(begin_bodies)(const Batch *batch, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Bodies *bodies = batch->bodies;
    for (uint32_t first = begin; first < end; first += LANES) {
        for (uint32_t i = first + 16; i < min_u32(first + 16 + LANES, end); i++) {
            prefetch(&bodies->poses[batch->body_ids[i]]);
            prefetch(&bodies->motions[batch->body_ids[i]]);
            prefetch(&bodies->dynamics[batch->body_ids[i]].inertia_axes);
        }
        BodyLanes lanes;
        open_body_lanes(&lanes, batch, first, end);
        begin_lanes(batch, &lanes);
    }
}

// The difference between this substep's velocity and the last one's is gravity plus every impulse on the body, so
// adding it again is the next substep's gravity and warm start without a pass over the constraints.
ALWAYS_INLINE void advance_range(const Batch *batch, uint32_t begin, uint32_t end, Advance advance)
{
    SolverBody *const bodies = batch->solver_bodies;
    Quad *const earlier_mixed = batch->earlier_mixed;
    const float h = batch->substep.h;
    for (uint32_t i = begin; i < end; i++) {
        const Quad velocity = bodies[i].velocity, mixed = bodies[i].mixed;
        Quad change = velocity - bodies[i].earlier, change_mixed = mixed - earlier_mixed[i];
        if (advance == ADVANCE_RESTART) {
            change = batch->masses[i].kick;
            change_mixed = batch->masses[i].kick_mixed;
        } else if (advance == ADVANCE_LAST) {
            change = change_mixed = (Quad){0};
        }
        bodies[i].earlier = velocity;
        earlier_mixed[i] = mixed;
        bodies[i].velocity = velocity + change;
        bodies[i].travel += velocity * h;
        bodies[i].mixed = mixed + SHUFFLE(change_mixed, mixed * h, 0, 1, 4, 5);
    }
}

void PER_ISA(advance_bodies)(const Batch *batch, uint32_t begin, uint32_t end, Advance advance)
{
    if (advance == ADVANCE_EXTRAPOLATE)
        advance_range(batch, begin, end, ADVANCE_EXTRAPOLATE);
    else
        advance_range(batch, begin, end, advance);
}
