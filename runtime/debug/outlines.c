// Each kind of geometry as a few lines that lie on its surface.
#include "physics/base/trig.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/round.h"
#include "physics/shapes/tessellate.h"
#include "runtime/debug/debug.h"

#define SEGMENTS 24    // of a whole circle
#define PLANE_CELLS 20 // along each side

typedef struct Pen {
    Canvas *canvas;
    Transform pose;
    Color color;
} Pen;

static void stroke(const Pen *pen, Vec3 from, Vec3 to)
{
    from = transform_point(pen->pose, from);
    to = transform_point(pen->pose, to);
    if (canvas_shows(pen->canvas, (Bounds){vec_min(from, to), vec_max(from, to)}))
        canvas_line(pen->canvas, from, to, pen->color);
}

// Through center + cos(a) * u + sin(a) * v, for a from `start` to `end`.
static void stroke_arc(const Pen *pen, Vec3 center, Vec3 u, Vec3 v, float start, float end)
{
    const int segments = (int)((end - start) * (SEGMENTS / (2 * PI)) + 0.99f);
    Vec3 previous = center;
    for (int i = 0; i <= segments && segments > 0 && !vec_is_zero(u); i++) {
        const SinCos turn = sin_cos(start + (end - start) * (float)i / (float)segments);
        const Vec3 next = vec_add_scaled(vec_add_scaled(center, u, turn.cos), v, turn.sin);
        if (i > 0)
            stroke(pen, previous, next);
        previous = next;
    }
}

static void stroke_ring(const Pen *pen, float y, float radius)
{
    stroke_arc(pen, (Vec3){0, y, 0}, (Vec3){radius, 0, 0}, (Vec3){0, 0, radius}, 0, 2 * PI);
}

static const Vec3 sides[4] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};

// Two rings, and four lines between them.
static void stroke_band(const Pen *pen, float bottom_y, float bottom_radius, float top_y, float top_radius)
{
    stroke_ring(pen, bottom_y, bottom_radius);
    stroke_ring(pen, top_y, top_radius);
    for (int i = 0; i < 4; i++)
        stroke(pen, vec_add_scaled((Vec3){0, bottom_y, 0}, sides[i], bottom_radius),
               vec_add_scaled((Vec3){0, top_y, 0}, sides[i], top_radius));
}

// Four meridians of a ball on the axis, between two latitudes.
static void stroke_cap(const Pen *pen, float y, float radius, float south, float north)
{
    for (int i = 0; i < 4; i++)
        stroke_arc(pen, (Vec3){0, y, 0}, vec_scale(sides[i], radius), (Vec3){0, radius, 0}, south, north);
}

static void stroke_capsule(const Pen *pen, const Round *round)
{
    const float h = round->half_height, bottom = round->bottom_radius, top = round->top_radius;
    if (fabsf(bottom - top) >= 2 * h) { // one ball holds the other
        const float y = bottom > top ? -h : h;
        stroke_cap(pen, y, max_float(bottom, top), -PI / 2, PI / 2);
        stroke_ring(pen, y, max_float(bottom, top));
        return;
    }
    // The flank touches both balls at this latitude.
    const float sine = (bottom - top) / (2 * h), cosine = sqrtf(1 - sine * sine);
    const float latitude = arc_tangent(sine, cosine);
    stroke_cap(pen, -h, bottom, -PI / 2, latitude);
    stroke_band(pen, bottom * sine - h, bottom * cosine, top * sine + h, top * cosine);
    stroke_cap(pen, h, top, latitude, PI / 2);
}

static void stroke_hull(const Pen *pen, const Hull *hull)
{
    for (uint32_t i = 0; i < hull->edge_count; i++)
        stroke(pen, hull->vertices[hull->edges[i].tail], hull->vertices[hull->edges[i].head]);
}

static void stroke_plane(const Pen *pen)
{
    const float reach = DRAWN_PLANE_REACH;
    for (int i = 0; i <= PLANE_CELLS; i++) {
        const float offset = reach * (2 * (float)i / PLANE_CELLS - 1);
        stroke(pen, (Vec3){offset, 0, -reach}, (Vec3){offset, 0, reach});
        stroke(pen, (Vec3){-reach, 0, offset}, (Vec3){reach, 0, offset});
    }
}

static void stroke_triangle(void *pen, const Vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        stroke(pen, corners[i], corners[(i + 1) % 3]);
}

void debug_draw_outline(Canvas *canvas, const Geometry *geometry, Transform pose, Color color)
{
    Pen pen = {canvas, pose, color};
    switch (geometry->kind) {
    case GEOMETRY_SPHERE:
    case GEOMETRY_CAPSULE:
        stroke_capsule(&pen, as_round(geometry));
        break;
    case GEOMETRY_CYLINDER: {
        const Round *round = as_round(geometry);
        stroke_band(&pen, -round->half_height, round->bottom_radius, round->half_height, round->top_radius);
        break;
    }
    case GEOMETRY_BOX:
    case GEOMETRY_HULL:
        stroke_hull(&pen, as_hull(geometry));
        break;
    case GEOMETRY_PLANE:
        stroke_plane(&pen);
        break;
    default:
        tessellate(geometry, stroke_triangle, &pen);
    }
}
