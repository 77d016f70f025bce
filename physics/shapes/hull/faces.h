// The corners of a hull's face, for clipping.
#pragma once

#include "physics/shapes/hull.h"
#include "physics/shapes/shape_type.h"

// For a face of more than MAX_FACE_CORNERS. Keeps the corner that is farthest along the direction, its two neighbours,
// and an even choice of the rest.
static inline void thin_out_face(const Hull *hull, const HullFace *face, Vec3 direction, uint8_t kept[MAX_FACE_CORNERS])
{
    const uint8_t *corners = &hull_corners(hull)[face->first];
    const Vec3 *vertices = hull_vertices(hull);
    uint32_t farthest = 0;
    for (uint32_t i = 1; i < face->count; i++)
        if (vec_dot(vec_sub(vertices[corners[i]], vertices[corners[farthest]]), direction) > 0)
            farthest = i;
    for (uint32_t i = 0; i < MAX_FACE_CORNERS; i++) {
        const uint32_t step = i < 2 ? i : 2 + (i - 2) * (face->count - 2U) / (MAX_FACE_CORNERS - 2);
        kept[i] = corners[(farthest + face->count - 1 + step) % face->count];
    }
}
