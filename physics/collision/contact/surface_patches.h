// Contacts between one convex piece and a mesh or a height field.
#pragma once

#include "physics/collision/contact/touches.h"

// `convex` suits a SurfaceTest.
void gather_surface(Touches *touches, const Member *surface, const Member *convex, bool surface_is_a);
