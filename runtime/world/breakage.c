#include "runtime/world/breakage.h"

static void release_events(BreakEvents *events, Heap *heap)
{
    ARRAY_RELEASE(heap, events->bonds);
    ARRAY_RELEASE(heap, events->pieces);
    ARRAY_RELEASE(heap, events->chunks);
}

void breakage_release(Breakage *breakage, Heap *heap)
{
    release_events(&breakage->pending, heap);
    release_events(&breakage->published, heap);
    ARRAY_RELEASE(heap, breakage->fragments.list);
    ARRAY_RELEASE(heap, breakage->fragments.chunks);
    ARRAY_RELEASE(heap, breakage->wounds);
    ARRAY_RELEASE(heap, breakage->approaches.by_body);
    ARRAY_RELEASE(heap, breakage->approaches.skids);
    ARRAY_RELEASE(heap, breakage->tasks);
    ARRAY_RELEASE(heap, breakage->batches);
    heap_release(heap, breakage->scratch, breakage->scratch_bytes);
}
