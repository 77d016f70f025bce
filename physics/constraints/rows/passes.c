// Takes joints of rows through the solver's passes. As for every joint, a visit first takes back the last impulse, and
// then applies the whole of the new one.
#include "physics/constraints/joint_frames.h"
#include "physics/constraints/rows/solve.h"
#include "physics/solver/wide/strength.h"

// One body of a joint, as the step began.
typedef struct RowEnd {
    uint32_t offset; // of its solver body
    Vec3 center;     // from RowJoint.origin
    Vec3 arm;        // from there to its frame
    Quat rotation;   // of its frame
} RowEnd;

typedef struct RowJoint {
    const RowModel *model;
    Position origin;
    RowEnd ends[2];
    RowProblem problem;
    Dual impulse;
    Twist sum; // of the impulses on B, about its frame
    Strength strength;
} RowJoint;

_Static_assert(sizeof(RowJoint) <= ROW_JOINT_BYTES, "it fits its lane of a bundle");

// A joint at the poses that the solver has reached.
typedef struct Visit {
    RowJoint *joint;
    JointRecords records;
    WideBody bodies[2];
    Twist moved[2]; // the velocities of the last substep
    Vec3 arms[2];
    RowPose pose;
} Visit;

// The bucket's joints from `*first` to the one before that returned, without the padding.
static uint32_t joints_in(const BundleRange *range, uint32_t *first)
{
    const uint32_t lanes = (uint32_t)(range->bucket->kernel->bundle_bytes / ROW_JOINT_BYTES);
    *first = range->begin * lanes;
    return min_u32(range->end * lanes, range->bucket->count);
}

static RowJoint *joint_at(const BundleRange *range, uint32_t index)
{
    return (RowJoint *)(void *)(range->bucket->bundles + (size_t)index * ROW_JOINT_BYTES);
}

static JointRecords records_of(const BundleRange *range, uint32_t index)
{
    return joint_in_play(&range->batch->graph->joints, range->bucket->ids[index]);
}

static float most_inverse_mass(const RowMass *mass, Vec3 arm)
{
    const WideSym3 *turning = &mass->inverse_inertia;
    return max_float(mass->inverse_mass.x, max_float(mass->inverse_mass.y, mass->inverse_mass.z)) +
           (turning->xx + turning->yy + turning->zz) * vec_length_squared(arm);
}

static void open_visit(const BundleRange *range, uint32_t index, Visit *visit)
{
    visit->joint = joint_at(range, index);
    visit->records = records_of(range, index);
    visit->pose.origin = visit->joint->origin;
    visit->pose.h = range->batch->substep.h;
    const RowProblem *problem = &visit->joint->problem;
    visit->pose.axis_impulse = problem->axis_impulse;
    for (int side = 0; side < 2; side++) {
        const RowEnd *end = &visit->joint->ends[side];
        const WideBody body = visit->bodies[side] = load_body(range->batch->solver_bodies, &end->offset);
        const Quat turn = quat_normalize(quat_from_turn(from_lane(body.travel.angular)));
        const Vec3 arm = visit->arms[side] = quat_rotate(turn, end->arm);
        // The warm start can give a thin body a wild spin, which must not feed back through the rows' drift.
        visit->moved[side] = load_first_velocity(range->batch, &end->offset);
        const Twist velocity = {body.velocity.linear, visit->moved[side].angular};
        const Twist effect = {one_lane(problem->last_effect.linear[side]),
                              one_lane(problem->last_effect.angular[side])};
        visit->pose.frames[side] = (MovingFrame){
            vec_add(vec_add(end->center, arm), from_lane(body.travel.linear)),
            quat_mul(turn, end->rotation),
            from_lane(twist_at(&velocity, one_lane(arm))),
            from_lane(velocity.angular),
            from_lane(wide3_sub(twist_at(&body.velocity, one_lane(arm)), twist_at(&effect, one_lane(arm)))),
            most_inverse_mass(&problem->masses[side], arm)};
    }
}

static void move_row_to_centers(const Visit *visit, Row *row)
{
    for (int side = 0; side < 2; side++) {
        const Vec3 arm = visit->arms[side], linear = row->jacobian.linear[side];
        row->jacobian.angular[side] = vec_add(row->jacobian.angular[side], vec_cross(arm, linear));
        row->drift += vec_dot(linear, inward_drift(visit->pose.frames[side].spin, arm, visit->pose.h));
    }
}

