#include "physics/shapes/plane.h"

#include "physics/shapes/block.h"

Geometry *plane_create(Heap *heap)
{
    Geometry *plane = block_create(heap, GEOMETRY_PLANE, sizeof *plane);
    if (!plane)
        return NULL;
    plane->core = (Bounds){vec_splat(-PLANE_REACH), {PLANE_REACH, 0, PLANE_REACH}};
    plane->outer_radius = vec_length(plane->core.lower);
    plane->inner_radius = PLANE_REACH / 2;
    plane->only_static = true;
    return plane;
}
