// Draws lines for debugging. Whoever holds the canvas supplies `line`, and with it the frame and the colour.
#pragma once

#include "physics/base/vec.h"

typedef struct Pen {
    void (*line)(void *context, Vec3 from, Vec3 to);
    void *context;
    Position origin; // where its zero is in the world
} Pen;

static inline void pen_line(const Pen *pen, Vec3 from, Vec3 to)
{
    pen->line(pen->context, from, to);
}