static void aim_rows(const Visit *visit, Rows *rows)
{
    rows->lock_count = 0;
    rows->has_axis = false;
    visit->joint->model->aim(visit->records, &visit->pose, rows);
    for (uint32_t i = 0; i < rows->lock_count; i++)
        move_row_to_centers(visit, &rows->locks[i]);
    if (rows->has_axis)
        move_row_to_centers(visit, &rows->axis);
}

static Dual dual_of(const Twist *a, const Twist *b)
{
    return (Dual){{from_lane(a->linear), from_lane(b->linear)}, {from_lane(a->angular), from_lane(b->angular)}};
}

static void set_velocities(const Batch *batch, Visit *visit, const Dual *velocity)
{
    for (int side = 0; side < 2; side++) {
        visit->bodies[side].velocity = (Twist){one_lane(velocity->linear[side]), one_lane(velocity->angular[side])};
        if (visit->joint->ends[side].offset) // the static solver body is shared
            store_body(batch->solver_bodies, &visit->joint->ends[side].offset, &visit->bodies[side], PART_VELOCITY);
    }
}

static void warm_visit(const Batch *batch, Visit *visit)
{
    const Dual before = dual_of(&visit->bodies[0].velocity, &visit->bodies[1].velocity);
    const Dual after = dual_add_scaled(&before, &visit->joint->problem.last_effect, 1);
    set_velocities(batch, visit, &after);
}

static void open_ends(const BundleRange *range, uint32_t index, const Joint *record, RowJoint *joint)
{
    const Bodies *bodies = range->batch->bodies;
    const int flipped = joint_is_flipped(bodies, record);
    const JointFrame frames[2] = {joint_frame(bodies, record, 0), joint_frame(bodies, record, 1)};
    joint->origin = frames[1].position;
    for (int side = 0; side < 2; side++) {
        const uint32_t *offset = (side == flipped ? range->bucket->offsets_a : range->bucket->offsets_b) + index;
        const Position center = *offset ? bodies->poses[record->bodies[side]].center : frames[side].position;
        joint->ends[side] = (RowEnd){*offset, position_sub(center, joint->origin),
                                     position_sub(frames[side].position, center), frames[side].rotation};
        joint->problem.masses[side] = (RowMass){from_lane(load_mass_by_axis(range->batch, offset)),
                                                load_mass(range->batch, offset).inverse_inertia};
    }
}

static Dual turned(const Dual *dual, Quat a, Quat b)
{
    return (Dual){{quat_rotate(a, dual->linear[0]), quat_rotate(b, dual->linear[1])},
                  {quat_rotate(a, dual->angular[0]), quat_rotate(b, dual->angular[1])}};
}

static void take_up_forces(const Batch *batch, JointRecords records, RowJoint *joint)
{
    const RowForces *forces = records.rig;
    const JointSpec *spec = &records.joint->spec;
    const Dual last = turned(&forces->last, joint->ends[0].rotation, joint->ends[1].rotation);
    joint->impulse = dual_scale(&last, batch->substep.h);
    joint->problem.last_effect = effect_of(joint->problem.masses, &joint->impulse);
    joint->problem.axis_impulse = forces->axis_force * batch->substep.h;
    joint->problem.give = forces->give;
    joint->sum.linear = joint->sum.angular = one_lane(vec_splat(0));
    joint->strength =
        strength_of(batch, spec->break_force, spec->break_torque,
                    (Twist){one_lane(forces->mean_force), one_lane(forces->mean_torque)}, AS_MASK(forces->spent != 0));
}

void rows_start(const BundleRange *range, const RowModel *model)
{
    for (uint32_t index, end = joints_in(range, &index); index < end; index++) {
        RowJoint *joint = joint_at(range, index);
        joint->model = model;
        open_ends(range, index, records_of(range, index).joint, joint);
        take_up_forces(range->batch, records_of(range, index), joint);
        Visit visit;
        open_visit(range, index, &visit);
        model->begin_step(visit.records, &visit.pose);
        warm_visit(range->batch, &visit);
    }
}

void rows_warm(const BundleRange *range)
{
    for (uint32_t index, end = joints_in(range, &index); index < end; index++) {
        Visit visit;
        open_visit(range, index, &visit);
        warm_visit(range->batch, &visit);
    }
}

