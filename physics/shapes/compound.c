#include "physics/shapes/compound.h"

#include "physics/shapes/block.h"
#include "physics/shapes/mass.h"
#include "physics/shapes/saving.h"

bool parts_visit(const Compound *compound, Bounds box, PartVisitor *visit, void *context)
{
    BvhWalk walk;
    bvh_walk_begin(&walk, compound_nodes(compound), box);
    for (uint32_t index; bvh_walk_next(&walk, &index);)
        if (!visit(context, &compound_parts(compound)[index], index))
            return false;
    return true;
}

static Bounds part_bounds(const Part *part)
{
    return bounds_grow(bounds_transform(part->geometry->core, part->pose), part->geometry->rounding);
}

static void weigh_parts(Compound *compound)
{
    Geometry *geometry = &compound->geometry;
    Moments moments = {0};
    for (uint32_t i = 0; i < compound->part_count; i++) {
        const Part *part = &compound_parts(compound)[i];
        if (part->sensor || part->geometry->unit_mass.mass == 0)
            continue;
        if (moments.mass == 0)
            moments.origin = part->pose.position;
        moments_add_body(&moments, &part->geometry->unit_mass, part->pose);
    }
    geometry->unit_mass = moments_resolve(&moments);
    for (uint32_t i = 0; i < compound->part_count; i++) {
        const Part *part = &compound_parts(compound)[i];
        const Vec3 offset =
            vec_sub(transform_point(part->pose, part->geometry->unit_mass.center), geometry->unit_mass.center);
        geometry->outer_radius = max_float(geometry->outer_radius, vec_length(offset) + part->geometry->outer_radius);
    }
}

static void sum_up_parts(Compound *compound)
{
    Geometry *geometry = &compound->geometry;
    geometry->core = BOUNDS_EMPTY;
    geometry->has_solid = false;
    for (uint32_t i = 0; i < compound->part_count; i++) {
        const Part *part = &compound_parts(compound)[i];
        geometry->core = bounds_union(geometry->core, part->bounds);
        if (!part->sensor && (!geometry->has_solid || part->geometry->inner_radius < geometry->inner_radius))
            geometry->inner_radius = part->geometry->inner_radius;
        compound->part_size = max_float(compound->part_size, part->sensor ? 0 : geometry_scale(part->geometry));
        geometry->has_solid |= !part->sensor;
        geometry->has_sensor |= part->sensor;
        geometry->has_part_filters |= part->has_filter;
        geometry->only_static |= part->geometry->only_static;
    }
}

static Geometry *assemble(Heap *heap, const Part *given, uint32_t count, const BvhDraft *draft)
{
    size_t bytes = sizeof(Compound);
    const size_t nodes_at = block_append(&bytes, draft->nodes.count, sizeof(BvhNode));
    const size_t parts_at = block_append(&bytes, count, sizeof(Part));
    Compound *compound = block_create(heap, GEOMETRY_COMPOUND, bytes);
    if (!compound)
        return NULL;
    // The parts keep the caller's order, so the leaves name them directly.
    BvhNode *nodes = block_fill(compound, nodes_at, draft->nodes.items, draft->nodes.count * sizeof(BvhNode));
    for (uint32_t i = 0; i < draft->nodes.count; i++)
        for (int lane = 0; lane < 4; lane++)
            if (nodes[i].count[lane])
                nodes[i].child[lane] = draft->order.items[nodes[i].child[lane]];
    Part *parts = block_fill(compound, parts_at, given, count * sizeof(Part));
    for (uint32_t i = 0; i < count; i++)
        parts[i].bounds = part_bounds(&given[i]);
    compound->nodes_at = nodes_at;
    compound->parts_at = parts_at;
    compound->part_count = count;
    sum_up_parts(compound);
    weigh_parts(compound);
    return &compound->geometry;
}

Geometry *compound_create(Heap *heap, const Part *parts, uint32_t count)
{
    BvhDraft draft = {0};
    Geometry *compound = NULL;
    if (bvh_draft_reserve(heap, &draft, count)) {
        for (uint32_t i = 0; i < count; i++)
            ARRAY_PUSH(draft.items, bvh_item(part_bounds(&parts[i])));
        compound = bvh_build(heap, 1, &draft) ? assemble(heap, parts, count, &draft) : NULL;
    }
    bvh_draft_release(heap, &draft);
    return compound;
}

static float compound_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    if (feature.part == NONE)
        return core_extent(geometry, feature, direction);
    const Part *part = &compound_parts(as_compound(geometry))[feature.part];
    return vec_dot(part->pose.position, direction) +
           geometry_feature_extent(part->geometry, feature, quat_unrotate(part->pose.rotation, direction));
}

static const Material *compound_material(const Geometry *geometry, Feature feature, const Material *fallback)
{
    if (feature.part == NONE)
        return fallback;
    const Part *part = &compound_parts(as_compound(geometry))[feature.part];
    return geometry_material(part->geometry, feature, part->has_material ? &part->material : fallback);
}

static bool compound_has_feature(const Geometry *geometry, Feature feature)
{
    const Compound *compound = as_compound(geometry);
    if (feature.part == NONE)
        return feature.triangle == NONE;
    return feature.part < compound->part_count &&
           geometry_has_feature(compound_parts(compound)[feature.part].geometry, feature);
}

typedef struct PlacedSink {
    TriangleSink *draw;
    void *context;
    Transform pose;
} PlacedSink;

static void draw_placed(void *context, const Vec3 corners[3])
{
    const PlacedSink *sink = context;
    Vec3 placed[3];
    for (int i = 0; i < 3; i++)
        placed[i] = transform_point(sink->pose, corners[i]);
    sink->draw(sink->context, placed);
}

static void tessellate_compound(const Geometry *geometry, TriangleSink *draw, void *context)
{
    for (uint32_t i = 0; i < as_compound(geometry)->part_count; i++) {
        const Part *part = &compound_parts(as_compound(geometry))[i];
        tessellate(part->geometry, draw_placed, &(PlacedSink){draw, context, part->pose});
    }
}

static void summarize_compound(const Geometry *geometry, ShapeSummary *summary)
{
    summary->part_count = as_compound(geometry)->part_count;
}

static void write_compound(const Geometry *geometry, Writer *writer)
{
    const Compound *compound = as_compound(geometry);
    write_u32(writer, compound->part_count);
    for (uint32_t i = 0; i < compound->part_count; i++) {
        const Part *part = &compound_parts(compound)[i];
        write_u32(writer, part->shape);
        write_u32(writer, (part->sensor ? SAVED_PART_SENSOR : 0) | (part->has_material ? SAVED_PART_MATERIAL : 0) |
                              (part->has_filter ? SAVED_PART_FILTER : 0));
        write_floats(writer, &part->pose.position, 3);
        write_floats(writer, &part->pose.rotation, 4);
        write_material(writer, &part->material);
        write_numbers(writer, (const uint64_t[]){part->filter.category, part->filter.mask}, sizeof(uint64_t), 2);
        write_u32(writer, (uint32_t)part->filter.group);
    }
}

const ShapeType compound_type = {.traits = SHAPE_HAS_PARTS,
                                 .form = CONVEX_NONE,
                                 .extent = compound_extent,
                                 .tessellate = tessellate_compound,
                                 .material = compound_material,
                                 .has_feature = compound_has_feature,
                                 .summarize = summarize_compound,
                                 .write = write_compound};
