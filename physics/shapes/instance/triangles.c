// The triangles of an instance. Each search is taken into the source's axes, and what it finds is mapped back.
#include "physics/shapes/gathering.h"
#include "physics/shapes/instance/mapping.h"

// The angle at an edge grows with the source's, so the bound on one gives a bound on the other.
static uint32_t mapped_bend(const Instance *instance, const Triangle *source, const Triangle *mapped, Vec3 normal,
                            int edge)
{
    const int bend = triangle_bend(source, edge);
    if (bend == 0 || bend == BEND_BOUNDARY)
        return (uint32_t)bend & 255;
    const Vec3 reach = mat_apply(instance->map, triangle_neighbour_direction(source, edge));
    const Vec3 side = vec_sub(mapped->corners[(edge + 1) % 3], mapped->corners[edge]);
    const float run = vec_dot(reach, vec_cross(side, normal)), rise = fabsf(vec_dot(reach, normal)) * vec_length(side);
    const int size = bend_size(run, rise);
    return (uint32_t)(bend > 0 ? size : -size) & 255;
}

static Triangle map_triangle(const Instance *instance, const Triangle *source)
{
    Triangle mapped = *source;
    UNROLLED for (int i = 0; i < 3; i++) mapped.corners[i] = mat_apply(instance->map, source->corners[i]);
    if (!instance->keeps_angles && source->bends) {
        const Vec3 normal = triangle_normal(&mapped);
        mapped.bends = 0;
        for (int edge = 0; edge < 3; edge++)
            mapped.bends |= mapped_bend(instance, source, &mapped, normal, edge) << 8 * edge;
    }
    if (!instance->mirrored)
        return mapped;
    const uint32_t bends = (mapped.bends & 0xFF) << 16 | (mapped.bends & 0xFF00) | (mapped.bends >> 16 & 0xFF);
    return (Triangle){{mapped.corners[0], mapped.corners[2], mapped.corners[1]}, mapped.index, bends};
}

static PackedTriangle map_packed(const Instance *instance, const PackedTriangle *packed)
{
    const Triangle source = triangle_unpack(packed), mapped = map_triangle(instance, &source);
    return (PackedTriangle){mapped.corners[0], mapped.index,      mapped.corners[1],
                            mapped.bends,      mapped.corners[2], packed->material};
}

// A search in the source, and whoever gets its finds.
typedef struct Relay {
    const Instance *instance;
    void *context;
    union {
        PackedSink *sink;
        const RayListener *listener;
        struct {
            BoxFilter *enter;
            TriangleVisitor *visit;
        };
    };
    const float *outer_reach; // or null
    float reach, stretch;     // in the source, and what a distance is multiplied by there
} Relay;

static void follow_reach(Relay *relay)
{
    if (relay->outer_reach)
        relay->reach = min_float(*relay->outer_reach * relay->stretch * (1 + 2 * FLOAT_ROUNDING), HUGE_FLOAT);
}

static void relay_batch(void *context, const PackedTriangle *triangles, uint32_t count)
{
    Relay *relay = context;
    PackedTriangle mapped[PACKED_BATCH];
    for (uint32_t i = 0; i < count; i++)
        mapped[i] = map_packed(relay->instance, &triangles[i]);
    relay->sink(relay->context, mapped, count);
    follow_reach(relay);
}

// The turned box is three slabs, which are slabs in the source too, though no longer square to each other.
static void gather_instance(const Geometry *geometry, Gathering *gathering)
{
    const Instance *instance = as_instance(geometry);
    Relay relay = {.instance = instance, .context = gathering->context, .sink = gathering->sink};
    Gathering inner;
    memcpy(&inner, gathering, offsetof(Gathering, batch));
    for (int i = 0; i < 3; i++) {
        const Vec3 axis = mat_apply_transposed(instance->map, wide3_lane(&gathering->axes[i], 0));
        const float shrink = 1 / vec_length(axis);
        inner.axes[i] = wide3_splat(vec_scale(axis, shrink));
        inner.spreads[i] = wide3_abs(inner.axes[i]);
        inner.offsets[i] = gathering->offsets[i] * shrink;
        inner.halves[i] = gathering->halves[i] * shrink + 2 * instance->source_rounding;
    }
    inner.bounds = bounds_grow(map_bounds(instance->inverse, gathering->bounds), instance->source_rounding);
    inner.lower = wide3_splat(inner.bounds.lower);
    inner.upper = wide3_splat(inner.bounds.upper);
    inner.sink = relay_batch;
    inner.context = &relay;
    shape_type(instance->source)->triangles->gather(instance->source, &inner);
    gathering_flush(&inner);
    gathering->least_gap = wide_min(inner.least_gap * instance->least_stretch, gathering->least_gap);
}

static bool relay_box(void *context, Bounds box)
{
    const Relay *relay = context;
    return relay->enter(relay->context, map_bounds(relay->instance->map, box));
}

static bool relay_triangle(void *context, const Triangle *triangle)
{
    const Relay *relay = context;
    const Triangle mapped = map_triangle(relay->instance, triangle);
    return relay->visit(relay->context, &mapped);
}

static bool descend_instance(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context)
{
    Relay relay = {.instance = as_instance(geometry), .context = context, .enter = enter, .visit = visit};
    return triangles_descend(relay.instance->source, relay_box, relay_triangle, &relay);
}

static bool find_triangle(const Geometry *geometry, uint32_t index, Triangle *triangle)
{
    Triangle source;
    if (!triangles_find(as_instance(geometry)->source, index, &source))
        return false;
    *triangle = map_triangle(as_instance(geometry), &source);
    return true;
}

static void relay_hit(void *context, float distance, Vec3 normal, uint32_t triangle)
{
    Relay *relay = context;
    if (distance / relay->stretch <= *relay->outer_reach)
        relay->listener->hit(relay->listener->context, distance / relay->stretch,
                             instance_normal(relay->instance, normal), triangle);
    follow_reach(relay);
}

static void cast_ray(const Geometry *geometry, const Ray *ray, const RayListener *listener)
{
    Relay relay = {.instance = as_instance(geometry), .listener = listener, .outer_reach = listener->reach};
    const Ray inner = ray_in_source(relay.instance, ray, &relay.stretch);
    follow_reach(&relay);
    const Geometry *source = relay.instance->source;
    shape_type(source)->triangles->cast_ray(source, &inner, &(RayListener){&relay.reach, relay_hit, &relay});
}

static void probe_instance(const Geometry *geometry, const Probe *probe, const float *reach, PackedSink *sink,
                           void *context)
{
    const Instance *instance = as_instance(geometry);
    Relay relay = {.instance = instance, .context = context, .sink = sink, .outer_reach = reach};
    const Vec3 half = map_bounds(instance->inverse, bounds_around(vec_splat(0), probe->half)).upper;
    Probe inner = {.origin = mat_apply(instance->inverse, probe->origin),
                   .half = vec_add(half, vec_splat(instance->source_rounding))};
    relay.stretch = 1 / instance->least_stretch;
    if (!vec_is_zero(probe->direction))
        inner.direction = ray_in_source(instance, &(Ray){probe->origin, probe->direction}, &relay.stretch).direction;
    follow_reach(&relay);
    shape_type(instance->source)->triangles->probe(instance->source, &inner, &relay.reach, relay_batch, &relay);
}

const TriangleSet instance_triangles = {.gather = gather_instance,
                                        .descend = descend_instance,
                                        .find = find_triangle,
                                        .cast_ray = cast_ray,
                                        .probe = probe_instance};
