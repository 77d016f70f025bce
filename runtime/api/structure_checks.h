// What the calls on structures, and the validator, ask of one.
#pragma once

#include "runtime/api/checks.h"

cairn_status check_structure(const Call *call, cairn_structure structure);
cairn_status check_structure_def(const Call *call, const cairn_structure_def *def);

// That a compound's parts can be chunks.
cairn_status check_chunks(const Call *call, const Geometry *geometry);

// For a call that would change what the structure decides: `what` is "shape", "mass" and so on.
cairn_status check_not_a_piece(const Call *call, cairn_body body, const char *what);

#define LEAST_MODULUS 1e-3f // Pa, of any strength or stiffness
#define MOST_MODULUS 1e18f
#define LEAST_BOND_SIDE 1e-8f // m
#define MOST_BOND_SIDE 1e8f
#define BOND_REACH 4e6f // m from the structure's origin

// For chunks that have passed check_chunks(). It keeps no memory.
cairn_status check_chunk_overlaps(const Call *call, Heap *heap, const Geometry *geometry);
