// Worlds for the tests of threads and traces.
#pragma once

#include <cairn/cairn.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STEP_TIME (1.0f / 60)

// A definition under which every job that can be shared is, however small, and however few cores there are.
cairn_world_def eager_world_def(uint32_t threads, cairn_scheduler scheduler);

// A world with a built-in scene in it; null on failure. It asserts nothing, so any thread may call it.
cairn_world *world_with_scene(const cairn_world_def *def, const char *spec);

// The state hash, mixed with the last step's events and moves; 0 on failure.
uint64_t world_digest(const cairn_world *world);

// The digest after so many more steps; 0 on failure.
uint64_t digest_after(cairn_world *world, uint32_t steps);

#ifdef __cplusplus
}
#endif
