// Which pieces are solved in a step. Work is counted in chunks and bonds, times the iterations that they go through.
#pragma once

#include "physics/structures/stress.h"

// Queues the pieces whose loads may have changed: those that are awake or bear something that is, and the noted ones.
void queue_loaded_pieces(Structures *structures, const Simulation *simulation, const IndexArray *awake_bodies);
void queue_noted_pieces(Structures *structures, const Bodies *bodies);

// `step` counts from 1. Pieces may be reviewed at once.
StressTask review_piece(const Bearer *bearer, uint32_t step);

// Each sets the tasks' iterations. Statics have what the reviews and the impacts have left of the budget. Both serve
// the pieces that have waited longest whatever it is, so that none waits for ever.
void grant_impacts(const Structures *structures, StressTasks *tasks, uint64_t budget);
void grant_statics(const Structures *structures, StressTasks *tasks, uint64_t budget);

// After the impacts, for a task whose own the budget has left out: whether its blows should come again.
bool postpone_impact(const Structures *structures, StressTask *task);

// Records what statics found.
void conclude_statics(Structures *structures, StressTask *task, uint32_t step);

// Leaves in the queue only the pieces that need more, the postponed first and those that have had their turn last.
void requeue_pieces(Structures *structures, const Bodies *bodies, const StressTasks *tasks);
