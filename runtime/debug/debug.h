// What the parts of debug drawing share: a canvas that counts every primitive, and keeps those that fit.
#pragma once

#include "runtime/world/convert.h"
#include "runtime/world/world.h"

typedef cairn_debug_color Color;

typedef struct Canvas {
    const cairn_world *world;
    const cairn_debug_def *def;
    const cairn_debug_drawing *drawing;
    uint64_t shapes, lines, points;
} Canvas;

static inline Vec3 canvas_place(const Canvas *canvas, Position position)
{
    return position_sub(position, position_from_api(canvas->def->origin));
}

static inline bool canvas_shows(const Canvas *canvas, Bounds bounds)
{
    const float range = canvas->def->range;
    return range == 0 || bounds_overlap(bounds, bounds_around(vec_splat(0), vec_splat(range)));
}

static inline void canvas_line(Canvas *canvas, Vec3 from, Vec3 to, Color color)
{
    if (canvas->lines < canvas->drawing->line_capacity)
        canvas->drawing->lines[canvas->lines] = (cairn_debug_line){vec_to_api(from), vec_to_api(to), color};
    canvas->lines++;
}

static inline void canvas_point(Canvas *canvas, Vec3 position, Color color)
{
    if (canvas->points < canvas->drawing->point_capacity)
        canvas->drawing->points[canvas->points] = (cairn_debug_point){vec_to_api(position), color};
    canvas->points++;
}

// Red, green and blue lines along X, Y and Z.
static inline void canvas_axes(Canvas *canvas, Transform frame, float size)
{
    canvas_line(canvas, frame.position, transform_point(frame, (Vec3){size, 0, 0}), (Color){235, 50, 50, 255});
    canvas_line(canvas, frame.position, transform_point(frame, (Vec3){0, size, 0}), (Color){40, 190, 60, 255});
    canvas_line(canvas, frame.position, transform_point(frame, (Vec3){0, 0, size}), (Color){50, 100, 245, 255});
}

// colors.c
Color debug_body_color(const Canvas *canvas, uint32_t body);
void debug_color_by_worker(const Canvas *canvas); // the shapes that have been drawn

// outlines.c; not for a compound.
void debug_draw_outline(Canvas *canvas, const Geometry *geometry, Transform pose, Color color);

// bonds.c. `part` is NONE for a body that is no compound.
Color debug_load_color(float load);
Color debug_part_color(const Canvas *canvas, uint32_t body, uint32_t part, Color of_body);
void debug_draw_bonds(Canvas *canvas, uint32_t body);

// constraints.c
void debug_draw_contacts(Canvas *canvas);
void debug_draw_joints(Canvas *canvas);
