#include "physics/fracture/touching.h"

#include "physics/base/trig.h"
#include "physics/collision/contact/gjk.h"
#include "physics/fracture/neighbours.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/triangles.h"

#define FACING 0.996f      // the cosine of 5 degrees: faces that are less nearly opposite meet along an edge
#define OUTLINE_CORNERS 64 // of a curved section; a disc's area is 0.16% short
#define HALVINGS 22
#define MAX_CORNERS (2 * HULL_MAX_VERTICES + 2) // of one face, clipped by the sides of another and by two planes

// A flat piece of a surface. With no corners it is the whole plane.
typedef struct Facing {
    HalfSpace plane;
    Precise corners[HULL_MAX_VERTICES]; // anticlockwise from outside
    uint32_t count;
} Facing;

// One chunk, and the sum of what it has been found to touch. Everything is measured from the chunk's own position.
typedef struct Touching {
    const Part *part;
    Convex chunk;
    float gap, depth; // m that its faces may lie above and below the other's
    bool may_sink;
    AreaMoments moments;
} Touching;

static void get_face(const Convex *convex, uint32_t index, Facing *facing)
{
    const Hull *hull = as_hull(convex->geometry);
    const HullFace *face = &hull_faces(hull)[index];
    const Precise normal = precise(mat_apply(convex->axes, face->normal));
    facing->plane = (HalfSpace){normal, face->offset + precise_dot(normal, precise(convex->position))};
    facing->count = face->count;
    for (uint32_t i = 0; i < face->count; i++)
        facing->corners[i] = precise(convex_place(convex, hull_vertices(hull)[hull_corners(hull)[face->first + i]]));
}

static Precise surface_point(const Convex *convex, Precise direction)
{
    const Vec3 unit = position_round(precise_normalize(direction));
    return precise(vec_add_scaled(convex_support(convex, unit), unit, convex->rounding));
}

// The point of the convex's section in a plane that lies farthest along `outward`. A support point rises as its
// direction tilts toward the plane's normal, so halving finds the two on either side of the plane.
static Precise section_point(const Convex *convex, HalfSpace plane, Precise outward)
{
    double low = -1, high = 1;
    Precise below = surface_point(convex, precise_scale(plane.normal, -1)), above = surface_point(convex, plane.normal);
    for (int i = 0; i < HALVINGS; i++) {
        const double tilt = 0.5 * (low + high);
        const Precise point = surface_point(
            convex, precise_add(precise_scale(outward, 1 - fabs(tilt)), precise_scale(plane.normal, tilt)));
        const bool is_below = height_above(plane, point) < 0;
        *(is_below ? &below : &above) = point;
        *(is_below ? &low : &high) = tilt;
    }
    const double depth = -height_above(plane, below), span = depth + height_above(plane, above);
    return precise_add(below, precise_scale(precise_sub(above, below), span > 0 ? depth / span : 0));
}

// The plane passes through the convex.
static void get_section(const Convex *convex, HalfSpace plane, Facing *facing)
{
    const Precise u = precise_perpendicular(plane.normal), v = precise_cross(plane.normal, u);
    const double least_edge = 1e-5 * convex->geometry->outer_radius;
    facing->plane = plane;
    facing->count = 0;
    for (int i = 0; i < OUTLINE_CORNERS; i++) {
        const SinCos turn = sin_cos(2 * PI * ((float)i + 0.5f) / OUTLINE_CORNERS);
        const Precise point =
            section_point(convex, plane, precise_add(precise_scale(u, turn.cos), precise_scale(v, turn.sin)));
        // The direction of a shorter edge is noise, and must not clip anything.
        if (!i || (precise_length(precise_sub(point, facing->corners[facing->count - 1])) > least_edge &&
                   precise_length(precise_sub(point, facing->corners[0])) > least_edge))
            facing->corners[facing->count++] = point;
    }
}

static HalfSpace side_of(const Facing *facing, uint32_t edge)
{
    const Precise tail = facing->corners[edge], head = facing->corners[(edge + 1) % facing->count];
    const Precise normal = precise_normalize(precise_cross(precise_sub(head, tail), facing->plane.normal));
    return (HalfSpace){normal, precise_dot(normal, tail)};
}

// Adds the part of the chunk's polygon that is over the other's face, and from `low` to `high` above it.
static void add_overlap(Touching *touching, const Facing *own, const Facing *other, double low, double high)
{
    const HalfSpace plane = other->plane;
    const Precise toward = precise_scale(plane.normal, -1);
    Precise buffers[2][MAX_CORNERS];
    uint32_t count = polygon_clip(own->corners, own->count, (HalfSpace){plane.normal, plane.offset + high}, buffers[1]);
    count = polygon_clip(buffers[1], count, (HalfSpace){toward, -plane.offset - low}, buffers[0]);
    uint32_t edge = 0;
    for (; edge < other->count && count; edge++)
        count = polygon_clip(buffers[edge % 2], count, side_of(other, edge), buffers[1 - edge % 2]);
    area_moments_add(&touching->moments, buffers[edge % 2], count, toward);
}

static void touch_with_section(Touching *touching, const Facing *other, double height)
{
    Facing own;
    get_section(&touching->chunk, (HalfSpace){other->plane.normal, other->plane.offset + height}, &own);
    add_overlap(touching, &own, other, -HUGE_FLOAT, HUGE_FLOAT);
}

static void touch_with_faces(Touching *touching, const Facing *other)
{
    const Hull *hull = as_hull(touching->chunk.geometry);
    const Vec3 normal = mat_apply_transposed(touching->chunk.axes, position_round(other->plane.normal));
    for (uint32_t f = 0; f < hull->face_count; f++)
        if (vec_dot(hull_faces(hull)[f].normal, normal) < -FACING) {
            Facing own;
            get_face(&touching->chunk, f, &own);
            add_overlap(touching, &own, other, -touching->depth, touching->gap);
        }
}

