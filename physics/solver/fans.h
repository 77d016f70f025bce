// A body with more contacts than there are colours, such as a deck under its cargo, is a hub. Its contacts with other
// dynamic bodies are taken out of their colours and solved together, as a fan.
//
// For each pass the hub is split into copies that share its mass equally (Tonge, Benevolenski and Voroshilov, 2012).
// Each copy meets its own contacts in turn, so copies can go in lanes and to different workers. The hub then takes the
// mean of their changes, which keeps momentum. docs/solver.md says why this costs no stiffness that matters.
//
// Fans and their copies depend on the island alone, never on the lanes or the workers.
#pragma once

#include "physics/solver/batch.h"

// The copies come in strands, each as wide as the widest kernel. A strand is the least that one worker takes.
#define STRAND_COPIES 16
#define MOST_STRANDS 32

// Contacts of one hub and one kernel, no two with the same other body. Contact i of the bucket meets copy i modulo the
// number of copies, and the bucket holds whole strands, so it has no padding.
typedef struct Fan {
    Bucket bucket;
    uint32_t hub; // its solver body
    uint32_t strands;
} Fan;

// What a batch of so many contacts needs for them: solver bodies from Batch.first_copy on, and other scratch.
uint32_t fan_solver_bodies(uint32_t contacts);
size_t fan_scratch_bytes(BatchSize size);

// Moves contacts from the filled buckets to Batch.fans. No bundles have been carved yet.
void batch_gather_fans(Batch *batch);

// A pass over a fan: ranges of its strands in any order, and then the merge.
void fan_run_pass(const Batch *batch, const Fan *fan, ConstraintPass pass, uint32_t begin, uint32_t end,
                  uint32_t worker);
void fan_merge(const Batch *batch, const Fan *fan);
