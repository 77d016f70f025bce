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

bool parts_visit_all(const Compound *compound, PartVisitor *visit, void *context)
{
    if (compound->geometry.traits & SHAPE_EDITED)
        return parts_visit(compound, compound->geometry.core, visit, context);
    for (uint32_t i = 0; i < compound->part_count; i++)
        if (!visit(context, &compound_parts(compound)[i], i))
            return false;
    return true;
}

Part part_within(const Part *outer, const Part *inner)
{
    Part part = *inner;
    part.pose = transform_mul(outer->pose, inner->pose);
    part.pose.rotation = quat_normalize(part.pose.rotation);
    part.material = inner->has_material ? inner->material : outer->material;
    if (inner->has_material) // a belt turns with the compound that it is part of
        part.material.surface_velocity = quat_rotate(outer->pose.rotation, inner->material.surface_velocity);
    part.filter = inner->has_filter ? inner->filter : outer->filter;
    part.user_data = inner->user_data ? inner->user_data : outer->user_data;
    part.density = inner->density > 0 ? inner->density : outer->density;
    part.has_material |= outer->has_material;
    part.has_filter |= outer->has_filter;
    part.sensor |= outer->sensor;
    return part;
}

typedef struct Weighing {
    Moments moments;
    float density; // of the parts that have none; 0 to weigh every part at 1 kg/m^3
} Weighing;

static bool weigh_part(void *context, const Part *part, uint32_t index)
{
    (void)index;
    Weighing *weighing = context;
    MassData mass = part->geometry->unit_mass;
    if (part->sensor || mass.mass == 0)
        return true;
    if (weighing->density > 0) {
        const float density = part->density > 0 ? part->density : weighing->density;
        mass.mass = min_float(mass.mass * density, HUGE_FLOAT);
        mass.inertia = vec_min(vec_scale(mass.inertia, density), vec_splat(HUGE_FLOAT));
    }
    if (weighing->moments.mass == 0)
        weighing->moments.origin = part->pose.position;
    moments_add_body(&weighing->moments, &mass, part->pose);
    return true;
}

MassData compound_mass(const Compound *compound, float density)
{
    Weighing weighing = {.density = density};
    parts_visit_all(compound, weigh_part, &weighing);
    return moments_resolve(&weighing.moments);
}

static void weigh_parts(Compound *compound)
{
    Geometry *geometry = &compound->geometry;
    geometry->unit_mass = compound_mass(compound, 0);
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
        compound->has_densities |= part->density > 0;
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
    compound->part_count = compound->present_count = count;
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
    return feature.part < compound->part_count && compound_parts(compound)[feature.part].geometry &&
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

static bool tessellate_part(void *context, const Part *part, uint32_t index)
{
    (void)index;
    PlacedSink *sink = context;
    sink->pose = part->pose;
    tessellate(part->geometry, draw_placed, sink);
    return true;
}

static void tessellate_compound(const Geometry *geometry, TriangleSink *draw, void *context)
{
    parts_visit_all(as_compound(geometry), tessellate_part, &(PlacedSink){.draw = draw, .context = context});
}

static void summarize_compound(const Geometry *geometry, ShapeSummary *summary)
{
    summary->part_count = as_compound(geometry)->part_count;
}

static void write_part(const Part *part, Writer *writer)
{
    const bool extras = part->density > 0 || part->user_data;
    write_u32(writer, part_flags(part) | (extras ? SAVED_PART_EXTRAS : 0));
    write_floats(writer, &part->pose.position, 3);
    write_floats(writer, &part->pose.rotation, 4);
    write_material(writer, &part->material);
    write_numbers(writer, (const uint64_t[]){part->filter.category, part->filter.mask}, sizeof(uint64_t), 2);
    write_u32(writer, (uint32_t)part->filter.group);
    if (extras) {
        write_floats(writer, &part->density, 1);
        write_u64(writer, part->user_data);
    }
}

static void write_compound(const Geometry *geometry, Writer *writer, const ChildNames *names)
{
    const Compound *compound = as_compound(geometry);
    write_u32(writer, compound->part_count);
    for (uint32_t i = 0; i < compound->part_count; i++) {
        write_u32(writer, names->name(names->context, compound_parts(compound)[i].shape));
        write_part(&compound_parts(compound)[i], writer);
    }
}

static uint64_t hash_compound(const Geometry *geometry, uint64_t hash)
{
    for (uint32_t i = 0; i < as_compound(geometry)->part_count; i++) {
        const Part *part = &compound_parts(as_compound(geometry))[i];
        unsigned char bytes[sizeof *part];
        Writer writer = {bytes, sizeof bytes, 0};
        write_u64(&writer, part->geometry->hash);
        write_part(part, &writer);
        hash = xxh64(bytes, (size_t)writer.size, hash);
    }
    return hash;
}

const ShapeType compound_type = {.traits = SHAPE_HAS_PARTS,
                                 .form = CONVEX_NONE,
                                 .extent = compound_extent,
                                 .tessellate = tessellate_compound,
                                 .material = compound_material,
                                 .has_feature = compound_has_feature,
                                 .summarize = summarize_compound,
                                 .write_composite = write_compound,
                                 .hash = hash_compound};
