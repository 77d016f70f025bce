// A tile: level bodies in the form that is quickest to add. Bodies that differ only in their poses and user data share
// the rest as one model, so that adding them reads a fifth of what it writes.
#pragma once

#include "physics/bodies/level.h"
#include "physics/collision/broadphase.h"
#include "runtime/world/asset.h"

#include <cairn/streaming.h>

typedef struct TileModel {
    BodyRows rows;              // with zeros for what a TileBody has
    cairn_asset *asset;         // it holds a reference; may be null
    uint32_t bodies, last_body; // how many have it, and the head of their list
    uint32_t hint;              // its place among Staging.shape_hints
    cairn_body_def def;         // of one of them, for recordings
    cairn_mass mass;            // what that points at, if anything
} TileModel;

typedef struct TileBody {
    Position center;
    Quat rotation;
    Bounds box;
    uint64_t user_data;
    uint32_t generation, model;
} TileBody;

struct cairn_tile {
    Heap heap;
    uint32_t count;
    TileBody *bodies;
    cairn_position *origins; // for recordings
    uint32_t *earlier;       // for each body, the one before it that has the same model; or NONE
    ARRAY(TileModel) models;
    uint64_t shapes; // no fewer than the different assets in it, and in those
    PrebuiltTree *tree;
    Bounds box;
    uint64_t hash; // of all that goes into its rows; never 0
};

// Where a tile's rows go.
typedef struct TileRows {
    BodyPose *poses;
    BodyMotion *motions;
    BodyBox *boxes;
    BodyDynamics *dynamics;
    BodyInfo *infos;
    BodyNode *nodes;
    BodyLoad *loads;
    uint8_t *marks;
} TileRows;

TileRows tile_rows_at(Bodies *bodies, uint32_t first);

// The slots of the shapes are guessed, from Staging.shape_hints.
void tile_write_rows(const cairn_tile *tile, TileRows rows, const uint32_t *shape_hints);

// For all the bodies of a model.
void tile_set_shape(const cairn_tile *tile, TileRows rows, const TileModel *model, uint32_t shape,
                    const Geometry *geometry);
