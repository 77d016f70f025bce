// Changes to a body's geometry. They keep the contacts and sensor overlaps that still hold, and wake only what is near.
#pragma once

#include "physics/simulation/simulation.h"

// Where a geometry changes, in its body's axes.
typedef struct Reshaping {
    Bounds box;
    bool (*reaches)(const void *context, Bounds box); // optional: whether any of the change lies in a part of the box
    const void *context;
} Reshaping;

// Gives the body another geometry, or none.
void body_set_geometry(Simulation *simulation, uint32_t body, const Geometry *geometry, uint32_t shape);

// The same for one that differs from the old only in places.
void body_swap_geometry(Simulation *simulation, uint32_t body, const Geometry *geometry, uint32_t shape,
                        const Reshaping *change);

// Puts a SHAPE_EDITED copy in the place of a geometry that has the same surface.
void body_adopt_copy(Simulation *simulation, uint32_t body, const Geometry *copy);

// Whatever of a geometry decides which bodies it can meet.
static inline uint32_t meeting_traits(const Geometry *geometry)
{
    return (uint32_t)(geometry->has_solid | geometry->has_sensor << 1 | geometry->has_part_filters << 2);
}

// Wakes what a change of the body's geometry may set moving, and has the pairs near it tested again.
void body_disturb_within(Simulation *simulation, uint32_t body, const Reshaping *change);

// After the body's copy was written within a box. `old_traits` are its meeting_traits() from before.
void body_copy_changed(Simulation *simulation, uint32_t body, Bounds changed, uint32_t old_traits);

// A box in the body's axes, in the world's.
Bounds body_box_in_world(const BodyPose *pose, Bounds box);
