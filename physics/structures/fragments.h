// Finds what a piece has come apart into, and makes pieces of that. Their bodies are the runtime's to make.
#pragma once

#include "physics/structures/fabric.h"
#include "physics/structures/worklists.h"

// Adds those of a piece. It changes nothing else.
bool find_fragments(Structures *structures, uint32_t body, Heap *heap, Fragments *fragments);

// In the structure's axes.
MassData mass_of_chunks(const Fabric *fabric, const uint32_t *chunks, uint32_t count);

// Makes the body the piece of these chunks, which ascend, and queues it to be solved. There must be room. `flags` may
// have PIECE_SINGLE and PIECE_CRACKED.
void form_piece(Structures *structures, Bodies *bodies, uint32_t structure, uint32_t body, const uint32_t *chunks,
                uint32_t count, uint32_t flags);

// Before its body is destroyed. Its chunks go with it, and its bonds count as broken.
void forget_piece(Structures *structures, uint32_t body);

// For a bond whose health has gone, once its event has been raised.
void retire_bond(const Fabric *fabric, uint32_t structure, uint32_t bond);
