// seek_near() for a convex shape and a short reach.
#pragma once

#include "physics/collision/cast/seek.h"

void seek_overlap(const Collider *target, const Collider *shape, Seeker *seeker);
