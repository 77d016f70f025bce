// Contacts in which neither piece shows a face: two round flanks, or a flank and an edge.
#pragma once

#include "physics/collision/contact/manifold.h"
#include "physics/collision/contact/outline.h"

// The ends of the stretch along which B's line runs beside A's. Returns 2, or 0 if the axis's own point will do.
uint32_t clip_lines(const Convex *a, const Convex *b, const Outline outlines[2], const Axis *axis, Spot spots[2]);
