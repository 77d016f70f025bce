// Making an instance, and its entry in the table of shape types.
#include "physics/shapes/block.h"
#include "physics/shapes/instance/mapping.h"
#include "physics/shapes/mass.h"
#include "physics/shapes/saving.h"

static double determinant(Mat3 m)
{
    return precise_dot(precise(m.x), precise_cross(precise(m.y), precise(m.z)));
}

static Mat3 inverse_of(Mat3 m)
{
    const Precise x = precise(m.x), y = precise(m.y), z = precise(m.z);
    const double scale = 1 / determinant(m);
    const Vec3 a = position_round(precise_scale(precise_cross(y, z), scale)),
               b = position_round(precise_scale(precise_cross(z, x), scale)),
               c = position_round(precise_scale(precise_cross(x, y), scale));
    return (Mat3){{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
}

// Its square is the largest eigenvalue of the columns' dot products, which Gershgorin's discs bound.
static double most_stretch(Mat3 m)
{
    const Precise columns[3] = {precise(m.x), precise(m.y), precise(m.z)};
    double most = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++)
            sum += fabs(precise_dot(columns[i], columns[j]));
        most = sum <= most ? most : sum;
    }
    return sqrt(most);
}

void map_stretches(Mat3 map, double *least, double *most)
{
    *most = most_stretch(map);
    *least = fabs(determinant(map)) > 1e-24 ? 1 / most_stretch(inverse_of(map)) : 0;
}

// The sums are those of mat_apply(), so the result holds every point that it maps from within the bounds.
Bounds map_bounds(Mat3 map, Bounds bounds)
{
    const Vec3 columns[3] = {map.x, map.y, map.z};
    Bounds sum = {{0, 0, 0}, {0, 0, 0}};
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        const Vec3 one = vec_scale(columns[axis], vec_at(bounds.lower, axis)),
                   other = vec_scale(columns[axis], vec_at(bounds.upper, axis));
        sum = (Bounds){vec_add(sum.lower, vec_min(one, other)), vec_add(sum.upper, vec_max(one, other))};
    }
    return sum;
}

static void measure_surface(Instance *instance, double most)
{
    Geometry *geometry = &instance->geometry;
    geometry->core = map_bounds(instance->map, instance->source->core);
    const Vec3 center = geometry->unit_mass.center;
    const Vec3 far =
        vec_max(vec_abs(vec_sub(geometry->core.lower, center)), vec_abs(vec_sub(geometry->core.upper, center)));
    geometry->outer_radius = min_float(vec_length(far), (float)most * instance->source->outer_radius);
}

Geometry *instance_create(Heap *heap, const Geometry *source, Mat3 map)
{
    Instance *instance = block_create(heap, GEOMETRY_INSTANCE, sizeof *instance);
    if (!instance)
        return NULL;
    double least, most;
    map_stretches(map, &least, &most);
    const Vec3 far = vec_max(vec_abs(source->core.lower), vec_abs(source->core.upper));
    instance->source = source;
    instance->map = map;
    instance->inverse = inverse_of(map);
    instance->least_stretch = (float)least;
    instance->source_rounding =
        2 * FLOAT_ROUNDING * (far.x + far.y + far.z) * (map_is_diagonal(map) ? 1 : (float)(most / least));
    instance->mirrored = determinant(map) < 0;
    instance->keeps_angles = most < least * (1 + 4 * FLOAT_ROUNDING);

    Geometry *geometry = &instance->geometry;
    geometry->traits = source->traits & ~SHAPE_FILLS_CORE;
    geometry->only_static = source->only_static;
    geometry->unit_mass = mass_mapped(&source->unit_mass, map, fabs(determinant(map)));
    if (geometry_is_convex(source)) {
        geometry->form = CONVEX_GENERAL;
        measure_polyhedron(instance);
    } else {
        measure_surface(instance, most);
    }
    return geometry;
}

static float instance_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    return geometry_has_triangles(geometry) ? triangles_extent(geometry, feature, direction)
                                            : vec_dot(instance_support(geometry, direction), direction);
}

typedef struct MappedSink {
    const Instance *instance;
    TriangleSink *draw;
    void *context;
} MappedSink;

static void draw_mapped(void *context, const Vec3 corners[3])
{
    const MappedSink *sink = context;
    const Mat3 map = sink->instance->map;
    const int second = sink->instance->mirrored ? 2 : 1;
    sink->draw(sink->context, (const Vec3[]){mat_apply(map, corners[0]), mat_apply(map, corners[second]),
                                             mat_apply(map, corners[3 - second])});
}

static void tessellate_instance(const Geometry *geometry, TriangleSink *draw, void *context)
{
    tessellate(as_instance(geometry)->source, draw_mapped, &(MappedSink){as_instance(geometry), draw, context});
}

typedef struct MappedPen {
    Mat3 map;
    const Pen *pen;
} MappedPen;

static void draw_mapped_line(void *context, Vec3 from, Vec3 to)
{
    const MappedPen *mapped = context;
    pen_line(mapped->pen, mat_apply(mapped->map, from), mat_apply(mapped->map, to));
}

static void draw_instance(const Geometry *geometry, const Pen *pen)
{
    const Instance *instance = as_instance(geometry);
    geometry_draw_outline(instance->source, &(Pen){draw_mapped_line, &(MappedPen){instance->map, pen}, pen->origin});
}

static const Material *instance_material(const Geometry *geometry, Feature feature, const Material *fallback)
{
    return geometry_material(as_instance(geometry)->source, feature, fallback);
}

static bool instance_has_feature(const Geometry *geometry, Feature feature)
{
    return geometry_has_feature(as_instance(geometry)->source, feature);
}

static void summarize_instance(const Geometry *geometry, ShapeSummary *summary)
{
    const ShapeSummary source = geometry_summary(as_instance(geometry)->source);
    summary->vertex_count = source.vertex_count;
    summary->triangle_count = source.triangle_count;
    summary->degenerate_triangles = source.degenerate_triangles;
}

static void write_instance(const Geometry *geometry, Writer *writer, const ChildNames *names)
{
    write_u32(writer, names->name(names->context, 0));
    write_floats(writer, &as_instance(geometry)->map, 9);
}

static uint64_t hash_instance(const Geometry *geometry, uint64_t seed)
{
    const Instance *instance = as_instance(geometry);
    return xxh64(&instance->map, sizeof instance->map, xxh64(&instance->source->hash, sizeof(uint64_t), seed));
}

const ShapeType instance_type = {.form = CONVEX_NONE,
                                 .extent = instance_extent,
                                 .tessellate = tessellate_instance,
                                 .ray_entry = instance_ray_entry,
                                 .support = instance_support,
                                 .face = instance_face,
                                 .triangles = &instance_triangles,
                                 .material = instance_material,
                                 .has_feature = instance_has_feature,
                                 .draw_outline = draw_instance,
                                 .summarize = summarize_instance,
                                 .write_composite = write_instance,
                                 .hash = hash_instance};
