// A body's own copy of a height field, which is read and written a patch at a time.
#pragma once

#include "physics/shapes/height_field.h"

#define PATCH_SIDE 4

// The samples and the cells from (4x, 4z) on, by rows. What lies outside the field is zero.
typedef struct HeightPatch {
    float heights[PATCH_SIDE * PATCH_SIDE];  // m
    uint16_t cells[PATCH_SIDE * PATCH_SIDE]; // an index into the materials, or HOLE
} HeightPatch;

// Samples from the first to the last, both included.
typedef struct SampleRange {
    uint32_t first_x, first_z, last_x, last_z;
} SampleRange;

size_t height_field_copy_bytes(const HeightField *base);
HeightField *height_field_copy(void *block, const HeightField *base);

float height_field_sample(const HeightField *field, uint32_t i, uint32_t k);
uint16_t height_field_cell(const HeightField *field, uint32_t i, uint32_t k);
HeightPatch height_field_patch(const HeightField *field, uint32_t x, uint32_t z);

// Nothing may walk the field until its ranges have been refitted over the samples that changed.
void height_field_set_patch(HeightField *field, uint32_t x, uint32_t z, const HeightPatch *patch);
void height_field_refit(HeightField *field, SampleRange samples);

// A box round every triangle that has one of the samples as a corner.
Bounds height_field_bounds_around(const HeightField *field, SampleRange samples);

// The corners of the cells that lie under or over a box, or are nearest to it.
SampleRange height_field_samples_under(const HeightField *field, Bounds box);

// Whether two fields differ anywhere under or over a box.
bool height_fields_differ_under(const HeightField *a, const HeightField *b, Bounds box);

// A box round all in which two fields differ, in both; BOUNDS_EMPTY if they are the same.
Bounds height_fields_difference(const HeightField *a, const HeightField *b);

// m: the height over the nearest point of the field, as if it had no holes.
float height_field_height_under(const HeightField *field, Vec3 point);
