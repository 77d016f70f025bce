// Where a piece of a moving body is at any time of a sweep, and bounds on how fast turning moves it.
#pragma once

#include "physics/collision/cast/advance.h"
#include "physics/shapes/quads.h"

#define PLACE_QUADS 3 // the twelve floats that place a Convex: its axes and position, or its corners and normal

typedef struct Path {
    // Those floats are start + a * once + b * twice + time * drift, by Rodrigues' formula.
    Quad start[PLACE_QUADS], once[PLACE_QUADS], twice[PLACE_QUADS], drift[PLACE_QUADS];
    Mover mover;
    Vec3 move;
    float lever;  // m from the centre of mass to the farthest point of the piece's core; 0 if turning changes nothing
    float offset; // the same for the piece's own centre
    float axis_turn; // rad: how far the axis of a round piece swings; for any other piece, the whole turn
    float turn;      // rad
} Path;

// `move` stands in for the sweep's own.
void path_begin(Path *path, Mover mover, Vec3 move);

// `piece` is a copy of the path's own, at any time.
ALWAYS_INLINE void path_place(const Path *path, float time, Convex *piece)
{
    if (path->lever == 0) {
        UNROLLED for (int i = 0; i < PLACE_QUADS; i++) quad_store(
            (char *)piece + offsetof(Convex, corners) + i * sizeof(Quad), path->start[i] + time * path->drift[i]);
        return;
    }
    const Quat half = quat_from_turn((Vec3){path->turn * time, 0, 0});
    const float sine = half.v.x, scale = 2 * sine / (square(sine) + square(half.w));
    UNROLLED for (int i = 0; i < PLACE_QUADS; i++) quad_store(
        (char *)piece + offsetof(Convex, corners) + i * sizeof(Quad),
        path->start[i] + (scale * half.w * path->once[i] + scale * sine * path->twice[i] + time * path->drift[i]));
}

// Bounds on how fast turning changes a piece's extent along an axis, and on how fast that rate changes.
typedef struct Swing {
    float speed, curvature;
} Swing;

ALWAYS_INLINE Swing swing_along(const Path *path, Vec3 axis)
{
    if (path->lever == 0)
        return (Swing){0, 0};
    const float across = 1.01f * vec_length(vec_cross(axis, path->mover.sweep->turn));
    const float speed = across * path->offset + min_float(across, path->axis_turn) * (path->lever - path->offset);
    return (Swing){speed, across * path->turn * path->lever};
}
