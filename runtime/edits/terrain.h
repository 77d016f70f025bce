// Changes to a region of one body's height field. The arguments have been checked.
#pragma once

#include "runtime/edits/copies.h"

// Either new heights or new cells, by rows. The region is not empty.
typedef struct TerrainEdit {
    uint32_t body;
    cairn_region region;
    const float *heights;
    const uint16_t *cells;
} TerrainEdit;

// False if memory runs out. After it the edit cannot fail.
bool plan_terrain_edit(cairn_world *world, const TerrainEdit *edit);
void edit_terrain(cairn_world *world, const TerrainEdit *edit);
