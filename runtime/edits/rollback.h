// Takes the edits back, or forward, to a checkpoint's. It costs what differs.
#pragma once

#include "runtime/world/world.h"

// For each slot that may differ. `record` need not be aligned, and is null for a slot that the checkpoint lacks.
void edits_restore_slot(cairn_world *world, uint32_t slot, const void *record);

// Once all the tables are restored, brings the copies into line with them.
void edits_finish_restore(cairn_world *world);

// For a world that has a level, before those. The bodies that are loaded now may need more copies at once than it has
// ever had, and this promises them.
bool edits_plan_restore(cairn_world *world, const unsigned char *records, uint32_t count);
