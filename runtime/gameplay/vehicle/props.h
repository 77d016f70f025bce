// What props up a dynamic body that a wheel stands on: its contacts and its joints, with their far sides taken for
// immovable. A plank on a floor carries a car however light it is, and the same plank afloat does not.
#pragma once

#include "runtime/gameplay/motion.h"

// How a body answers an impulse, with what props it up.
typedef struct Yield {
    bool gives;          // or else its props hold it in every direction
    bool is_free;        // it is afloat or in flight
    float firmness;      // kg: its mass, with what the springs of its joints are worth over a step
    Spatial columns[6];  // the velocity from a unit of each component of an impulse
    Spatial velocity;    // at the end of the step, but for the wheels
    Spatial friction;    // impulse of the props that slide
    float friction_work; // J that it would do on the body if that moved with them
    cairn_body support;  // the body that takes the most of the push, if that is dynamic
} Yield;

// Finds which props hold when the body is given `push`, and takes the motions that they forbid out of its response.
// The contacts of a body that `tumbles` are no props.
Yield yield_of(const cairn_world *world, const Motion *body, cairn_body chassis, Spatial push, bool tumbles, float dt);

Spatial yield_response(const Yield *yield, Spatial impulse);
