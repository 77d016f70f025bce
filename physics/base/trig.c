// Taylor series in double, after the argument is made small enough for them to be exact in float.
#include "physics/base/trig.h"

static const double half_turn = 3.14159265358979323846;

SinCos sin_cos(float angle)
{
    const double x = (double)angle - 2 * half_turn * floor((double)angle / (2 * half_turn) + 0.5);
    double sine = 1, cosine = 1;
    for (int k = 22; k > 0; k -= 2) {
        sine = 1 - sine * x * x / (k * (k + 1));
        cosine = 1 - cosine * x * x / (k * (k - 1));
    }
    return (SinCos){(float)(sine * x), (float)cosine};
}

// For a tangent from 0 to 1. Halving the angle twice brings it under 0.2.
static double small_arc_tangent(double t)
{
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
    double sum = 0;
    for (int k = 11; k > 0; k -= 2)
        sum = 1.0 / k - sum * t * t;
    return 4 * t * sum;
}

float arc_tangent(float y, float x)
{
    const double rise = fabs((double)y), run = fabs((double)x);
    if (rise == 0 && run == 0)
        return 0;
    double angle = rise <= run ? small_arc_tangent(rise / run) : half_turn / 2 - small_arc_tangent(run / rise);
    if (x < 0)
        angle = half_turn - angle;
    return (float)(y < 0 ? -angle : angle);
}

Quat quat_from_axis_angle(Vec3 unit_axis, float angle)
{
    const SinCos half = sin_cos(0.5f * angle);
    return (Quat){vec_scale(unit_axis, half.sin), half.cos};
}

Vec3 quat_to_turn(Quat q)
{
    const float sine = vec_length(q.v);
    const float scale = sine > 1e-12f ? 2 * arc_tangent(sine, fabsf(q.w)) / sine : 2;
    return vec_scale(q.v, q.w < 0 ? -scale : scale);
}
