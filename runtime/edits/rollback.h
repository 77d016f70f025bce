// Takes the edits back, or forward, to a checkpoint's. It costs what differs, and allocates nothing.
#pragma once

#include "runtime/world/world.h"

// For each slot that may differ. `record` need not be aligned, and is null for a slot that the checkpoint lacks.
void edits_restore_slot(cairn_world *world, uint32_t slot, const void *record);

// Once all the tables are restored, brings the copies into line with them.
void edits_finish_restore(cairn_world *world);
