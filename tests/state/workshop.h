// The world of the fixtures named workshop, which write_fixture.c makes. These are its bodies' user data.
#pragma once

enum {
    WORKSHOP_FLOOR = 1,
    WORKSHOP_STACK,                      // three sleeping unit cubes, from the bottom up, with all events
    WORKSHOP_LONER = WORKSHOP_STACK + 3, // asleep by itself, inside the sensor
    WORKSHOP_SENSOR,
    WORKSHOP_PUSHED,                    // 2 kg without gravity; 120 N along X wait for the next step
    WORKSHOP_LIFT,                      // kinematic; its target is 0.1 m above it, at a height of 5.1 m
    WORKSHOP_GHOST,                     // two balls that overlap at rest, and ignore each other
    WORKSHOP_GONE = WORKSHOP_GHOST + 2, // destroyed since the last step, while it touched the floor
    WORKSHOP_DISABLED,
    WORKSHOP_SHAPES = 100,  // plus the shape's kind; those that can move lie on the floor
    WORKSHOP_HANGING = 200, // plus 0 to 6: 10 kg on each preset joint, and on a spring
    WORKSHOP_OTHER = 300
};

#define WORKSHOP_JOINTS 7
#define WORKSHOP_GRAVITY 9.5f // m/s^2
#define FIXTURE_STEPS 10      // after which a fixture's text gives the mean height
