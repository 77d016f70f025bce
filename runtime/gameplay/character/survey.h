// The one question that a move asks of the world: what is nearest to the capsule if it is here?
//
// Only nearest touches are kept. The nearest point of a surface does not depend on how it is cut into triangles, so
// inner edges and seams never show.
#pragma once

#include "runtime/gameplay/character/walker.h"

// Passes over what the capsule is leaving on its way from `from`, if the overlap is deeper than that way is long by
// more than `excess`.
typedef struct Leaving {
    Vec3 from;
    float excess; // m
} Leaving;

#define LEAVING_NOTHING ((Leaving){{0, 0, 0}, HUGE_FLOAT})

// No move from a free place makes an overlap deeper than it is long. Such a one is the far side of something one-way.
static inline Leaving leaving_from(const Walker *walker, Vec3 from)
{
    return (Leaving){from, walker->skin};
}

// Each touch is NO_TOUCH if there is none within the margin.
typedef struct Survey {
    Vec3 at;
    float margin;
    Leaving leaving;
    Touch nearest;
    Touch beside;  // the nearest that is not overhead
    Touch landing; // the one whose plane the capsule would meet first on its way straight down
} Survey;

Survey survey(Walker *walker, Vec3 at, float margin, Leaving leaving);

// The box that a survey looks in.
static inline Bounds survey_box(const Walker *walker, Vec3 at, float margin)
{
    return bounds_around(at, vec_add(walker->half, vec_splat(walker->skin + margin + walker->slack)));
}

// The normal of the face on top of a touched edge, if that is ground; or else the touch's own.
Vec3 ground_normal_at(const Walker *walker, const Touch *touch);
