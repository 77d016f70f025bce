// Copies rows of a table between a world and a checkpoint, which holds the table at `saved`. Rows that are not in use
// in the world may be passed over.
#pragma once

#include "runtime/state/tables.h"

// Follow it with finish_cold_copies().
void rows_save(const Table *table, const cairn_world *world, void *saved, uint32_t first, uint32_t count);
void rows_restore(const Table *table, cairn_world *world, const void *saved, uint32_t first, uint32_t count);
