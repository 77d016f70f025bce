// The makers that others build on, with their definitions.
#pragma once

#include "physics/shapes/compound.h"
#include "runtime/api/shape_making.h"

typedef struct RoundDef {
    float half_height, bottom_radius, top_radius;
} RoundDef;

typedef struct CompoundDef {
    const cairn_part *parts;
    cairn_asset *const *assets; // in place of the parts' shapes, or null
    uint32_t count;
} CompoundDef;

ShapeMaker make_sphere;                 // from a float
ShapeMaker make_box;                    // from a cairn_vec3
ShapeMaker make_capsule, make_cylinder; // from a RoundDef
ShapeMaker make_compound;

// All but its shape. It points into the record.
cairn_part part_to_api(const Part *part, const PartRecord *record);
