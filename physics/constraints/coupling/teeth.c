// Gears and racks. A wheel's turn is measured against a direction that the two frames define, where there is one. The
// mechanism then works on any moving housing, and its bearings feel the force of the teeth.
#include "physics/base/trig.h"
#include "physics/constraints/coupling/coupling.h"
#include "physics/tuning.h"

#define FULL_TURN 6.283185307179586

// A measure, and its rate.
typedef struct Reading {
    float value;
    Dual jacobian;
} Reading;

static Vec3 axle_of(const MovingFrame *frame)
{
    return quat_rotate(frame->rotation, (Vec3){1, 0, 0});
}

static Vec3 between(const RowPose *pose)
{
    return vec_sub(pose->frames[1].position, pose->frames[0].position);
}

// The turn of one side about its X against a direction. Sets `per_change` to its rate for a unit rate of the direction.
static Reading turn_against(const RowPose *pose, int side, Vec3 direction, Vec3 *per_change)
{
    const Vec3 local = quat_unrotate(pose->frames[side].rotation, direction);
    const float across = max_float(square(local.y) + square(local.z), 1e-4f * vec_length_squared(direction) + 1e-12f);
    *per_change = vec_scale(vec_cross(direction, axle_of(&pose->frames[side])), 1 / across);
    Reading reading = {.value = arc_tangent(-local.z, local.y)};
    reading.jacobian.angular[side] = vec_cross(*per_change, direction);
    return reading;
}

// The same for a direction that is fixed in the other side's frame.
static Reading turn_against_other(const RowPose *pose, int side, Vec3 local_direction)
{
    Vec3 per_change;
    Reading reading =
        turn_against(pose, side, quat_rotate(pose->frames[1 - side].rotation, local_direction), &per_change);
    reading.jacobian.angular[1 - side] = vec_negate(reading.jacobian.angular[side]);
    return reading;
}

static Reading travel_of_rack(const RowPose *pose)
{
    const Vec3 along = axle_of(&pose->frames[1]), offset = between(pose);
    return (Reading){vec_dot(offset, along), {{vec_negate(along), along}, {vec_splat(0), vec_cross(along, offset)}}};
}

static bool is_rack(const Teeth *teeth)
{
    return teeth->datum == DATUM_RACK_Y || teeth->datum == DATUM_RACK_Z;
}

static Reading read_side(const Teeth *teeth, const RowPose *pose, int side)
{
    if (is_rack(teeth))
        return side ? travel_of_rack(pose)
                    : turn_against_other(pose, 0, teeth->datum == DATUM_RACK_Y ? (Vec3){0, 1, 0} : (Vec3){0, 0, 1});
    if (teeth->datum == DATUM_AXLES)
        return turn_against_other(pose, side, (Vec3){1, 0, 0});
    Vec3 per_change;
    if (teeth->datum != DATUM_CENTERS)
        return turn_against(pose, side, teeth->references[side], &per_change);
    Reading reading = turn_against(pose, side, between(pose), &per_change);
    reading.jacobian.linear[0] = vec_negate(per_change);
    reading.jacobian.linear[1] = per_change;
    return reading;
}

static double change_of(const Teeth *teeth, int side, float value)
{
    const double change = (double)value - (double)teeth->measures[side];
    return side && is_rack(teeth) ? change : change - FULL_TURN * floor(change / FULL_TURN + 0.5);
}

static Datum choose_datum(const Coupling *coupling, const RowPose *pose)
{
    const Vec3 axle = axle_of(&pose->frames[0]), offset = between(pose);
    if (coupling->kind == COUPLING_RACK) {
        const Vec3 in_rack = quat_unrotate(pose->frames[1].rotation, axle);
        return fabsf(in_rack.y) < fabsf(in_rack.z) ? DATUM_RACK_Y : DATUM_RACK_Z;
    }
    if (coupling->grounded)
        return DATUM_WORLD;
    if (vec_length(vec_cross(axle, axle_of(&pose->frames[1]))) > IN_LINE)
        return DATUM_AXLES;
    return vec_length(vec_cross(axle, offset)) > IN_LINE * vec_length(offset) + JOINT_GAP ? DATUM_CENTERS : DATUM_WORLD;
}

// Turns are measured afresh from here, and the slip stays.
static void engage(const Coupling *coupling, Teeth *teeth, const RowPose *pose)
{
    teeth->datum = choose_datum(coupling, pose);
    for (int side = 0; side < 2; side++) {
        teeth->references[side] = vec_perpendicular(axle_of(&pose->frames[side]));
        teeth->measures[side] = read_side(teeth, pose, side).value;
    }
}

static bool has_jumped(const Teeth *teeth, const RowPose *pose, int side)
{
    return fabs(change_of(teeth, side, read_side(teeth, pose, side).value)) > (double)TELEPORT_FROM;
}

// A reference must stay across an axle that tilts, or a small turn would read as a large one.
static void follow_axle(Teeth *teeth, const RowPose *pose, int side)
{
    const Vec3 axle = axle_of(&pose->frames[side]);
    if (teeth->datum != DATUM_WORLD || fabsf(vec_dot(teeth->references[side], axle)) < IN_LINE)
        return;
    teeth->references[side] = vec_perpendicular(axle);
    teeth->measures[side] = read_side(teeth, pose, side).value;
}

void teeth_begin_step(JointRecords records, const RowPose *pose)
{
    const Coupling *coupling = coupling_of(&records.joint->spec);
    Teeth *teeth = records.core;
    const uint32_t setup = 1 + 2 * coupling->kind + (coupling->grounded != 0);
    if (teeth->engaged_as != setup)
        *teeth = (Teeth){.engaged_as = setup};
    if (teeth->datum == DATUM_NONE || has_jumped(teeth, pose, 0) || has_jumped(teeth, pose, 1))
        engage(coupling, teeth, pose);
}

Row teeth_row(JointRecords records, const RowPose *pose)
{
    const float ratio = coupling_of(&records.joint->spec)->ratio;
    Teeth *teeth = records.core;
    const float weights[2] = {is_rack(teeth) ? -ratio : 1, is_rack(teeth) ? 1 : ratio};
    Row row = {.strictness = WELD_BEND_LENGTH};
    for (int side = 0; side < 2; side++) {
        const Reading reading = read_side(teeth, pose, side);
        teeth->slip += (double)weights[side] * change_of(teeth, side, reading.value);
        teeth->measures[side] = reading.value;
        follow_axle(teeth, pose, side);
        row.jacobian = dual_add_scaled(&row.jacobian, &reading.jacobian, weights[side]);
    }
    row.value = (float)teeth->slip;
    return row;
}
