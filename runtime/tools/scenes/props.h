// The shapes that several scenes share. Each function adds one to the scene, and returns its index.
#pragma once

#include "runtime/tools/scenes/builder.h"

uint32_t add_rock(SceneBuilder *builder, float scale); // a hull of 14 points, about 0.9 m across at a scale of 1
uint32_t add_prism(SceneBuilder *builder, uint32_t sides, float radius, float length);
uint32_t add_drum(SceneBuilder *builder);  // a cylinder 0.9 m high
uint32_t add_table(SceneBuilder *builder); // a compound of five boxes, 1 m long

// The ground's height over a point.
typedef float Relief(const void *context, float x, float z);

// A square of `cells` by `cells` pairs of triangles, centred on the origin and facing up.
uint32_t add_grid_mesh(SceneBuilder *builder, uint32_t cells, float cell, Relief *height, const void *context);