static void touch_face(Touching *touching, const Facing *other)
{
    const Vec3 normal = position_round(other->plane.normal);
    const double lowest = -convex_extent(&touching->chunk, vec_negate(normal)) - other->plane.offset;
    if (lowest >= touching->gap)
        return;
    const bool is_hull = touching->chunk.kind == CONVEX_HULL;
    const double highest = convex_extent(&touching->chunk, normal) - other->plane.offset;
    if (touching->may_sink && lowest < -touching->gap) {
        if (highest > touching->gap)
            touch_with_section(touching, other, 0);
    } else if (is_hull) {
        touch_with_faces(touching, other);
    } else if (lowest >= -touching->depth) {
        touch_with_section(touching, other, min_double(touching->gap, 0.5 * (lowest + highest)));
    }
}

// Each surface gives the section at half of what the gap leaves.
static void touch_curved(Touching *touching, const Convex *convex)
{
    const Separation apart = convex_separation(convex, &touching->chunk, (Vec3){0, 0, 0}, touching->gap);
    if (apart.gap >= touching->gap)
        return;
    const float bedding = 0.5f * (touching->gap - apart.gap);
    const float own = min_float(bedding, touching->chunk.geometry->inner_radius);
    const float top = convex_extent(convex, apart.normal) - min_float(bedding, convex->geometry->inner_radius);
    Facing other;
    get_section(convex, (HalfSpace){precise(apart.normal), top}, &other);
    if (other.count >= 3)
        touch_with_section(touching, &other, own - convex_extent(&touching->chunk, vec_negate(apart.normal)) - top);
}

static void touch_convex(Touching *touching, const Convex *convex)
{
    Facing other;
    if (convex->kind == CONVEX_PLANE) {
        other.plane = (HalfSpace){precise(convex->axes.y), vec_dot(convex->axes.y, convex->position)};
        other.count = 0;
        touch_face(touching, &other);
    } else if (convex->kind == CONVEX_HULL) {
        for (uint32_t f = 0; f < as_hull(convex->geometry)->face_count; f++) {
            get_face(convex, f, &other);
            touch_face(touching, &other);
        }
    } else {
        touch_curved(touching, convex);
    }
}

// A strip no wider than rounding could make is where two edges meet.
static Section finish(const Touching *touching, float blur)
{
    Section section = section_of(&touching->moments);
    section.center = vec_add(section.center, touching->part->pose.position);
    return section.width > blur ? section : (Section){0};
}

Section find_touch(const Part *a, const Part *b, float gap)
{
    if (a->geometry->form == CONVEX_HULL && b->geometry->form != CONVEX_HULL) {
        Section section = find_touch(b, a, gap);
        section.normal = vec_negate(section.normal);
        return section;
    }
    const float blur = chunk_blur(a) + chunk_blur(b);
    Touching touching = {
        .part = a, .chunk = chunk_about(a, a->pose.position), .gap = gap + blur, .depth = allowed_overlap(a, b)};
    const Convex other = chunk_about(b, a->pose.position);
    touch_convex(&touching, &other);
    return finish(&touching, blur);
}

// A support, or a part of one, about the chunk's position.
typedef struct Support {
    Touching *touching;
    const Geometry *geometry;
    Transform pose;
} Support;

static void touch_support(Support support);

static bool touch_triangle(void *context, const Triangle *triangle)
{
    const Support *support = context;
    Facing other;
    other.count = 3;
    for (int i = 0; i < 3; i++)
        other.corners[i] = precise(transform_point(support->pose, triangle->corners[i]));
    const Precise normal = precise(quat_rotate(support->pose.rotation, triangle_normal(triangle)));
    other.plane = (HalfSpace){normal, precise_dot(normal, other.corners[0])};
    touch_face(support->touching, &other);
    return true;
}

static bool touch_part(void *context, const Part *part, uint32_t index)
{
    (void)index;
    const Support *whole = context;
    if (!part->sensor)
        touch_support((Support){whole->touching, part->geometry, transform_mul(whole->pose, part->pose)});
    return true;
}

static void touch_support(Support support)
{
    const Part *chunk = support.touching->part;
    const Part within = {.geometry = chunk->geometry,
                         .pose = transform_relative(support.pose, (Transform){{0, 0, 0}, chunk->pose.rotation})};
    const Bounds box = bounds_grow(chunk_bounds(&within), support.touching->gap);
    if (geometry_has_parts(support.geometry)) {
        parts_visit(as_compound(support.geometry), box, touch_part, &support);
    } else if (geometry_has_triangles(support.geometry)) {
        triangles_visit(support.geometry, box, touch_triangle, &support);
    } else if (geometry_is_half_space(support.geometry) ||
               bounds_overlap(box, bounds_grow(support.geometry->core, support.geometry->rounding))) {
        const Convex convex = convex_of(support.geometry, support.pose);
        touch_convex(support.touching, &convex);
    }
}

Section find_footing(const Part *chunk, const Part *supports, uint32_t support_count, float gap)
{
    const float blur = 2 * chunk_blur(chunk);
    Touching touching = {.part = chunk,
                         .chunk = chunk_about(chunk, chunk->pose.position),
                         .gap = gap + blur,
                         .depth = gap + blur,
                         .may_sink = true};
    for (uint32_t i = 0; i < support_count; i++) {
        const Transform pose = {vec_sub(supports[i].pose.position, chunk->pose.position), supports[i].pose.rotation};
        touch_support((Support){&touching, supports[i].geometry, pose});
    }
    return finish(&touching, blur);
}
