// The rows of a path joint: two hold B on the curve, up to three turn it, and the axis is the distance along it.
#include "physics/constraints/path/path.h"
#include "physics/tuning.h"

// B on the curve, in world axes.
typedef struct Rider {
    Vec3 arm;  // from frame A
    Vec3 miss; // from the curve
    Mat3 axes; // of the curve
    Vec3 turning;
    Vec3 drift; // the speed at which the coming substep would take it off the curve
} Rider;

static Vec3 anchor_of(const RowPose *pose)
{
    return quat_unrotate(pose->frames[0].rotation, vec_sub(pose->frames[1].position, pose->frames[0].position));
}

SplinePlace path_locate(const Spline *spline, const PathTrack *track, Vec3 anchor)
{
    return track->found && vec_length(vec_sub(anchor, track->anchor)) < TELEPORT_FROM
               ? spline_follow(spline, track->place, anchor)
               : spline_nearest(spline, anchor);
}

static void begin_step(JointRecords records, const RowPose *pose)
{
    const Spline spline = spline_of(records.joint, records.knots);
    PathTrack *track = records.core;
    *track = (PathTrack){path_locate(&spline, track, anchor_of(pose)), anchor_of(pose), true};
}

static Rider rider_at(const SplinePoint *point, Vec3 anchor, const RowPose *pose)
{
    const MovingFrame *a = &pose->frames[0], *b = &pose->frames[1];
    const Quat q = a->rotation;
    Rider rider = {
        .arm = vec_sub(b->position, a->position),
        .miss = quat_rotate(q, vec_sub(anchor, point->position)),
        .axes = {quat_rotate(q, point->axes.x), quat_rotate(q, point->axes.y), quat_rotate(q, point->axes.z)},
        .turning = quat_rotate(q, point->turning)};
    // The curve bends away, and as A turns there are the Coriolis and the centripetal terms.
    const Vec3 velocity = vec_sub(b->velocity, vec_add(a->velocity, vec_cross(a->spin, rider.arm)));
    const Vec3 bending = vec_scale(quat_rotate(q, point->curvature), 0.5f * square(vec_dot(velocity, rider.axes.x)));
    rider.drift = vec_sub(vec_scale(vec_add(bending, vec_cross(a->spin, velocity)), -pose->h),
                          inward_drift(a->spin, rider.arm, pose->h));
    return rider;
}

static Row offset_row(const Rider *rider, Vec3 direction)
{
    return (Row){{{vec_negate(direction), direction}, {vec_cross(direction, rider->arm), vec_splat(0)}},
                 vec_dot(rider->miss, direction),
                 vec_dot(rider->drift, direction),
                 1};
}

// A body that turns with the curve spins up at the cost of its speed along it, so the row ties the two.
static Row turn_row(const Row *along, Vec3 direction, Vec3 error, Vec3 turning)
{
    const Dual spin = {.angular = {vec_negate(direction), direction}};
    return (Row){dual_add_scaled(&spin, &along->jacobian, -vec_dot(turning, direction)), vec_dot(error, direction), 0,
                 BEND_LENGTH};
}

// The axis of the turn from one set of axes to the other, times its sine.
static Vec3 turn_between(Mat3 from, Mat3 to)
{
    return vec_scale(vec_add(vec_add(vec_cross(from.x, to.x), vec_cross(from.y, to.y)), vec_cross(from.z, to.z)), 0.5f);
}

static void lock_turns(uint32_t mode, const Rider *rider, const RowPose *pose, Rows *rows)
{
    if (mode == TURN_FREELY)
        return;
    const Mat3 own = quat_to_matrix(pose->frames[1].rotation);
    const Mat3 due = mode == TURN_NEVER ? quat_to_matrix(pose->frames[0].rotation) : rider->axes;
    const Vec3 error = mode == TURN_WITH_TANGENT ? vec_cross(due.x, own.x) : turn_between(due, own);
    const Vec3 turning = mode == TURN_NEVER ? vec_splat(0) : rider->turning;
    rows->locks[rows->lock_count++] = turn_row(&rows->axis, due.y, error, turning);
    rows->locks[rows->lock_count++] = turn_row(&rows->axis, due.z, error, turning);
    if (mode != TURN_WITH_TANGENT)
        rows->locks[rows->lock_count++] = turn_row(&rows->axis, due.x, error, turning);
}

static void set_axis(const PathJoint *path, const Spline *spline, float distance, Rows *rows)
{
    const float length = spline_length(spline);
    rows->has_axis = true;
    rows->axis.value += distance;
    rows->low = spline->closed ? -FAR : 0;
    rows->high = spline->closed ? FAR : length;
    rows->friction = path->friction;
    rows->motor = path->motor;
    if (spline->closed) // the motor takes the shorter way round
        rows->motor.position += length * floorf((rows->axis.value - rows->motor.position) / length + 0.5f);
}

static void aim(JointRecords records, const RowPose *pose, Rows *rows)
{
    const PathJoint *path = path_of(&records.joint->spec);
    const Spline spline = spline_of(records.joint, records.knots);
    PathTrack *track = records.core;
    track->anchor = anchor_of(pose);
    track->place = spline_follow(&spline, track->place, track->anchor);
    const SplinePoint point = spline_point(&spline, track->place);
    const Rider rider = rider_at(&point, track->anchor, pose);
    rows->locks[rows->lock_count++] = offset_row(&rider, rider.axes.y);
    rows->locks[rows->lock_count++] = offset_row(&rider, rider.axes.z);
    rows->axis = offset_row(&rider, rider.axes.x);
    lock_turns(path->turning, &rider, pose, rows);
    set_axis(path, &spline, spline_distance(&spline, track->place), rows);
}

void path_start(const BundleRange *range)
{
    static const RowModel model = {begin_step, aim};
    rows_start(range, &model);
}
