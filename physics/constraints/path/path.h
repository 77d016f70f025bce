// The joint that keeps frame B on a curve that is fixed in frame A. The curve is the joint's knots.
#pragma once

#include "physics/constraints/path/spline.h"
#include "physics/constraints/rows/rows.h"

// In the order of cairn_path_turning.
typedef enum PathTurning { TURN_WITH_PATH, TURN_WITH_TANGENT, TURN_FREELY, TURN_NEVER } PathTurning;

// The fields mean what cairn_spline and cairn_path_joint_def say.
typedef struct PathJoint {
    uint32_t closed, turning;
    JointMotor motor;
    float friction;
} PathJoint;

// The core: where B was last seen, which tells the branches apart where the curve crosses itself.
typedef struct PathTrack {
    SplinePlace place;
    Vec3 anchor; // in frame A
    uint32_t found;
} PathTrack;

static inline const PathJoint *path_of(const JointSpec *spec)
{
    return (const void *)spec->definition;
}

static inline Spline spline_of(const Joint *joint, const Knot *knots)
{
    return (Spline){knots + joint->spec.first_knot, joint->spec.knot_count - 1, path_of(&joint->spec)->closed};
}

// Where on the curve an anchor is, unless it has only just moved on from the track.
SplinePlace path_locate(const Spline *spline, const PathTrack *track, Vec3 anchor);

void path_start(const BundleRange *range);
