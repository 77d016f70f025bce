// The frame of a saved world, as docs/saved-worlds.md lays it out.
#pragma once

#include "runtime/state/tables.h"

#define MAGIC_BYTES 8
#define PREAMBLE_BYTES (MAGIC_BYTES + 4 + 8) // with the version and the file's size; every version starts so
#define HEADER_BYTES (PREAMBLE_BYTES + 8)    // with the size of the lasting part
#define CHECKSUM_BYTES 4                     // at the very end

// Tells this simulation from every one that gives other results or has other caches. It follows from the library's
// version, the golden hashes and the field lists, so nobody has to raise it.
uint64_t simulation_revision(void);
