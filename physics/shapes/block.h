// The one block of memory in which a geometry lives with its arrays.
#pragma once

#include "physics/shapes/offsets.h"
#include "physics/shapes/shape_type.h"

#include <string.h>

// Appends an array to a block of `*bytes`, and returns its offset. A size that overflows sticks at one that no heap
// gives.
static inline size_t block_append(size_t *bytes, size_t count, size_t stride)
{
    const size_t alignment = stride % HEAP_ALIGNMENT ? 16 : HEAP_ALIGNMENT;
    if (*bytes > SIZE_MAX / 4 || count > SIZE_MAX / 4 / stride) {
        *bytes = SIZE_MAX;
        return 0;
    }
    const size_t offset = (*bytes + alignment - 1) / alignment * alignment;
    *bytes = offset + count * stride;
    return offset;
}

// Appends an array for numbers up to `largest`.
static inline NarrowArray block_append_narrow(size_t *bytes, size_t count, uint32_t largest)
{
    const uint32_t width = narrow_width(largest);
    return narrow_array(block_append(bytes, count * width + sizeof(uint32_t), 1), width);
}

// A solid, weightless geometry followed by zeros, or null.
static inline void *block_create(Heap *heap, GeometryKind kind, size_t bytes)
{
    Geometry *geometry = heap_allocate(heap, bytes);
    if (!geometry)
        return NULL;
    memset(geometry, 0, bytes);
    geometry->kind = (uint8_t)kind;
    geometry->form = (uint8_t)shape_types[kind]->form;
    geometry->traits = shape_types[kind]->traits;
    geometry->bytes = bytes;
    geometry->has_solid = true;
    geometry->unit_mass.axes = QUAT_IDENTITY;
    return geometry;
}

static inline void *block_at(void *block, uint64_t offset)
{
    return (char *)block + offset;
}

static inline void *block_fill(void *block, uint64_t offset, const void *items, size_t bytes)
{
    return bytes ? memcpy(block_at(block, offset), items, bytes) : NULL;
}

static inline Bounds bounds_of_points(const Vec3 *points, uint32_t count)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++)
        bounds = bounds_union(bounds, (Bounds){points[i], points[i]});
    return bounds;
}

static inline float farthest_distance(const Vec3 *points, uint32_t count, Vec3 from)
{
    float farthest = 0;
    for (uint32_t i = 0; i < count; i++)
        farthest = max_float(farthest, vec_length_squared(vec_sub(points[i], from)));
    return sqrtf(farthest);
}

static inline float points_extent(const Vec3 *points, uint32_t count, Vec3 direction)
{
    float extent = -HUGE_FLOAT;
    for (uint32_t i = 0; i < count; i++)
        extent = max_float(extent, vec_dot(points[i], direction));
    return extent;
}
