// Terrain on a regular grid. Sample (i, k) is vertex k * count_x + i, and stands at
// (i * spacing_x, heights[vertex], k * spacing_z). Cell (i, k) is number c = k * (count_x - 1) + i. It is cut along the
// diagonal from sample (i, k) to (i + 1, k + 1), into two triangles that face up:
//
//     2c       (i, k)  (i, k + 1)      (i + 1, k + 1)
//     2c + 1   (i, k)  (i + 1, k + 1)  (i + 1, k)
#pragma once

#include "physics/shapes/triangles.h"

#define HOLE 0xFFFFU

typedef struct HeightCell {
    uint16_t material; // HOLE, or an index into the field's materials if it has any
    uint8_t edges[2];  // of its two triangles, as Triangle.edges
} HeightCell;

typedef struct HeightField {
    Geometry geometry;
    uint32_t count_x, count_z;  // samples
    float spacing_x, spacing_z; // m
    const float *heights;       // m, already scaled
    const HeightCell *cells;
    const Material *materials;
    uint32_t material_count;
    uint32_t triangle_count; // outside the holes
} HeightField;

ALWAYS_INLINE const HeightField *as_height_field(const Geometry *geometry)
{
    return (const HeightField *)geometry;
}

ALWAYS_INLINE Vec3 height_field_sample(const HeightField *field, uint32_t i, uint32_t k)
{
    return (Vec3){(float)i * field->spacing_x, field->heights[k * field->count_x + i], (float)k * field->spacing_z};
}

// Triangle `half` (0 or 1) of a cell that is no hole.
Triangle height_field_triangle(const HeightField *field, uint32_t i, uint32_t k, uint32_t half);

// As TriangleSet describes them.
void height_field_cast_ray(const Geometry *geometry, const Ray *ray, const RayListener *listener);
void height_field_probe(const Geometry *geometry, const Probe *probe, const float *reach, TriangleVisitor *visit,
                        void *context);

// As cairn_height_field_def, with finite numbers and every index in range.
typedef struct HeightFieldSource {
    const float *heights;
    const Material *materials;
    const uint16_t *cell_materials;
    uint32_t count_x, count_z, material_count;
    Vec3 scale;
} HeightFieldSource;

// Null if the heap refuses.
Geometry *height_field_create(Heap *heap, const HeightFieldSource *source);
