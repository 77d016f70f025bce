#include "physics/shapes/compound.h"

#include "physics/shapes/block.h"
#include "physics/shapes/mass.h"

bool parts_visit(const Compound *compound, Bounds box, PartVisitor *visit, void *context)
{
    BvhWalk walk;
    bvh_walk_begin(&walk, &compound->tree, box);
    for (uint32_t index; bvh_walk_next(&walk, &index);)
        if (!visit(context, &compound->parts[index], index))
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
        const Part *part = &compound->parts[i];
        if (part->sensor || part->geometry->unit_mass.mass == 0)
            continue;
        if (moments.mass == 0)
            moments.origin = part->pose.position;
        moments_add_body(&moments, &part->geometry->unit_mass, part->pose);
    }
    geometry->unit_mass = moments_resolve(&moments);
    for (uint32_t i = 0; i < compound->part_count; i++) {
        const Part *part = &compound->parts[i];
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
        const Part *part = &compound->parts[i];
        geometry->core = bounds_union(geometry->core, part->bounds);
        if (!part->sensor && (!geometry->has_solid || part->geometry->inner_radius < geometry->inner_radius))
            geometry->inner_radius = part->geometry->inner_radius;
        geometry->has_solid |= !part->sensor;
        geometry->has_sensor |= part->sensor;
        geometry->has_part_filters |= part->has_filter;
        geometry->only_static |= part->geometry->only_static;
    }
}

static Geometry *assemble(Heap *heap, const Part *given, const Bounds *boxes, uint32_t count, BvhDraft *draft)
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
        parts[i].bounds = boxes[i];
    compound->tree = (Bvh){nodes, draft->nodes.count};
    compound->parts = parts;
    compound->part_count = count;
    sum_up_parts(compound);
    weigh_parts(compound);
    return &compound->geometry;
}

Geometry *compound_create(Heap *heap, const Part *parts, uint32_t count)
{
    ARRAY(Bounds) boxes = {0};
    if (!ARRAY_RESERVE(heap, boxes, count))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(boxes, part_bounds(&parts[i]));
    BvhDraft draft = {0};
    Geometry *compound =
        bvh_build(heap, boxes.items, count, 1, &draft) ? assemble(heap, parts, boxes.items, count, &draft) : NULL;
    bvh_draft_release(heap, &draft);
    ARRAY_RELEASE(heap, boxes);
    return compound;
}
