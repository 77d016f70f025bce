// The whole library. Compile this one file: the parts then share their helpers and export nothing but the API.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "physics/pebble/bodies.c"
#include "physics/pebble/broadphase.c"
#include "physics/pebble/contacts.c"
#include "physics/pebble/frames.c"
#include "physics/pebble/joints.c"
#include "physics/pebble/manifold.c"
#include "physics/pebble/shapes.c"
#include "physics/pebble/solver.c"
#include "physics/pebble/world.c"
// NOLINTEND(bugprone-suspicious-include)
