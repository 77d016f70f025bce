// A keyframe is a saved world whose shapes are stored elsewhere in the recording, and named by their ids.
#pragma once

#include "runtime/record/recording.h"

// `shape_ids` is by slot.
void write_keyframe(Writer *writer, const cairn_world *world, KeyframeKind kind, const uint32_t *shape_ids);

// Puts the saved world together again, in memory from `heap`, and loads it.
cairn_status load_keyframe(const Call *call, cairn_world *world, Heap *heap, const Recording *recording,
                           const Keyframe *keyframe);
