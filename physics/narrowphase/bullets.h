// Pairs the paths of fast bullets by sorting them along one axis. The broadphase could only do that with fat boxes as
// long as the paths, and would then make and destroy several idle pairs for each bullet in every step.
#pragma once

#include "physics/base/quad.h"
#include "physics/narrowphase/continuous.h"

// Four boxes. The axis of the sort comes first.
typedef struct PathQuad {
    Quad lower[3], upper[3];
    uint32_t bodies[4];
    uint32_t places[4]; // in the list of fast bodies; NONE for a body that is only in the way
} PathQuad;

typedef struct BulletPaths {
    PathQuad *quads;
    uint32_t count;
    bool has_all_dynamic; // so bullets need not ask the broadphase for dynamic bodies
} BulletPaths;

static inline size_t path_quads_for(size_t bodies)
{
    return bodies / 4 + 1;
}

// `quads` has room for all live bodies, and `keys` for twice as many.
BulletPaths sort_bullet_paths(const Bodies *bodies, const IndexArray *fast, PathQuad *quads, uint64_t *keys);

// Sweeps paths `begin` to `end` against the later ones. `hits` has a word for each fast body.
void sweep_bullet_paths(const Sweeping *sweeping, const BulletPaths *paths, uint32_t begin, uint32_t end,
                        FirstHit *hits);
