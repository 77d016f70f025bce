// Loads and unloads level bodies, and applies and reverts their edits: see Level in physics/bodies/bodies.h. Room has
// been reserved. A level body holds two uses of shapes, for the one that it has and the one that it was loaded with. A
// waiting edit holds one, if it has a shape.
#pragma once

#include "physics/bodies/level.h"
#include "runtime/world/world.h"

// The index counts as loaded already. Follow it with level_wake_edits().
void level_load_body(cairn_world *world, uint32_t body, const BodyRows *rows);

void level_keep_waiting(cairn_world *world, LevelEdit edit);

// Promises the memory for the copy that a waiting edit may need, once its body has come with this geometry.
bool level_plan_wake(cairn_world *world, const LevelEdit *edit, const Geometry *loaded);

// Does that for all whose bodies have come already.
bool level_plan_waking(cairn_world *world);

// Applies the waiting edits whose bodies have come.
void level_wake_edits(cairn_world *world);

// All of them are loaded.
void level_unload(cairn_world *world, uint32_t first, uint32_t count);

// Drops the waiting edits of these indices.
void level_forget_edits(cairn_world *world, uint32_t first, uint32_t count);

// For a restore, which sees to the pairs. The first leaves every body as it was loaded; no body may have ties.
void level_revert_edits(cairn_world *world);
void level_adopt_edit(cairn_world *world, const LevelEdit *edit);

// Ends what a restored state has with a body that is not loaded.
void level_cut_lost_tie(cairn_world *world, const LevelTie *tie);
