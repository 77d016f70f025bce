// The record that makes a cooked compound a structure: its bonds, their materials, and what else is the same wherever
// it is placed.
#pragma once

#include "physics/base/stream.h"
#include "runtime/api/checks.h"

#include <cairn/structure.h>

// Both handle the whole record, with its header and its padding.
void write_bonds_record(Writer *writer, const cairn_structure_def *def);

// The record is all that `reader` has left. The arrays of `def` point into it; cairn_structure_create() checks them.
cairn_status read_bonds_record(const Call *call, Reader reader, cairn_structure_def *def);
