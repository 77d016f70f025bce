// What a cairn_vehicle must be like.
#pragma once

#include "runtime/api/checks.h"

#define MAX_REST_TIME 1e4f // s

cairn_status check_vehicle(const Call *call, const cairn_vehicle *vehicle);

// m. The shape has been checked.
float wheel_radius(const cairn_world *world, const cairn_wheel *wheel);
