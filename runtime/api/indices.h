// The indices that new bodies take, and the room for them. Those of level bodies lie above all others.
#pragma once

#include "runtime/api/checks.h"

// What a call asks for.
typedef struct IndexDemand {
    uint32_t slots;                  // that the other bodies need in all
    uint32_t level_count;            // new level bodies
    uint32_t level_first, level_end; // of the indices that they may take
} IndexDemand;

// Where the world starts to look for the indices of level bodies, if the others need so many slots.
uint32_t first_level_index(const Bodies *bodies, uint32_t slots);

// That the run lies within the indices that there are.
cairn_status check_index_run(const Call *call, uint32_t first, uint32_t count);

cairn_status check_demand(const Call *call, const IndexDemand *demand);
cairn_status reserve_for_demand(const Call *call, cairn_world *world, const IndexDemand *demand);

// For a call that makes so many bodies, and leaves their indices to the world.
cairn_status check_room_for_bodies(const Call *call, uint32_t count);

// For a call that has found no room for so many new bodies: says whether it lacked indices or memory.
cairn_status fail_for_lack_of_room(const Call *call, uint32_t count);
