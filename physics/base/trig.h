// Trigonometry from additions, multiplications and divisions alone: libm's last bits differ between platforms.
#pragma once

#include "physics/base/rotation.h"

typedef struct SinCos {
    float sin, cos;
} SinCos;

SinCos sin_cos(float angle);
float arc_tangent(float y, float x); // -pi to pi, like atan2

Quat quat_from_axis_angle(Vec3 unit_axis, float angle);
Vec3 quat_to_turn(Quat q); // axis times angle, the shorter way round
