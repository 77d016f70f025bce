// The ground that a wheel will roll over in this step, if the chassis keeps its velocity.
#pragma once

#include "runtime/gameplay/vehicle/wheel_cast.h"

#define MAX_SAMPLES 64

typedef struct Sample {
    Touch touch;
    float time; // s into the step
    float rate; // m/s at which the suspension lengthens there
} Sample;

typedef struct Track {
    Vec3 velocity;     // of the wheel's lowest point over the ground
    uint32_t count;    // at least 2; no more than that on a plane
    uint32_t bottom;   // the first sample past the bump stop, or else the nearest to it; 0 if none touches
    Vec3 bottom_slope; // what the bump stop meets there, scaled as by track_slope()
    Sample samples[MAX_SAMPLES];
} Track;

void survey_track(Track *track, const cairn_world *world, const cairn_vehicle *vehicle, const cairn_wheel *wheel,
                  const Motion *chassis, const Hub *hub, float radius, float dt);

// The ground's normal between a sample and the one before, scaled to a length of 1 along `up`. Its slope in the
// direction of travel is the chord's, so that the chassis pays for exactly the height that the wheel gains.
Vec3 track_slope(const Track *track, uint32_t index, Vec3 up, float radius);

ALWAYS_INLINE bool sample_touches(const Sample *sample)
{
    return !is_null_body(sample->touch.body);
}
