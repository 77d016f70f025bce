// The joint that cairn_path_joint_def describes, and its path.
#include "physics/base/trig.h"
#include "physics/constraints/joint_frames.h"
#include "physics/constraints/path/path.h"
#include "runtime/api/joint_life.h"

#define LEAST_SPACING 1e-3f // m between neighbouring points
#define SHARPEST_BEND 0.99f // the cosine of the angle at a point, beyond which the path doubles back
#define LEAST_LEAN 0.1f     // the sine from the path to an up

cairn_path_joint_def cairn_path_joint_defaults(cairn_body a, cairn_body b)
{
    return (cairn_path_joint_def){.body_a = a,
                                  .body_b = b,
                                  .frame_a.rotation.w = 1,
                                  .frame_b.rotation.w = 1,
                                  .motor.max_force = CAIRN_UNLIMITED,
                                  .break_force = CAIRN_UNLIMITED,
                                  .break_torque = CAIRN_UNLIMITED};
}

// The edit's spec has its knots already.
static cairn_status read_def(const Call *call, const cairn_path_joint_def *def, bool closed, JointEdit *edit)
{
    JointSpec *spec = &edit->spec;
    edit->bodies[0] = def->body_a;
    edit->bodies[1] = def->body_b;
    spec->type = CONSTRAINT_PATH;
    spec->collide = def->collide;
    spec->break_force = def->break_force;
    spec->break_torque = def->break_torque;
    spec->user_data = def->user_data;
    const PathJoint own = {closed, def->turning, motor_from_api(&def->motor), def->friction};
    memcpy(spec->definition, &own, sizeof own);
    return read_frames(call, def->frame_a, def->frame_b, spec);
}

typedef struct Laying {
    JointEdit edit; // first, so that the one stands for the other
    const cairn_spline *path;
} Laying;

static cairn_status read_new_def(const Call *call, const void *def, JointEdit *edit)
{
    const cairn_spline *path = ((const Laying *)edit)->path;
    edit->spec.knot_count = path->point_count + path->closed;
    return read_def(call, def, path->closed, edit);
}

static cairn_status read_changed_def(const Call *call, const void *def, JointEdit *edit)
{
    TRY(check_joint_of_type(call, edit->joint, CONSTRAINT_PATH));
    const JointSpec *old = &joint_of(call->world, edit->joint)->spec;
    edit->spec.first_knot = old->first_knot;
    edit->spec.knot_count = old->knot_count;
    return read_def(call, def, path_of(old)->closed, edit);
}

static Vec3 chord_after(const cairn_spline *path, uint32_t point)
{
    return vec_sub(vec_from_api(path->points[(point + 1) % path->point_count]), vec_from_api(path->points[point]));
}

static cairn_status check_chords(const Call *call, const cairn_spline *path)
{
    const uint32_t count = path->point_count, chords = count - !path->closed;
    for (uint32_t i = 0; i < chords; i++)
        if (vec_length(chord_after(path, i)) < LEAST_SPACING)
            return call_fail(call, CAIRN_ERROR_DEGENERATE, "points %u and %u are equal, or under 1 mm apart%s", i,
                             (i + 1) % count, i + 1 == count ? "; a closed path does not repeat its first point" : "");
    for (uint32_t i = !path->closed; i < chords; i++) {
        const Vec3 before = chord_after(path, (i + count - 1) % count), after = chord_after(path, i);
        if (vec_dot(before, after) < -SHARPEST_BEND * vec_length(before) * vec_length(after))
            return call_fail(call, CAIRN_ERROR_DEGENERATE, "the path doubles back at point %u", i);
    }
    return CAIRN_OK;
}

static cairn_status check_path(Call *call, const void *arguments)
{
    const cairn_spline *path = ((const Laying *)arguments)->path;
    TRY(check_pointer(call, "path", path));
    if (path->point_count < 2U + path->closed)
        return call_fail(call, CAIRN_ERROR_DEGENERATE, "point_count is %u, and %s", path->point_count,
                         path->closed ? "a closed path needs 3" : "a path needs 2");
    if ((uint64_t)path->point_count + call->world->simulation.graph.joints.knots.count >= MAX_KNOTS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "a world's paths hold under %u points in all", MAX_KNOTS);
    TRY(check_pointer(call, "points", path->points));
    for (call->item = 0; call->item < path->point_count; call->item++) {
        TRY(check_vec(call, "points", path->points[call->item], MAX_KNOT_REACH));
        if (path->ups)
            TRY(check_direction(call, "ups", path->ups[call->item]));
    }
    call->item = NONE;
    return check_chords(call, path);
}

static cairn_status take_ups(const Call *call, const cairn_spline *path, Knot *knots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t point = i % path->point_count;
        const Vec3 side = vec_cross(knots[i].tangent, direction_from_api(path->ups[point]));
        if (vec_length(side) < LEAST_LEAN)
            return call_fail(call, CAIRN_ERROR_DEGENERATE, "ups[%u] lies along the path", point);
        knots[i].up = vec_normalize_or(vec_cross(side, knots[i].tangent), side);
        if (i && vec_dot(knots[i].up, knots[i - 1].up) < -SHARPEST_BEND)
            return call_fail(call, CAIRN_ERROR_DEGENERATE, "ups[%u] is opposite to the one before it", point);
    }
    return CAIRN_OK;
}

