// Structures of boxes for tests, and how to read them. Sizes are full lengths.
#pragma once

#include "tests/world/rig.h"

#define CONCRETE 2400.0 // kg/m^3

typedef struct Model {
    cairn_world *world;
    uint32_t chunk_count, bond_count;
    cairn_part *parts;
    cairn_vec3 *sizes;
    cairn_bond *bonds;
    cairn_bond_material materials[2];
    cairn_structure_def def;
} Model;

// Its bonds are of a material that nothing breaks, until `materials` says otherwise.
Model model_of(cairn_world *world);

uint32_t model_box(Model *model, cairn_vec3 center, cairn_vec3 size);

// Over the face that the two share. It leaves `side` at zero.
cairn_bond *model_bond(Model *model, uint32_t a, uint32_t b);

// Over the whole face that looks along this axis.
cairn_bond *model_anchor(Model *model, uint32_t chunk, cairn_vec3 axis);

// A bonded block of equal boxes, with X counting fastest. Returns the first.
uint32_t model_block(Model *model, cairn_vec3 corner, cairn_vec3 size, uint32_t nx, uint32_t ny, uint32_t nz);

// Slabs on columns, 3 m to a storey and 4 m to a bay. The columns of the ground floor are the first chunks.
void model_building(Model *model, uint32_t bays, uint32_t storeys, bool anchored);

// Frees the model's arrays.
cairn_structure model_build(Model *model);

cairn_structure_info info_of(const cairn_world *world, cairn_structure structure);
cairn_bond_state bond_of(const cairn_world *world, cairn_structure structure, uint32_t bond);
cairn_chunk_state chunk_of(const cairn_world *world, cairn_structure structure, uint32_t chunk);
cairn_structure_events breaks_of(const cairn_world *world);

// Steps until its stresses answer to its loads.
void settle(cairn_world *world, cairn_structure structure);
