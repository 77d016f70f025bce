#include "physics/shapes/tessellate.h"

#include "physics/base/trig.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/mesh.h"
#include "physics/shapes/round.h"

#define SECTORS 24  // around the axis
#define CAP_BANDS 6 // from a pole to where a ball ends

typedef struct Pen {
    TriangleSink *draw;
    void *context;
    Transform pose;
} Pen;

// A circle about the Y axis.
typedef struct Ring {
    float y, radius;
} Ring;

static void draw_triangle(const Pen *pen, Vec3 a, Vec3 b, Vec3 c)
{
    pen->draw(pen->context, (const Vec3[]){transform_point(pen->pose, a), transform_point(pen->pose, b),
                                           transform_point(pen->pose, c)});
}

static Vec3 ring_point(Ring ring, int sector)
{
    const SinCos turn = sin_cos(2 * PI * (float)(sector % SECTORS) / SECTORS);
    return (Vec3){ring.radius * turn.sin, ring.y, ring.radius * turn.cos};
}

// Joins rings that are listed from the bottom up.
static void draw_lathe(const Pen *pen, const Ring *rings, int count)
{
    for (int i = 0; i + 1 < count; i++) {
        const Ring low = rings[i], high = rings[i + 1];
        if (low.y == high.y && low.radius == high.radius)
            continue;
        for (int s = 0; s < SECTORS; s++) {
            if (low.radius > 0)
                draw_triangle(pen, ring_point(low, s), ring_point(low, s + 1), ring_point(high, s + 1));
            if (high.radius > 0)
                draw_triangle(pen, ring_point(low, s), ring_point(high, s + 1), ring_point(high, s));
        }
    }
}

static void draw_cylinder(const Pen *pen, const Round *round)
{
    const float h = round->half_height;
    draw_lathe(pen, (const Ring[]){{-h, 0}, {-h, round->bottom_radius}, {h, round->top_radius}, {h, 0}}, 4);
}

static void draw_capsule(const Pen *pen, const Round *round)
{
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
    draw_lathe(pen, rings, 2 * CAP_BANDS + 2);
}

static void draw_hull(const Pen *pen, const Hull *hull)
{
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const uint8_t *corners = &hull->corners[hull->faces[f].first];
        for (uint32_t i = 2; i < hull->faces[f].count; i++)
            draw_triangle(pen, hull->vertices[corners[0]], hull->vertices[corners[i - 1]], hull->vertices[corners[i]]);
    }
}

static void draw_plane(const Pen *pen)
{
    const float r = DRAWN_PLANE_REACH;
    draw_triangle(pen, (Vec3){-r, 0, -r}, (Vec3){-r, 0, r}, (Vec3){r, 0, r});
    draw_triangle(pen, (Vec3){-r, 0, -r}, (Vec3){r, 0, r}, (Vec3){r, 0, -r});
}

// In the caller's order.
static void draw_triangles(const Pen *pen, const Geometry *geometry, uint32_t count)
{
    Triangle t;
    for (uint32_t index = 0; index < count; index++)
        if (triangles_find(geometry, index, &t))
            draw_triangle(pen, t.corners[0], t.corners[1], t.corners[2]);
}

static void draw_geometry(const Pen *pen, const Geometry *geometry)
{
    switch (geometry->kind) {
    case GEOMETRY_SPHERE:
    case GEOMETRY_CAPSULE:
        draw_capsule(pen, as_round(geometry));
        break;
    case GEOMETRY_CYLINDER:
        draw_cylinder(pen, as_round(geometry));
        break;
    case GEOMETRY_BOX:
    case GEOMETRY_HULL:
        draw_hull(pen, as_hull(geometry));
        break;
    case GEOMETRY_PLANE:
        draw_plane(pen);
        break;
    case GEOMETRY_MESH:
        draw_triangles(pen, geometry, as_mesh(geometry)->slot_count);
        break;
    case GEOMETRY_HEIGHT_FIELD:
        draw_triangles(pen, geometry,
                       2 * (as_height_field(geometry)->count_x - 1) * (as_height_field(geometry)->count_z - 1));
        break;
    case GEOMETRY_COMPOUND:
        for (uint32_t i = 0; i < as_compound(geometry)->part_count; i++) {
            const Part *part = &as_compound(geometry)->parts[i];
            draw_geometry(&(Pen){pen->draw, pen->context, part->pose}, part->geometry);
        }
        break;
    }
}

void tessellate(const Geometry *geometry, TriangleSink *draw, void *context)
{
    draw_geometry(&(Pen){draw, context, {{0, 0, 0}, QUAT_IDENTITY}}, geometry);
}

static void count_triangle(void *context, const Vec3 corners[3])
{
    (void)corners;
    ++*(uint64_t *)context;
}

uint64_t tessellation_size(const Geometry *geometry)
{
    if (geometry->kind == GEOMETRY_MESH)
        return as_mesh(geometry)->triangle_count;
    if (geometry->kind == GEOMETRY_HEIGHT_FIELD)
        return as_height_field(geometry)->triangle_count;
    uint64_t count = 0;
    if (geometry->kind != GEOMETRY_COMPOUND)
        tessellate(geometry, count_triangle, &count);
    else
        for (uint32_t i = 0; i < as_compound(geometry)->part_count; i++)
            count += tessellation_size(as_compound(geometry)->parts[i].geometry);
    return count;
}
