// What every kind of geometry answers, through the table of types.
#include "physics/base/assertions.h"
#include "physics/base/hash.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/shape_type.h"

#define SHORT_DEFINITION 64 // bytes

#define TYPE_ENTRY(index, type, reader) [index] = &(type),
const ShapeType *const shape_types[GEOMETRY_KIND_COUNT] = {SHAPE_KINDS_TABLE(TYPE_ENTRY)};

// A contact may name what an edit has since taken away.
static Feature surviving(const Geometry *geometry, Feature feature)
{
    const bool is_gone = geometry->traits & SHAPE_EDITED && !shape_type(geometry)->has_feature(geometry, feature);
    return is_gone ? (Feature){NONE, NONE} : feature;
}

const Material *geometry_material(const Geometry *geometry, Feature feature, const Material *fallback)
{
    const ShapeType *type = shape_type(geometry);
    return type->material ? type->material(geometry, surviving(geometry, feature), fallback) : fallback;
}

float geometry_feature_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    return shape_type(geometry)->extent(geometry, surviving(geometry, feature), direction);
}

float core_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    (void)feature;
    return vec_dot(bounds_center(geometry->core), direction) + vec_dot(bounds_half(geometry->core), vec_abs(direction));
}

bool geometry_has_feature(const Geometry *geometry, Feature feature)
{
    const ShapeType *type = shape_type(geometry);
    if (geometry->traits & SHAPE_EDITED)
        return true;
    return type->has_feature ? type->has_feature(geometry, feature) : feature.triangle == NONE;
}

ShapeSummary geometry_summary(const Geometry *geometry)
{
    ShapeSummary summary = {.bounds = bounds_grow(geometry->core, geometry->rounding)};
    if (shape_type(geometry)->summarize)
        shape_type(geometry)->summarize(geometry, &summary);
    return summary;
}

void geometry_write(const Geometry *geometry, Writer *writer, const ChildNames *names)
{
    const ShapeType *type = shape_type(geometry);
    write_u32(writer, geometry->kind);
    if (type->write)
        type->write(geometry, writer);
    else if (type->write_composite)
        type->write_composite(geometry, writer, names);
}

uint64_t geometry_content_hash(const Geometry *geometry)
{
    const ShapeType *type = shape_type(geometry);
    unsigned char bytes[SHORT_DEFINITION] = {0};
    Writer definition = {bytes, sizeof bytes, 0};
    if (!type->hash && type->write)
        type->write(geometry, &definition);
    ASSERT(definition.size <= sizeof bytes);
    const uint64_t hash = xxh64(bytes, (size_t)definition.size, geometry->kind);
    return (type->hash ? type->hash(geometry, hash) : hash) | 1;
}

static void draw_edges(void *pen, const Vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        pen_line(pen, corners[i], corners[(i + 1) % 3]);
}

void geometry_draw_outline(const Geometry *geometry, const Pen *pen)
{
    if (shape_type(geometry)->draw_outline)
        shape_type(geometry)->draw_outline(geometry, pen);
    else
        tessellate(geometry, draw_edges, &(Pen){pen->line, pen->context, pen->origin});
}

static void count_triangle(void *context, const Vec3 corners[3])
{
    (void)corners;
    ++*(uint64_t *)context;
}

static bool count_part(void *context, const Part *part, uint32_t index)
{
    (void)index;
    *(uint64_t *)context += tessellation_size(part->geometry);
    return true;
}

uint64_t tessellation_size(const Geometry *geometry)
{
    if (geometry_has_triangles(geometry))
        return geometry_summary(geometry).triangle_count;
    uint64_t count = 0;
    if (!geometry_has_parts(geometry))
        tessellate(geometry, count_triangle, &count);
    else
        parts_visit_all(as_compound(geometry), count_part, &count);
    return count;
}

void geometry_free(Heap *heap, Geometry *geometry)
{
    heap_release(heap, geometry, (size_t)geometry->bytes);
}
