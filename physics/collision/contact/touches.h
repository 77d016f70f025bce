// Collects the touches of many pairs of pieces, and merges them into a few patches.
#pragma once

#include "physics/collision/collide_kernels.h"
#include "physics/collision/contact/touch.h"
#include "physics/collision/slices.h"
#include "physics/collision/spot.h"
#include "physics/tuning.h"

#define MAX_TOUCHES 64 // at a time; shelters and patches carry over from one batch to the next
#define MAX_SHELTERS 8
#define GROUP_SPOTS 16

typedef struct Touch {
    Convex a, b;
    Axis axis;
    TouchKind kind;
    float margin; // m
    Patch patch;  // its features are always set; it has no points until the pieces are clipped
} Touch;

typedef struct Shelter {
    Vec3 normal;
    float gap;
} Shelter;

typedef struct Materials {
    const Material *a, *b; // null for the body's
} Materials;

// A patch in the making.
typedef struct Group {
    Materials materials;
    float least_gap;
    uint32_t spot_count; // 0 while the patch's own points are all that there are
    Spot spots[GROUP_SPOTS];
} Group;

typedef struct Touches {
    PairTest *test;
    Slice *slice; // if there is one, touches go there instead
    const CollideKernels *kernels;
    float size, clearance; // m
    bool a_is_larger, has_triangle_pairs;
    uint32_t count, shelter_count, patch_count;
    Touch items[MAX_TOUCHES];
    float ranks[MAX_TOUCHES];
    uint8_t order[MAX_TOUCHES];
    Shelter shelters[MAX_SHELTERS];
    Group groups[MAX_PATCHES];
    Patch *patches;
} Touches;

void touches_begin(Touches *touches, PairTest *test, Patch patches[MAX_PATCHES]);

// A touch is filled in where it will stay, and then committed.
ALWAYS_INLINE Touch *touches_next(Touches *touches)
{
    return &touches->items[touches->count];
}

void touches_commit(Touches *touches);

// Sets the test's clearance, and returns the count of patches.
uint32_t touches_finish(Touches *touches);