// The knots wait past the last of the world's, where nothing sees them.
static cairn_status lay_path(const Call *call, cairn_world *world, void *arguments)
{
    const cairn_spline *path = ((const Laying *)arguments)->path;
    TRY(create_joint_command.prepare(call, world, arguments));
    Joints *joints = &world->simulation.graph.joints;
    const uint32_t count = path->point_count + path->closed;
    if (!ARRAY_RESERVE(&world->heap, joints->knots, joints->knots.count + count))
        return call_out_of_memory(call);
    Knot *knots = joints->knots.items + joints->knots.count;
    for (uint32_t i = 0; i < count; i++)
        knots[i].position = vec_from_api(path->points[i % path->point_count]);
    spline_fit(knots, count - 1, path->closed);
    for (uint32_t i = 1; i < count; i++)
        if (knots[i].distance <= knots[i - 1].distance)
            return call_fail(call, CAIRN_ERROR_DEGENERATE, "point %u is too near the next, for so long a path", i - 1);
    if (path->ups)
        return take_ups(call, path, knots, count);
    spline_carry_ups(knots, count - 1, path->closed);
    return CAIRN_OK;
}

cairn_status cairn_path_joint_create(cairn_world *world, const cairn_path_joint_def *def, const cairn_spline *path,
                                     cairn_joint *joint)
{
    const Command command = {.check = check_path, .prepare = lay_path, .apply = create_joint_command.apply};
    return submit_call(world, CALL_WITH(def, path), &command, &(Laying){{read_new_def, def, .created = joint}, path});
}

cairn_status cairn_path_joint_set_def(cairn_world *world, cairn_joint joint, const cairn_path_joint_def *def)
{
    return submit_call(world, CALL_WITH(&joint, def), &change_joint_command,
                       &(JointEdit){read_changed_def, def, .joint = joint});
}

cairn_status cairn_path_joint_get_def(const cairn_world *world, cairn_joint joint, cairn_path_joint_def *def)
{
    BEGIN_CALL(world);
    TRY(check_joint_of_type(&call, joint, CONSTRAINT_PATH));
    TRY(check_pointer(&call, "the definition", def));
    const Joint *record = joint_of(world, joint);
    const JointSpec *spec = &record->spec;
    const PathJoint *own = path_of(spec);
    *def = (cairn_path_joint_def){.body_a = body_handle(world, record->bodies[0]),
                                  .body_b = body_handle(world, record->bodies[1]),
                                  .frame_a = frame_to_api(spec->frames[0]),
                                  .frame_b = frame_to_api(spec->frames[1]),
                                  .turning = (cairn_path_turning)own->turning,
                                  .motor = motor_to_api(&own->motor),
                                  .friction = own->friction,
                                  .break_force = spec->break_force,
                                  .break_torque = spec->break_torque,
                                  .collide = spec->collide,
                                  .user_data = spec->user_data};
    return CAIRN_OK;
}

cairn_status cairn_path_joint_get_length(const cairn_world *world, cairn_joint joint, float *length)
{
    BEGIN_CALL(world);
    TRY(check_joint_of_type(&call, joint, CONSTRAINT_PATH));
    TRY(check_pointer(&call, "length", length));
    const Spline spline = spline_of(joint_of(world, joint), world->simulation.graph.joints.knots.items);
    *length = spline_length(&spline);
    return CAIRN_OK;
}

// Yaw and pitch take X to the tangent, and then roll takes Y to the up.
static Quat rotation_of(Mat3 axes)
{
    const Vec3 x = axes.x;
    const Quat aimed =
        quat_mul(quat_from_axis_angle((Vec3){0, 1, 0}, arc_tangent(-x.z, x.x)),
                 quat_from_axis_angle((Vec3){0, 0, 1}, arc_tangent(x.y, sqrtf(square(x.x) + square(x.z)))));
    const Vec3 up = quat_unrotate(aimed, axes.y);
    return quat_mul(aimed, quat_from_axis_angle((Vec3){1, 0, 0}, arc_tangent(up.z, up.y)));
}

cairn_status cairn_path_joint_get_pose(const cairn_world *world, cairn_joint joint, float distance, cairn_pose *pose)
{
    BEGIN_CALL(world);
    TRY(check_joint_of_type(&call, joint, CONSTRAINT_PATH));
    TRY(check_number(&call, "distance", distance, -MOST_TRAVEL, MOST_TRAVEL));
    TRY(check_pointer(&call, "pose", pose));
    const Joint *record = joint_of(world, joint);
    const Spline spline = spline_of(record, world->simulation.graph.joints.knots.items);
    const SplinePoint point = spline_point(&spline, spline_place_at(&spline, distance));
    const JointFrame frame = joint_frame(&world->simulation.bodies, record, 0);
    *pose = frame_to_api((JointFrame){position_add(frame.position, quat_rotate(frame.rotation, point.position)),
                                      quat_normalize(quat_mul(frame.rotation, rotation_of(point.axes)))});
    return CAIRN_OK;
}
