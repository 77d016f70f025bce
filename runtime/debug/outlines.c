// Puts the outline of a geometry on the canvas.
#include "physics/shapes/shape_type.h"
#include "runtime/debug/debug.h"

typedef struct Placement {
    Canvas *canvas;
    Transform pose;
    Color color;
} Placement;

static void draw_line(void *context, Vec3 from, Vec3 to)
{
    const Placement *place = context;
    from = transform_point(place->pose, from);
    to = transform_point(place->pose, to);
    if (canvas_shows(place->canvas, (Bounds){vec_min(from, to), vec_max(from, to)}))
        canvas_line(place->canvas, from, to, place->color);
}

void debug_draw_outline(Canvas *canvas, const Geometry *geometry, Transform pose, Color color)
{
    geometry_draw_outline(geometry, &(Pen){.line = draw_line, .context = &(Placement){canvas, pose, color}});
}
