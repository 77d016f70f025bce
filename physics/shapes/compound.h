// Several geometries held rigidly together, with a tree over them. No part is itself a compound.
#pragma once

#include "physics/shapes/bvh.h"
#include "physics/shapes/offsets.h"

// The block may be moved as it is. Its only pointers lead out of it, to the parts' shapes, which `shape` names too.
typedef struct Part {
    const Geometry *geometry; // shared; it outlives the compound
    Transform pose;           // in the compound's axes
    Bounds bounds;            // in the compound's axes, rounding included; set by compound_create()
    Material material;
    Filter filter;
    uint64_t user_data;
    float density;  // kg/m^3, or 0 for the body's
    uint32_t shape; // which of the compound's different shapes it has: an index into its asset's children
    bool has_material, has_filter; // or else the body's hold
    bool sensor;
} Part;

typedef struct Compound {
    Geometry geometry;
    BlockOffset nodes_at;   // each leaf has one item: an index into the parts
    BlockOffset parts_at;   // in the caller's order, which Feature.part counts in
    uint32_t part_count;    // the range of Feature.part
    uint32_t present_count; // those in the tree: all, unless it is SHAPE_EDITED
    float part_size;        // m: geometry_scale() of its largest solid part
    bool has_densities;
    const Part *borrowed_parts; // in place of `parts_at`, in an edited copy that has only lost parts
} Compound;

enum { SAVED_PART_SENSOR = 1, SAVED_PART_MATERIAL = 2, SAVED_PART_FILTER = 4, SAVED_PART_EXTRAS = 8 };

ALWAYS_INLINE const Compound *as_compound(const Geometry *geometry)
{
    return (const Compound *)geometry;
}

ALWAYS_INLINE const BvhNode *compound_nodes(const Compound *compound)
{
    return block_array(compound, compound->nodes_at);
}

ALWAYS_INLINE const Part *compound_parts(const Compound *compound)
{
    return compound->borrowed_parts ? compound->borrowed_parts : block_array(compound, compound->parts_at);
}

ALWAYS_INLINE const Filter *part_filter(const Part *part, const Filter *fallback)
{
    return part->has_filter ? &part->filter : fallback;
}

// Visits each part, sensor or not, whose bounds overlap `box`, in a fixed order, until `visit` returns false; then
// returns false. A BvhWalk over its nodes does the same without a callback.
typedef bool PartVisitor(void *context, const Part *part, uint32_t index);
bool parts_visit(const Compound *compound, Bounds box, PartVisitor *visit, void *context);

// The same for every part that is present.
bool parts_visit_all(const Compound *compound, PartVisitor *visit, void *context);

static inline Bounds part_bounds(const Part *part)
{
    return bounds_grow(bounds_transform(part->geometry->core, part->pose), part->geometry->rounding);
}

// Its SAVED_PART_ bits, but for the extras.
static inline uint32_t part_flags(const Part *part)
{
    return (part->sensor ? SAVED_PART_SENSOR : 0U) | (part->has_material ? SAVED_PART_MATERIAL : 0U) |
           (part->has_filter ? SAVED_PART_FILTER : 0U);
}

// How many parts a geometry stands for in a compound.
static inline uint32_t geometry_leaves(const Geometry *geometry)
{
    return geometry_has_parts(geometry) ? as_compound(geometry)->part_count : 1;
}

// A part of the compound that `outer` places, as a part of the whole. It takes from `outer` what it does not set.
Part part_within(const Part *outer, const Part *inner);

// Of the solid parts that are present, each at its own density or else at this one (kg/m^3).
MassData compound_mass(const Compound *compound, float density);

// `count` is at least 1. Null if the heap refuses.
Geometry *compound_create(Heap *heap, const Part *parts, uint32_t count);
