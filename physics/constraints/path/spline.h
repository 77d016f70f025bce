// A smooth curve through knots: a cubic from each to the next. Evenly spaced knots on a circle give that circle.
#pragma once

#include "physics/graph/joints.h"

// A closed one repeats its first knot at the end.
typedef struct Spline {
    const Knot *knots;
    uint32_t segments;
    bool closed;
} Spline;

typedef struct SplinePlace {
    uint32_t segment;
    float share; // of its parameter, from 0 to 1
} SplinePlace;

typedef struct SplinePoint {
    Vec3 position;
    Mat3 axes;      // X is the tangent, and Y is up
    Vec3 curvature; // 1/m, toward the centre of the bend
    Vec3 turning;   // rad/m: how the axes turn along it
} SplinePoint;

// Gives knots that have positions their tangents and distances. No two neighbours may be equal.
void spline_fit(Knot *knots, uint32_t segments, bool closed);

// Then gives them ups that twist as little as they can, from the nearest to +Y at the start.
void spline_carry_ups(Knot *knots, uint32_t segments, bool closed);

SplinePoint spline_point(const Spline *spline, SplinePlace place);

// m along the curve, and the inverse. A distance beyond an end goes round a closed one, and stops on an open one.
float spline_distance(const Spline *spline, SplinePlace place);
SplinePlace spline_place_at(const Spline *spline, float distance);

// The nearest place to a point: of all, or in the neighbourhood of an earlier one.
SplinePlace spline_nearest(const Spline *spline, Vec3 point);
SplinePlace spline_follow(const Spline *spline, SplinePlace from, Vec3 point);

static inline float spline_length(const Spline *spline)
{
    return spline->knots[spline->segments].distance;
}
