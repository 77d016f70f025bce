// Solids of revolution as triangles, and as a few lines that lie on their surface.
#include "physics/base/trig.h"
#include "physics/shapes/round/revolution.h"

#define SECTORS 24  // of a whole circle
#define CAP_BANDS 6 // from a pole to where a ball ends

static Vec3 ring_point(Ring ring, int sector)
{
    const SinCos turn = sin_cos(2 * PI * (float)(sector % SECTORS) / SECTORS);
    return (Vec3){ring.radius * turn.sin, ring.y, ring.radius * turn.cos};
}

void tessellate_lathe(const Ring *rings, int count, TriangleSink *draw, void *context)
{
    for (int i = 0; i + 1 < count; i++) {
        const Ring low = rings[i], high = rings[i + 1];
        if (low.y == high.y && low.radius == high.radius)
            continue;
        for (int s = 0; s < SECTORS; s++) {
            if (low.radius > 0)
                draw(context, (const Vec3[]){ring_point(low, s), ring_point(low, s + 1), ring_point(high, s + 1)});
            if (high.radius > 0)
                draw(context, (const Vec3[]){ring_point(low, s), ring_point(high, s + 1), ring_point(high, s)});
        }
    }
}

void balls_tessellate(const Geometry *geometry, TriangleSink *draw, void *context)
{
    const Round *round = as_round(geometry);
    Ring balls[2] = {{-round->half_height, round->bottom_radius}, {round->half_height, round->top_radius}};
    float latitude = 0; // at which the side leaves both balls
    const float excess = round->bottom_radius - round->top_radius, length = 2 * round->half_height;
    if (fabsf(excess) < length)
        latitude = arc_tangent(excess, sqrtf((length - excess) * (length + excess)));
    else
        balls[0] = balls[1] = balls[excess < 0];

    Ring rings[2 * CAP_BANDS + 2];
    for (int i = 0; i <= CAP_BANDS; i++) {
        const float share = (float)i / CAP_BANDS;
        const SinCos low = sin_cos(latitude - share * (PI / 2 + latitude));
        const SinCos high = sin_cos(latitude + share * (PI / 2 - latitude));
        const bool pole = i == CAP_BANDS;
        rings[CAP_BANDS - i] = (Ring){balls[0].y + balls[0].radius * low.sin, pole ? 0 : balls[0].radius * low.cos};
        rings[CAP_BANDS + 1 + i] =
            (Ring){balls[1].y + balls[1].radius * high.sin, pole ? 0 : balls[1].radius * high.cos};
    }
    tessellate_lathe(rings, 2 * CAP_BANDS + 2, draw, context);
}

// Through center + cos(a) * u + sin(a) * v, for a from `start` to `end`.
static void stroke_arc(const Pen *pen, Vec3 center, Vec3 u, Vec3 v, float start, float end)
{
    const int segments = (int)((end - start) * (SECTORS / (2 * PI)) + 0.99f);
    Vec3 previous = center;
    for (int i = 0; i <= segments && segments > 0 && !vec_is_zero(u); i++) {
        const SinCos turn = sin_cos(start + (end - start) * (float)i / (float)segments);
        const Vec3 next = vec_add_scaled(vec_add_scaled(center, u, turn.cos), v, turn.sin);
        if (i > 0)
            pen_line(pen, previous, next);
        previous = next;
    }
}

static void stroke_ring(const Pen *pen, float y, float radius)
{
    stroke_arc(pen, (Vec3){0, y, 0}, (Vec3){radius, 0, 0}, (Vec3){0, 0, radius}, 0, 2 * PI);
}

static const Vec3 sides[4] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};

void stroke_band(const Pen *pen, float bottom_y, float bottom_radius, float top_y, float top_radius)
{
    stroke_ring(pen, bottom_y, bottom_radius);
    stroke_ring(pen, top_y, top_radius);
    for (int i = 0; i < 4; i++)
        pen_line(pen, vec_add_scaled((Vec3){0, bottom_y, 0}, sides[i], bottom_radius),
                 vec_add_scaled((Vec3){0, top_y, 0}, sides[i], top_radius));
}

// Four meridians of a ball on the axis, between two latitudes.
static void stroke_cap(const Pen *pen, float y, float radius, float south, float north)
{
    for (int i = 0; i < 4; i++)
        stroke_arc(pen, (Vec3){0, y, 0}, vec_scale(sides[i], radius), (Vec3){0, radius, 0}, south, north);
}

void balls_draw_outline(const Geometry *geometry, const Pen *pen)
{
    const Round *round = as_round(geometry);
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
