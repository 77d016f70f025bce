// Pushes that cannot fail, for calls that act on several bodies and must not stop half way. What would pass the limits
// of speed or force is cut off. The body is dynamic and enabled, and the caller is applying a command.
#pragma once

#include "runtime/world/world.h"

void push_with_force(cairn_world *world, cairn_body body, Vec3 force, Vec3 torque);
// For a force that holds a body at rest, and so must not keep it from sleeping. A sleeper has the load too, for the
// vehicles and the water that reckon with it, and in case the step wakes it.
void push_without_waking(cairn_world *world, cairn_body body, Vec3 force, Vec3 torque);
// For a weight that the world does not know of, such as a character's. The body may sleep under it, and wakes after a
// step without it.
void weigh_on_body(cairn_world *world, cairn_body body, Vec3 force, Vec3 torque);
void push_with_force_at(cairn_world *world, cairn_body body, Vec3 force, Position point);
void push_with_impulse_at(cairn_world *world, cairn_body body, Vec3 impulse, Position point);

// Loads the bonds of a piece of a structure for the next step, and moves nothing. This one takes any handle.
void push_on_bonds(cairn_world *world, cairn_body body, Vec3 force, Position point);
