#include "runtime/world/snapshots.h"

void snapshots_release(Snapshots *snapshots, Heap *heap)
{
    for (int i = 0; i < 3; i++) {
        ARRAY_RELEASE(heap, snapshots->buffers[i].bodies);
        ARRAY_RELEASE(heap, snapshots->buffers[i].stamps);
    }
}
