// What the `memory` of the public structs holds. Each starts with what lasts from one update to the next, as forces and
// not impulses, so that it outlasts a change of step. The rest carries results from a batch's jobs to its serial end.
#pragma once

#include "runtime/gameplay/vehicle/forecast.h"

#include <string.h>

// What the wheels do to a dynamic body under them, in N and N m.
typedef struct Reaction {
    Spatial on_ground;
    Spatial on_support; // what the ground is too light to bear, and passes on
    cairn_body support; // null unless it is dynamic
} Reaction;

typedef struct WheelMemory {
    float forces[3]; // N of the spring, and of the tyre along and across, to start the solver from
    float lift;      // m by which its anti-roll bar holds it off the ground, or above full droop
    Forecast ground;

    Reaction reaction; // only the first wheel on a body has it
} WheelMemory;

typedef struct VehicleMemory {
    Forecast chassis;
    float locks[CAIRN_MAX_DIFFERENTIALS]; // N m that each differential moves to its first output

    Spatial load;   // on the chassis
    uint32_t stirs; // not 0 if it keeps itself and its ground awake
    uint32_t turn;  // see choose_vehicle_turn()
} VehicleMemory;

#define LASTING_WHEEL_FLOATS (offsetof(WheelMemory, reaction) / sizeof(float))
#define LASTING_VEHICLE_FLOATS (offsetof(VehicleMemory, load) / sizeof(float))

_Static_assert(sizeof(WheelMemory) <= sizeof((cairn_wheel *)0)->memory, "it fits the public struct");
_Static_assert(sizeof(VehicleMemory) <= sizeof((cairn_vehicle *)0)->memory, "it fits the public struct");

static inline WheelMemory wheel_memory(const cairn_wheel *wheel)
{
    WheelMemory memory;
    memcpy(&memory, wheel->memory, sizeof memory);
    return memory;
}

static inline VehicleMemory vehicle_memory(const cairn_vehicle *vehicle)
{
    VehicleMemory memory;
    memcpy(&memory, vehicle->memory, sizeof memory);
    return memory;
}
