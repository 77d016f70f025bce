#include "physics/shapes/block.h"
#include "physics/shapes/gathering.h"
#include "physics/shapes/instance.h"

#define SMALL_BATCH 16

Vec3 triangle_neighbour_direction(const Triangle *triangle, int edge)
{
    const Vec3 normal = triangle_normal(triangle),
               side = vec_sub(triangle->corners[(edge + 1) % 3], triangle->corners[edge]);
    const Vec3 outward = vec_normalize_or(vec_cross(side, normal), vec_splat(0));
    const float root = (float)triangle_bend(triangle, edge) / BEND_SCALE, tangent = root * fabsf(root);
    const float half_cosine = (1 - square(tangent)) / (1 + square(tangent)),
                half_sine = 2 * tangent / (1 + square(tangent));
    return vec_add_scaled(vec_scale(outward, square(half_cosine) - square(half_sine)), normal,
                          -2 * half_sine * half_cosine);
}

static float gather(const Geometry *geometry, const OrientedBox *box, bool measure, Gathering *gathering)
{
    // The test along a turned axis rounds at the scale of the coordinates.
    const Vec3 far = vec_add(vec_abs(box->center), box->half);
    const float pad = 4 * FLOAT_ROUNDING * (far.x + far.y + far.z);
    const Vec3 axes[3] = {box->axes.x, box->axes.y, box->axes.z};
    UNROLLED for (int i = 0; i < 3; i++)
    {
        gathering->axes[i] = wide3_splat(axes[i]);
        gathering->spreads[i] = wide3_abs(gathering->axes[i]);
        gathering->offsets[i] = wide_splat(2 * vec_dot(axes[i], box->center));
        gathering->halves[i] = wide_splat(2 * (vec_at(box->half, i) + pad));
    }
    gathering->bounds = box->bounds;
    gathering->lower = wide3_splat(box->bounds.lower);
    gathering->upper = wide3_splat(box->bounds.upper);
    gathering->least_gap = wide_splat(measure ? HUGE_FLOAT : 0);
    gathering->measures = measure;
    gathering->count = 0;
    shape_type(geometry)->triangles->gather(geometry, gathering);
    gathering_flush(gathering);
    return -largest_everywhere(-gathering->least_gap)[0];
}

float triangles_gather_and_measure(const Geometry *geometry, const OrientedBox *box, bool measure, PackedSink *sink,
                                   void *context, const bool *stop)
{
    static const bool never = false;
    Gathering gathering; // large, so it is not cleared
    gathering.sink = sink;
    gathering.context = context;
    gathering.stop = stop ? stop : &never;
    gathering.batch_size = stop ? SMALL_BATCH : PACKED_BATCH;
    return gather(geometry, box, measure, &gathering);
}

typedef struct Visit {
    Bounds box;
    TriangleVisitor *visit;
    void *context;
    bool stop;
} Visit;

static void visit_batch(void *context, const PackedTriangle *triangles, uint32_t count)
{
    Visit *visit = context;
    for (uint32_t i = 0; i < count && !visit->stop; i++) {
        const Triangle triangle = triangle_unpack(&triangles[i]);
        visit->stop =
            bounds_overlap(triangle_bounds(&triangle), visit->box) && !visit->visit(visit->context, &triangle);
    }
}

static float visit_in_box(const Geometry *geometry, bool measure, Visit *visit)
{
    const OrientedBox upright = {quat_to_matrix(QUAT_IDENTITY), bounds_center(visit->box), bounds_half(visit->box),
                                 visit->box};
    return triangles_gather_and_measure(geometry, &upright, measure, visit_batch, visit, &visit->stop);
}

bool triangles_visit(const Geometry *geometry, Bounds box, TriangleVisitor *visit, void *context)
{
    Visit state = {box, visit, context, false};
    visit_in_box(geometry, false, &state);
    return !state.stop;
}

bool triangles_visit_near(const Geometry *geometry, Bounds box, TriangleVisitor *visit, void *context, float *gap)
{
    Visit state = {box, visit, context, false};
    *gap = visit_in_box(geometry, true, &state);
    return !state.stop;
}

bool triangles_have_tree(const Geometry *geometry)
{
    const Geometry *source = geometry->kind == GEOMETRY_INSTANCE ? as_instance(geometry)->source : geometry;
    return geometry_has_triangles(source) && shape_type(source)->triangles->descend;
}

bool triangles_descend(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context)
{
    return shape_type(geometry)->triangles->descend(geometry, enter, visit, context);
}

bool triangles_find(const Geometry *geometry, uint32_t index, Triangle *triangle)
{
    return shape_type(geometry)->triangles->find(geometry, index, triangle);
}

static bool take_corner(void *corner, const Triangle *triangle)
{
    *(Vec3 *)corner = triangle->corners[0];
    return false;
}

Vec3 triangles_any_corner(const Geometry *geometry)
{
    Vec3 corner = {0, 0, 0};
    triangles_visit(geometry, geometry->core, take_corner, &corner);
    return corner;
}

float triangles_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    Triangle triangle;
    return triangles_find(geometry, feature.triangle, &triangle) ? points_extent(triangle.corners, 3, direction)
                                                                 : core_extent(geometry, feature, direction);
}

bool triangles_have_feature(const Geometry *geometry, Feature feature)
{
    Triangle triangle;
    return feature.triangle == NONE || triangles_find(geometry, feature.triangle, &triangle);
}
