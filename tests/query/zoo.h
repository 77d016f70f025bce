// A world with bodies of every kind of shape, and random queries into it.
#pragma once

#include "tests/shapes/samples.h"
#include "tests/world/rig.h"

enum { ZOO_BODIES = 40, ZOO_ROOM = 1024 };

typedef struct Zoo {
    cairn_world *world;
    cairn_position center;
    cairn_body bodies[ZOO_BODIES];
    cairn_shape probes[8]; // for queries; the last two are a compound and a mesh
} Zoo;

// Equal seeds give equal bodies, with equal indices.
Zoo zoo_create(uint64_t seed, cairn_position center, uint32_t threads);
cairn_query zoo_query(const Zoo *zoo, cairn_query_kind kind, uint64_t *seed);

void assert_same_hit(const cairn_hit *a, const cairn_hit *b);
