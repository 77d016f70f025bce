// The clutch and the differentials, as rows of the solver between the engine and the wheels.
#pragma once

#include "runtime/gameplay/vehicle/engine.h"

// A differential's wheels are a run of `Drivetrain.wheels`: first those of its first output, then those of its second.
typedef struct Split {
    const cairn_differential *differential;
    uint32_t begin, middle, end;
    float input[CAIRN_MAX_WHEELS]; // rad/s of its input for one of each wheel
    float lock[CAIRN_MAX_WHEELS];  // likewise, of its first output less its second
    float impulse;                 // N m s that it moves from its second output to its first
} Split;

typedef struct Drivetrain {
    cairn_vehicle *vehicle;
    float dt;
    Crank crank;
    float least_clutch, most_clutch, clutch; // N m s
    float geared[CAIRN_MAX_WHEELS];          // rad/s of the clutch for one of each wheel
    uint32_t wheel_count, split_count;
    Corner *wheels[CAIRN_MAX_WHEELS];
    Split splits[CAIRN_MAX_DIFFERENTIALS]; // each comes before those that it drives
} Drivetrain;

// Shifts gear if that is due, and gives the wheels the shaft impulses that the last update ended with.
void set_up_drivetrain(Drivetrain *drivetrain, cairn_vehicle *vehicle, Corner *corners, const Motion *chassis,
                       const VehicleMemory *memory, float dt);

// Finds the wheels' shaft impulses for the present loads. Returns the m/s by which that changed a tread's speed.
float solve_drivetrain(Drivetrain *drivetrain, float tolerance);

void finish_drivetrain(const Drivetrain *drivetrain, VehicleMemory *memory);

ALWAYS_INLINE bool names_differential(uint32_t output)
{
    return output >= CAIRN_TO_DIFFERENTIAL(0) && output != CAIRN_NONE;
}

// The first differential that is no other's output, or CAIRN_NONE. The outputs are in range.
uint32_t root_differential(const cairn_vehicle *vehicle);
