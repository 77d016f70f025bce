#include "physics/collision/geometry.h"

void geometry_free(Heap *heap, Geometry *geometry)
{
    heap_release(heap, geometry, geometry->bytes);
}
