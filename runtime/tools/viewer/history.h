// Checkpoints to rewind to. When they outgrow their memory the older ones are thinned out, so the last moments can be
// gone through step by step, and the start can always be reached.
#pragma once

#include "runtime/tools/viewer/playground.h"

#define HISTORY_FRAMES 600

typedef struct Frame {
    void *checkpoint;
    size_t size;
    uint64_t step;
    Player player;
    cairn_joint drag; // the mouse's, which must not come back with the world
} Frame;

typedef struct History {
    Frame frames[HISTORY_FRAMES]; // oldest first
    uint32_t count;               // 0 if the budget does not hold three of them
    uint32_t present;             // the last that was taken or restored
    size_t bytes, budget;
} History;

// Adds the world as it is, in place of any future that was rewound.
void history_record(History *history, cairn_world *world, const Player *player, cairn_joint drag);

cairn_status history_restore(History *history, uint32_t frame, cairn_world *world, Player *player);
void history_clear(History *history);