// Cuts the impulse to what the joint can bear, and adds it to the step's.
static Dual pass_on(const Visit *visit, const Dual *impulse)
{
    RowJoint *joint = visit->joint;
    const Vec3 torque = vec_sub(impulse->angular[1], vec_cross(visit->arms[1], impulse->linear[1]));
    const Twist on_b = {one_lane(impulse->linear[1]), one_lane(torque)};
    const float share = joint_is_breakable(&visit->records.joint->spec) ? spend_strength(&joint->strength, on_b) : 1;
    joint->sum = (Twist){wide3_add_scaled(joint->sum.linear, on_b.linear, share),
                         wide3_add_scaled(joint->sum.angular, on_b.angular, share)};
    return dual_scale(impulse, share);
}

void rows_iterate(const BundleRange *range)
{
    const Batch *batch = range->batch;
    for (uint32_t index, end = joints_in(range, &index); index < end; index++) {
        Visit visit;
        Rows rows;
        open_visit(range, index, &visit);
        aim_rows(&visit, &rows);
        RowJoint *joint = visit.joint;
        RowProblem *problem = &joint->problem;
        const Dual warm = dual_of(&visit.bodies[0].velocity, &visit.bodies[1].velocity);
        problem->velocity = dual_add_scaled(&warm, &problem->last_effect, -1);
        problem->last_motion = dual_of(&visit.moved[0], &visit.moved[1]);
        const Dual wanted = solve_rows(problem, &rows, &batch->substep);
        joint->impulse = pass_on(&visit, &wanted);
        problem->last_effect = effect_of(problem->masses, &joint->impulse);
        const Dual velocity = dual_add_scaled(&problem->velocity, &problem->last_effect, 1);
        set_velocities(batch, &visit, &velocity);
    }
}

static void store_forces(const Batch *batch, const Visit *visit)
{
    const RowJoint *joint = visit->joint;
    RowForces *forces = visit->records.rig;
    // The solver knows each body's inertia as it lay when the step began, so the impulse belongs to those axes.
    const Dual last =
        turned(&joint->impulse, quat_conjugate(joint->ends[0].rotation), quat_conjugate(joint->ends[1].rotation));
    const Substep *substep = &batch->substep;
    for (int side = 0; side < 2; side++) {
        forces->last.linear[side] = from_lane(wide3_as_force(one_lane(last.linear[side]), substep));
        forces->last.angular[side] = from_lane(wide3_as_force(one_lane(last.angular[side]), substep));
    }
    forces->mean_force = from_lane(mean_over_step(batch, joint->sum.linear, one_lane(forces->mean_force)));
    forces->mean_torque = from_lane(mean_over_step(batch, joint->sum.angular, one_lane(forces->mean_torque)));
    forces->axis_force = as_force(joint->problem.axis_impulse, substep);
    forces->give = fabsf(joint->problem.give) < FAR ? joint->problem.give : 0;
    forces->spent = joint->strength.spent != 0;
}

static float stretch_along(const Row *row, const RowJoint *joint, const Substep *substep)
{
    return as_force(fabsf(dual_dot(&row->jacobian, &joint->problem.last_effect)) * row->strictness, substep);
}

static void tally_rows(const Rows *rows, const RowJoint *joint, const Substep *substep, Tally *tally)
{
    for (uint32_t i = 0; i < rows->lock_count; i++)
        tally->strain.stretch = max_float(stretch_along(&rows->locks[i], joint, substep), tally->strain.stretch);
    if (!rows->has_axis)
        return;
    tally->strain.stretch = max_float(stretch_along(&rows->axis, joint, substep), tally->strain.stretch);
    if (motor_drives(&rows->motor) && rows->motor.damping > 0 && rows->motor.velocity != 0)
        tally->speed = HUGE_FLOAT;
}

// Aiming once more lets the model follow the last substep's move.
void rows_finish(const BundleRange *range)
{
    const Batch *batch = range->batch;
    for (uint32_t index, end = joints_in(range, &index); index < end; index++) {
        Visit visit;
        Rows rows;
        open_visit(range, index, &visit);
        aim_rows(&visit, &rows);
        store_forces(batch, &visit);
        tally_rows(&rows, visit.joint, &batch->substep,
                   batch_tally(batch, range->bucket->offsets_b[index] / sizeof(SolverBody), range->worker));
        if (find_non_finite(joint_type(visit.records.joint)->core, ROLE_CACHE, visit.records.core)) // a body is lost
            memset(visit.records.core, 0, sizeof(JointCore));
        if (visit.joint->strength.spent && batch_ends_step(batch))
            SINK_ADD(batch->follow_ups->claim, batch->follow_ups->broken, &range->bucket->ids[index], 1);
    }
}
